"""Typed entries in the database. Each kind of stored thing is a frozen dataclass in a named collection."""

import sqlite3
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import msgspec

from core.errors import Conflict, OutfallError
from core.store.database import Change, Store, now


@dataclass(frozen=True)
class Entry[T]:
    id: int
    plant_id: int | None
    revision: int  # rises with every change
    author: str
    created: datetime
    value: T


@dataclass(frozen=True)
class Collection[T]:
    """Values are stored as JSON, so a new field needs a default, and NaN must be stored as None."""

    name: str
    kind: type[T]
    noun: str  # what a message calls one

    def all(self, source: Store | Change, plant_id: int | None = None) -> list[Entry[T]]:
        """A plant's entries, or everyone's without `plant_id`; oldest first."""
        return self._select(source, "1" if plant_id is None else "plant_id = :plant", plant=plant_id)

    def get(self, source: Store | Change, entry_id: int, plant_id: int | None = None) -> Entry[T]:
        """With `plant_id`, another plant's entry is refused."""
        for entry in self._select(source, "id = :id", id=entry_id):
            if plant_id not in (None, entry.plant_id):
                raise OutfallError(f"That {self.noun} belongs to another plant.")
            return entry
        raise OutfallError(f"That {self.noun} no longer exists.")

    def find(self, source: Store | Change, plant_id: int | None, key: str) -> Entry[T] | None:
        return next(
            iter(self._select(source, "ifnull(plant_id, 0) = :plant AND key = :key", plant=plant_id or 0, key=key)),
            None,
        )

    def add(self, change: Change, plant_id: int | None, value: T, key: str | None = None) -> Entry[T]:
        """A new entry. Its `key`, if it has one, is unique within the plant."""
        try:
            cursor = change.connection.execute(
                "INSERT INTO entries (collection, plant_id, key, revision, author, created, body)"
                " VALUES (?, ?, ?, 1, ?, ?, ?)",
                (self.name, plant_id, key, change.author, now().isoformat(), msgspec.json.encode(value).decode()),
            )
        except sqlite3.IntegrityError as error:
            raise Conflict(f'There is already a {self.noun} called "{key}". Choose another name.') from error
        return self.get(change, cursor.lastrowid or 0)

    def replace(self, change: Change, seen: Entry[T], value: T) -> Entry[T]:
        """Store `value` in place of `seen`, unless someone has changed the entry since it was read."""
        cursor = change.connection.execute(
            "UPDATE entries SET body = ?, revision = revision + 1 WHERE id = ? AND revision = ?",
            (msgspec.json.encode(value).decode(), seen.id, seen.revision),
        )
        if not cursor.rowcount:
            raise Conflict(f"Someone else changed this {self.noun} meanwhile. Reload it and make your change again.")
        return self.get(change, seen.id)

    def put(self, change: Change, plant_id: int | None, key: str, value: T) -> Entry[T]:
        """Add the entry under `key`, or replace the one that is there."""
        entry = self.find(change, plant_id, key)
        return self.replace(change, entry, value) if entry else self.add(change, plant_id, value, key)

    def remove(self, change: Change, entry_id: int) -> None:
        change.connection.execute("DELETE FROM entries WHERE collection = ? AND id = ?", (self.name, entry_id))

    def _select(self, source: Store | Change, condition: str, **values: Any) -> list[Entry[T]]:
        query = (
            "SELECT id, plant_id, revision, author, created, body FROM entries"
            f" WHERE collection = :collection AND {condition} ORDER BY id"
        )
        if isinstance(source, Change):
            rows = source.connection.execute(query, values | {"collection": self.name}).fetchall()
        else:
            with source.connect() as connection:
                rows = connection.execute(query, values | {"collection": self.name}).fetchall()
        return [
            Entry(id_, plant, revision, by, datetime.fromisoformat(at), msgspec.json.decode(body, type=self.kind))
            for id_, plant, revision, by, at, body in rows
        ]
