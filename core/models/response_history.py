"""What the response model sees: the recent history of each lever and input, and how long an outcome remembers it.

A history is an array [rows, blocks, channels]. A block is the mean over a run of past steps, newest first, and older
blocks are longer. A channel is a numeric column, or one level of a category.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from core.models.design import are_events
from core.models.scores import independent_rows
from core.plant import Plant

Setting = float | str
Settings = Mapping[str, Setting]

OTHER = "(any other)"  # the level that stands for all rare ones
_MOST_LEVELS = 12
_MOST_BLOCKS = 10
_GAIN_FOR_MEMORY, _GAIN_FOR_OWN_MEMORY = 3.0, 14.0  # in chi-squared units


@dataclass(frozen=True)
class Layout:
    columns: tuple[str, ...]
    levels: dict[str, tuple[str, ...]]  # of the columns that are categories
    edges: tuple[int, ...]  # block b holds the steps that are edges[b] to edges[b + 1] - 1 old

    @property
    def window(self) -> int:
        return self.edges[-1]

    @cached_property
    def owners(self) -> np.ndarray:
        """For each channel, the place of its column."""
        widths = [len(self.levels.get(name, "1")) for name in self.columns]
        return np.repeat(np.arange(len(self.columns)), widths)

    def channels(self, name: str) -> np.ndarray:
        return np.flatnonzero(self.owners == self.columns.index(name))

    def among(self, names: list[str]) -> np.ndarray:
        """Which channels belong to any of these columns."""
        return np.isin(self.columns, names)[self.owners]

    def encode(self, name: str, values: object) -> np.ndarray:
        """A column's values as [rows, its channels]. A level that training never saw is unknown."""
        column = np.atleast_1d(np.asarray(values, object if name in self.levels else float))[:, None]
        if name not in self.levels:
            return column
        matches = column == np.array(self.levels[name], object)
        if self.levels[name][-1] == OTHER:
            matches[:, -1] = ~matches[:, :-1].any(axis=1) & pd.notna(column[:, 0])
        return np.where(matches.any(axis=1, keepdims=True), matches, np.nan)

    def decode(self, values: np.ndarray) -> pd.DataFrame:
        """[rows, channels] as a table, in which a category shows its prevailing level."""
        parts = {name: values[:, self.channels(name)] for name in self.columns}
        return pd.DataFrame(
            {
                name: np.array(self.levels[name])[part.argmax(axis=1)] if name in self.levels else part[:, 0]
                for name, part in parts.items()
            }
        )


def lay_out(table: pd.DataFrame, plant: Plant) -> Layout:
    """The layout for a table of levers and inputs. The window is 32 steps or 4 days, or an eighth of a short record."""
    levels = {name: _levels(table[name]) for name in table if plant.columns[name].is_text}
    window = 1 if are_events(plant) else max(min(max(32, plant.steps("4d")), len(table) // 8), 1)
    edges = np.unique(np.geomspace(1, window, _MOST_BLOCKS).round().astype(int))
    return Layout(tuple(table.columns), levels, (0, *edges.tolist()))


def _levels(values: pd.Series) -> tuple[str, ...]:
    by_count = values.value_counts().index
    return (*sorted(by_count[:_MOST_LEVELS]), *[OTHER] * (len(by_count) > _MOST_LEVELS))


def histories(table: pd.DataFrame, layout: Layout, rows: np.ndarray, newest: pd.DataFrame) -> np.ndarray:
    """The history of each of the table's `rows`, given by position, whose own values are in `newest`.

    An empty block takes the value of the next newer one.
    """
    bounds = np.maximum(rows[:, None] + 1 - np.array(layout.edges), 0)

    def block_sums(values: np.ndarray) -> np.ndarray:
        totals = np.vstack([np.zeros(values.shape[1]), values.cumsum(axis=0)])
        return totals[bounds[:, :-1]] - totals[bounds[:, 1:]]

    parts = []
    for name in layout.columns:
        values = layout.encode(name, table[name])
        counts = block_sums(~np.isnan(values))
        means = block_sums(np.nan_to_num(values)) / np.where(counts, counts, np.nan)
        means[:, 0] = layout.encode(name, newest[name])
        parts.append(means)
    found = np.concatenate(parts, axis=2)
    for block in range(1, found.shape[1]):
        found[:, block] = np.where(np.isnan(found[:, block]), found[:, block - 1], found[:, block])
    return found


def hold(history: np.ndarray, layout: Layout, settings: Mapping[str, object]) -> np.ndarray:
    """A copy with each set column at its value over the whole window. A value may be one per row."""
    held = history.copy()
    for name, value in settings.items():
        if name in layout.columns:
            held[:, :, layout.channels(name)] = layout.encode(name, value)[:, None, :]
    return held


def remembered(history: np.ndarray, memory: np.ndarray) -> np.ndarray:
    """[rows, channels]: each channel's history weighted by `memory`, whose [blocks, channels] sum to 1 per channel."""
    return np.einsum("rbc,bc->rc", history, memory)


def choose_memory(history: np.ndarray, target: np.ndarray, layout: Layout) -> np.ndarray:
    """The block weights under which a straight-line fit is best.

    All columns first share one memory, as they share the plant's tanks. A column gets its own only on strong evidence.
    Evidence is counted in independent rows, of which a slow plant has far fewer than it has rows.
    """
    kernels = _kernels(layout.edges)
    options = np.einsum("rbc,kb->krc", history - history.mean(axis=(0, 1)), kernels)
    options /= np.maximum(history[:, 0].std(axis=0), 1e-12)
    centred = target - target.mean()

    def leftover(values: np.ndarray, of: np.ndarray) -> np.ndarray:
        return of - values @ np.linalg.solve(values.T @ values + 1e-3 * np.eye(values.shape[1]), values.T @ of)

    def best(errors: list[np.ndarray], present: int, needed: float) -> int:
        squares = np.array([error @ error for error in errors]) + 1e-12
        winner = int(squares.argmin())
        gain = independent_rows(errors[winner]) * np.log(squares[present] / squares[winner])
        return winner if gain > needed else present

    shared = best([leftover(values, centred) for values in options], 0, _GAIN_FOR_MEMORY)
    chosen, values = np.full(len(layout.owners), shared), options[shared].copy()
    for name in layout.columns:
        own = layout.channels(name)
        tried = np.column_stack([centred, *options[:, :, own]])
        rest, *parts = np.split(
            leftover(np.delete(values, own, axis=1), tried), range(1, tried.shape[1], len(own)), axis=1
        )
        chosen[own] = best([leftover(part, rest[:, 0]) for part in parts], shared, _GAIN_FOR_OWN_MEMORY)
        values[:, own] = options[chosen[own[0]]][:, own]
    return kernels[chosen].T


def _kernels(edges: tuple[int, ...]) -> np.ndarray:
    """[kernels, blocks]: no memory, then mixed tanks of growing size, without and with a dead time before them."""
    ages, window = np.array(edges, float), edges[-1]
    survivals = [(ages == 0).astype(float)]
    if window > 1:
        dead_times = np.unique([0, *np.geomspace(1, max(window / 6, 1), 4).round()])
        for dead_time in dead_times:
            for time_constant in np.geomspace(0.4, max(window / 3, 0.5), 6 if dead_time else 14):
                survivals.append(np.exp(-np.maximum(ages - dead_time, 0) / time_constant))
    weights = -np.diff(survivals, axis=1)
    return weights / weights.sum(axis=1, keepdims=True)
