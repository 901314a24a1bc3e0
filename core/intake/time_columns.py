"""The columns in which a table writes its dates and times of day."""

import re
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd

from core.intake import dates, headings, times
from core.intake.cells import kind
from core.intake.date_parts import date_in_parts, day_of_sheet
from core.intake.inquiry import Inquiry
from core.intake.table import Table

_DITTO = ('"', "〃", "同上", "ditto")


def _date_column(table: Table) -> int | None:
    """The date of sampling rather than that of analysis or printing, and one with a time of day if there is any."""
    announced = [place for place, name in table.names.items() if headings.TIME.within(name)]

    def is_date(text: str) -> object:
        return dates.from_number(text) or dates.meanings(text)

    def preference(place: int) -> tuple[bool, bool, bool]:
        name, texts = table.names[place], table.samples[place]
        is_other = headings.OTHER_TIME.within(name) or texts[0].startswith(("1899", "1900"))  # Excel's day zero
        return is_other, len(set(texts)) == 1, not any(re.search(r"[1-9]\d?:|:\d?[1-9]", text) for text in texts)

    found = table.holding("date") or [place for place in announced if table.mostly(place, is_date)]
    first = next(iter(table.names))
    if (
        not found
        and not table.names[first]
        and table.mostly(first, lambda text: re.fullmatch(r"4\d{4}([.,]\d+)?", text))
    ):
        return first  # Excel serials of recent years, under a blank corner
    return min(found, key=preference, default=None)


def stamps_of(table: Table, inquiry: Inquiry) -> tuple[times.Stamps | None, list[int]]:
    """Each row's written date and time of day, and the columns that they came from."""
    place = _date_column(table)
    written, used = (table.body[place], [place]) if place is not None else date_in_parts(table, inquiry)
    clock_place = _clock_column(table, used)
    if written is None and clock_place is not None and table.kinds[clock_place] == "clock":
        written = _one_day(table, clock_place, inquiry)
    if written is None:
        place = _unreadable_dates(table)
        return (None, []) if place is None else (times.split(table.body[place]), [place])
    for pattern, reordered in dates.REORDERINGS.items():
        if place is not None and table.mostly(place, re.compile(pattern).match):
            written = written.str.replace(pattern, reordered, regex=True)
    stamps = times.split(written)
    if clock_place is not None and not stamps.has_clock:
        clocks, more = _clocks(table, clock_place)
        stamps, used = replace(stamps, clocks=clocks), [*used, *more]
    return _carried_down(stamps, table), used


def time_heading(table: Table, used: list[int]) -> str:
    """The name of the column of dates, with the clock that a column of times or of zones states."""
    zone = table.headed(headings.ZONE)
    others = [table.names[place] for place in used[1:]] + ([] if zone is None else table.samples[zone][:1])
    clocks = [match[0] for text in others if (match := dates.STATED_CLOCK.search(text))]
    return " ".join([table.name(used[0]), *clocks[:1]])


def _unreadable_dates(table: Table) -> int | None:
    """A column that is meant to place the rows. Reading on without it would lose every date."""
    for place in table.holding("text"):
        pattern = r"\d" if headings.TIME.within(table.names[place]) else r"^\d{1,4}[-./]\w+[-./]\d{2,4}[ T]\d"
        if table.mostly(place, re.compile(pattern).search):
            return place
    return table.headed(headings.DATE)


def _carried_down(stamps: times.Stamps, table: Table) -> times.Stamps:
    """A date written once holds for the rows under it that have a time of day or a label of their own."""
    is_blank = stamps.days.categories.isin(["", *_DITTO])
    if not is_blank.any():
        return stamps
    blank = is_blank[stamps.days.codes]
    own = np.asarray(stamps.clocks != "") | (blank & np.asarray(stamps.days != ""))
    for place in table.holding("text") if blank.mean() >= 0.25 else ():
        labels = table.body[place]
        if (labels != "").mean() > 0.9 and labels.duplicated().any():
            own = own | (labels != "").to_numpy()
    above = pd.Series(stamps.days).mask(blank).ffill()
    return replace(stamps, days=pd.Series(stamps.days).mask(blank & own & above.notna(), above).array)


