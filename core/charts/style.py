"""One look for every chart. The colours read on both light and dark backgrounds; red, amber and green mean status."""

import html
import textwrap
from itertools import cycle

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from core.permit.wording import limit_text
from core.plant import Plant

MEASURED = "#7c8b99"
MODEL = "#1f8fb8"
CAUSAL = "#9467d6"
PHYSICS = "#b5835a"
CHOSEN = "#e0559c"
RAISES, LOWERS = CAUSAL, MODEL
GOOD, WARNING, BAD, UNKNOWN = "#2e9e5b", "#e0a013", "#d64541", "#8a939b"
SERIES = (MODEL, CAUSAL, PHYSICS, CHOSEN, "#23b5a9", "#5a6fe0", MEASURED)
_SPARE_BUTTONS = ["select2d", "lasso2d", "zoom2d", "pan2d", "zoomIn2d", "zoomOut2d", "autoScale2d"]
CONFIG = {"displaylogo": False, "showSendToCloud": False, "modeBarButtonsToRemove": _SPARE_BUTTONS}
FULL, HALF, THIRD = 76, 54, 40  # characters of a title that fit across that share of a laptop's page
_DATE_TICKS = [
    {"dtickrange": [None, 86_399_999], "value": "%H:%M<br>%-d %b"},
    {"dtickrange": [86_400_000, 28 * 86_400_000], "value": "%-d %b<br>%Y"},
]
_DASHES = ("dash", "dot", "dashdot", "longdash")


def plain(text: str, width: int = 0) -> str:
    """Users' text for Plotly, which reads HTML tags, %{...} and $...$; wrapped to `width` characters if given."""
    lines = textwrap.wrap(text, width) if width else [text]
    return "<br>".join(html.escape(line, quote=False).replace("%{", "%&#123;").replace("$", "&#36;") for line in lines)


def faded(colour: str, opacity: float = 0.2) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def figure(title: str, x: str = "", y: str = "", height: int = 380, across: int = FULL) -> go.Figure:
    """An empty chart. The title and axis labels are plain text, and wrap to fit `across`."""
    return go.Figure(
        layout={
            "template": "none",
            "title": {"text": plain(title, across), "x": 0, "xref": "container", "font": {"size": 16}},
            "xaxis": {"title": {"text": plain(x, across)}, "automargin": True, "zeroline": False},
            "yaxis": {"title": {"text": plain(y, 36)}, "automargin": True, "zeroline": False},
            "legend": {"orientation": "h", "x": 0, "y": 0, "yref": "container", "yanchor": "bottom"},
            "font": {"size": 14},
            "colorway": SERIES,
            "margin": {"l": 10, "r": 16, "t": 56, "b": 10},
            "height": height,
        }
    )


def day_first(chart: go.Figure) -> None:
    """Write the dates of the x axis as the pages do."""
    chart.update_xaxes(tickformatstops=_DATE_TICKS, hoverformat="%-d %b %Y %H:%M")


def add_band(
    chart: go.Figure, x: pd.Index | pd.Series, low: pd.Series, high: pd.Series, name: str, colour: str
) -> None:
    edge = {"x": x, "mode": "lines", "line": {"width": 0}, "hoverinfo": "skip", "legendgroup": name}
    chart.add_scatter(y=high, showlegend=False, **edge)
    chart.add_scatter(y=low, name=plain(name), fill="tonexty", fillcolor=faded(colour), **edge)


def limit_look(kind: str) -> tuple[str, str]:
    """The word and the colour of a permit limit or a target."""
    return ("Limit", BAD) if kind == "permit" else ("Target", WARNING)


def add_limits(chart: go.Figure, plant: Plant, name: str) -> None:
    """The column's newest concentration limits as dashed lines, named in the legend, where no reading can lie."""
    by_start = sorted(plant.columns[name].limits, key=lambda limit: str(limit.start or ""))
    newest = {(limit.of, limit.kind): limit for limit in by_start if limit.of != "daily load"}
    for limit, dash in zip(newest.values(), cycle(_DASHES)):
        word, colour = limit_look(limit.kind)
        named = plain(f"{word}: {limit_text(plant, name, limit)}")
        for place, bound in enumerate(bound for bound in (limit.max, limit.min) if bound is not None):
            look = {"line": {"color": colour, "dash": dash, "width": 1.5}, "name": named, "showlegend": not place}
            chart.add_shape(type="line", xref="paper", x0=0, x1=1, y0=bound, y1=bound, **look)
            # Unseen, but it keeps the line off the chart's edge.
            chart.add_annotation(text=" ", showarrow=False, xref="paper", x=0, y=bound)
        chart.update_layout(showlegend=True)


def thinned(series: pd.Series, most: int = 2000) -> pd.Series:
    """At most about `most` points, keeping each stretch's highest and lowest, and its gap if it has no value."""
    if len(series) <= most:
        return series
    size = -(-2 * len(series) // most)
    stretches = np.append(series.to_numpy(float), np.full(-len(series) % size, np.nan)).reshape(-1, size)
    lowest = np.nan_to_num(stretches, nan=np.inf).argmin(axis=1)
    highest = np.nan_to_num(stretches, nan=-np.inf).argmax(axis=1)
    starts = np.arange(len(stretches)) * size
    return series.iloc[np.union1d(starts + lowest, starts + highest)]
