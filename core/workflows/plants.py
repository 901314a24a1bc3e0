"""Creating, finding, describing and deleting plants."""

from dataclasses import replace

from core.errors import Conflict, OutfallError
from core.permit.periods import terms
from core.permit.wording import limit_text, term_text
from core.plant import Plant
from core.record.interpret import derivation_order
from core.store.collection import Entry
from core.store.database import Change, Store
from core.store.plants import PLANTS, StoredPlant
from core.text import listed
from core.workflows.actors import Actor

PlantEntry = Entry[StoredPlant]
LONGEST_NAME = 80


def list_plants(source: Store | Change, *, deleted: bool = False) -> list[PlantEntry]:
    return [entry for entry in PLANTS.all(source) if entry.value.deleted == deleted]


def own_plants_first(store: Store) -> list[PlantEntry]:
    """The simulated ones last, so that nobody opens Outfall and takes an example's status for the plant's."""
    return sorted(list_plants(store), key=lambda entry: entry.value.description.simulated)


def find_plant(source: Store | Change, name: str) -> PlantEntry | None:
    wanted = name.strip().casefold()
    return next((entry for entry in list_plants(source) if entry.value.name.casefold() == wanted), None)


def plant_named(store: Store, name: str) -> PlantEntry:
    if entry := find_plant(store, name):
        return entry
    known = listed(f'"{entry.value.name}"' for entry in list_plants(store))
    raise OutfallError(
        f'There is no plant called "{name}". ' + (f"There is {known}." if known else "Import a file first.")
    )


def description(source: Store | Change, plant_id: int) -> Plant:
    return PLANTS.get(source, plant_id).value.description


def add_plant(change: Change, name: str, plant: Plant, *, confirmed: bool) -> PlantEntry:
    """Add a plant as part of a larger change, such as its first import."""
    derivation_order(plant)
    entry = PLANTS.add(change, None, StoredPlant(_free_name(change, name), plant, confirmed))
    change.audit("created the plant", entry.value.name, entry.id)
    return entry


def create_plant(store: Store, actor: Actor, name: str, plant: Plant | None = None) -> PlantEntry:
    actor.require("engineer")
    with store.change(actor.name) as change:
        return add_plant(change, name, plant or Plant(), confirmed=bool(plant and plant.columns))


def describe(store: Store, actor: Actor, seen: PlantEntry, plant: Plant) -> PlantEntry:
    """Confirm `plant` as the description, unless someone has changed it since `seen` was read."""
    actor.require("engineer")
    with store.change(actor.name) as change:
        return redescribe(change, seen, plant, confirmed=True)


def redescribe(change: Change, seen: PlantEntry, plant: Plant, *, confirmed: bool) -> PlantEntry:
    """Change the description as part of a larger change. Columns that `plant` omits are kept, as `ignore`."""
    old = seen.value.description
    known = {*plant.columns, *(alias for column in plant.columns.values() for alias in column.aliases)}
    omitted = {
        name: {"role": "ignore", "label": column.label, "unit": column.unit, "category": column.is_text}
        for name, column in old.columns.items()
        if name not in known and not column.formula
    }
    plant = plant.changed(columns=plant.columns | omitted, simulated=old.simulated or plant.simulated)
    derivation_order(plant)
    for action, detail in _differences(old, plant):
        change.audit(action, detail, seen.id)
    return PLANTS.replace(change, seen, replace(seen.value, description=plant, confirmed=confirmed))


def rename_plant(store: Store, actor: Actor, seen: PlantEntry, name: str) -> PlantEntry:
    actor.require("engineer")
    with store.change(actor.name) as change:
        name = _free_name(change, name, own_id=seen.id)
        change.audit("renamed the plant", f"{seen.value.name} to {name}", seen.id)
        return PLANTS.replace(change, seen, replace(seen.value, name=name))


def set_deleted(store: Store, actor: Actor, plant_id: int, deleted: bool) -> None:
    """Delete a plant, or bring it back. Its data stays in the store, so that nothing is lost."""
    actor.require("administrator")
    with store.change(actor.name) as change:
        entry = PLANTS.get(change, plant_id)
        name = entry.value.name
        if not deleted and find_plant(change, name):
            name = f"{name} (restored {entry.id})"
        PLANTS.replace(change, entry, replace(entry.value, name=name, deleted=deleted))
        change.audit("deleted the plant" if deleted else "restored the plant", name, plant_id)


def _free_name(change: Change, name: str, own_id: int | None = None) -> str:
    name = name.strip()
    if not 0 < len(name) <= LONGEST_NAME:
        raise OutfallError(f"Give the plant a name of 1 to {LONGEST_NAME} characters.")
    if (other := find_plant(change, name)) and other.id != own_id:
        raise Conflict(f'There is already a plant called "{name}". Choose another name.')
    return name


def _differences(old: Plant, new: Plant) -> list[tuple[str, str]]:
    """The audit trail's lines for a new description. Limits are spelled out, before and after."""

    def limits(plant: Plant, name: str) -> str:
        own = terms(plant, name) if name in plant.columns else []
        return "; ".join(f"{limit_text(plant, name, term.limit)} ({term_text(plant, term)})" for term in own) or "none"

    names = [name for name in old.columns | new.columns if old.columns.get(name) != new.columns.get(name)]
    keys = [key for key in new.__struct_fields__ if key != "columns" and getattr(old, key) != getattr(new, key)]
    lines = [
        ("changed a limit", f"{name}: from {limits(old, name)} to {limits(new, name)}")
        for name in names
        if limits(old, name) != limits(new, name)
    ]
    return lines + ([("changed the description", ", ".join(keys + names))] if keys or names else [])
