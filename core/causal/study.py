"""From a plant's table to the arrays on which one effect is estimated."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
import pandas as pd
from cachetools import LRUCache

from core.causal import terms
from core.causal.process import Process, fit_process
from core.causal.regression import from_site_mean
from core.causal.response import Response
from core.causal.timescale import Scale, study_scale
from core.models.design import are_events
from core.plant import Plant
from core.sampling import evenly

FEWEST_TO_ESTIMATE = 10
_MOST_LEVELS = 6  # of a category
_FEWEST_SITES = 5  # with fewer, a cause that varies within sites has its errors taken event by event
_MOST_EVENTS = 20_000
_MOST_CELLS = 110_000  # rows times columns in one study


@dataclass(frozen=True)
class Study:
    """Everything is standardised, and `outcome`, `cause`, `changes` and `controls` are whitened."""

    column: str
    outcome_column: str
    series: dict[str, np.ndarray]  # the cause and the controls at every step, gaps filled
    numeric_controls: list[str]
    held: tuple[str, ...]  # the plant's columns behind the controls
    rows: np.ndarray  # the steps that are used
    sites: np.ndarray | None
    process: Process
    outcome: np.ndarray
    cause: np.ndarray
    changes: np.ndarray  # of the cause
    others: np.ndarray
    per_unit: float  # turns a standardised effect into the outcome's units per unit of the column
    outcome_scale: float

    @property
    def straight_controls(self) -> np.ndarray:
        """Without the cause's own bends."""
        return np.column_stack([self.changes, self.others, self.process.earlier_noise])

    @cached_property
    def controls(self) -> np.ndarray:
        bends = self.process.design(self.process.own_bends(self.column))
        return np.column_stack([self.straight_controls, self.process.whitened(bends)])

    @property
    def level(self) -> np.ndarray:
        """The cause itself, not whitened."""
        return self.series[self.column][self.rows]

    @property
    def other_levels(self) -> np.ndarray:
        others = [values[self.rows] for name, values in self.series.items() if name != self.column]
        return np.column_stack([np.empty((len(self.rows), 0)), *others])

    @property
    def response(self) -> Response:
        return self.process.responses[self.column]

    def as_it_acts(self, values: np.ndarray) -> np.ndarray:
        """`values` spread over time as the cause's effect is, and whitened."""
        return self.process.whitened(self.response.of(values, self.rows))


