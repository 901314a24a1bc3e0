"""Blocks of read columns, and the one table of readings that a file's blocks amount to."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.intake.inquiry import Log
from core.intake.values import Values
from core.record.readings import ABOVE, BELOW, NOT_DETECTED, UNREAD, conform, no_samples

_QUALIFIERS = pd.Index(["", BELOW, ABOVE, NOT_DETECTED, UNREAD])
_KEYS = ["time", "sample"]


@dataclass(frozen=True)
class Block:
    keys: pd.DataFrame
    columns: list[Values]
    plant: str
    strand: str
    table: int  # which of the file's tables it came from


def assemble(blocks: Sequence[Block], log: Log) -> tuple[pd.DataFrame, np.ndarray, pd.DataFrame | None]:
    """The readings, the time of each row, and the readings that failed."""
    rows = _row_numbers(blocks)
    times = np.full(max(numbers.max(initial=0) for numbers in rows), "NaT", "datetime64[us]")
    for block, numbers in zip(blocks, rows, strict=True):
        times[numbers - 1] = block.keys.time
    return _without_overlap(_readings(blocks, rows), blocks, log), times, _failed(blocks, rows)


def _readings(blocks: Sequence[Block], row_numbers: list[np.ndarray]) -> pd.DataFrame:
    """Column after column. A column without any readings is still one of the categories of `column`."""
    columns = [values for block in blocks for values in block.columns]
    names = pd.Index(list(dict.fromkeys(values.name for values in columns)), dtype="str")
    texts = pd.Index(
        pd.concat([pd.Series([""]), *(values.typed.text for values in columns if len(values.typed))]).unique(),
        dtype="str",
    )
    size = sum(len(values.rows) for values in columns)
    kinds = {"time": "datetime64[us]", "sample": "float64", "row": "int32", "column": "int16", "value": "float64"}
    fields = {name: np.empty(size, kind) for name, kind in kinds.items()}
    if not any(block.keys["sample"].notna().any() for block in blocks):
        fields["sample"] = no_samples(size)
    qualifiers, typed, end = np.zeros(size, "int8"), np.zeros(size, "int8" if len(texts) < 127 else "int32"), 0
    for block, rows in zip(blocks, row_numbers, strict=True):
        places = {"time": block.keys.time.to_numpy(), "sample": block.keys["sample"].to_numpy(), "row": rows}
        places = {name: of_rows for name, of_rows in places.items() if fields[name].flags.writeable}
        for values in block.columns:
            start, end = end, end + len(values.rows)
            for name, of_rows in places.items():
                fields[name][start:end] = of_rows if len(values.rows) == len(rows) else of_rows[values.rows]
            fields["column"][start:end], fields["value"][start:end] = names.get_loc(values.name), values.numbers
            if len(values.typed):
                at = start + values.typed.index.to_numpy(int)
                qualifiers[at] = _QUALIFIERS.get_indexer(values.typed.qualifier)
                typed[at] = texts.get_indexer(values.typed.text)
    coded = {"column": (fields["column"], names), "qualifier": (qualifiers, _QUALIFIERS), "text": (typed, texts)}
    categories = {name: pd.Categorical.from_codes(*parts, validate=False) for name, parts in coded.items()}
    return pd.DataFrame(fields | categories, copy=False)


def _failed(blocks: Sequence[Block], row_numbers: list[np.ndarray]) -> pd.DataFrame | None:
    parts = [
        block.keys.iloc[values.failed].assign(row=rows[values.failed], column=values.name)
        for block, rows in zip(blocks, row_numbers, strict=True)
        for values in block.columns
        if len(values.failed)
    ]
    return conform(pd.concat(parts, ignore_index=True)) if parts else None


def _row_numbers(blocks: Sequence[Block]) -> list[np.ndarray]:
    """Rows of different strands share a number where they have the same time and sample number, turn for turn."""
    sizes = [len(block.keys) for block in blocks]
    if len(blocks) == 1:
        return [np.arange(1, sizes[0] + 1, dtype="int32")]
    if len({block.strand for block in blocks}) == len(blocks) and all(_same_keys(blocks[0], b) for b in blocks):
        return [np.arange(1, sizes[0] + 1, dtype="int32")] * len(blocks)
    keys = pd.concat([block.keys for block in blocks], ignore_index=True)
    place = keys.groupby(_KEYS, sort=False, dropna=False).ngroup()
    strands = np.repeat(pd.factorize(pd.Series([block.strand for block in blocks]))[0], sizes)
    turn = place.groupby([place, strands], sort=False).cumcount()
    numbers = pd.factorize(place + turn * len(place))[0].astype("int32") + 1
    return np.split(numbers, np.cumsum(sizes)[:-1])


def _same_keys(first: Block, second: Block) -> bool:
    return all(np.array_equal(first.keys[key], second.keys[key], equal_nan=True) for key in _KEYS)


def _without_overlap(readings: pd.DataFrame, blocks: Sequence[Block], log: Log) -> pd.DataFrame:
    """A result that two sheets both give, as for the day on which one month ends and the next begins, counts once."""
    if len({block.table for block in blocks}) == 1:
        return readings
    tables = np.concatenate([np.full(len(values.rows), block.table) for block in blocks for values in block.columns])
    same = [readings[name] for name in (*_KEYS, "column", "value", "text")]
    first = pd.Series(tables).groupby(same, sort=False, dropna=False, observed=True).transform("min")
    repeated = (tables > first) & readings[_KEYS].notna().any(axis=1)
    log.skip(repeated.sum(), "repeating a result from earlier in the file")
    return readings[~repeated].reset_index(drop=True)
