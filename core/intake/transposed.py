"""Tables that run across the page, with a column for each date or sample."""

import re

import pandas as pd

from core.intake import headings
from core.intake.cells import kind
from core.intake.headings import OTHER_TIME, point_in
from core.intake.inquiry import Log
from core.intake.sheet import filled

_HEAD = 30
_MOST_ROWS = 2_000


def turned_parts(cells: pd.DataFrame, log: Log) -> list[pd.DataFrame]:
    """Each table that runs across, turned to run down; none if the sheet runs down already."""
    if len(cells) > _MOST_ROWS or (top := _row_of_dates(cells)) is None:
        return []
    log.note("The table runs across the page, so each of its rows was read as a column.")
    rows = cells.to_numpy().tolist()
    is_title = [sum(map(bool, row)) == 1 and bool(row[0]) for row in rows]
    tops = [top]
    for place in range(top + 2, len(rows)):
        is_again = rows[place][0] == rows[top][0] or "date" in map(kind, rows[place])
        if is_again and place > tops[-1] + 1 and _keys_across(rows[place]) and not OTHER_TIME.within(rows[place][0]):
            tops.append(place)
    starts = [0, *(place - is_title[place - 1] for place in tops[1:])]
    ends = [*starts[1:], len(rows)]
    return [
        _turned(_tidied(cells.iloc[start:end], at - start, log), at - start)
        for start, at, end in zip(starts, tops, ends, strict=True)
    ]


def _tidied(cells: pd.DataFrame, top: int, log: Log) -> pd.DataFrame:
    """Without its columns of methods and detection limits, and with "Influent" above a group in each row's name."""
    rows = cells.to_numpy().tolist()
    first = _keys_across(rows[top])[0]
    for place in list(cells)[1:first]:
        head = [row[place] for row in rows[: top + 4]]
        if about := [text for text in head if headings.DETECTION_LIMIT.names(text) or headings.ABOUT_TEST.names(text)]:
            said = cells.index >= cells.index[head.index(about[0])]
            log.skip(filled(cells[place][said]), "in columns about the results", [f'"{about[0]}"'])
            cells = cells.copy()
            cells.loc[said, place] = ""
    names = cells[0].iloc[top + 1 :]
    is_group = (names != "") & (cells.iloc[top + 1 :, 1:] == "").all(axis=1)
    if is_group.sum() > 1 and names[~is_group & (names != "")].duplicated().any():
        groups = names.where(is_group).ffill().fillna("")
        cells = cells.copy()
        cells.loc[names.index, 0] = (groups + " " + names).str.strip().mask(is_group | (names == ""), "")
    return cells


def _turned(cells: pd.DataFrame, top: int) -> pd.DataFrame:
    above = cells.iloc[:top]
    is_title = (above != "").sum(axis=1) < max(cells.shape[1] / 3, 3)
    turned = cells.drop(above.index[is_title]).T.astype("str")
    turned = turned.set_axis(range(turned.shape[1]), axis=1).set_axis(turned.index + 1)
    corner = top - int(is_title.sum())
    first, label = next((line, text) for line, text in turned[corner].items() if text)
    if "date" not in map(kind, turned[corner]):
        turned.loc[first, corner] = "Day" if _are_days(turned[corner].tolist()) else "Sample"
    title = " ".join(filter(None, [*above[is_title].to_numpy().ravel(), label if point_in(label) else ""]))
    return pd.concat([pd.DataFrame({0: [title]}, [0]), turned]).fillna("").astype("str")


def _are_days(texts: list[str]) -> bool:
    numbers = [text for text in texts if text.isdecimal()]
    return not any(map(headings.SAMPLE.within, texts)) and 28 <= len(numbers) <= 31 and numbers[0] == "1"


def _row_of_dates(cells: pd.DataFrame) -> int | None:
    """The place of a row of dates or sample numbers that has rows of names and numbers under it."""
    rows = cells.iloc[: 2 * _HEAD].to_numpy().tolist()
    for place, row in enumerate(rows[:_HEAD]):
        if not (across := _keys_across(row)):
            continue
        below = [other for other in rows[place + 1 :] if any(kind(other[at]) == "number" for at in across)]
        named = [other for other in below if "text" in map(kind, other[: across[0]])]
        is_table = len(across) > 1 or (len(below) > 1 and any(map(headings.TAG.names, row)))
        has_dates_down = sum("date" in map(kind, other) for other in below) > len(below) / 2
        if is_table and named and len(named) >= 0.8 * len(below) and not has_dates_down:
            return place
    return None


def _keys_across(row: list[str]) -> list[int]:
    """The places of a row's dates, or of its numbers if it is headed so, where they make up most of it."""
    across = [at for at, cell in enumerate(row) if kind(cell) == "date"]
    first = next(filter(None, row), "")
    if not across and any(words.names(first) for words in (headings.SAMPLE, headings.TAG, headings.DATE, headings.DAY)):
        across = [at for at, cell in enumerate(row) if re.fullmatch(r"(?i)(s|sample|no\.?|#)?[ -]?\d+", cell)]
    rest = [cell for cell in row[across[0] :] if cell and not headings.SUMMARY.names(cell)] if across else []
    return across if across and across[0] and len(across) >= 0.7 * len(rest) else []
