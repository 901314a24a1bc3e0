"""What the pattern network reads. Arrays are hours x series, and a row holds what was known at that hour."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

Array = np.ndarray
DAY, WEEK = 24, 168
FURTHEST = 2 * DAY  # hours ahead
REACH = 42 * DAY  # hours of history that have any say
_DAYS = 21


@dataclass(frozen=True)
class Clues:
    last: Array  # the newest reading; NaN if there has been none for three days
    swing: Array  # the size of a usual change over the horizon
    guesses: Array  # along a third axis: simple forecasts of the change from `last`, in swings
    signs: Array  # along a third axis: how the guesses have lately fared, and how the readings behave


def clues(readings: Array, ahead: int) -> Clues:
    readings = readings.astype("float32")
    last = pd.DataFrame(readings).ffill(limit=3 * DAY).to_numpy()
    past = _EarlierDays(readings, last, ahead)
    judged, others = past.guesses()
    guesses = np.nan_to_num(np.stack([*judged, *others], axis=-1))
    change = readings - _back(last, ahead)
    lately, usually = np.nan_to_num([_mean_of_last(np.abs(change), DAY), _rolling(np.abs(change), 5 * DAY, "median")])
    swing = 0.3 * np.abs(guesses).mean(axis=-1) + 0.3 * lately + 0.4 * usually + 1e-5 * np.abs(last) + 1e-12
    guesses /= swing[..., None]
    sizes = np.stack([lately, usually, *_roughness(readings, last), *past.scatter()], axis=-1) / swing[..., None]
    turn = 2 * np.pi * ahead / DAY
    horizon = np.array([np.log(ahead / DAY) / 2, np.cos(turn), np.sin(turn), ahead / DAY], "float32")
    signs = [
        *_track_record(_back(guesses[..., : len(judged)], ahead), (change / _back(swing, ahead))[..., None]),
        np.log(sizes + 0.02) / 2,
        np.stack([_mean_of_last(1.0 * np.isnan(readings), hours) for hours in (1, 3, DAY)], axis=-1),
        np.isnan(past.moves).mean(axis=-1, keepdims=True, dtype="float32"),
        np.broadcast_to(horizon, (*readings.shape, len(horizon))),
    ]
    return Clues(last, swing, guesses, np.nan_to_num(np.concatenate(signs, axis=-1)))


class _EarlierDays:
    """What the readings did over the same hours on each of the earlier days, newest first along a third axis."""

    def __init__(self, readings: Array, last: Array, ahead: int) -> None:
        self.readings, self.last, self.ahead = readings, last, ahead
        self.days = DAY * (-(-ahead // DAY) + np.arange(_DAYS))
        self.level = _mean_of_last(readings, DAY)
        starts, ends, levels = (
            _each(readings, self.days),
            _each(readings, self.days - ahead),
            _each(self.level, self.days),
        )
        self.moves = ends - starts
        self.starts, self.ends = starts - last[..., None], ends - last[..., None]
        self.shapes = ends - levels + (self.level - last)[..., None]
        self.level_gaps = levels - self.level[..., None]

    def guesses(self) -> tuple[list[Array], list[Array]]:
        """Those whose track record the network is told, and the rest."""
        readings, last, moves, ends, shapes = self.readings, self.last, self.moves, self.ends, self.shapes
        weekday, smooth = self.days % WEEK == 0, _mean_of_last(readings, 7)
        weeks = self.days[weekday]
        like_day, like_hours = self._likeness(self.starts, DAY, 3), self._likeness(self.starts, 6, 2)
        like_shape = self._likeness(self.starts - self.level_gaps, DAY, 3)
        judged = [
            _back(last, 1) - last,
            *(self._unusual_slope(hours) for hours in (1, 3, 8)),
            *(_median(moves[..., :days]) for days in (1, 3, 7, _DAYS)),
            *(_median(ends[..., :days]) for days in (3, 7, _DAYS)),
            *(_mean(kind[..., weekday]) for kind in (moves, ends, shapes, self.starts)),
            self.starts[..., 0],
            self.level - last,
            _rolling(readings, 6, "median") - last,
            _median(shapes[..., :14]),
            _mean(moves, like_day),
            _mean(moves, like_shape),
            _mean(ends, like_hours),
            _mean(_each(smooth, weeks - self.ahead - 3) - _each(smooth, weeks - 3)),
        ]
        others = [
            *(_back(last, hours) - last for hours in (2, 3, 4, 6, 9, 12)),
            *(_rolling(readings, hours, "median") - last for hours in (3, 12, DAY, WEEK)),
            _mean_of_last(readings, 3 * DAY) - last,
            _back(self.level, 3 * DAY) - self.level,
            ends[..., 0],
            moves[..., 1],
            moves[..., weekday][..., 0],
            _median(moves[..., weekday]),
            _mean(moves[..., :14]),
            _median(self.starts[..., :7]),
            _mean(shapes[..., :4]),
            _mean(ends, like_day),
            _mean(shapes, like_shape),
            _mean(moves, like_hours),
        ]
        return judged, others

    def scatter(self) -> list[Array]:
        """How far the last ten days disagree with one another."""
        kinds = (kind[..., :10] for kind in (self.moves, self.ends, self.shapes))
        return [_median(np.abs(kind - _median(kind)[..., None])) for kind in kinds]

    def _unusual_slope(self, hours: int) -> Array:
        usual = _median(_each(_back(self.readings, hours) - self.readings, self.days[:7]))
        return _back(self.last, hours) - self.last - usual

    def _likeness(self, differences: Array, hours: int, keenness: int) -> Array:
        """A weight for each earlier day, by how closely it ran to the last so many hours."""
        distance = np.where(np.isfinite(self.moves), _mean_of_last(np.abs(differences), hours), np.nan)
        return np.nan_to_num((distance / (_mean(distance)[..., None] + 1e-12) + 0.02) ** -keenness)


def _track_record(guessed: Array, came: Array) -> list[Array]:
    """Each guess's recent correlation with what came, and its error over that of no change. Upsets count little."""
    came = np.tanh(came / 2)
    guessed = np.where(np.isfinite(came), np.tanh(guessed / 2), np.nan)

    def correlation(hours: int) -> Array:
        both, one, other = (_mean_of_last(product, hours) for product in (guessed * came, guessed**2, came**2))
        return both / np.sqrt((one + 1e-3) * (other + 1e-3))

    missed, moved = (_mean_of_last(np.abs(error), 5 * DAY) + 0.01 for error in (guessed - came, came))
    return [correlation(2 * DAY), correlation(10 * DAY), np.log(missed / moved)]


