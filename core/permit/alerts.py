"""What a shift should be told about a column, and the one word that sums the column up."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, time
from typing import Any, Literal, get_args

import pandas as pd

from core.permit.compliance import breaks, nearest_bound
from core.permit.forecasts import WARNING_CHANCE, is_prompt
from core.permit.outlook_words import chance_text, outlook_text, so_far_text
from core.permit.periods import DAY
from core.permit.standing import Check, Standing
from core.permit.wording import beside, exact, period_text
from core.plant import Limit, Plant
from core.text import listed, moment, quantity

Level = Literal["exceeded", "warning", "check data", "stale", "no data", "ok", "no limit"]
LEVELS: tuple[Level, ...] = get_args(Level)  # the worst first
ON_COURSE_CHANCE = 0.1  # of ending outside; under it, a period that is outside so far raises no warning


@dataclass(frozen=True)
class Alert:
    key: str  # stays the same while the same trouble lasts, so that it is acknowledged once
    column: str
    level: Level
    text: str
    too_high: bool = True
    at: datetime | None = None  # the time whose inputs explain it; None for the latest


def alerts(standing: Standing, plant: Plant) -> list[Alert]:
    kinds = (_of_figures, _of_data)
    found = [alert for check in standing.checks for kind in kinds for alert in kind(check, standing, plant)]
    if standing.watched and is_prompt(standing.watched):
        told = any(alert.level != "check data" for alert in found)
        found += _of_forecast(standing, plant) or ([] if told else _of_latest(standing, standing.watched, plant))
    return found


def level(standing: Standing, found: list[Alert], clock: datetime) -> Level:
    """Only fresh results that pass every limit in force are `ok`."""
    levels = [alert.level for alert in found]
    if standing.latest is None or any(check.current is None for check in standing.checks):
        levels.append("no data")
    elif standing.is_stale(clock):
        levels.append("stale")
    return min([*levels, "ok" if standing.checks else "no limit"], key=LEVELS.index)


def _alert(check: Check, plant: Plant, cause: str, level: Level, text: str, **more: Any) -> Alert:
    name, limit = check.term.column, check.term.limit
    return Alert(f"{name}|{limit.of}|{limit.kind}|{cause}", name, level, f"{plant.label(name)}: {text}", **more)


def _is_outside_so_far(check: Check) -> bool:
    return check.current is not None and bool(check.current.running) and check.current.status == "exceeded"


def is_on_course(check: Check) -> bool:
    """Outside so far but very likely to end inside, as a month often is after one high day."""
    chance = check.outlook.chance if check.outlook else None
    return _is_outside_so_far(check) and chance is not None and chance < ON_COURSE_CHANCE


def _of_figures(check: Check, standing: Standing, plant: Plant) -> Iterator[Alert]:
    """A limit that is broken, or on its way to it."""
    limit, breach, row, ahead = check.term.limit, check.breach, check.current, check.outlook
    if breach is not None:
        grade: Level = "exceeded" if limit.kind == "permit" else "warning"
        where = {"too_high": breach.limit == limit.max, "at": _worst_moment(standing.values, breach, limit)}
        yield _alert(check, plant, f"exceeded|{check.breach_began}", grade, _breach_text(breach, limit), **where)
        if breach.running:
            return
    outside = _is_outside_so_far(check) and not is_on_course(check)
    if ahead and (outside or (ahead.chance or 0) >= WARNING_CHANCE):
        text = f"{so_far_text(ahead, plant.unit(standing.column))} {outlook_text(ahead, plant.unit(standing.column))}"
        yield _alert(check, plant, f"heading|{ahead.start}", "warning", text, too_high=ahead.bound == limit.max)
    elif row is not None and outside:
        text = _breach_text(row, limit)
        yield _alert(check, plant, f"heading|{row.period}", "warning", text, too_high=row.limit == limit.max)


def _of_data(check: Check, standing: Standing, plant: Plant) -> Iterator[Alert]:
    """A limit that cannot be judged as things stand."""
    row, of, values = check.current, check.term.limit.of, standing.values
    if row is None:
        return
    if row.status == "check data" or (row.status == "incomplete" and row.short):
        text = row.reason if row.period == "undated" else f"{_named(row)} cannot be passed yet. {row.reason}"
        yield _alert(
            check, plant, f"check|{row.period[:10] if pd.notna(row.start) else row.period}", "check data", text
        )
    elif of == "daily load" and len(values) and values.index[-1] >= row.end + DAY:
        text = f"there has been no flow to work out a load since {moment(row.end)}."
        yield _alert(check, plant, f"flow|{row.period}", "check data", text)


def _named(row: Any) -> str:
    """'the daily mean of 3 Apr 2024', or 'sample 12' where there are no dates."""
    when = period_text(row.of, row.start, row.end, row.period)
    return str(row.period) if pd.isna(row.start) else f"the {row.of} of {when}"


def _worst_moment(values: pd.Series, row: Any, limit: Limit) -> datetime | None:
    if pd.isna(row.start):
        return None
    during = values[values.index.to_series().between(row.start, row.end + DAY, inclusive="left").to_numpy()]
    if limit.of == "sample" or during.empty:
        return row.start
    return during.idxmax() if row.limit == limit.max else during.idxmin()


def _breach_text(row: Any, limit: Limit) -> str:
    figure = beside(row.value, row.limit, row.unit) if pd.notna(row.value) else "not detected"
    side = "over" if row.limit == limit.max and not row.value < row.limit else "under"
    return (
        f"{_named(row)} {'is' if row.running else 'was'} {figure}, "
        f"{side} the {limit.noun} of {exact(row.limit, row.unit)}. {row.reason}"
    ).strip()


def _of_forecast(standing: Standing, plant: Plant) -> list[Alert]:
    limit, name = standing.watched, standing.column
    coming = standing.forecasts[standing.forecasts.measured.isna()]
    risky = coming[coming.chance >= WARNING_CHANCE]
    if risky.empty or limit is None:
        return []
    row, unit = next(risky.nlargest(1, "chance").itertuples()), plant.unit(name)
    held = Limit(min=None if pd.isna(row.min) else row.min, max=None if pd.isna(row.max) else row.max)
    bound = float(nearest_bound(held, row.prediction))
    dated = isinstance(row.time, datetime) and pd.notna(row.time)
    when = f"{'at' if row.time.time() != time.min else 'on'} {moment(row.time)}" if dated else "in the latest sample"
    text = (
        f"{plant.label(name)}: {chance_text(row.chance)} chance of being {'over' if bound == held.max else 'under'} "
        f"{exact(bound, unit)} {when}. "
        f"Expected: {quantity(row.prediction, unit)}."
    )
    key = f"{name}|forecast|{coming.time.min().date() if dated else row.time}"
    return [Alert(key, name, "warning", text, too_high=bound == held.max)]


def _of_latest(standing: Standing, limit: Limit, plant: Plant) -> list[Alert]:
    """One high reading does not break a daily mean, but it is the first sign."""
    latest, name = standing.latest, standing.column
    if limit.of == "sample" or not latest or not latest.time or not breaks(limit, latest.value, latest.value):
        return []
    bound, unit = float(nearest_bound(limit, latest.value)), plant.unit(name)
    reading = beside(latest.value, bound, unit)
    text = (
        f"{plant.label(name)}: the latest reading, {reading}, is {'over' if bound == limit.max else 'under'} the "
        f"{exact(bound, unit)} allowed as a daily mean."
    )
    return [Alert(f"{name}|latest|{latest.time.date()}", name, "warning", text, too_high=bound == limit.max)]


def pushing_text(reasons: pd.DataFrame, alert: Alert, plant: Plant) -> str:
    """From rows of `column, value, contribution`, which are the model's account and not proof of a cause."""
    way, unit = "up" if alert.too_high else "down", plant.unit(alert.column)
    if reasons.empty:
        return f"The model finds no lever or input that is pushing it {way}."
    parts = [
        f"{plant.label(name)} at {value if isinstance(value, str) else quantity(value, plant.unit(name))} "
        f"({'+' * (push > 0)}{quantity(push, unit, 2)})"
        for name, value, push in reasons[["column", "value", "contribution"]].itertuples(index=False)
    ]
    return f"Pushing it {way}, by the model's account: {listed(parts)}."
