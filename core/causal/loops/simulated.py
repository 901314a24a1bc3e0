"""Simulated plants to learn from: a loop doses more at high readings, or a free lever truly raises the outcome.

The plant around the lever is drawn alike for every kind. Only the lever's moves and its effect differ.
"""

import math
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from core.causal.loops.signs import MOST_RESULTS, Record
from core.causal.response import Response
from core.causal.terms import standardised

_WARM_UP = 30  # steps


class Kind(IntEnum):
    FREE = 0  # the lever ignores the readings, and truly raises the outcome
    LOOP = 1  # it goes up with the readings and perhaps with the load, and truly lowers the outcome
    DILUTED_LOOP = 2  # the same, but it falls as the load rises, as a dose in mg/L can in a high flow


@dataclass(frozen=True)
class _Dice:
    """Draws for one plant, which runs `ticks` times in each step of its record."""

    random: np.random.Generator
    steps: int
    ticks: int
    stretch: float  # how much slower than usual it is, in steps

    @property
    def length(self) -> int:
        return (self.steps + _WARM_UP) * self.ticks

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def between(self, low: float, high: float, share: float = 1) -> float:
        """Spread evenly in logs, in a `share` of the plants, and zero in the rest."""
        return self.chance(share) * low * (high / low) ** self.random.random()

    def sign(self, positive: float = 0.5) -> int:
        return 1 if self.chance(positive) else -1

    def response(self) -> Response:
        slow = self.ticks * self.stretch
        return Response(round(self.between(0.2, 8, 0.3) * slow), self.between(0.15, 8, 0.7) * slow)

    def arrived(self, values: np.ndarray, response: Response) -> np.ndarray:
        return response.of(values, np.arange(self.length))

    def wander(self, memory: float) -> np.ndarray:
        """A series of unit variance that forgets over `memory` steps. Some are skewed, smooth or come in bursts."""
        shocks = self.random.normal(size=self.length)
        if self.chance(0.1):
            shocks *= self.random.random(self.length) < 0.1 / self.ticks
        values = self.arrived(shocks, Response(0, memory * self.ticks * self.stretch))
        values = standardised(self.arrived(values, Response(0, self.between(0.2, 2, 0.1) * self.ticks)))
        return standardised(np.exp(0.5 * values.clip(-5, 5))) if self.chance(0.15) else values


