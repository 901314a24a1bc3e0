"""The RReliefF ranking of the columns for one outcome."""

import plotly.graph_objects as go

from core.charts.style import MEASURED, MODEL, PHYSICS, figure, plain
from core.explain.sensors import Ranking, group_of
from core.plant import Plant

_LOOKS = {"strong": ("Strong", MODEL), "weak": ("Weak", MEASURED), "harmful": ("Possibly harmful", PHYSICS)}


def sensor_weights(ranking: Ranking, plant: Plant) -> go.Figure:
    weights, title = ranking.weights, f"What each column says about {plant.label(ranking.outcome)}"
    chart = figure(title, "RReliefF weight (no unit)", height=190 + 28 * len(weights))
    labels = [plain(plant.label(name), 34) for name in weights]
    for group, (name, colour) in _LOOKS.items():
        bars = {at: weight for at, weight in enumerate(weights.values()) if group_of(weight, weights) == group}
        if bars:
            chart.add_bar(
                x=list(bars.values()),
                y=list(bars),
                orientation="h",
                width=0.7,
                name=name,
                showlegend=True,
                marker_color=colour,
                hovertemplate="%{x:.4f}",
            )
    chart.update_yaxes(tickvals=list(range(len(labels))), ticktext=labels, autorange="reversed", showgrid=False)
    return chart.update_xaxes(zeroline=True, zerolinecolor=MEASURED).update_layout(barmode="overlay")
