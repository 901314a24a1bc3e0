"""Simulated plants of several forms whose settled effects are known.

Each has two inputs and two levers that operators move with the first input. `dose` has an effect as large as the
noise (one SD of it moves the outcome by one SD of the noise), as has `load`; `idle` and `weather` have none.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from core.plant import Plant, from_mapping

_WARM_UP = 200
_ROLES = {"dose": "lever", "idle": "lever", "load": "input", "weather": "input", "out": "outcome"}


@dataclass(frozen=True)
class Known:
    table: pd.DataFrame
    plant: Plant
    truth: dict[str, float]  # each column's settled effect on `out`, averaged over the record


@dataclass(frozen=True)
class Draw:
    """The random source of one plant."""

    random: np.random.Generator
    rows: int
    persistence: float

    def wander(self, persistence: float | None = None) -> np.ndarray:
        """An autoregressive series of unit variance."""
        keep = self.persistence if persistence is None else persistence
        return lfilter([np.sqrt(1 - keep**2)], [1, -keep], self.random.normal(size=self.rows + _WARM_UP))

    def finer(self, substeps: int) -> Draw:
        """The same span and warm-up, with `substeps` rows to each of these."""
        return Draw(self.random, (self.rows + _WARM_UP) * substeps - _WARM_UP, self.persistence ** (1 / substeps))

    def columns(self) -> dict[str, np.ndarray]:
        load, weather = self.wander(), self.wander()
        dose, idle = (0.6 * load + 0.8 * self.wander() for _ in range(2))
        return {"dose": dose, "idle": idle, "load": load, "weather": weather}

    def known(
        self, columns: dict[str, np.ndarray], out: np.ndarray, roles: dict | None = None, **truth: float
    ) -> Known:
        table = pd.DataFrame(columns | {"out": out})[-self.rows :]
        table.index = pd.date_range("2022-01-01", periods=self.rows, name="time")
        described = {name: {"role": role} for name, role in _ROLES.items()} | (roles or {})
        plant = from_mapping({"step": "1d", "columns": described})
        return Known(table, plant, {"dose": -1.0, "idle": 0.0, "load": 1.0, "weather": 0.0} | truth)


def _settled(drive: np.ndarray, pole: float = 0.5, dead: int = 0) -> np.ndarray:
    return lfilter([*[0] * dead, 1 - pole], [1, -pole], drive)


def _straight(pole: float, dead: int = 0) -> Callable[[Draw], Known]:
    def make(draw: Draw) -> Known:
        x = draw.columns()
        return draw.known(x, _settled(x["load"] - x["dose"], pole, dead) + draw.wander())

    return make


def _multiplicative(draw: Draw) -> Known:
    x = draw.columns()
    x |= {"load": np.exp(0.3 * x["load"]), "dose": 4 + 0.8 * x["dose"]}
    out = _settled(x["load"] * x["dose"]) * np.exp(0.15 * draw.wander())
    return draw.known(x, out, dose=x["load"][_WARM_UP:].mean(), load=x["dose"][_WARM_UP:].mean())


def _saturating(draw: Draw) -> Known:
    x = draw.columns()
    out = _settled(x["load"] - 1.7 * np.tanh(x["dose"])) + draw.wander()
    return draw.known(x, out, dose=-1.7 * np.mean(np.cosh(x["dose"][_WARM_UP:]) ** -2))


def _curved_confounding(draw: Draw) -> Known:
    x = draw.columns()
    strain = 0.7 * (x["weather"] ** 2 - 1)
    x |= {name: 0.8 * x[name] + 0.6 * strain for name in ("dose", "idle")}
    out = _settled(x["load"] - x["dose"] + strain) + draw.wander()
    return draw.known(x, out, weather=1.4 * x["weather"][_WARM_UP:].mean())


def _seasons(draw: Draw) -> Known:
    """An unmeasured season and a trend move the levers and the outcome alike."""
    x, days = draw.columns(), np.arange(draw.rows + _WARM_UP)
    hidden = np.sin(2 * np.pi * (days / 365.25 + draw.random.random())) + 1.5 * days / draw.rows
    x |= {name: x[name] + 0.7 * hidden for name in ("dose", "idle")}
    return draw.known(x, _settled(x["load"] - x["dose"]) + 1.5 * hidden + draw.wander())


def _held(draw: Draw, values: np.ndarray) -> np.ndarray:
    moved = draw.random.random(len(values)) < 1 / (7 if draw.rows < 200 else 20)
    return values[np.maximum.accumulate(np.arange(len(moved)) * moved)]


def _stepwise(draw: Draw) -> Known:
    x = draw.columns()
    x |= {name: _held(draw, x[name]) for name in ("dose", "idle")}
    return draw.known(x, _settled(x["load"] - x["dose"]) + draw.wander())


def _through_a_state(draw: Draw) -> Known:
    x = draw.columns()
    x["oxygen"] = _settled(x["dose"], 0.4) + 0.6 * draw.wander()
    out = _settled(x["load"] - x["oxygen"], 0.4) + 0.8 * draw.wander()
    return draw.known(x, out, {"oxygen": {"role": "state"}})


def _parts_of_a_whole(draw: Draw) -> Known:
    x = draw.columns()
    x["total"] = x["load"] + x["weather"] + 0.1 * draw.wander()
    part = {"role": "input", "part_of": "total"}
    roles = {"total": {"role": "input"}, "load": part, "weather": part}
    return draw.known(x, _settled(x["load"] - x["dose"]) + draw.wander(), roles)


def _sparse_lab(draw: Draw) -> Known:
    x = draw.columns()
    out = _settled(x["load"] - x["dose"]) + 0.8 * draw.wander() + 0.6 * draw.wander(0)
    return draw.known(x, np.where(np.isin(np.arange(len(out)) % 7, (0, 2, 4)), out, np.nan))


def _sites(draw: Draw) -> Known:
    """Storms at sites. `weather` and `idle` belong to the site, as does half of the noise."""
    rows = draw.rows
    site = np.sort(draw.random.integers(0, rows // 8, rows))

    def mixed(own: float) -> np.ndarray:
        return own * draw.random.normal(size=rows) + np.sqrt(1 - own**2) * draw.random.normal(size=rows)[site]

    load = mixed(0.8)
    x = {"load": load, "dose": 0.6 * load + 0.8 * mixed(0.8), "idle": mixed(0), "weather": mixed(0)}
    table = pd.DataFrame(x | {"out": load - x["dose"] + mixed(0.7), "site": site.astype(str)})
    columns = {name: {"role": role} for name, role in (_ROLES | {"site": "site"}).items()}
    return Known(table, from_mapping({"columns": columns}), {"dose": -1.0, "idle": 0.0, "load": 1.0, "weather": 0.0})


def _raising(pole: float, dead: int = 0, follows: float = 0.6, held: bool = False) -> Callable[[Draw], Known]:
    """A lever that raises the outcome. One that `follows` the load does so just as a controlled dose would."""

    def make(draw: Draw) -> Known:
        x = draw.columns()
        dose = follows * x["load"] + np.sqrt(1 - follows**2) * draw.wander()
        x["dose"] = _held(draw, dose) if held else dose
        return draw.known(x, _settled(x["load"] + x["dose"], pole, dead) + draw.wander(), dose=1.0)

    return make


def _step_test(draw: Draw) -> Known:
    x = draw.columns()
    x["dose"] = np.arange(len(x["dose"])) // 7 % 2 * 2.0 - 1
    return draw.known(x, x["load"] + x["dose"] + draw.wander(), dose=1.0)


FORMS: dict[str, Callable[[Draw], Known]] = {
    "immediate": _straight(0),
    "settling": _straight(0.5),
    "slow settling": _straight(0.8),
    "dead time": _straight(0.3, dead=4),
    "multiplicative": _multiplicative,
    "saturating": _saturating,
    "curved confounding": _curved_confounding,
    "seasons and drift": _seasons,
    "step-wise levers": _stepwise,
    "through a state": _through_a_state,
    "parts of a whole": _parts_of_a_whole,
    "sparse lab": _sparse_lab,
    "events by site": _sites,
}
RAISING: dict[str, Callable[[Draw], Known]] = {
    "raises at once, following the load": _raising(0),
    "raises at once, ignoring the load": _raising(0, follows=0),
    "raises as it settles": _raising(0.5),
    "raises after a dead time": _raising(0.3, dead=4),
    "raises at once, held for days": _raising(0, held=True),
    "raises at once, in a step test": _step_test,
}
SIZES = {126: 0.7, 730: 0.9}  # rows, and their autocorrelation
