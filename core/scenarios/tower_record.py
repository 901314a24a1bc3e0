"""What a tower's readings say about its water: the make-up analysis, the cycles, and each pollutant per cycle."""

import re
import unicodedata
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

import msgspec
import pandas as pd

from core.permit.compliance import judge_table
from core.permit.periods import terms
from core.plant import Column, Limit, Meaning, Plant
from core.record.readings import Record
from core.record.table import tabulate
from core.units import milligrams_per_litre

Side = Literal["make-up", "circulating"]
SOLUTES: dict[Meaning, str] = {
    "calcium": "calcium", "alkalinity": "alkalinity", "silica": "silica", "chloride": "chloride",
    "conductivity": "conductivity", "TDS": "tds",
}  # fmt: skip
HELD_SHARE = 0.95  # of past periods, in which a limit must hold
RECENT_DAYS, RECENT_RESULTS = 30, 10  # "now" is the median over the longer of these
_MICROSIEMENS = {"us/cm": 1.0, "umho/cm": 1.0, "umhos/cm": 1.0, "ms/cm": 1e3, "ds/m": 1e3, "ms/m": 10.0}
_MOLAR = {
    "calcium": {"mmol/l": 100.09, "meq/l": 50.04},
    "alkalinity": {"mmol/l": 50.04, "meq/l": 50.04},
    "silica": {"mmol/l": 60.08},
    "chloride": {"mmol/l": 35.45, "meq/l": 35.45},
}
_REPORTED_AS = {"calcium": ("ca", 2.497), "alkalinity": ("hco3", 0.82), "silica": ("si", 2.139)}  # to CaCO3 or SiO2


@dataclass(frozen=True)
class Estimate:
    value: float
    origin: str  # in words
    column: str = ""  # the make-up column that it follows, if any


@dataclass(frozen=True)
class Pollutant:
    """Something that leaves with the blowdown. Concentrations are per cycle: times the cycles, they are its level."""

    label: str
    unit: str
    typical: float | None
    limits: tuple[tuple[Limit, float | None], ...] = ()  # each with the figure that `HELD_SHARE` of periods stay under


@dataclass(frozen=True)
class Observed:
    """Empty for a tower with no readings."""

    cycles: Estimate | None = None
    highest_cycles: float | None = None
    makeup: dict[str, Estimate] = field(default_factory=dict)  # by the fields of `Water`
    circulating: bool = False  # the circulating water has been analysed
    basin_ph: Estimate | None = None
    ph_is_held: bool = False  # operators set it, so it does not rise with the cycles
    ph_limits: tuple[Limit, ...] = ()
    cycles_limits: tuple[Limit, ...] = ()
    pollutants: tuple[Pollutant, ...] = ()
    notes: tuple[str, ...] = ()  # columns that could not be used, and why


def side(plant: Plant, name: str) -> Side | None:
    """Which water a column describes; None if its description does not say."""
    column = plant.columns[name]
    if column.means == "make-up pH" or any(other.source == name for other in plant.columns.values()):
        return "make-up"
    if column.means == "basin pH" or column.source or column.role in ("state", "outcome"):
        return "circulating"
    return "make-up" if column.role == "input" else None


def factor(plant: Plant, name: str) -> float | None:
    """What turns a column's unit into that of `Water`; None for a unit that is not known."""
    means = plant.columns[name].means or ""
    unit = unicodedata.normalize("NFKC", plant.unit(name)).casefold().replace("μ", "u").strip()
    if not unit:
        return 1.0
    if means == "conductivity":
        return _MICROSIEMENS.get(unit.split()[0])
    if not (milligrams := milligrams_per_litre(unit)):
        return _MOLAR.get(means, {}).get(unit.split()[0])
    species, ratio = _REPORTED_AS.get(means, ("", 1.0))
    return milligrams * (ratio if species in re.findall(r"\w+", unit) else 1)


def observe(record: Record, plant: Plant, today: date) -> Observed:
    """Limits that were replaced before `today` are left out."""
    names = [name for name, column in plant.columns.items() if not column.is_text]
    table = tabulate(record, plant.changed(step=None, horizons=["0d"]), names).astype(float)
    in_force = {name: tuple(t.limit for t in terms(plant, name) if t.last >= today and t.limit.max) for name in names}
    cycles, origin = _cycles(table, plant)
    present = _recent(cycles)
    typed = plant.tower.cycles if plant.tower else None
    at_the_time = cycles.ffill().bfill() if present else pd.Series(typed, table.index, float)
    basin = [name for name in plant.meaning("basin pH", "pH") if side(plant, name) == "circulating"]
    ph_column = next((name for name in basin if _recent(table[name])), None)
    return Observed(
        cycles=Estimate(present, origin) if present else None,
        highest_cycles=float(cycles.max()) if present else None,
        makeup=_analysis(table, plant, at_the_time),
        circulating=any(_of_side(table, plant, meaning, "circulating") for meaning in SOLUTES),
        basin_ph=Estimate(_recent(table[ph_column]) or 0, plant.label(ph_column), ph_column) if ph_column else None,
        ph_is_held=bool(ph_column and plant.columns[ph_column].role == "lever"),
        ph_limits=tuple(limit for name in basin for limit in in_force[name]),
        cycles_limits=tuple(limit for name in plant.meaning("cycles") for limit in in_force.get(name, ())),
        pollutants=tuple(
            _pollutant(table, plant, name, at_the_time, in_force[name])
            for name in names
            if _is_pollutant(plant, name, in_force[name])
        ),
        notes=tuple(filter(None, (_unusable(plant, name) for name in plant.meaning(*SOLUTES)))),
    )


