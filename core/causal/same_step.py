"""Telling a lever's effect from a controller's reaction within the same step.

A controller that turns a lever up within the step of a high reading can leave exactly the record of a lever that raises
the outcome at once. No test can expose every such controller: these are the signs that one leaves, and those that it
cannot. `sign` is that of the estimate, and of the reaction that would imitate it.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.causal import terms
from core.causal.regression import coefficients, t_statistic, unexplained
from core.causal.response import Response
from core.causal.study import Study

CLEAR = 2.0  # a t statistic
_LATER = 2.3  # and that of the part of an effect that comes after the move
_FIRM = 3.5  # and of the best of many inputs, or of evidence that is suspect
_HINT = 1.2  # and of a reaction that cannot be dismissed
_LATER_SHARE = 0.45  # of the evidence for the part that comes at once
_SOME_LATER_SHARE = 0.2  # and for a lever that is not known to have a controller
_CLOSE = 0.5  # the share of the outcome's variance that a lever must repeat to be tracking it
_LASTING = 0.4  # the autocorrelation of upsets that last
_HELD = 0.75  # the share of rows in which a set-point stands still
_FORGETFUL = 0.2  # the autocorrelation of a lever that is set afresh each step


@dataclass(frozen=True)
class Timing:
    """t statistics of the outcome's answer to a move."""

    at_once: float = 0.0
    next_step: float = 0.0
    next_four: float = 0.0


def timing(study: Study) -> Timing:
    if study.sites is not None:
        return Timing()
    past = study.process.whitened(terms.windows(study.series[study.column], study.rows, 3))
    left = unexplained(study.others, np.column_stack([past, study.outcome]))
    moves, outcome = left[:, :-1], left[:, -1]
    parts = coefficients(moves, outcome)
    variance = np.sum((outcome - moves @ parts) ** 2) / max(len(left) - study.others.shape[1] - 5, 1)
    sums = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [0, 1, 1, 1]])
    errors = np.sqrt(variance * np.abs(np.diag(sums @ np.linalg.pinv(moves.T @ moves) @ sums.T)) + 1e-12)
    return Timing(*(sums @ parts / errors).tolist())


def share_moving(values: np.ndarray) -> float:
    return float(np.mean(np.diff(values) != 0))


def is_an_effect(study: Study, sign: int, inputs: list[str]) -> bool:
    """Whether the record shows any one of those signs. Only `inputs` are witnesses: other levers may be controlled."""
    if _ignores_an_input(study, sign, inputs):
        return True
    if study.sites is not None or follows_readings(study, sign) > _HINT:
        return False
    return _lasts_while_held(study, sign) or _arrives_later(study, sign) or _ignores_upsets(study, sign)


def is_unlike_a_controller(study: Study, sign: int, inputs: list[str]) -> bool:
    """Weaker signs than those of `is_an_effect`. A loop with a pump at its limits, or paced to a load, can fake them.

    A lever that tracks the outcome's upsets leaves the noise without persistence, but so do results days apart.
    """
    if study.sites is not None:
        return False
    if _opposes_the_loads(study, sign, inputs):
        return True
    lasting, at_once = study.process.memory.sum() > _LASTING, sign * timing(study).at_once
    if lasting and share_moving(study.level) > 0.9 and _later(study, sign) > _SOME_LATER_SHARE * max(at_once, 1):
        return True
    loose = at_once**2 < _CLOSE * (at_once**2 + len(study.rows))
    if not (loose and (lasting or np.diff(study.rows).mean() > 1.5)):
        return False
    lever = sign * study.process.whitened(study.level)
    for name, witness, known in _witnesses(study, inputs):
        present = np.sign(t_statistic(study.outcome, witness, known)) * study.series[name][study.rows]
        if t_statistic(lever, study.process.whitened(present), np.c_[known, study.outcome]) < -_FIRM:
            return True
    return False


def follows_readings(study: Study, sign: int) -> float:
    """A t statistic. Upsets last, so even a fast controller tends to move after a high reading."""
    if study.sites is not None:
        return 0.0
    before, last_reading = _previous_level(study), terms.lagged(study.process.outcome, 1)[:, 0]
    others = [terms.windows(values, study.rows, 1) for name, values in study.series.items() if name != study.column]
    return sign * t_statistic(study.level, last_reading, np.column_stack([before, *others]))


def mirrors(study: Study, most_unmatched: float = 0.2) -> bool:
    """Whether the lever copies the outcome of its own step, as a fast controller does.

    It then matches the outcome closely and leaves the inputs nothing to explain, though it may follow them.
    """
    lever, outcome, others = study.level, study.process.outcome, study.other_levels
    match = np.corrcoef(lever, outcome)[0, 1]
    unmatched = 1 - match**2
    if unexplained(np.column_stack([others, lever]), outcome).var() < 0.8 * unmatched - 1e-6:
        return False
    follows_inputs = unexplained(others, lever).var() < 0.85 * lever.var()
    wanders = np.diff(lever).var() < 1.4 * lever.var() and share_moving(lever) > 0.5
    return bool((unmatched < most_unmatched and follows_inputs) or (match > 0.975 and wanders))


