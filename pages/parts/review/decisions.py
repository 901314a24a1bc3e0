"""The decision log: what was promised, beside what happened."""

import streamlit as st

from core.review import decision_words
from core.review.decisions import Decision
from core.store.collection import Entry
from core.store.database import now
from core.text import day
from core.workflows.decisions import decide, decisions_of, follow, set_closed
from core.workflows.scenarios import saved_scenarios
from pages.parts import show
from pages.parts.context import Context, link


def decision_log(context: Context) -> None:
    entries = decisions_of(context.data)
    if not entries:
        show.say("No decision is logged yet. Log one, and later reviews show what it promised beside what happened.")
    for entry in sorted(entries, key=lambda entry: (bool(entry.value.closed), -entry.id)):
        _decision(context, entry)
    if context.actor.may("engineer"):
        _new_decision(context, len(entries))


def _decision(context: Context, entry: Entry[Decision]) -> None:
    decision, plant = entry.value, context.plant
    result = follow(context.data, decision)
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container(width="stretch"):
                show.lead(decision_words.headline(result, plant))
            if decision.closed:
                st.badge(f"Closed {day(decision.closed)}", color="gray")
            label = "Reopen" if decision.closed else "Close"
            if context.actor.may("engineer") and st.button(label, key=f"decision {entry.id} {entry.revision}"):
                set_closed(context.store, context.actor, entry, not decision.closed)
                st.rerun()
        plan = f"Take {decision_words.plan_text(decision.scenario, plant)}."
        said = [plan, decision_words.savings_text(decision.scenario.savings, plant), decision.note]
        st.markdown(show.plain(" ".join(filter(None, said))))
        show.text_table(decision_words.results_table(result, plant))
        show.note(f"{decision_words.moves_text(result, plant)} What happened is adjusted for the inputs.")


def _new_decision(context: Context, logged: int) -> None:
    """The form starts afresh after each decision, so that a second press does not log it twice."""
    saved = {entry.id: entry.value.name for entry in saved_scenarios(context.data)[::-1] if entry.value.changes}
    if not saved:
        link("whatif", "A decision starts from a saved scenario: make one in What-if")
        return
    with st.form(context.key(f"decision after {logged}")), show.messages():
        st.markdown("**Log a decision**")
        with st.container(horizontal=True):
            scenario_id = st.selectbox("Scenario", saved, format_func=saved.__getitem__)
            owner = st.text_input("Owner", max_chars=60)
            earliest = min(context.data.first or now(), now())
            start = st.date_input("Takes effect on", now().date(), earliest, format=show.DATE)
        note = st.text_input("Note", max_chars=300)
        if st.form_submit_button("Log decision", type="primary"):
            decide(context.store, context.actor, context.plant_id, scenario_id, owner, start, note)
            show.done("Logged the decision.", to_top=True)
