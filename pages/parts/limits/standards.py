"""Starting from a published standard: the user says which column each of its lines is about, and edits the values."""

from typing import Any

import streamlit as st

from core.errors import OutfallError
from core.permit.standards import STANDARDS, in_unit
from core.permit.wording import basis_text
from core.plant import Limit
from core.text import with_unit
from core.workflows.limits import change_limits
from pages.parts import show
from pages.parts.context import Context
from pages.parts.limits.form import answered, bound_input, judged_on, limitable, start_date


@st.dialog("Start from a standard", width="large")
def standard_dialog(context: Context) -> None:
    title = st.selectbox("Standard", STANDARDS)
    standard = STANDARDS[title]
    show.note(
        f"Choose the column for each line that applies, and edit the values to match your permit. {standard.note}"
    )
    lines = [_line(context, f"{title} {what} {limit.of}", what, limit) for what, limit in standard.limits]
    start = start_date(None)
    if st.button("Add these limits", type="primary"):
        with show.messages():
            chosen = [(answered(name), Limit(start=start, **fields)) for name, fields in filter(None, lines)]
            if not chosen:
                raise OutfallError("Choose a column for at least one line.")
            change_limits(context.store, context.actor, context.entry, add=chosen)
            show.done("The limits are saved.")


def _line(context: Context, key: str, what: str, limit: Limit) -> tuple[str | None, dict[str, Any]] | None:
    plant = context.plant
    wide, *places = st.columns([2, 1, 1])
    label = f"{what}, {basis_text(limit.of)}"
    chosen = wide.selectbox(label, limitable(plant), None, plant.title, key=key, placeholder="Not limited")
    name = judged_on(context, chosen, key) if chosen else None
    unit = "" if what == "pH" else plant.unit(name or chosen or "") or "mg/L"
    converted = in_unit(limit, unit) if unit else limit
    if converted is None:
        show.say(f"The standard is in mg/L, and this column is in {unit}. Type the limit in {unit}.", "warning")
    fields: dict[str, Any] = {"of": limit.of}
    for side, word, place in zip(("max", "min"), ("Maximum", "Minimum"), places, strict=True):
        if getattr(limit, side) is not None:
            caption = show.plain(with_unit(word, unit))
            fields[side] = bound_input(place, caption, getattr(converted, side, None), f"{key} {side} {unit}")
    return (name, fields) if chosen else None
