"""A tower's balance as sentences and tables for an operator."""

from math import inf
from typing import Literal

import pandas as pd

from core.permit.wording import exact
from core.scenarios.tower import Indices, Saving
from core.scenarios.tower_bounds import CYCLES, Balance, Bound, Chemistry
from core.text import NOTHING, listed, number, quantity
from core.units import milligrams_per_litre

_STATES = {"held": "Holds", "broken": "Broken", "unchecked": "Not checked"}
_BALANCED = 0.5  # the Langelier index, either side of zero, within which water is near balance


def headline(chemistry: Chemistry, currency: str) -> str:
    """One sentence: how far cycles can rise, what binds, what that saves, and what could not be checked."""
    bound, present = chemistry.binding, chemistry.present
    if bound is None or bound.most_cycles is None:
        only_cycles = chemistry.observed.circulating and present is None
        wanted = "the present cycles, or the make-up analysis," if only_cycles else "the make-up analysis"
        return f"Type {wanted} to see how far cycles can rise: until then no cap can be checked."
    most, name = bound.most_cycles, f"the {bound.name} ({exact(bound.maximum, bound.unit)})"
    if most == 1:
        answer = f"No setting of the cycles holds {name}"
    elif most == inf:
        answer = f"Nothing that could be checked binds below {CYCLES[-1]:.0f} cycles"
    elif present is None:
        answer = f"Cycles can rise to {most:.1f} before {name} binds (give the present cycles to see what that saves)"
    elif most > round(present, 1):
        effect = saving_text(chemistry.at(most).saving, currency)
        answer = f"Cycles can rise from {present:.1f} to {most:.1f} before {name} binds, which {effect}"
    elif most == round(present, 1):
        answer = f"Cycles cannot rise from {present:.1f}, because {name} already binds"
    else:
        fault = "is already broken" if bound.kind == "cap" else "is at risk"
        effect = saving_text(chemistry.at(most).saving, currency)
        answer = f"Cycles cannot rise: at {present:.1f} {name} {fault}, and coming down to {most:.1f} {effect}"
    return f"{answer}; {_unchecked_text(chemistry.bounds)}."


def _unchecked_text(bounds: list[Bound]) -> str:
    names = [f"the {bound.name}" for bound in bounds if bound.figure is None]
    return f"{listed(names)} could not be checked and may bind sooner" if names else "every cap was checked"


def saving_text(saving: Saving | None, currency: str) -> str:
    """'saves 306 m³ of make-up a day (6.2%) and 230 USD a day'"""
    if saving is None or not saving.share:
        return "leaves the water use as it is"
    verb, share = "saves" if saving.share > 0 else "takes an extra", f"{abs(saving.share):.1%}"
    if saving.makeup is None:
        return f"{verb} {share} of the make-up"
    money = f" and {quantity(abs(saving.money), currency)} a day" if saving.money else ""
    return f"{verb} {number(abs(saving.makeup))} m³ of make-up a day ({share}){money}"


def setting_text(balance: Balance, *, limits: bool = True) -> tuple[str, Literal["success", "warning", "error"]]:
    """Whether one setting holds the caps, and the permit's `limits` too, naming what is broken or unchecked."""
    checks = [*balance.caps, *(check for check in balance.limits if limits and check.bound.kind == "permit")]
    unchecked = [f"the {check.name}" for check in checks if check.state == "unchecked"]
    rest = f" Not checked: {listed(unchecked)}." if unchecked else ""
    if len(unchecked) == len(checks):
        return f"There is no make-up analysis yet.{rest}", "warning"

    def broken(kind: str) -> str:
        return listed(
            f"the {check.name} ({quantity(check.value, check.bound.unit)} against {exact(check.bound.maximum)})"
            for check in checks
            if check.state == "broken" and check.bound.kind == kind
        )

    faults = [f"{verb} {names}" for verb, names in (("breaks", broken("cap")), ("risks", broken("permit"))) if names]
    at = f"At {balance.cycles:.1f} cycles"
    if faults:
        return f"{at} the water {', and '.join(faults)}.{rest}", "error"
    every = "every cap and limit" if len(checks) > len(balance.caps) else "every cap"
    return (f"{at} {every} that was checked holds.{rest}", "warning") if rest else (f"{at} {every} holds.", "success")


