"""What places each row of a table: its time, its sample number, or both."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core.intake import dates, headings, times
from core.intake.cells import kind
from core.intake.headings import fold
from core.intake.inquiry import Inquiry
from core.intake.log_sheets import past_midnight, past_noon
from core.intake.sheet import filled
from core.intake.table import Table
from core.intake.time_columns import stamps_of, time_heading

_SAMPLE_NUMBER = r"^(\D*?)[ #_-]*(\d{1,15})(?:\.0)?$"


@dataclass(frozen=True)
class Keyed:
    """A table less its summary rows and the columns that place its rows."""

    table: Table
    keys: pd.DataFrame  # time and sample for each row of the body; NaT and NaN where the table has none


def keyed(table: Table, inquiry: Inquiry) -> Keyed:
    stamps, used = stamps_of(table, inquiry)
    numbered = _sample_column(table, used, dated=stamps is not None)
    keys = pd.DataFrame({"time": np.full(len(table.body), "NaT", "datetime64[us]"), "sample": np.nan})
    if stamps is not None:
        keys["time"] = times.moments(stamps, time_heading(table, used), table.titles, inquiry)
        keys["time"] = past_noon(keys.time.to_numpy(), inquiry)
        keys["time"] = past_midnight(keys.time.to_numpy(), inquiry) if len(used) > 1 else keys.time
    if numbered is not None:
        parts = table.body[numbered].str.extract(_SAMPLE_NUMBER)
        keys["sample"] = parts[1].astype(float).to_numpy()
        if parts[0].dropna().map(fold).nunique() > 1:  # MU-1 and BD-1 are one sample number at two points
            table = table.with_column(table.names[numbered], parts[0].fillna(""))
        if stamps is None and not headings.SAMPLE.names(table.names[numbered]):
            inquiry.log.note(f'Column "{table.name(numbered)}" was read as the sample number.')
    placing = [*used, *([] if numbered is None else [numbered])]
    kept = _placed_rows(table, keys, stamps, placing[0] if placing else None, inquiry)
    rest = _without_other_keys(table, placing, inquiry)
    return Keyed(rest, keys) if kept.all() else Keyed(replace(rest, body=rest.body[kept]), keys[kept])


def _placed_rows(
    table: Table, keys: pd.DataFrame, stamps: times.Stamps | None, place: int | None, inquiry: Inquiry
) -> np.ndarray:
    is_summary = _summary_rows(table, stamps)
    lost = np.zeros(len(keys), bool)
    if place is not None:
        lost = keys["sample" if stamps is None else "time"].isna().to_numpy() & ~is_summary
        totals = [text for text in table.body[place][lost].unique()[:1000] if headings.SUMMARY.within(text)]
        is_summary |= lost & table.body[place].isin(totals).to_numpy() if totals else False
        lost &= ~is_summary
        if stamps is not None and lost.any() and not lost.all():
            is_summary |= _without_results(table, lost, place)
            lost &= ~is_summary
        if lost.any():
            _report_lost(table, lost, place, "sample number" if stamps is None else "date", inquiry)
    inquiry.log.skip(table.cells_in(is_summary), "in summary or marker rows", table.lines(is_summary))
    monthly = _month_rows(stamps) & ~is_summary if stamps else np.zeros(len(keys), bool)
    inquiry.log.skip(table.cells_in(monthly), "in rows that name a month but no day", table.lines(monthly), warn=True)
    return ~lost & ~is_summary & ~monthly


def _month_rows(stamps: times.Stamps) -> np.ndarray:
    """Among rows of single days, one headed "Apr-24" introduces or sums up its month."""
    texts = stamps.days.categories
    is_month = texts.isin([text for text in texts[texts.str.count(r"\d+") <= 2] if dates.is_whole_month(text)])
    return is_month[stamps.days.codes] & (2 * is_month.sum() < texts.str.contains(r"\d").sum())


def _without_results(table: Table, lost: np.ndarray, place: int) -> np.ndarray:
    """Of the rows without a date: those like "Resolution" above or below the dates, and an empty 30 February."""
    rows, cells = table.body[lost], table.body[place][lost]
    at, dated = np.flatnonzero(lost), np.flatnonzero(~lost & table.body[place].str.contains(r"\d").to_numpy())
    is_outside = (at < dated.min(initial=5)) | (at > dated.max(initial=0))
    is_remark = is_outside & cells.str.contains(r"^\D+$").to_numpy() & (np.count_nonzero(is_outside) <= 20)
    found = np.zeros(len(lost), bool)
    found[lost] = is_remark | (cells.isin(["29", "30", "31"]) & ((rows != "").sum(axis=1) == 1)).to_numpy()
    return found


def _without_other_keys(table: Table, placing: list[int], inquiry: Inquiry) -> Table:
    others = {place: "of other dates and times" for place in table.names if _is_time(table, place)}
    others |= {place: "that only number the rows" for place in list(table.names)[:3] if _is_counter(table, place)}
    for place in others.keys() - placing:
        inquiry.log.skip(filled(table.body[place]), others[place], [f'"{table.name(place)}"'])
    return table.only([place for place in table.names if place not in others and place not in placing])


def _is_time(table: Table, place: int) -> bool:
    """A date or a time of day, its fraction of a second, or the time once more as a serial number."""
    name = table.names[place]
    is_serial = headings.TIME.within(name) and re.search(r"(?i)_ms|unix|epoch|serial", name)
    is_part = headings.WEEKDAY.names(name) or headings.ZONE.names(name)
    is_fraction = re.fullmatch(r"ms|毫秒|\w+TimeMS|(?i:millitm|milli ?sec(ond)?s?|msecs?|time \(fract\. sec\))", name)
    return table.kinds[place] in ("date", "clock") or bool(is_serial or is_fraction or is_part)


def _report_lost(table: Table, lost: np.ndarray, place: int, what: str, inquiry: Inquiry) -> None:
    written = lost & table.body[place].str.contains(r"\d").to_numpy()
    if written.sum() > max(0.2 * len(lost), 2) or lost.all():
        first = written if written.any() else lost
        inquiry.refuse(
            f'{table.lines(first)[0]}: "{table.body[place][first].iloc[0]}" in column "{table.name(place)}" '
            f"is not a {what}, and neither are {lost.sum() - 1:,} more. "
            "Write dates like 2024-03-31 or 2024-03-31 14:00."
        )
    examples = [
        f'{line}: "{text}"' if text else line
        for line, text in zip(table.lines(lost), table.body[place][lost], strict=False)
    ]
    inquiry.log.skip(table.cells_in(lost), f"in rows without a readable {what}", examples, warn=True)


def _summary_rows(table: Table, stamps: times.Stamps | None) -> np.ndarray:
    """Rows headed "Total", "Average" or "Limit" that have no date of their own."""
    found = np.zeros(len(table.body), bool)
    for place in list(table.names)[:2]:
        if stamps is None or table.kinds[place] != "text":
            cells = table.body[place]
            words = cells[cells.str.contains(r"^[^\d<>+-]")].unique()
            summaries = [text for text in words[:10_000] if headings.SUMMARY.names(text)]
            found |= cells.isin(summaries).to_numpy() if summaries else False
    if stamps is not None and found.any():
        is_date = np.array([kind(text) == "date" for text in stamps.days.categories])
        found &= ~is_date[stamps.days.codes] | (table.body[table.holding("date")] == "").all(axis=1).to_numpy()
    for place in table.holding("text")[:1]:  # WinCC's marker rows, such as $RT_OFF$
        found |= table.body[place].str.startswith("$RT_").to_numpy()
    return found


def _is_counter(table: Table, place: int) -> bool:
    name = table.names[place]
    if not (headings.COUNTER.names(name) if name else place == next(iter(table.names))):
        return False
    head = pd.to_numeric(table.body[place].iloc[:50], errors="coerce").dropna()
    return len(head) > 1 and bool((head.diff().dropna() == 1).all())


def _sample_column(table: Table, used: list[int], *, dated: bool) -> int | None:
    """A row counter serves as the sample number only where nothing else places the rows."""
    for words in [headings.SAMPLE] if dated else [headings.SAMPLE, headings.COUNTER, headings.DAY]:
        place = table.headed(words)
        if place is None or place in used or table.names[place].startswith("Unnamed"):
            continue
        matches = [re.fullmatch(_SAMPLE_NUMBER, text) for text in table.samples[place]]
        prefixes = {fold(match[1]) for match in matches if match}
        are_few = len(prefixes) == 1 or (words is headings.SAMPLE and len(prefixes) <= min(len(matches) / 2, 8))
        if are_few and sum(map(bool, matches)) >= 0.6 * len(matches):
            return place
    return None
