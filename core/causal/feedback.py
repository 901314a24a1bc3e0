"""Whether a lever answers to the outcome, and whether that could have produced its estimate."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from core.causal import same_step, terms
from core.causal.finding import Feedback, Interval
from core.causal.loops.judge import Loop, judge
from core.causal.regression import nested_errors, unexplained
from core.causal.same_step import CLEAR
from core.causal.study import Bench, Study
from core.causal.timescale import own_scale

Finer = Callable[[], Study | None]  # the same study on shorter rows, if there are any

_HELD_UP = ("pH", "basin pH", "alkalinity")
_FEEDBACK_LEVEL = 0.01
_DOUBT_LEVEL = 0.05  # enough to withhold a rise that a controller would produce
_SUSPICION_LEVEL = 0.15  # and for a lever that is known to have one
_FEEDBACK_SHARE = 0.005  # of the lever's unforeseen moves; less is no controller, however long the record
_MOST_FEEDBACK_ROWS = 5000


@dataclass(frozen=True)
class Pull:
    sign: int = 0  # 1 if the lever goes up after high readings, -1 if it goes down
    chance: float = 1.0  # that it only seems to

    @property
    def clear(self) -> bool:
        return self.chance <= _FEEDBACK_LEVEL


def pull_on(bench: Bench, column: str, outcome: str, controls: list[str]) -> Pull:
    """How earlier readings move a lever, judged on the beat on which it is set."""
    if bench.events or bench.plant.columns[column].role != "lever":
        return Pull()
    scale = own_scale(bench.table[column], bench.step)  # any coarser, and a reaction would look simultaneous
    table = bench.at(scale)
    others = {part: bench.filled(scale, part) for name in controls for part in bench.parts[name] if table[part].count()}
    return _granger(table[column], table[outcome], others)


def feedback(bench: Bench, study: Study, pull: Pull, estimate: Interval, finer: Finer) -> Feedback | None:
    """A controller biases an estimate towards its own pull, so an estimate that opposes the pull can stand.

    One that acts within the step can leave no trace. For a dose or a controlled lever, an estimate that the usual kind
    of controller would produce therefore stands only if the record rules one out. For another lever the record must at
    least speak against one, unless the description says that there is none. A rise with cycles of concentration has
    the mass balance to vouch for it.
    """
    described, sign = bench.plant.columns[study.column], int(np.sign(estimate.effect))
    seen = Feedback(pull.sign, misleads=False) if pull.clear else None
    if described.role != "lever" or (described.means == "cycles" and sign > 0):
        return seen
    if seen and pull.sign == sign:
        return Feedback(sign, misleads=True)
    unseen, when = Feedback(sign, misleads=True, seen=False), same_step.timing(study)
    if not seen and same_step.mirrors(study):
        return unseen
    if (sign > 0 or not seen) and when.at_once > CLEAR and min(when.next_step, when.next_four) < -CLEAR:
        return Feedback(1, misleads=sign > 0, seen=False)
    hinted = pull.sign == sign and pull.chance <= (_SUSPICION_LEVEL if described.is_controlled else _DOUBT_LEVEL)
    at_once = sign * when.at_once > CLEAR
    if sign not in _usual_pulls(bench, study) or not (estimate.sign or (at_once and hinted)):
        return seen
    inputs = bench.plant.named("input")
    loop = judge(study, sign, inputs)
    if loop != Loop.RULED_OUT and (closer := finer()):  # longer rows hide a delay
        loop = max(loop, judge(closer, sign, inputs))
    if loop == Loop.RULED_OUT:
        return seen
    if described.is_controlled or seen or (at_once and hinted) or same_step.follows_readings(study, sign) > CLEAR:
        return unseen
    if described.controlled is False or loop == Loop.UNLIKELY or same_step.ignores_upsets(study, sign):
        return Feedback(sign, misleads=False, seen=False, assumed_away=True)
    return unseen


def _usual_pulls(bench: Bench, study: Study) -> tuple[int, ...]:
    """Nearly all controllers turn a dose or air up when readings rise. Some turn it up when they fall, to hold a pH or
    another minimum, and cycles are turned down. During a storm only a lever that is known to have one does.
    """
    lever, outcome = (bench.plant.columns[name] for name in (study.column, study.outcome_column))
    if bench.events and not lever.is_controlled:
        return ()
    has_floor = outcome.means in _HELD_UP or any(limit.min is not None for limit in outcome.limits)
    return (1, -1) if has_floor or lever.means == "cycles" else (1,)


def _granger(lever: pd.Series, outcome: pd.Series, controls: dict[str, np.ndarray]) -> Pull:
    """Whether earlier readings foretell the lever's moves, given its own past and the controls."""
    rows = np.flatnonzero(lever.notna() & outcome.ffill().shift().notna())[4:]
    if len(rows) < 15:
        return Pull()
    depth = min(terms.deepest(len(lever)) - 1, len(rows) // 25)
    rows = rows[np.linspace(0, len(rows) - 1, min(len(rows), _MOST_FEEDBACK_ROWS)).astype(int)]
    depth = max(depth, 1)
    setting, reading = (terms.standardised(values.ffill().bfill().to_numpy()) for values in (lever, outcome))
    reach = int(np.clip(len(rows) // (5 * max(len(controls), 1)) - 1, 0, min(depth, 6)))
    known = np.column_stack(
        [
            terms.windows(setting, rows, depth + 1)[:, 1:],
            terms.drift(rows, 1),
            *(terms.windows(values, rows, reach) for values in list(controls.values())[: len(rows) // 3]),
        ]
    )
    left = unexplained(known, np.column_stack([terms.windows(reading, rows, depth)[:, 1:], setting[rows]]))
    errors = nested_errors(left.T @ left, len(rows))
    counts = np.arange(1, depth + 1)
    spare = np.maximum(len(rows) - known.shape[1] - 1 - counts, 1)
    chances = fdtrc(counts, spare, (errors[0] / errors[1:] - 1) * spare / counts)
    if errors[-1] >= (1 - _FEEDBACK_SHARE) * errors[0]:
        return Pull()
    gains = -np.diff(errors)
    first = int(np.argmax(gains >= gains.max() / 3))
    moves = unexplained(left[:, :first], left[:, [first, -1]])
    return Pull(int(np.sign(moves[:, 0] @ moves[:, 1])), 2 * float(min(chances[0], chances[-1])))
