"""Running the pattern network."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from core.models.dense import network
from core.models.pattern.clues import clues
from core.models.recent import taken

WEIGHTS = Path(__file__).with_name("weights.npz")  # stored models build on these, so they never change


@dataclass(frozen=True)
class Pattern:
    """For each of some rows; NaN where there was no recent reading."""

    forecast: np.ndarray
    swing: np.ndarray  # the size of a usual change over the horizon
    guesses: np.ndarray  # rows x simple forecasts of the change, in swings, and lastly the network's own


def pattern(values: np.ndarray, per_hour: int, ahead: int, rows: np.ndarray) -> Pattern:
    """Forecasts for `rows` of a column with `per_hour` rows to an hour, each made `ahead` hours before."""
    padded = np.append(values, np.full(-len(values) % per_hour, np.nan))
    known = clues(padded.reshape(-1, per_hour), ahead)
    last, swing, guesses, signs = (
        taken(part.reshape(len(padded), *part.shape[2:]), rows - ahead * per_hour)
        for part in (known.last, known.swing, known.guesses, known.signs)
    )
    inputs, terms = network_inputs(np.nan_to_num(guesses), np.nan_to_num(signs))
    change = (network(WEIGHTS).predict(inputs) * terms).sum(axis=1)
    return Pattern(last + swing * change, swing, np.column_stack([guesses, change]))


def network_inputs(guesses: np.ndarray, signs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What the network reads, and the terms that it gives weights to. Their weighted sum is the change, in swings."""
    return np.column_stack([np.arcsinh(guesses), signs]), np.insert(guesses.clip(-30, 30) / 10, 0, 1, axis=1)
