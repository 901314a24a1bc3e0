"""Why something was flagged, in an operator's words."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from core.plant import Plant
from core.quality.relations import Relation
from core.quality.series import Series
from core.quality.values import possible_range
from core.text import counted, length_text, listed, moment, number, quantity

KINDS = {
    "reference": "Disagrees with the lab",
    "copy": "Copy of another column",
    "copied": "Copies another column for a while",
    "computed": "Computed from other columns",
    "stuck": "Stuck",
    "code": "Missing-value code",
    "impossible": "Impossible value",
    "decimal": "Slipped decimal point",
    "zero": "Zero for missing",
    "spike": "Spike",
    "repeat": "Differing repeats",
    "gap": "Gap",
    "excluded": "Excluded",
}


def fault(
    kind: str, name: str, numbers: np.ndarray, episode: Mapping[str, Any], sound: Mapping[str, Series], plant: Plant
) -> str:
    """`numbers` are the episode's readings, and `sound` every column's unflagged ones."""
    unit, series = plant.unit(name), sound[name]
    value = quantity(numbers[np.abs(numbers).argmax()], unit)
    if kind == "reference":
        lab = sound[series.column.reference or ""]
        during = (lab.time >= episode["start"].astype("datetime64[D]")) & (lab.time <= episode["end"])
        expected = lab.value[during] if during.any() else lab.value[[np.abs(lab.time - episode["end"]).argmin()]]
        detail = f"about {quantity(np.median(numbers), unit)} against the lab's {number(np.median(expected))}"
    elif kind == "code":
        detail = f"{numbers[0]:g} is not a reading"
    elif kind == "impossible":
        low, high = possible_range(series.column)
        detail = f"{value} is " + (f"below {low:g}" if numbers[np.abs(numbers).argmax()] < low else f"above {high:g}")
    elif kind == "stuck":
        detail = f"exactly {value} for {counted(len(numbers), 'reading')} in a row"
    elif kind == "repeat" and len(series):
        beside = np.abs(series.at - episode["first"]) + len(series) * (series.time != episode["start"])
        detail = f"{value}, but also {number(series.value[beside.argmin()])} for the same sample"
    elif len(series):
        after = np.searchsorted(series.at, episode["first"])
        near = number(np.median(series.value[max(after - 3, 0) : after + 3]))
        detail = f"{value} among readings near {near}"
    else:
        detail = "this cannot be zero"
    return f"{KINDS[kind]}: {detail}"


def when(episode: Any) -> str:
    """An episode's period, or its samples or rows."""
    dates = "" if pd.isna(episode.start) else " to ".join(dict.fromkeys(map(moment, (episode.start, episode.end))))
    return ", ".join(filter(None, (dates, getattr(episode, "place", ""))))


def gap(time: np.ndarray, start: np.datetime64, end: np.datetime64) -> str:
    silence = end - time[np.searchsorted(time, start) - 1]
    return f"{KINDS['gap']}: no readings for {length_text(pd.Timedelta(silence))}"


def described_code(value: float) -> str:
    return f"{KINDS['code' if value else 'zero']}: {value:g} counts as no reading, as the description says"


def relation(found: Relation, plant: Plant) -> str:
    sources = listed(plant.label(name) for name in found.sources)
    said = {
        "copy": f"{KINDS['copy']}: the same values as {sources}",
        "multiple": f"{KINDS['computed']}: a fixed multiple of {sources}",
        "sum": f"{KINDS['computed']}: a sum or difference of {sources}",
        "product": f"{KINDS['computed']}: a product or ratio of {sources}",
        "removal": f"{KINDS['computed']}: the removal between {sources}",
    }[found.form]
    return said + _leak([found.column, *found.sources], plant)


def copied(name: str, sources: Sequence[str], readings: int, plant: Plant) -> str:
    same = f"the same values as {listed(map(plant.label, sources), 'or')} for {counted(readings, 'reading')} in a row"
    return f"{KINDS['copied']}: {same}{_leak([name, *sources], plant)}"


def _leak(names: Sequence[str], plant: Plant) -> str:
    leaked = [plant.label(name) for name in names if name in plant.outcomes]
    return f". In a model this would leak the outcome {listed(leaked)}" if leaked else ""
