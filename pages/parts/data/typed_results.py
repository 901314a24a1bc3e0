"""The form for typing in a sample's lab results."""

from datetime import datetime, time

import streamlit as st

from core.store.database import now
from core.text import counted
from core.workflows.listing import next_sample, usually_typed
from core.workflows.typed_results import enter_results
from pages.parts import show
from pages.parts.context import Context

_ACROSS = 4


def typed_results(context: Context) -> None:
    plant = context.plant
    names = [name for name, column in plant.columns.items() if not column.formula]
    if not names:
        return
    with st.expander("Type in lab results", icon=":material/edit_note:"):
        with st.popover("Choose the fields", type="tertiary"):
            chosen = st.multiselect(
                "Columns", names, usually_typed(plant), plant.label, key=context.key("typed columns")
            )
        turn = st.session_state.setdefault(context.key("typed turn"), 0)
        with st.form(context.key(f"typed {turn}"), border=False, enter_to_submit=False):
            at = _place(context)
            typed = {}
            for start in range(0, len(chosen), _ACROSS):
                for name, column in zip(chosen[start : start + _ACROSS], st.columns(_ACROSS), strict=False):
                    typed[name] = column.text_input(
                        show.plain(plant.title(name)), key=context.key(f"typed {turn} {name}")
                    )
            show.note("Type results as the lab reports them: 1.25, <0.05, >2400 or ND. Leave the others empty.")
            if st.form_submit_button("Save the results", type="primary"):
                with show.messages():
                    count = enter_results(context.store, context.actor, context.entry, at, typed)
                    st.session_state[context.key("typed turn")] += 1
                    show.done(f"Saved {counted(count, 'result')}.")


def _place(context: Context) -> datetime | int:
    columns = st.columns(_ACROSS)
    if sample := next_sample(context.data):
        return int(columns[0].number_input("Sample number", min_value=0, value=sample))
    day = columns[0].date_input("Sampled on", now().date(), "2000-01-01", now().date(), format=show.DATE)
    clock = columns[1].time_input(
        "At (optional)", None, help="A result for the same day and time replaces the earlier."
    )
    return datetime.combine(day, clock or time())
