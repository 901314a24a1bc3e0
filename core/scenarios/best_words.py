"""A best setting, or the lack of one, in an operator's words."""

import pandas as pd

from core.permit.periods import SPAN_OF
from core.permit.wording import limit_text, limit_unit
from core.plant import Plant
from core.scenarios.best import Advice, LimitCheck
from core.scenarios.support import setting_text, value_text
from core.text import counted, listed, number, quantity

_UNPRICED = "No saving was sought, because no lever that could be moved has a price."


def headline(advice: Advice, plant: Plant) -> str:
    at = f"at {advice.confidence:.0%} confidence"
    if not advice.shown:
        return f"No setting tried is shown to hold {'every limit' if len(advice.checks) > 1 else 'the limit'} {at}."
    moves = [
        f"{plant.label(name)} at {value_text(plant, name, value)} (now {value_text(plant, name, advice.present[name])})"
        for name, value in advice.setting.items()
        if value != advice.present[name]
    ]
    if not moves:
        limits = "every limit that was checked" if advice.unchecked else "every limit"
        if not advice.binding:
            return f"The present setting holds {limits} {at}."
        return f"Keep the present setting: it is the best that holds {limits} {at}."
    return f"Hold {listed(moves)}. Every limit that was checked then holds {at}."


def binding_text(advice: Advice, plant: Plant) -> str:
    if advice.shown:
        return f"What stops it going further is {advice.binding}." if advice.binding else _UNPRICED
    closest = listed(setting_text(plant, name, value) for name, value in advice.setting.items())
    return (
        f"Of {counted(advice.tried, 'setting')}, the closest was {closest}. Against it is {advice.binding}. "
        "A trial held for whole permit periods would show more than this record can."
    )


def cautions(advice: Advice, plant: Plant) -> list[str]:
    fixed = [f"{plant.label(name)} was not moved, because {reason}." for name, reason in advice.fixed.items()]
    return fixed + [f"Not checked: {text}" for text in advice.unchecked]


def evidence(advice: Advice, plant: Plant) -> pd.DataFrame:
    """One row for each limit: the replay beside what was really measured."""
    return pd.DataFrame(
        {
            "Outcome": plant.label(check.outcome),
            "Limit": limit_text(plant, check.outcome, check.limit),
            "Verdict": "Not shown" if not (check.holds and check.borne_out) else "Holds",
            "Replayed past": f"{check.met:,} of {counted(check.periods, _period(check))} met it",
            "Could reach": _reach(check, plant),
            "Measured near this setting": _measured(check, plant),
        }
        for check in advice.checks
    )


def _period(check: LimitCheck) -> str:
    return "sample" if check.basis == "sample" else SPAN_OF[check.basis]


def _reach(check: LimitCheck, plant: Plant) -> str:
    ends = [end for end, bound in ((check.low, check.limit.min), (check.high, check.limit.max)) if bound is not None]
    return " to ".join([*map(number, ends[:-1]), quantity(ends[-1], limit_unit(plant, check.outcome, check.limit))])


def _measured(check: LimitCheck, plant: Plant) -> str:
    results = check.nearby.results
    if results.empty:
        return "Nothing"
    return (
        f"Mean {quantity(results.mean(), plant.unit(check.outcome))}, highest {number(results.max())}: "
        f"{counted(len(results), 'result')} in {counted(check.nearby.spells, 'spell')}"
    )
