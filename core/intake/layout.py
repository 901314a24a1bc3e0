"""Finding the tables in a sheet, among titles, preambles, repeated headers and footers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np
import pandas as pd

from core.intake import dates, headings
from core.intake.cells import kind
from core.intake.header import read_header
from core.intake.headings import fold, point_in
from core.intake.inquiry import Inquiry
from core.intake.sheet import Sheet, filled
from core.intake.table import Table, column_kind
from core.intake.transposed import turned_parts
from core.intake.units import is_unit

OUTSIDE = "in titles, notes and other lines outside the table"
CUT_OFF = "in a last line that is cut off"
_VALUES = ("number", "date", "clock")
_PLAINLY_A_VALUE = r"^[-+<>]?\d[-+\d.,:/ TZe]*$"
_HEAD = 300  # lines in which a header may have numbers among its names
_FORM = 20  # lines at the top in which a report states its plant and period
_MOST_CAPTIONS = 1_000
_MOST_HEADER_ROWS = 4


@dataclass
class _Section:
    start: int  # the place of its first row of values
    header: dict[int, list[str]] = field(default_factory=dict)  # rows by place
    caption: str = ""
    top: int = 0  # the place of the first line that belongs to it


def tables_of(sheet: Sheet, inquiry: Inquiry) -> list[Table]:
    parts = turned_parts(sheet.cells, inquiry.log)
    return [table for cells in parts or [sheet.cells] for table in _tables(sheet, cells, inquiry, turned=bool(parts))]


def _tables(sheet: Sheet, cells: pd.DataFrame, inquiry: Inquiry, *, turned: bool) -> list[Table]:
    wordy = _rows_without_values(cells)
    sections = _sections(cells, wordy)
    if not sections:
        inquiry.log.skip(filled(cells), OUTSIDE, [f'"{sheet.name}"'] if sheet.name else [])
        return []
    in_header = np.zeros(len(cells), bool)
    in_header[[place for section in sections for place in section.header]] = True
    ends = [*(section.top for section in sections[1:]), len(cells)]
    used, found = in_header.copy(), []
    for section, end in zip(sections, ends, strict=True):
        rows = np.arange(section.start, end)
        table = _table(sheet, cells, section, rows[~in_header[rows]], wordy)
        found.append((section, replace(table, line_word="column" if turned else "row" if sheet.name else "line")))
    main = max((table for _, table in found), key=_size)
    tables = []
    for section, table in found:
        if table is main or _is_another(table, main):
            used |= cells.index.isin(table.body.index) if len(found) > 1 or wordy.any() else True
            header_lines = cells.index[list(section.header)]
            tables.append(table if turned else _whole_lines(table, sheet, header_lines, inquiry))
        else:
            used[list(section.header)] = False
    rest = cells[~used]
    rest = rest[(rest != "").any(axis=1)]
    inquiry.log.skip(filled(rest), OUTSIDE, replace(main, body=rest).lines(np.ones(len(rest), bool)))
    return tables


def _rows_without_values(cells: pd.DataFrame) -> np.ndarray:
    """Each column rules out more rows, so the first few do nearly all the work."""
    left = np.arange(len(cells))
    for place in cells:
        if len(left) > _HEAD:
            left = left[~_taken(cells[place], left).str.contains(_PLAINLY_A_VALUE).to_numpy()]
    wordy = np.zeros(len(cells), bool)
    rows = cells.iloc[left].to_numpy().tolist()
    wordy[left] = [not any(kind(text) in _VALUES for text in row) for row in rows]
    head = cells.iloc[:_HEAD].to_numpy()
    for place, (row, following) in enumerate(pairwise(head)):
        over_dates = (cell for cell, below in zip(row[:4], following, strict=False) if kind(below) == "date")
        if any(kind(cell) == "text" and headings.TIME.within(cell) for cell in over_dates):
            wordy[place] = "date" not in map(kind, row)
    for place in [*_dates_over_headers(cells, wordy), *_lone_months(cells)]:
        wordy[place] = True
    forms = [place for place, row in enumerate(head[:_FORM]) if not wordy[place] and _labels_in(row)]
    wordy[forms] = 2 * len(forms) < np.count_nonzero(~wordy)
    return wordy


def _dates_over_headers(cells: pd.DataFrame, wordy: np.ndarray) -> Iterator[int]:
    """A date alone on its line, such as "March 2024", is the caption of the table under it."""
    for place in np.flatnonzero(~wordy[:-1] & wordy[1:])[:_MOST_CAPTIONS]:
        own, *below = (_words_in(row) for row in cells.iloc[place : place + 3].to_numpy().tolist())
        header = next(filter(None, below), [])
        is_header = len(header) > 1 and not any(kind(cell) in _VALUES for cell in header)
        if len(own) == 1 and kind(own[0]) == "date" and is_header:
            yield int(place)


def _lone_months(cells: pd.DataFrame) -> Iterator[int]:
    """So is a month that stands among the days of a log."""
    lone = np.flatnonzero((cells != "").sum(axis=1) == 1) if len(cells) <= _MOST_CAPTIONS and cells.shape[1] > 1 else ()
    for place in lone:
        text = max(cells.iloc[place])
        if kind(text) == "date" and dates.period_in(text)[1]:
            yield int(place)


def _labels_in(row: Sequence[str]) -> int:
    """How many entries a line of a form has, as in "Month:", "March", "Year:", 2024."""
    cells = [cell for cell in row if cell]
    is_label = [cell.endswith((":", "：")) for cell in cells]
    return sum(first and not second for first, second in pairwise(is_label)) if any(is_label[:2]) else 0


def _is_form_line(row: list[str]) -> bool:
    entries = _labels_in(row)
    are_whole = bool(row[0]) and all(re.search(r"(：|: )\S", cell) for cell in row if cell)  # "Month: March"
    return are_whole or entries > 1 or (entries == 1 and any(kind(cell) in _VALUES for cell in row))


def _words_in(row: list[str]) -> list[str]:
    return [cell for cell in row if kind(cell) not in ("", "missing")]


def _sections(cells: pd.DataFrame, wordy: np.ndarray) -> list[_Section]:
    """A section starts at the first values, under each header, and under a line that names a point or a month."""
    data = np.flatnonzero(~wordy)
    places = np.flatnonzero(wordy)
    gaps: dict[int, dict[int, list[str]]] = {0: {}} if len(data) else {}
    for place, before, row in zip(places, np.searchsorted(data, places), cells[wordy].to_numpy().tolist(), strict=True):
        if before < len(data) and any(row) and _words_in(row):
            gaps.setdefault(int(before), {})[int(place)] = row
    sections: list[_Section] = []
    for (before, gap), after in zip(gaps.items(), [*list(gaps)[1:], len(data)], strict=False):
        header = _header_rows(gap, cells.shape[1])
        captions = [_words_in(row)[0] for place, row in gap.items() if place not in header]
        previous = sections[-1] if sections else None
        start = data[before]
        section = _Section(start, header, captions[-1] if captions else "", min(gap, default=start))
        if header and _is_header(section, cells.iloc[data[before : min(after, before + 20)]], previous):
            if previous and (list(header.values()), section.caption) == _heading(previous):
                previous.header |= header  # repeated on each page
            else:
                sections.append(replace(section, start=max(header) + 1))
        elif previous is None:
            sections.append(replace(section, header={}))
        elif _are_alike(section.caption, previous.caption):
            sections.append(replace(section, header=dict(previous.header)))
    return sections


def _are_alike(caption: str, previous: str) -> bool:
    """Both name a sampling point, or both a month."""
    are_months = dates.period_in(caption)[1] and dates.period_in(previous)[1] and not dates.without_period(caption)
    return len(caption) < 30 and bool(are_months or (point_in(caption) and point_in(previous)))


def _heading(section: _Section) -> tuple[list[list[str]], str]:
    return [row for place, row in section.header.items() if place < section.start], section.caption


def _header_rows(gap: dict[int, list[str]], width: int) -> dict[int, list[str]]:
    """The last rows of several words, and a row under them that holds one unit."""
    rows: dict[int, list[str]] = {}
    for place, row in gap.items():
        if _is_form_line(row):
            continue
        words = _words_in(row)
        under_blank_corner = width <= 2 and not row[0]
        if len(words) > 1 or width == 1 or under_blank_corner or (rows and not row[0] and is_unit(words[0])):
            rows[place] = row
    fullest = max((len(_words_in(row)) for row in rows.values()), default=0)
    while len(rows) > 1 and 2 * len(_words_in(row := rows[max(rows)])) < fullest and row[0] and not row[1]:
        del rows[max(rows)]  # a first row of data that holds only text
    return dict(list(rows.items())[-_MOST_HEADER_ROWS:])


def _is_header(section: _Section, below: pd.DataFrame, previous: _Section | None) -> bool:
    """A header has words over the values. Within a table it takes more than a remark across a few cells."""
    kinds = {place: column_kind(below[place].tolist()) for place in below}
    values = [place for place in kinds if kinds[place] in _VALUES]
    over = [next((row[at] for row in reversed(section.header.values()) if _words_in([row[at]])), "") for at in values]
    share = sum(map(bool, over)) / max(len(over), 1)
    if previous is None or (not previous.header and section.top - previous.start < 15):
        return share >= 0.4 or any(map(headings.TIME.within, over))
    earlier = {fold(cell) for row in previous.header.values() for cell in row if cell}
    is_familiar = any(fold(cell) in earlier or headings.TIME.within(cell) or headings.DAY.names(cell) for cell in over)
    after_preamble = section.top - previous.start < 15 and len(set(over)) == len(over) > 1
    return share >= 0.5 if is_familiar else share >= 0.8 and after_preamble


def _table(sheet: Sheet, cells: pd.DataFrame, section: _Section, rows: np.ndarray, wordy: np.ndarray) -> Table:
    blank = dict.fromkeys(cells.columns, "")
    kept = rows[~wordy[rows]]
    table = Table(blank, blank, _taken(cells, kept), sheet.name, section.caption, separator=sheet.separator)
    kinds = table.kinds
    if len(kept) < len(rows) and not table.holding("date") and (texts := table.holding("text")):
        others = rows[wordy[rows]]
        candidates = cells.iloc[others]
        is_known = candidates[texts[0]].isin(table.body[texts[0]]).to_numpy() | (others < kept[-1])
        is_event = is_known & (candidates[texts[0]] != "").to_numpy()  # it has a site, and no results yet
        table = replace(table, body=cells.iloc[np.union1d(kept, others[is_event])])
    above = cells.iloc[max(section.top - 10, 0) if section.top < 30 else section.top : section.start]
    lines = [" ".join(filter(None, row)) for row in above.to_numpy().tolist() if row not in section.header.values()]
    table = replace(table, title="\n".join(lines))
    if header := _heading(section)[0]:
        names, units = read_header(header, [place for place in kinds if kinds[place] == "number"])
        names = [_tag_in(section.caption) or name if headings.VALUE.names(name) else name for name in names]
        table = replace(table, names=dict(enumerate(names)), units=dict(enumerate(units)))
    return table


def _tag_in(caption: str) -> str:
    """FIT101 from "Tag: FIT101"."""
    label, _, tag = caption.replace("：", ":").partition(":")
    return tag.strip() if headings.TAG.names(label) else ""


def _taken(cells: pd.DataFrame | pd.Series, rows: np.ndarray) -> pd.DataFrame:
    """Rows that follow each other are a view, which copies nothing."""
    return cells.iloc[rows[0] : rows[-1] + 1] if len(rows) and rows[-1] - rows[0] + 1 == len(rows) else cells.iloc[rows]


def _size(table: Table) -> float:
    """About how many numbers it holds. Those of a table with dates count for more than a long preamble's."""
    numbers = sum(kind(text) == "number" for row in table.body.iloc[:50].to_numpy() for text in row)
    dated = table.holding("date") and any(map(headings.TIME.within, table.names.values()))
    return numbers * max(len(table.body) / 50, 1) * (100 if dated else 1)


