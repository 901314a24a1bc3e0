"""Immutable folders of files. One is written whole, renamed into place, and only then named by a database entry."""

import os
import shutil
import uuid
from collections.abc import Callable
from pathlib import Path

from core.store.database import Store


def write_folder(store: Store, write: Callable[[Path], object]) -> str:
    """Let `write` fill a new folder, and return the folder's id. No name that a user chose is part of any path."""
    folder_id = uuid.uuid4().hex
    draft = store.folder / "drafts" / folder_id
    try:
        with store.plain_errors():
            draft.mkdir(parents=True)
            write(draft)
            for path in filter(Path.is_file, draft.rglob("*")):
                make_durable(path)
            (store.folder / "files").mkdir(exist_ok=True)
            draft.rename(folder(store, folder_id))
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return folder_id


def make_durable(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def folder(store: Store, folder_id: str) -> Path:
    return store.folder / "files" / uuid.UUID(folder_id).hex
