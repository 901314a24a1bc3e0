"""Causal effects: ranked for one outcome, as a matrix, beside the model and the mass balance, and by condition."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from core.causal.comparison import Comparison
from core.causal.finding import Condition, Finding
from core.charts.style import (
    CAUSAL,
    HALF,
    LOWERS,
    MEASURED,
    MODEL,
    PHYSICS,
    RAISES,
    UNKNOWN,
    add_band,
    faded,
    figure,
    plain,
)
from core.plant import Plant
from core.text import number, quantity, with_unit

_LOOKS = {
    "raises": (RAISES, "triangle-right"),
    "lowers": (LOWERS, "triangle-left"),
    "negligible": (MEASURED, "square"),
    "cannot tell": (UNKNOWN, "circle-open"),
}
_ZERO = {"zeroline": True, "zerolinecolor": MEASURED, "zerolinewidth": 1.5}


def ranked_effects(effects: pd.DataFrame, plant: Plant, outcome: str) -> go.Figure:
    """Each column's effect for a typical swing with its 95% interval, in the order given, first at the top."""
    rows = effects[effects.outcome == outcome].reset_index(drop=True)
    sizes = rows[["effect", "low", "high"]].mul(rows.swing, axis=0)
    title = f"Effect of a typical swing on {plant.label(outcome)}"
    axis = f"{with_unit('Change', plant.unit(outcome))}, with its 95% interval"
    chart = figure(title, axis, height=190 + 42 * len(rows), across=HALF)
    for verdict, (colour, symbol) in _LOOKS.items():
        if (shown := sizes[rows.verdict == verdict].dropna()).empty:
            continue
        chart.add_scatter(
            x=shown.effect,
            y=shown.index,
            mode="markers",
            name=verdict.capitalize(),
            showlegend=True,
            marker={"color": colour, "symbol": symbol, "size": 15 if "triangle" in symbol else 10},
            error_x=_whiskers(shown, faded(colour, 0.45) if verdict == "cannot tell" else colour),
            hovertext=[plain(text, 50) for text in rows.sentence[shown.index]],
            hoverinfo="text",
        )
    labels = [_with_swing(plant, row.column, row.swing) for row in rows.itertuples()]
    chart.update_yaxes(tickvals=list(rows.index), ticktext=labels, range=[len(rows) - 0.5, -0.5], showgrid=False)
    telling = sizes[rows.verdict.isin(["raises", "lowers"])].abs().max(axis=None)
    if sizes.abs().max(axis=None) > 1.6 * telling:  # one hopeless interval must not flatten the rest
        chart.update_xaxes(range=np.clip([sizes.low.min(), sizes.high.max()], -1.6 * telling, 1.6 * telling) * 1.03)
    return chart.update_xaxes(rangemode="tozero", **_ZERO)


def _whiskers(sizes: pd.DataFrame, colour: str) -> dict[str, object]:
    return {
        "array": sizes.high - sizes.effect,
        "arrayminus": sizes.effect - sizes.low,
        "color": colour,
        "thickness": 3,
        "width": 0,
    }


def _with_swing(plant: Plant, column: str, swing: float) -> str:
    step = f"<br><span style='font-size:12px'>{plain('+' + quantity(swing, plant.unit(column), 2))}</span>"
    return plain(plant.label(column), 34) + (step if swing else "")