def _is_another(table: Table, main: Table) -> bool:
    """Whether a smaller table on the sheet holds readings too, and is no preamble or summary."""
    shared = {fold(name) for name in table.names.values() if name} & {fold(name) for name in main.names.values()}
    dated = any(sum(kind(text) == "date" for text in table.samples[place]) >= 3 for place in table.holding("date"))
    return bool(table.holding("number")) and (
        len(shared) > 1 or dated or bool(shared and (table.holding("date") or dates.period_in(table.title)[1]))
    )


def _whole_lines(table: Table, sheet: Sheet, header_lines: pd.Index, inquiry: Inquiry) -> Table:
    """Refuse a line whose cells may have slipped into other columns, and leave out a last line that was cut off."""
    if not sheet.separator or table.body.empty:
        return table
    named = max((sheet.ragged.get(line, sheet.usual_fields) for line in header_lines), default=sheet.usual_fields)
    fields = pd.Series(sheet.ragged, dtype=int).reindex(table.body.index, fill_value=sheet.usual_fields)
    last = fields.index[-1]
    if (
        sheet.ends_mid_line
        and last == sheet.cells.index[-1]
        and len(fields) > 1
        and fields[last] < fields.iloc[:-1].min()
    ):
        inquiry.log.skip(filled(table.body.loc[last]), CUT_OFF, [f"line {last}"], warn=True)
        table, fields = replace(table, body=table.body.iloc[:-1]), fields.iloc[:-1]
    suspects = table.body[fields != named if sheet.separator == " " else fields > named]
    if sheet.separator != " " and len(suspects):
        suspects = suspects[(suspects.iloc[:, named:] != "").any(axis=1)]
    for line, row in zip(suspects.index, suspects.itertuples(index=False), strict=True):
        is_remark = sheet.separator != " " and not any(kind(cell) in _VALUES for cell in row[named - 1 :])
        if not is_remark and not any(map(headings.SUMMARY.names, row[:2])):
            inquiry.refuse(
                f"line {line} has {fields[line]} cells where the table has {named} columns, so its values cannot be "
                "placed. Look for a missing cell or a separator inside a number, or save the file as a workbook."
            )
    return table
