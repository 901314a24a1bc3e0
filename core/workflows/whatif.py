"""Asking a plant's response model: what if, along which curve, and why."""

from dataclasses import replace
from datetime import datetime

import pandas as pd
import plotly.graph_objects as go

from core.charts.curves import curve_chart
from core.errors import OutfallError
from core.explain.contributions import contributions
from core.explain.shapes import shape_text
from core.models.response import ResponseModel
from core.models.response_history import Settings
from core.scenarios import answers, start
from core.scenarios.answers import Scenario
from core.scenarios.settings import require_column
from core.scenarios.start import TYPICAL, At, Start
from core.store.database import now
from core.text import listed, quantity
from core.workflows.checking import model_table
from core.workflows.data import Snapshot, per_snapshot
from core.workflows.responses import in_use

_SPARE_STEPS = 200  # read beyond the model's window, in case the record ends in a gap


def what_if(data: Snapshot, settings: Settings, at: At = None) -> Scenario:
    """Every outcome's settled value with `settings` held, from the conditions `at` a moment; by default the latest."""
    return answers.run_scenario(in_use(data).model, data.plant, start_of(data, at), settings, now().date())


def sweep(data: Snapshot, lever: str, outcome: str) -> pd.DataFrame:
    """The model run over a column's past range on a typical day: `value`, `prediction`, `low` and `high`."""
    model = model_of(data, outcome)
    require_column(model, data.plant, lever)
    if lever in model.restated:
        raise OutfallError(f"{data.plant.label(lever)} restates {data.plant.label(model.restated[lever].original)}.")
    return answers.sweep(model, data.plant, start_of(data, TYPICAL), lever, outcome)


def curves(data: Snapshot, column: str) -> pd.DataFrame:
    """For each outcome, the stored curve through a column's SHAP values: `value`, `effect`, `low`, `high`, `skill`."""
    found = in_use(data)
    require_column(found.model, data.plant, column)
    same = found.model.restated.get(column)
    rows = found.explanation.curves
    rows = rows[rows.column == (same.original if same else column)].reset_index(drop=True)
    value = rows.level if column in found.model.layout.levels else rows.value
    skills = {name: "skill" if each.skill.proven else "no skill" for name, each in found.model.responses.items()}
    rows = rows.assign(value=(value - same.offset) / same.factor if same else value, skill=rows.outcome.map(skills))
    return rows[["outcome", "value", "effect", "low", "high", "skill"]]


def why(data: Snapshot, outcome: str, at: At = None) -> pd.DataFrame:
    """Each column's `value` and `contribution` at a moment, largest first.

    The contributions and `attrs["usual"]` add up to `attrs["prediction"]`, in the outcome's unit.
    """
    return _why(data, in_use(data).entry.id, outcome, at)


@per_snapshot(64)
def drawn_curve(data: Snapshot, entry_id: int, column: str, outcome: str) -> tuple[go.Figure, str]:
    """A stored curve's chart, and its shape in words. `entry_id` is that of the response model in use."""
    found = in_use(data).explanation
    curve, points = (rows[(rows.column == column) & (rows.outcome == outcome)] for rows in (found.curves, found.points))
    about = curve, points, data.plant, column, outcome
    return curve_chart(*about), shape_text(*about, spread=float(model_of(data, outcome).experience[outcome].std()))


def highest_results(data: Snapshot, outcome: str, most: int = 6) -> dict[str, str]:
    """The highest results that the model learnt from, one a day: each moment as a link spells it, and in words."""
    results = model_of(data, outcome).experience[outcome].dropna().sort_values(ascending=False)
    if dated := isinstance(results.index, pd.DatetimeIndex):
        results = results[~results.index.normalize().duplicated()]
    unit = data.plant.unit(outcome)
    return {
        at.isoformat() if dated else f"{at:.15g}": f"{start.row_label(at, results.index.name)}: {quantity(value, unit)}"
        for at, value in results.head(most).items()
    }


def start_of(data: Snapshot, at: At = None, highest: str | None = None) -> Start:
    """Where samples share the time `at`, the last of them, or the one that is `highest` in an outcome."""
    return _start(data, in_use(data).entry.id, at, highest)


def model_of(data: Snapshot, outcome: str) -> ResponseModel:
    """The model in use, provided that it answers for `outcome`."""
    model = in_use(data).model
    if outcome in model.responses:
        return model
    if outcome in data.plant.outcomes:
        raise OutfallError(f"{data.plant.label(outcome)} {model.left_out[outcome]}, so it has no response model.")
    raise OutfallError(f'"{outcome}" is not an outcome. Choose {listed(model.responses, "or")}.')


@per_snapshot(32)
def _start(data: Snapshot, entry_id: int, at: At, highest: str | None) -> Start:
    model = in_use(data).model
    if at == TYPICAL:
        return start.typical(model, data.plant)
    table = _table_around(data, model, at if isinstance(at, datetime) else data.last)
    if at is not None:
        return start.start_at(model, table, start.row_at(table, data.plant, at, highest))
    row = start.latest_row(model, table)
    if row is None or row < model.layout.window:
        table = model_table(data)
        row = start.latest_row(model, table)
    return start.typical(model, data.plant) if row is None else replace(start.start_at(model, table, row), at=None)


def _table_around(data: Snapshot, model: ResponseModel, time: datetime | None) -> pd.DataFrame:
    """The table from a little before `time`, so that the latest conditions cost the same on a record of any length."""
    step = data.plant.step_length
    if not (step and time and data.first and data.last):
        return model_table(data)
    since = min(time, data.last) - step * (model.layout.window + model.filler.reach + _SPARE_STEPS)
    return model_table(data, since) if since > data.first else model_table(data)


@per_snapshot(32)
def _why(data: Snapshot, entry_id: int, outcome: str, at: At) -> pd.DataFrame:
    model, moment = model_of(data, outcome), start_of(data, at, outcome)
    predict = model.responses[outcome].predict
    found = contributions(predict, moment.history, in_use(data).explanation.background, model.layout.owners)
    rows = pd.DataFrame({"column": list(moment.values), "value": list(moment.values.values())})
    rows = rows.assign(contribution=found.values[0]).sort_values("contribution", key=abs, ascending=False)
    rows.attrs = {"usual": found.usual, "prediction": float(predict(moment.history)[0])}
    return rows.reset_index(drop=True)
