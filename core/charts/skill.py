"""Charts of how good a model is, from held-out `rows`: time, test, learnt, measured, low, high and each model."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from core.charts.style import (
    CHOSEN,
    MEASURED,
    MODEL,
    PHYSICS,
    SERIES,
    add_band,
    add_limits,
    day_first,
    faded,
    figure,
    thinned,
)
from core.models.design import are_events
from core.models.recipe import LABELS
from core.plant import Plant
from core.sampling import evenly
from core.text import with_unit

_MOST_POINTS = 900  # more would make the browser switch to WebGL, of which it allows few charts a page
_GUIDE = {"color": MEASURED, "dash": "dash", "width": 1.5}


def over_time(rows: pd.DataFrame, model: str, plant: Plant, outcome: str, *, banded: bool) -> go.Figure:
    """`banded` says that the rows' interval is this model's. Events, which have no order, are sorted by prediction."""
    events = are_events(plant)
    if events:
        rows = rows.sort_values(model).assign(time=np.arange(1, len(rows) + 1))
    dated = pd.api.types.is_datetime64_any_dtype(rows.time)
    x = "Storms, from the lowest prediction to the highest" if events else "" if dated else "Sample"
    chart = figure(f"{plant.label(outcome)}: predicted and measured", x, plant.title(outcome), 420)
    rows = rows.reset_index(drop=True)
    shown = rows.loc[thinned(rows.measured, _MOST_POINTS).index]
    if banded:
        add_band(chart, shown.time, shown.low, shown.high, "90% interval", MODEL)
    dots = {"color": MEASURED, "size": 4 if len(shown) > 300 else 7}
    chart.add_scatter(x=shown.time, y=shown.measured, name="Measured", mode="markers", marker=dots)
    chart.add_scatter(x=shown.time, y=shown[model], name=LABELS[model], mode="lines", line={"color": MODEL})
    if not events and rows.test.any() and not rows.test.all():
        label = {"text": "Test period", "textposition": "top left"}
        first, last = rows.time[rows.test].iloc[[0, -1]]
        chart.add_vrect(first, last, fillcolor=faded(MEASURED, 0.12), line_width=0, layer="below", label=label)
    if dated:
        day_first(chart)
    if outcome in plant.columns:
        add_limits(chart, plant, outcome)
    return chart


def parity(rows: pd.DataFrame, model: str, plant: Plant, outcome: str) -> go.Figure:
    unit = plant.unit(outcome)
    chart = figure("Predicted against measured", with_unit("Measured", unit), with_unit("Predicted", unit))
    ends = [rows[["measured", model]].min(axis=None), rows[["measured", model]].max(axis=None)]
    chart.add_scatter(x=ends, y=ends, mode="lines", line=_GUIDE, name="Exactly right")
    _add_points(chart, rows.measured, rows[model], rows.test)
    return chart


def residuals(rows: pd.DataFrame, model: str, plant: Plant, outcome: str) -> go.Figure:
    x, y = with_unit("Predicted", plant.unit(outcome)), with_unit("Measured minus predicted", plant.unit(outcome))
    chart = figure("What the model missed", x, y)
    chart.add_hline(0, line=_GUIDE)
    _add_points(chart, rows[model], rows.measured - rows[model], rows.test)
    return chart


def relative_errors(rows: pd.DataFrame, model: str, plant: Plant, outcome: str) -> go.Figure:
    chart = figure(
        "Error as a share of the result", with_unit("Measured", plant.unit(outcome)), "Over- or underestimate (%)"
    )
    chart.add_hline(0, line=_GUIDE)
    _add_points(chart, rows.measured, _relative(rows, model), rows.test)
    return chart


def cumulative_errors(rows: pd.DataFrame, model: str) -> go.Figure:
    chart = figure("How often the error stays small", "Error, either way (% of the result)", "Results within it (%)")
    shares, widest = np.linspace(0, 100, 201), 1.0
    for name, colour in {"naive": MEASURED, model: MODEL}.items():
        errors = _relative(rows, name).abs().dropna()
        if len(errors):
            chart.add_scatter(x=np.percentile(errors, shares), y=shares, name=LABELS[name], line={"color": colour})
            widest = max(widest, np.percentile(errors, 95))
    return chart.update_layout(xaxis_range=[0, widest], yaxis_range=[0, 101])


def learning_by_rows(rows: pd.DataFrame, models: list[str], plant: Plant, outcome: str) -> go.Figure:
    """Each fold is another period, so the naive rule's line shows how hard that period was."""
    chart = figure("Error as the record grows", "Results learnt from", with_unit("Mean error", plant.unit(outcome)))
    names = list(dict.fromkeys(["naive", *models]))
    errors = rows[names].sub(rows.measured, axis=0).abs().groupby(rows.learnt).mean()
    for name, colour in zip(names, (MEASURED, *SERIES), strict=False):
        chart.add_scatter(x=errors.index, y=errors[name], name=LABELS[name], mode="lines+markers", line_color=colour)
    return chart.update_yaxes(rangemode="tozero")


def learning_by_stage(curve: list[tuple[float, float]], model: str) -> go.Figure:
    chart = figure(f"{LABELS[model]} during training, all outcomes", "Training done (%)", "Mean error (SDs)")
    done = 100 * np.arange(1, len(curve) + 1) / len(curve)
    for errors, name, colour in zip(np.array(curve).T, ("Training", "Validation"), (PHYSICS, MODEL), strict=True):
        chart.add_scatter(x=done, y=errors, name=name, mode="lines+markers", line_color=colour)
    return chart.update_yaxes(rangemode="tozero")


def _relative(rows: pd.DataFrame, model: str) -> pd.Series:
    return 100 * (rows[model] - rows.measured) / rows.measured.abs().where(rows.measured != 0)


def _add_points(chart: go.Figure, x: pd.Series, y: pd.Series, test: pd.Series) -> None:
    for name, part, colour, symbol in (("Validation", ~test, MODEL, "circle"), ("Test", test, CHOSEN, "diamond")):
        shown = evenly(np.flatnonzero(part), _MOST_POINTS // 2)
        marker = {"color": faded(colour, 0.65), "symbol": symbol, "size": 7}
        chart.add_scatter(x=x.iloc[shown], y=y.iloc[shown], name=name, mode="markers", marker=marker)