def effect_matrix(effects: pd.DataFrame, plant: Plant) -> go.Figure:
    """Every column against every outcome. The shade is the effect as a share of that outcome's largest."""
    columns = [name for name in plant.named("lever") + plant.named("input") if name in set(effects.column)]
    outcomes = list(dict.fromkeys(effects.outcome))
    called = effects.per_swing.where(effects.verdict.isin(["raises", "lowers"]), 0.0)
    words = {"raises": "▲ +{}", "lowers": "▼ −{}", "negligible": "negligible", "cannot tell": "cannot tell"}
    shares = (called / called.abs().groupby(effects.outcome).transform("max")).fillna(0)
    cells = effects.assign(
        shade=0.3 * np.sign(shares) + 0.7 * shares,
        text=[words[row.verdict].format(number(abs(row.per_swing), 2)) for row in effects.itertuples()],
        hover=[plain(text, 50) for text in effects.sentence],
    ).pivot(index="column", columns="outcome")
    shade, text, hover = (cells[name].loc[columns, outcomes].to_numpy() for name in ("shade", "text", "hover"))
    chart = figure("Change in each outcome for a typical swing", height=150 + 46 * len(columns))
    chart.add_heatmap(
        z=shade.astype(float),
        hovertext=hover,
        hoverinfo="text",
        colorscale=[[0, faded(LOWERS, 0.5)], [0.5, faded(MEASURED, 0.08)], [1, faded(RAISES, 0.5)]],
        zmin=-1,
        zmax=1,
        xgap=3,
        ygap=3,
        showscale=False,
    )
    y, x = np.indices(text.shape).reshape(2, -1)
    chart.add_scatter(x=x, y=y, text=text.ravel(), mode="text", textfont_size=15, hoverinfo="skip", showlegend=False)
    swings = effects.groupby("column").swing.max()
    headings = [plain(plant.title(name), 18) for name in outcomes]
    chart.update_xaxes(tickvals=list(range(len(outcomes))), ticktext=headings, side="top", showgrid=False)
    chart.update_xaxes(range=[-0.5, len(outcomes) - 0.5])
    labels = [_with_swing(plant, name, swings[name]) for name in columns]
    chart.update_yaxes(
        tickvals=list(range(len(columns))), ticktext=labels, range=[len(columns) - 0.5, -0.5], showgrid=False
    )
    return chart.update_layout(margin_t=100, title_y=1, title_yanchor="top", title_pad_t=8)


def three_answers(comparison: Comparison, plant: Plant) -> go.Figure:
    """The causal estimate, the what-if model and the mass balance, each as the change from the column's mean."""
    found = comparison.finding
    title = f"{plant.label(found.outcome)} as {plant.label(found.column)} moves from its average"
    chart = figure(title, plant.title(found.column), f"Change in {plant.title(found.outcome)}", height=450, across=HALF)
    if found.evidence:
        values = pd.Series(sorted([*found.span, found.centre]))
        interval, moves = found.evidence.interval, values - found.centre
        ends = pd.concat([moves * interval.low, moves * interval.high], axis=1)
        band = "Could go either way" if found.doubt == "feedback" else "95% interval"
        add_band(chart, values, ends.min(axis=1), ends.max(axis=1), band, CAUSAL)
        if found.doubt != "feedback":
            line = {"color": CAUSAL, "width": 3}
            chart.add_scatter(x=values, y=moves * interval.effect, mode="lines", name="Causal estimate", line=line)
    for curve, name, colour, dash in (
        (comparison.model, "What-if model", MODEL, "solid"),
        (comparison.balance, "Mass balance", PHYSICS, "dash"),
    ):
        if curve is not None:
            line = {"color": colour, "width": 3, "dash": dash}
            chart.add_scatter(x=curve.index, y=comparison.from_usual(curve), mode="lines", name=name, line=line)
    return chart.update_yaxes(**_ZERO)


def by_condition(found: Finding, condition: Condition, plant: Plant) -> go.Figure:
    sizes = pd.DataFrame([vars(effect.times(found.swing)) for effect in condition.effects])
    other = "it" if condition.column == found.column else plant.label(condition.column)
    title = f"Effect of {plant.label(found.column)} when {other} is low and high"
    chart = figure(title, f"Change in {plant.title(found.outcome)} for a typical swing", height=250, across=HALF)
    unit = plant.unit(condition.column)
    chart.add_scatter(
        x=sizes.effect,
        y=[plain(f"{word}: {quantity(at, unit)}") for word, at in zip(("Low", "High"), condition.values, strict=True)],
        mode="markers",
        marker={"color": CAUSAL, "size": 12},
        error_x=_whiskers(sizes, CAUSAL),
    )
    return chart.update_xaxes(rangemode="tozero", **_ZERO).update_yaxes(range=[1.6, -0.6], showgrid=False)
