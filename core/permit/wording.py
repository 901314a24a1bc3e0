"""Limits, periods and the reasons for a status, in an operator's words."""

from datetime import date, datetime, timedelta
from typing import Any

import pandas as pd

from core.permit.loads import load_unit
from core.permit.periods import SPAN_OF, Term
from core.plant import Basis, Frequency, Limit, Plant
from core.text import counted, day, listed, moment, quantity

_DOUBTS = {
    "flagged": "flagged result",
    "above": "above-range result",
    "unread": "unread result",
    "unsized": "non-detect of unknown size",
    "coarse": "non-detect whose detection limit is too high",
}
_NONDETECT = {"zero": "zero", "half": "half the detection limit", "limit": "the detection limit"}
_PLURALS = {"unsized": "non-detects of unknown size", "coarse": "non-detects whose detection limit is too high"}


def limit_unit(plant: Plant, name: str, limit: Limit) -> str:
    return load_unit(limit) if limit.of == "daily load" else plant.unit(name)


def exact(value: float, unit: str = "") -> str:
    """A limit as the permit writes it, with no digit added or dropped."""
    return f"{value:,.10f}".rstrip("0").rstrip(".") + (f" {unit}" if unit else "")


def beside(value: float, bound: float, unit: str) -> str:
    """`value` with enough digits not to look equal to a bound that it differs from."""
    digits = next((n for n in range(3, 9) if float(f"{value:.{n}g}") != bound), 3)
    return quantity(value, unit, digits)


def bounds_text(low: float | None, high: float | None, unit: str) -> str:
    if low is None or pd.isna(low):
        return f"at most {exact(high or 0, unit)}"
    return f"at least {exact(low, unit)}" if high is None or pd.isna(high) else f"{exact(low)} to {exact(high, unit)}"


def beyond_text(low: float | None, high: float | None, unit: str = "") -> str:
    if low is None or pd.isna(low):
        return f"over {exact(high or 0, unit)}"
    return f"under {exact(low, unit)}" if high is None or pd.isna(high) else f"outside {bounds_text(low, high, unit)}"


def basis_text(of: str) -> str:
    return "each sample" if of == "sample" else of


def term_text(plant: Plant, term: Term) -> str:
    """What there is to know about a limit besides its values."""
    limit, last = term.limit, term.last
    said = [
        "Permit limit" if limit.kind == "permit" else "Operating target",
        limit.start and f"from {day(limit.start)}",
        last != date.max and f"until {day(last)}",
        limit.frequency and frequency_text(limit.frequency),
        limit.flow and f"carried by {plant.label(limit.flow)}",
        f"non-detects count as {_NONDETECT[plant.columns[term.column].nondetect]}",
    ]
    return " · ".join(part for part in said if isinstance(part, str))


def limit_text(plant: Plant, name: str, limit: Limit) -> str:
    """'monthly mean at most 1 mg/L'"""
    return f"{basis_text(limit.of)} {bounds_text(limit.min, limit.max, limit_unit(plant, name, limit))}"


def frequency_text(frequency: Frequency) -> str:
    return f"{counted(frequency.samples, 'sample')} a {frequency.per}"


def period_text(of: Basis, start: datetime, end: datetime, period: str) -> str:
    """'March 2024', '2024', '3 Apr 2024 14:00', or both ends of a week or of part of a month."""
    if pd.isna(start):
        return period.capitalize()
    if start == end:
        return moment(start)
    whole = start.day == (end + timedelta(days=1)).day == 1
    if whole and start.month == end.month:
        return f"{start:%B %Y}"
    if whole and SPAN_OF[of] == "year" and (start.month, end.month) == (1, 12):
        return f"{start:%Y}"
    return f"{moment(start)} to {moment(end)}"


def reasons(marks: pd.DataFrame, term: Term) -> pd.Series:
    """What there is to say about each period, from its counts. Periods with the same counts share one sentence."""
    marks = marks.drop(columns=["samples", "days"])
    kind = marks.groupby(list(marks), sort=False).ngroup()
    sentences = [_reason(row, term) for row in marks[~kind.duplicated()].itertuples()]
    return kind.map(dict(enumerate(sentences)))


def _reason(marks: Any, term: Term) -> str:
    doubts = [counted(n, noun, _PLURALS.get(key, "")) for key, noun in _DOUBTS.items() if (n := getattr(marks, key))]
    needed = frequency_text(term.limit.frequency) if term.limit.frequency else ""
    said = [
        (marks.hangs and doubts, f"Depends on {listed(doubts)}."),
        (marks.unsized and not marks.hangs, "Non-detects of unknown size are left out of the figure."),
        (marks.no_flow, "There is a concentration but no flow for this day."),
        (marks.backwards, "The day's flow is negative."),
        (marks.zeros, f"{counted(marks.zeros, 'day')} at zero counted as 1, or as the month's lowest if smaller."),
        (marks.short, f"Fewer than {needed}."),
        (marks.thin > marks.short, f"Without its flagged results there are fewer than {needed}."),
        (marks.running, f"This is the {term.span} so far."),
        (marks.excluded, f"{counted(marks.excluded, 'result')} excluded."),
    ]
    return " ".join(text for applies, text in said if applies)
