"""A regression whose errors drift: the drivers explain what they can, and the newest results tell the rest.

It is a Gaussian process. Each slope, each bend and each of three speeds of drift has its own variance, chosen by
marginal likelihood, so a steady tower gets a plain regression, and a wandering works one that follows its level.
"""

from pathlib import Path

import numpy as np

from core.models.families.learner import History, Inputs, Watched
from core.models.recent import taken

Array = np.ndarray
_MEMORIES = np.array([1.5, 6, 40])  # of the drifts, in usual gaps between results
_FOLLOWED = 24  # results that tell where the drifts stand
_MOST_RESULTS = 500  # it learns from the latest
_BENT, _KNOTS, _WIDTH = 5, np.linspace(-3, 3, 7), 1.5  # the strongest drivers may bend, by bumps; in SDs
_MINOR = {"category": 0.02, "calendar": 0.005, "outcome": 0.005}  # first guesses of the variance that each explains
_FURTHEST = 5  # SDs
_TAILS = 4  # Student's degrees of freedom
_ROUNDS = 4
_DOUBT = 0.5  # the weight of a variance's first guess, in fitted terms


class Drifting:
    """An engine for one target. Its inputs must carry a `History`."""

    def __init__(self) -> None:
        self.arrays: dict[str, Array] = {}
        self.curve: list[tuple[float, float]] = []

    def fit(self, inputs: Inputs, targets: Array, watched: Watched | None) -> None:
        inputs, target = inputs[-_MOST_RESULTS:], targets[-_MOST_RESULTS:, 0]
        history = _history(inputs)
        drifts = np.exp(-np.abs(history.at[:, None] - history.at) / _MEMORIES[:, None, None])
        newest = inputs.table[:, history.kinds == "newest"]
        drivers, evidence = newest.shape[1], _Evidence(drifts, target)
        self.arrays = {"slopes": np.zeros(0), "bent": np.zeros(0, int)}
        evidence.expect([*[0.1 / max(drivers, 1)] * drivers, 0.3, *_MINOR.values()])
        slopes = evidence.weights(self._terms(inputs.table, history.kinds))[:drivers]

        strength = np.abs(slopes) + 1e-9
        bent = np.argsort(-strength)[:_BENT]
        self.arrays = {"slopes": slopes / (np.std(newest @ slopes) + 1e-9), "bent": bent}
        evidence.expect([*0.03 * strength[bent] / strength.sum(), *([0.01] if drivers else [])])
        weights = evidence.weights(self._terms(inputs.table, history.kinds))
        self.arrays |= {"weights": weights, "variances": evidence.of_errors, "miss": np.array(evidence.miss)}

    def predict(self, inputs: Inputs) -> Array:
        history = _history(inputs)
        needed, newest = np.unique(history.newest, return_inverse=True)
        errors = history.results - self._explained(history.table, history.kinds)
        times, errors = (np.append(each, np.nan) for each in (history.times, errors))  # there may be no result at all
        drifts = self._drifts(times, errors, needed, history.reach)[newest]
        age = (history.at - taken(times, history.newest))[:, None]
        left = np.where(age <= history.reach, np.exp(-age / _MEMORIES), 0)
        return (self._explained(inputs.table, history.kinds) + (drifts * left).sum(axis=1))[:, None]

    def save(self, folder: Path) -> None:
        np.savez(folder / "drifting.npz", allow_pickle=False, **self.arrays)

    def load(self, folder: Path) -> None:
        with np.load(folder / "drifting.npz") as stored:
            self.arrays = dict(stored)

    def _explained(self, table: Array, kinds: Array) -> Array:
        return np.hstack(self._terms(table, kinds)) @ self.arrays["weights"]

    def _terms(self, table: Array, kinds: Array) -> list[Array]:
        """Groups of terms that share a variance.

        The bends and the last, which is the drivers' recent pull on a slow basin, need the slopes of a straight fit.
        """
        table, slopes = table.clip(-_FURTHEST, _FURTHEST), self.arrays["slopes"]
        newest = table[:, kinds == "newest"]
        return [
            *newest.T[:, :, None],
            np.ones((len(table), 1)),
            *(table[:, kinds == kind] / np.sqrt(max(np.sum(kinds == kind), 1)) for kind in _MINOR),
            *(np.exp(-(((newest[:, [driver]] - _KNOTS) / _WIDTH) ** 2)) for driver in self.arrays["bent"]),
            *([table[:, kinds == "recent mean"] @ slopes[:, None]] if len(slopes) else []),
        ]

    def _drifts(self, times: Array, errors: Array, results: Array, reach: float) -> Array:
        """Where each drift stood after each of these results: a Kalman filter on the errors just before."""
        (*sizes, noise), miss = self.arrays["variances"], self.arrays["miss"]
        steps = results[:, None] - np.arange(_FOLLOWED)[::-1]
        times, errors = taken(times, steps), taken(errors, steps)
        heard, gaps = times[:, -1:] - times <= reach, np.nan_to_num(np.diff(times, prepend=times[:, :1]))
        shift = _lasting_shift(np.ma.masked_array(errors, ~heard), 4 * sum(sizes) + miss**2)
        mean, doubt = np.zeros((len(results), len(sizes))), np.diag(sizes)
        for gap, error, counts in zip(gaps.T, np.nan_to_num(errors).T - shift, heard.T, strict=True):
            kept = np.exp(-gap[:, None] / _MEMORIES)
            mean, doubt = mean * kept, (doubt - np.diag(sizes)) * kept[:, :, None] * kept[:, None] + np.diag(sizes)
            surprise, shared = error - mean.sum(axis=1), doubt.sum(axis=2)
            unsure = shared.sum(axis=1)
            gain = shared * (counts / (unsure + noise / _trust(surprise, np.sqrt(miss**2 + unsure))))[:, None]
            mean, doubt = mean + gain * surprise[:, None], doubt - gain[:, :, None] * shared[:, None]
        mean[:, -1] += shift
        return mean


