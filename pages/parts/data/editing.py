"""The description that a user is editing, which stays as they saw it until they save or reload."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from core.plant import Plant
from core.workflows.plants import PlantEntry, describe
from pages.parts import show
from pages.parts.context import Context


@dataclass(frozen=True)
class Editing:
    context: Context
    seen: PlantEntry

    def key(self, name: str) -> str:
        """A widget key of this revision's own, so that saving starts every field afresh."""
        return self.context.key(f"description {self.seen.revision} {name}")

    def save(self, make: Callable[[], Plant], message: str) -> None:
        with show.messages():
            self.saved(describe(self.context.store, self.context.actor, self.seen, make()), message)

    def saved(self, entry: PlantEntry, message: str) -> None:
        st.session_state[self.context.key("description seen")] = entry
        show.done(message, to_top=True)


def editing(context: Context) -> Editing:
    """Widgets lose their state when the user leaves the tab, so one that is still there shows an edit under way."""
    key = context.key("description seen")
    edit = Editing(context, st.session_state.get(key, context.entry))
    if edit.key("kind") not in st.session_state:
        edit = Editing(context, context.entry)
    st.session_state[key] = edit.seen
    if edit.seen.revision != context.entry.revision:
        show.say("The description has been changed since you opened it, so your edits cannot be saved.", "warning")
        if st.button("Load the current description"):
            edit.saved(context.entry, "This is the current description.")
    return edit
