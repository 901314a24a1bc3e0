"""The plant's watched folder, and what became of its files."""

from pathlib import Path

import streamlit as st

from core.store.imports import Watch
from core.text import counted
from core.workflows import watching
from pages.parts import show
from pages.parts.context import Context
from pages.parts.data import pending

_MOST_SHOWN = 10


def watched_folder(context: Context) -> None:
    entry = watching.watch_of(context.store, context.plant_id)
    watch = entry.value if entry else None
    if not watch and not context.actor.may("administrator"):
        return
    is_troubled = bool(watch and (watch.fault or any(file.state == "rejected" for file in watch.files.values())))
    icon = ":material/warning:" if is_troubled else ":material/folder_open:"
    with st.expander("Import by itself from a folder", expanded=is_troubled, icon=icon), show.messages():
        if watch:
            _files(context, watch)
        if context.actor.may("administrator"):
            _choose_folder(context, watch)


def _files(context: Context, watch: Watch) -> None:
    imported = sum(file.state == "imported" for file in watch.files.values())
    show.note(f"Watching {watch.path}: {counted(imported, 'file')} imported.")
    if watch.fault:
        show.say(watch.fault, "error")
    rejected = {name: file for name, file in watch.files.items() if file.state == "rejected"}
    for name, file in list(rejected.items())[:_MOST_SHOWN]:
        with show.say_with_buttons(f"Not imported. {file.message}", "warning"):
            st.button("Open", key=context.key(f"open {name}"), on_click=pending.open_file, args=[context, name])
    if rejected and st.button(f"Try {counted(len(rejected), 'rejected file')} again"):
        watching.retry(context.store, context.actor, context.plant_id)
        show.done("They will be tried again in a moment.")
    for name, file in [item for item in watch.files.items() if item[1].state == "waiting"][:_MOST_SHOWN]:
        show.note(f"{name}: {file.message or 'waiting until it has stopped changing.'}")


def _choose_folder(context: Context, watch: Watch | None) -> None:
    with st.form(context.key("watched folder"), border=False):
        label = "Folder on the machine that runs Outfall"
        path = st.text_input(label, watch.path if watch else "", help="Its files are never moved or changed.").strip()
        with st.container(horizontal=True):
            start, stop = st.form_submit_button("Watch this folder"), watch and st.form_submit_button("Stop watching")
    if stop or (start and path):
        watching.set_watch(context.store, context.actor, context.plant_id, None if stop else Path(path))
        show.done("The folder is no longer watched." if stop else "New files in that folder will be imported.")