def _arrives_later(study: Study, sign: int) -> bool:
    """A fair part of the effect comes after the move.

    A lever that tracks the outcome's upsets can fake a small part, as a second gauge of them. It then leaves the noise
    without persistence, so more is asked in that case.
    """
    at_once, lasting = sign * timing(study).at_once, study.process.memory.sum() > _LASTING
    if at_once < -CLEAR or (not lasting and mirrors(study, _CLOSE)):
        return False
    return _later(study, sign) > max(_LATER if lasting else _FIRM, _LATER_SHARE * at_once)


def _later(study: Study, sign: int) -> float:
    """The t statistic of the part of the effect that comes after the move."""
    response = Response(0, 1) if study.response == Response() else study.response
    arrived = study.process.whitened(response.of(study.series[study.column], study.rows))
    return sign * t_statistic(study.outcome, arrived, np.c_[study.process.whitened(study.level), study.others])


def _lasts_while_held(study: Study, sign: int) -> bool:
    """A set-point cannot react in the steps in which it stands still.

    Only whole rows count. A daily total that is carried through the day's hours may well be a controller's.
    """
    still = (study.level == _previous_level(study))[len(study.process.memory) :]
    if still.mean() < _HELD:
        return False
    return sign * t_statistic(study.outcome[still], study.cause[still], study.others[still]) > CLEAR


def _ignores_an_input(study: Study, sign: int, inputs: list[str]) -> bool:
    """A controller cannot tell why a reading is high, so it answers to every input that moves the outcome."""
    lever = sign * study.process.whitened(study.level)
    return any(_ignores(lever, study.outcome, witness, known) for _, witness, known in _witnesses(study, inputs))


def _witnesses(study: Study, inputs: list[str]) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """Each input's name, its whitened values as they reach the outcome, and those of the other controls."""
    process, names = study.process, [name for name in study.series if name != study.column]
    arrived = [process.responses[name].of(study.series[name], study.rows) for name in names]
    known = process.whitened(np.column_stack([*arrived, terms.drift(study.rows, 1)]))
    for place, name in enumerate(names):
        if name in inputs:
            yield name, known[:, place], np.delete(known, place, axis=1)


def _opposes_the_loads(study: Study, sign: int, inputs: list[str]) -> bool:
    """Whether, at a given outcome, the lever is lower the more there is of the inputs that raise the outcome.

    A loop would be indifferent to them, and one paced to a load would be higher. They are taken together, since a
    load often comes as several columns that move alike.
    """
    witnesses = [witness for _, witness, _ in _witnesses(study, inputs)]
    lever, drift = sign * study.process.whitened(study.level), study.process.whitened(terms.drift(study.rows, 1))
    each = np.column_stack([np.empty((len(lever), 0)), *witnesses])
    load = each @ coefficients(np.c_[each, lever, drift], study.outcome)[: len(witnesses)].clip(0)
    needed = _FIRM + np.sqrt(len(witnesses)) / 2  # their weights were chosen to fit
    return (
        t_statistic(study.outcome, load, np.c_[lever, drift]) > needed
        and t_statistic(lever, load, np.c_[study.outcome, drift]) < -needed
    )


def _ignores_upsets(study: Study, sign: int) -> bool:
    """Nor can it be set afresh each step while the outcome has upsets that last."""
    if abs(np.mean(study.level * _previous_level(study))) > _FORGETFUL:
        return False
    outcome = study.process.outcome
    return _ignores(sign * study.level, outcome, terms.lagged(outcome, 1)[:, 0], study.other_levels)


def _ignores(lever: np.ndarray, outcome: np.ndarray, witness: np.ndarray, known: np.ndarray) -> bool:
    """Whether `witness` moves the outcome, and the lever follows far less than it follows the outcome's other moves.

    A lever that goes the other way almost as clearly proves nothing: a dose paced to a load can outweigh that load.
    """
    moves = t_statistic(outcome, witness, known)
    witness = np.sign(moves) * witness
    return (
        abs(moves) > _FIRM
        and t_statistic(lever, outcome, np.c_[known, witness]) > 0
        and t_statistic(lever, witness, np.c_[known, outcome]) < -_FIRM
        and t_statistic(lever, witness, known) > -max(CLEAR, abs(moves) / 2)
    )


def _previous_level(study: Study) -> np.ndarray:
    return study.series[study.column][np.maximum(study.rows - 1, 0)]
