"""The fields of the Water balance page: the make-up analysis, the tower, its prices and its caps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.plant import Caps, Tower, Water
from core.scenarios.tower_record import Estimate, Observed
from core.text import number
from core.workflows.tower import Typed, save_tower
from pages.parts import calculator, show
from pages.parts.context import Context


@dataclass(frozen=True)
class Field:
    label: str
    least: float = 0.01
    most: float | None = None
    step: float = 1
    help: str | None = None


MAKEUP = {
    "calcium": Field("Calcium (mg/L)", help="As CaCO₃. If the lab reports it as Ca, multiply by 2.5."),
    "alkalinity": Field("Alkalinity (mg/L)", help="Total alkalinity, as CaCO₃."),
    "silica": Field("Silica (mg/L)", 0, help="As SiO₂."),
    "chloride": Field("Chloride (mg/L)", 0),
    "conductivity": Field("Conductivity (µS/cm)", step=10),
    "tds": Field("TDS (mg/L)", step=10, help="Estimated from the conductivity if empty."),
}
TOWER = {
    "cycles": Field("Present cycles", 1.1, 20, 0.1),
    "circulation": Field("Circulation (m³/h)", step=100),
    "cooling_range": Field("Cooling range (°C)", most=50, help="Return temperature less basin temperature."),
    "temperature": Field("Warmest water (°C)", 1, 99, help="Scale forms first on the hottest heat-exchanger surface."),
    "drift": Field("Drift (%)", 0, 5, 0.005, "Of the circulation."),
    "basin_ph": Field("Acid-held basin pH", 5, 11, 0.1, "Not the make-up's pH. Leave it empty if no acid is fed."),
}
CAPS = {
    "langelier": Field("Langelier index", -2, 5, 0.1),
    "silica": Field("Silica (mg/L)", step=10),
    "chloride": Field("Chloride (mg/L)", step=10),
    "conductivity": Field("Conductivity (µS/cm)", step=100),
}
PRICES = {
    "makeup_price": Field("Make-up, per m³", 0, step=0.05),
    "blowdown_price": Field("Blowdown, per m³", 0, step=0.05),
}


def tower_settings(context: Context | None, observed: Observed) -> tuple[Tower, str, list[Typed]]:
    """The settings as typed, the currency, and other pollutants. Only an engineer's Save keeps the first two."""
    prefix = context.key("tower") if context else "tower"
    if f"{prefix} currency" not in st.session_state:  # the page has just been opened
        st.session_state[f"{prefix} seen"] = context.plant.tower if context else None, observed
    seen, observed = st.session_state[f"{prefix} seen"]
    saved = seen or Tower()
    cells = _row("**Make-up water**, with calcium and alkalinity as CaCO₃")
    makeup = _fields(f"{prefix} make-up", MAKEUP, saved.makeup, cells, observed.makeup)
    sizes = _fields(prefix, TOWER, saved, _row("**Tower**"), {"cycles": observed.cycles}, locked=True)
    cells = _row("**Caps on the circulating water.** They start at common values; your treatment programme may differ.")
    caps = _fields(f"{prefix} cap", CAPS, saved.caps, cells, {})
    cells = _row("**Prices**")
    prices = _fields(prefix, PRICES, saved, cells, {})
    currency = cells[2].text_input("Currency", context.plant.currency if context else "", 8, f"{prefix} currency")
    tower = Tower(**sizes, **prices, makeup=Water(**makeup), caps=Caps(**caps))
    others = _other_pollutants(prefix)
    if context and context.actor.may("engineer") and st.button("Save to this plant", type="primary"):
        with show.messages():
            save_tower(context.store, context.actor, context.plant_id, seen, tower, currency)
            st.session_state[f"{prefix} seen"] = tower, observed
            show.done("The tower's settings and caps are saved.", to_top=True)
    return tower, currency, others


def _row(heading: str) -> Sequence[DeltaGenerator]:
    st.markdown(heading)
    return calculator.cells(6)


def _fields(
    prefix: str,
    fields: dict[str, Field],
    saved: object,
    cells: Sequence[DeltaGenerator],
    measured: Mapping[str, Estimate | None],
    locked: bool = False,
) -> dict[str, Any]:
    """A row of numbers. One that is empty, or left at what the readings give, is left out, so it follows them.

    Where `locked`, a reading cannot be typed over.
    """
    typed = {}
    for (key, field), column in zip(fields.items(), cells, strict=False):
        reading = measured.get(key)
        prefill = float(f"{reading.value:.3g}") if reading else None
        start = prefill if (locked and reading) or getattr(saved, key) is None else float(getattr(saved, key))
        bounds = [each for each in (start, field.least, field.most) if each is not None]
        fallback = prefill if reading else getattr(type(saved)(), key)
        value = show.optional_number(
            column,
            field.label,
            start,
            f"{prefix} {key}",
            min_value=float(min(bounds)),
            max_value=field.most and float(max(bounds)),
            step=float(field.step),
            format="%g",
            help=field.help,
            placeholder="" if fallback is None else f"{fallback:g}",
            disabled=locked and bool(reading),
        )
        if reading:
            column.caption(f"Measured: {number(reading.value)}", help=show.plain(reading.origin))
        if value is not None and value != prefill:
            typed[key] = value
    return typed


def _other_pollutants(prefix: str) -> list[Typed]:
    st.markdown("**Other pollutants to try** (not saved)")
    amounts = ["In the make-up (mg/L)", "Discharge limit (mg/L)"]
    rows = st.data_editor(
        pd.DataFrame({"Pollutant": pd.Series(dtype="str"), **{name: pd.Series(dtype=float) for name in amounts}}),
        num_rows="dynamic",
        key=f"{prefix} others",
        column_config={name: st.column_config.NumberColumn(min_value=0) for name in amounts},
        placeholder="",
    )
    return [
        (name if pd.notna(name) and name else f"pollutant {place}", makeup, None if pd.isna(most) else most)
        for place, (name, makeup, most) in enumerate(rows.itertuples(index=False), 1)
        if pd.notna(makeup)
    ]
