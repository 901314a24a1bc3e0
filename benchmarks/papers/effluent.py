"""The effluent paper's four models, on a plant simulated from its Table 1 and on a real hourly record."""

from collections.abc import Sequence
from dataclasses import replace

import click
import numpy as np
import pandas as pd

from benchmarks.papers.comparing import NAIVE, by_model, claim, ours, scored, show, span, standing
from benchmarks.papers.recipes import Result, effluent_cases, effluent_recipes, run, run_one
from benchmarks.public import TASKS, read_task
from core.demo.treatment import simulate
from core.explain.relief import rrelieff
from core.plant import Plant
from core.text import counted

RECURRENT = ["LSTM", "GRU"]


def compare(epochs: int | None, families: Sequence[str], window: int) -> None:
    simulation = simulate(faults=False)  # a spike in the scored tenth would decide every squared error
    plant = simulation.plant.changed(horizons=["0h"])
    results = _compare("a simulated year of 17 tags, same hour", simulation.table, plant, epochs, families, window)
    _without_columns([result for result in results if result.model == "GRU"], epochs)
    folder = TASKS / "effluent-phosphate"
    if not folder.exists():
        click.echo("The real hourly record is skipped: the public plant data is not beside this checkout.")
        return
    table, plant = read_task(folder)
    _compare("Boulder's real phosphate, forecast", table, plant, epochs, families, window)


def _compare(
    name: str, table: pd.DataFrame, plant: Plant, epochs: int | None, families: Sequence[str], window: int
) -> list[Result]:
    cases = effluent_cases(table, plant, window)
    results = run(effluent_recipes(epochs or 100), cases)
    # Outfall validates for itself, so it gets the paper's training and validation parts together.
    scores = scored(results + ours(table, plant, cases, np.arange(len(table)) / len(table) < 0.9, families))
    show(f"Effluent: {name}; the last tenth is scored.", scores.drop(columns="corr2").sort_index())
    fit = by_model(scores, "r2")
    claim("LSTM and GRU beat RF and MLP", fit[RECURRENT].min(axis=1) > fit[["RF", "MLP"]].max(axis=1))
    claim("Their R2 is 0.63 or more", fit[RECURRENT].min(axis=1) >= 0.63, f"It is {span(fit[RECURRENT])}.")
    click.echo(f"The paper tries no naive rule. The last result has an R2 of {span(fit[NAIVE])}.")
    click.echo(f"Its networks read {counted(window, 'step')} here. Outfall also reads the outcome's own past.")
    standing(scores)
    return results


def _without_columns(with_all: list[Result], epochs: int | None) -> None:
    """The paper's Table 4: the GRU again without the columns in each band of RReliefF weight, at its thresholds."""
    recipe, results = effluent_recipes(epochs or 100)["GRU"], [replace(each, model="all") for each in with_all]
    for case in (result.case for result in with_all):
        weights = rrelieff(case.x[:, -1], case.y, places=np.arange(len(case.y)), apart=24)
        for name, kept in {
            "no harmful": weights >= 0,
            "no weak": weights >= 0.005,
            "no strong": weights < 0.005,
        }.items():
            if kept.any():
                results.append(run_one(name, recipe, replace(case, x=case.x[..., kept], test_x=case.test_x[..., kept])))
    errors = by_model(scored(results), "rmse").reindex(columns=["all", "no harmful", "no weak", "no strong"])
    show("Effluent: the GRU's RMSE without some columns; blank where none would be left.", errors)
    ratio = errors.div(errors["all"], axis=0)
    claim("Dropping the harmful columns does no harm", ratio["no harmful"].dropna() <= 1)
    claim("Dropping the weak ones adds at most 7% to the RMSE", ratio["no weak"].dropna() <= 1.07)
    claim("Dropping the strong ones adds 30% or more", ratio["no strong"].dropna() >= 1.3)
