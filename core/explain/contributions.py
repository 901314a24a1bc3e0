"""SHAP values: each column's share of a prediction, in the outcome's unit, for a model of any family."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

BACKGROUND_ROWS = 16
_BATCH = 300_000  # numbers handed to the model at once; more would not stay in the processor's cache
_SEEDING = threading.Lock()


@dataclass(frozen=True)
class Contributions:
    usual: float  # the mean prediction over the background
    values: np.ndarray  # [rows, columns]; a row's sum plus `usual` is its prediction


def contributions(
    predict: Callable[[np.ndarray], np.ndarray], rows: np.ndarray, background: np.ndarray, owners: np.ndarray
) -> Contributions:
    """Explain `predict` on histories [rows, blocks, channels]. `owners` gives the column that each channel belongs to.

    The explainer plays its game on one switch per column, and sees every row as another output of that game. So a
    column's whole history is masked together, coalitions are drawn once, and the model runs on large batches.
    """
    import shap

    columns = int(owners.max()) + 1
    rows_per_batch = max(_BATCH // background.size, 1)

    def worth(switches: np.ndarray) -> np.ndarray:
        kept = switches[:, owners].astype(bool)
        coalition, row = np.divmod(np.arange(len(kept) * len(rows)), len(rows))
        means = []
        for start in range(0, len(row), rows_per_batch):
            part = slice(start, start + rows_per_batch)
            mixed = np.where(kept[coalition[part], None, None, :], rows[row[part], None], background)
            means.append(predict(mixed.reshape(-1, *rows.shape[1:])).reshape(-1, len(background)).mean(axis=1))
        return np.concatenate(means).reshape(len(kept), len(rows)).astype(float)

    explainer = shap.KernelExplainer(worth, np.zeros((1, columns)))
    with _seeded():
        values = explainer.shap_values(np.ones(columns), nsamples=coalitions(columns), l1_reg=False, silent=True)
    return Contributions(float(np.ravel(explainer.expected_value)[0]), values.reshape(columns, len(rows)).T)


def coalitions(columns: int) -> int:
    """Just enough for the explainer to try each column alone and each left out, and to sample the rest."""
    sizes = np.arange(1, max(columns, 2))
    weights = 1 / (sizes * (max(columns, 2) - sizes))
    return 2 * int(np.ceil(columns * weights.sum() / (2 * weights[0]))) + 2


def choose_background(history: np.ndarray, seed: int) -> np.ndarray:
    """A few real rows that stand for all: of many draws, the one whose means and spreads come closest."""
    if len(history) <= BACKGROUND_ROWS:
        return history
    present = history[:, 0]
    scaled = (present - present.mean(axis=0)) / np.maximum(present.std(axis=0), 1e-12)
    random = np.random.default_rng(seed)
    draws = np.array([random.choice(len(history), BACKGROUND_ROWS, replace=False) for _ in range(500)])
    drawn = scaled[draws]
    return history[draws[(drawn.mean(axis=1) ** 2 + (drawn.std(axis=1) - 1) ** 2).sum(axis=1).argmin()]]


@contextmanager
def _seeded() -> Iterator[None]:
    """shap draws from NumPy's global generator, which is put back afterwards."""
    with _SEEDING:
        state = np.random.get_state()
        np.random.seed(0)
        try:
            yield
        finally:
            np.random.set_state(state)
