"""Options, decisions and their follow-up, in a manager's words."""

import pandas as pd

from core.plant import Plant
from core.review.decisions import FEWEST_DAYS, FollowUp, Result
from core.scenarios.saved import SavedScenario, Savings
from core.scenarios.words import changes_text, unusual_text
from core.text import NOTHING, counted, day, listed, number, quantity, signed


def plan_text(scenario: SavedScenario, plant: Plant) -> str:
    return changes_text(scenario.before, scenario.changes, plant) or "no change"


def savings_text(savings: Savings, plant: Plant) -> str:
    """'It saves 306 m³ of make-up a day and costs 40 USD a day.'; empty where nothing is known."""
    amounts = {"m³ of make-up": savings.water or 0, plant.currency or "in money": savings.money or 0}
    said = [
        f"{verb} {listed(own)} a day"
        for verb, sign in (("saves", 1), ("costs", -1))
        if (own := [quantity(abs(amount), unit) for unit, amount in amounts.items() if amount * sign > 0])
    ]
    return f"It {listed(said)}." if said else ""


def option(scenario: SavedScenario, plant: Plant) -> str:
    """A saved scenario with its savings, its largest effect on a limited outcome, and what speaks against it."""
    said = [f"{scenario.name}: {plan_text(scenario, plant)}.", savings_text(scenario.savings, plant)]
    skilled = [answer for answer in scenario.answers if answer.skilled]
    if not skilled:
        said.append("The model has no skill here, so its effect on the discharge is unknown.")
    elif scenario.changes:
        limited = [one for one in skilled if one.outcome in plant.columns and plant.columns[one.outcome].limits]
        most = max(limited or skilled, key=lambda one: abs(one.scenario - one.baseline) / (abs(one.baseline) or 1))
        said.append(
            f"{plant.label(most.outcome)} goes from {number(most.baseline)} to "
            f"{quantity(most.scenario, plant.unit(most.outcome))} (likely {number(most.low)} to {number(most.high)})."
            f"{unusual_text(most.typical, plant.unit(most.outcome))}"
        )
    if any(answer.support == "outside" for answer in scenario.answers):
        said.append("The plant has never run like this, so the figures are a guess.")
    return " ".join(filter(None, [*said, scenario.caps]))


def headline(follow: FollowUp, plant: Plant) -> str:
    decision = follow.decision
    return f"{decision.scenario.name} ({decision.owner}, from {day(decision.start)}): {standing(follow, plant)}"


def standing(follow: FollowUp, plant: Plant) -> str:
    """How the decision is going: the findings that say something, else why there are none."""
    findings = {result.finding for result in follow.results}
    if "not carried out" in findings:
        return f"not carried out. {moves_text(follow, plant)}"
    told = [result for result in follow.results if result.happened and result.finding != "too early to tell"]
    if told:
        by_finding = {
            finding: listed(plant.label(one.outcome) for one in told if one.finding == finding)
            for finding in dict.fromkeys(one.finding for one in told)
        }
        rest = "; too early to tell for the rest" if len(told) < len(follow.results) else ""
        return "; ".join(f"{finding} for {names}" for finding, names in by_finding.items()) + f"{rest}."
    if findings == {"too few earlier results"}:
        return f"it cannot be checked, because fewer than {FEWEST_DAYS} days before it have results."
    days = max((result.days for result in follow.results), default=0)
    return f"too early to tell, with {'results on ' + counted(days, 'day') if days else 'no result'} since."


def moves_text(follow: FollowUp, plant: Plant) -> str:
    return " ".join(
        f"{plant.label(name)} averaged {number(before)} before and {quantity(since, plant.unit(name))} since."
        for name, (before, since) in follow.moved.items()
    )


def results_table(follow: FollowUp, plant: Plant) -> pd.DataFrame:
    guessed = {answer.outcome for answer in follow.decision.scenario.answers if not answer.skilled}
    return pd.DataFrame(
        {
            "Outcome": plant.title(result.outcome),
            "Promised change": signed(result.promised) + " (no skill)" * (result.outcome in guessed),
            "What happened (95% interval)": _happened(result),
            "Days with results": result.days,
            "Finding": result.finding.capitalize(),
        }
        for result in follow.results
    )


def _happened(result: Result) -> str:
    shift = result.happened
    return f"{signed(shift.size)} ({signed(shift.low)} to {signed(shift.high)})" if shift else NOTHING
