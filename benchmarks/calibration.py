"""Do exceedance chances come true as often as they say? A backtest on real plants.

    python -m benchmarks.calibration [--models linear,xgboost]

Forecasts: train on the first three quarters of each hourly task, then forecast every step of the last quarter with
the model frozen. These records have no permits, so the limits are the 50th, 75th and 90th percentiles of training.
Monthly outlooks: on every day with a result, the chance that the month ends over the same percentiles of all months.
"""

import tempfile
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any

import click
import numpy as np
import pandas as pd

from benchmarks.public import TASKS, read_task
from core.permit.forecasts import chance_outside
from core.permit.outlook import outlook
from core.permit.periods import Term
from core.permit.track import brier
from core.plant import Limit
from core.store.database import open_store
from core.workflows.actors import os_user
from core.workflows.data import snapshot
from core.workflows.importing import import_table
from core.workflows.predicting import predictions
from core.workflows.training import train

HOURLY = ("effluent-phosphate", "basin-ammonia")
PERCENTILES = (0.5, 0.75, 0.9)
BINS = (0, 0.05, 0.15, 0.3, 0.5, 0.7, 0.9, 1)


def forecast_chances(name: str, models: tuple[str, ...]) -> Iterator[pd.DataFrame]:
    """For each outcome and limit: the stated `chance`, what `happened`, and the two rules' chances."""
    table, plant = read_task(TASKS / name)
    past, future = table[: len(table) * 3 // 4], table[len(table) * 3 // 4 :]
    with tempfile.TemporaryDirectory() as folder:
        store, actor = open_store(Path(folder)), os_user()
        plant_id = import_table(store, actor, name, past, plant).id
        options: dict[str, Any] = {"models": models} if models else {}
        train(store, actor, plant_id, lambda fraction, message: None, **options)
        import_table(store, actor, name, future)
        rows = predictions(snapshot(store, plant_id), future.index[0])
    for outcome, own in rows.groupby("outcome", observed=True):
        own = own.assign(measured=own.time.map(future[outcome])).dropna(subset=["measured", "naive", "prediction"])
        for level in past[outcome].quantile(PERCENTILES):
            yield own[["outcome", "horizon"]].assign(
                limit=level,
                chance=chance_outside(own, Limit(max=level)),
                happened=own.measured > level,
                base=(past[outcome].dropna() > level).mean(),
                last=(own.naive > level).astype(float),
            )


def outlook_chances(name: str) -> Iterator[pd.DataFrame]:
    """The same for months. `last` says that the month ends over if it is over so far."""
    table, plant = read_task(TASKS / name)
    for outcome in plant.outcomes:
        daily = table[outcome].resample("D").mean().dropna()
        ended = daily.groupby(daily.index.to_period("M")).transform("mean")
        for level in ended.quantile(PERCENTILES[:2]):
            term = Term(outcome, Limit(max=level, of="monthly mean"), date.min, date.max)
            ahead = [outlook(daily[:day], term, day.date()) for day in daily.index]
            found = pd.DataFrame({"chance": [each.chance for each in ahead]}, daily.index, dtype=float)
            yield found.assign(
                outcome=outcome,
                horizon="month",
                limit=level,
                happened=ended > level,
                base=(ended > level).mean(),
                last=[float((each.so_far or 0) > level) for each in ahead],
            ).dropna()


def scores(rows: pd.DataFrame) -> pd.Series:
    """Brier scores. `hindsight` is the base rate of the tested period itself, which nobody could have known."""
    hindsight = rows.groupby(["outcome", "horizon", "limit"], observed=True).happened.transform("mean")
    chances = {"outfall": rows.chance, "base rate": rows.base, "hindsight": hindsight, "last value": rows["last"]}
    return pd.Series({"chances": len(rows)} | {name: brier(each, rows.happened) for name, each in chances.items()})


def reliability(rows: pd.DataFrame) -> pd.DataFrame:
    bins = rows.groupby(pd.cut(rows.chance, np.array(BINS), include_lowest=True), observed=True)
    return pd.DataFrame({"chances": bins.size(), "stated": bins.chance.mean(), "happened": bins.happened.mean()})


def report(title: str, parts: list[pd.DataFrame]) -> None:
    rows = pd.concat(parts, ignore_index=True)
    table = {" ".join(key): scores(own) for key, own in rows.groupby(["outcome", "horizon"], observed=True)}
    click.echo(f"\n{title}: Brier scores, lower is better")
    click.echo(pd.DataFrame(table | {"all": scores(rows)}).T.astype({"chances": int}).round(3).to_string())
    click.echo(reliability(rows).round(3).to_string())


@click.command()
@click.option("--models", default="", help="Train only these families, separated by commas.")
def main(models: str) -> None:
    report("Monthly outlooks", [part for name in (*HOURLY, "urban-daily") for part in outlook_chances(name)])
    for name in HOURLY:
        report(name, list(forecast_chances(name, tuple(filter(None, models.split(","))))))


if __name__ == "__main__":
    main()
