"""Saved scenarios in one table and chart."""

import streamlit as st

from core.charts.scenarios import comparison
from core.scenarios.saved import side_by_side
from core.text import moment
from core.workflows.scenarios import delete_scenario, saved_scenarios
from pages.parts import show
from pages.parts.context import next_step
from pages.parts.whatif.view import View

_AT_FIRST = 4


def compare(view: View) -> None:
    context = view.context
    entries = {entry.value.name: entry for entry in saved_scenarios(context.data)}
    if not entries:
        message = "No scenario has been saved yet. An engineer can set the sliders and press Save."
        next_step(message, "whatif", "Try a setting", section="Try a setting")
    names = st.multiselect("Compare", entries, list(entries)[-_AT_FIRST:], select_all=False)
    if chosen := [entries[name].value for name in names]:
        show.chart(comparison(chosen, view.plant, view.outcome))
        rows = side_by_side(chosen, view.plant)
        show.text_table(rows)
        show.downloads(lambda: rows, "scenarios")
        show.note("Outcomes read baseline → scenario (likely range), as they stood when each was saved.")
    with st.expander("Reopen or delete"):
        for name, entry in entries.items():
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(show.plain(f"{name} · {entry.author}, {moment(entry.created)}"), width="stretch")
                st.button("Reopen", f"reopen {entry.id}", on_click=view.try_out, args=(entry.value.changes,))
                if context.actor.may("engineer"):
                    with st.popover("Delete", key=f"deleting {entry.id}"):
                        if st.button("Delete it for everyone", f"delete {entry.id}", type="primary"):
                            delete_scenario(context.store, context.actor, context.plant_id, entry.id)
                            show.done(f'Deleted "{name}".')
