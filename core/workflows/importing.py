"""Adding files, tables and typed results to a plant's record, and withdrawing them."""

import uuid
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

import pandas as pd

from core import spreadsheet
from core.errors import Conflict, OutfallError
from core.intake import cells, summary
from core.intake.headings import fold
from core.intake.inquiry import Habit
from core.intake.naming import own_names
from core.intake.proposal import propose, propose_afresh
from core.intake.reading import Reading, Upload, read_files
from core.plant import Column, Plant
from core.record.interpret import interpret
from core.record.merge import merge
from core.record.readings import UNREAD, conform, from_table
from core.record.table import side_by_side
from core.store.database import Change, Store
from core.store.imports import IMPORTS, Import, read_readings, write_import
from core.store.plants import PLANTS
from core.text import counted, listed, moment
from core.workflows.actors import Actor
from core.workflows.data import Snapshot, snapshot
from core.workflows.habits import habits_of, remember
from core.workflows.plants import PlantEntry, add_plant, find_plant, redescribe
from core.workflows.previewing import NEWEST, Addition, Plan, digest_of, earlier_import, plan_import, with_renames

_MOST_PROPOSED_FROM = 5_000_000  # stored readings that a proposal looks at, from the newest imports
_TRIES = 3
TYPED = "typed:"  # starts the digest of typed results, which are never a repeat


@dataclass(frozen=True)
class Outcome:
    """What an import did to one plant."""

    plant: PlantEntry
    additions: list[Addition]
    notes: list[str]  # about its description


@dataclass(frozen=True)
class _Target:
    name: str
    seen: PlantEntry | None
    description: Plant
    additions: list[Addition]
    notes: list[str]


def import_files(
    store: Store, actor: Actor, plant_name: str, uploads: Sequence[Upload], described: Plant | None = None
) -> list[Outcome]:
    actor.require("engineer")
    return carry_out(store, actor, plan_import(store, plant_name, uploads, described))


def import_table(
    store: Store, actor: Actor, plant_name: str, table: pd.DataFrame, plant: Plant | None = None, name: str = "table"
) -> PlantEntry:
    """Import a clean wide table, whose index holds its times. Its original is kept as CSV."""
    actor.require("engineer")
    content = table.to_csv(index=table.index.name is not None or isinstance(table.index, pd.DatetimeIndex)).encode()
    addition = Addition(plant_name, Reading(Upload(name, content), "", from_table(table)), digest_of(content))
    return carry_out(store, actor, Plan(plant_name, (addition,), described=plant))[0].plant


def enter_results(store: Store, actor: Actor, entry: PlantEntry, at: datetime | int, typed: Mapping[str, str]) -> int:
    """Store results that someone typed for one time or sample number, and return how many there were."""
    actor.require("engineer")
    plant, key = entry.value.description, "time" if isinstance(at, datetime) else "sample"
    texts = {name: text.strip() for name, text in typed.items() if text.strip()}
    if not texts:
        raise OutfallError("Type at least one result.")
    if plant.site and plant.site not in texts:
        raise OutfallError(f'Fill in "{plant.label(plant.site)}", so that the results belong to a site.')
    rows = [{key: at, "row": 1, "column": name, **_typed(plant, name, text)} for name, text in texts.items()]
    name = f"Typed results for {moment(at) if isinstance(at, datetime) else f'sample {at}'}"
    upload = Upload(name, spreadsheet.to_csv(pd.DataFrame([{key: at, **texts}])))
    addition = Addition(entry.value.name, Reading(upload, "", conform(pd.DataFrame(rows))), TYPED + uuid.uuid4().hex)
    carry_out(store, actor, Plan(entry.value.name, (addition,)))
    return len(rows)


def _typed(plant: Plant, name: str, text: str) -> dict[str, object]:
    if plant.columns[name].is_text:
        return {"qualifier": "", "text": text}
    read = cells.result(text)
    if not read or read.unit or ("," in text and cells.mark_shown(text) == "either"):
        raise OutfallError(f'{plant.label(name)}: "{text}" is not clear. Type it like 1.25, 1250, <0.05, >2400 or ND.')
    low, high = plant.columns[name].range or (-float("inf"), float("inf"))
    if read.value < low or read.value > high:
        raise OutfallError(f"{plant.label(name)}: {text} is outside what is possible, {low:g} to {high:g}.")
    return {"value": read.value, "qualifier": read.qualifier, "text": text if read.qualifier else ""}


def carry_out(store: Store, actor: Actor, plan: Plan) -> list[Outcome]:
    """Store all of a plan, or none of it."""
    actor.require("engineer")
    with ThreadPoolExecutor(1) as beside:  # Arrow and the disk work while the description is proposed
        writing = {id(one): beside.submit(_written, store, one) for one in plan.additions if not one.is_idle}
        targets = _targets(store, plan)
    written = {key: files.result() for key, files in writing.items()}

    def attempt(targets: list[_Target]) -> list[Outcome]:
        with store.change(actor.name) as change:
            return [_stored(change, plan, target, written) for target in targets]

    for _ in range(_TRIES):
        with suppress(Conflict):  # someone changed the description meanwhile
            return attempt(targets)
        targets = _targets(store, plan)
    return attempt(targets)


def _written(store: Store, addition: Addition) -> Import:
    reading = addition.reading
    upload = reading.upload
    stored = write_import(store, upload.name, addition.digest, upload.content, reading.readings, reading.failed)
    return replace(stored, notes=addition.notes, warnings=tuple(warnings_of(reading)))


