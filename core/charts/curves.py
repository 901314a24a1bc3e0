"""What the response model has learnt: a column's curve, each column's importance, and one moment's waterfall."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from core.charts.style import CHOSEN, LOWERS, MEASURED, MODEL, RAISES, THIRD, add_band, faded, figure, plain
from core.models.response_history import Setting
from core.plant import Plant
from core.scenarios.support import setting_text
from core.text import counted, number, signed, with_unit

_MOST_BARS = 12
_SLIGHT = 0.01  # of the largest bar


def curve_chart(
    curve: pd.DataFrame, points: pd.DataFrame, plant: Plant, column: str, outcome: str, height: int = 300
) -> go.Figure:
    """The SHAP points of one column and outcome, the GAM through them with its band, and ticks where the data lies."""
    effect = with_unit("Effect", plant.unit(outcome))
    chart = figure(f"Effect of {plant.label(column)}", plant.title(column), effect, height, THIRD)
    is_text = plant.columns[column].is_text
    x, past = (rows.level.map(plain) if is_text else rows.value.round(6) for rows in (curve, points))
    dots = {"color": faded(MEASURED, 0.6), "size": 5}
    chart.add_scatter(x=past, y=points.effect, mode="markers", marker=dots, name="SHAP values", hoverinfo="skip")
    shared = {"x": x, "y": curve.effect, "name": "Typical effect", "hovertemplate": "%{x}: %{y:+.3~r}<extra></extra>"}
    if is_text:
        bars = {"array": curve.high - curve.effect}
        chart.add_scatter(mode="markers", marker={"color": MODEL, "size": 12}, error_y=bars, **shared)
        chart.update_xaxes(type="category")
    else:
        add_band(chart, x, curve.low, curve.high, "90% band", MODEL)
        chart.add_scatter(mode="lines", line={"color": MODEL, "width": 3}, **shared)
        _add_ticks(chart, past, np.r_[curve.low, curve.high, points.effect])
        chart.update_xaxes(hoverformat=".3~r").update_layout(meta=float(past.min() + past.max()) / 2)
    # Automatic margins make Plotly draw several times over, and this chart is redrawn at every move of a slider.
    chart.update_xaxes(automargin=False, title_standoff=14)
    chart.update_yaxes(automargin=False, title_standoff=6, zeroline=True)
    return chart.update_layout(showlegend=False, margin={"l": 66, "r": 40, "t": 52, "b": 60, "autoexpand": False})


def _add_ticks(chart: go.Figure, x: pd.Series, heights: np.ndarray) -> None:
    """Where the data lies, as one broken line, which is far quicker to draw than a marker for each."""
    strokes = np.tile(heights.min() - np.ptp(heights) * np.array([0.09, 0.04, np.nan]), len(x))
    line = {"color": MEASURED, "width": 1}
    chart.add_scatter(x=x.to_numpy().repeat(3), y=strokes, mode="lines", line=line, hoverinfo="skip")


def marked(curve: go.Figure, start: Setting, chosen: Setting) -> go.Figure:
    """A copy of a curve's chart that shows where the column starts from, and where the scenario puts it."""
    parts = curve.to_plotly_json()
    middle = parts["layout"].get("meta")
    marks = [_mark(start, "Start", MEASURED, middle)]
    marks += [] if chosen == start else [_mark(chosen, "Chosen", CHOSEN, middle)]
    # It is drawn at every move of a slider, and checking the copied parts again would take most of that time.
    return go.Figure(parts["data"], parts["layout"] | {"shapes": marks}, _validate=False)