def _recent(values: pd.Series) -> float | None:
    known = values[values > 0]
    if known.empty:
        return None
    dated = isinstance(known.index, pd.DatetimeIndex)
    count = (known.index > known.index[-1] - pd.Timedelta(days=RECENT_DAYS)).sum() if dated else 0
    return float(known.tail(max(count, RECENT_RESULTS)).median())


def _of_side(table: pd.DataFrame, plant: Plant, meaning: Meaning, wanted: Side) -> tuple[str, pd.Series] | None:
    """The best-sampled column of this meaning in this water, in the unit of `Water`."""
    usable = [name for name in plant.meaning(meaning) if name in table and factor(plant, name)]
    names = [name for name in usable if side(plant, name) == wanted and (table[name] > 0).any()]
    name = max(names, key=lambda each: table[each].count(), default=None)
    return (name, table[name].where(table[name] > 0) * factor(plant, name)) if name else None


def _cycles(table: pd.DataFrame, plant: Plant) -> tuple[pd.Series, str]:
    """The cycles column, else the ratio of a solute that is measured in both waters."""
    for name in plant.meaning("cycles"):
        if name in table and (table[name] > 1).any():
            return table[name].where(table[name] > 1), plant.label(name)
    for meaning in ("chloride", "conductivity", "silica", "TDS"):
        inside, makeup = (_of_side(table, plant, meaning, water) for water in ("circulating", "make-up"))
        if inside and makeup and ((ratio := inside[1] / makeup[1].ffill().bfill()) > 1).any():
            return ratio.where(ratio > 1), f"{plant.label(inside[0])} over {plant.label(makeup[0])}"
    return pd.Series(index=table.index, dtype=float), ""


def _analysis(table: pd.DataFrame, plant: Plant, cycles: pd.Series) -> dict[str, Estimate]:
    """Dosing can add to what the make-up brings, so the circulating water counts where it shows clearly more."""
    found = {}
    for meaning, key in SOLUTES.items():
        if (makeup := _of_side(table, plant, meaning, "make-up")) and (value := _recent(makeup[1])):
            found[key] = Estimate(value, plant.label(makeup[0]), makeup[0])
        inside = _of_side(table, plant, meaning, "circulating")
        if inside and (value := _recent(inside[1] / cycles)) and (key not in found or value > 1.05 * found[key].value):
            found[key] = Estimate(value, f"{plant.label(inside[0])} divided by the cycles")
    return found


def _unusable(plant: Plant, name: str) -> str:
    if not side(plant, name):
        return (
            f"{plant.label(name)} is not used, because the description does not say which water it is from. "
            "Give a make-up column the role input, and a circulating-water column the role state."
        )
    unknown = (
        f'{plant.label(name)} is not used for the caps, because its unit, "{plant.unit(name)}", is not known here.'
    )
    return "" if factor(plant, name) else unknown


def _is_pollutant(plant: Plant, name: str, limits: tuple[Limit, ...]) -> bool:
    """Where the description leaves it open, a limited column is taken to concentrate, which is the safe side."""
    column = plant.columns[name]
    concentrates = column.means in (None, "concentration", *SOLUTES) and side(plant, name) != "make-up"
    return concentrates and (column.role == "outcome" or bool(limits))


def _pollutant(table: pd.DataFrame, plant: Plant, name: str, cycles: pd.Series, limits: tuple[Limit, ...]) -> Pollutant:
    """From its own results where the cycles at the time are known, else from its make-up column."""
    per_cycle, source = (table[name] / cycles).dropna(), plant.columns[name].source
    if per_cycle.empty and source and source in table and plant.unit(source) == plant.unit(name):
        per_cycle = table[source].dropna()
    # The mass that leaves cannot grow with the cycles, because less make-up brings it in.
    rising = [limit for limit in limits if limit.of != "daily load"]
    figures = tuple((limit, _high_figure(per_cycle, limit) if len(per_cycle) else None) for limit in rising)
    return Pollutant(plant.label(name), plant.unit(name), float(per_cycle.mean()) if len(per_cycle) else None, figures)


def _high_figure(results: pd.Series, limit: Limit) -> float:
    """Undated results count singly. A period with under half the usual number of results does not count."""
    figures = results
    if isinstance(results.index, pd.DatetimeIndex) and limit.of != "sample":
        column = Column(role="outcome", limits=(msgspec.structs.replace(limit, start=None, frequency=None),))
        periods = judge_table(results.to_frame("x"), Plant(columns={"x": column})).dropna(subset="value")
        figures = periods.value[periods.samples >= periods.samples.median() / 2]
    return float(figures.quantile(HELD_SHARE, interpolation="higher"))
