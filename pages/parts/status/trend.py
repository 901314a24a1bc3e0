"""One column's recent trend, with the notes that people have pinned to it."""

from datetime import datetime

import pandas as pd
import streamlit as st

from core.charts.status import recent_trend, trend_spans
from core.permit.overview import PlantStatus
from core.permit.standing import Standing
from core.text import moment
from core.workflows.shift import LONGEST_NOTE, pin_note, remove_note
from core.workflows.status import notes
from pages.parts import show
from pages.parts.context import Context

_MOST_NOTES = 8


def trend_section(context: Context, status: PlantStatus) -> None:
    limited_first = sorted(status.standings, key=lambda each: not each.checks)
    standings = {each.column: each for each in limited_first if len(each.values)}
    if not standings:
        return
    st.subheader("Trend", anchor=False)
    first = next((alert.column for alert in status.alerts), st.query_params.get("outcome"))
    st.session_state.setdefault(
        key := context.key("trend column"), first if first in standings else next(iter(standings))
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Measurement", standings, format_func=context.plant.label, key=key, width=340)
        standing = standings[name]
        values = _chosen_span(context, standing)
        if context.actor.may("engineer") and isinstance(values.index, pd.DatetimeIndex):
            _note_form(context, name, values.index[-1].to_pydatetime())
    pinned = [entry for entry in notes(context.data) if entry.value.column == name]
    marks = [(entry.value.time, entry.value.text) for entry in pinned]
    show.chart(recent_trend(standing, values, context.plant, marks))
    for entry in pinned[::-1][:_MOST_NOTES]:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(show.plain(f"{moment(entry.value.time)}: {entry.value.text} ({entry.author})"))
            if context.actor.may("engineer") and st.button("Remove", key=f"remove note {entry.id}", type="tertiary"):
                remove_note(context.store, context.actor, context.plant_id, entry.id)
                show.done("The note is removed.")


def _chosen_span(context: Context, standing: Standing) -> pd.Series:
    values = standing.values
    if not isinstance(values.index, pd.DatetimeIndex) or context.plant.site:
        return values
    spans, usual = trend_spans(values)
    key = context.key(f"trend span {standing.column}")
    return spans[st.segmented_control("Span", list(spans), default=usual, required=True, key=key)]


def _note_form(context: Context, name: str, latest: datetime) -> None:
    with st.popover("Pin a note", icon=":material/push_pin:"), st.form(context.key("note"), True, border=False):
        time = st.datetime_input(
            "Time", latest, datetime(1950, 1, 1), format=show.DATE, key=context.key(f"note {name}")
        )
        text = st.text_input("Note", max_chars=LONGEST_NOTE, placeholder="Dosing pump 2 out of service")
        if st.form_submit_button("Pin it", type="primary"):
            with show.messages():
                pin_note(context.store, context.actor, context.plant_id, name, time, text)
                show.done("The note is pinned.")
