"""Faults of known kinds, injected at random places into a plant's table, and how many of them the checks find."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.intake.proposal import propose
from core.plant import Plant
from core.quality.findings import check
from core.record.interpret import interpret
from core.record.merge import merge
from core.record.readings import Record, from_table

Random = np.random.Generator
_APART = 60  # readings between the starts of two faults, at least


@dataclass(frozen=True)
class Fault:
    length: tuple[int, int]  # its fewest and most readings
    values: Callable[[np.ndarray, pd.Series, Random], np.ndarray | float]  # from the true ones and the whole column


FAULTS = {
    "missing-value code": Fault((1, 3), lambda true, column, random: float(random.choice([-999, -9999, 999999]))),
    "impossible value": Fault((1, 1), lambda true, column, random: -column.abs().mean()),
    "zeros": Fault((1, 6), lambda true, column, random: 0.0),
    "stuck": Fault((12, 36), lambda true, column, random: true[0]),
    "spike of 8 to 12 SD": Fault((1, 1), lambda true, column, random: true + random.uniform(8, 12) * column.std()),
    "slipped decimal": Fault((1, 1), lambda true, column, random: true * random.choice([0.1, 10, 100])),
    "gap": Fault((12, 36), lambda true, column, random: np.nan),
}


def record_of(*tables: pd.DataFrame) -> Record:
    """The raw record of a plant with one import for each clean table."""
    return merge({place: from_table(table) for place, table in enumerate(tables, 1)}, Plant())


def inject(table: pd.DataFrame, random: Random, most: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The table with up to `most` faults in each column, and those faults as column, start, end and kind."""
    damaged, rows = table.astype(float), []
    for name in table:
        column = table[name].dropna()
        slots = np.arange(10, len(column) - _APART, _APART)
        for slot in random.choice(slots, min(most, -(-len(slots) // 2)), replace=False):
            kind = str(random.choice(list(FAULTS)))
            at = slot + random.integers(20)
            true = column.iloc[at : at + random.integers(*FAULTS[kind].length, endpoint=True)]
            if true.iloc[0] != 0:  # a zero cannot slip, and one that holds is at rest
                damaged.loc[true.index, name] = FAULTS[kind].values(true.to_numpy(), column, random)
                rows.append((name, true.index[0], true.index[-1], kind))
    return damaged, pd.DataFrame(rows, columns=["column", "start", "end", "kind"])


def trial(table: pd.DataFrame, seed: int, most: int = 14) -> tuple[pd.DataFrame, int, int]:
    """The injected faults with `found`; how many untouched readings were flagged; and how many there were.

    The description is the one proposed for the undamaged table. A fault is found if an episode overlaps it.
    """
    plant = propose(record_of(table), Plant())
    damaged, faults = inject(table, np.random.default_rng(seed), most)
    record = interpret(record_of(damaged), plant)
    findings = check(record, plant)
    episodes = findings.episodes[~findings.episodes.kind.isin(["copy", "computed"])]
    met = faults.reset_index().merge(episodes, on="column", suffixes=("", "_flag"))
    faults["found"] = faults.index.isin(met["index"][(met.start <= met.end_flag) & (met.start_flag <= met.end)])
    flagged = untouched = 0
    for name, readings in record.items():
        own = faults[faults.column == name]
        touched = (readings.time.to_numpy()[:, None] >= own.start.to_numpy()) & (
            readings.time.to_numpy()[:, None] <= own.end.to_numpy()
        )
        flagged += int((findings.flagged(name) & ~touched.any(axis=1)).sum())
        untouched += int((~touched.any(axis=1)).sum())
    return faults, flagged, untouched
