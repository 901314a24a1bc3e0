"""The fields of the Design storm page. What is typed is kept in metric units, so it survives a change of units."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from core.scenarios.catchment import OTHER_LAND, Design, typical_design, usual
from core.scenarios.catchment_storms import Storms
from core.scenarios.catchment_words import Unit, Units, rough
from core.text import percent, with_unit
from core.workflows.catchment import set_units
from pages.parts import show
from pages.parts.calculator import cells
from pages.parts.context import Context

PERCENT = Unit("%", 1)


def amount(
    context: Context, column: Any, name: str, label: str, unit: Unit, start: float | None, **options: Any
) -> float | None:
    """A number typed in `unit`, returned in the unit that the computation uses. `label` is Markdown."""
    typed = st.session_state.setdefault(context.key("design storm"), {})
    if name not in typed:
        typed[name] = start
    shown = None if typed[name] is None else float(f"{typed[name] / unit.size:.5g}")
    key = context.key(f"design {name} in {unit.name}")
    options = {"min_value": 0.0, "step": 1.0, "placeholder": "0", "format": "%g"} | options
    value = show.optional_number(column, with_unit(label, show.plain(unit.name)), shown, key, **options)
    if value != shown:
        typed[name] = None if value is None else value * unit.size
    return None if value is None else value * unit.size


def _rounded(value: float, unit: Unit) -> float:
    return float(rough(value / unit.size).replace(",", "")) * unit.size


def catchment_fields(context: Context, storms: Storms, units: Units) -> tuple[dict[str, Any], Any]:
    """The keywords of a `Design`, and a free cell beside them."""
    start, row, depth = typical_design(storms), cells(6), units.depth
    fine = 1.0 if depth.size == 1 else 0.1
    typed: dict[str, Any] = {
        "area": amount(context, row[0], "area", "Drainage area", units.area, _rounded(start.area, units.area)) or 0,
        "impervious": amount(context, row[1], "impervious", "Impervious", PERCENT, start.impervious) or 0,
        "rain": amount(context, row[2], "rain", "Storm's rain", depth, _rounded(start.rain, depth), step=fine) or 0,
        "runoff": amount(context, row[3], "runoff", "Runoff", depth, None, step=fine, placeholder="Estimated"),
        "annual_rain": amount(context, row[4], "annual", "Rain in a year", depth, None, placeholder="Optional"),
    }
    return typed | {"shares": _shares(context, storms, start), "others": _others(context, storms)}, row[5]


def _shares(context: Context, storms: Storms, start: Design) -> dict[str, float]:
    names = [*storms.shares, *([OTHER_LAND] if storms.has_other_land else [])]
    labels = [show.plain(context.plant.label(name)) or "Other land" for name in names]
    return {
        name: amount(context, cell, f"share {name}", label, PERCENT, start.shares.get(name, 0), step=5.0) or 0
        for name, label, cell in zip(names, labels, cells(len(names)), strict=True)
    }


def _others(context: Context, storms: Storms) -> dict[str, Any]:
    others: dict[str, Any] = {}
    for (name, start), cell in zip(usual(storms, storms.others).items(), cells(len(storms.others)), strict=True):
        label = show.plain(context.plant.label(name))
        if isinstance(start, str):
            options = sorted(storms.table[name].dropna().unique())
            others[name] = cell.selectbox(label, options, options.index(start), key=context.key(f"in {name}"))
        else:
            value = amount(
                context,
                cell,
                f"input {name}",
                label,
                Unit(context.plant.unit(name), 1),
                start,
                min_value=None,
                placeholder=f"{start:g}",
            )
            others[name] = start if value is None else value
    return others


def further_fields(context: Context, outcome: str, units: Units) -> tuple[float, float | None]:
    """The design level, and the target for a year's load in grams."""
    left, right = cells(2)
    level = left.selectbox("Design level", (0.8, 0.9, 0.95), 1, format_func=percent, key=context.key("design level"))
    return level, amount(context, right, f"annual {outcome}", "Annual target", units.mass, None, placeholder="Optional")


def ask_units(context: Context, unknown: dict[str, list[str]]) -> None:
    """A wrong guess between acres and hectares would be a wrong load, so they are asked for."""
    show.say("A load needs the units that these columns were recorded in.")
    if not context.actor.may("engineer"):
        show.note("Ask an engineer to give them: " + ", ".join(map(context.plant.label, unknown)) + ".")
        return
    seen = st.session_state.setdefault(context.key("units seen"), context.entry)
    chosen = {
        name: _unit_box(context, cell, name, options)
        for (name, options), cell in zip(unknown.items(), cells(len(unknown)), strict=True)
    }
    if st.button("Save the units", type="primary", disabled=not all(chosen.values())):
        del st.session_state[context.key("units seen")]
        set_units(context.store, context.actor, seen, chosen)
        show.done("The units are saved in the plant's description.")


def _unit_box(context: Context, cell: Any, name: str, options: Sequence[str]) -> str:
    first = 0 if name in context.plant.outcomes else None
    label = show.plain(context.plant.label(name))
    return cell.selectbox(label, options, first, key=context.key(f"unit of {name}"), placeholder="Unit") or ""
