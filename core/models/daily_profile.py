"""Where an outcome would be if it did what it did at this time on earlier days."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from core.models.recent import taken

WEEKS = 3  # of history that it reads


def daily_profile(values: pd.Series, last: np.ndarray, day: int, rows: np.ndarray, lag: int) -> dict[str, np.ndarray]:
    """For each of `rows`, from `values` up to `lag` rows before it, of which `last` is the newest. `day` is in rows."""
    origins, day_mean = rows - lag, values.rolling(day, min_periods=1).mean().to_numpy()
    first = -(-lag // day)
    days = range(first, first + 14)
    weeks = [7 * week for week in range(1, WEEKS + 1) if 7 * week >= first] or days

    def earlier(series: np.ndarray, than: np.ndarray, back: Iterable[int]) -> np.ndarray:
        return np.ma.masked_invalid(taken(series, than[:, None] - day * np.array(list(back))))

    def change(base: np.ndarray, back: Iterable[int]) -> np.ndarray:
        return earlier(values.to_numpy(), rows, back) - earlier(base, origins, back)

    same_time, moves = earlier(values.to_numpy(), rows, days), change(values.to_numpy(), days)
    level = taken(day_mean, origins)
    profile = {
        "mean of the last day": level,
        "same time a day before": same_time[:, 0],
        "same time, last 3 days": same_time[:, :3].mean(axis=1),
        "same time, last week": np.ma.median(same_time[:, :7], axis=1),
        "moving as a day before": moves[:, 0] + last,
        "moving as last week": np.ma.median(moves[:, :7], axis=1) + last,
        "moving as last fortnight": moves.mean(axis=1) + last,
        "moving as on this weekday": change(values.to_numpy(), weeks).mean(axis=1) + last,
        "usual shape of a day": np.ma.median(change(day_mean, days), axis=1) + level,
        "usual shape of this weekday": change(day_mean, weeks).mean(axis=1) + level,
    }
    return {how: np.ma.filled(column, np.nan) for how, column in profile.items()}
