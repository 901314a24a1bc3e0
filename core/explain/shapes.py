"""A curve's shape in words: which way it goes, and where it levels off or turns."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from core.plant import Plant
from core.text import number, quantity

_FLAT = 0.3  # a stretch is level where its slope is under this share of the other's
_BENT = 0.6  # and gentler where it is under this share
_SMALL = 0.25  # of the curve's span: the most that a level stretch may move
_NEGLIGIBLE = 0.05  # of the outcome's standard deviation
_EDGE = 0.03  # of the points at each end, too few to describe

Kind = Literal["unclear", "steady", "slows", "levels off", "steepens", "sets in", "turns", "uneven"]


@dataclass(frozen=True)
class Shape:
    kind: Kind
    rises: bool = False  # at first, or once it sets in
    at: float | None = None


def shape_of(curve: pd.DataFrame) -> Shape:
    """The shape of a curve (`value`, `effect`, `low`, `high`). No bend is named if a straight line fits in the band."""
    x, effect, low, high = (curve[name].to_numpy() for name in ("value", "effect", "low", "high"))
    if low.max() <= high.min():
        return Shape("unclear")
    rises, span = bool(effect[-1] > effect[0]), np.ptp(effect)
    if _may_be_straight(x, low, high):
        return Shape("steady", rises)
    for sign, top in ((1, effect.argmax()), (-1, effect.argmin())):
        falls = sign * (effect[top] - effect[[0, -1]])
        if (falls > np.maximum((high - low)[[0, -1]] / 2, 0.2 * span)).all():
            return Shape("turns", sign > 0, float(x[top]))
    if np.abs(np.diff(effect)).sum() > 1.8 * span:
        return Shape("uneven", rises)
    knee, first, second = _two_lines(x, effect)
    eases = abs(second) < abs(first)
    gentle, steep, stretch = (second, first, x >= knee) if eases else (first, second, x <= knee)
    if gentle / steep < _FLAT and np.ptp(effect[stretch]) <= _SMALL * span:
        return Shape("levels off" if eases else "sets in", steep > 0, knee)
    if 0 < gentle / steep < _BENT:
        return Shape("slows" if eases else "steepens", steep > 0, knee)
    return Shape("steady" if gentle / steep > 0 else "uneven", rises)


def well_known(curve: pd.DataFrame, values: pd.Series) -> pd.DataFrame:
    """The stretch of a curve where most of its `values` lie."""
    inner = curve[curve.value.between(*values.quantile([_EDGE, 1 - _EDGE]))]
    return inner if len(inner) >= 8 else curve


def shape_text(
    curve: pd.DataFrame, points: pd.DataFrame, plant: Plant, column: str, outcome: str, spread: float
) -> str:
    """`spread` is the outcome's standard deviation."""
    what, lever, unit = plant.label(outcome), plant.label(column), plant.unit(column)
    is_text = plant.columns[column].is_text
    curve = curve if is_text else well_known(curve, points.value)
    if curve.low.max() <= curve.high.min() or np.ptp(curve.effect) < _NEGLIGIBLE * spread:
        return f"{lever} has no clear effect on {what} in this model."
    span = quantity(np.ptp(curve.effect), plant.unit(outcome), 2)
    if is_text:
        lowest, highest = curve.level[curve.effect.idxmin()], curve.level[curve.effect.idxmax()]
        return f"{what} is lowest with {lever} {lowest}, and {span} higher with {highest}."
    shape = shape_of(curve)
    goes, back = ("rises", "falls") if shape.rises else ("falls", "rises")
    at = quantity(shape.at, unit, 2)
    said = {
        "steady": f"{what} {goes} as {lever} goes up",
        "slows": f"{what} {goes} as {lever} goes up, more slowly above about {at}",
        "levels off": f"{what} {goes} as {lever} goes up, and levels off near {at}",
        "steepens": f"{what} {goes} as {lever} goes up, faster above about {at}",
        "sets in": f"{what} changes little until {lever} is near {at}, and then {goes}",
        "turns": f"{what} {goes} as {lever} goes up to about {at}, and then {back}",
        "uneven": f"{what} moves both ways as {lever} goes up",
    }[shape.kind]
    ends = f"{number(curve.value.min())} to {quantity(curve.value.max(), unit)}"
    return f"{said}. From {ends}, where most readings lie, the curve spans {span}."


def _may_be_straight(x: np.ndarray, low: np.ndarray, high: np.ndarray) -> bool:
    """Whether one slope suits the band between every two points."""
    left, right = np.triu_indices(len(x), 1)
    run = x[right] - x[left]
    return bool(((low[right] - high[left]) / run).max() <= ((high[right] - low[left]) / run).min() + 1e-12)


def _two_lines(x: np.ndarray, y: np.ndarray) -> tuple[float, float, float]:
    """The knee and the two slopes of the broken line that fits best."""
    fits, margin = [], max(len(x) // 6, 1)
    for knee in x[margin:-margin]:
        design = np.column_stack([np.ones_like(x), np.minimum(x - knee, 0), np.maximum(x - knee, 0)])
        weights = np.linalg.lstsq(design, y)[0]
        fits.append((((y - design @ weights) ** 2).sum(), float(knee), float(weights[1]), float(weights[2])))
    return min(fits)[1:]
