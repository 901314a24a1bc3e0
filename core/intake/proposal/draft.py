"""A column on its way into the description, and what its own name and values say about it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from core.intake.proposal.names import Name, read_name
from core.intake.proposal.vocabulary import CONCENTRATION_UNITS, Place
from core.plant import Column
from core.quality import values
from core.quality.series import Series, sampled
from core.record.readings import UNREAD


@dataclass
class Draft:
    """`keys` are those of a `Column`. A column that is already described is looked at, but its keys are not used."""

    name: Name
    place: Place | None
    readings: pd.DataFrame
    series: Series  # its plain numbers, without missing-value codes
    keys: dict[str, Any]

    @property
    def role(self) -> str | None:
        return self.keys.get("role")

    @property
    def median(self) -> float:
        running = sampled(self.series.value[self.series.value != 0])
        return float(np.median(running)) if len(running) else 0.0


def draft(name: str, readings: pd.DataFrame, unit: str) -> Draft:
    said = read_name(name, unit)
    keys: dict[str, Any] = {"label": "" if said.label == name else said.label, "unit": said.unit}
    series = Series.of(readings, Column(role="ignore"))
    if _is_text(readings):
        return Draft(said, said.place, readings, series, keys | {"category": True})
    coded = values.codes(series)
    keys["missing"] = tuple(np.unique(series.value[coded & (series.value < 0)]).tolist())
    series = series.only(~coded) if coded.any() else series
    keys |= _meaning(said, series.value)
    if said.what in ("air", "valve"):
        keys["controlled"] = True
    if _is_totaliser(said, series):
        keys |= {"totaliser": True, "unit": f"{said.unit}/h" if said.unit else "per hour"}
    return Draft(said, said.place, readings, series, keys)


def _is_text(readings: pd.DataFrame) -> bool:
    others = readings[readings.value.isna()]
    return bool((others.qualifier.isin(["", UNREAD]) & (others.text != "")).sum() > len(readings) / 2)


def _meaning(said: Name, numbers: np.ndarray) -> dict[str, Any]:
    """What the name says, unless the values belie it."""
    if said.quantity is None:
        return {"means": "concentration"} if said.unit in CONCENTRATION_UNITS else {}
    low, high = said.quantity.range or (-np.inf, np.inf)
    outside = np.mean((numbers < low) | (numbers > high)) if len(numbers) else 0
    return {} if outside > 0.1 else {"means": said.quantity.means, "range": None if outside else said.quantity.range}


def _is_totaliser(said: Name, series: Series) -> bool:
    """It only rises, except for resets to about zero. A tank's level or a tower's conductivity saws higher up."""
    if said.what not in (None, "flow", "power", "rain", "dose", "runoff") or not series.dated or len(series) < 30:
        return False
    changes = np.diff(series.value)
    rises, falls = changes[changes > 0], -changes[changes < 0]
    if len(rises) < max(20, 5 * len(falls)):
        return False
    low, high = np.quantile(sampled(series.value), [0.02, 0.98])
    return not len(falls) or bool(np.median(falls) > 3 * np.median(rises) and 0 <= low < 0.15 * high)
