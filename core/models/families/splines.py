"""Additive splines: each column's curve is straight unless the data show that it bends.

One shared penalty, as libraries offer, pulls every curve towards flat. Here each slope and each bend has its own,
chosen by marginal likelihood (the Fellner-Schall update of Wood and Fasiolo, 2017). An input that does not matter drops
out, but a lever's slope is never shrunk: one that every refit had set to zero would pass for certainly useless.
"""

from itertools import combinations
from pathlib import Path
from typing import Self

import numpy as np

from core.models.families.learner import Inputs
from core.models.scores import independent_rows

_KNOTS = 8
_MOST_PAIRED_LEVERS = 5
_HUBER = 2.0  # residuals beyond this many standard deviations count for less
_DOUBT = 0.25  # extra evidence asked of an input's bend and of two levers acting together


class Splines:
    """Fits and predicts as a family's `Learner` does.

    `levers` marks the features that operators set, and `rising` those whose curve, if it rises, cannot turn down.
    With `columns`, the features are only those of the table.
    """

    def __init__(self, levers: np.ndarray, rising: np.ndarray, columns: np.ndarray | None = None) -> None:
        self.arrays = {"levers": levers, "rising": rising} | ({} if columns is None else {"columns": columns})

    def fit(self, inputs: Inputs, targets: np.ndarray) -> Self:
        table, target, levers = self._features(inputs), targets[:, 0], self.arrays["levers"]
        varies = np.ptp(table, axis=0) > 1e-9 * np.abs(table).max(axis=0)
        centre, spread = table.mean(axis=0), np.where(varies, table.std(axis=0), np.inf)
        scaled = (table - centre) / spread
        low, high = np.quantile(scaled, [0.02, 0.98], axis=0)
        knots = np.linspace(low, high, _KNOTS + 2)[1:-1].T
        pairs = np.array(list(combinations(np.flatnonzero(levers)[:_MOST_PAIRED_LEVERS], 2)), int).reshape(-1, 2)
        self.arrays |= {"centre": centre, "spread": spread, "knots": knots, "pairs": pairs}

        bends, products = self._terms(scaled)
        tilt = np.einsum("rf,rfk->fk", scaled, bends) / len(table)  # the straight part of a bend belongs to the slope
        design = np.hstack([scaled, (bends - scaled[:, :, None] * tilt).reshape(len(table), -1), products])
        features = len(levers)
        groups = np.repeat(
            np.arange(2 * features + len(pairs)), np.repeat([1, _KNOTS, 1], [features, features, len(pairs)])
        )
        doubt = np.r_[np.zeros(features), np.where(levers, 0, _DOUBT), np.full(len(pairs), _DOUBT)]
        level, weights = _penalised_fit(design, target, groups, doubt, np.flatnonzero(levers))

        slopes, bend_weights, pair_weights = np.split(weights, [features, features * (1 + _KNOTS)])
        slopes = slopes - (bend_weights.reshape(tilt.shape) * tilt).sum(axis=1)
        self.arrays |= {"level": np.array(level), "slopes": slopes, "bends": bend_weights, "together": pair_weights}
        if self.arrays["rising"].any():
            before = self.predict(inputs).mean()
            for feature in np.flatnonzero(self.arrays["rising"]):
                self._never_fall(int(feature))
            self.arrays["level"] += before - self.predict(inputs).mean()
        return self

    def predict(self, inputs: Inputs) -> np.ndarray:
        fitted = self.arrays
        scaled = (self._features(inputs) - fitted["centre"]) / fitted["spread"]
        bends, products = self._terms(scaled)
        curved = bends.reshape(len(scaled), -1) @ fitted["bends"]
        return (fitted["level"] + scaled @ fitted["slopes"] + curved + products @ fitted["together"])[:, None]

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        np.savez(folder / "splines.npz", allow_pickle=False, **self.arrays)

    @classmethod
    def load(cls, folder: Path) -> Self:
        with np.load(folder / "splines.npz") as stored:
            splines = cls(stored["levers"], stored["rising"])
            splines.arrays = dict(stored)
        return splines

    def _features(self, inputs: Inputs) -> np.ndarray:
        return inputs.table[:, self.arrays.get("columns", slice(None))]

    def _never_fall(self, feature: int) -> None:
        """Level any falling stretch of a curve that mostly rises, as a stray sample at its end can cause."""
        bends = self.arrays["bends"].reshape(-1, _KNOTS)
        slopes = self.arrays["slopes"][feature] - bends[feature].sum() + 2 * np.r_[0, bends[feature].cumsum()]
        if slopes.sum() > 0:
            slopes = np.maximum(slopes, 0)
            self.arrays["slopes"][feature], bends[feature] = slopes[[0, -1]].mean(), np.diff(slopes) / 2

    def _terms(self, scaled: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        first, second = self.arrays["pairs"].T
        bends = scaled[:, :, None] - self.arrays["knots"]
        return np.abs(bends, out=bends), scaled[:, first] * scaled[:, second]


def _penalised_fit(
    design: np.ndarray, target: np.ndarray, groups: np.ndarray, doubt: np.ndarray, free: np.ndarray
) -> tuple[float, np.ndarray]:
    """The intercept and weights. The `free` groups are never shrunk.

    Between rounds, upsets lose weight and the rows are recounted as independent ones.
    """
    size = target.var() + 1e-12
    variances, noise = np.full(len(doubt), 0.1 * size), 0.3 * size
    trust, rows = np.ones(len(target)), float(len(target))
    for _ in range(3):
        share = trust / trust.sum()
        centre, mean = share @ design, share @ target
        weighted = (design - centre) * np.sqrt(share * rows)[:, None]
        wanted = (target - mean) * np.sqrt(share * rows)
        gram, moments = weighted.T @ weighted, weighted.T @ wanted
        for _ in range(10):
            covariance = np.linalg.inv(gram / noise + np.diag(1 / variances[groups]))
            weights = covariance @ moments / noise
            used = np.bincount(groups, 1 - np.diag(covariance) / variances[groups])
            left = wanted @ wanted - 2 * weights @ moments + weights @ gram @ weights
            noise = max(left / max(rows - 1 - used.sum(), 1), 1e-6 * size)
            variances = np.bincount(groups, weights**2) / np.maximum(used + doubt, 1e-9) + 1e-10 * size
            variances[free] += size
        misses = target - mean - (design - centre) @ weights
        trust = np.minimum(1, _HUBER * (1.48 * np.median(np.abs(misses)) + 0.05 * size**0.5) / (np.abs(misses) + 1e-12))
        rows = max(independent_rows(misses), min(len(target), 40))
    return float(mean - centre @ weights), weights
