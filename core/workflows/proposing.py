"""What a plant's description becomes when files are added to it."""

import pandas as pd

from core.intake.naming import own_names
from core.intake.proposal import propose, propose_afresh
from core.intake.reading import Reading
from core.plant import Column, Plant
from core.record.merge import merge
from core.store.database import Store
from core.store.imports import read_readings
from core.text import some_of
from core.workflows.data import snapshot
from core.workflows.plants import PlantEntry
from core.workflows.previewing import NEWEST, Addition, with_renames

_MOST_PROPOSED_FROM = 5_000_000  # stored readings that a proposal looks at, from the newest imports


def described_after(
    store: Store, seen: PlantEntry | None, additions: list[Addition], loaded: Plant | None
) -> tuple[Plant, list[str]]:
    readings = [addition.reading for addition in additions]
    before = seen.value.description if seen else Plant()
    plant = loaded or before
    for reading in readings:
        plant = with_renames(plant, reading.upload.answers)
        if zone := plant.timezone or reading.upload.answers.get("timezone") or before.timezone:
            plant = plant.changed(timezone=zone)
    own = own_names(plant)
    brought = {name: reading for reading in readings for name in reading.readings.column.unique()}
    new = [name for name in brought if name not in own]
    if loaded:
        stored = [name for entry in snapshot(store, seen.id).imports for name in entry.value.columns] if seen else []
        present = {own.get(name) for name in (*stored, *brought)}
        absent = [name for name, column in plant.columns.items() if name not in present and not column.formula]
        plant = plant.changed(columns=plant.columns | {name: _ignored(name, brought[name]) for name in new})
        return plant, _about(new, "Not in the description, so stored but not modelled") + _about(
            absent, "Described, but in no file yet"
        )
    if not new:
        return plant, []
    units = {name: unit for reading in readings for name, unit in reading.units.items()}
    is_open = not (seen and seen.value.confirmed) and not any(column.limits for column in plant.columns.values())
    stored_readings, is_whole = _newest_readings(store, seen)
    record = merge(stored_readings | {NEWEST - len(readings) + at: r.readings for at, r in enumerate(readings)}, plant)
    plant = (propose_afresh if is_open and is_whole and plant.columns else propose)(record, plant, units)
    return plant, _about(new if before.columns else [], "New to this plant")


def _ignored(name: str, reading: Reading) -> Column:
    own = reading.readings[reading.readings.column == name]
    is_text = bool(own.value.isna().all() and (own.qualifier == "").all())
    return Column(role="ignore", unit=reading.units.get(name, ""), category=is_text)


def _about(names: list[str], what: str) -> list[str]:
    shown = some_of((f'"{name}"' for name in names), 11, "more column")
    return [f"{what}: {shown}."] if names else []


def _newest_readings(store: Store, seen: PlantEntry | None) -> tuple[dict[int, pd.DataFrame], bool]:
    """As many imports as a proposal needs, and whether those are all."""
    imports = snapshot(store, seen.id).imports if seen else ()
    found, room = {}, _MOST_PROPOSED_FROM
    for entry in reversed(imports):
        if entry.value.readings <= room:
            found[entry.id], room = read_readings(store, entry.value), room - entry.value.readings
    return found, len(found) == len(imports)
