"""Times of day that only the order of a log sheet's rows can place."""

import numpy as np
import pandas as pd

from core.intake.inquiry import Inquiry

_HALF_DAY = pd.Timedelta("12h")


def past_noon(moments: np.ndarray, inquiry: Inquiry) -> np.ndarray:
    """A log may run 11:00, 12:00, 1:00 with no AM or PM.

    That shows as hours from 1 to 12 alone, on a dial that comes round once on most days and never leaps half of it.
    """
    if not pd.Series(moments[:2000]).dropna().dt.hour.between(1, 12).all():
        return moments
    known = pd.Series(moments).dropna()
    if known.empty or not known.dt.hour.between(1, 12).all():
        return moments
    known = known[::-1] if known.iloc[0].date() > known.iloc[-1].date() else known
    day = known.dt.floor("D")
    run, dial = (day != day.shift()).cumsum(), (known - day) % _HALF_DAY
    turns = (dial.groupby(run).diff() < pd.Timedelta(0)).groupby(run).cumsum()
    turned = turns.groupby(run).transform("max")
    meant = day + dial + turns * _HALF_DAY
    if turned.max() > 1 or turned.mean() < 0.5 or meant.groupby(run).diff().max() > _HALF_DAY / 2:
        return moments
    if (meant == known)[turned == 1].all():  # mornings that end at noon
        return moments
    # A day without a turn lies in the half nearest to the usual hours, or runs up to the next day's small hours.
    hours = (meant - day)[turned == 1]
    runs_on = (run == 1) & (hours.max() - hours.min() > _HALF_DAY)
    is_afternoon = (turned == 0) & (runs_on | (dial.groupby(run).transform("min") < hours.min()))
    inquiry.log.note("Times have no AM or PM. Those that follow noon in a day's rows were put in the afternoon.")
    return meant.mask(is_afternoon, meant + _HALF_DAY).reindex(range(len(moments))).to_numpy("datetime64[us]")


def past_midnight(moments: np.ndarray, inquiry: Inquiry) -> np.ndarray:
    """A log sheet's day may run from 08:00 to 06:00 under one date. Its small hours belong to the next day.

    That shows as a clock that rises, falls once to before its start, and rises again, on most days, and never
    leaps by over half a day.
    """
    known = pd.Series(moments).dropna()
    day = known.dt.floor("D")
    run = (day != day.shift()).cumsum()
    is_early = known < known.groupby(run).transform("first")
    if not is_early.any():
        return moments
    later = known + pd.to_timedelta(is_early.astype(int), "D")
    steps = later.groupby(run).diff()
    days = pd.DataFrame(
        {
            "early": is_early,
            "back": (steps < pd.Timedelta(0)) | (steps > _HALF_DAY),
            "on": steps > pd.Timedelta(0),
        }
    )
    days = days.groupby(run).sum()
    wraps = (days.early > 0) & (days.back == 0) & (days.on > 1)
    if wraps.sum() < 0.8 * ((days.early > 0) | (days.back > 0)).sum() or 2 * wraps.sum() <= (days.on > 1).sum():
        return moments
    if (known[is_early].dt.hour >= 12).any() or day.groupby(run).first().duplicated().any():
        return moments
    inquiry.log.note("Times after midnight that stand under the previous day's date were put on the next day.")
    return later.where(run.map(wraps), known).reindex(range(len(moments))).to_numpy("datetime64[us]")
