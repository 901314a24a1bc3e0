"""Where one column stands now: its latest result, each limit's current period, and what is expected."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any

import pandas as pd

from core.permit.compliance import judge_term
from core.permit.forecasts import at_pace, pace_of, watched_limit
from core.permit.outlook import Outlook, outlook
from core.permit.periods import DAY, Term, terms
from core.plant import Limit, Plant, duration
from core.record.readings import Record

RECENT_DAYS = 30
_SHORTEST_PATIENCE = timedelta(hours=3)
_LONGEST_GUESS = timedelta(days=7)  # the patience with a column that has too few results to show its pace


@dataclass(frozen=True)
class Latest:
    time: datetime | None
    value: float  # what it counts as; NaN for text or a non-detect of unknown size
    typed: str  # as the lab wrote it, where that was not a plain number
    flagged: bool
    due: datetime | None  # after this it is stale


@dataclass(frozen=True)
class Check:
    """A limit in force, with compliance rows as `permit.compliance.judge` gives them."""

    term: Term
    current: Any | None  # the last period that has results
    breach: Any | None  # the last period that is exceeded for good, if current or within a day of the latest result
    breach_began: str  # the first period of that run of exceedances
    exceedances: int  # such periods in the last `RECENT_DAYS`
    outlook: Outlook | None


@dataclass(frozen=True, eq=False)
class Standing:
    column: str
    latest: Latest | None
    values: pd.Series  # recent results, by time or else in order
    checks: tuple[Check, ...]
    watched: Limit | None
    forecasts: pd.DataFrame  # as `permit.forecasts.with_chances` gives them
    pace: timedelta  # the usual time between results

    def is_stale(self, clock: datetime) -> bool:
        return self.latest is None or (self.latest.due is not None and clock > self.latest.due)


def shown_columns(plant: Plant) -> list[str]:
    """The outcomes, then any other column that has a limit."""
    return list(dict.fromkeys([*plant.outcomes, *(name for name, column in plant.columns.items() if column.limits)]))


def standing(
    record: Record, plant: Plant, name: str, forecasts: pd.DataFrame, today: date | None, live: bool
) -> Standing:
    """From the recent, flagged record. `today` is None without dates, and is over unless the record is `live`."""
    readings = record.get(name)
    if readings is not None:
        readings = readings[~readings.excluded & (readings.number.notna() | (readings.qualifier != ""))]
        readings = readings[readings.time.dt.normalize() <= pd.Timestamp(today)] if today else readings
    latest, values = None, pd.Series(dtype=float)
    if readings is not None and len(readings):
        latest = _latest(readings, duration(plant.columns[name].delay or "0s"))
        values = readings.number.set_axis(readings.time if today else range(1, len(readings) + 1)).dropna()
    in_force = [term for term in terms(plant, name) if term.covers(today or date.max)]
    checks = tuple(_check(record, plant, term, values, today, live) for term in in_force)
    pace = pace_of(values.index)
    own = at_pace(forecasts[forecasts.outcome == name], pace).sort_values("time", kind="stable")
    return Standing(name, latest, values, checks, watched_limit(plant, name, today or date.max), own, pace)


def _latest(readings: pd.DataFrame, delay: timedelta) -> Latest:
    """A result is stale once its column's delay and twice its usual long gap, such as a weekend's, have passed."""
    last, time, due = readings.iloc[-1], None, None
    if pd.notna(last.time):
        gaps = readings.time.tail(2000).drop_duplicates().tail(200).diff().dropna()
        patience = max(2 * gaps.quantile(0.9, "lower"), _SHORTEST_PATIENCE) if len(gaps) else _LONGEST_GUESS
        time = last.time.to_pydatetime()
        due = time + delay + timedelta(seconds=patience.total_seconds())
    typed = (last.text or f"{last.qualifier}{last.value:g}".replace("nan", "")) if last.qualifier else ""
    return Latest(time, float(last.number), typed, bool(last.get("flagged", False)), due)


def _check(record: Record, plant: Plant, term: Term, values: pd.Series, today: date | None, live: bool) -> Check:
    newest = values.index[-1] if today and len(values) else None
    ahead, since = None, today and today - RECENT_DAYS * DAY
    if today and since:
        first = min(since, newest.date()) if newest else since
        rows = judge_term(record, plant, term, first, today, today if live else today + DAY)
    else:
        rows = judge_term(record, plant, term)
    if today and newest and term.span != "day" and not plant.site and rows.running.any():
        ahead = outlook(values.groupby(values.index.normalize()).mean(), term, today)
    rows = rows[rows.status != "no data"]
    exceeded = (rows.status == "exceeded") & ~(rows.running & _can_recover(term, values, ahead))
    fresh, counted = rows.index == rows.index.max(), exceeded
    if newest:
        fresh |= rows.end + (timedelta(0) if term.limit.of == "sample" else DAY) > newest - DAY
        counted = exceeded & (rows.end >= pd.Timestamp(since))
    breach, began = _last(rows[exceeded & fresh]), ""
    if breach is not None:
        run = (~exceeded).cumsum()
        began = rows.period[exceeded & (run == run[breach.Index])].iloc[0]
    return Check(term, _last(rows), breach, began, int(counted.sum()), ahead)


def _can_recover(term: Term, values: pd.Series, ahead: Outlook | None) -> bool:
    """Whether results still to come could bring a running period back inside its limit."""
    if ahead:
        return ahead.room is not None and (ahead.room >= 0 or ahead.bound != term.limit.max)
    recent = values.index[-50:]
    return isinstance(recent, pd.DatetimeIndex) and len(recent) > 2 * recent.normalize().nunique()


def _last(rows: pd.DataFrame) -> Any | None:
    return next(rows.tail(1).itertuples(), None)
