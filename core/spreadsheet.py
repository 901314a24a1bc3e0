"""Tables as files for a spreadsheet program, in which users' text stays text and never becomes a formula."""

import codecs
import io
import re
from collections.abc import Callable, Mapping
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from core.errors import OutfallError

_MOST_ROWS = 1_048_575


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ").startswith(tuple("=+-@\t\r")) else cell


def to_csv(table: pd.DataFrame) -> bytes:
    """CSV, without the index. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    content = io.BytesIO()
    content.write(codecs.BOM_UTF8)
    write_csv(table, content, _inert)
    return content.getvalue()


def write_csv(
    table: pd.DataFrame, file: BinaryIO, text: Callable[[object], object] = lambda cell: cell, *, iso: bool = False
) -> None:
    """UTF-8, without the index. `text` has its say on each heading and text. `iso` times are 2024-03-31T14:00:00."""
    columns = [_spelt(column, text, iso) for _, column in table.items()]
    words = [column.dictionary for column in columns if isinstance(column, pa.DictionaryArray)]
    needs_quotes = any(pc.any(pc.match_substring_regex(some, r'[",\r\n]')).as_py() for some in words)
    file.write(table.head(0).rename(columns=text).to_csv(index=False, lineterminator="\n").encode())
    options = pyarrow.csv.WriteOptions(include_header=False, quoting_style="needed" if needs_quotes else "none")
    pyarrow.csv.write_csv(pa.table(columns, list(map(str, table))), file, options)


def _spelt(column: pd.Series, text: Callable[[object], object], iso: bool) -> pa.Array:
    """Arrow spells numbers. Anything else is spelt once for each distinct value, since long tables repeat them."""
    if column.dtype.kind in "iuf":
        return pa.array(column)
    places, distinct = pd.factorize(column)
    if iso and column.dtype.kind == "M":
        words = pa.array(distinct.to_numpy("datetime64[s]")).cast(pa.string())
        words = pc.replace_substring(words, " ", "T")
    elif column.dtype.kind in "mM":
        words = pa.array(distinct.astype("str"))
    else:
        words = pa.array([str(text(cell)) or None for cell in distinct], pa.string())
    return pa.DictionaryArray.from_arrays(pa.array(places, pa.int32(), places < 0), words)


def to_excel(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    """A workbook with one sheet for each table, without its index."""
    if any(len(table) > _MOST_ROWS for table in sheets.values()):
        raise OutfallError(f"Excel holds at most {_MOST_ROWS:,} rows a sheet. Download CSV, or a shorter period.")
    content = io.BytesIO()
    with pd.ExcelWriter(content, engine="xlsxwriter") as writer:
        for title, table in sheets.items():
            name = re.sub(r"[\[\]:*?/\\']", " ", title)[:31]
            sheet = writer.book.add_worksheet(name)
            sheet.add_write_handler(
                str, lambda to, row, column, text, *style: to.write_string(row, column, text, *style) if text else None
            )
            table.to_excel(writer, sheet_name=name, index=False, freeze_panes=(1, 0))
            sheet.set_column(0, len(table.columns), 20)
    return content.getvalue()
