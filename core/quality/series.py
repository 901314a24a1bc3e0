"""One column's plain numbers in order, and the statistics that several checks share."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from core.plant import Column

HOUR = np.timedelta64(3_600_000_000, "us")  # in microseconds, or NumPy would round a share of it to whole hours
DAY = 24 * HOUR
_BLOCK = 100  # readings that make one neighbourhood


@dataclass(frozen=True)
class Series:
    column: Column
    at: np.ndarray  # each number's position among the column's readings
    time: np.ndarray  # NaT where there are no dates
    value: np.ndarray

    @classmethod
    def of(cls, readings: pd.DataFrame, column: Column) -> Series:
        """The numbers of raw or interpreted readings. Results such as "<0.05" say too little to be checked."""
        value = readings["number" if "number" in readings else "value"].to_numpy()
        at = np.flatnonzero((readings.qualifier == "").to_numpy() & ~np.isnan(value))
        return cls(column, at, readings.time.to_numpy()[at], value[at])

    def __len__(self) -> int:
        return len(self.at)

    def only(self, chosen: np.ndarray | slice) -> Series:
        return replace(self, at=self.at[chosen], time=self.time[chosen], value=self.value[chosen])

    @cached_property
    def dated(self) -> bool:
        return len(self) > 0 and not np.isnat(self.time).any()

    @cached_property
    def spacing(self) -> np.timedelta64:
        """The usual time between readings; a day where there are no dates."""
        intervals = np.diff(self.time) if self.dated else np.array([], "timedelta64[us]")
        intervals = intervals[intervals > np.timedelta64(0, "us")]
        return np.timedelta64(int(np.median(sampled(intervals).view("int64"))), "us") if len(intervals) else DAY

    @property
    def online(self) -> bool:
        """Read by an instrument many times a day, not sampled by a person."""
        return bool(self.spacing <= 4 * HOUR)

    @cached_property
    def is_setting(self) -> bool:
        """A lever that holds between decisions, unlike one that a meter reports and that never reads quite the same."""
        if self.column.role != "lever":
            return False
        running = self.value[self.value != 0]
        return len(running) < 2 or bool(np.mean(np.diff(running) == 0) > 0.2)


def sampled(values: np.ndarray, most: int = 20_000) -> np.ndarray:
    """Enough of `values` for a quantile. The odd stride keeps a daily cycle from hiding."""
    return values[:: len(values) // most | 1]


def resolution(values: np.ndarray) -> float:
    """The smallest difference between two of the values."""
    return float(np.diff(np.unique(sampled(values[~np.isnan(values)]))).min(initial=np.inf))


def runs(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each run of equal values starts, and how long it is."""
    starts = np.flatnonzero(np.r_[True, values[1:] != values[:-1]]) if len(values) else np.array([], int)
    return starts, np.diff(np.r_[starts, len(values)])


def stretches(chosen: np.ndarray) -> list[tuple[int, int]]:
    """The first and last position of each run of True."""
    starts, lengths = runs(chosen)
    return [(int(a), int(a + n - 1)) for a, n in zip(starts[chosen[starts]], lengths[chosen[starts]], strict=True)]


def local_quantile(values: np.ndarray, share: float) -> np.ndarray:
    """For each position, the quantile of the values around it: the larger from two staggered sets of blocks."""
    size = min(_BLOCK, len(values))
    starts = np.unique(np.r_[np.arange(0, len(values) - size, max(size // 2, 1)), len(values) - size])
    blocks = np.lib.stride_tricks.sliding_window_view(values, size)[starts]
    levels = np.sort(blocks, axis=1)[:, int(share * (size - 1))]
    return np.repeat(np.maximum(levels, np.r_[levels[0], levels[:-1]]), np.diff(np.r_[starts, len(values)]))
