"""A plant's sampled storms in one set of units: area in ha, rain and runoff in mm, shares in percent."""

import re
import unicodedata
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core import units
from core.errors import OutfallError
from core.plant import Meaning, Plant
from core.text import counted, listed

FEWEST_SITES, FEWEST_STORMS = 5, 30
HECTARES = {"ha": 1.0, "acres": 0.40468564224, "km2": 100.0, "m2": 1e-4, "ft2": 9.290304e-6, "mi2": 258.9988110336}
MILLIMETRES = {"mm": 1.0, "in": 25.4, "cm": 10.0}
CUBIC_METRES = {name: units.CUBIC_METRES[name] for name in ("m3", "ft3", "l", "gal")} | {"acre-ft": 1233.48183754752}
M3_PER_MM_HA = 10
_SPELLINGS = {
    "hectare": "ha", "hectares": "ha", "acre": "acres", "ac": "acres", "sqkm": "km2", "sqm": "m2", "sqft": "ft2",
    "sqmi": "mi2", "inch": "in", "inches": "in", '"': "in", "cf": "ft3", "cuft": "ft3", "ac-ft": "acre-ft",
}  # fmt: skip
_NEEDED: dict[Meaning, str] = {"area": "drainage area", "impervious": "impervious share", "rain": "rain depth"}
_UNITS: dict[Meaning, dict[str, float]] = {"area": HECTARES, "rain": MILLIMETRES, "runoff": MILLIMETRES | CUBIC_METRES}


@dataclass(frozen=True)
class Storms:
    """One row for each storm with a site and a rain depth, and the names of the columns that play each part."""

    table: pd.DataFrame
    site: str
    area: str
    impervious: str
    rain: str
    runoff: str | None
    shares: tuple[str, ...]  # of land uses
    others: tuple[str, ...]  # further inputs, such as the region or the dry days before the storm
    outcomes: tuple[str, ...]  # those with enough results

    def __getitem__(self, rows: np.ndarray) -> Storms:
        return replace(self, table=self.table.iloc[rows])

    @property
    def sites(self) -> pd.Series:
        return self.table[self.site]

    @property
    def has_other_land(self) -> bool:
        """Whether the land-use columns usually leave part of a catchment unnamed."""
        return bool(self.shares) and self.table[list(self.shares)].sum(axis=1).median() < 99


def spelled(unit: str) -> str:
    text = re.sub(r"[\s.^]", "", unicodedata.normalize("NFKC", unit).casefold())
    return _SPELLINGS.get(text, text)


def unknown_units(plant: Plant) -> dict[str, list[str]]:
    """The columns whose unit must be given before a load can be worked out, each with the units that would do."""
    unknown = {
        name: list(units)
        for meaning, units in _UNITS.items()
        if (name := _first(plant, meaning)) and spelled(plant.unit(name)) not in units
    }
    return unknown | {name: ["mg/L", "µg/L"] for name in plant.outcomes if not plant.unit(name)}


def require_columns(plant: Plant) -> None:
    missing = [f'the {words} (meaning "{key}")' for key, words in _NEEDED.items() if not _first(plant, key)]
    missing += [] if plant.site else ['the catchment\'s name (role "site")']
    missing += [] if plant.outcomes else ['a pollutant (role "outcome")']
    if missing:
        raise OutfallError(f"A design storm needs a column for {listed(missing)}. Say which in the description.")


def sampled_storms(table: pd.DataFrame, plant: Plant) -> Storms:
    require_columns(plant)
    if unknown := unknown_units(plant):
        raise OutfallError(f"A load needs the unit of {listed(map(plant.label, unknown))}. Give it in the description.")
    area, impervious, rain = (_first(plant, meaning) or "" for meaning in _NEEDED)
    site, runoff = plant.site or "", _first(plant, "runoff")
    shares = [name for name in plant.meaning("land use") if name in table and not plant.columns[name].is_text]
    table = _converted(table, plant, area, rain, runoff, [[impervious], shares])
    table = table[table[site].notna() & table[rain].notna()].reset_index(drop=True)
    if empty := [plant.label(name) for name in (area, impervious, rain) if table[name].isna().all()]:
        raise OutfallError(f"No storm has a catchment's name, a rain depth and a value for {listed(empty)}.")

    def enough(name: str) -> bool:
        sites = table[site][table[name] > 0]
        return len(sites) >= FEWEST_STORMS and sites.nunique() >= FEWEST_SITES

    if not any(map(enough, plant.outcomes)):
        raise OutfallError(
            f"A design storm needs results from {FEWEST_STORMS} storms at {FEWEST_SITES} or more catchments. "
            f"This record has {counted(len(table), 'storm')} at {counted(table[site].nunique(), 'catchment')}."
        )
    used = {area, impervious, rain, *shares, *plant.meaning("runoff")}
    used |= {tied for name in used for tied in plant.tied(name)}
    others = [name for name in plant.named("input", "lever") if name not in used and table[name].nunique() > 1]
    runoff = runoff if runoff and enough(runoff) else None
    outcomes = tuple(filter(enough, plant.outcomes))
    return Storms(table, site, area, impervious, rain, runoff, tuple(shares), tuple(others), outcomes)


def _first(plant: Plant, meaning: Meaning) -> str | None:
    usable = [name for name in plant.meaning(meaning) if not plant.columns[name].is_text]
    return next((name for name in usable if plant.columns[name].role in ("input", "lever", "state")), None)


def _converted(
    table: pd.DataFrame, plant: Plant, area: str, rain: str, runoff: str | None, shares: list[list[str]]
) -> pd.DataFrame:
    """A group of shares that never passes 1, and is not marked as percent, holds fractions."""
    table = table.copy()
    table[area] = table[area].where(table[area] > 0) * HECTARES[spelled(plant.unit(area))]
    table[rain] = table[rain].where(table[rain] > 0) * MILLIMETRES[spelled(plant.unit(rain))]
    if runoff:
        unit = spelled(plant.unit(runoff))
        per_unit = MILLIMETRES[unit] if unit in MILLIMETRES else CUBIC_METRES[unit] / (M3_PER_MM_HA * table[area])
        table[runoff] = table[runoff].where(table[runoff] >= 0) * per_unit
    for group in filter(None, shares):
        fractions = table[group].max(axis=None) <= 1 and "%" not in plant.unit(group[0])
        percent = table[group] * (100 if fractions else 1)
        table[group] = percent.where((percent >= 0) & (percent <= 100))
    return table
