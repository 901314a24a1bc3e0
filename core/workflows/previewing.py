"""Reading files for a plant without storing anything: what an import would add, and to which plant."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd
import pyarrow as pa

from core.errors import OutfallError
from core.intake import summary
from core.intake.headings import fold
from core.intake.inquiry import Habit
from core.intake.naming import own_names
from core.intake.reading import Reading, Upload, read_files
from core.plant import Plant
from core.record.events import repeats
from core.record.merge import before_matching, merge
from core.record.readings import UNREAD
from core.store.collection import Entry
from core.store.database import Change, Store
from core.store.imports import IMPORTS, Import, read_readings
from core.text import counted
from core.workflows.data import snapshot
from core.workflows.habits import habits_of
from core.workflows.plants import LONGEST_NAME, PlantEntry, find_plant, list_plants

FAMILY = "family"  # remembers the name from which the plants of one file were named
NEWEST = 2**31 - 1  # stands for the id of an import that is not stored yet
_MOST_COMPARED = 3_000_000  # stored readings that an import is compared with, to count its corrections


@dataclass(frozen=True)
class Addition:
    """One file's readings for one plant."""

    plant_name: str
    reading: Reading
    digest: str
    repeat: Entry[Import] | None = None  # the same file, imported before
    reread: bool = False  # new answers make that file read differently
    changes: tuple[str, ...] = ()  # what it does to earlier readings

    @property
    def is_idle(self) -> bool:
        return bool(self.repeat) and not self.reread

    @cached_property
    def notes(self) -> tuple[str, ...]:
        return (summary.sentence(self.reading.readings), *self.changes, *self.reading.notes)


@dataclass(frozen=True)
class Plan:
    family: str
    additions: tuple[Addition, ...]
    learned: tuple[Habit, ...] = ()
    described: Plant | None = None


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def earlier_import(source: Store | Change, plant_id: int, digest: str) -> Entry[Import] | None:
    imports = IMPORTS.all(source, plant_id)
    return next((entry for entry in imports if entry.value.digest == digest and not entry.value.withdrawn), None)


def plan_import(store: Store, plant_name: str, uploads: Sequence[Upload], described: Plant | None = None) -> Plan:
    """Raises a `Question` where a file needs an answer that is neither in its upload nor remembered."""
    entry = find_plant(store, plant_name) or _first_of_family(store, plant_name)
    habits = habits_of(store, entry.id) if entry else ()
    plant = described or (entry.value.description if entry else Plant())
    has_readings = bool(entry and snapshot(store, entry.id).imports)
    readings, learned = read_files(uploads, plant, habits, has_readings=has_readings)
    pa.default_memory_pool().release_unused()  # what the cells took as text
    if described and (with_categories := _with_categories(described, readings, entry)) != described:
        return plan_import(store, plant_name, uploads, with_categories)
    family = next((habit.answers[FAMILY] for habit in habits if FAMILY in habit.answers), plant_name.strip())
    general = {key: answer for up in uploads for key, answer in up.answers.items() if key.startswith("text:")}
    if any(reading.plant for reading in readings):
        general[FAMILY] = family
    digests = {id(upload): digest_of(upload.content) for upload in uploads}
    additions: dict[tuple[str, str], Addition] = {}
    for reading in readings:
        name = _member_name(store, family, reading.plant) if reading.plant else plant_name.strip()
        addition = Addition(name, reading, digests[id(reading.upload)])
        additions.setdefault((name, addition.digest), _compared(store, addition))
    return Plan(family, tuple(additions.values()), (*learned, Habit((), general)), described)


def _first_of_family(store: Store, name: str) -> PlantEntry | None:
    def is_member(entry: PlantEntry) -> bool:
        return any(fold(habit.answers.get(FAMILY, "")) == fold(name) for habit in habits_of(store, entry.id))

    return next(filter(is_member, list_plants(store)), None)


def _member_name(store: Store, family: str, label: str) -> str:
    """The plant for a label: the one that took it before, whatever that is called now."""
    for entry in list_plants(store):
        answers = {key: answer for habit in habits_of(store, entry.id) for key, answer in habit.answers.items()}
        if answers.get(FAMILY) == family and answers.get("member") == fold(label):
            return entry.value.name
    return f"{family[: max(LONGEST_NAME - len(label) - 3, 10)]} - {label}"[:LONGEST_NAME]


