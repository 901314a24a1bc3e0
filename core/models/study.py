"""A study: the rows, folds and cases on which every family is compared."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core.errors import OutfallError
from core.models.clock import Cell
from core.models.design import Design, are_events, fit_design, lag
from core.models.features import Known
from core.models.folds import Fold, forward_folds, site_folds
from core.models.recipe import Recipe
from core.models.rows import extended, select_period
from core.plant import FEWEST_RESULTS, Plant
from core.sampling import evenly
from core.text import counted

_FEWEST_TO_LEARN = 6
_FEWEST_TO_VALIDATE = 6
_FEWEST_SITES = 3
_MOST_ROWS = 8000  # of a long record: an even sample of each outcome's results, and all of the latest steps
_LATEST_ROWS = 1500


@dataclass(frozen=True)
class Study:
    table: pd.DataFrame  # with empty rows for the steps that are only forecast
    design: Design
    rows: np.ndarray  # the positions in the table that are cases
    folds: list[Fold]  # the last is the test
    groups: np.ndarray | None  # each case's site, where folds leave sites out
    cells: list[Cell]
    known: dict[str, Known]  # by horizon
    notes: list[str]  # what could not be modelled, and why

    def measured(self, cell: Cell) -> np.ndarray:
        return self.table[cell.outcome].to_numpy(float)[self.rows]

    @property
    def test(self) -> np.ndarray:
        return self.folds[-1].score

    @property
    def validation(self) -> np.ndarray:
        return np.any([fold.score for fold in self.folds[:-1]], axis=0)

    def folds_of(self, cell: Cell) -> list[Fold]:
        """Each fold learns only from results known before its first prediction. With too few, it predicts nothing."""
        folds, has_result = [], np.isfinite(self.measured(cell))
        for fold in self.folds:
            learn = fold.learn & has_result
            if not are_events(self.design.plant) and fold.score.any():
                learn &= self.rows <= self.rows[fold.score][0] - lag(self.design.plant, cell.outcome, cell.horizon)
            folds.append(Fold(learn, fold.score & (learn.sum() >= _FEWEST_TO_LEARN)))
        return folds


def prepare(table: pd.DataFrame, plant: Plant, recipe: Recipe) -> Study:
    """`table` is the plant's model table. The design is fitted without the test rows."""
    table = select_period(table, recipe.start, recipe.end)
    notes: list[str] = []
    outcomes = _usable_outcomes(table, plant, recipe, notes)
    dropped = [name for name in (*recipe.without, *plant.outcomes) if name not in (*outcomes, plant.site)]
    table = extended(table.drop(columns=dropped, errors="ignore"), plant)
    rows = _case_rows(table, outcomes, plant)
    folds, groups = _folds(table.iloc[rows], rows, outcomes, plant, recipe.seed, notes)
    training = table.iloc[rows[folds[-1].learn]] if are_events(plant) else table.iloc[: rows[folds[-1].score][0]]
    design = fit_design(training, plant)
    known = {horizon: Known(table, design, horizon, rows) for horizon in plant.horizons}
    study = Study(table, design, rows, folds, groups, [], known, notes)
    cells = [Cell(outcome, horizon) for outcome in outcomes for horizon in plant.horizons]
    cells = [cell for cell in cells if _can_validate(study, cell)]
    if not cells:
        raise OutfallError(" ".join(dict.fromkeys(notes)))
    return replace(study, cells=cells, notes=list(dict.fromkeys(notes)))


def _usable_outcomes(table: pd.DataFrame, plant: Plant, recipe: Recipe, notes: list[str]) -> list[str]:
    if unknown := [name for name in recipe.without if name not in plant.columns]:
        raise OutfallError(f'There is no column called "{unknown[0]}" to leave out.')
    wanted = [name for name in plant.outcomes if name not in recipe.without]
    if not wanted:
        raise OutfallError("No column is an outcome. Give the role outcome to the columns that measure the discharge.")
    usable = []
    for name in wanted:
        results = table[name].dropna()
        if len(results) < FEWEST_RESULTS:
            advice = "choose a longer period" if recipe.start or recipe.end else "add more data"
            notes.append(
                f"{plant.label(name)} has {counted(len(results), 'result')}, and a model needs at least "
                f"{FEWEST_RESULTS}: {advice}."
            )
        elif results.min() == results.max():
            notes.append(
                f"{plant.label(name)} is always {results.min():g}, so there is nothing to predict: "
                "check the column, or choose another outcome."
            )
        else:
            usable.append(name)
    if not usable:
        raise OutfallError(" ".join(notes))
    return usable


def _case_rows(table: pd.DataFrame, outcomes: list[str], plant: Plant) -> np.ndarray:
    every = np.arange(len(table))
    if len(table) <= _MOST_ROWS + _LATEST_ROWS or are_events(plant):
        return every
    measured = [every[table[name].notna()] for name in outcomes]
    any_result = evenly(np.unique(np.concatenate(measured)), _MOST_ROWS)
    sparse = [evenly(own, _MOST_ROWS // 4) for own in measured if np.isin(own, any_result).sum() < _MOST_ROWS // 4]
    latest = _LATEST_ROWS + max(map(plant.steps, plant.horizons))
    return np.unique(np.concatenate([any_result, *sparse, every[-latest:]]))


def _folds(
    cases: pd.DataFrame, rows: np.ndarray, outcomes: list[str], plant: Plant, seed: int, notes: list[str]
) -> tuple[list[Fold], np.ndarray | None]:
    if plant.site and cases[plant.site].nunique() >= _FEWEST_SITES:
        return site_folds(cases[plant.site], seed), pd.factorize(cases[plant.site])[0]
    if are_events(plant):
        notes.append(
            f"With fewer than {_FEWEST_SITES} named sites, the scores are for later storms at the same places. "
            "They say nothing about a new site."
        )
    return forward_folds(rows, cases[outcomes].notna().any(axis=1).to_numpy()), None


def _can_validate(study: Study, cell: Cell) -> bool:
    if cell.outcome in study.design.channels:
        scored = np.any([fold.score for fold in study.folds_of(cell)[:-1]], axis=0)
        if np.isfinite(study.measured(cell)[scored]).sum() >= _FEWEST_TO_VALIDATE:
            return True
    ahead = f" {cell.horizon} ahead" if study.design.plant.steps(cell.horizon) else ""
    study.notes.append(
        f"{study.design.plant.label(cell.outcome)} has too few varying results across the record to test a "
        f"prediction{ahead}: add more data, or train on the period in which it was measured."
    )
    return False