def _clock_column(table: Table, used: list[int]) -> int | None:
    for place in sorted(table.names, key=lambda at: abs(at - used[0]) if used else 0):
        name, found = table.names[place], table.kinds[place]
        if place in used or not found or headings.OTHER_TIME.within(name):
            continue
        if found == "clock" and (headings.TIME.within(name) or not used or abs(place - used[0]) == 1):
            return place
        if headings.CLOCK.names(name) and table.mostly(place, lambda text: dates.clock(_as_clock(text, False))):
            return place
    return None


def _as_clock(text: str, are_fractions: bool, are_hours: bool = False) -> str:
    """A time of day from a fraction of a day, an hour, 830 or 8.30, or from behind a date that means nothing."""
    if are_fractions and re.fullmatch(r"[01]|0?[.,]\d+|\d[.,]?\d*e-\d+", text):
        minutes, seconds = divmod(round(float(text.replace(",", ".")) * 86400), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if match := re.fullmatch(r"(\d\d?)[.,](\d+)", text):
        return f"{match[1]}:{match[2].ljust(2, '0')[:2]}" if match[1] != "0" or len(match[2]) < 3 else "0:00"
    if re.fullmatch(r"\d{1,4}|\d{6}", text):
        digits = f"{text}00".zfill(4) if are_hours else text.zfill(4)
        return ":".join(re.findall("..", digits))
    stamp = re.match(dates.STAMP, re.sub(r"^(\d\d?:\d\d) ?[-–~] ?\d\d?:\d\d$", r"\1", text))  # a period by its start
    return stamp["clock"] if stamp and stamp["clock"] else "" if kind(text) in ("missing", "date") else text


def _clocks(table: Table, place: int) -> tuple[pd.Categorical, list[int]]:
    cells, minutes = table.body[place], table.headed(headings.MINUTE)
    if table.names[place].casefold() == "hh" and table.names.get(place + 1, "").casefold() == "mm":
        minutes = place + 1
    if minutes is not None and table.kinds[place] == "number":
        return times.categorical(cells + ":" + table.body[minutes]), [place, minutes]
    distinct = times.categorical(cells)
    numbers = pd.to_numeric(distinct.categories.str.replace(",", "."), errors="coerce").dropna()
    are_fractions = bool((numbers <= 1).all() and (numbers % 1 > 0).any())
    clocks = [_as_clock(text, are_fractions, bool((numbers <= 24).all())) for text in distinct.categories]
    clocks = [text if dates.clock(text) or re.search(r"\d", text) else "" for text in clocks]
    return times.categorical(pd.Series(clocks)).take(distinct.codes), [place]


def stated_day(table: Table, lack: str, inquiry: Inquiry) -> date:
    """The day of a table that covers only one: from a title or a name, or from the user."""
    stated = None if "day" in inquiry.given else next(filter(None, map(dates.day_in, table.titles)), None)
    stated = stated or day_of_sheet(table, inquiry)
    day = stated or dates.day_in(inquiry.ask("day", f"{lack}. Which day is it about?", example="2024-03-31"))
    if day is None:
        inquiry.refuse("write the day like 2024-03-31.")
    inquiry.log.note(f"A table without dates was put on {day}{', the date in its title or name' if stated else ''}.")
    return day


def _one_day(table: Table, place: int, inquiry: Inquiry) -> pd.Series:
    """A log of one day has only times. Where they pass midnight, the next day begins.

    A longer log may write each date on a line of its own, among the times.
    """
    cells = table.body[place]
    is_date = cells.isin([text for text in cells.unique()[:100_000] if kind(text) == "date"])
    if is_date.iloc[0]:
        return cells.where(is_date).ffill()
    first = stated_day(table, f'column "{table.name(place)}" has times of day but no date', inquiry)
    seconds = cells.map(lambda cell: (dates.clock(cell) or (np.nan,))[0]).astype(float).ffill()
    passed = (seconds.diff() < -12 * 3600).cumsum()
    return (pd.Timestamp(first) + pd.to_timedelta(passed, "D")).dt.strftime("%Y-%m-%d").astype("str")
