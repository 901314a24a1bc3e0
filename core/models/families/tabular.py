"""Families that read one row of features and learn one target at a time. Inputs and target arrive standardised."""

import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from core.models.families.learner import Inputs, Watched
from core.models.families.registry import Settings
from core.models.families.splines import Splines
from core.sampling import evenly

Array = np.ndarray
_PENALTIES = np.logspace(-2, 4.5, 14)
_ENOUGH_ROWS = 2000  # to choose a penalty on, and for each tree of a forest
_TRUSTED = ["sklearn.tree._tree.Tree"]

warnings.filterwarnings("ignore", "Solver terminated early", ConvergenceWarning)  # SVR's work is capped on purpose


def linear(x: Array, y: Array, seed: int, huber: float = 1.0, stiffness: float = 0.0) -> Any:
    """Adaptive ridge regression with Huber's loss: upsets do not set the slopes, and idle columns fade out.

    Leave-one-out chooses too weak a penalty where neighbouring rows are alike; `stiffness` is its floor, per row,
    which gives way where the columns explain over three quarters of the variance.
    """
    from sklearn.linear_model import RidgeCV, ridge_regression

    emphasis, weights = np.ones(x.shape[1]), np.ones(len(y))
    sample = evenly(np.arange(len(y)), _ENOUGH_ROWS)
    for _ in range(2):
        scaled = x * emphasis
        model = RidgeCV(_PENALTIES).fit(scaled[sample], y[sample], weights[sample])
        unexplained = np.var(y - scaled @ model.coef_)
        penalty = max(model.alpha_, stiffness * len(y) * min(4 * unexplained, 1))
        for _ in range(3):
            miss = np.abs(y - scaled @ model.coef_ - model.intercept_) + 1e-9
            weights = np.minimum(1, huber * 1.48 * np.median(miss) / miss)
            weights /= weights.mean()
            centre, level = weights @ scaled / len(y), weights @ y / len(y)
            model.coef_ = ridge_regression(
                scaled - centre, y - level, penalty, sample_weight=weights, check_input=False
            )
            model.intercept_ = level - centre @ model.coef_
        model.coef_ = model.coef_ * emphasis
        emphasis = np.sqrt(np.abs(model.coef_) + 1e-9)
        emphasis /= emphasis.mean()
    return model


def gam(x: Array, y: Array, seed: int, columns: int = 10) -> Splines:
    """On the columns that a linear model leans on most."""
    strongest = np.argsort(-np.abs(linear(x, y, seed).coef_))[:columns]
    unmarked = np.zeros(len(strongest), bool)
    return Splines(unmarked, unmarked, strongest).fit(Inputs(x), y[:, None])


def tree(x: Array, y: Array, seed: int, leaf: int = 5, depth: int = 6) -> Any:
    """Cost-complexity pruned, as hard as suits the last quarter of the rows."""
    from sklearn.tree import DecisionTreeRegressor

    def grown(penalty: float, rows: slice) -> Any:
        model = DecisionTreeRegressor(min_samples_leaf=leaf, max_depth=depth, ccp_alpha=penalty, random_state=seed)
        return model.fit(x[rows], y[rows])

    cut = max(len(y) * 3 // 4, 1)
    errors = {p: np.abs(grown(p, slice(cut)).predict(x[cut - 1 :]) - y[cut - 1 :]).mean() for p in (0.03, 0.01, 0.002)}
    return grown(min(errors, key=errors.__getitem__), slice(None))


def forest(
    x: Array,
    y: Array,
    seed: int,
    trees: int = 0,
    leaf: int = 0,
    depth: int = 20,
    columns: float = 0.4,
    splits: str = "random",
) -> Any:
    """By default with random thresholds (extra trees): smoother, and several times quicker to grow.

    Unless the number of trees is given, a long record gets fewer, each grown on a sample of its own.
    """
    from sklearn.ensemble import ExtraTreesRegressor, RandomForestRegressor

    kind = ExtraTreesRegressor if splits == "random" else RandomForestRegressor
    if not trees and len(y) > _ENOUGH_ROWS:
        model = kind(40, min_samples_leaf=leaf or 5, bootstrap=True, max_samples=_ENOUGH_ROWS)
    else:
        model = kind(trees or 60, min_samples_leaf=leaf or int(np.clip(len(y) // 60, 2, 6)))
    return model.set_params(max_depth=depth, max_features=columns, random_state=seed).fit(x, y)


def xgboost(
    x: Array,
    y: Array,
    seed: int,
    trees: int = 120,
    rate: float = 0.06,
    depth: int = 0,
    columns: float = 0.4,
    loss: str = "absolute",
) -> Any:
    from xgboost import XGBRegressor

    return XGBRegressor(
        n_estimators=trees,
        learning_rate=rate,
        max_depth=depth or (3 if len(y) < 1500 else 5),
        colsample_bytree=columns,
        subsample=0.7,
        min_child_weight=int(np.clip(len(y) // 40, 2, 20)),
        max_bin=48,
        objective=f"reg:{loss}error",
        random_state=seed,
        n_jobs=1,
    ).fit(x, y)


def svr(
    x: Array, y: Array, seed: int, c: float = 1.0, epsilon: float = 0.1, kernel: str = "rbf", gamma: float = 0
) -> Any:
    from sklearn.svm import SVR

    return SVR(C=c, epsilon=epsilon, kernel=kernel, gamma=gamma or 0.3 / x.shape[1], max_iter=50_000).fit(x, y)


class PerTarget:
    """One estimator for each target, in XGBoost's own format, as arrays or in skops."""

    def __init__(self, family: str, settings: Settings, seed: int) -> None:
        self.family, self.settings, self.seed = family, settings, seed
        self.estimators: list[Any] = []
        self.curve: list[tuple[float, float]] = []

    def fit(self, inputs: Inputs, targets: Array, watched: Watched | None) -> None:
        make: Callable[..., Any] = globals()[self.family]
        self.estimators = [
            make(inputs.table[np.isfinite(y)], y[np.isfinite(y)], self.seed, **self.settings) for y in targets.T
        ]

    def predict(self, inputs: Inputs) -> Array:
        given = inputs if self.family == "gam" else inputs.table
        return np.column_stack([estimator.predict(given) for estimator in self.estimators])

    def save(self, folder: Path) -> None:
        if self.family == "xgboost":
            for place, estimator in enumerate(self.estimators):
                estimator.save_model(folder / f"{place:04}.ubj")
        elif self.family == "gam":
            for place, estimator in enumerate(self.estimators):
                estimator.save(folder / f"{place:04}.splines")
        else:
            import skops.io

            skops.io.dump(self.estimators, folder / "estimators.skops")

    def load(self, folder: Path) -> None:
        if self.family == "xgboost":
            from xgboost import XGBRegressor

            for path in sorted(folder.glob("*.ubj")):
                self.estimators.append(XGBRegressor(n_jobs=1))
                self.estimators[-1].load_model(path)
        elif self.family == "gam":
            self.estimators = [Splines.load(path) for path in sorted(folder.glob("*.splines"))]
        else:
            import skops.io

            self.estimators = skops.io.load(folder / "estimators.skops", trusted=_TRUSTED)
