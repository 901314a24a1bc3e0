"""How far a record rules out a control loop, by a network that has seen simulated plants with and without one."""

from collections.abc import Iterator
from enum import IntEnum
from pathlib import Path

import numpy as np

from core.causal.loops.signs import MOST_RESULTS, Record, signs
from core.causal.loops.simulated import Kind
from core.causal.study import Study
from core.models.dense import network

WEIGHTS = Path(__file__).with_name("weights.npz")
# Log odds against a loop, as the network weighs them.
_UNLIKELY = 1.3  # about the most that lets 80% of the true effects in 126 rows be called
_RULED_OUT = 4.0  # against both kinds


class Loop(IntEnum):
    POSSIBLE = 0
    UNLIKELY = 1  # unless its dose falls as the load rises
    RULED_OUT = 2


def judge(study: Study, sign: int, inputs: list[str]) -> Loop:
    """`sign` is that of the estimate, and of the reaction that would imitate it. Events have no timing to go by."""
    found = [signs(part) for part in _parts(study, sign, inputs)] if study.sites is None else []
    if not found:
        return Loop.POSSIBLE
    scores = network(WEIGHTS).predict(found).mean(axis=0)
    against = scores[Kind.FREE] - scores
    if min(against[Kind.LOOP], against[Kind.DILUTED_LOOP]) > _RULED_OUT:
        return Loop.RULED_OUT
    return Loop.UNLIKELY if against[Kind.LOOP] > _UNLIKELY else Loop.POSSIBLE


def _parts(study: Study, sign: int, inputs: list[str]) -> Iterator[Record]:
    """The study in stretches no longer than the network has seen, but for those in which the lever never moved."""
    table = np.column_stack(list(study.series.values()))
    is_input = np.array([name in inputs for name in study.series])
    is_other = ~is_input & np.array([name != study.column for name in study.series])
    for part in np.array_split(np.arange(len(study.rows)), -(-len(study.rows) // MOST_RESULTS)):
        rows = study.rows[part]
        steps = slice(rows[0], rows[-1] + 1)
        if np.ptp(study.level[part]):
            lever, outcome = study.series[study.column][steps], sign * study.process.outcome[part]
            yield Record(lever, table[steps, is_input], table[steps, is_other], outcome, rows - rows[0])
