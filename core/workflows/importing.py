"""Adding files and tables to a plant's record, and withdrawing them."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace

import pandas as pd

from core.errors import Conflict, OutfallError
from core.intake import summary
from core.intake.headings import fold
from core.intake.inquiry import Habit
from core.intake.reading import Reading, Upload
from core.plant import Plant
from core.record.readings import from_table
from core.store.database import Change, Store
from core.store.imports import IMPORTS, Import, write_import
from core.store.plants import PLANTS
from core.workflows.actors import Actor
from core.workflows.habits import remember
from core.workflows.plants import PlantEntry, add_plant, find_plant, redescribe
from core.workflows.previewing import Addition, Plan, digest_of, earlier_import, plan_import
from core.workflows.proposing import described_after

_TRIES = 3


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
        description, notes = described_after(store, seen, additions, plan.described)
        targets.append(_Target(name, seen, description, additions, notes))
    return targets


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
