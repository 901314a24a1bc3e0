"""Checks of single values: missing-value codes, impossible values, and zeros that stand for missing."""

import numpy as np

from core.plant import Column
from core.quality.series import Series, resolution, sampled

NEGATIVE_CODES = (
    -999.0, -999.9, -999.99, -999.25, -6999.0, -7999.0, -9999.0, -9999.9, -9999.99, -99999.0, -999999.0, -32767.0,
    -32768.0,
)  # fmt: skip
LARGE_CODES = (9999.0, 9999.9, 9999.99, 99999.0, 999999.0, 9999999.0, 32767.0, 65535.0)
_SMALL_CODES = (-99.0, -99.9, -99.99, 999.0, 999.9, 999.99)
_OVERFLOW = 1e15

PH = ("pH", "make-up pH", "basin pH")
NEVER_ZERO = (*PH, "cycles", "conductivity", "TDS", "chloride", "calcium", "alkalinity", "silica", "area")
OFTEN_ZERO = ("dose", "rain", "runoff", "land use", "impervious", "temperature")


def possible_range(column: Column) -> tuple[float, float]:
    """The described range, else what the column's meaning allows. Flows can run backwards."""
    if column.range:
        return column.range
    if column.means in PH:
        return 0, 14
    return (-np.inf, np.inf) if column.means in (None, "temperature", "flow") else (0, np.inf)


def impossible(series: Series) -> np.ndarray:
    low, high = possible_range(series.column)
    return (series.value < low) | (series.value > high)


def certain_codes(series: Series) -> np.ndarray:
    """Codes that need no context. A described range that holds such a value makes it a reading."""
    coded = np.isin(series.value, NEGATIVE_CODES) | (np.abs(series.value) >= _OVERFLOW)
    return coded & impossible(series) if series.column.range else coded


def codes(series: Series) -> np.ndarray:
    """Missing-value codes. 9999 is a reading in a column that often comes near it."""
    doubtful = np.isin(series.value, (*NEGATIVE_CODES, *LARGE_CODES, *_SMALL_CODES))
    overflow = np.abs(series.value) >= _OVERFLOW
    others = np.abs(series.value[~doubtful & ~overflow])
    if not doubtful.any() or not len(others):
        return certain_codes(series)
    far = np.abs(series.value) > 2 * np.quantile(sampled(others), 0.99)
    wrong_sign = (series.value < 0) & (np.mean(series.value[~doubtful] < 0) < 0.01)
    return overflow | doubtful & (far | wrong_sign)


def false_zeros(series: Series) -> np.ndarray:
    """Zeros in a column that cannot be zero, or whose other readings never come near it."""
    zero = series.value == 0
    column, others = series.column, series.value[~zero]
    if column.means in NEVER_ZERO or not zero.any():
        return zero
    if rests_at_zero(series) or len(others) < 8:
        return np.zeros_like(zero)
    sampled_quality = column.means == "concentration" or column.role == "outcome"
    # Pumps and blowers do stop, so their zeros are doubted only if that hardly ever happens.
    most = 1.0 if sampled_quality else 0.03 if column.means == "flow" or column.role == "lever" else 0.2
    return zero & (zero.mean() <= most and _clear_of_zero(others))


def rests_at_zero(series: Series) -> bool:
    return series.column.means in OFTEN_ZERO or series.column.totaliser or series.is_setting


def _clear_of_zero(values: np.ndarray) -> bool:
    low, high = np.quantile(sampled(values), [0.02, 0.9])
    return bool(low > 0.1 * high and low > 2.5 * resolution(values))
