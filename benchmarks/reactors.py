"""Simulated tanks with their chemistry, run hour by hour under the control schemes that plants use.

The dose truly lowers the outcome. The record has daily means of the dose and the inputs.
"""

import math
from collections.abc import Callable

import numpy as np

from benchmarks.causal_plants import Draw, Known

# The share of the load that is left, from the dose, the load and what else helps. Each is 1 on a usual day.
Chemistry = Callable[[float, float, float], float]
_HOURS = 24


def _precipitation(dose: float, load: float, helps: float) -> float:
    return 0.3 + 1.9 * math.exp(-dose * helps / load)


def _nitrification(air: float, load: float, helps: float) -> float:
    return 2 / (1 + 3 * helps * air / (2 * load + air))


def _tank(chemistry: Chemistry, paced: bool, grab: bool) -> Callable[[Draw], Known]:
    """A mixed tank whose analyser, up to three hours behind, trims the dose by a PI law.

    The dose may also be `paced` to the load. The result is the day's mean, or a `grab` sample at eight in the morning.
    """

    def make(draw: Draw) -> Known:
        random, pick = draw.random, draw.random.choice
        hourly = draw.finer(_HOURS)
        x = hourly.columns()
        day = np.sin(2 * np.pi * np.arange(len(x["load"])) / _HOURS)
        x["load"], helps = np.exp(0.25 * x["load"] + 0.2 * day), np.exp(0.3 * hourly.wander())
        pace = (x["load"] ** paced * np.exp(pick([0, 0.05, 0.15]) * hourly.wander())).tolist()
        mixing, delay = 1 / pick([3, 12, 36]), int(pick([1, 2, 3]))
        gain, reset = random.uniform(0.3, 2), pick([0, 0, 0.005, 0.03])
        doses, outs, total = [], [1.0] * delay, 0.0
        for load, helped, base in zip(x["load"].tolist(), helps.tolist(), pace, strict=True):
            excess = outs[-delay] - 1
            total = min(max(total + reset * excess, -0.7), 1.5)
            doses.append(min(max(base * (1 + gain * excess + total), 0.1), 3))
            outs.append(outs[-1] + mixing * (load * chemistry(doses[-1], load, helped) - outs[-1]))
        days = {
            name: np.reshape(each, (-1, _HOURS)) for name, each in (x | {"dose": doses, "out": outs[delay:]}).items()
        }
        out = days.pop("out")
        results = (out[:, 8] if grab else out.mean(axis=1)) * np.exp(pick([0, 0.03, 0.08]) * draw.wander(0))
        return draw.known({name: each.mean(axis=1) for name, each in days.items()}, results, dose=np.nan)

    return make


REACTORS: dict[str, Callable[[Draw], Known]] = {
    f"{name}{', paced' * paced}{', grab samples' * grab}": _tank(chemistry, paced, grab)
    for name, chemistry in (("precipitation", _precipitation), ("nitrification", _nitrification))
    for paced in (False, True)
    for grab in (False, True)
}