def warnings_of(reading: Reading) -> list[str]:
    unread = summary.unread_texts(reading.readings)
    return [*reading.warnings, *([summary.unread_sentence(unread)] if len(unread) else [])]


def _targets(store: Store, plan: Plan) -> list[_Target]:
    """Each plant's description as it will be. An empty plant whose file holds several becomes the first of them."""
    names = list(dict.fromkeys(addition.plant_name for addition in plan.additions))
    parent = find_plant(store, plan.family)
    is_spare = (
        parent and not IMPORTS.all(store, parent.id) and parent.value.name.casefold() not in map(str.casefold, names)
    )
    spare, targets = parent if is_spare else None, []
    for name in names:
        seen = find_plant(store, name)
        if not seen:
            seen, spare = spare, None
        additions = [addition for addition in plan.additions if addition.plant_name == name]
        description, notes = _described(store, seen, additions, plan.described)
        targets.append(_Target(name, seen, description, additions, notes))
    return targets


def _described(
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
    shown = [f'"{name}"' for name in names[:10]] + ([counted(len(names) - 10, "more column")] if names[10:] else [])
    return [f"{what}: {listed(shown)}."] if names else []


def _newest_readings(store: Store, seen: PlantEntry | None) -> tuple[dict[int, pd.DataFrame], bool]:
    """As many imports as a proposal needs, and whether those are all."""
    imports = snapshot(store, seen.id).imports if seen else ()
    found, room = {}, _MOST_PROPOSED_FROM
    for entry in reversed(imports):
        if entry.value.readings <= room:
            found[entry.id], room = read_readings(store, entry.value), room - entry.value.readings
    return found, len(found) == len(imports)


def _stored(change: Change, plan: Plan, target: _Target, written: Mapping[int, Import]) -> Outcome:
    entry, is_loaded = target.seen, plan.described is not None
    if entry is None:
        entry = add_plant(change, target.name, target.description, confirmed=is_loaded)
    elif target.description != entry.value.description or (is_loaded and not entry.value.confirmed):
        entry = redescribe(change, entry, target.description, confirmed=is_loaded or entry.value.confirmed)
    if entry.value.name.casefold() != target.name.casefold():
        entry = PLANTS.replace(change, entry, replace(entry.value, name=target.name))
        change.audit("renamed the plant", f"{plan.family} to {target.name}", entry.id)
    done = []
    for addition in target.additions:
        repeat = earlier_import(change, entry.id, addition.digest)
        if repeat and addition.reread:
            IMPORTS.replace(change, repeat, written[id(addition)])
            change.audit("read a file again with new answers", addition.reading.upload.name, entry.id)
        elif not repeat and id(addition) not in written:
            raise OutfallError(f"Someone withdrew {addition.reading.upload.name} meanwhile. Import it again.")
        elif not repeat:
            IMPORTS.add(change, entry.id, written[id(addition)])
            change.audit("imported", addition.reading.upload.name, entry.id)
        done.append(replace(addition, repeat=repeat))
    labels = [Habit((), {"member": fold(addition.reading.plant)}) for addition in done if addition.reading.plant]
    remember(change, entry.id, [*plan.learned, *labels])
    return Outcome(entry, done, target.notes)


def set_withdrawn(store: Store, actor: Actor, plant_id: int, import_id: int, withdrawn: bool) -> Import:
    """Take an import out of the record, which brings back the values that it superseded; or put it back."""
    actor.require("engineer")
    with store.change(actor.name) as change:
        entry = IMPORTS.get(change, import_id, plant_id)
        if not withdrawn and entry.value.withdrawn and earlier_import(change, plant_id, entry.value.digest):
            raise OutfallError(f"{entry.value.name} has been imported again since, so it is in the record already.")
        change.audit("withdrew an import" if withdrawn else "restored an import", entry.value.name, plant_id)
        return IMPORTS.replace(change, entry, replace(entry.value, withdrawn=withdrawn)).value


def read_rows(data: Snapshot, name: str, content: bytes) -> pd.DataFrame:
    """A file of new rows as a wide table in the file's order, indexed by "time" or else by "row". Nothing is stored."""
    (reading, *others), _ = read_files([Upload(name, content)], data.plant, habits_of(data.store, data.plant_id))
    if others or reading.warnings:
        raise OutfallError(f"{name}: " + (reading.warnings[0] if reading.warnings else "it holds several plants."))
    if (reading.readings.qualifier == UNREAD).any():
        unread = summary.unread_texts(reading.readings).iloc[0]
        if unread.column in data.plant.named("lever", "input", "state"):
            raise OutfallError(f'{name}: "{unread.text}" in column "{unread.column}" is not a number.')
    headers = {0: tuple(reading.readings.column.cat.categories)}
    failed = None if reading.failed is None else merge({0: reading.failed}, data.plant)
    record = interpret(merge({0: reading.readings}, data.plant), data.plant, (), headers, failed)
    known = {name: readings for name, readings in record.items() if name in data.plant.columns}
    if not known:
        raise OutfallError(f"{name} has none of this plant's columns. Start from the template on the Data page.")
    table = side_by_side(known, {name: readings.row.to_numpy() for name, readings in known.items()}, data.plant)
    blank = [name for name in headers[0] if name in data.plant.columns and name not in table]
    rows = pd.RangeIndex(1, len(reading.times) + 1, name="row")
    table = table.reindex(index=rows, columns=[*table, *blank])
    return table.set_axis(pd.DatetimeIndex(reading.times, name="time")) if pd.notna(reading.times).all() else table