def cautions(chemistry: Chemistry) -> list[str]:
    """What the headline rests on that its reader might not expect."""
    bound, seen, said = chemistry.binding, chemistry.observed, []
    if bound and (needs := dict.fromkeys(need for each in chemistry.bounds for need in each.needs)):
        said.append(f"To check the rest, give {listed(needs)}.")
    if bound and not chemistry.at(2).flows:
        said.append("For volumes and money, give the circulation and the cooling range.")
    if chemistry.advised and (indices := chemistry.indices(chemistry.advised)) and indices.langelier > _BALANCED:
        said.append(
            f"At {chemistry.advised:.1f} cycles the water is scale-forming (Langelier {indices.langelier:+.1f}), so it "
            "needs a scale inhibitor; ask its supplier for the cap."
        )
    if bound and bound.most_cycles and seen.highest_cycles and bound.most_cycles > seen.highest_cycles:
        said.append(f"The readings reach only {seen.highest_cycles:.1f} cycles, so go up in small steps and sample.")
    if bound and not any(limit.kind == "permit" for limit in chemistry.limits):
        said.append("No discharge limit is part of this answer.")
    if chemistry.indices(2) and not chemistry.held_ph and not (seen.basin_ph and chemistry.present):
        said.append(
            "The basin pH is estimated from the alkalinity, as with no acid feed; the make-up pH plays no part."
        )
    return said + list(seen.notes)


def tendency(indices: Indices) -> str:
    if indices.langelier < -_BALANCED:
        return "corrosive"
    return "near balance" if indices.langelier <= _BALANCED else "scale-forming"


def bounds_table(chemistry: Chemistry, cycles: float) -> pd.DataFrame:
    """Every cap and limit at `cycles`, the tightest first."""

    def row(bound: Bound) -> dict[str, str]:
        check, most = bound.at(cycles), bound.most_cycles
        holds = {None: NOTHING, 1: "none", inf: f"over {CYCLES[-1]:.0f}"}.get(most) or f"{most:.1f}"
        state = "At risk" if check.state == "broken" and bound.kind != "cap" else _STATES[check.state]
        return {
            "Cap or limit": bound.name[0].upper() + bound.name[1:],
            "Maximum": exact(bound.maximum, bound.unit),
            f"At {cycles:.1f} cycles": quantity(check.value, bound.unit),
            "Result": f"{state}: needs {listed(bound.needs)}" if most is None else state,
            "Holds up to (cycles)": holds,
        }

    return pd.DataFrame(map(row, chemistry.bounds))


def comparison(chemistry: Chemistry, cycles: float) -> pd.DataFrame:
    """Flows, indices, and each pollutant's mean level and discharged load, at the present cycles and at `cycles`."""
    settings = {"Now": chemistry.present, "Chosen": cycles}
    table = pd.DataFrame({name: _figures(chemistry, at) for name, at in settings.items() if at})
    return table.rename_axis(["Quantity", "Unit"]).reset_index()


def _figures(chemistry: Chemistry, cycles: float) -> dict[tuple[str, str], float]:
    balance = chemistry.at(cycles)
    figures = {("Concentration ratio", "cycles"): cycles}
    if flows := balance.flows:
        named = {"Make-up": flows.makeup, "Blowdown": flows.blowdown, "Evaporation": flows.evaporation}
        figures |= {(name, "m³/h"): flow for name, flow in (named | {"Drift": flows.drift}).items()}
    if indices := balance.indices:
        named = {"Basin pH": indices.ph, "Langelier index": indices.langelier, "Ryznar index": indices.ryznar}
        figures |= {(name, ""): value for name, value in named.items()}
    for each in chemistry.observed.pollutants:
        if each.typical is not None:
            figures[f"{each.label}, mean", each.unit] = each.typical * cycles
            if flows and (milligrams := milligrams_per_litre(each.unit)):
                figures[f"{each.label}, load", "kg/d"] = each.typical * cycles * milligrams * flows.blowdown * 24 / 1000
    return figures
