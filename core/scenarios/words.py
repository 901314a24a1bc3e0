"""A scenario in an operator's words."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from core.models.families import FAMILIES
from core.models.response import Response, ResponseModel
from core.permit.compliance import breaks
from core.permit.wording import limit_text
from core.plant import Limit, Plant
from core.scenarios.answers import Answer, Risk, Scenario
from core.scenarios.chance import CLOSE, likely_error
from core.scenarios.saved import Savings
from core.scenarios.start import Start
from core.scenarios.support import setting_text, value_text
from core.text import counted, length_text, listed, number, percent, quantity, signed, some_of


def headline(scenario: Scenario, plant: Plant, outcome: str) -> str:
    answer, label, unit = scenario.answers[outcome], plant.label(outcome), plant.unit(outcome)
    value = f"{quantity(answer.scenario, unit)} (likely {number(answer.low)} to {number(answer.high)})"
    unusual = unusual_text(answer.typical, unit)
    if not scenario.changed:
        return f"With nothing changed, {label} settles at {value}{_against_limits(answer, plant)}.{unusual}"
    move, unsure = f"stays at {value}", ""
    if number(answer.baseline) != number(answer.scenario):
        move = f"{'rises' if answer.scenario > answer.baseline else 'falls'} from {number(answer.baseline)} to {value}"
        unsure = " The record cannot tell that change from none." if answer.unclear else ""
    changes = changes_text(scenario.before, {name: scenario.after[name] for name in scenario.changed}, plant, 3)
    return f"With {changes}, {label} {move}{_against_limits(answer, plant)}.{unsure}{unusual}"


def unusual_text(typical: float | None, unit: str) -> str:
    """What follows an answer that owes much to the moment that it starts from."""
    if typical is None:
        return ""
    return f" The incoming conditions were unusual: in typical ones it is {quantity(typical, unit)}."


def other_risks(scenario: Scenario, plant: Plant, outcome: str) -> str:
    """The permit limits at risk that the headline for `outcome` does not speak of."""
    risks = [(name, worst_risk(answer)) for name, answer in scenario.answers.items() if name != outcome]
    named = [
        f"{plant.label(name)} ({percent(risk.chance)})"
        for name, risk in risks
        if risk and risk.limit.kind == "permit" and (risk.chance or 0) >= CLOSE
    ]
    breach = [f"This setting itself breaks {named_limit(plant, *scenario.breach)}."] if scenario.breach else []
    return " ".join(breach + [f"At risk of breaking a limit: {listed(named)}."] * bool(named))


def named_limit(plant: Plant, name: str, limit: Limit) -> str:
    return f"the {plant.label(name)} {limit.noun} ({limit_text(plant, name, limit)})"


def held_text(scenario: Scenario, plant: Plant) -> str:
    held = listed(setting_text(plant, name, value) for name, value in scenario.after.items())
    return f"Held: {held}." if held else "Nothing is held."


def cautions(scenario: Scenario, plant: Plant) -> list[str]:
    """What a reader must know before the numbers."""
    unskilled = [name for name, answer in scenario.answers.items() if not answer.skilled]
    found = [no_skill_text(plant, unskilled)] if unskilled else []
    if not scenario.support.inside:
        found.append(outside_text(scenario))
    if scenario.start.assumed:
        found.append(assumed_text(scenario, plant))
    return [*found, *filter(None, [other_risks(scenario, plant, "")])]


def no_skill_text(plant: Plant, outcomes: list[str]) -> str:
    return (
        f"No skill for {listed(map(plant.label, outcomes))}: on results it had not seen, the model did not clearly "
        "beat guessing the usual value. Do not choose a setting by those numbers."
    )


def outside_text(scenario: Scenario) -> str:
    return f"Outside past experience. {scenario.support.reason} These numbers are an extrapolation."


def assumed_text(scenario: Scenario, plant: Plant) -> str:
    return f"Not recorded then, so taken as typical: {listed(map(plant.label, scenario.start.assumed))}."


def skill_text(response: Response, plant: Plant, outcome: str) -> str:
    skill, unit = response.skill, plant.unit(outcome)
    return (
        f"Model: {_family_text(response)}, from levers and inputs only. On {skill.rows:,} results it had not seen, "
        f"it was off by {quantity(skill.error, unit, 2)} on average; guessing the usual value was off by "
        f"{quantity(skill.naive_error, unit, 2)}."
    )


def skill_table(model: ResponseModel, plant: Plant) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Outcome": plant.label(name),
            "Model": _family_text(response),
            "Skill": "Yes" if response.skill.proven else "No",
            "Average error": quantity(response.skill.error, plant.unit(name), 2),
            "Guessing the usual value": quantity(response.skill.naive_error, plant.unit(name), 2),
            "Settles within": _settling_text(model, response, plant),
        }
        for name, response in model.responses.items()
    )


def tried_table(model: ResponseModel, plant: Plant) -> pd.DataFrame:
    """Each family's average error."""
    return pd.DataFrame(
        {"Outcome": plant.title(name)} | {FAMILIES[key].label: number(error) for key, error in each.skill.tried.items()}
        for name, each in model.responses.items()
    )


