"""Charts of compliance, and of an outcome's recent past with its forecast."""

from collections.abc import Sequence
from datetime import datetime

import pandas as pd
import plotly.graph_objects as go

from core.charts import style
from core.permit.figures import period_figures
from core.permit.periods import DAY, span_around
from core.permit.standing import Standing
from core.permit.wording import basis_text, exact
from core.plant import Plant

_SPANS = {"3 days": 3, "2 weeks": 14, "2 months": 61, "1 year": 365}
_ENOUGH_RESULTS = 20
_NOTE_ROWS, _NOTE_HEIGHT = 3, 0.09  # the height is a share of the chart's
_MARKS = {
    "ok": ("Within the limit", style.GOOD, "circle"),
    "incomplete": ("Incomplete", style.UNKNOWN, "circle-open"),
    "check data": ("Check data", style.WARNING, "diamond"),
    "exceeded": ("Exceeded", style.BAD, "triangle-up"),
}


def compliance_chart(rows: pd.DataFrame, plant: Plant) -> go.Figure:
    """The compliance rows of one column, basis and kind: each period's figure against the limit then in force."""
    first = rows.iloc[0]
    word, colour = style.limit_look(first.kind)
    basis = basis_text(first.of)
    chart = style.figure(f"{plant.label(first.column)}: {basis} against the {word.lower()}", "", first.unit or "Value")
    dated = rows.start.notna().all()
    begins = rows.start if dated else pd.Series(range(1, len(rows) + 1), rows.index)
    ends = rows.end + DAY if dated and first.of != "sample" else begins
    for status, (name, shade, symbol) in _MARKS.items():
        values = style.thinned(rows.value[rows.status == status].dropna(), 1500)
        if len(values):
            chart.add_scatter(
                x=begins[values.index],
                y=values,
                name=name,
                mode="markers",
                marker={"color": shade, "symbol": symbol, "size": 12 if len(rows) < 70 else 6},
                text=rows.period[values.index],
                hovertemplate="%{text}: %{y:,.4~g}",
            )
    for side in ("max", "min"):
        for bound, ruled in rows.groupby(side):
            name = style.plain(f"{word}: {'at most' if side == 'max' else 'at least'} {exact(bound, first.unit)}")
            stretches = ruled.groupby((rows[side] != rows[side].shift()).cumsum()).groups.values()
            x = [edge for at in stretches for edge in (begins[at].min(), ends[at].max(), None)]
            line = {"color": colour, "dash": "dash", "width": 1.5}
            chart.add_scatter(x=x, y=[bound] * len(x), name=name, mode="lines", line=line, hoverinfo="name")
    if dated:
        style.day_first(chart)
    return chart.update_layout(showlegend=True, xaxis_title_text="" if dated else "Sample, in order")


def trend_spans(values: pd.Series) -> tuple[dict[str, pd.Series], str]:
    """The spans of dated results that are worth offering, and the shortest of them that shows a pattern."""
    starts = {label: values.index[-1] - days * DAY for label, days in _SPANS.items()}
    spans = {label: values[start:] for label, start in starts.items() if start > values.index[0]}
    spans = spans if len(spans) == len(_SPANS) else spans | {"All recent": values}
    return spans, next((label for label, shown in spans.items() if len(shown) >= _ENOUGH_RESULTS), list(spans)[-1])


def recent_trend(
    standing: Standing, values: pd.Series, plant: Plant, notes: Sequence[tuple[datetime, str]] = ()
) -> go.Figure:
    """Some of the results, the newest estimate and forecasts with their intervals, the limits, and people's notes."""
    name, forecasts = standing.column, standing.forecasts
    dated = isinstance(values.index, pd.DatetimeIndex)
    title = f"{plant.label(name)}: recent results" + (" and what is expected" if len(forecasts) else "")
    chart = style.figure(title, "" if dated else "Sample, in order", plant.unit(name) or plant.label(name))
    shown = style.thinned(values)
    mode = "markers" if plant.site else "lines+markers" if len(shown) <= 200 else "lines"
    chart.add_scatter(x=shown.index, y=shown, name="Measured", mode=mode, line={"color": style.MEASURED, "width": 1.5})
    if dated:
        style.day_first(chart)
        _add_means(chart, standing, values.index[0])
    if dated and len(forecasts):
        reach = {"array": forecasts.high - forecasts.prediction, "arrayminus": forecasts.prediction - forecasts.low}
        chart.add_scatter(
            x=forecasts.time,
            y=forecasts.prediction,
            name="Expected, with its 90% interval",
            mode="markers",
            marker={"color": style.MODEL, "size": 10, "symbol": "diamond"},
            error_y=reach,
        )
    if dated and (pinned := [note for note in notes if note[0] >= values.index[0]]):
        add_notes(chart, pinned)
    style.add_limits(chart, plant, name)
    return chart.update_layout(showlegend=True)


def _add_means(chart: go.Figure, standing: Standing, since: datetime) -> None:
    """What a weekly or monthly limit is judged on, so that single results above its line do not read as breaches."""
    spans = {check.term.limit.of: check.term.span for check in standing.checks if check.term.span in ("week", "month")}
    first, last = standing.values.index[[0, -1]]
    for (of, span), colour in zip(spans.items(), (style.PHYSICS, style.CAUSAL, style.CHOSEN), strict=False):
        x, y = [], []
        for start, mean in period_figures(standing.values.to_frame("mean"), of)["mean"].items():
            end = pd.Timestamp(span_around(span, start)[1] + DAY)
            if start >= first.normalize() and end > since:  # the first period may be only partly here
                x += [max(start, since), min(end, last + standing.pace), None]
                y += [mean, mean, None]
        chart.add_scatter(x=x, y=y, name=of.capitalize(), mode="lines", line={"color": colour, "width": 3})


def add_notes(chart: go.Figure, notes: Sequence[tuple[datetime, str]]) -> None:
    """A line at each note's time, with its words in a band above the readings."""
    chart.update_yaxes(domain=[0, 1 - _NOTE_HEIGHT * min(len(notes), _NOTE_ROWS)])
    for place, (time, text) in enumerate(notes):
        line = {"color": style.CAUSAL, "dash": "dot", "width": 1}
        chart.add_shape(type="line", x0=time, x1=time, yref="paper", y0=0, y1=1, line=line)
        chart.add_annotation(
            x=time,
            y=1 - _NOTE_HEIGHT * (place % _NOTE_ROWS),
            yanchor="top",
            yref="paper",
            xanchor="right",
            text=style.plain(text if len(text) <= 28 else f"{text[:27]}…"),
            hovertext=style.plain(text, 50),
            showarrow=False,
            font={"color": style.CAUSAL, "size": 13},
        )
