"""Forecasts against limits: which limit a prediction is held to, and the chance of breaking it."""

from datetime import date, timedelta

import numpy as np
import pandas as pd

from core.models.intervals import chance_above
from core.permit.periods import terms
from core.plant import Limit, Plant, duration

WARNING_CHANCE = 0.3


def is_prompt(limit: Limit) -> bool:
    """Whether one high step can break the limit, or nearly so. A longer mean has its own outlook."""
    return limit.of in ("sample", "daily mean")


def watched_limit(plant: Plant, name: str, day: date = date.max) -> Limit | None:
    """The level that predictions are held to: prompt limits before longer means, then permits before targets.

    Where several rank alike, it has the tightest bounds of them.
    """
    limits = [term.limit for term in terms(plant, name) if term.covers(day) and term.limit.of != "daily load"]
    if not limits:
        return None
    ranks = [(not is_prompt(limit), limit.kind != "permit") for limit in limits]
    alike = [limit for limit, rank in zip(limits, ranks, strict=True) if rank == min(ranks)]
    tightest = min(alike, key=lambda limit: np.inf if limit.max is None else limit.max)
    top = np.inf if tightest.max is None else tightest.max
    least = max((limit.min for limit in alike if limit.min is not None and limit.min <= top), default=None)
    return Limit(max=tightest.max, min=least, of=tightest.of, kind=tightest.kind)


def pace_of(times: pd.Series | pd.Index) -> timedelta:
    """The usual time from one recent result to the next; none where that is unknown."""
    recent = pd.Series(times[-2000:]).drop_duplicates().tail(200)
    dated = pd.api.types.is_datetime64_any_dtype(recent) and recent.count() > 1
    return recent.diff().median().to_pytimedelta() if dated else timedelta(0)


def at_pace(rows: pd.DataFrame, pace: timedelta) -> pd.DataFrame:
    """One outcome's predictions, without forecasts that fall well short of its next result.

    A daily lab result has no value an hour from now. The estimate of the present and the longest forecast stay.
    """
    ahead = rows.horizon.map(duration).astype("timedelta64[us]")
    return rows[(ahead == timedelta(0)) | (ahead >= pace / 2) | (ahead == ahead.max())]


def chance_outside(rows: pd.DataFrame, limit: Limit) -> pd.Series:
    """For each prediction, the chance that the measured value is over the maximum or under the minimum."""
    over = 0.0 if limit.max is None else chance_above(rows, limit.max)
    under = 0.0 if limit.min is None else 1 - chance_above(rows, limit.min)
    return pd.Series(over + under, rows.index).clip(0, 1)


def with_chances(rows: pd.DataFrame, plant: Plant) -> pd.DataFrame:
    """Predictions with the `min` and `max` in force on their day and their `chance`; NaN where there is no limit."""
    rows = rows.reset_index(drop=True).assign(min=np.nan, max=np.nan, chance=np.nan)
    dated = pd.api.types.is_datetime64_any_dtype(rows.time)
    days = rows.time.dt.date.fillna(date.max) if dated else pd.Series(date.max, rows.index)
    for name, own in rows.groupby("outcome", observed=True):
        watched = {day: watched_limit(plant, name, day) for day in days[own.index].unique()}
        for limit in filter(None, set(watched.values())):
            held = own[days[own.index].isin([day for day, other in watched.items() if other == limit])]
            rows.loc[held.index, ["min", "max"]] = np.array([limit.min, limit.max], float)
            rows.loc[held.index, "chance"] = chance_outside(held, limit)
    return rows
