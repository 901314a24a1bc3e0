"""All the checks that people see, as flags on readings and a table of episodes."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.plant import Column, Plant
from core.quality import episodes, patterns, reference, values
from core.quality.copies import partial_copies
from core.quality.episodes import Episode, Faults
from core.quality.relations import Relation, relations
from core.quality.series import Series
from core.record.readings import Record
from core.record.rulings import Ruling


@dataclass(frozen=True)
class Findings:
    episodes: pd.DataFrame
    faults: dict[str, Faults]  # the open ones, by column

    def flagged(self, name: str) -> np.ndarray | np.bool_:
        return np.any(list(self.faults.get(name, {}).values()), axis=0)


def check(record: Record, plant: Plant, rulings: Sequence[Ruling] = (), coded: Record | None = None) -> Findings:
    """Check an interpreted record. `coded` holds the missing-value codes that the description has taken out of it."""
    columns = {name: plant.columns.get(name, Column(role="ignore")) for name in record}
    numeric = [name for name, column in columns.items() if not column.is_text and len(record[name])]
    faults, sound = {}, {}
    for name in numeric:
        faults[name], sound[name] = _own_faults(record[name], columns[name], events=bool(plant.site))
    measured = {name: one for name, one in sound.items() if not columns[name].formula}
    related, sources = _compare_columns(faults, measured, record, plant)
    _spare_shared_peaks(faults, sound, record, plant, related)
    _compare_with_lab(faults, sound, record, columns)
    rows: list[Episode] = []
    for name in numeric:
        kept = record[name].kept.to_numpy()
        faults[name] = {kind: open_ for kind, found in faults[name].items() if (open_ := found & ~kept).any()}
        rows += episodes.of_faults(name, faults[name], record[name], sound, plant, sources.get(name, []))
    rows += episodes.of_gaps(record, coded or {}, plant, rulings)
    rows += episodes.of_relations(related, record, plant, rulings)
    rows += episodes.of_settled(record, coded or {}, plant, rulings)
    return Findings(episodes.as_table(rows), faults)


def _own_faults(readings: pd.DataFrame, column: Column, events: bool) -> tuple[Faults, Series]:
    """Each check sees only what the earlier ones passed. Also returns the readings that passed them all."""
    sample = readings["sample"].to_numpy()
    checks: dict[str, Callable[[Series], np.ndarray]] = {
        "code": values.codes,
        "impossible": values.impossible,
        "zero": values.false_zeros,
    }
    if not events and not column.formula:  # storms follow no course, and a formula's faults are those of its columns
        checks |= {
            "zero": lambda series: values.false_zeros(series) | patterns.dropouts(series),
            "repeat": lambda series: patterns.differing_repeats(series, sample[series.at]),
            "stuck": patterns.stuck,
            "decimal": patterns.slipped_decimals,
            "spike": patterns.spikes,
        }
    series, faults = Series.of(readings, column), {}
    for kind, find in checks.items():
        if len(series) and (found := find(series)).any():
            faults[kind] = _marked(series.at[found], readings)
            series = series.only(~found)
    return faults, series


def _marked(at: np.ndarray, readings: pd.DataFrame) -> np.ndarray:
    marked = np.zeros(len(readings), bool)
    marked[at] = True
    return marked


def _compare_columns(
    faults: dict[str, Faults], measured: Mapping[str, Series], record: Record, plant: Plant
) -> tuple[list[Relation], dict[str, list[str]]]:
    """The relations that hold throughout, and for each column those that it copies for a while, which is a fault.

    A total rightly equals one of its parts while the other is zero, and so does a column that is described as tied.
    """
    related, sources = relations(measured, record), defaultdict(list)
    families = [{one.column, *one.sources} for one in related if len(one.sources) > 1]
    for copied in () if plant.site else partial_copies(measured):
        name, pair = copied.column, {copied.column, copied.source}
        if copied.source in plant.tied(name) or any(pair <= family for family in families):
            continue
        sources[name].append(copied.source)
        faults[name]["copied"] = faults[name].get("copied", False) | _marked(copied.at, record[name])
        related = [one for one in related if {one.column, *one.sources} != pair]
    return related, sources


def _spare_shared_peaks(
    faults: dict[str, Faults], sound: Mapping[str, Series], record: Record, plant: Plant, related: Sequence[Relation]
) -> None:
    """A storm or an upset may last a single lab sample. It shows in the rain or in other columns; a slip does not."""
    peaks = {}
    for name, found in faults.items():
        if (odd := [found[kind] for kind in ("spike", "decimal") if kind in found]) and not sound[name].online:
            readings = record[name]
            high = np.any(odd, axis=0) & (readings.number > readings.number.median())
            peaks[name] = readings.time[high].dropna().dt.floor("D")
    wet = [sound[name] for name in plant.meaning("rain") if name in sound and (sound[name].value > 0).any()]
    rainy = [one.time[one.value > np.median(one.value[one.value > 0])].astype("datetime64[D]") for one in wet]
    families = [{one.column, *one.sources} for one in related]
    for name, days in peaks.items():
        echoes = {name}.union(*(family for family in families if name in family))
        others = [at.to_numpy() for other, at in peaks.items() if other not in echoes] + rainy
        real = days.index[days.isin(np.concatenate(others))] if others else []
        for kind in faults[name].keys() & {"spike", "decimal"}:
            faults[name][kind][real] = False


def _compare_with_lab(
    faults: dict[str, Faults], sound: Mapping[str, Series], record: Record, columns: Mapping[str, Column]
) -> None:
    """A spell of disagreement is one episode: it takes in the analyser's zeros and spikes during it."""
    for name, found in faults.items():
        if (lab := columns[name].reference) is None or lab not in sound:
            continue
        no_value = [found[kind] for kind in ("code", "impossible") if kind in found]
        analyser = Series.of(record[name], columns[name])
        if no_value:
            analyser = analyser.only(~np.any(no_value, axis=0)[analyser.at])
        off = _marked(analyser.at[reference.disagreement(analyser, sound[lab])], record[name])
        faults[name] = {kind: other & ~off for kind, other in found.items()} | {"reference": off}
