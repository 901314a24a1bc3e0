"""A design storm's estimates as sentences and tables, in metric or US units."""

from dataclasses import dataclass

import pandas as pd

from core.permit.periods import terms
from core.plant import Plant
from core.scenarios.catchment import Design, Estimate, Spread, outside, removal
from core.scenarios.catchment_model import CatchmentModel, runoff_coefficient
from core.scenarios.catchment_storms import CUBIC_METRES, HECTARES, M3_PER_MM_HA, MILLIMETRES, Storms, spelled
from core.scenarios.catchment_validation import CONCENTRATION
from core.text import counted, listed, number, percent
from core.units import GRAMS, milligrams_per_litre

_LEAST_GAIN = 0.97  # of the naive rule's error factor; a smaller gain is not called skill
_SHORT = 0.875  # of storms under the 90% design value: one in eight brings more


@dataclass(frozen=True)
class Unit:
    name: str
    size: float  # in ha, mm, m3 or the load's own unit

    def text(self, value: float) -> str:
        """Two figures, which is all that these estimates deserve."""
        return f"{rough(value / self.size)} {self.name}"


@dataclass(frozen=True)
class Units:
    area: Unit
    depth: Unit
    volume: Unit
    mass: Unit  # its size is in grams


SYSTEMS = {
    "Metric": Units(Unit("ha", 1), Unit("mm", 1), Unit("m³", 1), Unit("kg", 1000)),
    "US": Units(
        Unit("acres", HECTARES["acres"]),
        Unit("in", MILLIMETRES["in"]),
        Unit("ft³", CUBIC_METRES["ft3"]),
        Unit("lb", GRAMS["lb"]),
    ),
}


@dataclass(frozen=True)
class Answer:
    """An estimate with all that is needed to put it in words."""

    plant: Plant
    outcome: str
    design: Design
    estimate: Estimate
    units: Units

    @property
    def label(self) -> str:
        return self.plant.label(self.outcome)

    @property
    def concentration(self) -> Unit:
        return Unit(self.plant.unit(self.outcome), 1)

    @property
    def mass(self) -> Unit | None:
        """None for an outcome that is not a mass in a volume, such as pH."""
        milligrams = milligrams_per_litre(self.plant.unit(self.outcome))
        return Unit(self.units.mass.name, self.units.mass.size / milligrams) if milligrams else None

    @property
    def rows(self) -> dict[str, tuple[Spread, Unit]]:
        found = self.estimate
        rows = {
            f"{self.label} concentration": (found.concentration, self.concentration),
            "Runoff volume": (found.volume, self.units.volume),
            f"{self.label} load in the storm": (found.load, self.mass),
            f"{self.label} load in a year": (found.annual, self.mass),
        }
        return {name: (spread, unit) for name, (spread, unit) in rows.items() if spread and unit}


def rough(value: float) -> str:
    return number(float(f"{value:.2g}"), 2)


def own_system(plant: Plant, storms: Storms) -> str:
    return "US" if spelled(plant.unit(storms.area)) in ("acres", "ft2", "mi2") else "Metric"


def strictest_limit(plant: Plant, outcome: str) -> float | None:
    """The lowest maximum concentration among the outcome's newest limits and targets."""
    newest = [term.limit for term in terms(plant, outcome) if term.last == term.last.max]
    return min((limit.max for limit in newest if limit.max and limit.of != "daily load"), default=None)


def headline(answer: Answer) -> str:
    design, units, level = answer.design, answer.units, answer.estimate.concentration
    storm = f"A storm of {design.rain / units.depth.size:,.4g} {units.depth.name}"
    storm += f" on {design.area / units.area.size:,.6g} {units.area.name}"
    at = answer.concentration.text(level.median)
    spread, unit = (answer.estimate.load, answer.mass) if answer.mass else (level, answer.concentration)
    likely = f"{unit.text(spread.median)} (likely {rough(spread.low / unit.size)} to {unit.text(spread.high)})"
    carries = f"carries about {likely} of {answer.label}, at about {at}"
    gives = carries if answer.mass else f"gives {answer.label} of about {likely}"
    odds = round(1 / (1 - design.level))
    return f"{storm} {gives}. Design for {unit.text(spread.design)}: about 1 such storm in {odds} should bring more."


