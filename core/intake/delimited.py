"""Text files: finding the separator, and splitting lines into cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from core.errors import OutfallError
from core.intake.cells import kind
from core.intake.decoding import not_a_table, text_of
from core.intake.inquiry import Inquiry
from core.intake.limits import check_cells
from core.intake.sheet import Sheet

_SEPARATORS = "\t;,|"
_GAPS = (r"[ \t]{2,}", r"[ \t]+", r"[ \t]+(?!\d\d?:\d\d|[AP]M\b)")  # in tables that are aligned by spaces
_COMMENT = re.compile(r"#( |$)")
_SAMPLE_BYTES = 150_000


def read_text(content: bytes, inquiry: Inquiry) -> Sheet:
    name, decoded = inquiry.where, text_of(content, inquiry)
    text = decoded.lstrip("\ufeff").rstrip("\0\x1a").replace("\r\r\n", "\n")
    if re.match(r"(?i)\s*(%PDF|<\?xml|<!doctype|<html|<table|\{\s*\"|\[\s*\{)", text) or text.count("\0", 0, 999) > 9:
        raise not_a_table(name)
    text = _unwrapped(text)
    separator = _separator([line for line in _sample(text) if line])
    shown = separator
    if aligned := _aligned(text, separator):
        text, separator, shown = aligned, "\t", " "
    if f'{separator} "' in text[:_SAMPLE_BYTES]:
        text = re.sub(f'(?<=[{separator}]) +(?=")', "", text)
    counts = Counter(len(row) for row in _split(_sample(text), separator) if row)
    usual = max(counts, key=lambda fields: fields * counts[fields], default=1)
    check_cells(name, text.count("\n"), max(counts, default=1))
    ends_mid_line = not text.endswith(("\n", "\r"))
    content = content if text is decoded and content.isascii() else text.encode()
    del text, decoded  # each is as large as the file
    cells, ragged = _cells(name, content, separator, usual)
    return Sheet("", cells, shown, ragged, usual, ends_mid_line)


def _unwrapped(text: str) -> str:
    """Without the quotes that spreadsheets cause: around each whole line, and in ="0.50", which keeps a cell text."""
    lines = [line for line in _sample(text)[:50] if line]
    if len(lines) > 1 and all(re.fullmatch(r'"(?:[^"]|"")*"|[^",;\t]*', line) for line in lines):
        inner = [line[1:-1].replace('""', '"') for line in lines if line.startswith('"')]
        if 2 * sum(bool(re.search(r"[-/,;\t].*\d.*[,;\t]", line[:1000])) for line in inner) > len(lines):
            text = re.sub(r'(?m)^"(.*)"(?=\r?$)', lambda match: match[1].replace('""', '"'), text)
    return re.sub(r'(?m)(?:^|(?<=[,;\t]))=(?=")', "", text) if '="' in text[:_SAMPLE_BYTES] else text


def _sample(text: str) -> list[str]:
    """Lines from the start and from the middle, where a long preamble has ended. Comments follow no rules."""
    middle = len(text) // 2
    lines = text[:_SAMPLE_BYTES].splitlines()[:100] + text[middle : middle + _SAMPLE_BYTES].splitlines()[1:40]
    return [line[:100_000] for line in lines if not _COMMENT.match(line)]


def _separator(lines: list[str]) -> str:
    if lines and "," not in lines[0] and all(re.fullmatch(r"-?\d+(,\d+)?", line) for line in lines[1:]):
        return ";"  # one column, with decimal commas
    return max(_SEPARATORS, key=lambda candidate: _fit(lines, candidate))


def _split(lines: list[str], separator: str) -> list[list[str]]:
    return [next(csv.reader([line], delimiter=separator, skipinitialspace=True), []) for line in lines]


def _fit(lines: list[str], separator: str) -> int:
    """The right separator leaves numbers and dates; a wrong one leaves cells that still hold the right one."""
    cells = [cell.strip() for row in _split(lines, separator) if len(row) > 1 for cell in row[:30]]
    values = sum(kind(cell) in ("number", "date", "clock") for cell in cells)
    return values - 2 * sum(bool(re.search(r"\d[;\t|]|[;\t|] *[-<\d]", cell)) for cell in cells)


def _aligned(text: str, separator: str) -> str | None:
    """The text with tabs between its cells, if spaces are what separates them."""
    lines = [line.strip() for line in _sample(text)]
    if sum(" " in line for line in lines) < len(lines) / 2 or _fit(lines, separator) >= 2 * len(lines):
        return None
    options = {gap: [re.sub(gap, "\t", line) for line in lines] for gap in _GAPS}

    def evenness(gap: str) -> int:
        return max(Counter(line.count("\t") for line in options[gap] if "\t" in line).values(), default=0)

    gap = max(options, key=evenness)
    if _fit(options[gap], "\t") <= max(_fit(lines, separator), 0) or evenness(gap) < len(lines) / 2:
        return None
    is_heading_split = len(_split(lines[:1], separator)[0]) > 1 and _fit(lines, separator) > 0
    return None if is_heading_split else "\n".join(re.sub(gap, "\t", line.strip()) for line in text.split("\n"))


def _cells(name: str, content: bytes, separator: str, fields: int) -> tuple[pd.DataFrame, dict[int, int]]:
    """Arrow splits the lines with the usual number of fields, and hands back the others."""
    others: dict[int, str] = {}

    def keep(row: pyarrow.csv.InvalidRow) -> str:
        others[row.number] = row.text
        return "skip"

    def split(handler: Callable[[pyarrow.csv.InvalidRow], str] | None) -> pa.Table:
        names = [str(place) for place in range(fields)]
        return pyarrow.csv.read_csv(
            pa.BufferReader(content),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=not handler, block_size=1 << 22),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=b'"' in content,
                ignore_empty_lines=False,
                invalid_row_handler=handler,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False),
        )

    try:
        try:
            table = split(None)
        except pa.ArrowInvalid:  # only on a single core does Arrow know the numbers of the other lines
            table = split(keep)
        rows = {line: next(csv.reader(io.StringIO(text), delimiter=separator), []) for line, text in others.items()}
    except (pa.ArrowInvalid, csv.Error) as error:
        raise OutfallError(
            f"{name} cannot be split into cells. Look for a quotation mark that is not closed."
        ) from error
    columns = table.columns
    del table  # so that each column is let go once it is trimmed
    cells = pd.DataFrame({at: pd.array(_trimmed(columns.pop(0)), dtype="str") for at in range(fields)})
    lines = np.arange(1, len(cells) + len(rows) + 1)
    cells.index = np.delete(lines, np.array(list(rows), int) - 1)
    if rows:
        width = max(map(len, rows.values()))
        check_cells(name, len(lines), width)
        padded = [[cell.strip() for cell in row] + [""] * (width - len(row)) for row in rows.values()]
        odd = pd.DataFrame(padded, list(rows), dtype="str")
        cells = pd.concat([cells, odd]).fillna("").astype("str").sort_index()
    if b'"' in content and len(cells) < content.count(b"\n"):
        _check_quotes(name, cells, separator, fields)
    return cells, {line: len(row) for line, row in rows.items()}


def _trimmed(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Most columns hold only printable ASCII without a space, which is far quicker to see than to trim."""
    letters = (np.frombuffer(chunk.buffers()[2], "int8") for chunk in cells.chunks)
    return cells if all(each.min(initial=127) > ord(" ") for each in letters) else pc.utf8_trim_whitespace(cells)


def _check_quotes(name: str, cells: pd.DataFrame, separator: str, fields: int) -> None:
    """A quotation mark that is never closed swallows the lines after it into one cell."""
    swallowed = rf"\n(?:[^\n{separator}]*[{separator}]){{{min(max(fields - 1, 1), 50)}}}"
    for _, column in cells.items():
        if (found := column.str.contains(swallowed) & column.str.contains(rf"\d[{separator}]")).any():
            raise OutfallError(f"{name}, line {found.idxmax()}: a quotation mark is not closed. Remove or close it.")