def _roughness(readings: Array, last: Array) -> list[Array]:
    bend = np.abs(readings - 2 * _back(last, 1) + _back(last, 2))
    steps = ((1, DAY), (DAY, 3 * DAY), (WEEK, 3 * DAY))
    return [
        *(_mean_of_last(bend, hours) for hours in (3, DAY, WEEK)),
        _rolling(bend, 2 * DAY, "median"),
        *(_mean_of_last(np.abs(readings - _back(last, step)), hours) for step, hours in steps),
        *(np.abs(_rolling(readings, hours, end) - last) for hours in (DAY, WEEK) for end in ("min", "max")),
    ]


def _back(values: Array, hours: int) -> Array:
    earlier = np.full_like(values, np.nan)
    earlier[hours:] = values[: max(len(values) - hours, 0)]
    return earlier


def _each(values: Array, hours: Iterable[int]) -> Array:
    return np.stack([_back(values, back) for back in hours], axis=-1)


def _median(values: Array) -> Array:
    """Along the last axis, without NaN. NumPy's `nanmedian` takes ten times as long."""
    ordered, count = np.sort(values), np.isfinite(values).sum(axis=-1, keepdims=True)
    middle = np.concatenate([np.maximum(count - 1, 0) // 2, count // 2], axis=-1)
    return np.take_along_axis(ordered, middle, axis=-1).mean(axis=-1)


def _mean(values: Array, weights: Array | float = 1.0) -> Array:
    weights = np.isfinite(values).astype("float32") * weights
    total = weights.sum(axis=-1)
    return (np.nan_to_num(values) * weights).sum(axis=-1) / np.where(total > 0, total, np.nan)


def _rolling(values: Array, hours: int, statistic: str) -> Array:
    return pd.DataFrame(values).rolling(hours, min_periods=1).agg(statistic).to_numpy("float32")


def _mean_of_last(values: Array, hours: int) -> Array:
    known = np.isfinite(values)
    total, count = np.where(known, values, 0).cumsum(axis=0, dtype=float), known.cumsum(axis=0, dtype="int32")
    for running in (total, count):
        running[hours:] -= running[:-hours]
    return np.divide(total, count, out=np.full(values.shape, np.nan, "float32"), where=count > 0)
