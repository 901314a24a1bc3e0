"""Fitting one family on a study's cases: fold by fold for its scores, or on all rows to serve."""

import time
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from core.models.cases import Cases, Framing
from core.models.clock import Cell
from core.models.design import Design, are_events
from core.models.families import FAMILIES, Inputs, Learner, Settings
from core.models.features import Known
from core.models.folds import Fold
from core.models.study import Study
from core.sampling import evenly

WITHIN = 6.0  # SDs; a wilder input counts as this far out, so that a faulty sensor cannot throw a prediction


@dataclass(frozen=True)
class Problem:
    """Arrays for one learner. The cases of several cells lie one horizon below another, with a target for each cell."""

    inputs: Inputs
    cases: dict[Cell, Cases]
    places: dict[Cell, slice]  # each cell's rows

    def predictions(self, departures: np.ndarray) -> dict[Cell, np.ndarray]:
        return {
            cell: cases.prediction(departures[self.places[cell], column])
            for column, (cell, cases) in enumerate(self.cases.items())
        }

    def predict(self, learner: Learner) -> dict[Cell, np.ndarray]:
        return self.predictions(learner.predict(self.inputs, WITHIN))


@dataclass(frozen=True)
class Lesson:
    """A problem with its answers and folds. It is all that a worker process needs."""

    problem: Problem
    targets: np.ndarray
    folds: list[Fold]  # `learn` and `score` have the targets' shape


@dataclass(frozen=True)
class Trial:
    """One family's out-of-fold predictions, NaN where a row is in no fold."""

    predictions: dict[Cell, np.ndarray]
    fit_seconds: float = 0  # of the last fold, for each cell
    predict_seconds: float = 0
    curve: list[tuple[float, float]] = field(default_factory=list)  # a network's, on the last validation fold


def single(cell: Cell, cases: Cases) -> Problem:
    return Problem(cases.inputs, {cell: cases}, {cell: slice(None)})


def joint(known: dict[str, Known], framings: dict[Cell, Framing]) -> Problem:
    """One problem for all outcomes and horizons, in which every cell keeps its own framing."""
    cases = {cell: known[cell.horizon].cases(cell.outcome, framing) for cell, framing in framings.items()}
    horizons = list(dict.fromkeys(cell.horizon for cell in cases))
    columns: dict[str, dict[str, pd.Series]] = {horizon: {} for horizon in horizons}
    for cell, framing in framings.items():
        for (name, how), values in cases[cell].features.items():
            columns[cell.horizon][repr((name, how, name == cell.outcome, framing.log, framing.span))] = values
    table = pd.concat([pd.DataFrame(block) for block in columns.values()]).to_numpy()
    log, departures = np.mean([(framing.log, framing.span > 0) for framing in framings.values()], axis=0) >= 0.5
    windows = [window for horizon in horizons if (window := known[horizon].window(log, departures)) is not None]
    size = len(table) // len(horizons)
    places = {cell: slice(start := size * horizons.index(cell.horizon), start + size) for cell in cases}
    return Problem(Inputs(table, np.concatenate(windows) if windows else None), cases, places)


def lesson(study: Study, problem: Problem) -> Lesson:
    shape = (len(problem.inputs.table), len(problem.cases))
    targets, folds = np.full(shape, np.nan), [Fold(np.zeros(shape, bool), np.zeros(shape, bool)) for _ in study.folds]
    for column, (cell, cases) in enumerate(problem.cases.items()):
        at = problem.places[cell], column
        targets[at] = cases.target(study.measured(cell))
        for fold, own in zip(folds, study.folds_of(cell), strict=True):
            fold.learn[at], fold.score[at] = own.learn, own.score
    return Lesson(problem, targets, folds)


def usual_settings(design: Design, cell: Cell, family: str) -> Settings:
    """Forecasts overlap and a site's storms are alike, so their rows hold less than their number suggests."""
    events = are_events(design.plant)
    if family == "linear":
        return {"stiffness": 0.3 if events else min(0.02 * design.plant.steps(cell.horizon), 0.3)}
    return {"leaf": 15} if events and family == "forest" else {}


def validate(lesson: Lesson, learner: Learner, folds: slice = slice(None), most_rows: int = 10**9) -> Trial:
    inputs, targets = lesson.problem.inputs, lesson.targets
    departures, seconds = np.full(targets.shape, np.nan), np.zeros(2)
    curve: list[tuple[float, float]] = []
    for fold in lesson.folds[folds]:
        scored = np.flatnonzero(fold.score.any(axis=1))
        if not len(scored):
            continue
        learnt, watched = evenly(np.flatnonzero(fold.learn.any(axis=1)), most_rows), None
        if FAMILIES[learner.family].network and fold is lesson.folds[-2] and np.isfinite(targets[scored]).any():
            sample = evenly(scored[np.isfinite(targets[scored]).any(axis=1)], 500)
            watched = inputs[sample], targets[sample]
        start = time.perf_counter()
        learner.fit(inputs[learnt], np.where(fold.learn, targets, np.nan)[learnt], watched)
        fitted = time.perf_counter()
        departures[fold.score] = learner.predict(inputs[scored], WITHIN)[fold.score[scored]]
        if not np.isfinite(departures[fold.score]).all():
            raise ArithmeticError("its training did not converge")
        seconds = np.diff([start, fitted, time.perf_counter()]) / targets.shape[1]
        curve = learner.engine.curve or curve
    return Trial(lesson.problem.predictions(departures), float(seconds[0]), float(seconds[1]), curve)


def usual_drivers(study: Study, cell: Cell, *, paired: bool) -> tuple[str, ...]:
    """Those that were seldom missing for a result. The out-of-fold errors already hold the absence of the others."""
    known, results = study.known[cell.horizon], np.isfinite(study.measured(cell))
    drivers = (name for name in study.design.columns if name not in study.design.plant.outcomes)
    return tuple(name for name in drivers if known.absent(name, paired)[results].mean() < 0.1)


def reliance(study: Study, cell: Cell, framing: Framing) -> dict[str, float]:
    """How far a linear model's prediction moves when a usual driver is missing or stale, on the framing's scale."""
    known, measured = study.known[cell.horizon], study.measured(cell)
    cases, rows = known.cases(cell.outcome, framing), evenly(np.flatnonzero(np.isfinite(measured)), 1000)
    table, sources = cases.inputs.table[rows], cases.features.columns.get_level_values(0)
    learner = Learner("linear", usual_settings(study.design, cell, "linear"))
    whole = learner.fit(Inputs(table), cases.target(measured)[rows, None]).predict(Inputs(table))

    def moved(name: str, instead: np.ndarray | float) -> float:
        return float(np.abs(learner.predict(Inputs(np.where(sources == name, instead, table))) - whole).mean())

    stale = np.nan if known.events else np.roll(table, 1, axis=0)
    return {name: max(moved(name, np.nan), moved(name, stale)) for name in usual_drivers(study, cell, paired=False)}


def refit(lesson: Lesson, learner: Learner) -> Learner:
    return learner.fit(lesson.problem.inputs, lesson.targets)
