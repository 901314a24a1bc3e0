"""Many imports become one record, in which a later import supersedes an earlier one."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise

import numpy as np
import pandas as pd

from core.plant import Plant
from core.record.events import counted_once, has_events
from core.record.readings import Record, joined, no_samples


def merge(imports: Mapping[int, pd.DataFrame], plant: Plant, *, keep_superseded: bool = False) -> Record:
    """The raw record from each import's readings, by import id.

    A later import supersedes an earlier one for the same column and time, or sample number. Rows of one import that
    share a time are all kept. Events are matched as `events` says. `keep_superseded` marks the old values in place of
    dropping them.
    """
    record = before_matching(imports, plant)
    if len(imports) > 1 and has_events(record, plant):
        record = counted_once(record, plant)
    return record if keep_superseded else {name: _in_force(record.pop(name)) for name in list(record)}


def before_matching(imports: Mapping[int, pd.DataFrame], plant: Plant) -> Record:
    """Every reading, with `superseded` set by time and sample number only."""
    own_name = {alias: name for name, column in plant.columns.items() for alias in column.aliases}
    parts = defaultdict(list)
    for import_id in sorted(imports):
        for name, part in _by_column(imports[import_id]):
            parts[own_name.get(name, name)].append(part.assign(import_id=np.int32(import_id)))
    record = {}
    for name, pieces in parts.items():
        # Among several imports even a lone piece is copied, or it would keep its whole import in memory.
        readings = _in_order(pieces[0] if len(imports) == len(pieces) == 1 else joined(pieces))
        old = np.zeros(len(readings), bool) if plant.site or len(pieces) == 1 else _superseded(readings)
        record[name] = readings.assign(superseded=old)
    return record


def _in_force(readings: pd.DataFrame) -> pd.DataFrame:
    old = readings.pop("superseded")
    return readings[~old].reset_index(drop=True) if old.any() else readings


def _by_column(readings: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """In order of first appearance. An import usually lies column after column, and then nothing is copied."""
    codes = readings.column.cat.codes.to_numpy()
    starts = np.flatnonzero(np.r_[len(codes) > 0, codes[1:] != codes[:-1]])
    if len(np.unique(codes[starts])) < len(starts):
        yield from _by_column(readings.take(np.argsort(pd.factorize(codes)[0], kind="stable")))
        return
    fields = readings.drop(columns="column")
    for start, end in pairwise([*starts, len(codes)]):
        yield readings.column.iat[start], fields.iloc[start:end].reset_index(drop=True)


def _in_order(readings: pd.DataFrame) -> pd.DataFrame:
    if readings.time.is_monotonic_increasing and not readings["sample"].notna().any():
        return readings.assign(sample=pd.Series(no_samples(len(readings)), copy=False))
    return readings.sort_values(["time", "sample"], kind="stable", ignore_index=True)


def _superseded(readings: pd.DataFrame) -> np.ndarray:
    """Where a later import has the same time and sample number. A dated reading with no number matches any number."""
    old = np.zeros(len(readings), bool)
    times = readings.time.to_numpy().view("int64")
    repeat = times[1:] == times[:-1]
    if not repeat.any():
        return old
    shared = readings[np.r_[repeat, False] | np.r_[False, repeat]]
    shared = shared[shared.time.notna() | shared["sample"].notna()]
    dated, numbered = shared.time.notna(), shared["sample"].notna()

    def newest(among: pd.Series, *keys: str) -> pd.Series:
        return shared.import_id.where(among, -1).groupby([shared[key] for key in keys], dropna=False).transform("max")

    own = shared.import_id
    everything = dated | numbered
    old[shared.index] = (newest(everything, "time", "sample") > own) | dated & (
        (newest(~numbered, "time") > own) | ~numbered & (newest(everything, "time") > own)
    )
    return old