def simulate(random: np.random.Generator, kind: Kind, by_lot: bool = False) -> Record:
    """`by_lot` makes the rule of what is otherwise rare: a free lever that is set by lot."""
    gap = int(random.choice([1, 2, 3, 7, 14, 30], p=[0.7, 0.13, 0.11, 0.04, 0.01, 0.01]))
    steps = gap * int(np.clip(random.lognormal(np.log(170 / gap**0.5), 0.95), 20, min(MOST_RESULTS, 4000 / gap)))
    ticks = int(random.choice([1, 1, 1, 2, 4, 8] if steps < 1000 else [1, 2]))
    dice = _Dice(random, steps, ticks, random.uniform(2, 6) if steps > 400 and random.random() < 0.25 else 1)
    usual, varied, shared = dice.between(0.3, 20, 0.93), dice.chance(0.5), dice.response()

    def wander() -> np.ndarray:
        return dice.wander(dice.between(0.3, 20, 0.85) if varied and dice.chance(0.7) else usual)

    def response() -> Response:
        return shared if dice.chance(0.8) else dice.response()

    count = round(dice.between(4, 25) if dice.chance(0.15) else random.choice([0, 1, 1, 1, 2, 2, 2, 2, 3, 3]))
    alike = dice.between(0.3, 3, 0.3) * wander()
    inputs = [standardised(wander() + alike) for _ in range(min(count, steps // gap // 6))]
    weights = [dice.sign(0.8) * dice.between(0.3, 3, 0.4 if place else 0.95) for place in range(len(inputs))]
    loads = [weight * values for weight, values in zip(weights, inputs, strict=True)]
    load = standardised(sum(loads[: 1 if dice.chance(0.5) else None], np.zeros(dice.length)))
    others = [
        dice.between(0.2, 1.5, 0.6) * load + wander() for _ in range(random.choice([0, 0, 0, 1, 1, 1, 1, 2, 3, 5]))
    ]
    loads += [dice.sign() * dice.between(0.2, 1.5, 0.5) * values for values in others]

    strain = dice.between(0.2, 1, 0.12) * standardised(inputs[-1].clip(-3, 3) ** 2 if inputs else load)
    year = np.sin(2 * np.pi * (np.arange(dice.length) / dice.ticks / dice.between(100, 1500) + random.random()))
    season = dice.between(0.4, 2, 0.2) * year
    upsets = wander() + dice.between(0.2, 1, 0.2) * dice.wander(dice.between(0.1, 30))
    upsets = standardised(dice.arrived(upsets, shared) if dice.chance(0.25) else upsets)
    free = sum((dice.arrived(part, response()) for part in (*loads, strain)), upsets + season)

    hidden = (dice.sign() if kind == Kind.FREE else 1) * (strain + season / 2)
    towards_load = {Kind.FREE: dice.sign() * dice.chance(0.75), Kind.LOOP: dice.chance(0.5), Kind.DILUTED_LOOP: -1}
    pace = towards_load[kind] * dice.between(0.2, 2) * load + dice.chance(0.6) * hidden
    if kind != Kind.FREE:
        own = pace + dice.between(0.1, 1.5, 0.75) * wander()
        dose, outcome = _loop(dice, own, free, response(), dice.between(0.15, 3, 0.97))
    else:
        dose = _free_lever(dice, standardised(pace + wander()), by_lot)
        bend = dice.between(0.3, 1, 0.25) + 1e-3
        outcome = free + dice.between(0.4, 4) * dice.arrived(np.tanh(bend * dose) / bend, response())
    if others and dice.chance(0.08):
        others[0] = others[0] + dice.between(0.3, 2) * standardised(outcome)
    return _recorded(dice, [dose, *inputs, *others], len(inputs), outcome, gap)


def _visits(dice: _Dice, share: float) -> np.ndarray:
    """The ticks at which the lever can move: all of them, or in a `share` of the plants only now and then."""
    if not dice.chance(share):
        return np.ones(dice.length, bool)
    if dice.chance(0.25):
        return np.arange(dice.length) % dice.ticks == dice.random.integers(dice.ticks)
    return dice.random.random(dice.length) < 1 / (dice.between(1.5, 25) * dice.ticks)


def _ends(dice: _Dice) -> tuple[float, float]:
    return -(dice.between(0.1, 1.5, 0.2) or 8), dice.between(0.3, 2, 0.15) or 8


def _free_lever(dice: _Dice, wanted: np.ndarray, by_lot: bool) -> np.ndarray:
    if dice.chance(0.05):  # a step test
        return standardised(np.arange(dice.length) // round(dice.between(2, 15) * dice.ticks) % 2)
    if dice.chance(0.07) or by_lot:
        wanted = np.repeat(dice.random.normal(size=dice.length // dice.ticks), dice.ticks)
    if notch := dice.between(0.3, 2.5, 0.15):
        wanted = np.floor(wanted / notch) * notch + notch / 2
    last_visit = np.maximum.accumulate(np.arange(dice.length) * _visits(dice, 0.3))
    return standardised(wanted.clip(*_ends(dice))[last_visit])


def _loop(
    dice: _Dice, own: np.ndarray, free: np.ndarray, response: Response, strength: float
) -> tuple[np.ndarray, np.ndarray]:
    """The dose and the outcome. `own` is the part of the dose that ignores the readings; `free` is undosed."""
    gain, (low, high), visits = dice.between(0.2, 3), _ends(dice), _visits(dice, 0.3).tolist()
    reset, leak = dice.between(0.05, 1, 0.25) / dice.ticks, 1 - dice.between(0.005, 0.3) / dice.ticks
    band, notch = dice.between(0.2, 1, 0.2), dice.between(0.2, 1.5, 0.08)
    relay, nudge = dice.chance(0.12), dice.between(0.2, 0.7, 0.06)
    delay, sluggish = round(dice.between(0.1, 2, 0.25) * dice.ticks), dice.between(0.1, 3, 0.2) * dice.ticks
    errors = (dice.between(0.1, 1, 0.25) * dice.wander(dice.between(0.3, 10, 0.5))).tolist()
    keep, bend = response.lag / (1 + response.lag), dice.between(0.3, 1, 0.2) + 1e-3
    at_once = 0 if delay or response.dead else (1 - keep) * strength / (1 + sluggish)
    pad = delay + response.dead + 1
    doses, effects, outcomes = [0.0] * pad, [0.0] * pad, [0.0] * pad
    level = reading = total = 0.0
    for undosed, wanted, error, visited in zip(free.tolist(), own.tolist(), errors, visits, strict=True):
        dose = doses[-1]
        unmoved = undosed + keep * level + (1 - keep) * effects[-max(response.dead, 1)]
        reading += ((outcomes[-delay] if delay else unmoved) + error - reading) / (1 + sluggish)
        total = leak * total + reset * reading * (low < dose < high)
        if visited and abs(reading) >= band:
            if relay:
                dose = wanted + math.copysign(gain, reading)
            elif nudge:
                dose += math.copysign(nudge, reading + wanted)
            else:  # where the dose acts at once, the loop comes to rest within the tick
                dose = (wanted + gain * (reading + total + at_once * dose)) / (1 + gain * at_once)
            dose = min(max(round(dose / notch) * notch if notch else dose, low), high)
        doses.append(dose)
        effects.append(-strength * math.tanh(bend * dose) / bend)
        level = keep * level + (1 - keep) * effects[-1 - response.dead]
        outcomes.append(undosed + level)
    return np.array(doses[pad:]), np.array(outcomes[pad:])


def _recorded(dice: _Dice, columns: list[np.ndarray], inputs: int, outcome: np.ndarray, gap: int) -> Record:
    """Means of each step or grab samples, with errors of measurement, and a result about every `gap` steps."""
    random = dice.random
    if dice.chance(0.08):  # a composite sample bears the date on which it was collected
        outcome = np.roll(outcome, random.integers(dice.ticks))
    ticks = np.stack([*columns, outcome]).reshape(len(columns) + 1, -1, dice.ticks)[:, _WARM_UP:]
    table, grabbed = ticks.mean(axis=2).T, ticks[:, :, random.integers(dice.ticks)].T
    first_grabbed = random.choice([0, len(columns), len(columns) + 1], p=[0.1, 0.2, 0.7])
    table[:, first_grabbed:] = grabbed[:, first_grabbed:]
    errors = [dice.between(0.03, 0.3, 0.1), *(dice.between(0.03, 0.3, 0.25) for _ in columns[1:])]
    table += random.normal(size=table.shape) * table.std(axis=0) * [*errors, dice.between(0.1, 0.8, 0.45)]
    steps = np.arange(dice.steps)
    rows = np.sort(random.permutation(steps)[: int(0.9 * dice.steps / gap)]) if dice.chance(0.2) else steps[::gap]
    if gap > 1 and dice.chance(0.4):
        rows = np.unique(np.minimum(steps[::gap] + (random.random(dice.steps // gap) < 0.35), dice.steps - 1))
    if dice.chance(0.3):  # the other columns were only written down with the results
        table = np.column_stack([np.interp(steps, rows, values) for values in table[rows].T])
    return Record(table[:, 0], table[:, 1 : 1 + inputs], table[:, 1 + inputs : -1], table[rows, -1], rows)
