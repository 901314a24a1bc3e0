"""Scores of predictions, and whether a difference between two models is more than noise."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

_BLOCKS = 12


@dataclass(frozen=True)
class Metrics:
    results: int
    mae: float
    rmse: float
    mape: float | None  # %; None where results come too near zero for it to mean anything
    r2: float | None  # 1 - SSE/SST
    skill: float | None  # the share of the naive rule's absolute error that is removed


@dataclass(frozen=True)
class Score:
    """One line of the leaderboard."""

    outcome: str
    horizon: str
    model: str
    validation: Metrics
    test: Metrics | None
    beats_naive: bool  # by more than noise, over validation and test together
    near_best: bool  # within noise of the best in validation
    fit_seconds: float
    predict_seconds: float


def metrics(predicted: np.ndarray, measured: np.ndarray, naive: np.ndarray) -> Metrics | None:
    both = np.isfinite(predicted) & np.isfinite(measured)
    if not both.any():
        return None
    truth, miss = measured[both], np.abs(predicted - measured)[both]
    clear = np.abs(truth) > 0.01 * np.abs(truth).mean()
    naive_miss = np.abs(naive[both] - truth).mean()
    return Metrics(
        results=len(truth),
        mae=float(miss.mean()),
        rmse=float(np.sqrt((miss**2).mean())),
        mape=float(100 * (miss[clear] / np.abs(truth[clear])).mean()) if clear.mean() > 0.95 else None,
        r2=float(1 - (miss**2).mean() / truth.var()) if np.ptp(truth) else None,
        skill=float(1 - miss.mean() / naive_miss) if naive_miss > 0 else None,
    )


def clearly_better(
    one: np.ndarray, other: np.ndarray, measured: np.ndarray, groups: np.ndarray | None = None, level: float = 0.95
) -> bool:
    """Whether `one` has the smaller absolute error by more than noise.

    Neighbouring errors are alike, so this is a one-sided t test on the totals of whole sites, or of stretches of time.
    """
    from scipy.special import stdtrit

    gain = np.abs(other - measured) - np.abs(one - measured)
    both = np.isfinite(gain)
    blocks = np.arange(both.sum()) * _BLOCKS // max(both.sum(), 1) if groups is None else groups[both]
    totals = pd.Series(gain[both]).groupby(blocks).sum()
    return len(totals) > 2 and bool(totals.mean() > stdtrit(len(totals) - 1, level) * totals.sem())


def independent_rows(errors: np.ndarray) -> float:
    """How many independent values a series is worth, by its correlation from one to the next."""
    likeness = np.clip(errors[1:] @ errors[:-1] / (errors @ errors + 1e-12), 0, 0.99)
    return float(len(errors) * (1 - likeness) / (1 + likeness))
