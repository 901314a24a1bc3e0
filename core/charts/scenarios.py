"""Scenarios as charts: the map of two levers, and saved scenarios side by side."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from core.charts.style import CHOSEN, GOOD, MEASURED, MODEL, add_limits, faded, figure, plain
from core.models.response_history import Settings
from core.plant import Plant
from core.sampling import evenly
from core.scenarios.chance import CLOSE
from core.scenarios.lever_map import LeverMap
from core.scenarios.saved import SavedAnswer, SavedScenario
from core.text import number

_MOST_POINTS = 600


def map_chart(found: LeverMap, plant: Plant, outcome: str, start: Settings, chosen: Settings) -> go.Figure:
    """An outcome's contours, the region inside all limits, and the past operating points."""
    title = f"{plant.title(outcome)} by {plant.label(found.across)} and {plant.label(found.up)}"
    chart = figure(title, plant.title(found.across), plant.title(found.up), 500)
    grid = {"x": found.x, "y": found.y, "showscale": False}
    chance, colour = (0, MEASURED) if found.chance is None else (found.chance, GOOD)
    chart.add_contour(
        z=np.where(found.open, chance, np.maximum(chance, 2 * CLOSE)),
        contours={"type": "constraint", "operation": ">=", "value": CLOSE},
        fillcolor=faded(colour, 0.25),
        line={"color": colour, "width": 2},
        name="Inside past experience" if found.chance is None else "Inside all limits and past experience",
        hoverinfo="skip",
        **grid,
    )
    chart.add_contour(
        z=found.outcomes[outcome],
        contours={"coloring": "none", "showlabels": True, "labelfont": {"color": MODEL, "size": 14}},
        ncontours=10,
        line={"color": MODEL, "width": 1.5},
        name=plain(plant.label(outcome)),
        hovertemplate=f"%{{x:.3~r}}, %{{y:.3~r}}: %{{z:.3~r}} {plain(plant.unit(outcome))}<extra></extra>",
        **grid,
    )
    past = found.past.iloc[evenly(np.arange(len(found.past)), _MOST_POINTS)]
    dots = {"color": faded(MEASURED, 0.7), "size": 5}
    chart.add_scatter(x=past[found.across], y=past[found.up], mode="markers", marker=dots, name="Past operation")
    marks = [("Start", start, "circle-open")] + ([("Chosen", chosen, "star")] if chosen != start else [])
    for name, at, symbol in marks:
        marker = {"color": CHOSEN, "size": 16, "symbol": symbol, "line": {"width": 3 * (name == "Start")}}
        chart.add_scatter(
            x=[at[found.across]], y=[at[found.up]], mode="markers", marker=marker, name=name, cliponaxis=False
        )
    for axis, name, values in (("xaxis", found.across, found.x), ("yaxis", found.up, found.y)):
        ends = [*values[[0, -1]], float(chosen[name])]
        chart.update_layout({axis: {"range": [min(ends), max(ends)], "showgrid": False}})
    return chart


def comparison(scenarios: Sequence[SavedScenario], plant: Plant, outcome: str) -> go.Figure:
    """One outcome under each saved scenario: its baseline, its value with the likely range, and the limits."""
    rows = [(one.name, answer) for one in scenarios for answer in one.answers if answer.outcome == outcome]
    places, answers = list(range(len(rows))), [answer for _, answer in rows]
    chart = figure(f"{plant.label(outcome)} in each scenario", y=plant.unit(outcome) or plant.label(outcome))
    chart.add_scatter(
        x=[place - 0.12 for place in places],
        y=[answer.baseline for answer in answers],
        mode="markers",
        marker={"color": MEASURED, "size": 11, "symbol": "circle-open", "line": {"width": 2}},
        name="Baseline",
        hovertemplate="%{y:.3~r}<extra></extra>",
    )
    chart.add_scatter(
        x=places,
        y=[answer.scenario for answer in answers],
        error_y={
            "array": [answer.high - answer.scenario for answer in answers],
            "arrayminus": [answer.scenario - answer.low for answer in answers],
            "width": 8,
        },
        text=[f" {number(answer.scenario)}" for answer in answers],
        textposition="middle right",
        mode="markers+text",
        marker={"color": MODEL, "size": 13},
        name="Scenario, with its likely range",
        hoverinfo="skip",
    )
    labels = [plain(name, 22) + _caveat(answer) for name, answer in rows]
    chart.update_xaxes(tickvals=places, ticktext=labels, range=[-0.6, len(rows) - 0.4], showgrid=False)
    if outcome in plant.columns:
        add_limits(chart, plant, outcome)
    return chart


def _caveat(answer: SavedAnswer) -> str:
    return "<br>(outside experience)" * (answer.support == "outside") + "<br>(no skill)" * (not answer.skilled)
