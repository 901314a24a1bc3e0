"""Charts of a design storm and of its validation."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from core.charts.style import CHOSEN, HALF, MEASURED, MODEL, WARNING, add_band, faded, figure, plain
from core.scenarios.catchment_storms import Storms
from core.scenarios.catchment_words import Answer, Unit

_MOST_POINTS = 1500
_LOG_AXIS = {"type": "log", "dtick": 1, "exponentformat": "none", "tickformat": ",~r"}


def by_storm_size(curve: pd.DataFrame, answer: Answer) -> go.Figure:
    """`curve` has the load's median, low, high and design value for each depth of rain."""
    depth, mass = answer.units.depth, answer.mass or answer.concentration
    curve = curve.set_axis(curve.index / depth.size) / mass.size
    title = f"{answer.label} load by size of storm, with runoff estimated"
    chart = figure(title, f"Rain ({depth.name})", f"Load ({mass.name})", across=HALF)
    add_band(chart, curve.index, curve.low, curve.high, "Likely", MODEL)
    for key, name, dash in (("median", "Typical", "solid"), ("design", "Design", "dash")):
        line = {"color": MODEL, "dash": dash, "width": 2.5}
        chart.add_scatter(x=curve.index, y=curve[key], name=name, mode="lines", line=line, yhoverformat=",.2r")
    load = answer.estimate.load.times(1 / mass.size)
    point = {"mode": "markers", "marker": {"color": CHOSEN, "size": 12}, "yhoverformat": ",.2r"}
    chart.add_scatter(
        x=[answer.design.rain / depth.size] * 2,
        y=[load.median, load.design],
        name="Your storm",
        showlegend=False,
        **point,
    )
    return chart.update_layout(legend_traceorder="normal").update_yaxes(rangemode="tozero", tickformat=",~r")


def among_sampled(storms: Storms, answer: Answer, target: float | None) -> go.Figure:
    """The estimated concentration and its range, over the sampled storms."""
    rows = storms.table[storms.table[answer.outcome] > 0]
    rows = rows.sample(min(len(rows), _MOST_POINTS), random_state=0)
    depth, level = answer.units.depth, answer.estimate.concentration
    title = f"{answer.label} in the sampled storms"
    chart = figure(title, f"Rain ({depth.name})", answer.plant.title(answer.outcome), across=HALF)
    dots = {"mode": "markers", "marker": {"color": faded(MEASURED, 0.4), "size": 5}}
    chart.add_scatter(x=rows[storms.rain] / depth.size, y=rows[answer.outcome], name="Sampled", **dots)
    chart.add_scatter(
        x=[answer.design.rain / depth.size],
        y=[level.median],
        error_y={"array": [level.high - level.median], "arrayminus": [level.median - level.low], "thickness": 3},
        name="Your storm",
        mode="markers",
        marker={"color": CHOSEN, "size": 12},
    )
    if target:
        ends = np.array([rows[storms.rain].min(), rows[storms.rain].max()]) / depth.size
        chart.add_scatter(x=ends, y=[target] * 2, name="Target", mode="lines", line={"color": WARNING, "dash": "dash"})
    return chart.update_xaxes(_LOG_AXIS, dtick="D2").update_yaxes(_LOG_AXIS)


def parity(estimates: pd.DataFrame, title: str, unit: Unit) -> go.Figure:
    """Measured against estimated at unseen sites, with the storms that fell outside their range marked."""
    rows = estimates[estimates.measured > 0]
    chart = figure(title, f"Estimated ({unit.name})", f"Measured ({unit.name})", across=HALF)
    inside = rows.measured.between(rows.low, rows.high)
    for name, part, symbol in (("Inside its range", rows[inside], "circle"), ("Outside", rows[~inside], "x")):
        chart.add_scatter(
            x=part["median"] / unit.size,
            y=part.measured / unit.size,
            text=part.site.map(plain),
            name=name,
            mode="markers",
            marker={"color": faded(MODEL, 0.45) if symbol == "circle" else MEASURED, "size": 6, "symbol": symbol},
        )
    ends = np.array([rows.measured.min(), rows.measured.max()]) / unit.size
    chart.add_scatter(x=ends, y=ends, name="Exact", mode="lines", line={"color": MEASURED, "dash": "dot"})
    return chart.update_xaxes(_LOG_AXIS).update_yaxes(_LOG_AXIS)
