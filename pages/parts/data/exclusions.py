"""Excluding a period by hand, and the list of decisions with their undo."""

from datetime import datetime, time

import pandas as pd
import streamlit as st

from core.text import counted, moment
from core.workflows.rulings import exclude_period, extent, rulings_of, undo_rulings
from pages.parts import show
from pages.parts.context import Context
from pages.parts.data.roles import in_role_order


def exclude_form(context: Context) -> None:
    plant = context.plant
    with st.expander("Exclude a period"), st.form(context.key("exclude"), border=False):
        names = st.multiselect("Columns", in_role_order(plant, list(plant.columns)), format_func=plant.label)
        start, end = _period(context)
        reason = st.text_input("Reason", placeholder="Probe out of the water for cleaning", max_chars=300)
        if st.form_submit_button("Exclude these readings"):
            with show.messages():
                count = exclude_period(context.store, context.actor, context.plant_id, names, start, end, reason)
                show.done(f"{counted(count, 'reading')} excluded.")


def _period(context: Context) -> tuple[datetime, datetime] | tuple[float, float]:
    first, last = context.data.first, context.data.last
    if first is None or last is None:
        left, right = st.columns(2)
        return left.number_input("From sample or row", value=1), right.number_input("To, included", value=1)
    fields = st.columns(4)
    first_day = fields[0].date_input("First day", last.date(), first.date(), last.date(), format=show.DATE)
    first_time = fields[1].time_input("From", time(0, 0))
    last_day = fields[2].date_input("Last day", last.date(), first.date(), last.date(), format=show.DATE)
    last_time = fields[3].time_input("To", time(23, 59))
    return datetime.combine(first_day, first_time), datetime.combine(last_day, last_time.replace(second=59))


def decisions(context: Context) -> None:
    entries = rulings_of(context.store, context.plant_id)[::-1]
    if not entries:
        return
    table = pd.DataFrame(
        {
            "Column": context.plant.label(entry.value.column),
            "When": extent(entry.value),
            "Decision": "Excluded" if entry.value.action == "exclude" else "Flag closed",
            "Reason": entry.value.reason,
            "By": f"{entry.author}, {moment(entry.created)}",
        }
        for entry in entries
    )
    with st.expander(f"Decisions so far ({len(entries):,})", key=context.key("decisions open")):
        if not context.actor.may("engineer"):
            show.table(table, "decisions on readings")
            return
        key = context.key(f"decisions {hash(tuple(entry.id for entry in entries))}")
        picked = st.dataframe(table, hide_index=True, on_select="rerun", key=key).selection.rows
        if st.button("Undo the ticked decisions", disabled=not picked, icon=":material/undo:") and picked:
            with show.messages():
                undo_rulings(context.store, context.actor, context.plant_id, [entries[row].id for row in picked])
                show.done(f"{counted(len(picked), 'decision')} undone.")