class _Evidence:
    """The variances that the results support, by MacKay's update, drawn a little towards the first guesses."""

    def __init__(self, drifts: Array, target: Array) -> None:
        self.drifts, self.target, self.trust, self.miss = drifts, target, np.ones(len(target)), 1.0
        self.guesses = self.of_terms = np.zeros(0)
        self.error_guesses = self.of_errors = np.array([*[0.05] * len(drifts), 0.3])  # the drifts, and the noise

    def expect(self, guesses: list[float]) -> None:
        """Add groups of terms, with first guesses of their variances."""
        self.guesses, self.of_terms = np.r_[self.guesses, guesses], np.r_[self.of_terms, guesses]

    def weights(self, terms: list[Array]) -> Array:
        """The most likely weight of each term. Between rounds, the variances are updated and upsets lose trust."""
        design, groups = np.hstack(terms), np.repeat(np.arange(len(terms)), [group.shape[1] for group in terms])
        for _ in range(_ROUNDS):
            each, kernels = self.of_terms[groups], np.array([*self.drifts, np.diag(1 / self.trust)])
            precision = np.linalg.inv((design * each) @ design.T + np.tensordot(self.of_errors, kernels, 1))
            pull = precision @ self.target
            weights, used = each * (pull @ design), each * (precision @ design * design).sum(axis=0)
            explained, used = (np.bincount(groups, part, len(terms)) for part in (weights**2, used))
            self.of_terms = _updated(self.of_terms, self.guesses, explained, used)
            explained = self.of_errors**2 * (kernels @ pull @ pull)
            used = self.of_errors * np.tensordot(kernels, precision, 2)
            self.of_errors = _updated(self.of_errors, self.error_guesses, explained, used)
            left_out = pull / np.diag(precision)
            self.miss = 1.48 * float(np.median(np.abs(left_out))) + 1e-3
            self.trust = _trust(left_out, self.miss)
        return weights


def _updated(variances: Array, guesses: Array, explained: Array, used: Array) -> Array:
    ratio = np.sqrt(variances / guesses)
    return (explained + _DOUBT * guesses * ratio) / (used + _DOUBT * ratio)


def _lasting_shift(errors: Array, usual_square: float) -> Array:
    """Each row's median, where it is further out than drift would go. The filter would take it for a run of upsets."""
    level = np.ma.filled(np.ma.median(errors, axis=1), 0)
    return level**5 / (level**4 + usual_square**2)


def _trust(misses: Array, usual: Array | float) -> Array:
    """An upset counts for less, as under Student's t."""
    return np.minimum(1, (_TAILS + 1) / (_TAILS + (misses / usual) ** 2))


def _history(inputs: Inputs) -> History:
    if inputs.history is None:
        raise ValueError("a drifting regression needs the earlier results")
    return inputs.history
