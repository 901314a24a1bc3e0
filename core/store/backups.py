"""A backup is one zip file: the database at one moment, and every folder that it names."""

import re
import shutil
import sqlite3
import tempfile
import uuid
import zipfile
import zlib
from contextlib import closing
from pathlib import Path

from core.errors import OutfallError
from core.store.database import Store, now, open_store
from core.store.files import make_durable
from core.store.housekeeping import ids_in_use, lock


def write_backup(store: Store, path: Path) -> None:
    """Others may write meanwhile: a folder is complete before the database names it, and never changes afterwards."""
    with store.connect() as source, lock(store, "files"):
        try:
            with tempfile.TemporaryDirectory(prefix=".outfall-", dir=path.parent) as scratch:
                copy = Store(Path(scratch).resolve())
                with closing(sqlite3.connect(copy.database)) as target:
                    source.backup(target)
                _zipped(copy, store).replace(path)
        except (OSError, sqlite3.DatabaseError) as error:
            raise OutfallError(f"The backup could not be written to {path}: {error}.") from error


def _zipped(copy: Store, store: Store) -> Path:
    """A zip beside the `copy` of the database, holding it and the store's folders that it names."""
    draft = copy.folder / "backup.zip"
    folders = [store.folder / "files" / folder_id for folder_id in sorted(ids_in_use(copy))]
    draft.touch(0o600)  # it holds the password hashes
    with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
        archive.write(copy.database, copy.database.name)
        for folder in filter(Path.is_dir, folders):
            for file in (folder, *folder.rglob("*")):
                archive.write(file, file.relative_to(store.folder))
    make_durable(draft)
    return draft


def unpack_backup(store: Store, path: Path) -> Store:
    """The backup as a draft inside the store, checked and brought up to this version's format."""
    draft = Store(store.folder / "drafts" / uuid.uuid4().hex)
    try:
        with store.plain_errors():
            store.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            (draft.folder / "files").mkdir(parents=True)
            _extract(path, draft)
        with open_store(draft.folder).connect() as connection:
            if connection.execute("PRAGMA integrity_check").fetchone()[0] != "ok":
                raise OutfallError(f"The database in {path.name} is damaged. Restore an earlier backup.")
    except BaseException:
        shutil.rmtree(draft.folder, ignore_errors=True)
        raise
    return draft


def put_in_place(store: Store, draft: Store) -> Path | None:
    """Make `draft` the store. What was there is moved whole into a folder of its own, which is returned."""
    with store.plain_errors():
        old = [*sorted(store.folder.glob(f"{store.database.name}*")), *store.folder.glob("files")]
        aside = Path(tempfile.mkdtemp(prefix=f"replaced-{now():%Y-%m-%d}-", dir=store.folder)) if old else None
        for path in old:
            shutil.move(path, str(aside))
        (draft.folder / "files").rename(store.folder / "files")
        draft.database.rename(store.database)
        shutil.rmtree(draft.folder)
    return aside


def _extract(path: Path, draft: Store) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            files = [name for name in archive.namelist() if re.match(r"files/[0-9a-f]{32}/", name)]
            archive.extractall(draft.folder, [draft.database.name, *files])  # it drops ".." and drives from names
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError) as error:
        raise OutfallError(f"{path.name} is not an Outfall backup, or is damaged. Nothing was changed.") from error
    for file in filter(Path.is_file, draft.folder.rglob("*")):
        make_durable(file)
