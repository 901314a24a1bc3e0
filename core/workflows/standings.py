"""How good a run's models are: the leaderboard, and the same in sentences."""

from dataclasses import asdict
from typing import Any

import pandas as pd

from core.models.contest import Drawings
from core.models.design import are_events
from core.models.recipe import LABELS
from core.models.scores import Metrics, Score
from core.plant import Plant, duration
from core.store.runs import Run, read_drawings, read_results
from core.text import ahead_text, counted, percent, quantity
from core.workflows.data import Snapshot
from core.workflows.runs import find_run, in_service

_FIGURES = ["mae", "rmse", "mape", "r2", "skill", "results"]
_FACTS = ["serves", "beats_naive", "near_best", "coverage", "fit_seconds", "predict_seconds"]
_FEWEST_TESTED = 5


def leaderboard(data: Snapshot, run_id: int | None = None) -> pd.DataFrame:
    """One row for each outcome, horizon and model, best in validation first; empty if there is no run.

    mae, rmse, mape, r2, skill and results are of the test period; validation_mae and so on, of the validation folds.
    """
    run = in_service(data) if run_id is None else find_run(data, run_id)
    scores = run.value.scores if run else ()
    winners = {(w.outcome, w.horizon, w.model): w for w in (run.value.winners if run else ())}
    places = {cell: place for place, cell in enumerate(dict.fromkeys((s.outcome, s.horizon) for s in scores))}
    rows = []
    for score in sorted(scores, key=lambda score: (places[score.outcome, score.horizon], score.validation.mae)):
        winner = winners.get((score.outcome, score.horizon, score.model))
        facts: dict[str, Any] = asdict(score) | {"serves": bool(winner), "coverage": winner and winner.coverage}
        validation = {f"validation_{name}": value for name, value in facts["validation"].items()}
        rows.append(facts | (facts["test"] or {}) | validation)
    figures = [*_FIGURES, *(f"validation_{name}" for name in _FIGURES)]
    table = pd.DataFrame(rows, columns=["outcome", "horizon", "model", *figures, *_FACTS])
    return table.astype(dict.fromkeys([*figures, "coverage"], float))


def skill_sentences(data: Snapshot) -> list[str]:
    """How well the model in service does, for each outcome and horizon; empty if there is none."""
    run = in_service(data)
    scores = serving_scores(run.value) if run else []
    return [skill_sentence(score, data.plant) for score in scores if score.outcome in data.plant.outcomes]


def serving_scores(run: Run) -> list[Score]:
    winners = {(winner.outcome, winner.horizon, winner.model) for winner in run.winners}
    return [score for score in run.scores if (score.outcome, score.horizon, score.model) in winners]


def horizon_words(horizon: str, present: str = "estimated before the lab result") -> str:
    return ahead_text(duration(horizon), present)


def judged_on(score: Score) -> Metrics:
    """The test figures, unless the test holds too few results to say anything."""
    return score.test if score.test and score.test.results >= _FEWEST_TESTED else score.validation


def skill_sentence(score: Score, plant: Plant) -> str:
    events, judged = are_events(plant), judged_on(score)
    rule = "taking the median of past storms" if events else "repeating the last result"
    when = "" if events else f", {horizon_words(score.horizon)},"
    part = "test" if judged is score.test else "validation"
    error = (
        f"{plant.label(score.outcome)}{when} is off by {quantity(judged.mae, plant.unit(score.outcome), 2)} on average "
        f"over {counted(judged.results, f'{part} result')}"
    )
    if score.model == "naive":
        return f"{error}. No model beats {rule}, so that is what is used."
    model, skill = f"{LABELS[score.model]} model", judged.skill or 0
    if skill < 0.01:
        return f"{error}. There the {model} does no better than {rule}."
    if not score.beats_naive:
        return f"{error}. That is {percent(skill)} less than by {rule}, which is within noise."
    return f"{error}, {percent(skill)} less than by {rule}."


def held_out(data: Snapshot, run_id: int, outcome: str, horizon: str) -> pd.DataFrame:
    """time, test, learnt (results), measured, low, high and each model's prediction; empty if none is stored."""
    folder = find_run(data, run_id).value.folder
    if not folder:
        return pd.DataFrame()
    results = read_results(data.store, folder)
    own = results[(results.outcome == outcome) & (results.horizon == horizon)]
    return own.drop(columns=["outcome", "horizon"]).dropna(axis="columns", how="all").reset_index(drop=True)


def drawings(data: Snapshot, run_id: int) -> Drawings:
    folder = find_run(data, run_id).value.folder
    return read_drawings(data.store, folder) if folder else Drawings()
