"""Small plants whose true response is known."""

from functools import cache

import numpy as np
import pandas as pd

from core.demo import tower
from core.demo.simulation import lagged, wander
from core.models.response_fitting import fit_response_model
from tests.support import describe


def days(count):
    return pd.date_range("2024-01-01", periods=count, name="time", unit="us")


def dosing(count=365, residence=0, limits=(), seed=0, **columns):
    """out settles at 2 + load - 0.2 x dose, with a noise of 0.05. The dose wanders between 0 and 8."""
    random = np.random.default_rng(seed)
    dose, load = (4 + 2 * wander(random, count, 3)).clip(0, 8), 1 + 0.1 * wander(random, count, 3)
    settled = 2 + load - 0.2 * dose
    out = (lagged(settled, residence) if residence else settled) + random.normal(0, 0.05, count)
    roles = {"dose": "lever", "load": "input", "out": {"role": "outcome", "unit": "mg/L", "limits": list(limits)}}
    return pd.DataFrame({"dose": dose, "load": load, "out": out}, days(count)), describe(roles | columns, step="1d")


def fit(table, plant, family="gam"):
    return fit_response_model(table, plant, family=family)


@cache
def example_tower():
    simulated = tower.simulate()
    return simulated, fit(simulated.table, simulated.plant)
