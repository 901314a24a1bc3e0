"""Numbers, times and lists as an operator reads them."""

import math
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from typing import Literal

Tone = Literal["info", "success", "warning", "error"]

NOTHING = "–"
_TIME_UNITS = {"year": timedelta(365), "day": timedelta(1), "hour": timedelta(hours=1), "minute": timedelta(minutes=1)}


def number(value: float | None, digits: int = 3) -> str:
    """`value` to `digits` significant figures, never in scientific notation; whole numbers keep all their digits."""
    if value is None or not math.isfinite(value):
        return NOTHING
    if value == 0:
        return "0"
    rounded = float(f"{value:.{digits}g}")
    return f"{value:,.{max(digits - 1 - math.floor(math.log10(abs(rounded))), 0)}f}"


def quantity(value: float | None, unit: str, digits: int = 3) -> str:
    text = number(value, digits)
    return text if text == NOTHING else f"{text} {unit}".rstrip()


def with_unit(words: str, unit: str) -> str:
    """'Maximum (mg/L)', for an axis, a heading or a field."""
    return f"{words} ({unit})" if unit else words


def signed(change: float, digits: int = 2) -> str:
    return ("+" if change > 0 else "") + number(change, digits)


def percent(share: float | None) -> str:
    """A share or chance. One that is nearly, but not exactly, 0 or 1 never reads as certain."""
    if share is None or not math.isfinite(share):
        return NOTHING
    if 0 < share < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < share < 1 else f"{share:.0%}"


def day(when: date) -> str:
    return f"{when.day} {when:%b %Y}"


def moment(time: datetime) -> str:
    """'3 Apr 2024', with the time of day unless it is midnight."""
    clock = f" {time:%H:%M}" if time.hour or time.minute else ""
    return day(time) + clock


def length_text(length: timedelta) -> str:
    """'40 minutes', '6 hours', '3 days' or '2 years': in the longest unit that fits twice, or once exactly."""
    for unit, size in _TIME_UNITS.items():
        if (times := abs(length) / size) >= 2 or times == 1:
            return counted(int(times) if unit == "year" else round(times), unit)
    return counted(round(times), "minute")


def ahead_text(length: timedelta, present: str = "Present estimate") -> str:
    return f"{length_text(length)} ahead" if length else present


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[str], joiner: str = "and") -> str:
    *first, last = list(items) or [""]
    return f"{', '.join(first)} {joiner} {last}" if first else last


def some_of(items: Iterable[str], most: int, rest: str = "other") -> str:
    """'A, B and 3 others': a list of at most `most` parts."""
    every = list(items)
    return listed(every if len(every) <= most else [*every[: most - 1], counted(len(every) - most + 1, rest)])
