"""Imports: what each file added, withdrawing one, and the answers that are remembered."""

import streamlit as st

from core.store.collection import Entry
from core.store.imports import Import
from core.text import counted, moment
from core.workflows import habits, listing
from core.workflows.importing import set_withdrawn
from core.workflows.typed_results import TYPED
from pages.parts import show
from pages.parts.context import Context, next_step
from pages.parts.data import pending
from pages.parts.data.preview import short_table


def import_history(context: Context) -> None:
    imports = listing.imports_of(context.store, context.plant_id)
    if not imports:
        next_step("Nothing has been imported yet.", "data", "Add a spreadsheet", section="Add data")
    used = context.data.imports
    readings = counted(sum(entry.value.readings for entry in used), "reading")
    latest = moment(imports[len(imports)].created)
    show.lead(f"{readings} came from {counted(len(used), 'import')}, the last on {latest}.")
    table = listing.imports_table(imports).rename(columns=str.capitalize)
    table = table.assign(**{name: table[name].map(moment, na_action="ignore") for name in ("Added", "First", "Last")})
    short_table(table, column_config={"Readings": st.column_config.NumberColumn(format="localized")})
    chosen = st.selectbox(
        "Look at an import",
        list(imports),
        format_func=lambda number: f"Import {number}: {imports[number].value.name}",
        key=context.key(f"one of {len(imports)} imports"),
        width=640,
    )
    _details(context, imports[chosen])
    _remembered(context)


def _details(context: Context, entry: Entry[Import]) -> None:
    stored, is_typed = entry.value, entry.value.digest.startswith(TYPED)
    st.markdown("\n".join(f"- {show.plain(note)}" for note in stored.notes))
    for warning in stored.warnings:
        show.say(warning, "warning")
    with st.container(horizontal=True), show.messages():
        st.download_button(
            "Original file",
            lambda: listing.original(context.store, context.plant_id, entry.id)[1],
            "typed-results.csv" if is_typed else stored.name,
            icon=":material/download:",
            on_click="ignore",
        )
        if not context.actor.may("engineer"):
            return
        if not stored.withdrawn and not is_typed:
            hint = "Open it in the preview, to give unread texts a meaning or to answer a question anew."
            st.button(
                "Read again", icon=":material/refresh:", help=hint, on_click=pending.open_file, args=[context, entry.id]
            )
        label, icon = ("Put back", "redo") if stored.withdrawn else ("Withdraw", "undo")
        hint = "Withdrawing brings back any values that it replaced. Nothing is deleted."
        if st.button(label, icon=f":material/{icon}:", help=hint, key=context.key(f"{label} {entry.id}")):
            set_withdrawn(context.store, context.actor, context.plant_id, entry.id, not stored.withdrawn)
            show.done(f"{stored.name} is {'back in' if stored.withdrawn else 'withdrawn from'} the record.")


def _remembered(context: Context) -> None:
    known = habits.in_words(habits.habits_of(context.store, context.plant_id))
    if not known:
        return
    with st.expander("What Outfall remembers about this plant's files"):
        for key, text in known.items():
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(show.plain(text))
                if context.actor.may("engineer") and st.button(
                    "Forget", key=context.key(f"forget {key}"), type="tertiary"
                ):
                    habits.forget(context.store, context.actor, context.plant_id, key)
                    show.done("Forgotten. Readings that are stored stay as they are until their file is read again.")
