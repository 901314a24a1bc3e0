"""Whether the plant has ever run near a setting: each value by itself, and the values in combination."""

from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from core.models.response import ResponseModel
from core.models.response_history import Settings
from core.plant import Plant
from core.text import listed, number, quantity

NEAR = 0.5  # standard deviations in each column, as a root mean square
_NEAR_IN_CONDITIONS = 0.8  # for a setting paired with an input that was left as it is
_ROUNDING = 0.01  # of a column's range
_IN_USE = 0.1  # of a lever's highest value, and of its rows in use
_PROBES = 100


@dataclass(frozen=True)
class Support:
    reason: str = ""  # why the setting is outside past experience

    @property
    def inside(self) -> bool:
        return not self.reason

    @property
    def label(self) -> str:
        return "inside" if self.inside else "outside"


def support(model: ResponseModel, plant: Plant, held: Settings, present: Settings) -> Support:
    """`held` are the columns that a scenario holds, and `present` the conditions that it starts from."""
    for name, value in held.items():
        if name in model.ranges:
            low, high = model.ranges[name]
            if not low - _ROUNDING * (high - low) <= float(value) <= high + _ROUNDING * (high - low):
                seen = f"{number(low)} to {quantity(high, plant.unit(name))}"
                return Support(f"{plant.label(name)} has only been from {seen}.")
    values = {**present, **held}
    gaps = squared_gaps(model, values)
    names = _unseen(model, gaps, list(held)) or _unseen_in_conditions(model, gaps, held, present)
    names = names or next((pair for pair in alternatives(model, plant) if in_use_together(pair, held)), [])
    if not names:
        return Support()
    together = " together" if len(names) > 1 else " for long enough to settle"
    return Support(
        f"The plant has never run near {listed(setting_text(plant, n, values[n]) for n in names)}{together}."
    )


def alternatives(model: ResponseModel, plant: Plant) -> list[list[str]]:
    """The pairs of levers that were used in turn and hardly ever at once, as two coagulants are."""
    levers = [name for name in plant.named("lever") if model.ranges.get(name, (1,))[0] == 0]
    on = {name: model.experience[name].to_numpy() > _IN_USE * model.ranges[name][1] for name in levers}
    return [
        [a, b] for a, b in combinations(levers, 2) if (on[a] & on[b]).sum() < _IN_USE * min(on[a].sum(), on[b].sum())
    ]


def in_use_together(pair: list[str], setting: Settings) -> bool:
    return all(float(setting.get(name, 0)) > 0 for name in pair)


def setting_text(plant: Plant, name: str, value: float | str) -> str:
    return f"{plant.label(name)} {value_text(plant, name, value)}"


def value_text(plant: Plant, name: str, value: float | str) -> str:
    return value if isinstance(value, str) else quantity(value, plant.unit(name))


def squared_gaps(model: ResponseModel, values: Settings) -> dict[str, np.ndarray]:
    """How far each past row lies from each value, in standard deviations, squared. Another level is far."""
    past = model.experience
    return {
        name: 9.0 * (past[name].to_numpy() != value)
        if isinstance(value, str)
        else ((past[name].to_numpy() - value) / model.spreads[name]) ** 2
        for name, value in values.items()
    }


def near(model: ResponseModel, values: Settings) -> np.ndarray:
    """Which rows of the model's experience were near these values."""
    return np.mean(list(squared_gaps(model, values).values()), axis=0) <= NEAR**2


def _unseen(model: ResponseModel, gaps: dict[str, np.ndarray], names: list[str]) -> list[str]:
    """The fewest of `names` whose values no past row came near at once."""
    for size in (1, 2):
        for group in combinations(names, size):
            if np.sum([gaps[name] for name in group], axis=0).min() > size * NEAR**2:
                return list(group)
    numeric = [name for name in names if name in model.spreads]
    if len(numeric) <= 2:
        return []
    nearest = np.sum([gaps[name] for name in numeric], axis=0).min()
    return numeric if nearest > len(numeric) * NEAR**2 and nearest > _usual_gap(model, numeric) else []


def _unseen_in_conditions(
    model: ResponseModel, gaps: dict[str, np.ndarray], held: Settings, present: Settings
) -> list[str]:
    """A changed column and an unchanged input that the change, and not the start, makes a new pair."""
    before = squared_gaps(model, {name: present[name] for name in held if held[name] != present[name]})
    for name, other in product(before, (name for name in present if name not in held)):
        if (gaps[name] + gaps[other]).min() > 2 * _NEAR_IN_CONDITIONS**2 >= (before[name] + gaps[other]).min():
            return [name, other]
    return []


def _usual_gap(model: ResponseModel, names: list[str]) -> float:
    """In many columns all points lie far apart. Nearly all past rows were within this of their nearest."""
    past = model.experience[names].to_numpy() / [model.spreads[name] for name in names]
    probes = past[:: max(len(past) // _PROBES, 1)]
    gaps = (probes**2).sum(axis=1)[:, None] + (past**2).sum(axis=1) - 2 * probes @ past.T
    return float(np.quantile(np.partition(gaps, 1, axis=1)[:, 1], 0.95))
