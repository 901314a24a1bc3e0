"""Which days a column of dates means: the order of day and month, a missing year, and dates that Excel swapped."""

import calendar
import re
from datetime import date, timedelta

import numpy as np
import pandas as pd

from core.intake import dates
from core.intake.dates import ORDERS, Day
from core.intake.inquiry import Inquiry
from core.text import counted, listed

_DAY = np.timedelta64(1, "D")
_ORDER_NAMES = {"day-first": "Day first", "month-first": "Month first", "year-first": "Year first"}


def settle_days(
    texts: pd.Categorical, clock: np.ndarray, column: str, titles: list[str], inquiry: Inquiry
) -> np.ndarray:
    """The start of each row's day, or its very moment where the cell is a serial number."""
    distinct = texts.categories.tolist()
    serials = np.array([dates.from_number(text) for text in distinct], "datetime64[us]")
    meanings = [
        dates.meanings(text) if is_text else {} for text, is_text in zip(distinct, np.isnat(serials), strict=True)
    ]
    order = _order(distinct, meanings, texts.codes, clock, column, inquiry)
    days = [meaning.get(order) for meaning in meanings]
    if any(day and not day[0] for day in days):
        return _with_years(days, texts.codes, column, titles, inquiry)
    found = np.where(np.isnat(serials), _as_array(days), serials)
    is_mixed = len({text[:4].isdecimal() for text in distinct if text[:1].isdecimal()}) > 1
    return _unswapped(found, is_mixed, column, inquiry)[texts.codes]


def _as_array(days: list[Day | None]) -> np.ndarray:
    return np.array([date(day[0] or 2000, *day[1:]) if day else None for day in days], "datetime64[us]")


def _spoken(day: Day) -> str:
    return f"{day[2]} {calendar.month_name[day[1]]} {day[0] or ''}".strip()


def _order(
    texts: list[str], meanings: list[dict[str, Day]], rows: np.ndarray, clock: np.ndarray, column: str, inquiry: Inquiry
) -> str:
    if all(len(meaning) in (0, 3) and len(set(meaning.values())) <= 1 for meaning in meanings):
        return ORDERS[0]
    readings = {order: _as_array([meaning.get(order) for meaning in meanings]) for order in ORDERS}
    possible = _possible(readings)
    if len(possible) > 1 and (running := _runs_on(possible, readings, rows, clock)):
        inquiry.log.note(f"Dates were read {running}: only then do the readings run on from one day to the next.")
        possible = [running]
    if stated := re.search(r"(?i)\b(?:(dd?|tt)[-./]mm?|mm?[-./]dd?)\b", column):
        possible = [order for order in possible if order == ORDERS[0 if stated[1] else 1]] or possible
    if len(possible) == 1:
        inquiry.settled["dates"] = possible[0]
        return possible[0]
    for text, meaning in zip(texts, meanings, strict=True):
        days = {order: meaning[order] for order in possible if order in meaning}
        if len(set(days.values())) > 1:
            spoken = listed(map(_spoken, dict.fromkeys(days.values())), "or")
            question = f'in column "{column}", {text} could be {spoken}, and no other row settles it.'
            return inquiry.ask("dates", question, {o: f"{_ORDER_NAMES[o]}: {_spoken(day)}" for o, day in days.items()})
    if len({readings[order].tobytes() for order in possible}) > 1:
        inquiry.refuse(f'column "{column}" has both day-first and month-first dates. Write them all one way.')
    return possible[0]


def _possible(readings: dict[str, np.ndarray]) -> list[str]:
    """The orders that can read the dates. One slip of the pen does not rule an order out, or in."""
    read = {order: ~np.isnat(days) for order, days in readings.items()}
    best = max(ORDERS[:2], key=lambda order: read[order].sum())
    other = ORDERS[1 - ORDERS.index(best)]
    for_best, against = (read[best] & ~read[other]).sum(), (read[other] & ~read[best]).sum()
    possible = [best] if for_best > 4 * against else list(ORDERS[:2])
    if read[ORDERS[2]].sum() >= read[best].sum():  # 24-03-01, 24-03-02 could be a day in each of two years
        spans = {order: np.ptp(days[read[order]]) / _DAY for order, days in readings.items() if read[order].any()}
        usual = min((spans[order] for order in possible if order in spans), default=np.inf)
        if read[ORDERS[2]].sum() > read[best].sum() or (read[best].sum() > 3 and 5 * spans[ORDERS[2]] < usual):
            return [ORDERS[2]]
        if spans[ORDERS[2]] < usual:
            possible.append(ORDERS[2])
    return possible


def _runs_on(orders: list[str], readings: dict[str, np.ndarray], rows: np.ndarray, clock: np.ndarray) -> str | None:
    """The one order in which readings taken round the clock have no gap, while the others tear them weeks apart."""
    times = {order: readings[order][rows] + clock for order in orders}
    gaps = {order: np.diff(np.unique(at[~np.isnat(at)])) / _DAY for order, at in times.items()}
    whole = [order for order in orders if len(gaps[order]) >= 6 and gaps[order].max() <= 0.5]
    torn = [order for order in orders if len(gaps[order]) and gaps[order].max() > 25]
    return whole[0] if len(whole) == 1 and len(torn) == len(orders) - 1 else None


