"""The time scale of a study: how many of the plant's steps make one row."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

_ROUND_LENGTHS = pd.to_timedelta(["5min", "15min", "30min", "1h", "2h", "4h", "6h", "8h", "12h", "1D", "2D", "7D"])
_FEWEST_BLOCKS = 40
_AMPLE_BLOCKS = 300
_LONG_RECORD = 1000  # results
_DAY = pd.Timedelta("1D")


@dataclass(frozen=True)
class Scale:
    block: int = 1  # steps in a row
    start: int = 0  # a step at which a row begins

    def apply(self, table: pd.DataFrame) -> pd.DataFrame:
        """The mean of each block, labelled by its first step."""
        if self.block == 1:
            return table
        blocks = (np.arange(len(table)) - self.start) // self.block
        return table.groupby(blocks).mean().set_axis(table.index[np.unique(blocks, return_index=True)[1]])


def own_scale(values: pd.Series, step: pd.Timedelta | None) -> Scale:
    """The longest regular beat on which a column is set, such as a daily dose in an hourly table.

    Not if it just alternates on that beat, as in a step test: a row for each spell would hide how the outcome settles.
    """
    moves = _moves(values)
    if step is not None and len(moves) >= 5 and values.notna().mean() > 0.5:
        for block in reversed(_blocks(step, len(values) // _FEWEST_BLOCKS)):
            phases = np.bincount(moves % block)
            turns = np.diff(np.sign(np.diff(values.ffill().to_numpy()[moves]))) != 0
            alternates = block > 1 and np.mean(turns & (np.diff(moves)[1:] == block)) > 0.9
            if phases.max() >= 0.9 * len(moves) and not alternates:
                return Scale(block, int(phases.argmax()))
    return Scale()


def study_scale(
    values: pd.Series, outcome: pd.Series, step: pd.Timedelta | None, most_rows: int, coarse: bool
) -> Scale:
    """The column's own scale, or a coarser one for a daily result or a long record.

    A settled effect shows in slow movements, so with `coarse` a row is as long as the outcome's memory and the record
    allow. That would make a controller's reactions look simultaneous, so its lever must do without.
    """
    own, steps = own_scale(values, step), len(values)
    least = max(own.block, -(-steps // (most_rows if outcome.count() > most_rows else 5 * most_rows)))
    if step is None:
        return Scale(least)
    times = pd.DatetimeIndex(outcome.index)
    midnight = int((times[0].ceil("D") - times[0]) // step)
    sampled = times[outcome.notna()]
    if step < _DAY and not _DAY % step and (sampled == sampled.normalize()).all():
        return Scale(-(-least // (_DAY // step)) * (_DAY // step), midnight)  # a result with only a date is its day's
    if coarse and outcome.count() > _LONG_RECORD:
        least = max(least, _memory(outcome, _blocks(step, outcome.count() // _AMPLE_BLOCKS)))
    block = next((block for block in _blocks(step, steps) if block >= least and not block % own.block), least)
    return Scale(block, own.start if own.block > 1 else midnight % block)


def _memory(outcome: pd.Series, blocks: list[int]) -> int:
    """The longest of `blocks` over which one mean of the outcome still resembles the last."""
    for block in reversed(blocks):
        means = outcome.groupby(np.arange(len(outcome)) // block).mean().dropna()
        if means.nunique() > 3 and means.autocorr() > 0.4:
            return block
    return 1


def _moves(values: pd.Series) -> np.ndarray:
    held = values.ffill().to_numpy()
    return np.flatnonzero(np.abs(np.diff(held)) > 1e-9 * np.abs(held[1:])) + 1


def _blocks(step: pd.Timedelta, most: int) -> list[int]:
    """Round lengths of time as numbers of steps, from one step up."""
    return [1, *(length // step for length in _ROUND_LENGTHS if not length % step and 1 < length // step <= most)]
