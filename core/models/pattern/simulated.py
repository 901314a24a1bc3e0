"""Simulated hourly readings of many kinds, for the pattern network to learn from. No real plant's are used."""

import numpy as np
from scipy.signal import lfilter

from core.models.pattern.clues import DAY

Array = np.ndarray
_SETTLING = 200  # hours that are dropped from the start


def simulate(rng: np.random.Generator, hours: int) -> Array:
    return _Instrument(rng, hours + _SETTLING).readings()[_SETTLING:]


class _Instrument:
    """Each ingredient is present or not, and large or small, at random."""

    def __init__(self, rng: np.random.Generator, hours: int) -> None:
        self.rng, self.count, self.hours = rng, hours, np.arange(hours)

    def readings(self) -> Array:
        between, maybe = self._between, self._maybe
        drive = self._wander(between(3, 200), between(0.3, 24) * maybe(0.8)) * between(0.1, 1)
        drive += self._wander(between(100, 1000), between(1, 100)) * between(0.05, 4)
        drive += maybe(0.85) * between(0.1, 5) * self._routine()
        drive += maybe(0.5) * between(0.5, 8) * self._set_points()
        drive += maybe(0.35) * between(1, 10) * self._upsets()
        drive += maybe(0.1) * between(0.1, 2) * self.rng.normal(size=self.count)[self._shifted() // DAY]
        drive += maybe(0.5) * between(0.01, 0.8) * drive.std() * self._wander(between(0.2, 6), between(0.2, 3))
        true = _standard(self._response(_standard(drive)))
        noise = self.rng.standard_t(between(2, 10), self.count) * np.exp(self._drift(100) * between(0.05, 0.7))
        return self._faulty(true + noise * between(0.002, 0.4)) * (1 if maybe(0.8) else -1)

    def _routine(self) -> Array:
        """A daily shape whose size and form drift, and perhaps a weekly one."""
        between = self._between
        routine = self._shape() * np.exp(self._drift(between(30, 600)) * between(0.03, 0.7))
        routine += between(0.03, 0.5) * self._shape() * self._wander(between(20, 500), 12)
        if self._maybe(0.5):
            weekday = self._shifted() // DAY % 7
            weekend = 1.0 * (weekday >= 5)
            week = weekend * self.rng.normal() + self.rng.normal(size=7)[weekday] * between(0.05, 0.6)
            routine += between(0.2, 2) * _lag(week, between(1, 30)) * np.exp(0.3 * self._drift(200))
            routine += between(0.03, 0.6) * _lag(weekend, 3) * self._shape()
        return routine

    def _shape(self) -> Array:
        turn = 2 * np.pi / DAY * (self.hours + self._drift(self._between(12, 100)) * self._between(0.02, 1))
        waves = np.arange(1, 11)
        sizes = self.rng.normal(size=len(waves)) * waves ** -self.rng.uniform(0.3, 3)
        return _standard(np.cos(turn[:, None] * waves + self.rng.uniform(0, 2 * np.pi, len(waves))) @ sizes)

    def _set_points(self) -> Array:
        """Moved now and then, perhaps always at one time of day, and felt through two tanks."""
        chances = DAY * (self._shifted() % DAY == 0) if self._maybe(0.5) else 1
        moves = np.cumsum(self.rng.random(self.count) < chances / self._between(30, 400))
        held = _lag(self.rng.normal(size=self.count + 1), self._between(0.3, 5))[moves]
        return _lag(_lag(held, self._between(0.2, 30)), self._between(0.1, 10))

    def _upsets(self) -> Array:
        lasts = self._between(1, 30)
        shocks = self._now_and_then(40, 400) * self.rng.exponential(lasts, self.count)
        return _lag(_lag(shocks, lasts), self._between(0.2, 6))

    def _response(self, drive: Array) -> Array:
        """In proportion, by ratios, off a floor, or saturating."""
        between = self._between
        forms = [
            drive,
            np.exp(drive * between(0.2, 0.9)),
            np.logaddexp(0, (drive + self.rng.uniform(0, 1.5)) * between(2, 8)),
            np.tanh(drive * between(0.5, 2) + self.rng.normal(0, 0.5)),
        ]
        return forms[self.rng.choice(len(forms), p=[0.5, 0.3, 0.15, 0.05])]

    def _faulty(self, readings: Array) -> Array:
        """Spikes, spells of reading next to nothing, and gaps, often with a false reading at either edge."""
        rng, between = self.rng, self._between
        bottom = readings.min() - between(0.1, 4)
        if self._maybe(0.6):
            spikes = self._now_and_then(40, 400) * rng.normal(rng.normal(-0.5), 1, self.count) * between(0.3, 3)
            readings += spikes + np.roll(spikes, 1) * rng.random(self.count) * (rng.random(self.count) < 0.4)
        for spell in self._spells(0.25, 200):
            failed = bottom + np.abs(rng.normal(size=self.count)) * between(0.02, 0.4)
            readings[spell] = np.where(rng.random(self.count) < between(0.01, 0.3), readings, failed)[spell]
        for spell in self._spells(0.5, 100):
            edges = np.clip([spell.start - 1, spell.stop], 0, self.count - 1)
            readings[edges] += (bottom - readings[edges]) * rng.random(2) * (rng.random(2) < 0.3)
            readings[spell] = np.nan
        return readings

    def _spells(self, chance: float, longest: int) -> list[slice]:
        starts = self.rng.integers(self.count, size=self.rng.integers(1, 6) * self._maybe(chance))
        return [slice(start, start + int(self._between(1, longest))) for start in starts]

    def _wander(self, memory: float, smoothing: float, tails: float = 0) -> Array:
        values = _lag(_lag(self.rng.standard_t(tails or self._between(1.8, 12), self.count), memory), smoothing)
        return values / np.abs(values).mean()

    def _drift(self, memory: float) -> Array:
        return self._wander(memory, 8, tails=30)

    def _shifted(self) -> Array:
        return np.maximum(self.hours - self.rng.integers(DAY), 0)

    def _now_and_then(self, shortest: float, longest: float) -> Array:
        return self.rng.random(self.count) < 1 / self._between(shortest, longest)

    def _between(self, low: float, high: float) -> float:
        return low * (high / low) ** self.rng.random()

    def _maybe(self, chance: float) -> bool:
        return self.rng.random() < chance


def _lag(values: Array, hours: float) -> Array:
    """As a stirred tank with that residence time passes them on."""
    kept = np.exp(-1 / hours) if hours else 0
    return lfilter([1 - kept], [1, -kept], values)


def _standard(values: Array) -> Array:
    return (values - values.mean()) / values.std()
