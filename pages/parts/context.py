"""Who is looking at which plant. The address carries the plant and the outcome, so that a link does too."""

from dataclasses import dataclass
from functools import cached_property
from typing import NoReturn

import streamlit as st

from core.plant import Plant
from core.store.database import Store, open_store
from core.workflows.actors import Actor
from core.workflows.data import Snapshot, snapshot
from core.workflows.plants import PlantEntry, own_plants_first
from core.workflows.readiness import too_few_results
from pages.parts import show
from pages.parts.account import actor


@dataclass(frozen=True)
class Context:
    store: Store
    actor: Actor
    entry: PlantEntry

    @property
    def plant_id(self) -> int:
        return self.entry.id

    @property
    def plant(self) -> Plant:
        return self.entry.value.description

    @cached_property
    def data(self) -> Snapshot:
        return snapshot(self.store, self.plant_id)

    def key(self, name: str) -> str:
        """A widget key of this plant's own, so that one plant's settings never reach another."""
        return f"{self.plant_id}/{name}"

    def as_seen[T](self, name: str, present: T) -> T:
        """A click reruns the page, so what the user saw when they clicked is the value from the run before."""
        key = self.key(f"{name} seen")
        seen: T = st.session_state.get(key, present)
        st.session_state[key] = present
        return seen


def chosen_plant(store: Store) -> PlantEntry | None:
    """The plant in the address, else the one last chosen, else the first. No other stands in for one that is gone."""
    plants = {str(entry.id): entry for entry in own_plants_first(store)}
    wanted = st.query_params.get("plant") or st.session_state.get("plant")
    return plants.get(str(wanted)) if wanted else next(iter(plants.values()), None)


def forget_plant() -> None:
    st.session_state.pop("plant", None)
    st.query_params.pop("plant", None)


def stop_if_gone(store: Store) -> None:
    """End the page if the plant that was asked for has been deleted, or never was."""
    if chosen_plant(store) is None and (st.query_params.get("plant") or st.session_state.get("plant")):
        message = "That plant has been deleted, or the link is wrong. An administrator can bring a deleted plant back."
        next_step(message, "plants", "See the plants")


def choose_plant(plant_id: int) -> None:
    st.session_state["plant"] = st.query_params["plant"] = str(plant_id)


def plant_name(entry: PlantEntry) -> str:
    unlabelled = entry.value.description.simulated and "simulated" not in entry.value.name.casefold()
    return entry.value.name + (" (simulated)" if unlabelled else "")


def heading(title: str, entry: PlantEntry | None = None) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(show.plain(f"{title} · {entry.value.name}" if entry else title), anchor=False, width="content")
        if entry and entry.value.description.simulated:
            st.badge("Simulated data", icon=":material/science:", color="violet")


def page(title: str, *, needs_readings: bool = True) -> Context:
    """Start a page about one plant. If there is nothing to show yet, say what to do and stop."""
    store = open_store()
    entry = chosen_plant(store)
    heading(title, entry)
    if entry is None:
        stop_if_gone(store)
        next_step("There is no plant yet. Create one and add its spreadsheets.", "plants", "Create a plant")
    context = Context(store, actor(), entry)
    if needs_readings:
        require_readings(context)
    return context


def link(to: str, label: str, **parameters: str | int) -> None:
    """A link to pages/`to`.py that keeps the plant and the outcome."""
    kept = {name: st.query_params[name] for name in ("plant", "outcome") if name in st.query_params}
    query = kept | {name: str(value) for name, value in parameters.items()}
    st.page_link(
        f"pages/{to}.py", label=f":primary[{show.plain(label)}]", icon=":material/arrow_forward:", query_params=query
    )


def next_step(message: str, to: str, label: str, **parameters: str | int) -> NoReturn:
    """End a page that has nothing to show with what to do next."""
    show.say(message)
    link(to, label, **parameters)
    st.stop()


def require_readings(context: Context) -> None:
    if not context.data.imports:
        next_step("This plant has no readings yet.", "data", "Add a spreadsheet", section="Add data")


def require_enough_results(context: Context) -> None:
    if reason := too_few_results(context.data):
        next_step(reason, "data", "Add more results", section="Add data")


def require_outcomes(context: Context) -> None:
    if not context.plant.outcomes:
        message = "No column is an outcome yet. Choose which columns measure the discharge."
        next_step(message, "data", "Describe the columns", section="Description")
