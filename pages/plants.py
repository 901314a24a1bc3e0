"""Plants: create, rename, delete and bring back."""

import streamlit as st

from core.store.database import open_store
from core.text import counted, day
from core.workflows import plants
from core.workflows.data import snapshot
from core.workflows.examples import add_examples, missing_examples
from pages.parts import show
from pages.parts.account import actor
from pages.parts.context import choose_plant, chosen_plant, forget_plant, heading, link, plant_name
from pages.parts.data.roles import PLANT_KINDS

store, user = open_store(), actor()


def create() -> None:
    with st.form("new plant"), st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name of a new plant", max_chars=plants.LONGEST_NAME, width=420)
        submitted = st.form_submit_button("Create plant", type="primary", icon=":material/add:")
    if submitted:
        with show.messages():
            entry = plants.create_plant(store, user, name)
            choose_plant(entry.id)
            st.switch_page("pages/data.py", query_params={"plant": str(entry.id), "section": "Add data"})


@st.dialog("Rename the plant")
def rename(entry: plants.PlantEntry) -> None:
    name = st.text_input("Name", entry.value.name, max_chars=plants.LONGEST_NAME)
    if st.button("Save name", type="primary"):
        with show.messages():
            plants.rename_plant(store, actor(), entry, name)
            show.done("Renamed.")


@st.dialog("Delete this plant?")
def delete(entry: plants.PlantEntry) -> None:
    st.markdown(show.plain(f"{entry.value.name} will disappear for everyone. You can bring it back from this page."))
    if st.button("Delete plant", type="primary"):
        with show.messages():
            plants.set_deleted(store, actor(), entry.id, True)
            if chosen_plant(store) is None:
                forget_plant()
            show.done(f"Deleted {entry.value.name}.")


def summary(entry: plants.PlantEntry) -> str:
    data = snapshot(store, entry.id)
    if not data.imports:
        return "No readings yet"
    period = f", {day(data.first)} to {day(data.last)}" if data.first and data.last else ""
    return f"{PLANT_KINDS[data.plant.kind]} · {counted(len(data.imports), 'import')}{period}"


def row(entry: plants.PlantEntry) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{show.plain(plant_name(entry))}**  \n:gray[{show.plain(summary(entry))}]", width="stretch")
        if entry.value.deleted:
            if st.button("Bring back", key=f"restore {entry.id}", icon=":material/undo:"):
                plants.set_deleted(store, user, entry.id, False)
                show.done(f"{entry.value.name} is back.")
            return
        link("status", "Open", plant=entry.id)
        if user.may("engineer") and st.button("Rename", key=f"rename {entry.id}"):
            rename(entry)
        if user.may("administrator") and st.button("Delete", key=f"delete {entry.id}"):
            delete(entry)


heading("Plants")
present, deleted = plants.own_plants_first(store), plants.list_plants(store, deleted=True)
if user.may("engineer"):
    create()
elif not present:
    show.say("There is no plant yet. Ask an engineer or an administrator to add one.")
for plant in present:
    row(plant)
if (
    user.may("engineer")
    and missing_examples(store)
    and st.button("Add the simulated examples", icon=":material/science:")
):
    add_examples(store, user)
    show.done("Added the simulated examples.")
if deleted and user.may("administrator"):
    st.subheader("Deleted", anchor=False)
    for plant in deleted:
        row(plant)
