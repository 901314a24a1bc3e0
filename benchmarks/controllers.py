"""Simulated plants in which a controller doses more at high readings, and the dose truly lowers the outcome."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from benchmarks.causal_plants import Draw, Known
from core.causal.loops.simulated import Kind, simulate
from core.plant import from_mapping


def _controlled(
    lag: int, slack: float, dead: int = 0, integral: bool = False, wanders: bool = False
) -> Callable[[Draw], Known]:
    """A controller doses more `lag` steps after a high reading, with `slack` of movement of its own.

    That movement is jitter, or `wanders` exactly as the plant's noise does, which within one step hides the controller.
    """

    def make(draw: Draw) -> Known:
        x, noise, own = draw.columns(), draw.wander(), slack * draw.wander(None if wanders else 0)
        gain = draw.random.uniform(0.4, 1.0) * (0.3 if integral else 1)
        dose, out, level = np.zeros(len(noise)), np.zeros(len(noise)), 0.0
        for step in range(3, len(noise)):
            free = 0.5 * level + 0.5 * (x["load"][step] - (dose[step - dead] if dead else 0))
            at_once, own_move = 0.0 if dead else 0.5, own[step] + integral * dose[step - 1]
            if lag:
                dose[step] = gain * out[step - lag] + own_move
            else:
                dose[step] = (gain * (free + noise[step]) + own_move) / (1 + gain * at_once)
            level = free - at_once * dose[step]
            out[step] = level + noise[step]
        return draw.known(x | {"dose": dose}, out)

    return make


@dataclass(frozen=True)
class _Moment:
    """What a control law sees. `answer(extra)` is the dose of `extra` plus the gain times the reading that results."""

    reading: float  # if the dose stays as it is
    last_reading: float
    dose: float
    load: float
    own: float  # a move that has nothing to do with the outcome
    gain: float
    visited: bool  # by an operator
    answer: Callable[[float], float]


Law = Callable[[_Moment], float]
_LAWS: dict[str, Law] = {
    "P": lambda now: now.answer(now.own),
    "on/off": lambda now: now.dose if abs(now.reading + 0.3 * now.own) < 0.3 else now.gain / 2 * np.sign(now.reading),
    "operator resets": lambda now: now.answer(now.own) if now.visited else now.dose,
    "feed-forward plus trim": lambda now: now.answer(now.own + now.load),
    "PI": lambda now: now.answer(0.98 * now.dose - 0.7 * now.gain * now.last_reading + 0.3 * now.own),
    "deadband": lambda now: now.answer(now.own) if abs(now.reading) > 0.7 else now.dose,
    "operator steps": lambda now: now.dose + 0.5 * np.sign(now.reading + now.own) * now.visited,
    "P, pump at its limits": lambda now: float(np.clip(now.answer(now.own), -0.3, 0.6)),
}


def _loop(law: Law, substeps: int = 1, lab_days: tuple[int, ...] = tuple(range(7))) -> Callable[[Draw], Known]:
    """A law that acts within the step, `substeps` times, on a plant drawn at random.

    In a third of the plants the outcome is a noisy lab result, while the controller sees the true value.
    """

    def make(draw: Draw) -> Known:
        random, pick = draw.random, draw.random.choice
        fine = draw.finer(substeps)
        x, noise = fine.columns(), fine.wander()
        own = pick([0, 0.2, 0.5, 1]) * fine.wander(pick([0, fine.persistence, 0.97 ** (1 / substeps)]))
        pole, strength, gain = pick([0, 0.5, 0.8]) ** (1 / substeps), pick([0.3, 1, 2]), random.uniform(0.3, 1.5)
        visited, at_once = random.random(len(noise)) < pick([0.1, 0.3]) / substeps, (1 - pole) * strength
        dose, out, level = np.zeros(len(noise)), np.zeros(len(noise)), 0.0
        for step in range(1, len(noise)):
            free = pole * level + (1 - pole) * x["load"][step] + noise[step]

            def answer(extra: float, free: float = free) -> float:
                return float((gain * free + extra) / (1 + gain * at_once))

            seen = free - at_once * dose[step - 1], out[step - 1], dose[step - 1], x["load"][step], own[step]
            dose[step] = law(_Moment(*seen, gain, visited[step], answer))
            out[step] = free - at_once * dose[step]
            level = out[step] - noise[step]
        means = {
            name: each.reshape(-1, substeps).mean(axis=1) for name, each in (x | {"dose": dose, "out": out}).items()
        }
        results = means.pop("out") + pick([0, 0, 0.5]) * draw.wander(0)
        sampled = np.isin(np.arange(len(results)) % 7, lab_days)
        return draw.known(means, np.where(sampled, results, np.nan), dose=-float(strength))

    return make


def _drawn(kind: Kind) -> Callable[[Draw], Known]:
    """A new plant from the simulator that the loop network learnt from. It has a length of its own."""

    def make(draw: Draw) -> Known:
        record = simulate(draw.random, kind)
        inputs, levers = pd.DataFrame(record.inputs).add_prefix("x"), pd.DataFrame(record.other_levers).add_prefix("u")
        table = inputs.join(levers).assign(dose=record.lever, out=pd.Series(record.outcome, record.rows))
        roles = dict.fromkeys(table, "lever") | dict.fromkeys(inputs, "input") | {"out": "outcome"}
        plant = from_mapping({"step": "1d", "columns": {name: {"role": role} for name, role in roles.items()}})
        days = pd.date_range("2012-01-01", periods=len(table), name="time")
        return Known(table.set_axis(days), plant, {"dose": np.nan})

    return make


DRAWN = {"drawn at random": _drawn(Kind.LOOP), "drawn at random, diluted": _drawn(Kind.DILUTED_LOOP)}
CONTROLLERS: dict[str, Callable[[Draw], Known]] = {
    "next step, jitter": _controlled(1, 0.6),
    "next step, wandering": _controlled(1, 0.6, wanders=True),
    "next step, exact": _controlled(1, 0.0),
    "two steps later, acting late": _controlled(2, 0.3, dead=1),
    "integrating": _controlled(1, 0.2, integral=True),
    "same step, exact": _controlled(0, 0.0),
    "same step, jitter": _controlled(0, 0.4),
    "same step, jitter, acting late": _controlled(0, 0.4, dead=1),
    "same step, wandering": _controlled(0, 0.4, wanders=True),
    **{f"same step, {name}": _loop(law) for name, law in _LAWS.items()},
    **{f"averaged, {name}": _loop(_LAWS[name], 8) for name in ("P", "PI", "on/off", "deadband")},
    "averaged, P, sparse lab": _loop(_LAWS["P"], 8, (0, 2, 4)),
}
