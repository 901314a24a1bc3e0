"""Signs that a controller turns a lever up within the step of a high reading, or that none does."""

from dataclasses import dataclass

import numpy as np

from core.causal import terms
from core.causal.regression import coefficients, t_statistic, unexplained
from core.causal.study import Study

CLEAR = 2.0  # a t statistic
_FIRM = 3.5
_FORGETFUL = 0.2  # the autocorrelation of a lever that is set afresh each step
_MOST_UNMATCHED = 0.2  # of the outcome's variance, for a lever that copies it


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


def follows_readings(study: Study, sign: int) -> float:
    """A t statistic. Upsets last, so even a fast controller tends to move after a high reading."""
    if study.sites is not None:
        return 0.0
    before, last_reading = _previous_level(study), terms.lagged(study.process.outcome, 1)[:, 0]
    others = [terms.windows(values, study.rows, 1) for name, values in study.series.items() if name != study.column]
    return sign * t_statistic(study.level, last_reading, np.column_stack([before, *others]))


def ignores_upsets(study: Study, sign: int) -> bool:
    """Whether the lever is set afresh each step, as by lot, while the outcome has upsets that last. No loop can."""
    lever, outcome, others = sign * study.level, study.process.outcome, study.other_levels
    if study.sites is not None or abs(np.mean(study.level * _previous_level(study))) > _FORGETFUL:
        return False
    last = terms.lagged(outcome, 1)[:, 0]
    return (
        t_statistic(outcome, last, others) > _FIRM
        and t_statistic(lever, last, np.c_[others, outcome]) < -_FIRM
        and abs(t_statistic(lever, last, others)) < CLEAR
    )


def _previous_level(study: Study) -> np.ndarray:
    return study.series[study.column][np.maximum(study.rows - 1, 0)]


def mirrors(study: Study) -> bool:
    """Whether the lever copies the outcome of its own step, as a fast controller does.

    It then matches the outcome closely and leaves the inputs nothing to explain, though it may follow them.
    """
    lever, outcome, others = study.level, study.process.outcome, study.other_levels
    match = np.corrcoef(lever, outcome)[0, 1]
    unmatched = 1 - match**2
    if unexplained(np.column_stack([others, lever]), outcome).var() < 0.8 * unmatched - 1e-6:
        return False
    follows_inputs = unexplained(others, lever).var() < 0.85 * lever.var()
    wanders = np.diff(lever).var() < 1.4 * lever.var() and np.mean(np.diff(lever) != 0) > 0.5
    return bool((unmatched < _MOST_UNMATCHED and follows_inputs) or (match > 0.975 and wanders))
