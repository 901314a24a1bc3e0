"""How far a tower's cycles can rise: its caps and discharge limits, each as a figure that grows with the cycles."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from math import inf, log10
from typing import Literal

import numpy as np

from core.errors import OutfallError
from core.plant import Limit, Tower
from core.scenarios.tower import PH_PER_DECADE, Flows, Indices, Saving, flows, open_basin_ph, saturation_ph, saving
from core.scenarios.tower_record import Observed

CYCLES = np.arange(11, 201) / 10  # the settings that are tried
TDS_PER_CONDUCTIVITY = 0.67  # mg/L per µS/cm; an error of a third moves the indices by about 0.01
Kind = Literal["cap", "permit", "target"]


@dataclass(frozen=True)
class Bound:
    """A maximum that something must stay under. Without `figure` it cannot be checked, for want of `needs`."""

    name: str  # follows "the" in a sentence
    kind: Kind
    maximum: float
    unit: str
    figure: Callable[[float], float] | None  # at given cycles
    needs: tuple[str, ...] = ()

    @cached_property
    def most_cycles(self) -> float | None:
        """The highest setting that holds it: 1 if none does, infinite if all do, None if it cannot be checked."""
        if self.figure is None:
            return None
        broken = next((place for place, cycles in enumerate(CYCLES) if self.at(cycles).state == "broken"), None)
        return inf if broken is None else float(CYCLES[broken - 1]) if broken else 1.0

    def at(self, cycles: float) -> Check:
        return Check(self, self.figure(cycles) if self.figure else None)


@dataclass(frozen=True)
class Check:
    bound: Bound
    value: float | None

    @property
    def name(self) -> str:
        return self.bound.name

    @property
    def state(self) -> Literal["held", "broken", "unchecked"]:
        if self.value is None:
            return "unchecked"
        return "held" if self.value <= self.bound.maximum + 1e-9 else "broken"


@dataclass(frozen=True)
class Balance:
    """The tower held at `cycles`. `saving` is against `present`."""

    cycles: float
    present: float | None
    flows: Flows | None
    saving: Saving | None
    indices: Indices | None
    caps: tuple[Check, ...]
    limits: tuple[Check, ...]  # discharge limits and targets, if nothing were lost in the tower


@dataclass(frozen=True)
class Chemistry:
    """A tower's settings and what its readings show. A typed value goes before a reading."""

    tower: Tower
    observed: Observed

    def __post_init__(self) -> None:
        if self.tower.temperature is not None and not 0 < self.tower.temperature < 100:
            raise OutfallError(f"The warmest water cannot be at {self.tower.temperature:g} °C. Give 0 to 100 °C.")

    @property
    def present(self) -> float | None:
        return self.observed.cycles.value if self.observed.cycles else self.tower.cycles

    def makeup(self, key: str) -> float | None:
        typed: float | None = getattr(self.tower.makeup, key)
        return self.observed.makeup[key].value if typed is None and key in self.observed.makeup else typed

    @property
    def held_ph(self) -> float | None:
        seen = self.observed.basin_ph
        return self.tower.basin_ph or (seen.value if seen and self.observed.ph_is_held else None)

    def basin_ph(self, cycles: float) -> float | None:
        """Where acid does not hold it, it follows the alkalinity, from the measured pH if there is one."""
        if self.held_ph:
            return self.held_ph
        if self.observed.basin_ph and self.present:
            return self.observed.basin_ph.value + PH_PER_DECADE * log10(cycles / self.present)
        alkalinity = self.makeup("alkalinity")
        return open_basin_ph(alkalinity * cycles) if alkalinity else None

    @cached_property
    def _scale_formers(self) -> dict[str, float]:
        """What the indices need, by the name under which it is asked for; zero where it is missing."""
        tds = self.makeup("tds") or TDS_PER_CONDUCTIVITY * (self.makeup("conductivity") or 0)
        return {
            "the warmest water's temperature": self.tower.temperature or 0,
            "make-up conductivity": tds,
            "make-up calcium": self.makeup("calcium") or 0,
            "make-up alkalinity": self.makeup("alkalinity") or 0,
        }

    def _indices(self, cycles: float) -> Indices:
        temperature, *solutes = self._scale_formers.values()
        return Indices(self.basin_ph(cycles) or 0, saturation_ph(temperature, *(each * cycles for each in solutes)))

    def indices(self, cycles: float) -> Indices | None:
        return self._indices(cycles) if all(self._scale_formers.values()) else None

    @cached_property
    def caps(self) -> tuple[Bound, ...]:
        def solute(key: str, unit: str) -> Bound:
            figure = _times_cycles(self.makeup(key))
            needs = () if figure else (f"make-up {key}",)
            return Bound(f"{key} cap", "cap", getattr(self.tower.caps, key), unit, figure, needs)

        missing = tuple(name for name, value in self._scale_formers.items() if not value)
        langelier = None if missing else lambda cycles: self._indices(cycles).langelier
        return (
            Bound("Langelier scaling cap", "cap", self.tower.caps.langelier, "", langelier, missing),
            solute("silica", "mg/L"),
            solute("chloride", "mg/L"),
            solute("conductivity", "µS/cm"),
        )

    @cached_property
    def limits(self) -> tuple[Bound, ...]:
        ph = (lambda cycles: self.basin_ph(cycles) or 0) if self.basin_ph(2) else None
        return (
            *(
                _limit(each.label, limit, each.unit, _times_cycles(figure), f"results for {each.label} with the cycles")
                for each in self.observed.pollutants
                for limit, figure in each.limits
            ),
            *(_limit("basin pH", limit, "", ph, "make-up alkalinity") for limit in self.observed.ph_limits),
            *(_limit("cycles", limit, "", _times_cycles(1)) for limit in self.observed.cycles_limits),
        )

    @property
    def bounds(self) -> list[Bound]:
        """The tightest first, and those that cannot be checked last."""
        return sorted((*self.caps, *self.limits), key=lambda bound: (bound.figure is None, bound.most_cycles))

    @property
    def binding(self) -> Bound | None:
        """The tightest cap or permit limit that could be checked. A target never binds."""
        return next((bound for bound in self.bounds if bound.figure and bound.kind != "target"), None)

    @property
    def advised(self) -> float | None:
        """The highest setting that holds all that could be checked; the present one where none stands out."""
        most = self.binding.most_cycles if self.binding else None
        if most and 1 < most < inf:
            return most
        return float(np.clip(round(self.present, 1), CYCLES[0], CYCLES[-1])) if self.present else None

    def at(self, cycles: float, present: float | None = None) -> Balance:
        present = present or self.present
        return Balance(
            cycles,
            present,
            flows(self.tower, cycles),
            saving(self.tower, present, cycles) if present else None,
            self.indices(cycles),
            tuple(bound.at(cycles) for bound in self.caps),
            tuple(bound.at(cycles) for bound in self.limits),
        )


def _times_cycles(per_cycle: float | None) -> Callable[[float], float] | None:
    return None if per_cycle is None else lambda cycles: per_cycle * cycles


def _limit(label: str, limit: Limit, unit: str, figure: Callable[[float], float] | None, needs: str = "") -> Bound:
    name = f"{limit.of} {limit.noun} on {label}"
    return Bound(name, limit.kind, limit.max or 0, unit, figure, () if figure else (needs,))
