"""Stretches in which one column repeats another, as when a tag is wrongly mapped for a week or a block is pasted."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.quality.series import Series, runs, sampled

_PROBES = 2_000  # moments at which every pair of columns is compared; only pairs that agree at these are read in full
_FEWEST_READINGS, _FEWEST_VALUES = 12, 8
_CHANCE = 1e-6  # that a stretch so long is a coincidence of two columns that often agree
_WHOLE = 0.8  # of the readings that two columns share, from which one is a copy altogether


@dataclass(frozen=True)
class Copied:
    column: str
    source: str
    at: np.ndarray  # positions among the column's readings


def partial_copies(series: Mapping[str, Series]) -> Iterator[Copied]:
    """Among dated columns. Where one of a pair leaves its usual level for the stretch it is the copy, else both are."""
    dated = {name: one for name, one in series.items() if one.dated and len(one) >= _FEWEST_READINGS}
    for first, second in dict.fromkeys(_suspects(dated)):
        ours, theirs = _shared(dated[first], dated[second])
        same = ours.value == theirs.value
        if same.sum() >= _WHOLE * len(same) or not (copied := _long_stretches(same, ours.value)).any():
            continue
        strays = [_departure(one.value, copied) for one in (ours, theirs)]
        for name, source, own, stray in zip((first, second), (second, first), (ours, theirs), strays, strict=True):
            if max(strays) < 1 or 2 * stray >= max(strays):
                yield Copied(name, source, own.at[copied])


def _suspects(series: Mapping[str, Series]) -> Iterator[tuple[str, str]]:
    """The pairs that agree at three probes running, and move between them."""
    names = list(series)
    for probes in {one.online: sampled(one.time, _PROBES) for one in sorted(series.values(), key=len)}.values():
        table = np.array([_at(one, probes) for one in series.values()])
        for late, values in enumerate(table):
            same = table[:late] == values
            moves = (values[1:-1] != values[:-2]) | (values[1:-1] != values[2:])
            agreeing = (same[:, :-2] & same[:, 1:-1] & same[:, 2:] & moves).any(axis=1)
            yield from ((names[early], names[late]) for early in np.flatnonzero(agreeing))


def _at(series: Series, times: np.ndarray) -> np.ndarray:
    """The latest value at each time."""
    return series.value[np.maximum(np.searchsorted(series.time, times, side="right") - 1, 0)]


def _shared(first: Series, second: Series) -> tuple[Series, Series]:
    at = np.minimum(np.searchsorted(second.time, first.time), len(second) - 1)
    both = second.time[at] == first.time
    return first.only(both), second.only(at[both])


def _long_stretches(same: np.ndarray, values: np.ndarray) -> np.ndarray:
    starts, lengths = runs(same)
    long = same[starts] & (lengths >= _FEWEST_READINGS)
    elsewhere = ~np.repeat(long, lengths) & (values != 0)
    often = (same[elsewhere].sum() + 1) / (elsewhere.sum() + 2)
    for run in np.flatnonzero(long):
        distinct = len(pd.unique(values[starts[run] : starts[run] + lengths[run]]))
        long[run] = distinct >= _FEWEST_VALUES and often**distinct < _CHANCE
    return np.repeat(long, lengths)


def _departure(values: np.ndarray, inside: np.ndarray) -> float:
    """How far the stretch lies from the column's other readings, in units of their spread."""
    low, middle, high = np.quantile(sampled(values[~inside]), [0.1, 0.5, 0.9])
    return float(abs(np.median(sampled(values[inside])) - middle) / max(high - low, 1e-12))
