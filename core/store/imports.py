"""Stored imports: each keeps its original file, its readings and those that failed. No file ever changes."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from core.intake.inquiry import Habit
from core.record.readings import no_samples
from core.store.collection import Collection
from core.store.database import Store
from core.store.files import folder, make_durable, write_folder


@dataclass(frozen=True)
class Import:
    name: str  # of the file, for display only
    digest: str  # recognises a repeat
    folder: str
    readings: int
    first: datetime | None
    last: datetime | None
    columns: tuple[str, ...]  # all that the file had, empty ones too
    notes: tuple[str, ...] = ()  # what was read, skipped and changed
    withdrawn: bool = False
    warnings: tuple[str, ...] = ()  # about results that may be real and were not read


@dataclass(frozen=True)
class Habits:
    """A plant's remembered answers about its files, oldest first."""

    known: tuple[Habit, ...] = ()


@dataclass(frozen=True)
class WatchedFile:
    size: int
    modified: int  # nanoseconds since 1970
    state: Literal["waiting", "imported", "rejected"]
    since: datetime
    message: str = ""


@dataclass(frozen=True)
class Watch:
    """A folder from which a plant takes its scheduled exports."""

    path: str
    files: dict[str, WatchedFile] = field(default_factory=dict)
    fault: str = ""  # why the folder cannot be read


IMPORTS = Collection("imports", Import, "import")
HABITS = Collection("import habits", Habits, "set of answers")
WATCHES = Collection("watched folders", Watch, "watched folder")
ONLY = "only"  # the key of a plant's one entry in HABITS and in WATCHES

# Times and row numbers rise steadily, so their differences are far quicker to write than a dictionary of them.
_ENCODING: dict[str, Any] = {
    "use_dictionary": ["sample", "column", "qualifier", "text"],
    "column_encoding": {"time": "DELTA_BINARY_PACKED", "row": "DELTA_BINARY_PACKED"},
    "write_statistics": ["time"],
    "row_group_size": 65_536,  # so that reading the recent past can skip most of a long file
}
_SPARING = {"split_blocks": True, "self_destruct": True}  # Arrow lets go of each field as pandas takes it


def write_import(
    store: Store, name: str, digest: str, original: bytes, readings: pd.DataFrame, failed: pd.DataFrame | None = None
) -> Import:
    """Write the files. They become part of a plant when the result is added to `IMPORTS`."""

    def keep_original(path: Path) -> None:
        path.write_bytes(original)
        make_durable(path)

    def write(draft: Path) -> None:
        with ThreadPoolExecutor(1) as beside:  # the disk takes the original while the readings are encoded
            kept = beside.submit(keep_original, draft / "original")
            _write(readings, draft / "readings.parquet")
        kept.result()
        if failed is not None:
            _write(failed, draft / "failed.parquet")

    columns = tuple(readings.column.cat.categories)
    first, last = (None if pd.isna(at) else at.to_pydatetime() for at in (readings.time.min(), readings.time.max()))
    return Import(name, digest, write_folder(store, write), len(readings), first, last, columns)


def read_readings(
    store: Store, stored: Import, since: datetime | None = None, columns: Sequence[str] = ()
) -> pd.DataFrame:
    """All of them, or only those from `since` on, or of some `columns`."""
    return _read(folder(store, stored.folder) / "readings.parquet", since, columns)


def read_failed(store: Store, stored: Import, since: datetime | None = None) -> pd.DataFrame | None:
    """Where the file held a failed reading, such as "Bad Input" or one of bad quality; None if it held none."""
    path = folder(store, stored.folder) / "failed.parquet"
    return _read(path, since) if path.exists() else None


def _write(readings: pd.DataFrame, path: Path) -> None:
    """Without sample numbers if there are none, which is a quarter of the work."""
    kept = readings if readings["sample"].notna().any() else readings.drop(columns="sample")
    kept.to_parquet(path, index=False, **_ENCODING)


def _read(path: Path, since: datetime | None, columns: Sequence[str] = ()) -> pd.DataFrame:
    filters: list[tuple[str, str, Any]] = [("time", ">=", since)] if since else []
    filters += [("column", "in", list(columns))] if columns else []
    readings = pd.read_parquet(path, filters=filters or None, to_pandas_kwargs=_SPARING)
    if "sample" not in readings:
        readings.insert(1, "sample", pd.Series(no_samples(len(readings)), copy=False))
    return readings.astype({"column": "category", "qualifier": "category", "text": "category"})


def read_original(store: Store, stored: Import) -> bytes:
    return (folder(store, stored.folder) / "original").read_bytes()
