"""A column's readings over time, with its flags, exclusions and gaps."""

from datetime import datetime

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from core.charts import style
from core.plant import Plant
from core.quality.episodes import RELATED
from core.text import number

_LONG = ("stuck", "reference", "copied")  # drawn as a shaded period, with the line running through it
_MOST_MARKS, _MOST_SHADES = 400, 40
_MARKS = {"open": ("Flagged", style.WARNING, "diamond"), "excluded": ("Excluded", style.UNKNOWN, "x")}


def trend(
    series: pd.Series, plant: Plant, name: str, episodes: pd.DataFrame | None = None, lab: pd.Series | None = None
) -> go.Figure:
    """`series` is indexed by time. Without dates, or for events, it must hold all the column's readings in order."""
    dated = isinstance(series.index, pd.DatetimeIndex)
    axis = "" if dated else str(series.index.name or "reading").capitalize()
    chart = style.figure(plant.label(name), axis, plant.unit(name) or plant.label(name), height=320)
    own = _located(episodes, series, name)
    brief = own[(own.kind != "gap") & ~own.kind.isin(_LONG)]
    covering = np.full(len(series), -1)
    for place, episode in enumerate(brief.itertuples()):
        at = np.arange(episode.left, episode.right)
        if len(at) > episode.readings == 1:  # several readings share its time
            at = at[series.to_numpy()[at] == episode.value]
        covering[at] = place
    sound = series[covering < 0]
    _add_readings(chart, sound, own[own.kind == "gap"], joined=not plant.site)
    if lab is not None and len(lab):
        lab, marker = style.thinned(lab, 600), {"color": style.CAUSAL, "size": 7, "symbol": "circle-open"}
        chart.add_scatter(x=lab.index, y=lab, name="Lab", mode="markers", marker=marker)
    marked = brief.iloc[covering[covering >= 0]].assign(value=series[covering >= 0].to_numpy())
    _add_marks(chart, marked.set_axis(series.index[covering >= 0]), sound)
    _add_shades(chart, own, series)
    if dated:
        style.day_first(chart)
    chart.update_layout(showlegend=len(chart.data) > 1, margin={"t": 40})
    if name in plant.columns:
        style.add_limits(chart, plant, name)
    return chart


def surroundings(index: pd.Index, start: datetime, end: datetime) -> tuple[datetime | None, datetime | None]:
    """An episode with as much on each side as shows what is usual; everything where there are no dates."""
    if not isinstance(index, pd.DatetimeIndex) or pd.isna(start):
        return None, None
    first, last = index.searchsorted([start, end])
    margin = max(40, last - first)
    return index[max(first - margin, 0)], index[min(last + margin, len(index) - 1)]


def _located(episodes: pd.DataFrame | None, series: pd.Series, name: str) -> pd.DataFrame:
    """The column's episodes that touch the series, with the slice of it that each covers."""
    if episodes is None or series.empty:
        return pd.DataFrame(columns=["kind", "status", "reason", "start", "end", "left", "right"])
    own = episodes[(episodes.column == name) & ~episodes.kind.isin(RELATED) & (episodes.status != "described")]
    if (own.place != "").any() or not isinstance(series.index, pd.DatetimeIndex):
        return own.assign(left=own["first"], right=own["last"] + 1)
    own = own[(own.end >= series.index[0]) & (own.start <= series.index[-1])]
    return own.assign(left=series.index.searchsorted(own.start), right=series.index.searchsorted(own.end, "right"))


def _add_readings(chart: go.Figure, sound: pd.Series, gaps: pd.DataFrame, joined: bool) -> None:
    shown = style.thinned(sound.dropna())
    mode = "markers" if not joined else "lines+markers" if len(shown) <= 200 else "lines"
    if len(gaps):
        shown = pd.concat([shown, pd.Series(np.nan, gaps.start)]).sort_index(kind="stable")
    look = {"line": {"color": style.MEASURED, "width": 1.4}, "marker": {"size": 5}}
    chart.add_scatter(x=shown.index, y=shown, name="Readings", mode=mode, **look)


def _add_marks(chart: go.Figure, marked: pd.DataFrame, sound: pd.Series) -> None:
    """A value such as -999 would flatten the rest, so it is an arrow at the edge; the furthest has its value."""
    low, high = sound.min(), sound.max()
    room = (high - low) / 2 or abs(high) / 2 or 1
    for status, (label, colour, symbol) in _MARKS.items():
        own = marked[marked.status == status].dropna(subset="value")
        own = own.iloc[:: len(own) // _MOST_MARKS + 1]
        if own.empty:
            continue
        drawn, values = own.value.clip(low - room, high + room), own.value.map(number)
        furthest = np.isin(np.arange(len(own)), [own.value.argmin(), own.value.argmax()])  # more labels would collide
        symbols = np.select([own.value > drawn, own.value < drawn], ["triangle-up", "triangle-down"], symbol)
        chart.add_scatter(
            x=own.index,
            y=drawn,
            name=label,
            mode="markers+text",
            marker={"color": colour, "symbol": symbols, "size": 10},
            text=values.where((drawn != own.value) & furthest, ""),
            textposition="middle right",
            hovertext=[f"{value}<br>{style.plain(why, 50)}" for value, why in zip(values, own.reason, strict=True)],
            hoverinfo="x+text",
        )


def _add_shades(chart: go.Figure, own: pd.DataFrame, series: pd.Series) -> None:
    shapes = []
    for label, colour, kinds in (("Flagged period", style.WARNING, _LONG), ("Gap", style.UNKNOWN, ("gap",))):
        periods = own[own.kind.isin(kinds)]
        if periods.empty:
            continue
        fill = style.faded(colour, 0.25)
        for one in periods.iloc[np.argsort((periods.start - periods.end).to_numpy())[:_MOST_SHADES]].itertuples():
            start, end = (one.start, one.end) if one.kind == "gap" else series.index[[one.left, one.right - 1]]
            box = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "layer": "below", "line": {"width": 0}}
            shapes.append(box | {"x0": start, "x1": end, "fillcolor": fill})
        key = {"color": style.faded(colour, 0.45), "symbol": "square", "size": 14}
        chart.add_scatter(x=[None], y=[None], name=label, mode="markers", marker=key)
    chart.update_layout(shapes=shapes)
