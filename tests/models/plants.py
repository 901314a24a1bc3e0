"""Small plants with known answers, and a quick way to a predictor."""

import numpy as np
import pandas as pd

from core.models.contest import Contest
from core.models.recipe import Recipe
from core.models.study import prepare
from core.workflows.training import train
from tests.support import ENGINEER, describe

DAILY = describe({"feed": "input", "dose": "lever", "out": {"role": "outcome", "unit": "mg/L"}}, step="1d")
HOURLY = describe(
    {
        "feed": "input",
        "lab": {"role": "input", "delay": "3h"},
        "mode": {"role": "lever", "category": True},
        "out": "outcome",
        "slow": {"role": "outcome", "delay": "2h"},
    },
    step="1h",
    horizons=["0h", "12h"],
)
STORMS = describe({"site": "site", "paved": "input", "rain": "input", "tss": "outcome"}, kind="catchment")


def daily(days=120, seed=0):
    """out = 2 x feed / dose, with 3% noise."""
    random = np.random.default_rng(seed)
    feed, dose = random.lognormal(2, 0.3, days), random.uniform(1, 2, days)
    table = {"feed": feed, "dose": dose, "out": 2 * feed / dose * random.lognormal(0, 0.03, days)}
    return pd.DataFrame(table, pd.date_range("2024-01-01", periods=days, name="time", unit="us"))


def wandering(days=400, seed=0):
    """out = 50 + 2 x feed - 3 x dose, plus a level that wanders by 0.5 a day and noise of 0.5."""
    random, table = np.random.default_rng(seed), daily(days, seed)
    level = random.normal(0, 0.5, days).cumsum()
    return table.assign(out=50 + 2 * table.feed - 3 * table.dose + level + random.normal(0, 0.5, days))


def hourly(hours=500, seed=0):
    """A daily cycle on a wandering level; `slow` is sampled every eight hours."""
    random, clock = np.random.default_rng(seed), np.arange(hours)
    feed = 10 + random.normal(0, 1, hours)
    out = 20 + 4 * np.sin(clock * np.pi / 12) + 0.5 * feed + random.normal(0, 0.1, hours).cumsum()
    table = {
        "feed": np.where(random.random(hours) < 0.1, np.nan, feed),
        "lab": feed + random.normal(0, 0.5, hours),
        "mode": random.choice(["a", "b"], hours),
        "out": out,
        "slow": np.where(clock % 8 == 0, out / 2 + random.normal(0, 0.2, hours), np.nan),
    }
    return pd.DataFrame(table, pd.date_range("2024-01-01", periods=hours, freq="h", name="time", unit="us"))


def storms(sites=18, each=6, seed=0):
    """tss = 2 x paved, with 10% noise."""
    random = np.random.default_rng(seed)
    paved = np.repeat(random.uniform(10, 90, sites), each)
    table = {
        "site": np.repeat([f"site {n}" for n in range(sites)], each),
        "paved": paved,
        "rain": random.lognormal(2, 0.5, len(paved)),
        "tss": 2 * paved * random.lognormal(0, 0.1, len(paved)),
    }
    return pd.DataFrame(table, pd.RangeIndex(1, len(paved) + 1, name="row"))


def contest(table, plant, *models, **options):
    recipe = Recipe(models or ("linear", "blend"), **options)
    made = Contest(prepare(table, plant, recipe), recipe)
    for family in recipe.families:
        made.add(made.task(family)())
    return made


def trained(data, *models, progress=lambda done, text: None, **options):
    return train(data.store, ENGINEER, data.plant_id, progress, models=models or ("linear",), **options)


def without_response_model(monkeypatch):
    monkeypatch.setattr("core.workflows.training.fit_responses", lambda data, run_id, seed: None)
