"""One coefficient by EconML's double machine learning, with errors that allow for time or for sites."""

from dataclasses import dataclass

import numpy as np
import sklearn
from econml.dml import LinearDML
from scipy.fft import dct
from scipy.special import stdtrit
from sklearn.linear_model import Ridge

from core.causal.finding import Interval
from core.causal.regression import JITTER, unexplained

_TRUSTED_WAVES = 14  # the classical variance counts as this many cosine waves, which is what 126 rows have


@dataclass(frozen=True)
class Fit:
    effect: float
    error: float
    freedom: float  # degrees of freedom of the error
    cause: np.ndarray  # what the controls leave of the cause, row by row
    outcome: np.ndarray  # and of the outcome
    robustness: float

    def interval(self, level: float = 0.95) -> Interval:
        margin = float(stdtrit(self.freedom, (1 + level) / 2)) * self.error
        return Interval(self.effect, self.effect - margin, self.effect + margin)


class _Nuisance(Ridge):
    def score(self, *_: object, **__: object) -> float:
        """EconML scores every fold, which nothing here reads and which warns on a fold of one row."""
        return 0.0


def fit_effect(outcome: np.ndarray, cause: np.ndarray, controls: np.ndarray, sites: np.ndarray | None) -> Fit:
    """The coefficient on `cause`. Rows are in order of time, unless `sites` numbers the site of each.

    Both nuisance models are the same, barely penalised ridge: shrinking a control would leave its confounding in.
    """
    rows = len(outcome)
    controls = np.column_stack([controls, np.zeros(rows)])  # EconML needs at least one
    ridge = _Nuisance(JITTER * rows, solver="cholesky")
    model = LinearDML(model_y=ridge, model_t=ridge, cv=_folds(rows, sites))
    with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
        model.fit(outcome, cause, W=controls, cache_values=True, inference=None)
    effect = float(model.intercept_)
    crossed_outcome, crossed_cause = model.residuals_[:2]
    own_cause, own_outcome = unexplained(controls, np.column_stack([cause, outcome])).T
    spare = max(rows - controls.shape[1] - 1, 1)

    # Cross-fitted residuals are inflated, so they only say how much worse than independent rows the errors are.
    plain = own_cause @ own_outcome / (own_cause @ own_cause)
    variance = np.sum((own_outcome - plain * own_cause) ** 2) / spare / (own_cause @ own_cause)
    misses = crossed_outcome - effect * crossed_cause
    inflation, freedom = _inflation(crossed_cause, misses, sites)
    variance *= max(inflation, 1.0)
    variance += (effect - plain) ** 2  # the luck of the folds
    resting_on = carriers(own_cause, sites)
    freedom = min(freedom, spare, freedom if sites is None else max(resting_on - 1, 1))
    robustness = float(model.robustness_value(interval_type="theta")) if misses.var() > 1e-12 else 1.0
    return Fit(effect, float(np.sqrt(variance)), freedom, own_cause, own_outcome, robustness)


def _folds(rows: int, sites: np.ndarray | None) -> list[tuple[np.ndarray, np.ndarray]]:
    """Whole sites, or unbroken runs of time, dealt in turn so that no fold has to extrapolate the drift.

    A short record can spare few rows, so it gets more folds.
    """
    count = 16 if rows < 200 else 8 if rows < 500 else 4
    fold = (np.arange(rows) * min(4 * count, 32) // rows if sites is None else sites) % count
    return [(np.flatnonzero(fold != held), np.flatnonzero(fold == held)) for held in np.unique(fold)]


def _inflation(cause: np.ndarray, misses: np.ndarray, sites: np.ndarray | None) -> tuple[float, float]:
    """The variance of the summed scores as a multiple of the classical one, and its degrees of freedom.

    Over time it is the equal-weighted cosine estimate (Lazarus, Lewis, Stock and Watson). A short record has few waves
    to judge by, so it is pooled with the classical estimate, which holds once the noise is whitened. For sites it is
    the jackknife's.
    """
    scores, classical = cause * misses, max(np.mean(misses**2) * np.sum(cause**2), 1e-300)
    if sites is None:
        waves = max(int(0.6 * len(scores) ** (2 / 3)), 4)
        ratios = len(scores) * dct(scores, norm="ortho")[1 : waves + 1] ** 2 / classical
        return float(ratios.sum() + _TRUSTED_WAVES) / (waves + _TRUSTED_WAVES), waves + _TRUSTED_WAVES
    leverage = np.bincount(sites, cause**2) / np.sum(cause**2)
    jackknife = np.sum((np.bincount(sites, scores) / np.maximum(1 - leverage, 0.01)) ** 2)
    return float(jackknife / classical), max(len(leverage) - 1, 1)


def carriers(cause: np.ndarray, sites: np.ndarray | None) -> float:
    """How many rows, or sites, of equal weight would share out the cause's variation as evenly."""
    weights = cause**2 if sites is None else np.bincount(sites, cause**2)
    return float(weights.sum() ** 2 / max(np.sum(weights**2), 1e-300))
