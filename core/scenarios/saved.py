"""A scenario frozen as it was seen, so that it still reads the same after the model has changed.

These classes are stored field by field, so a new field needs a default.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from core.models.response_history import Setting
from core.plant import Plant
from core.scenarios.answers import Scenario
from core.scenarios.support import value_text
from core.text import NOTHING, number, quantity


@dataclass(frozen=True)
class SavedAnswer:
    outcome: str
    baseline: float
    scenario: float
    low: float
    high: float
    support: str  # inside or outside past experience
    skilled: bool
    typical: float | None = None  # the scenario in typical conditions, if its own were unusual


@dataclass(frozen=True)
class Savings:
    """For each day, against the baseline; negative where the scenario uses or costs more."""

    water: float | None = None  # m3 of make-up
    money: float | None = None


@dataclass(frozen=True)
class SavedScenario:
    name: str
    start: str  # the conditions that it started from, in words
    before: dict[str, Setting]
    after: dict[str, Setting]
    answers: tuple[SavedAnswer, ...]
    savings: Savings
    caps: str = ""  # on a tower, which caps hold, break or are unchecked

    @property
    def changes(self) -> dict[str, Setting]:
        return {name: value for name, value in self.after.items() if value != self.before[name]}


def freeze(name: str, scenario: Scenario, savings: Savings, caps: str) -> SavedScenario:
    support = scenario.support.label
    answers = tuple(
        SavedAnswer(one.outcome, one.baseline, one.scenario, one.low, one.high, support, one.skilled, one.typical)
        for one in scenario.answers.values()
    )
    return SavedScenario(name, scenario.start.label, scenario.before, scenario.after, answers, savings, caps)


def side_by_side(scenarios: Sequence[SavedScenario], plant: Plant) -> pd.DataFrame:
    """Text for people: a column for each scenario, and a row for each setting, outcome and saving."""
    settings = dict.fromkeys(name for one in scenarios for name in one.after)
    outcomes = dict.fromkeys(answer.outcome for one in scenarios for answer in one.answers)
    rows = [("Starts from", [one.start for one in scenarios])]
    rows += [(plant.label(name), [_setting(one, plant, name) for one in scenarios]) for name in settings]
    rows += [(plant.title(name), [_answer(one, name) for one in scenarios]) for name in outcomes]
    rows += [
        ("Past experience", [one.answers[0].support.capitalize() for one in scenarios]),
        ("Make-up saved a day", [quantity(one.savings.water, "m³") for one in scenarios]),
        ("Money saved a day", [quantity(one.savings.money, plant.currency) for one in scenarios]),
        ("Tower caps", [one.caps or NOTHING for one in scenarios]),
    ]
    cells = [[label, *values] for label, values in rows if set(values) != {NOTHING}]
    return pd.DataFrame(cells, columns=[" ", *(one.name for one in scenarios)])


def _setting(scenario: SavedScenario, plant: Plant, name: str) -> str:
    if name not in scenario.after:
        return "As it was"
    after, before = value_text(plant, name, scenario.after[name]), scenario.before[name]
    return f"{before if isinstance(before, str) else number(before)} → {after}" if name in scenario.changes else after


def _answer(scenario: SavedScenario, outcome: str) -> str:
    for one in scenario.answers:
        if one.outcome == outcome:
            text = f"{number(one.baseline)} → {number(one.scenario)} ({number(one.low)} to {number(one.high)})"
            return text if one.skilled else f"No skill: {text}"
    return NOTHING
