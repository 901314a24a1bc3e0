"""Choosing and fitting one outcome's response: the smoothest cheap family that validation cannot tell from the best."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.models.families import Learner
from core.models.families.splines import Splines
from core.models.folds import Fold
from core.models.response import Engine, Recipe, Refits, Response, Scale, Skill
from core.models.response_history import Layout, choose_memory, hold
from core.models.scores import independent_rows

# Smoothest first. The splines lead because they are a straight line until the data show a bend. A rough family can
# predict well and still get changes wrong, so it has to win clearly.
CHEAP_FAMILIES = ("gam", "linear", "svr", "forest")
REFITS = 8
_FAMILY_NOISE, _SCALE_NOISE, _SKILL_NOISE = 2.0, 1.0, 1.3  # in standard errors of the difference in error
_LEAST_GAIN = 0.05  # over the naive rule


@dataclass(frozen=True)
class Cases:
    """The rows on which one outcome was measured."""

    layout: Layout
    levers: np.ndarray  # which channels operators set
    rising: np.ndarray  # which are a tower's cycles, which can only concentrate
    history: np.ndarray
    measured: pd.Series
    folds: Sequence[Fold]  # the last is the test, which chooses nothing
    stretches: np.ndarray  # for each row, the refit that leaves it out


def fit_response(cases: Cases, scales: Sequence[Scale], typical: np.ndarray, family: str | None, seed: int) -> Response:
    """`scales` are in order of preference. `family` overrules the choice of family, but not that of the scale."""
    trial = _Trial(cases, scales[0], seed)
    by_scale = [trial.predictions("gam", scale) for scale in scales]
    place = trial.first_within_noise(by_scale, _SCALE_NOISE)
    scale, tried = scales[place], {"gam": by_scale[place]}
    tried |= {
        name: trial.predictions(name, scale) for name in ([family] if family else CHEAP_FAMILIES) if name != "gam"
    }
    family = family or list(tried)[trial.first_within_noise(list(tried.values()), _FAMILY_NOISE)]

    recipe = Recipe(family, scale, _memory(cases, scale, slice(None)))
    refits = _refit(cases, recipe, trial.engine(family), typical)
    engine = _fit(trial.engine(family), recipe, cases, slice(None))
    errors = scale.forward(trial.measured) - scale.forward(tried[family])
    scored = pd.DataFrame({"error": errors}, index=cases.measured.index[trial.scored])
    return Response(recipe, engine, trial.skill(family, tried), scored, refits)


class _Trial:
    """Validation on the cases' folds. Memory is chosen afresh on each fold's own training rows."""

    def __init__(self, cases: Cases, scale: Scale, seed: int) -> None:
        self.cases, self.seed = cases, seed
        self.memories = [_memory(cases, scale, fold.learn) for fold in cases.folds]
        self.scored = np.concatenate([np.flatnonzero(fold.score) for fold in cases.folds])
        self.measured = cases.measured.to_numpy()[self.scored]
        self.validation = ~cases.folds[-1].score[self.scored]
        self.engines: dict[str, Engine] = {}

    def engine(self, family: str) -> Engine:
        """One for each family, because a network costs more to build than to fit again."""
        if family not in self.engines:
            self.engines[family] = (
                Splines(self.cases.levers, self.cases.rising) if family == "gam" else Learner(family, seed=self.seed)
            )
        return self.engines[family]

    def predictions(self, family: str, scale: Scale) -> np.ndarray:
        parts = []
        for fold, memory in zip(self.cases.folds, self.memories, strict=True):
            recipe = Recipe(family, scale, memory)
            engine = _fit(self.engine(family), recipe, self.cases, fold.learn)
            parts.append(scale.back(engine.predict(recipe.inputs(self.cases.history[fold.score]))[:, 0]))
        return np.concatenate(parts)

    def first_within_noise(self, predictions: list[np.ndarray], noise: float) -> int:
        misses = [np.abs(each - self.measured)[self.validation] for each in predictions]
        best = min(misses, key=np.mean)
        return next(place for place, other in enumerate(misses) if not _clearly_less(best, other, noise))

    def skill(self, family: str, tried: dict[str, np.ndarray]) -> Skill:
        measured = self.cases.measured.to_numpy()
        medians = [np.full(fold.score.sum(), np.median(measured[fold.learn])) for fold in self.cases.folds]
        misses = {name: np.abs(each - self.measured) for name, each in tried.items()}
        own, naive = misses[family], np.abs(np.concatenate(medians) - self.measured)
        proven = bool(own.mean() < (1 - _LEAST_GAIN) * naive.mean()) and _clearly_less(own, naive, _SKILL_NOISE)
        errors = {name: float(each.mean()) for name, each in misses.items()}
        return Skill(errors[family], float(naive.mean()), proven, len(naive), errors)


def _clearly_less(misses: np.ndarray, others: np.ndarray, noise: float) -> bool:
    gains = others - misses
    return bool(gains.mean() > noise * gains.std() / np.sqrt(independent_rows(gains - gains.mean())))


def _memory(cases: Cases, scale: Scale, rows: np.ndarray | slice) -> np.ndarray:
    target = scale.forward(cases.measured.to_numpy()[rows])
    return choose_memory(scale.features(cases.history[rows]), target, cases.layout)


def _fit(engine: Engine, recipe: Recipe, cases: Cases, rows: np.ndarray | slice) -> Engine:
    engine.fit(recipe.inputs(cases.history[rows]), recipe.scale.forward(cases.measured.to_numpy()[rows])[:, None])
    return engine


def _refit(cases: Cases, recipe: Recipe, engine: Engine, typical: np.ndarray) -> Refits:
    layout = cases.layout
    grids = {name: _grid(cases, name) for name in layout.columns}
    probes = [typical]
    for name, grid in grids.items():
        values = layout.levels.get(name, grid)
        probes.append(hold(typical.repeat(len(grid), axis=0), layout, {name: values}))
    inputs = recipe.inputs(np.concatenate(probes))
    answers = np.array(
        [
            _fit(engine, recipe, cases, np.flatnonzero(cases.stretches != stretch)).predict(inputs)[:, 0]
            for stretch in np.unique(cases.stretches)
        ]
    )
    moves = answers[:, 1:] - answers[:, :1]
    shifts = (moves - moves.mean(axis=0)) * np.sqrt(1 - 1 / len(moves))
    ends = np.cumsum([len(grid) for grid in grids.values()])
    return Refits(grids, dict(zip(grids, np.split(shifts, ends[:-1], axis=1), strict=True)))


def _grid(cases: Cases, name: str) -> np.ndarray:
    """Points over a column's range, and some far beyond it, where doubt keeps growing."""
    if name in cases.layout.levels:
        return np.arange(len(cases.layout.levels[name]), dtype=float)
    values = cases.history[:, 0, cases.layout.channels(name)]
    return values.min() + np.ptp(values) * np.r_[-20, -1, -0.3, np.linspace(0, 1, 21), 1.3, 2, 21]
