"""Comparing a run with the one in service, on results that neither of them had learnt from."""

from dataclasses import dataclass
from datetime import datetime

import pandas as pd

from core.models.recipe import LABELS
from core.models.scores import clearly_better
from core.store.collection import Entry
from core.store.runs import Run
from core.text import counted, listed, moment, percent
from core.workflows.data import Snapshot
from core.workflows.predicting import EARLIEST, predictions
from core.workflows.runs import find_run, in_service, runs_of
from core.workflows.standings import judged_on, serving_scores
from core.workflows.stored_models import NeedsRetraining

_COLUMNS = ["outcome", "horizon", "results", "mae_in_service", "mae_candidate", "change", "verdict"]
_LEAST_CHANGE = 0.01  # of the error; two near-identical models can differ consistently by less


@dataclass(frozen=True)
class Comparison:
    table: pd.DataFrame  # outcome, horizon, results, mae_in_service, mae_candidate, change (a share), verdict
    sentence: str


def compare(data: Snapshot, run_id: int) -> Comparison:
    """From the start of the later test period on, where each prediction is out of fold or made after training."""
    serving, candidate = find_run(data), find_run(data, run_id)
    start = max(run.value.tested_from or EARLIEST for run in (serving, candidate))
    new = _measured(data, candidate, start)
    try:
        old = _measured(data, serving, start)
    except NeedsRetraining as error:
        return Comparison(pd.DataFrame(columns=_COLUMNS), f"The model in service cannot be compared. {error}")
    cell = ["outcome", "horizon"]
    both = old.merge(new[[*cell, "key", "prediction"]], on=[*cell, "key"], suffixes=("_old", "_new"))
    rows = [(*names, *_verdict(group)) for names, group in both.groupby(cell, sort=False)]
    table = pd.DataFrame(rows, columns=_COLUMNS)
    lost = len(_cells(serving) - _cells(candidate))
    period = "On the same results" + ("" if start == EARLIEST else f" since {moment(start)}")
    return Comparison(table, _sentence(table, period, lost))


def run_table(data: Snapshot) -> pd.DataFrame:
    """Every run, newest first. `skill` is the mean over its winners, each on that run's own test period."""
    serving, rows = in_service(data), []
    for entry in runs_of(data):
        run = entry.value
        skills = pd.Series([judged_on(score).skill for score in serving_scores(run)], dtype=float)
        state = "in service" if serving and serving.id == entry.id else "unfinished" if run.provisional else ""
        models = ", ".join(dict.fromkeys(LABELS[winner.model] for winner in run.winners))
        rows.append(
            (
                run.number,
                state,
                entry.created,
                entry.author,
                run.trained_until,
                models,
                skills.mean(),
                _options(run, data),
            )
        )
    return pd.DataFrame(rows, columns=["run", "state", "started", "by", "data_until", "winners", "skill", "options"])


def _options(run: Run, data: Snapshot) -> str:
    recipe = run.recipe
    options = (
        listed(LABELS[name] for name in recipe.models),
        recipe.preset and f"{recipe.preset} paper's settings",
        recipe.without and f"without {listed(map(data.plant.label, recipe.without))}",
        recipe.start and f"from {moment(recipe.start)}",
        recipe.end and f"until {moment(recipe.end)}",
        recipe.search and "searched",
        recipe.seed and f"seed {recipe.seed}",
    )
    return "; ".join(str(option) for option in options if option) or "defaults"


def _measured(data: Snapshot, run: Entry[Run], start: datetime) -> pd.DataFrame:
    return predictions(data, start, run.id).dropna(subset="measured")


def _cells(run: Entry[Run]) -> set[tuple[str, str]]:
    return {(winner.outcome, winner.horizon) for winner in run.value.winners}


def _verdict(rows: pd.DataFrame) -> tuple[int, float, float, float, str]:
    old, new, measured = (rows[name].to_numpy(float) for name in ("prediction_old", "prediction_new", "measured"))
    before, after = abs(old - measured).mean(), abs(new - measured).mean()
    better, worse = clearly_better(new, old, measured, level=0.975), clearly_better(old, new, measured, level=0.975)
    matters = abs(after - before) > _LEAST_CHANGE * before
    verdict = "better" if better and matters else "worse" if worse and matters else "within noise"
    return len(rows), before, after, after / before - 1 if before else float("nan"), verdict


def _sentence(table: pd.DataFrame, period: str, lost: int) -> str:
    gap = f" It does not make {counted(lost, 'prediction')} that the model in service makes." if lost else ""
    if table.empty:
        return f"The two models predict no result in common, so they cannot be compared.{gap}"
    better, worse = ((table.verdict == verdict).sum() for verdict in ("better", "worse"))
    change = table.change.fillna(0).mean()
    differs = f"on average {percent(abs(change))} {'higher' if change > 0 else 'lower'}"
    overall = f"{period}, this run's error is {differs if abs(change) >= _LEAST_CHANGE else 'about the same'}."
    if not (better or worse):
        return f"{overall} For no prediction is the difference more than noise.{gap}"
    every = counted(len(table), "prediction")
    return f"{overall} It is clearly better for {better} of {every}, and clearly worse for {worse}.{gap}"
