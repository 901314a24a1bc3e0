"""With several plants, one tile for each, the worst first."""

from typing import NamedTuple

import streamlit as st

from core.errors import OutfallError
from core.permit.alerts import LEVELS, Level
from core.permit.board import WORDS
from core.store.database import Store
from core.workflows.data import snapshot
from core.workflows.plants import PlantEntry, list_plants
from core.workflows.status import plant_status
from pages.parts import show
from pages.parts.context import choose_plant, plant_name

# Streamlit's colour and icon for each level.
LOOKS: dict[Level, tuple[str, str]] = {
    "exceeded": ("red", "error"),
    "warning": ("orange", "warning"),
    "check data": ("orange", "help"),
    "stale": ("gray", "history"),
    "no data": ("gray", "hourglass_empty"),
    "ok": ("green", "check_circle"),
    "no limit": ("gray", "remove"),
}


def badge(level: Level, word: str = "") -> str:
    colour, icon = LOOKS[level]
    return f":{colour}-badge[:material/{icon}: {word or WORDS[level]}]"


class Tile(NamedTuple):
    historical: bool
    rank: int
    badge: str
    summary: str


def overview(store: Store) -> None:
    """The examples give way as soon as there is a real plant."""
    plants = list_plants(store)
    plants = [entry for entry in plants if not entry.value.description.simulated] or plants
    if len(plants) < 2:
        return
    tiles = {entry.id: _tile(store, entry) for entry in plants}
    with st.container(horizontal=True, gap="xsmall"):
        for entry in sorted(plants, key=lambda entry: tiles[entry.id][:2]):
            st.button(
                f"{show.plain(plant_name(entry))} {tiles[entry.id].badge}",
                key=f"overview {entry.id}",
                help=show.plain(tiles[entry.id].summary),
                on_click=choose_plant,
                args=(entry.id,),
            )


def _tile(store: Store, entry: PlantEntry) -> Tile:
    """An old record's trouble is not today's, and one plant's fault must not hide the others."""
    try:
        status = plant_status(snapshot(store, entry.id))
    except OutfallError as error:
        return Tile(False, LEVELS.index("check data"), badge("check data"), str(error))
    shown = badge("stale", f"As of {status.as_of:%b %Y}") if status.historical else badge(status.level)
    return Tile(status.historical, LEVELS.index(status.level), shown, f"{status.headline} {status.dateline}")