def _with_years(
    days: list[Day | None], rows: np.ndarray, column: str, titles: list[str], inquiry: Inquiry
) -> np.ndarray:
    """Rows that run from December into January pass into the next year."""
    parts = pd.DataFrame([day or (np.nan,) * 3 for day in days], columns=["year", "month", "day"]).iloc[rows]
    parts = parts.reset_index(drop=True).dropna()
    step = parts.month.diff()
    forward, back = step <= -9, step >= 9
    turns = (forward.astype(int) - back).cumsum() * (0 if forward.any() and back.any() else 1)
    if turns.any() and turns.groupby([parts.month, parts.day]).nunique().gt(1).mean() > 0.3:
        inquiry.refuse(f'column "{column}" goes through the same dates twice and gives no year. Add the year to them.')
    written = (parts.year - turns)[parts.year > 0]
    first = (int(parts.month.iloc[0]), int(parts.day.iloc[0]))
    start = int(written.iloc[0]) if len(written) else _first_year(first, column, titles, inquiry)
    found = pd.to_datetime(parts.assign(year=parts.year.where(parts.year > 0, start + turns)), errors="coerce")
    if found.notna().any():
        inquiry.settled["span"] = f"{found.min().date()}/{found.max().date()}"
        inquiry.log.note(f"Dates without a year were put in {listed(map(str, found.dropna().dt.year.unique()))}.")
    return found.reindex(range(len(rows))).to_numpy("datetime64[us]")


def _first_year(first: tuple[int, int], column: str, titles: list[str], inquiry: Inquiry) -> int:
    """From a title, or as the sequel of the last table like this one, or from the user."""
    stated = next(filter(None, (dates.period_in(title)[0] for title in titles)), None)
    given = inquiry.given.get("year", "")
    if stated and not given:
        return stated
    if span := inquiry.remembered("span"):
        start, end = (date.fromisoformat(text) for text in span.split("/"))
        for year in range(start.year, end.year + 2) if (end - start).days < 270 else ():
            follows = start <= date(year, first[0], min(first[1], 28)) + timedelta(3) <= end + timedelta(62)
            if follows and (not given or (first[0] < 12 and str(year - 1) == given and "sheet" in inquiry.where)):
                return year
    text = f'the dates in column "{column}" have no year. In which year is the first, {_spoken((0, *first))}?'
    year_text = inquiry.ask("year", text, example=str(date.today().year))
    if not (year_text.isdecimal() and 1900 <= int(year_text) <= 2200):
        inquiry.refuse(f'"{year_text}" is not a year. Write it like 2024.')
    return int(year_text)


def _unswapped(found: np.ndarray, is_mixed: bool, column: str, inquiry: Inquiry) -> np.ndarray:
    """Excel, set to the other order, swaps day and month in the dates where it can: those up to the 12th."""
    known = found[~np.isnat(found)]
    if (np.abs(np.diff(known)) < 20 * _DAY).all():  # a swap moves a date by weeks
        return found
    days = pd.Series(found).dropna()
    sure, doubtful = days[days.dt.day > 12], days[(days.dt.day <= 12) & (days.dt.day != days.dt.month)]
    if len(sure) < max(len(days) / 5, 2) or len(doubtful) < 2:
        return found
    swapped = pd.to_datetime({"year": doubtful.dt.year, "month": doubtful.dt.day, "day": doubtful.dt.month})
    swapped += doubtful - doubtful.dt.normalize()
    steps, mended = days.diff() / _DAY, swapped.combine_first(days).diff() / _DAY
    jumps_about = min((steps > 20).sum(), (steps < -20).sum()) > 0
    if not ((is_mixed or jumps_about) and mended.abs().sum() < steps.abs().sum() / 2):
        # Sorted since: the swapped dates lie outside the period of the others, and would fill its holes.
        start, end = sure.min() - 25 * _DAY, sure.max() + 25 * _DAY
        swapped = swapped[~doubtful.between(start, end)]
        if len(swapped) < 6 or swapped.between(start, end).mean() < 0.9 or swapped.isin(days).mean() > 0.5:
            return found
    written, meant = (_spoken(at.timetuple()[:3]) for at in (days[swapped.index[0]], swapped.iloc[0]))
    text = (
        f'in column "{column}", day and month seem to be swapped in {len(swapped)} of {counted(len(days), "date")}, '
        f"as Excel does when it expects the other order: {written} fits the other rows only as {meant}."
    )
    options = {"mend": f"Swap them back: {meant}", "keep": f"Keep them as written: {written}"}
    if inquiry.ask("swapped", text, options) == "keep":
        return found
    inquiry.log.note(f"Day and month were swapped back in {counted(len(swapped), 'date')}.")
    if others := len(doubtful) - len(swapped):
        inquiry.log.note(f"{counted(others, 'other date')} up to the 12th could be swapped too; nothing shows which.")
    return swapped.combine_first(days).reindex(range(len(found))).to_numpy("datetime64[us]")