def _mark(value: Setting, word: str, colour: str, middle: float | None) -> dict[str, object]:
    """Its label runs towards the middle, so that no edge cuts it. The chosen one's stands a line higher."""
    x, text = (plain(value), word) if isinstance(value, str) else (value, f"{word} {number(value)}")
    side = "center" if isinstance(value, str) or middle is None else "left" if value < middle else "right"
    return {
        "type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 0.93,
        "line": {"color": colour, "dash": "dot" if word == "Start" else "solid", "width": 2},
        "label": {
            "text": text + "<br> " * (word == "Chosen"), "textposition": "end", "textangle": 0, "xanchor": side,
            "yanchor": "bottom", "font": {"color": colour, "size": 13},
        },
    }  # fmt: skip


def importance_chart(importance: pd.Series, plant: Plant, outcome: str) -> go.Figure:
    shown = importance.head(_MOST_BARS).iloc[::-1]
    axis = with_unit("Average effect", plant.unit(outcome))
    chart = figure(f"What moves {plant.label(outcome)} most", axis, height=_height(len(shown) + 2))
    for role, name, colour in (("lever", "Lever", MODEL), ("input", "Incoming condition", MEASURED)):
        own = [place for place, column in enumerate(shown.index) if plant.columns[column].role == role]
        values = shown.iloc[own]
        texts = [number(value, 2) if value >= _SLIGHT * importance.max() else "about 0" for value in values]
        chart.add_bar(y=own, x=values, text=texts, name=name, marker_color=colour, orientation="h", hoverinfo="skip")
    chart.update_traces(width=0.7, textposition="outside", cliponaxis=False)
    chart.update_yaxes(tickvals=list(range(len(shown))), ticktext=[plain(plant.label(n), 24) for n in shown.index])
    return chart.update_layout(barmode="overlay", margin_r=50, yaxis_showgrid=False)


def waterfall(why: pd.DataFrame, plant: Plant, outcome: str, when: str, measured: float | None = None) -> go.Figure:
    """From the usual value to one moment's, column by column. `why` is as `workflows.whatif.why` gives it."""
    count = min(int((why.contribution.abs() >= _SLIGHT * why.contribution.abs().max()).sum()), _MOST_BARS - 3)
    shown, rest = why.iloc[:count], why.iloc[count:]
    names = [setting_text(plant, row.column, row.value) for row in shown.itertuples()]
    steps = list(shown.contribution)
    if len(rest):
        names, steps = [*names, counted(len(rest), "other")], [*steps, rest.contribution.sum()]
    usual, prediction = why.attrs["usual"], why.attrs["prediction"]
    chart = figure(f"From the usual value to {when}", plant.title(outcome), height=_height(len(steps) + 2))
    places = list(range(1, len(steps) + 1))
    chart.add_waterfall(
        orientation="h",
        base=usual,
        y=places,
        x=steps,
        text=[signed(step) if abs(step) >= _SLIGHT * abs(steps[0]) else "about 0" for step in steps],
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
        increasing={"marker": {"color": RAISES}},
        decreasing={"marker": {"color": LOWERS}},
        connector={"line": {"color": MEASURED, "width": 1}},
    )
    ends = [("Usual", usual, MEASURED, 0), ("Model", prediction, MODEL, len(steps) + 1)]
    ends += [] if measured is None else [("Measured", measured, MEASURED, len(steps) + 2)]
    for _, value, colour, place in ends:
        dot = {"mode": "markers+text", "marker": {"color": colour, "size": 12}, "textposition": "middle right"}
        chart.add_scatter(x=[value], y=[place], text=[number(value)], cliponaxis=False, hoverinfo="skip", **dot)
    reached = [usual, *(usual + pd.Series(steps).cumsum()), *(end[1] for end in ends)]
    margin = 0.2 * (max(reached) - min(reached))
    labels = [ends[0][0], *(plain(name, 30) for name in names), *(end[0] for end in ends[1:])]
    chart.update_yaxes(tickvals=list(range(len(labels))), ticktext=labels, autorange="reversed", showgrid=False)
    return chart.update_layout(showlegend=False, xaxis_range=[min(reached) - margin, max(reached) + margin])


def _height(bars: int) -> int:
    return 130 + 34 * bars
