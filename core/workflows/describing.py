"""Changes to a description that reach beyond one column: renamed columns and derived ones."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import msgspec

from core.errors import OutfallError
from core.plant import LINKS, Plant
from core.record.formula import operands
from core.record.readings import Record
from core.store.database import Store
from core.store.plants import RULINGS
from core.text import counted
from core.workflows.actors import Actor
from core.workflows.data import record, snapshot
from core.workflows.plants import PlantEntry, redescribe


def map_renamed(store: Store, actor: Actor, seen: PlantEntry, plant: Plant, new: str, old: str) -> PlantEntry:
    """Save `plant` with the readings of column `new`, past and future, counted as those of `old`."""
    actor.require("engineer")
    if new == old or plant.columns[new].formula or plant.columns[old].formula:
        raise OutfallError("Choose two different columns that come from files.")
    if plant.columns[new].is_text != plant.columns[old].is_text:
        raise OutfallError("One of those columns holds text and the other numbers, so they cannot be the same.")
    if clashes := _clashes(record(snapshot(store, seen.id)), new, old):
        raise OutfallError(
            f'"{new}" and "{old}" have different readings at the same time in {counted(clashes, "row")}, so they are '
            "two measurements and not one that was renamed. If a file was wrong, withdraw it first."
        )
    kept, gone = plant.columns[old], plant.columns[new]
    merged = plant.with_column(old, aliases=(*kept.aliases, new, *gone.aliases), limits=kept.limits or gone.limits)
    with store.change(actor.name) as change:
        for entry in RULINGS.all(change, seen.id):
            if entry.value.column == new:
                RULINGS.replace(change, entry, replace(entry.value, column=old))
        return redescribe(change, seen, without_column(merged, new, heir=old), confirmed=True)


def _clashes(readings: Record, new: str, old: str) -> int:
    """How often the two differ at one time, if that is so for most readings of both: a changeover may overlap."""
    if new not in readings or old not in readings:
        return 0
    first, second = (
        readings[name].dropna(subset=["time", "number"]).groupby("time").number.mean() for name in (new, old)
    )
    count = int((first - second).dropna().ne(0).sum())
    return count if count > max(len(first), len(second)) / 2 else 0


def with_changes(plant: Plant, columns: Mapping[str, Mapping[str, Any]], **settings: Any) -> Plant:
    """A checked copy with some keys of many columns and of the plant changed together."""
    changed = {name: msgspec.to_builtins(one) | dict(columns.get(name, {})) for name, one in plant.columns.items()}
    return plant.changed(columns=changed, **settings)


def with_typed(plant: Plant, name: str, fields: dict[str, Any]) -> Plant:
    """A column's keys as a form gives them: the codes and lengths of time as text, and a range with empty ends."""
    if fields["range"].count(None) == 1:
        raise OutfallError("Give both the lowest and the highest possible value, or neither.")
    try:
        codes = [float(code.strip(",;")) for code in fields["missing"].split()]
    except ValueError as error:
        raise OutfallError("Write the codes as numbers with spaces between them, like -999 9999.") from error
    lengths = {key: fields[key].strip() or None for key in ("delay", "holds")}
    possible = None if None in fields["range"] else fields["range"]
    return plant.with_column(name, **fields | lengths | {"missing": codes, "range": possible})


def unmapped(plant: Plant, name: str) -> Plant:
    """The description with a column's other names as columns of their own again."""
    column = plant.columns[name]
    separate = {alias: {"role": "ignore", "unit": column.unit, "category": column.is_text} for alias in column.aliases}
    return plant.changed(columns=plant.with_column(name, aliases=()).columns | separate)


def with_derived(plant: Plant, name: str, formula: str, role: str, unit: str) -> Plant:
    name = name.strip()
    taken = {*plant.columns, *(alias for column in plant.columns.values() for alias in column.aliases)}
    if not name or name in taken or not formula.strip():
        raise OutfallError("Give the new column a formula, and a name that no other column has.")
    return plant.with_column(name, role=role, formula=formula.strip(), unit=unit.strip())


def without_column(plant: Plant, name: str, heir: str | None = None) -> Plant:
    """The description without a column. What pointed to it points to `heir`, or to nothing."""
    columns = {}
    for other, column in plant.columns.items():
        if column.formula and name in operands(column.formula):
            raise OutfallError(f'The formula of "{plant.label(other)}" uses "{name}". Change that formula first.')
        links = {key: heir if heir != other else None for key in LINKS if getattr(column, key) == name}
        limits = tuple(msgspec.structs.replace(one, flow=heir) if one.flow == name else one for one in column.limits)
        columns[other] = msgspec.structs.replace(column, limits=limits, **links)
    return plant.changed(columns={other: column for other, column in columns.items() if other != name})
