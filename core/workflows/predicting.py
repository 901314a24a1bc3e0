"""Predictions from a plant's model: for its record, and for a file of new rows."""

from datetime import datetime
from importlib.metadata import version

import pandas as pd

from core.errors import OutfallError
from core.models.design import are_events
from core.models.predictor import COLUMNS, Plan
from core.models.rows import steps_from
from core.plant import Plant
from core.record.table import step_start
from core.store.forecasts import keep_forecasts, read_forecasts
from core.text import listed
from core.workflows.checking import model_table
from core.workflows.data import Snapshot, fingerprint_of, per_snapshot
from core.workflows.runs import find_run
from core.workflows.stored_models import plan_of, stored_predictor, usable_folder

EARLIEST = datetime(1700, 1, 1)  # as a start: every row, dated or not


def predictions(data: Snapshot, start: datetime | None = None, run_id: int | None = None) -> pd.DataFrame:
    """time, key and `COLUMNS` for every step from `start` on, forecasts beyond the last reading included.

    Without `start`, only the newest estimate and forecasts. Where rows have no dates, `time` is the sample or row
    number and any `start` gives them all. Inside the training period a prediction is out of fold, or absent.
    """
    folder = usable_folder(data, find_run(data, run_id))
    return _newest(data, folder) if start is None and run_id is None else _predictions(data, folder, start)


def sampled_predictions(data: Snapshot, start: datetime, results: int) -> pd.DataFrame:
    """Those of `predictions` that have a result, and of each outcome's at most `results`, evenly spread."""
    return _predictions(data, usable_folder(data, find_run(data)), start, results)


@per_snapshot(32)
def _newest(data: Snapshot, folder: str) -> pd.DataFrame:
    """They outlast the process, because loading a model and its libraries takes longer than all the rest of Status."""
    basis = fingerprint_of(data.fingerprint, folder, version("outfall"))
    rows = read_forecasts(data.store, data.plant_id, basis)
    if rows is None:
        rows = _predictions(data, folder, None)
        keep_forecasts(data.store, data.plant_id, basis, rows)
    return rows


@per_snapshot(8)
def _predictions(data: Snapshot, folder: str, start: datetime | None, results: int = 0) -> pd.DataFrame:
    predictor = stored_predictor(data.store, folder)
    table = _window(data, predictor.plan, start)
    if table.empty:
        raise OutfallError("None of the model's columns has a reading. Add data, or restore a withdrawn import.")
    first = None if start is None else 0
    if start and isinstance(table.index, pd.DatetimeIndex):
        step = data.plant.step_length
        at = step_start(pd.Timestamp(start), data.plant)
        first = max((at - table.index[0]) // step, 0) if step else int((table.index < at).sum())
    return _current(predictor.predict(table, first, results=results), data.plant)[["time", *COLUMNS, "key"]]


def predict_rows(data: Snapshot, rows: pd.DataFrame, run_id: int | None = None) -> pd.DataFrame:
    """row (from 1) and `COLUMNS` for a wide table that is not stored; on a plant with a step, `time` too.

    Events stand alone. Other rows take their dated place in the record or, without dates, follow its end, and each
    gets the predictions that would have been made once it was known.
    """
    predictor = stored_predictor(data.store, usable_folder(data, find_run(data, run_id)))
    plant = predictor.plan.design.plant
    given = _numbers(rows, predictor.plan)
    table, positions = (given, range(len(given))) if are_events(plant) else _in_record(data, predictor.plan, given)
    follows = are_events(plant) or not (plant.step and isinstance(rows.index, pd.DatetimeIndex))
    answers = _current(predictor.predict(table, min(positions), unseen=follows), data.plant)
    origins = answers.assign(position=answers.position - answers.horizon.map(plant.steps))
    asked = pd.DataFrame({"row": range(1, len(rows) + 1), "position": positions}).merge(origins, on="position")
    return asked[["row", *(["time"] if plant.step else []), *COLUMNS]]


def missing_columns(data: Snapshot, rows: pd.DataFrame) -> list[str]:
    """The drivers that the model in service reads and `rows` lack. They are estimated from the others."""
    design = plan_of(data, find_run(data)).design
    drivers = [name for name in design.columns if name not in design.plant.outcomes]
    return [name for name in drivers if name not in rows or rows[name].isna().all()]


def silent_sensors(data: Snapshot) -> str | None:
    """A sentence that names the drivers of the model in service whose readings have stopped, if any have."""
    plan = plan_of(data, find_run(data))
    table, carry = _window(data, plan, None), plan.design.filler.carry
    silent = [data.plant.label(n) for n, rows in carry.items() if n in table and table[n].tail(rows + 1).isna().all()]
    if not silent:
        return None
    return f"There is no recent reading of {listed(silent)}. The model does without, and widens its intervals to match."


def _current(answers: pd.DataFrame, plant: Plant) -> pd.DataFrame:
    return answers[answers.outcome.isin(plant.outcomes)].reset_index(drop=True)


def _window(data: Snapshot, plan: Plan, start: datetime | None) -> pd.DataFrame:
    """The model table from as far before `start`, or before its own end, as predictions can look."""
    step = data.plant.step_length
    if not (step and data.first and data.last):
        return model_table(data)
    end = step_start(pd.Timestamp(data.last), data.plant)
    since = step_start(pd.Timestamp(min(start or end, end)), data.plant) - plan.rows_needed() * step
    if since <= data.first:
        return model_table(data)
    table = model_table(data, since)
    if table.empty:
        return model_table(data)
    if table.index[-1] < min(start or end, end):  # the newest readings are of columns that are not modelled
        return _window(data, plan, table.index[-1])
    return table.reindex(steps_from(since, (table.index[-1] - since) // step + 1, data.plant))


def _numbers(rows: pd.DataFrame, plan: Plan) -> pd.DataFrame:
    design = plan.design
    given = rows[[name for name in design.columns if name in rows]]
    if not given.notna().any(axis=None):
        wanted = listed(f'"{name}"' for name in design.columns if name not in design.plant.outcomes)
        raise OutfallError(f"The file has no values of the columns that the model reads: {wanted or 'its outcomes'}.")
    for name in set(design.channels).intersection(given):
        if not pd.api.types.is_numeric_dtype(given[name]):
            raise OutfallError(f'The file\'s column "{name}" holds text where the model needs numbers.')
    return given


def _in_record(data: Snapshot, plan: Plan, given: pd.DataFrame) -> tuple[pd.DataFrame, list[int]]:
    """The recent record with `given` in it, and the position of each given row."""
    plant, step = data.plant, data.plant.step_length
    if step and isinstance(given.index, pd.DatetimeIndex):
        steps = pd.DatetimeIndex([step_start(time, plant) for time in given.index])
        ways = {name: "mean" if name in plan.design.channels else "last" for name in given}
        table = given.groupby(steps).agg(ways).combine_first(_window(data, plan, steps.min()))
        table = table.reindex(steps_from(table.index[0], (steps.max() - table.index[0]) // step + 1, plant))
        return table, list(table.index.get_indexer(steps))
    record = _window(data, plan, None)
    table = pd.concat([record, given])
    if record.empty:
        raise OutfallError("The plant has no readings for these rows to follow.")
    if step:
        labels = steps_from(record.index[0], len(table), plant)
    else:
        labels = record.index.append(record.index[-1:].repeat(len(given)))
    return table.set_axis(labels), list(range(len(record), len(table)))
