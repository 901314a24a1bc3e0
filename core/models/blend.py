"""The blend: several models and two simple rules, with weights that follow their recent errors."""

import numpy as np

from core.models.clock import Hindsight

BEATS = 80  # of errors that the weights follow
_TRUST = 0.4
_KEENNESS = 4  # a member loses about half of its weight for erring 20% more than usual, and for 20% more than the rest
_TRIM = 0.2  # of the weight, dropped from each end, so that one wild member cannot throw the result
_EVENNESS = 0.6
_LEAST_WEIGHT = 0.02
_PATIENCE = 3  # the t statistic at which a head start has lost two fifths


def stack(errors: np.ndarray, head_starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From rows x members of out-of-fold errors: weights that minimise the absolute error, and each one's usual error.

    The weights are not negative, sum to 1, and are drawn towards being equal. A member's head start is a share that
    it gets on top, and that fades as its errors prove larger than the blend's.
    """
    from scipy.optimize import nnls

    errors, count = errors[np.isfinite(errors).all(axis=1)], errors.shape[1]
    if not errors.any():
        return np.full(count, 1 / count), np.ones(count)
    usual = np.maximum(np.abs(errors).mean(axis=0), 1e-6 * np.abs(errors).mean())
    scaled, emphasis = errors / usual.min(), np.ones(len(errors))
    for _ in range(6):
        rows = [scaled * np.sqrt(emphasis / emphasis.sum())[:, None], _EVENNESS * np.eye(count), np.full(count, 100.0)]
        weights = nnls(np.vstack(rows), np.append(np.zeros(len(errors) + count), 100.0), maxiter=1000)[0]
        emphasis = 1 / np.maximum(np.abs(scaled @ weights), 0.1)
    weights[weights < _LEAST_WEIGHT * weights.sum()] = 0
    weights /= weights.sum()
    excess = np.abs(scaled) - np.abs(scaled @ weights)[:, None]
    against = np.maximum(excess.mean(axis=0), 0) * np.sqrt(len(errors)) / (excess.std(axis=0) + 1e-12)
    head_starts = head_starts * np.exp(-((against / _PATIENCE) ** 2) / 2)
    return head_starts + (1 - head_starts.sum()) * weights, usual


def blended(
    members: np.ndarray, measured: np.ndarray, weights: np.ndarray, usual: np.ndarray, known: Hindsight
) -> np.ndarray:
    """One prediction from rows x members. A row's weights depend only on errors that were known in time."""
    if members.shape[1] == 1:
        return members[:, 0]
    recent = known.recent(np.abs(members - measured[:, None]), usual, BEATS, _TRUST)
    now = weights * (recent / usual * recent / usual.min()) ** -_KEENNESS
    order = np.argsort(members, axis=1)
    ranked, shares = np.take_along_axis(members, order, 1), np.take_along_axis(now / now.sum(1)[:, None], order, 1)
    kept = np.diff(shares.cumsum(axis=1).clip(_TRIM, 1 - _TRIM), axis=1, prepend=_TRIM)
    return (kept * ranked).sum(axis=1) / kept.sum(axis=1)