def removal_text(answer: Answer, target: float | None, annual_grams: float | None) -> str:
    said, level, annual = [], answer.estimate.concentration, answer.estimate.annual
    if target:
        said.append(
            f"To meet {target:g} {answer.concentration.name}, treatment must remove "
            f"{percent(removal(level.design, target))} of the {answer.label} at the design concentration, and "
            f"{percent(removal(level.mean, target))} at the mean."
        )
    if annual_grams and answer.mass:
        goal = annual_grams / answer.units.mass.size
        needed = f"treatment must remove {percent(removal(annual.mean / answer.mass.size, goal))}" if annual else ""
        said.append(f"To meet {goal:,.6g} {answer.mass.name} a year, {needed or 'first give the rain in a year'}.")
    return " ".join(said)


def cautions(model: CatchmentModel, answer: Answer) -> list[str]:
    beyond, unlike = outside(model.storms, answer.design, answer.outcome)
    said = []
    if beyond:
        names = listed(map(answer.plant.label, beyond))
        said.append(f"Outside all that was sampled: {names}. The range may not hold here.")
    if unlike:
        said.append("No sampled catchment has a mix of land use and impervious share like this one.")
    if not model.storms.runoff and answer.design.runoff is None:
        said.append(
            "This record has too few runoff results, so runoff follows the Simple Method as it fared in "
            "US monitoring, and loads could not be validated."
        )
    return said


def skill_text(scores: pd.DataFrame, label: str) -> str:
    own = scores.loc[CONCENTRATION]
    tested = f"Tested on {counted(int(own.storms), 'storm')} at {int(own.sites)} sites that the estimates had not seen"
    held = listed(f"{percent(row.covered)} for {_quantity(name)}" for name, row in scores.iterrows())
    said = f"{tested}, the 90% range held {held}."
    if short := listed(
        f"{percent(share)} for {_quantity(name)}" for name, share in scores.under_design.items() if share < _SHORT
    ):
        said += f" The 90% design value held only {short}, so choose a higher design level."
    if own.miss > _LEAST_GAIN * own.naive_miss:
        said += f" Describing the catchment tells little about the {label} concentration: one value for all does about"
        said += " as well, so a load rests mostly on the runoff volume."
    return said


def _quantity(name: object) -> str:
    return str(name).lower().replace(", ", " with ")


def method_text(answer: Answer) -> str:
    design = answer.design
    simple = runoff_coefficient(design.impervious) * design.rain * design.area * M3_PER_MM_HA
    return (
        "Nine such storms in ten fall in the likely range, from low to high. The treatment volume is the design value "
        f"of the runoff volume; the Simple Method, which many rules name, gives {answer.units.volume.text(simple)}. "
        "The design load is not the design concentration times that volume, because one storm seldom brings both. "
        "A year's load is a mean over the sampled mix of storm sizes, always with estimated runoff, and its range "
        "is over catchments like this one."
    )


def estimates_table(answer: Answer) -> pd.DataFrame:
    """The numbers, to two figures."""
    headings = {"median": "Typical", "low": "Low (5%)", "high": "High (95%)", "mean": "Mean"}
    headings["design"] = f"Design value ({percent(answer.design.level)})"
    return pd.DataFrame(
        {"Quantity": name, "Unit": unit.name}
        | {heading: float(f"{getattr(spread, key) / unit.size:.2g}") for key, heading in headings.items()}
        for name, (spread, unit) in answer.rows.items()
    )


def scores_table(scores: pd.DataFrame) -> pd.DataFrame:
    shown = {
        "Storms": scores.storms.astype(int),
        "Typical miss": scores.miss.map("× {:.2f}".format),
        "Simple Method's miss": scores.naive_miss.map("× {:.2f}".format),
        "R², in logs": scores.log_r2.round(2),
        "Inside the 90% range": scores.covered.map(percent),
        "Under the 90% design value": scores.under_design.map(percent),
    }
    return pd.DataFrame(shown).rename_axis("Quantity").reset_index()