def why_text(shares: pd.DataFrame, response: Response, plant: Plant, outcome: str, start: Start) -> str:
    """`shares` is as `workflows.whatif.why` gives it."""
    usual, value, unit = shares.attrs["usual"], shares.attrs["prediction"], plant.unit(outcome)
    main = shares.loc[(shares.contribution * (value - usual)).idxmax()]
    text = (
        f"For {start.label} the model gives {plant.label(outcome)} of {quantity(value, unit)}, against a usual "
        f"{number(usual)}. The main reason is {setting_text(plant, main.column, main.value)} "
        f"({signed(main.contribution, 2)})."
    )
    measured = start.measured.get(outcome)
    if measured is None:
        return text
    miss = np.ptp(response.recipe.scale.forward(np.array([measured, value])))
    beyond = ", which the levers and inputs do not explain" if miss > likely_error(response, 0) else ""
    return f"{text} It was measured at {quantity(measured, unit)}{beyond}."


def money_text(savings: Savings, plant: Plant) -> str:
    if not savings.money:
        return ""
    amount = quantity(abs(savings.money), plant.currency)
    return f"It costs {amount} a day {'less' if savings.money > 0 else 'more'} than the present setting."


def _family_text(response: Response) -> str:
    return FAMILIES[response.recipe.family].label + (" in logs" if response.recipe.scale.logs else "")


def _settling_text(model: ResponseModel, response: Response, plant: Plant) -> str:
    """When nine tenths of the slowest column's effect has arrived."""
    steps = model.layout.edges[1 + int((response.recipe.memory.cumsum(axis=0) < 0.9).sum(axis=0).max())]
    return length_text(steps * plant.step_length) if plant.step_length else counted(steps, "sample")


def worst_risk(answer: Answer) -> Risk | None:
    """The limit most likely to be broken; a target only where there is no limit."""
    judged = [risk for risk in answer.risks if risk.chance is not None]
    return max(judged, key=lambda risk: (risk.limit.kind == "permit", risk.chance), default=None)


def _against_limits(answer: Answer, plant: Plant) -> str:
    risk = worst_risk(answer)
    if risk is None or risk.chance is None:
        return ""
    limit = f"the {risk.limit.noun} ({limit_text(plant, answer.outcome, risk.limit)})"
    if breaks(risk.limit, answer.scenario, answer.scenario):
        return f", which breaks {limit}"
    if risk.chance < CLOSE:
        return f", within {limit}"
    return f". The chance of breaking {limit} is {percent(risk.chance)}"


def changes_text(
    before: Mapping[str, float | str], after: Mapping[str, float | str], plant: Plant, most: int = 0
) -> str:
    """'pH from 7.60 to 7.20', for each column of `after`."""

    def change(name: str) -> str:
        was, now = before[name], value_text(plant, name, after[name])
        return f"{plant.label(name)} from {was if isinstance(was, str) else number(was)} to {now}"

    return some_of(map(change, after), most or len(after), "more change")
