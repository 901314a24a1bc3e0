"""How the warnings and the model in service have done lately."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import pandas as pd

from core.permit.forecasts import at_pace, pace_of, with_chances
from core.permit.health import input_drift, recent_skill, slips
from core.permit.track import track_record
from core.plant import duration
from core.record.table import tabulate
from core.store.shift import PREDICTION_LOG
from core.workflows.checking import model_table
from core.workflows.data import Snapshot, per_snapshot, record
from core.workflows.predicting import predictions, sampled_predictions
from core.workflows.runs import in_service

_BACKTEST_STEPS = 2200  # three months of hours
_HEALTH_STEPS = 60
_HEALTH_RESULTS = 500  # of each outcome; a fortnight of minutes has 20,000, which say no more
_SHORTEST_HEALTH = timedelta(days=14)


@dataclass(frozen=True, eq=False)
class TrackRecord:
    table: pd.DataFrame  # as `permit.track.track_record` gives it
    first: datetime
    last: datetime


@dataclass(frozen=True, eq=False)
class Health:
    since: datetime
    skill: pd.DataFrame
    drift: pd.DataFrame
    slips: list[str]
    has_new_readings: bool  # that the model was not trained on


def logged_record(data: Snapshot, outcome: str) -> TrackRecord | None:
    """From predictions logged when they were made, against the limit then in force. None until one has a result."""
    batches = PREDICTION_LOG.all(data.store, data.plant_id)
    rows = pd.DataFrame([vars(one) for batch in batches for one in batch.value.predictions if one.outcome == outcome])
    if rows.empty:
        return None
    rows = rows.drop_duplicates(["horizon", "time"]).astype(dict.fromkeys(["naive", "chance", "min", "max"], float))
    return _scored(data, outcome, rows)


def backtest_record(data: Snapshot, outcome: str) -> TrackRecord | None:
    """From predictions made afterwards, each using only the readings before it."""
    run = in_service(data)
    rows = _backtest(data, run.value.folder) if run and data.last else None
    return None if rows is None else _scored(data, outcome, rows[rows.outcome == outcome])


@per_snapshot(4)
def _backtest(data: Snapshot, model: str | None) -> pd.DataFrame:
    return with_chances(predictions(data, _steps_back(data, _BACKTEST_STEPS)), data.plant)


def _scored(data: Snapshot, outcome: str, rows: pd.DataFrame) -> TrackRecord | None:
    """Against the results as measured: an exceedance that looked like a fault to the model still counts."""
    if rows.empty:
        return None
    results = tabulate(record(data, rows.time.min()), data.plant, [outcome])[outcome]
    rows = rows.assign(measured=rows.time.map(results.groupby(level=0).last()).astype(float))
    rows = rows.dropna(subset=["chance", "measured", "naive"])
    rows = at_pace(rows, pace_of(results.dropna().index))
    delay = duration(data.plant.columns[outcome].delay or "0s")
    return TrackRecord(track_record(rows, delay), rows.time.min(), rows.time.max()) if len(rows) else None


def _steps_back(data: Snapshot, steps: int, shortest: timedelta = timedelta(0)) -> datetime:
    assert data.last and data.first
    return max(data.last - max(steps * (data.plant.step_length or timedelta(days=1)), shortest), data.first)


def model_health(data: Snapshot) -> Health | None:
    """None without a model in service, or where rows do not follow each other in time."""
    run = in_service(data)
    return _health(data, run.value.folder) if run and data.last and not data.plant.site else None


@per_snapshot(4)
def _health(data: Snapshot, model: str | None) -> Health:
    plant, run = data.plant, in_service(data)
    assert run
    since = _steps_back(data, _HEALTH_STEPS, _SHORTEST_HEALTH)
    table = model_table(data)[plant.named("lever", "input", "state")]  # first, while least else is in memory
    trained = table.index <= run.value.trained_until
    drift = input_drift(table[trained], table[~trained & (table.index >= since)])
    skill = recent_skill(sampled_predictions(data, since, _HEALTH_RESULTS))
    return Health(since, skill, drift, slips(skill, drift, plant), not trained.all())
