"""Past periods replayed with the levers held, and judged as the permit judges them.

Each result that was really taken is moved by what the model says the held setting would have changed. So the replay
keeps the plant's own sampling schedule, weather and upsets.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.errors import OutfallError
from core.models.response import ResponseModel
from core.models.response_history import hold, remembered
from core.permit import loads
from core.permit.compliance import breaks
from core.permit.figures import period_figures
from core.permit.periods import SPAN_OF, span_starts
from core.plant import Basis, Limit, Plant
from core.sampling import evenly
from core.scenarios.answers import refit_shifts
from core.scenarios.tolerance import independent_count, tolerance_limits

_MOST_RESULTS = 12_000
_PROBED_ROWS = 48  # on which each setting is run; the rows between follow the nearest
_LOOK_BACK = pd.Timedelta(days=3 * 365)
_FEWEST_PERIODS = 3
_MODEL_ASSURANCE = 0.95  # the chance that the model errs by less than its margin
# A mean over a shorter period varies more, so it stands in safely where the record has too few of the longer.
_SHORTER: dict[Basis, Basis] = {
    "annual mean": "monthly mean",
    "monthly mean": "weekly mean",
    "monthly geometric mean": "weekly mean",
    "weekly mean": "daily mean",
}


@dataclass(frozen=True)
class Replay:
    outcome: str
    results: pd.DataFrame  # [results, settings]
    doubt: np.ndarray  # for each setting, the margin for the model's own error, in the outcome's unit


@dataclass(frozen=True)
class Judged:
    """One limit under each setting."""

    outcome: str
    limit: Limit
    basis: Basis  # the limit's own, unless the record is too short for it
    periods: int
    met: np.ndarray  # how many of them met it
    low: np.ndarray  # the figure of a new period stays between these, at the chosen confidence on either side
    high: np.ndarray

    @property
    def holds(self) -> np.ndarray:
        return ~breaks(self.limit, self.low, self.high)

    @property
    def excess(self) -> np.ndarray:
        """How far beyond the limit each setting may go, as a share of it; negative where it holds."""
        sides = [(self.high, self.limit.max, 1), (self.low, self.limit.min, -1)]
        return np.max([s * (v - bound) / (abs(bound) or 1) for v, bound, s in sides if bound is not None], axis=0)


def replay(model: ResponseModel, table: pd.DataFrame, outcome: str, held: dict[str, np.ndarray]) -> Replay:
    """`held` has each column's value in every setting. `table` has the levers and inputs, and the measured outcome."""
    response, layout, scale = model.responses[outcome], model.layout, model.responses[outcome].recipe.scale
    rows = np.flatnonzero(table[outcome].notna())
    if isinstance(table.index, pd.DatetimeIndex):
        rows = rows[table.index[rows] >= table.index[rows].max() - _LOOK_BACK]
    history = model.histories(table, rows := evenly(rows, _MOST_RESULTS))
    known = np.isfinite(history).all(axis=(1, 2))
    history, measured = history[known], table[outcome].iloc[rows[known]]
    if measured.empty:
        raise OutfallError("No past result has its lever settings on record, so there is nothing to replay.")

    count, probed = len(next(iter(held.values()))), evenly(np.arange(len(history)), _PROBED_ROWS)
    every = hold(np.tile(history[probed], (count, 1, 1)), layout, {n: v.repeat(len(probed)) for n, v in held.items()})
    at_probes = response.fitted(every).reshape(count, len(probed))
    middle = count // 2
    reference = response.fitted(hold(history, layout, {name: values[middle] for name, values in held.items()}))
    nearest = np.searchsorted((probed[1:] + probed[:-1]) / 2, np.arange(len(history)))
    moved = (reference - response.fitted(history))[:, None] + (at_probes - at_probes[middle]).T[nearest]
    fitted = scale.forward(measured.to_numpy())[:, None] + moved

    past = layout.decode(remembered(history[probed], response.recipe.memory))
    usual = refit_shifts(response, layout, {name: past[name] for name in held}).mean(axis=1, keepdims=True)
    refitting = np.linalg.norm(refit_shifts(response, layout, held) - usual, axis=0)
    doubt = response.refits.quantile(_MODEL_ASSURANCE) * refitting
    centre = np.median(fitted, axis=0)
    results = pd.DataFrame(scale.back(fitted), index=measured.index)
    return Replay(outcome, results, scale.back(centre + doubt) - scale.back(centre))


def judge(replayed: Replay, plant: Plant, limit: Limit, table: pd.DataFrame, confidence: float) -> Judged:
    """Raises `OutfallError` where the record cannot give this limit's figure. `table` has the flow of a load."""
    results, doubt, factor = replayed.results, replayed.doubt, None
    if limit.of != "sample" and not isinstance(results.index, pd.DatetimeIndex):
        raise OutfallError(f"A {limit.of} needs dates, and the results have none.")
    if limit.of == "daily load":
        flow = table[loads.flow_column(plant, replayed.outcome, limit)]
        factor = flow.groupby(flow.index.normalize()).mean() * loads.load_factor(plant, replayed.outcome, limit)
        doubt = doubt * factor.mean()
    basis = limit.of
    while len(figures := _figures(results, basis, factor)) < _FEWEST_PERIODS:
        if basis not in _SHORTER:
            raise OutfallError("There are too few past results to replay.")
        basis = _SHORTER[basis]
    middle = figures.shape[1] // 2
    independent = min(independent_count(each[:, middle]) for each in (figures, results.to_numpy()))
    low, high = tolerance_limits(figures, confidence, independent)
    met = (~breaks(limit, figures, figures)).sum(axis=0)
    # Added, not joined in quadrature: a search favours the settings where the model happens to err its way.
    return Judged(replayed.outcome, limit, basis, len(figures), met, low - doubt, high + doubt)


def _figures(results: pd.DataFrame, basis: Basis, factor: pd.Series | None) -> np.ndarray:
    """[periods, settings], without the stubs of weeks, months or years at the record's ends."""
    figures = period_figures(results, basis, factor).dropna()
    if SPAN_OF[basis] != "day":
        days = pd.Series(span_starts(SPAN_OF[basis], results.index.normalize().unique())).value_counts().sort_index()
        stubs = days.iloc[[0, -1]]
        figures = figures.drop(stubs.index[stubs < days.median() / 2])
    return figures.to_numpy()
