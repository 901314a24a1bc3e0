"""Each column's typical effect on an outcome: an expectile GAM through its SHAP values, with a band for refitting."""

import contextlib
import io
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.explain.contributions import BACKGROUND_ROWS, choose_background, coalitions, contributions
from core.models.response import Response, ResponseModel
from core.models.response_history import Layout, remembered
from core.sampling import evenly

_POINTS_ON_CURVE = 41
_MODEL_RUNS = 400_000  # for one outcome; it sets how many rows of a long record are explained
_FEWEST_ROWS, _MOST_ROWS = 126, 500


@dataclass(frozen=True)
class Explanation:
    """Effects are in the outcome's unit, against `usual`. A category's rows have a `level` and no `value`."""

    background: np.ndarray
    usual: dict[str, float]
    points: pd.DataFrame  # outcome, column, value, level, effect: one SHAP value each
    curves: pd.DataFrame  # outcome, column, value, level, effect, low, high: with the 90% band


def explain(
    model: ResponseModel,
    table: pd.DataFrame,
    seed: int = 0,
    progress: Callable[[float], None] = lambda fraction: None,
) -> Explanation:
    layout = model.layout
    wanted = np.clip(_MODEL_RUNS // (coalitions(len(layout.columns)) * BACKGROUND_ROWS), _FEWEST_ROWS, _MOST_ROWS)
    measured = np.flatnonzero(table[list(model.responses)].notna().any(axis=1))
    history = model.histories(table, evenly(measured, 20 * _MOST_ROWS))
    history = history[evenly(np.flatnonzero(np.isfinite(history).all(axis=(1, 2))), wanted)]
    background = choose_background(history, seed)
    usual: dict[str, float] = {}
    points, curves = [], []
    for outcome, response in model.responses.items():
        progress(len(usual) / len(model.responses))
        found = contributions(response.predict, history, background, layout.owners)
        values = layout.decode(remembered(history, response.recipe.memory))
        usual[outcome] = found.usual
        for name, effects in zip(layout.columns, found.values.T, strict=True):
            key = "level" if name in layout.levels else "value"
            own = pd.DataFrame({key: values[name], "effect": effects})
            curve = _level_means(own) if name in layout.levels else fit_curve(own.value.to_numpy(), effects)
            curve = _with_band(curve, key, _Column(response, layout, name, values[name], found.usual))
            points.append(own.assign(outcome=outcome, column=name))
            curves.append(curve.assign(outcome=outcome, column=name))
    return Explanation(background, usual, _joined(points, "effect"), _joined(curves, "effect", "low", "high"))


def fit_curve(values: np.ndarray, effects: np.ndarray) -> pd.DataFrame:
    """`value`, `effect` and its standard `error`. As in the cooling-tower paper, points beyond 3 SD are dropped."""
    from pygam import ExpectileGAM, s

    kept = np.abs(values - values.mean()) <= 3 * values.std()
    if len(np.unique(values[kept])) > 1:
        values, effects = values[kept], effects[kept]
    distinct, size = len(np.unique(values.round(9))), effects.std()
    if distinct < 5 or size < 1e-12:
        return _level_means(pd.DataFrame({"level": values.round(9), "effect": effects})).rename(
            columns={"level": "value"}
        )
    grid = np.linspace(values.min(), values.max(), _POINTS_ON_CURVE)
    with contextlib.redirect_stdout(io.StringIO()):  # pygam prints its notes, which would spoil CSV
        gam = ExpectileGAM(s(0, n_splines=min(distinct, 12)), expectile=0.5).fit(values, effects / size)
    low, high = gam.confidence_intervals(grid, width=0.683).T * size
    return pd.DataFrame({"value": grid, "effect": gam.predict(grid) * size, "error": (high - low) / 2})


def importance(points: pd.DataFrame, outcome: str) -> pd.Series:
    """Each column's mean absolute SHAP value, largest first."""
    own = points[points.outcome == outcome]
    return own.effect.abs().groupby(own.column).mean().sort_values(ascending=False)


def _level_means(points: pd.DataFrame) -> pd.DataFrame:
    return points.groupby("level", as_index=False).effect.agg(effect="mean", error="sem").fillna({"error": 0})


@dataclass(frozen=True)
class _Column:
    response: Response
    layout: Layout
    name: str
    values: pd.Series
    usual: float


def _with_band(curve: pd.DataFrame, key: str, column: _Column) -> pd.DataFrame:
    """The band joins the curve's own error with how far the model's answer moves when it is refitted."""
    refits, scale = column.response.refits, column.response.recipe.scale
    centre = refits.shift(column.name, column.values, column.layout).mean(axis=1, keepdims=True)
    moves = np.linalg.norm(refits.shift(column.name, curve[key], column.layout) - centre, axis=0)
    if scale.logs:
        moves = moves * np.abs(column.usual + curve.effect + scale.shift)
    half = refits.quantile(0.95) * np.hypot(moves, curve.error)
    return curve.assign(low=curve.effect - half, high=curve.effect + half)


def _joined(parts: list[pd.DataFrame], *numbers: str) -> pd.DataFrame:
    joined = pd.concat(parts, ignore_index=True).reindex(columns=["outcome", "column", "value", "level", *numbers])
    return joined.assign(level=joined.level.astype("str").fillna(""))