class Bench:
    """A plant's table, with the averages and fitted processes that its studies share."""

    def __init__(self, table: pd.DataFrame, plant: Plant) -> None:
        self.plant, self.events = plant, are_events(plant)
        self.table = table = table.iloc[evenly(np.arange(len(table)), _MOST_EVENTS)] if self.events else table
        self.step = pd.Timedelta(plant.step_length) if plant.step else None
        self.parts = {name: self._as_numbers(name) for name in plant.named("lever", "input", "outcome")}
        numbers = pd.concat([part.reset_index(drop=True) for part in self.parts.values()], axis=1).set_axis(table.index)
        self.at: Callable[[Scale], pd.DataFrame] = cache(lambda scale: scale.apply(numbers))
        self.filled: Callable[[Scale, str], np.ndarray] = cache(self._filled)
        self._processes: LRUCache[object, Process] = LRUCache(4)

    def _as_numbers(self, name: str) -> pd.DataFrame:
        """A column itself, or for a category one 0/1 column for each common value but the commonest."""
        values = self.table[name]
        if not self.plant.columns[name].is_text:
            return values.astype(float).to_frame()
        levels = values.value_counts().index[1:_MOST_LEVELS]
        marks = {f"{name}\0{level}": (values == level).astype(float).where(values.notna()) for level in levels}
        return pd.DataFrame({mark: part.to_numpy() for mark, part in marks.items()}, index=values.index)

    def scale(self, column: str, outcome: str, *, coarse: bool) -> Scale:
        if self.events:
            return Scale()
        most_rows = int(np.clip(_MOST_CELLS // len(self.parts), 2000, 9000))
        return study_scale(self.table[column], self.table[outcome], self.step, most_rows, coarse)

    def _filled(self, scale: Scale, name: str) -> np.ndarray:
        """A column standardised, with gaps bridged in time or, between events, set to the mean."""
        values = self.at(scale)[name].to_numpy()
        known = np.flatnonzero(np.isfinite(values))
        scaled = terms.standardised(values[known])
        if self.events:
            return np.bincount(known, scaled, len(values))
        return np.interp(np.arange(len(values)), known, scaled)

    def study(self, column: str, outcome: str, controls: list[str], scale: Scale) -> Study | None:
        """None if too few rows hold both the column and the outcome, or if either is constant on them."""
        table = self.at(scale)
        owner = {part: name for name in controls for part in self.parts[name]}
        rows = _usable_rows(table, column, outcome, list(owner), self.events)
        used = table.iloc[rows]
        if len(rows) < FEWEST_TO_ESTIMATE or used[column].nunique() < 2 or used[outcome].nunique() < 2:
            return None
        kept = {column, *_affordable(table, used, column, outcome, list(owner))}
        series = {name: self.filled(scale, name) for name in table if name in kept}
        key = (scale, outcome, tuple(series), rows.tobytes())
        if key not in self._processes:
            target = terms.standardised(used[outcome].to_numpy())
            self._processes[key] = fit_process(series, target, rows, None if self.events else table.index)
        sites, within = self._sites(rows, series[column][rows])
        process = replace(self._processes[key], within=within)
        outcome_scale = float(used[outcome].std(ddof=0))
        return Study(
            column=column,
            outcome_column=outcome,
            series=series,
            numeric_controls=[name for name in series if owner.get(name) == name],
            held=tuple(dict.fromkeys(owner[name] for name in owner if name in kept)),
            rows=rows,
            sites=sites,
            process=process,
            outcome=process.whitened(process.outcome),
            cause=process.whitened(process.groups[column,][:, 0]),
            changes=process.changes(column),
            others=process.controls(column),
            per_unit=outcome_scale / float(table[column].std(ddof=0)),
            outcome_scale=outcome_scale,
        )

    def _sites(self, rows: np.ndarray, cause: np.ndarray) -> tuple[np.ndarray | None, np.ndarray | None]:
        """The groups of events that share an error, and their sites if the cause varies within them."""
        if not self.events:
            return None, None
        alone = np.arange(len(rows))
        if not self.plant.site:
            return alone, None
        sites = pd.factorize(self.table[self.plant.site].iloc[rows], use_na_sentinel=False)[0]
        if from_site_mean(cause, sites).var() < 0.2 * cause.var():
            return sites, None
        return sites if sites.max() + 1 >= _FEWEST_SITES else alone, sites


def _usable_rows(table: pd.DataFrame, column: str, outcome: str, controls: list[str], events: bool) -> np.ndarray:
    """Rows with both the cause and the outcome and, while enough remain, each control that moves with the cause."""
    usable = (table[column].notna() & table[outcome].notna()).to_numpy()
    for name in controls:
        fewer = usable & table[name].notna().to_numpy()
        if 50 <= fewer.sum() < 0.9 * usable.sum():
            pair = table.loc[fewer, [column, name]].to_numpy()
            moves = terms.standardised(pair if events else np.diff(pair, axis=0))
            if abs(np.mean(moves[:, 0] * moves[:, 1])) > max(0.2, 3 / np.sqrt(len(moves))):
                usable = fewer
    return np.flatnonzero(usable)


def _affordable(table: pd.DataFrame, used: pd.DataFrame, column: str, outcome: str, controls: list[str]) -> list[str]:
    """The controls that were measured and that vary; where rows are few, those most tied to cause and outcome."""
    known = [name for name in controls if table[name].count() >= FEWEST_TO_ESTIMATE and table[name].std() > 0]
    most = len(used) // 3
    if len(known) <= most:
        return known
    ties = used[[column, outcome, *known]].corr().loc[known, [column, outcome]].abs().fillna(0).sum(axis=1)
    return list(ties.nlargest(most).index)
