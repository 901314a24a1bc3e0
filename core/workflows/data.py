"""A plant's data as it stands now, and results cached against exactly that data."""

import hashlib
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, wraps
from typing import Any, Concatenate

import msgspec
import pandas as pd
import pyarrow as pa
from cachetools import LRUCache, cached

from core.plant import Plant
from core.record.interpret import interpret, lacks_limit, with_earlier_limit
from core.record.merge import merge
from core.record.readings import Record
from core.record.rulings import Ruling
from core.store.collection import Entry
from core.store.database import Store
from core.store.imports import IMPORTS, Import, read_failed, read_readings
from core.store.plants import RULINGS
from core.workflows.plants import description


def fingerprint_of(*parts: object) -> str:
    """A short text that differs whenever `parts` do, and is the same in every process."""
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:16]


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The description, the imports in force and the rulings at one moment. Taking one reads no readings."""

    store: Store
    plant_id: int
    plant: Plant
    imports: tuple[Entry[Import], ...]
    rulings: tuple[Ruling, ...]

    @cached_property
    def fingerprint(self) -> str:
        """Differs whenever an import, a ruling or the description does."""
        return fingerprint_of(self.plant, [(entry.id, entry.value.folder) for entry in self.imports], self.rulings)

    @property
    def first(self) -> datetime | None:
        """The time of the earliest reading; None if no reading has a date."""
        return min((entry.value.first for entry in self.imports if entry.value.first), default=None)

    @property
    def last(self) -> datetime | None:
        return max((entry.value.last for entry in self.imports if entry.value.last), default=None)


def snapshot(store: Store, plant_id: int) -> Snapshot:
    imports = tuple(entry for entry in IMPORTS.all(store, plant_id) if not entry.value.withdrawn)
    rulings = tuple(entry.value for entry in RULINGS.all(store, plant_id))
    return Snapshot(store, plant_id, description(store, plant_id), imports, rulings)


def per_snapshot[**P, R](
    most: int, weight: Callable[[Any], int] = lambda result: 1
) -> Callable[[Callable[Concatenate[Snapshot, P], R]], Callable[Concatenate[Snapshot, P], R]]:
    """Remember the latest results of a function of a snapshot and hashable arguments, up to a total weight of `most`.

    All users share a result, so it must not be modified. Two who ask at once wait for one computation. Results for a
    plant's earlier data are dropped, since nobody will ask for them again.
    """

    def key(data: Snapshot, *args: Hashable, **options: Hashable) -> Hashable:
        return data.store, data.plant_id, data.fingerprint, args, tuple(sorted(options.items()))

    def decorate(function: Callable[Concatenate[Snapshot, P], R]) -> Callable[Concatenate[Snapshot, P], R]:
        results: LRUCache[Any, R] = LRUCache(most, lambda result: min(weight(result), most))
        turn = threading.Condition()

        @wraps(function)
        def afresh(data: Snapshot, /, *args: P.args, **options: P.kwargs) -> R:
            with turn:
                for store, plant_id, fingerprint, *rest in list(results):
                    if (store, plant_id) == (data.store, data.plant_id) and fingerprint != data.fingerprint:
                        del results[store, plant_id, fingerprint, *rest]
            return function(data, *args, **options)

        return cached(results, key, condition=turn)(afresh)

    return decorate


def raw_record(data: Snapshot, since: datetime | None = None, *, keep_superseded: bool = False) -> Record:
    """The readings as imported. With `since`, only later ones are read, so the cost does not grow with the record."""
    imports = {
        entry.id: read_readings(data.store, entry.value, since)
        for entry in data.imports
        if since is None or (entry.value.last and entry.value.last >= since)
    }
    merged = merge(imports, data.plant, keep_superseded=keep_superseded)
    del imports
    pa.default_memory_pool().release_unused()  # reading takes twice the size of what is read
    return merged


def record(data: Snapshot, since: datetime | None = None) -> Record:
    """The interpreted record, before any automatic check."""
    if since is None or data.first is None or since <= data.first:
        return _whole_record(data)
    return _recent_record(data, pd.Timestamp(since))


def _size(found: Record) -> int:
    """In readings, of about 30 bytes each. A column costs something even with none."""
    return sum(len(readings) + 2000 for readings in found.values())


@per_snapshot(10_000_000, _size)
def _whole_record(data: Snapshot) -> Record:
    return _interpreted(data, None)


@per_snapshot(4_000_000, _size)
def _recent_record(data: Snapshot, since: pd.Timestamp) -> Record:
    return _interpreted(data, since)


def _interpreted(data: Snapshot, since: datetime | None) -> Record:
    headers = {entry.id: entry.value.columns for entry in data.imports}
    raw = raw_record(data, since)
    if since is not None:
        raw |= {
            name: with_earlier_limit(one, _before(data, name, since)) for name, one in raw.items() if lacks_limit(one)
        }
    return interpret(raw, data.plant, data.rulings, headers, _failed(data, since))


def _before(data: Snapshot, name: str, time: datetime) -> pd.DataFrame:
    """One column's raw readings before `time`, read only from the files that have it."""
    column = data.plant.columns.get(name)
    spellings = [name, *(column.aliases if column else ())]
    having = [entry for entry in data.imports if set(spellings) & set(entry.value.columns)]
    imports = {entry.id: read_readings(data.store, entry.value, columns=spellings) for entry in having}
    readings = merge(imports, data.plant)[name]
    return readings[readings.time < time]


def _failed(data: Snapshot, since: datetime | None) -> Record:
    """The readings that failed. They matter only where a blank would count as zero."""
    if all(column.blank != "zero" for column in data.plant.columns.values()):
        return {}
    found = {entry.id: read_failed(data.store, entry.value, since) for entry in data.imports}
    return merge({id_: failed for id_, failed in found.items() if failed is not None}, data.plant)
