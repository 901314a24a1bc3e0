"""The plant's limits and targets, with the way to add, change or remove one."""

from datetime import date

import streamlit as st

from core.permit.periods import Term, terms
from core.permit.wording import limit_text, term_text
from core.workflows.limits import change_limits, predict_too, unpredicted
from core.workflows.plants import PlantEntry
from core.workflows.readiness import needs_training
from pages.parts import show
from pages.parts.context import Context, link
from pages.parts.limits.form import change_dialog, new_dialog
from pages.parts.limits.standards import standard_dialog


def limits_section(context: Context) -> None:
    found, editor = terms(context.plant), context.actor.may("engineer")
    seen = context.as_seen("limits", context.entry)
    if not found:
        how = "Add those in your permit, or start from a published standard." if editor else "An engineer can add them."
        show.say(f"This plant has no limits yet, so nothing is judged and no warning is given. {how}")
    if editor:
        with st.container(horizontal=True):
            if st.button("Add a limit", type="primary", icon=":material/add:"):
                new_dialog(context)
            if st.button("Start from a standard", icon=":material/menu_book:"):
                standard_dialog(context)
    for term in sorted(dict.fromkeys(found), key=lambda term: term.last != date.max):
        _limit_row(seen, context, term)
    for name in unpredicted(context.plant):
        _offer_to_predict(seen, context, name)
    if found and editor and needs_training(context.data):
        link("models", "Next: train the models, for early warnings and a best setting")


def _offer_to_predict(seen: PlantEntry, context: Context, name: str) -> None:
    label = context.plant.label(name)
    text = f"{label} is judged but not predicted, so it gets no early warning, causes or best setting."
    with show.say_with_buttons(text):
        if context.actor.may("engineer") and st.button("Predict it too", key=context.key(f"predict {name}")):
            with show.messages():
                predict_too(context.store, context.actor, seen, name)
                show.done(f"{label} is now an outcome.")


def _limit_row(seen: PlantEntry, context: Context, term: Term) -> None:
    plant, limit = context.plant, term.limit
    key = context.key(f"{term.column} {limit!r}")
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            st.markdown(
                f"**{show.plain(plant.label(term.column))}**: {show.plain(limit_text(plant, term.column, limit))}"
            )
            show.note(term_text(plant, term))
        if not context.actor.may("engineer"):
            return
        if st.button("Change", key=f"change {key}", icon=":material/edit:", type="tertiary"):
            change_dialog(context, term)
        with st.popover("Remove", icon=":material/delete:", type="tertiary", key=f"ask {key}"):
            st.write("Past periods will no longer be judged against it. For a new permit, use Change.")
            if st.button("Remove this limit", key=f"remove {key}"):
                with show.messages():
                    change_limits(context.store, context.actor, seen, remove=[(term.column, limit)])
                    show.done("The limit is removed.")
