"""Readings: the long table that an import yields, with one row for each cell that held something.

time       the plant's clock, without a zone; NaT where the file has no dates
sample     the sample number, where time is absent or does not tell samples apart; else NaN
row        the row, from 1, of the table that the file amounts to; readings of one sample or event share it
column     the column's name as the file spells it; a column that was wholly blank is an unused category
value      the number; NaN for text and for a qualifier without a number
qualifier  "" for a plain number or a category's text, or one of those below
text       the cell as typed, where it was not a plain number; else ""
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

BELOW = "<"  # under the detection limit in `value`
ABOVE = ">"  # over the range in `value`
NOT_DETECTED = "ND"  # under a detection limit that is not stated
UNREAD = "?"  # text in a column of numbers that nobody has yet given a meaning

SCHEMA = {
    "time": "datetime64[us]",
    "sample": "float64",
    "row": "int32",
    "column": "category",
    "value": "float64",
    "qualifier": "category",
    "text": "category",
}

# One frame for each column, in order of time or sample: the fields above, `import_id`, and no `column`.
Record = dict[str, pd.DataFrame]


def conform(readings: pd.DataFrame) -> pd.DataFrame:
    """`readings` with every field of the schema; absent optional ones are empty."""
    blank = pd.Categorical.from_codes(np.zeros(len(readings), "int8"), pd.Index([""]))
    empty = {"time": pd.NaT, "sample": np.nan, "value": np.nan, "qualifier": blank, "text": blank}
    filled = readings.assign(**{name: value for name, value in empty.items() if name not in readings})
    return filled[list(SCHEMA)].astype(SCHEMA).reset_index(drop=True)


def no_samples(count: int) -> np.ndarray:
    """The field `sample` of readings that have no sample numbers. It takes no memory, and cannot be written to."""
    return np.broadcast_to(np.nan, count)


def joined(pieces: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """A copy of frames with the same fields, one below another. Categories stay categories."""

    def join(field: str) -> np.ndarray | pd.Categorical:
        parts = [piece[field] for piece in pieces]
        return pd.api.types.union_categoricals(parts) if parts[0].dtype == "category" else np.concatenate(parts)

    return pd.DataFrame({field: join(field) for field in pieces[0]}, copy=False)


def stacked(record: Record) -> pd.DataFrame:
    """A record as one long table, with the field `column` again."""
    places = np.repeat(np.arange(len(record), dtype="int16"), [len(readings) for readings in record.values()])
    return joined(list(record.values())).assign(column=pd.Categorical.from_codes(places, pd.Index(list(record))))


def from_table(table: pd.DataFrame) -> pd.DataFrame:
    """The readings of a clean wide table. An index of times dates its rows; an index named "sample" numbers them."""
    rows = pd.DataFrame({"row": np.arange(1, len(table) + 1)})
    if isinstance(table.index, pd.DatetimeIndex):
        rows["time"] = table.index
    elif table.index.name == "sample":
        rows["sample"] = table.index
    parts = []
    for name, cells in table.reset_index(drop=True).items():
        numeric = pd.api.types.is_numeric_dtype(cells)
        part = rows.assign(column=name, value=cells if numeric else np.nan, text="" if numeric else cells)
        parts.append(part[cells.notna()])
    return conform(pd.concat(parts).astype({"column": pd.CategoricalDtype(table.columns)}))
