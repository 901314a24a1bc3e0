"""Simulated towers of several forms, each with 126 samples, 9% lab noise and a known settled response."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from core.demo import tower
from core.demo.simulation import Simulation, lagged, scatter

Truth = Callable[[pd.DataFrame], pd.DataFrame]
_PH_SLOPES = np.array([-0.8, -0.15, -0.2, -0.1, -0.45])


def _blowdown(rows: pd.DataFrame, factors: np.ndarray) -> pd.DataFrame:
    makeup = rows[[f"makeup_{name}" for name in tower.LABELS]]
    return (makeup * factors).set_axis([f"blowdown_{name}" for name in tower.LABELS], axis=1)


def _levers(rows: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    return rows[["cycles"]].to_numpy(), rows[["ph"]].to_numpy() - 7.3


def proportional(rows: pd.DataFrame) -> pd.DataFrame:
    """Every solute concentrates by the cycles, less a loss that grows steadily with pH."""
    cycles, ph = _levers(rows)
    return _blowdown(rows, 0.8 * cycles * np.exp(_PH_SLOPES * ph))


def saturating(rows: pd.DataFrame) -> pd.DataFrame:
    """Concentration bends over gradually, and the loss sets in around pH 7.5."""
    cycles, ph = _levers(rows)
    return _blowdown(rows, 5 * np.tanh(cycles / 4.5) * (1 + 0.8 * _PH_SLOPES / (1 + np.exp(-5 * (ph - 0.2)))))


def dosed(rows: pd.DataFrame) -> pd.DataFrame:
    """Treatment chemicals add a fixed amount, so the response is additive neither as it is nor in logs."""
    cycles, ph = _levers(rows)
    return _blowdown(rows, np.minimum(cycles, 5) * np.exp(_PH_SLOPES * ph)) + np.array([0.3, 4, 8, 25, 0.4])


# The settled response, and the basin's residence time in days.
FORMS: dict[str, tuple[Truth, float]] = {
    "example": (tower.truth, 0),
    "proportional": (proportional, 0),
    "saturating": (saturating, 0),
    "dosed": (dosed, 0),
    "slow basin": (tower.truth, 1.5),
}


def measured(form: str, conditions: pd.DataFrame, seed: int) -> pd.DataFrame:
    """The lab's results on consecutive days with these conditions."""
    truth, residence = FORMS[form]
    settled = truth(conditions)
    reached = settled.apply(lambda column: lagged(column.to_numpy(), residence)) if residence else settled
    return reached * scatter(np.random.default_rng([seed, 1]), reached.shape, 0.09)


def simulate(form: str, seed: int) -> Simulation:
    example = tower.simulate(seed)
    return replace(example, table=example.table.assign(**measured(form, example.table, seed)), truth=FORMS[form][0])
