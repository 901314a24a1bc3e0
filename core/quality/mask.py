"""The readings that models must not see. Each is judged only by itself and a bounded time before it.

Looking back, a real peak or a change of regime cannot be told from a spike, so only what is certainly false is
blanked. The checks that people see find more, and what a person then excludes is hidden from models too.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from core.plant import Column, Plant
from core.quality import values
from core.quality.series import DAY, HOUR, Series, runs
from core.record.formula import operands
from core.record.interpret import derivation_order
from core.record.readings import Record
from core.record.table import sample_keys

_EVIDENCE = 20  # earlier readings needed before a reading is doubted for being unlike them
_STUCK_READINGS, _STUCK_TIME = 12, 3 * HOUR
_LONGEST_STUCK = 14 * DAY
_LEAP = 30  # times the largest of the recent readings


def window(plant: Plant) -> np.timedelta64:
    """How much of a column's past shows its habits."""
    return max(2 * DAY, 40 * np.timedelta64(plant.step_length)) if plant.step_length else 60 * DAY


def reach(plant: Plant) -> pd.Timedelta:
    """No earlier reading has any say in whether a reading is blanked."""
    return pd.Timedelta(2 * window(plant) + _LONGEST_STUCK)


def masked(record: Record, plant: Plant, names: list[str]) -> Record:
    """The columns `names` of an interpreted record, with certainly false readings blanked."""
    false: dict[str, np.ndarray] = {}
    order = derivation_order(plant)
    for name in dict.fromkeys([*order, *names]):
        if name in record and not plant.columns[name].is_text:
            inherited = _inherited(name, record, false, plant)
            false[name] = (_false(record[name], plant.columns[name], plant) | inherited) & ~record[name].kept.to_numpy()
    return {
        name: readings.assign(number=readings.number.mask(false[name])) if name in false else readings
        for name in names
        if (readings := record.get(name)) is not None
    }


def _inherited(name: str, record: Record, false: dict[str, np.ndarray], plant: Plant) -> np.ndarray | bool:
    """What is derived from a false reading is false."""
    formula = plant.columns[name].formula
    tainted = [operand for operand in operands(formula) if np.any(false.get(operand))] if formula else []
    if not tainted:
        return False
    keys = sample_keys({one: record[one] for one in (name, *tainted)}, plant)
    return np.isin(keys[name], np.concatenate([keys[one][false[one]] for one in tainted]))


def _false(readings: pd.DataFrame, column: Column, plant: Plant) -> np.ndarray:
    false = np.zeros(len(readings), bool)
    series = Series.of(readings, column)
    certain = values.certain_codes(series) | values.impossible(series)
    if column.means in values.NEVER_ZERO:
        certain |= series.value == 0
    false[series.at[certain]] = True
    series = series.only(~certain) if certain.any() else series
    if plant.site or len(series) <= _EVIDENCE:
        return false
    if not series.dated:
        series = replace(series, time=np.datetime64("2000-01-01", "us") + series.at * DAY)
    length = window(plant)
    false[series.at[_unlike_the_past(series, length) | _stuck(series, length)]] = True
    return false


def _recent(series: Series, numbers: np.ndarray, length: np.timedelta64) -> pd.api.typing.Rolling:
    return pd.Series(numbers, series.time).rolling(pd.Timedelta(length), closed="left", min_periods=_EVIDENCE)


def _unlike_the_past(series: Series, length: np.timedelta64) -> np.ndarray:
    """Large codes, zeros of a concentration, and leaps of an input, where recent readings were nowhere near them."""
    value, column = series.value, series.column
    coded = np.isin(value, values.LARGE_CODES)
    zero = (value == 0) & (column.means == "concentration")
    may_leap = (
        column.role in ("input", "state") and column.means not in (*values.OFTEN_ZERO, "flow") and not column.formula
    )
    leap = np.r_[False, (value[1:] > _LEAP * value[:-1]) & (value[:-1] > 0)] & may_leap
    if not (coded | zero | leap).any():
        return coded
    recent = _recent(series, np.where(coded | zero, np.nan, value), length)
    low, high = recent.min().to_numpy(), recent.max().to_numpy()
    return coded & (value > 5 * high) | (zero | leap & (value > _LEAP * high)) & (low > 0.2 * high)


def _stuck(series: Series, length: np.timedelta64) -> np.ndarray:
    """A sensor that moved at nearly every reading and has now frozen, from the reading at which that is plain.

    One frozen at the top or bottom of its recent range may be off its scale, which is news and is kept.
    """
    starts, lengths = runs(series.value)
    if series.column.role == "lever" or series.column.means in values.OFTEN_ZERO or lengths.max() < _STUCK_READINGS:
        return np.zeros(len(series), bool)
    moved = np.r_[False, (np.diff(series.value) != 0) & (np.diff(series.time) <= length)]
    recent = _recent(series, series.value, length)
    lively = (_recent(series, moved.astype(float), length).sum() >= 0.8 * recent.count()).to_numpy()
    within = ((recent.min() < series.value) & (series.value < recent.max())).to_numpy() & (series.value != 0)
    start = np.repeat(starts, lengths)
    age = series.time - series.time[start]
    frozen = (np.arange(len(series)) - start + 1 >= _STUCK_READINGS) & (age >= _STUCK_TIME) & (age <= _LONGEST_STUCK)
    return frozen & (lively & within)[start]
