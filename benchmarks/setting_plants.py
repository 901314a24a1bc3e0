"""Simulated plants whose future under a held setting is known, with limits that bind inside their past range."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from benchmarks import tower_forms
from core.demo import tower
from core.demo.simulation import lagged, scatter, wander
from core.models.response_history import Settings
from core.permit.figures import period_figures
from core.plant import Basis, Limit, Plant, from_mapping

_FUTURE_DAYS = 60 * 365
_FUTURE_SEED = 10**6


@dataclass(frozen=True)
class Case:
    table: pd.DataFrame
    plant: Plant
    future: Callable[[Settings], pd.DataFrame]  # decades of results, on the plant's sampling schedule
    price: Callable[[Settings], float]  # make-up water for each unit of evaporation, or the dose


def _limited(case: Case, setting: Settings, bases: list[tuple[str, Basis]]) -> Case:
    """With only these limits, each of which `setting` truly meets in 95% of periods."""
    future, plant = case.future(setting), case.plant
    for name in plant.outcomes:
        figures = {of: period_figures(future[[name]].dropna(), of)[name] for outcome, of in bases if outcome == name}
        limits = [Limit(max=float(each.quantile(0.95)), of=of) for of, each in figures.items()]
        plant = plant.with_column(name, limits=limits, role="outcome" if limits else "ignore")
    return replace(case, plant=plant)


def _tower(form: str, seed: int) -> Case:
    """126 daily samples, with a monthly limit on TP and a daily one on COD."""
    past, ahead = tower_forms.simulate(form, seed), tower.simulate(_FUTURE_SEED, _FUTURE_DAYS).table
    case = Case(
        past.table,
        past.plant,
        lambda setting: tower_forms.measured(form, ahead.assign(**setting), _FUTURE_SEED),
        lambda setting: float(setting["cycles"]) / (float(setting["cycles"]) - 1),
    )
    return _limited(case, {"cycles": 4, "ph": 7.6}, [("blowdown_tp", "monthly mean"), ("blowdown_cod", "daily mean")])


def _dosed(days: int, basis: Basis, seed: int, memory: float = 3, every: int = 1, residence: float = 0) -> Case:
    """A dose with falling returns, which operators raise with the load. Load and upsets last about `memory` days."""

    def record(count: int, seed: int, held: Settings) -> pd.DataFrame:
        random = np.random.default_rng([seed, 2])
        strain, own, upsets = (wander(random, count, length) for length in (memory, 5, memory))
        times = pd.date_range("2024-01-01", periods=count, name="time", unit="us")
        table = pd.DataFrame({"load": np.exp(0.2 * strain), "dose": (5 + 0.8 * strain + 1.8 * own).clip(0)}, times)
        table = table.assign(**held)
        settled = (table.load * (0.5 + 3 * np.exp(-table.dose / 4))).to_numpy()
        out = (lagged(settled, residence) if residence else settled) * np.exp(0.1 * upsets)
        return table.assign(out=np.where(np.arange(count) % every, np.nan, out * scatter(random, count, 0.1)))

    roles = {"dose": {"role": "lever"}, "load": {"role": "input"}, "out": {"role": "outcome"}}
    plant = from_mapping({"step": "1d", "columns": roles})
    future = partial(record, _FUTURE_DAYS, _FUTURE_SEED)
    case = Case(record(days, seed, {}), plant, future, lambda setting: float(setting["dose"]))
    return _limited(case, {"dose": 5}, [("out", basis)])


FORMS: dict[str, Callable[[int], Case]] = {
    **{f"tower, {form}": partial(_tower, form) for form in ("example", "dosed", "slow basin")},
    "dose, 4 months, monthly mean": partial(_dosed, 126, "monthly mean"),
    "dose, 4 months, daily mean": partial(_dosed, 126, "daily mean"),
    "dose, 4 months, long upsets, daily mean": partial(_dosed, 126, "daily mean", memory=15),
    "dose, 1 year, weekly samples, monthly mean": partial(_dosed, 365, "monthly mean", every=7),
    "dose, 1 year, long upsets, monthly mean": partial(_dosed, 365, "monthly mean", memory=20),
    "dose, 2 years, slow basin, weekly mean": partial(_dosed, 730, "weekly mean", residence=3),
}
