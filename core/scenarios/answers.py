"""A scenario's numbers, from running the response model with its columns held over the whole window."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from core.models.response import Response, ResponseModel
from core.models.response_history import Layout, Setting, Settings, hold
from core.permit.compliance import breaks
from core.permit.periods import terms
from core.plant import Limit, Plant
from core.scenarios.chance import chance_of_breaking, likely_error, likely_error_of_change
from core.scenarios.settings import levers, resolve, with_tied
from core.scenarios.start import Start
from core.scenarios.support import Support, support

_UNUSUAL = 0.3  # a start that moves the answer by more than this share is pointed out


@dataclass(frozen=True)
class Risk:
    limit: Limit
    chance: float | None  # that one of its periods breaks it, if these conditions last; None for a load


@dataclass(frozen=True)
class Answer:
    """One outcome's settled value. A single result falls between `low` and `high` nine times in ten."""

    outcome: str
    baseline: float
    scenario: float
    low: float
    high: float
    change_low: float  # the 90% interval of scenario less baseline
    change_high: float
    skilled: bool
    risks: tuple[Risk, ...]
    typical: float | None = None  # the scenario on a typical day, where the starting conditions give a far other answer

    @property
    def unclear(self) -> bool:
        return self.change_low < 0 < self.change_high


@dataclass(frozen=True)
class Scenario:
    start: Start
    before: dict[str, Setting]  # the held columns: every lever, and the inputs that were set or tied to one that was
    after: dict[str, Setting]
    answers: dict[str, Answer]
    support: Support
    breach: tuple[str, Limit] | None  # of a held column's own limit

    @property
    def changed(self) -> list[str]:
        return [name for name in self.after if self.after[name] != self.before[name]]

    def table(self) -> pd.DataFrame:
        fields = ["outcome", "baseline", "scenario", "low", "high", "support", "skill", "change_low", "change_high"]
        rows = [
            vars(answer) | {"support": self.support.label, "skill": "skill" if answer.skilled else "no skill"}
            for answer in self.answers.values()
        ]
        return pd.DataFrame(rows, columns=fields)


def run_scenario(model: ResponseModel, plant: Plant, start: Start, asked: Settings, today: date = date.max) -> Scenario:
    """The baseline holds the same columns as the scenario, at their starting values, so both are settled."""
    after = {name: start.values[name] for name in levers(model, plant)} | resolve(model, plant, start.values, asked)
    before = {name: start.values[name] for name in after}
    cases = ((start.history, before), (start.history, after), (model.typical, after))
    histories = np.concatenate([hold(history, model.layout, values) for history, values in cases])
    answers = {}
    for name, response in model.responses.items():
        shifts = [refit_shifts(response, model.layout, values) for values in (before, after)]
        answers[name] = _answer(name, response, histories, shifts, limits_in_force(plant, name, today))
    breach = broken_own_limit(plant, after, today)
    return Scenario(start, before, after, answers, support(model, plant, after, start.values), breach)


def sweep(model: ResponseModel, plant: Plant, start: Start, name: str, outcome: str) -> pd.DataFrame:
    """`value`, `prediction`, `low` and `high` over a column's past range. The band is for the change from the start."""
    response = model.responses[outcome]
    values = model.layout.levels.get(name) or np.linspace(*model.ranges[name], 25).tolist()
    held = held_at(model, plant, start, [{name: value} for value in values])
    fitted = response.fitted(hold(start.history.repeat(len(values), axis=0), model.layout, held))
    before = {column: start.values[column] for column in held}
    shifts = refit_shifts(response, model.layout, held) - refit_shifts(response, model.layout, before)
    change = fitted - response.fitted(hold(start.history, model.layout, before))
    half = likely_error_of_change(response, change, np.linalg.norm(shifts, axis=0))
    back = response.recipe.scale.back
    return pd.DataFrame(
        {"value": values, "prediction": back(fitted), "low": back(fitted - half), "high": back(fitted + half)}
    )


def held_at(model: ResponseModel, plant: Plant, start: Start, asked: list[Settings]) -> dict[str, np.ndarray]:
    """For many scenarios at once, each held column's value in each of them."""
    resolved = [with_tied(plant, start.values, one) for one in asked]
    names = dict.fromkeys([*levers(model, plant), *(name for one in resolved for name in one)])
    return {name: np.array([one.get(name, start.values[name]) for one in resolved]) for name in names}


def refit_shifts(response: Response, layout: Layout, held: Mapping[str, object]) -> np.ndarray:
    """[refits, scenarios]: how each refit departs from the rest in going from typical values to the held ones."""
    return sum((response.refits.shift(name, value, layout) for name, value in held.items()), np.zeros((1, 1)))


def limits_in_force(plant: Plant, name: str, today: date) -> list[Limit]:
    """Those of today and those to come, since a setting is chosen for the future."""
    return [term.limit for term in terms(plant, name) if term.last >= today]


def broken_own_limit(plant: Plant, held: Settings, today: date) -> tuple[str, Limit] | None:
    """A held column whose value breaks a permit limit of its own, as a pH can."""
    for name, value in held.items():
        for limit in limits_in_force(plant, name, today):
            if limit.kind == "permit" and limit.of != "daily load" and breaks(limit, float(value), float(value)):
                return name, limit
    return None


def _answer(
    name: str, response: Response, histories: np.ndarray, shifts: list[np.ndarray], limits: list[Limit]
) -> Answer:
    (before, after, usual), back = response.fitted(histories), response.recipe.scale.back
    doubt, doubt_of_change = (np.linalg.norm(each, axis=0)[0] for each in (shifts[1], shifts[1] - shifts[0]))
    half = likely_error(response, doubt)
    half_of_change = likely_error_of_change(response, after - before, doubt_of_change)
    fitted = np.array(
        [before, after, after - half, after + half, after - half_of_change, after + half_of_change, usual]
    )
    baseline, scenario, low, high, least, most, typical = back(fitted).tolist()
    is_unusual = not low <= typical <= high and abs(typical - scenario) > _UNUSUAL * abs(typical)
    risks = tuple(Risk(limit, *chance_of_breaking(response, limit, after[None], doubt[None])) for limit in limits)
    figures = baseline, scenario, low, high, least - baseline, most - baseline
    return Answer(name, *figures, response.skill.proven, risks, typical if is_unusual else None)
