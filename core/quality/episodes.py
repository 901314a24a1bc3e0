"""Episodes: runs of flagged readings, gaps and related columns, each with its place and its reason."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from core.plant import Column, Plant
from core.quality import patterns, wording
from core.quality.relations import Relation
from core.quality.series import Series, stretches
from core.record.readings import Record
from core.record.rulings import Ruling

# kind      a key of `wording.KINDS`
# start     with `end`, the times of its first and last reading; NaT where there are no dates
# first     with `last`, the positions of those readings in the column; -1 for gaps and described codes
# place     its sample or row numbers, where a time does not identify it; else ""
# value     the reading, if there is just one
# status    "open"; "excluded" by a person; or "described", where the plant description already deals with it
FIELDS = {
    "column": "str", "start": "datetime64[us]", "end": "datetime64[us]", "reason": "str", "kind": "str",
    "readings": "int64", "status": "str", "place": "str", "first": "int64", "last": "int64", "value": "float64",
}  # fmt: skip
NO_READINGS = 0  # the import id of a ruling that only puts a flag to rest: a gap, or how a column relates to others
RELATED = ("copy", "computed")

Episode = dict[str, Any]
Faults = dict[str, np.ndarray]  # for each kind of fault, which of a column's readings have it


def _located(name: str, readings: pd.DataFrame, spans: Sequence[tuple[int, int]], plant: Plant) -> Iterator[Episode]:
    """Where each span of a column's readings lies."""
    time, value = readings.time.to_numpy(), readings.value.to_numpy()
    word = "sample" if readings["sample"].notna().all() else "row"
    number = readings[word].to_numpy()
    for first, last in spans:
        ends = dict.fromkeys(f"{number[at]:.15g}" for at in (first, last))
        place = f"{word} {' to '.join(ends)}" if plant.site or np.isnat(time[first]) else ""
        where = {"start": time[first], "end": time[last], "place": place, "first": first, "last": last}
        yield where | {"column": name, "value": value[first] if first == last else np.nan}


def of_faults(
    name: str, faults: Faults, readings: pd.DataFrame, sound: Mapping[str, Series], plant: Plant, sources: Sequence[str]
) -> Iterator[Episode]:
    """`sources` are the columns that this one copies for a while."""
    numbers = readings.number.to_numpy()
    for kind, found in faults.items():
        spans = stretches(found)
        for episode, (first, last) in zip(_located(name, readings, spans, plant), spans, strict=True):
            own = numbers[first : last + 1]
            if kind == "copied":
                reason = wording.copied(name, sources, len(own), plant)
            else:
                reason = wording.fault(kind, name, own, episode, sound, plant)
            yield episode | {"kind": kind, "reason": reason, "readings": last - first + 1, "status": "open"}


def of_gaps(record: Record, coded: Record, plant: Plant, rulings: Sequence[Ruling]) -> Iterator[Episode]:
    dated = {name: one for name, one in record.items() if len(one) and not one.time.hasnans and not plant.site}
    latest = pd.DataFrame([(one.import_id.iat[-1], one.time.iat[-1]) for one in dated.values()], columns=["id", "at"])
    file_end = latest.groupby("id")["at"].max()
    for name, readings in dated.items():
        column = plant.columns.get(name, Column(role="ignore"))
        if column.is_text or column.formula or column.means == "rain" or Series.of(readings, column).is_setting:
            continue
        time = readings.time.to_numpy()
        if name in coded:
            time = np.sort(np.r_[time, coded[name].time.dropna().to_numpy()])
        ruled = [(one.start, one.end) for one in rulings if one.column == name and one.start and one.end]
        for start, end in patterns.gaps(time, file_end[readings.import_id.iat[-1]].to_datetime64()):
            if not any(first <= start and end <= last for first, last in ruled):
                where = {"column": name, "start": start, "end": end, "place": "", "first": -1, "last": -1}
                yield where | {"kind": "gap", "reason": wording.gap(time, start, end), "readings": 0, "status": "open"}


def of_relations(
    related: Sequence[Relation], record: Record, plant: Plant, rulings: Sequence[Ruling]
) -> Iterator[Episode]:
    dismissed = {ruling.column for ruling in rulings if ruling.import_id == NO_READINGS and ruling.start is None}
    for found in related:
        for relation in _suspects(found, plant):
            name, readings = relation.column, record[relation.column]
            if dismissed & ({name, *relation.sources} if relation.form == "copy" else {name}):
                continue
            (episode,) = _located(name, readings, [(0, len(readings) - 1)], plant)
            yield episode | {
                "kind": "copy" if relation.form == "copy" else "computed",
                "reason": wording.relation(relation, plant),
                "readings": len(readings),
                "status": "described" if _is_described(relation, plant) else "open",
            }


def _suspects(relation: Relation, plant: Plant) -> list[Relation]:
    """The values cannot tell which of two equal columns is the false one, so unless the description does, both are."""
    if len(relation.sources) > 1:
        return [relation]
    mirrored = Relation(relation.sources[0], relation.form, (relation.column,))
    both = [relation, mirrored]
    set_aside = [one for one in both if one.column in plant.named("ignore")]
    return set_aside[:1] or (both if relation.form == "copy" else [relation])


def _is_described(relation: Relation, plant: Plant) -> bool:
    """No model can see the whole relation, or the description ties its columns together."""
    involved = [relation.column, *relation.sources]
    if any(name not in plant.columns or plant.columns[name].role == "ignore" for name in involved):
        return True
    return any(set(involved) <= {name, *plant.tied(name)} for name in involved)


def of_settled(record: Record, coded: Record, plant: Plant, rulings: Sequence[Ruling]) -> Iterator[Episode]:
    """What people have excluded, and the codes that the description leaves out."""
    for ruling in rulings:
        if ruling.action == "exclude" and (readings := record.get(ruling.column)) is not None:
            spans = stretches((ruling.covers(readings) & readings.excluded).to_numpy())
            for episode in _located(ruling.column, readings, spans, plant):
                count = episode["last"] - episode["first"] + 1
                yield episode | {"kind": "excluded", "reason": ruling.reason, "readings": count, "status": "excluded"}
    for name, readings in coded.items():
        for value, same in readings.groupby("value"):
            kind = "code" if value else "zero"
            breaks = np.flatnonzero(np.diff(same.index) > 1)
            spans = list(zip(np.r_[0, breaks + 1], np.r_[breaks, len(same) - 1], strict=True))
            for episode in _located(name, same, spans, plant):
                count = episode["last"] - episode["first"] + 1
                said = {"kind": kind, "reason": wording.described_code(value), "readings": count}
                yield episode | said | {"status": "described", "first": -1, "last": -1}


def as_table(rows: Sequence[Episode]) -> pd.DataFrame:
    table = pd.DataFrame(rows, columns=list(FIELDS)).astype(FIELDS)
    return table.sort_values(["start", "column", "first"], ignore_index=True)