def _with_categories(described: Plant, readings: list[Reading], entry: PlantEntry | None) -> Plant:
    """A described input that first arrives with nothing but text is a category, whether or not it says so."""
    for reading in readings:
        table = reading.readings
        unread = table.column[table.qualifier == UNREAD].unique()
        for name in unread:
            column, cells = described.columns.get(name), table[table.column == name]
            before = entry.value.description.columns.get(name) if entry else None
            may_be = column and column.role != "outcome" and not column.limits and (not before or before.is_text)
            if may_be and (cells.qualifier == UNREAD).all():
                described = described.with_column(name, category=True)
    return described


def with_renames(plant: Plant, answers: Mapping[str, str]) -> Plant:
    """Answers keyed "rename:NEW" make NEW another name of a known column."""
    for key, old in answers.items():
        topic, _, new = key.partition(":")
        if topic != "rename" or new == old:
            continue
        if old not in plant.columns:
            raise OutfallError(f'"{new}" cannot be a new name of "{old}", because the plant has no such column.')
        if own_names(plant).get(new, old) != old:
            raise OutfallError(f'"{new}" has readings of its own by now. Join the two under Data > Description.')
        plant = plant.with_column(old, aliases=tuple(dict.fromkeys([*plant.columns[old].aliases, new])))
    return plant


def _compared(store: Store, addition: Addition) -> Addition:
    """With what it repeats and corrects."""
    if not (entry := find_plant(store, addition.plant_name)):
        return addition
    new, answers = addition.reading.readings, addition.reading.upload.answers
    plant = with_renames(entry.value.description, answers)
    if repeat := earlier_import(store, entry.id, addition.digest):
        return replace(
            addition, repeat=repeat, reread=bool(answers) and _differ(read_readings(store, repeat.value), new)
        )
    _check_fit(plant, addition)
    first, last = new.time.min(), new.time.max()
    near = [
        stored
        for stored in snapshot(store, entry.id).imports
        if (stored.value.first is None if pd.isna(first) else _overlaps(stored.value, first, last))
    ]
    if not near:
        return addition
    since = None if pd.isna(first) else first
    earlier = {stored.id: read_readings(store, stored.value, since) for stored in near}
    if sum(map(len, earlier.values())) > _MOST_COMPARED:
        return replace(addition, changes=("Where it overlaps earlier imports, its readings take their place.",))
    if plant.site or (pd.isna(first) and new["sample"].isna().all()):
        return replace(addition, changes=_repeated_events(earlier, new, plant))
    repeated, corrected = summary.overlap(merge(earlier | {NEWEST: new}, plant, keep_superseded=True), NEWEST)
    changes = [f"{counted(repeated, 'reading')} stood in the record already, and will not count twice."] * bool(
        repeated
    )
    changes += [f"Corrected {counted(corrected, 'earlier reading')}; the old values are kept."] * bool(corrected)
    return replace(addition, changes=tuple(changes))


def _repeated_events(earlier: dict[int, pd.DataFrame], new: pd.DataFrame, plant: Plant) -> tuple[str, ...]:
    found = repeats(before_matching(earlier | {NEWEST: new}, plant), plant)
    same, changed = int((found.import_id == NEWEST).sum()), int((found.to_import == NEWEST).sum())
    noun = "event" if plant.site else "row"
    changes = [f"{counted(same, noun)} stood in the record already, and will not count twice."] * bool(same)
    changes += [f"Corrected or added to {counted(changed, f'earlier {noun}')}; old values are kept."] * bool(changed)
    if changes and new[["time", "sample"]].isna().all(axis=None) and same + changed < new.row.nunique():
        changes.append(
            "Without dates or sample numbers, a corrected row cannot be told from a new one. "
            "If this file corrects an earlier one, withdraw that."
        )
    return tuple(changes)


def _overlaps(stored: Import, first: pd.Timestamp, last: pd.Timestamp) -> bool:
    return bool(stored.first and stored.last and stored.first <= last and first <= stored.last)


def _differ(old: pd.DataFrame, new: pd.DataFrame) -> bool:
    return len(old) != len(new) or not pd.util.hash_pandas_object(old).equals(pd.util.hash_pandas_object(new))


def _check_fit(plant: Plant, addition: Addition) -> None:
    if plant.step and addition.reading.readings.time.isna().any():
        raise OutfallError(
            f"{addition.reading.upload.name} has no dates that could be read, and this plant's record is kept by time. "
            "Add a column headed Date, with dates like 2024-03-31."
        )


def name_changes(plant: Plant, reading: Reading) -> tuple[list[str], list[str]]:
    """The file's columns that the plant does not know, and the plant's columns that the file lacks."""
    own = own_names(plant)
    brought = reading.readings.column.unique().tolist()
    present = {own.get(name) for name in reading.readings.column.cat.categories}
    lacking = [name for name, column in plant.columns.items() if name not in present and not column.formula]
    return [name for name in brought if name not in own], lacking
