"""A sheet: the cells of a text file or of one tab of a workbook, as trimmed text."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa


@dataclass(frozen=True)
class Sheet:
    name: str  # "" for a text file
    cells: pd.DataFrame  # "" where blank; the index counts lines from 1, and the columns count from 0
    separator: str = ""  # "" for a workbook
    ragged: dict[int, int] = field(default_factory=dict)  # the number of fields in lines that lack the usual number
    usual_fields: int = 0
    ends_mid_line: bool = False


def filled(cells: pd.DataFrame | pd.Series) -> int:
    return int(np.count_nonzero((cells != "").to_numpy()))


def spread(cells: pd.Series, most: int) -> list[str]:
    """Up to `most` of a column's filled cells, from all along it."""
    stride, every = max(len(cells) // most, 1), pa.array(cells)
    texts = [text for at in range(0, len(cells), stride) if (text := every[at].as_py())]  # `take` would copy them all
    if stride > 1 and len(texts) < most // 4:
        return spread(cells[cells != ""], most)
    return texts
