"""The statistics in which a true rise and a control loop differ.

A loop answers to whatever moves the outcome: earlier upsets, and inputs as they arrive. A true effect goes on arriving
after the move, and lasts while the lever is held. The network in `judge.py` was fitted to exactly these statistics.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri
from scipy.stats import rankdata

from core.causal import terms
from core.causal.regression import coefficients, unexplained
from core.causal.response import Response

MOST_RESULTS = 1200  # in a record like those that the network has seen

_RESPONSES = [Response(0, lag) for lag in (0, 0.4, 1, 3, 8)]
_RESPONSES += [Response(1, 0.3), Response(2, 1), Response(4, 0.5), Response(7, 2), Response(16, 6)]
_RIDGE = 1e-4


@dataclass(frozen=True)
class Record:
    """A lever that seems to raise an outcome. All but `outcome` are known at every step."""

    lever: np.ndarray
    inputs: np.ndarray  # a column each
    other_levers: np.ndarray  # these may be controlled too, so they bear no witness
    outcome: np.ndarray
    rows: np.ndarray  # the steps at which the outcome was measured


def signs(record: Record) -> np.ndarray:
    """t statistics, the partial correlations behind them, and the record's shape. Only ranks count, not units."""
    rows, count = record.rows, record.inputs.shape[1]
    columns, outcome = _scores(_beside(record.lever, record.inputs, record.other_levers)), _scores(record.outcome)
    drift = terms.drift(rows, min(len(rows) // 60, 8))
    arrived = np.stack([response.of(columns, rows) for response in _RESPONSES])
    best, memory, misfits = _likeliest(arrived, _beside(columns[rows, 0], drift), outcome)

    def new(values: np.ndarray) -> np.ndarray:
        return values[1:] - memory * values[:-1]

    # Whether the effect comes after the move, and whether it is there while the lever stands still.
    inputs, others = slice(1, 1 + count), slice(1 + count, None)
    out, levers, each_load = new(outcome), new(arrived[:, :, 0].T), new(arrived[best, :, inputs])
    rest, past = new(_beside(arrived[best, :, others], drift)), terms.windows(columns[:, 0], rows, 4)[1:]
    moves = past[:, 0] - past[:, 1]
    lever, acting, still = levers[:, 0], levers[:, best], np.abs(moves) < 1e-9
    found = [_tests(out, [lever], each_load, rest)]
    found += [_tests(out, [lever, later], each_load, rest) for later in (acting, *levers.T[1:])]
    found.append(_tests(out, [acting * still, acting * ~still], each_load, rest))

    # Whether the lever answers to the inputs as one load, weighted by their effects with the lever held and then free.
    readings, now = _beside(outcome, terms.lagged(outcome, 2))[1:], columns[rows[1:]]
    setting, before, reading, last_reading = past[:, 0], past[:, 1], readings[:, 0], readings[:, 1]
    steady = _beside(now[:, others], drift[1:])
    for held in ([acting], []):
        weights = _slopes(out, each_load, rest, *held)[:count]
        loads = terms.windows(columns[:, inputs] @ weights, rows, 3)[1:]
        load, present = each_load @ weights, new(arrived[0, :, inputs] @ weights)
        found += [
            _tests(out, [load, *held], rest),
            _tests(lever, [load], rest),
            _tests(lever, [load, out], rest),
            _tests(lever, [present, out], rest),
            _tests(setting, [loads, before, reading, last_reading], steady),
        ]

    # What foretells the outcome and the lever, beside the mix of columns to which the lever is paced.
    pace = columns[:, 1:] @ _slopes(setting, now[:, 1:], drift[1:], before)[: now.shape[1] - 1]
    paced = terms.windows(pace, rows, 1)[1:]
    known = _beside(now[:, inputs], steady, paced[:, 1], loads[:, 1])
    found += [
        _tests(reading, [readings[:, 1:], past, loads], steady, paced),
        _tests(setting, [past[:, 1:3], readings[:, 1:], loads], steady, paced),
        _tests(setting, [before, last_reading], known),
        _tests(setting, [past[:, 1:3], readings], known),
        _tests(reading, [setting, before, last_reading], known),
        _tests(reading, [setting], now[:, inputs], steady),
        _tests(setting, [before], drift[1:]),
    ]

    # Whether the two are tied as a pump at its limits, a deadband or an operator's visits would tie them.
    at_ends = (setting == setting.min()) | (setting == setting.max())
    miss = unexplained(_beside(each_load, rest, lever, acting), out)
    own = unexplained(_beside(each_load, rest, out), lever)
    bent = [new(columns[rows, 0] ** power) for power in (2, 3)]
    found += [
        _tests(out, [lever, acting, *bent], each_load, rest),
        _tests(out, [lever * at_ends, lever * ~at_ends, acting], each_load, rest),
        _tests(np.abs(miss), [np.abs(lever), np.abs(setting), at_ends, still]),
        _tests(np.abs(own), [np.abs(out), np.abs(reading)]),
        _tests(moves, [_beside(reading, last_reading, before, loads[:, 0]) * ~still[:, None]]),
    ]
    spiky = np.mean(terms.standardised(moves) ** 4) / 3 + 0.01
    sizes = np.log([len(rows) / 150, np.diff(rows).mean(), 1 + count, columns.shape[1] - count, spiky])
    bridged = np.mean(np.abs(np.diff(record.lever, 2)) < 1e-9)
    return np.concatenate([*found, np.log1p(misfits) / 2, sizes, [memory, still.mean(), at_ends.mean(), bridged]])


def _beside(*parts: np.ndarray) -> np.ndarray:
    return np.column_stack(parts)


def _scores(values: np.ndarray) -> np.ndarray:
    return terms.standardised(ndtri(rankdata(values, axis=0) / (len(values) + 1)))


def _slopes(target: np.ndarray, *parts: np.ndarray) -> np.ndarray:
    return coefficients(_beside(*parts, np.ones(len(target))), target)


def _precision(table: np.ndarray) -> np.ndarray:
    """The inverse covariance of the columns of a table, or of each of a stack of tables."""
    table = table - table.mean(axis=-2, keepdims=True)
    return np.linalg.inv(table.mT @ table / table.shape[-2] + _RIDGE * np.eye(table.shape[-1]))


def _likeliest(arrived: np.ndarray, known: np.ndarray, outcome: np.ndarray) -> tuple[int, float, np.ndarray]:
    """The response that suits all columns best, the noise's persistence under it, and each response's deviance."""
    tables = np.dstack([arrived, np.tile(_beside(known, outcome), (len(arrived), 1, 1))])
    tables -= tables.mean(axis=1, keepdims=True)
    memories = np.full(len(tables), 0.5)
    for _ in range(2):
        last = _precision(tables[:, 1:] - memories[:, None, None] * tables[:, :-1])[:, :, -1:]
        noise = (tables @ (last / last[:, -1:]))[:, :, 0]
        memories = np.vecdot(noise[:, 1:], noise[:, :-1]) / (np.vecdot(noise, noise) + _RIDGE)
    misses = np.var(noise[:, 1:] - memories[:, None] * noise[:, :-1], axis=1) + _RIDGE
    best = int(np.argmin(misses))
    return best, float(memories[best]), len(outcome) * np.log(misses / misses[best])


def _tests(target: np.ndarray, tested: list[np.ndarray], *known: np.ndarray) -> np.ndarray:
    """For each of `tested`, beside the others and the `known` terms: its t statistic, compressed, and correlation."""
    precision, count = _precision(_beside(target, *tested, *known)), sum(part.size for part in tested) // len(target)
    partial = (-precision[0] / np.sqrt(precision[0, 0] * precision.diagonal()))[1 : 1 + count]
    spare = max(len(target) - len(precision), 1)
    return np.concatenate([np.arcsinh(partial * np.sqrt(spare / (1 - partial**2)) / 3), 2 * partial])
