"""Thinning a long record."""

import numpy as np


def evenly(rows: np.ndarray, most: int) -> np.ndarray:
    """At most `most` of `rows`, spread evenly but on no fixed stride, which could keep to one time of day."""
    if len(rows) <= most:
        return rows
    edges = np.linspace(0, len(rows), most + 1).astype(int)
    return rows[np.random.default_rng(0).integers(edges[:-1], edges[1:])]
