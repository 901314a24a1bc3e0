"""Weighted means of the recent past. Each forgets entirely after `REACH` spans, so a bounded window reproduces it."""

import math

import numpy as np
import pandas as pd

REACH = 3


def reach(span: float) -> int:
    """How many rows, the present one included, a mean of this span reads."""
    return math.ceil(REACH * span)


def taken(values: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """`values[rows]`, with NaN for rows before the first."""
    picked = values[np.maximum(rows, 0)].astype(float)
    picked[rows < 0] = np.nan
    return picked


def recent_sum(values: np.ndarray, span: float) -> np.ndarray:
    """Down the first axis, the sum in which the present row weighs 1 and older ones exponentially less. NaN adds 0."""
    share, rows = 2 / (span + 1), reach(span)
    flat = values.reshape(len(values), -1)
    flat = np.vstack([np.zeros(flat.shape[1]), np.where(np.isnan(flat), 0, flat)])
    from_zero = pd.DataFrame(flat, copy=False)
    endless = from_zero.ewm(alpha=share, adjust=False).mean().to_numpy()[1:] / share
    endless[rows:] -= (1 - share) ** rows * endless[:-rows]
    return endless.reshape(values.shape)


def recent_mean(values: np.ndarray, span: float) -> np.ndarray:
    """The exponentially weighted mean of the values within reach; NaN where there is none."""
    total, weight = recent_sum(np.column_stack([values, np.isfinite(values)]), span).T
    return total / np.where(weight > 1e-6, weight, np.nan)
