"""Least squares that tolerates repeated columns, for choosing terms and for checks."""

import numpy as np
import pandas as pd
from scipy.linalg import cholesky, solve_triangular

JITTER = 1e-8  # ridge penalty per row, on terms of about unit size


def coefficients(terms: np.ndarray, target: np.ndarray) -> np.ndarray:
    return np.linalg.solve(terms.T @ terms + JITTER * len(terms) * np.eye(terms.shape[1]), terms.T @ target)


def unexplained(terms: np.ndarray, target: np.ndarray) -> np.ndarray:
    """What is left of `target`, a vector or columns, after `terms` and a constant."""
    terms, target = terms - terms.mean(axis=0), target - target.mean(axis=0)
    return target - terms @ coefficients(terms, target)


def from_site_mean(values: np.ndarray, sites: np.ndarray) -> np.ndarray:
    """How far `values`, a vector or columns, lie from the mean at their site."""
    return values - pd.DataFrame(values).groupby(sites).transform("mean").to_numpy().reshape(values.shape)


def nested_errors(gram: np.ndarray, rows: int) -> np.ndarray:
    """From the cross-products of terms and, last, a target: its squared error after the first 0, 1, 2, ... terms."""
    factor = cholesky(gram[:-1, :-1] + JITTER * rows * np.eye(len(gram) - 1), lower=True, check_finite=False)
    gains = solve_triangular(factor, gram[:-1, -1], lower=True, check_finite=False) ** 2
    return np.maximum(gram[-1, -1] - np.r_[0.0, np.cumsum(gains)], JITTER * rows)


def worthwhile(errors: np.ndarray, rows: int, before: int, price: float) -> int:
    """How many of some nested terms earn `price` each, in deviance, after `before` others. Few rows raise the price."""
    counts = np.arange(len(errors))
    spare = rows - before - counts
    score = (rows - before) * np.log(errors) + price * counts * (rows - before) / np.maximum(spare - 1, 1)
    return int(np.argmin(np.where((counts == 0) | (spare > 0.6 * rows), score, np.inf)))


def t_statistic(target: np.ndarray, term: np.ndarray, known: np.ndarray) -> float:
    """Of `term` beside the `known` ones, by the larger of the classical and White's error; 0 if it repeats them."""
    own, left = unexplained(known, np.column_stack([term, target])).T
    rows, size = len(own), own @ own
    if size < 1e-4 * rows:
        return 0.0
    slope = own @ left / size
    squares = (left - slope * own) ** 2
    variance = max(squares.sum(), rows * (own**2 @ squares) / size) / size / max(rows - known.shape[1] - 2, 1)
    return float(slope / np.sqrt(variance + 1e-18))
