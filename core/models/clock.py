"""How fast things move for one outcome at one horizon, and which of its earlier errors a prediction may know."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.models.design import Design, are_events, lag
from core.models.pattern.clues import DAY, FURTHEST
from core.models.recent import reach, recent_sum, taken

LONGEST_MEAN = 48  # beats. Beyond its reach, a model forgets the last result too
_LONGEST_SPAN = pd.Timedelta(days=60)
_MOST_STEPS_AN_HOUR = 6  # for a pattern forecast, whose work grows with them


@dataclass(frozen=True)
class Cell:
    """What one model predicts."""

    outcome: str
    horizon: str


@dataclass(frozen=True)
class Clock:
    lag: int  # rows from the newest usable result to the predicted row
    pace: int  # rows to a beat: the gap between results, or a sixth of the horizon if that is longer
    stride: int  # errors closer together than this say the same, so only the first counts
    longest: int  # span, in rows

    def span(self, beats: float) -> float:
        return max(min(beats * self.pace, self.longest), beats)


def clock_of(design: Design, cell: Cell) -> Clock:
    plant = design.plant
    stride = max(plant.steps(cell.horizon) // 6, 1)
    longest = _LONGEST_SPAN // plant.step_length if plant.step_length else 400
    pace = max(design.channels[cell.outcome].pace, stride)
    return Clock(lag(plant, cell.outcome, cell.horizon), pace, stride, longest)


def has_daily_profile(design: Design, outcome: str) -> bool:
    return design.day > 1 and design.channels[outcome].pace * 4 <= design.day


def follows_drift(design: Design, outcome: str) -> bool:
    """Whether the blend has a drifting regression: for results that come in order of time, fewer than four a day."""
    step = design.plant.step_length
    return not are_events(design.plant) and (not step or design.channels[outcome].pace * step > pd.Timedelta(hours=6))


def pattern_hours(design: Design, cell: Cell) -> int:
    """How many hours ahead the cell's pattern forecast looks, or 0 if it has none. It needs a result every hour."""
    (per_hour, uneven), rows = divmod(design.day, DAY), lag(design.plant, cell.outcome, cell.horizon)
    hourly = not uneven and design.channels[cell.outcome].pace <= per_hour <= _MOST_STEPS_AN_HOUR
    return -(-rows // per_hour) if hourly and per_hour <= rows <= FURTHEST * per_hour else 0


def evidence(table: pd.DataFrame, design: Design, cell: Cell) -> np.ndarray:
    """For each row of the table, whether its error is one that later predictions adapt to. No event's is."""
    clock, step = clock_of(design, cell), design.plant.step_length
    counts = table[cell.outcome].notna().to_numpy() & (not are_events(design.plant))
    if step and clock.stride > 1:
        measured = np.flatnonzero(counts)
        stretch = (table.index[measured] - pd.Timestamp(0)) // (step * clock.stride)
        counts[measured[stretch.duplicated()]] = False
    return counts


@dataclass(frozen=True)
class Hindsight:
    """What each of some rows can know of the errors at the others."""

    clock: Clock
    rows: np.ndarray  # positions in the table, ascending
    counts: np.ndarray  # for each, whether its error is evidence
    age: np.ndarray  # for each, the rows since its newest usable result; infinite once that is forgotten

    def recent(self, errors: np.ndarray, usual: np.ndarray, beats: float, trust: float) -> np.ndarray:
        """Each column's recent mean error, drawn towards `usual`, which weighs `trust` full windows of evidence."""
        counts = self.counts & np.isfinite(errors).all(axis=1)
        span, first = self.clock.span(beats), self.rows[0]
        placed = np.zeros((self.rows[-1] - first + 1, errors.shape[1] + 1))
        placed[self.rows[counts] - first] = np.column_stack([errors, counts])[counts]
        sums = np.nan_to_num(taken(recent_sum(placed, span), self.rows - first - self.clock.lag))
        prior = trust * beats / 2
        return (sums[:, :-1] + prior * usual) / (sums[:, -1:] + prior)


def hindsight(table: pd.DataFrame, design: Design, cell: Cell, rows: np.ndarray) -> Hindsight:
    clock = clock_of(design, cell)
    newest = pd.Series(np.arange(len(table))).where(table[cell.outcome].notna().to_numpy()).ffill().to_numpy()
    age = np.zeros(len(rows)) if are_events(design.plant) else rows - taken(newest, rows - clock.lag)
    remembered = age <= clock.lag + reach(clock.span(LONGEST_MEAN))
    return Hindsight(clock, rows, evidence(table, design, cell)[rows], np.where(remembered, age, np.inf))
