"""The fields for what the description says about the whole plant: its kind, time step and horizons."""

from contextlib import suppress
from functools import cache
from zoneinfo import available_timezones

import streamlit as st

from core.errors import OutfallError
from core.intake.proposal.timing import STEPS, horizons
from core.plant import duration
from core.text import length_text
from pages.parts.data.editing import Editing
from pages.parts.data.roles import PLANT_KINDS

_NO_STEP = "Each row is its own sample"


def plant_settings(edit: Editing) -> dict[str, object]:
    plant, data = edit.seen.value.description, edit.context.data
    kind_field, step_field, horizon_field, more = st.columns([3, 3, 4, 2], vertical_alignment="bottom")
    kind = kind_field.selectbox(
        "Kind of plant", PLANT_KINDS, list(PLANT_KINDS).index(plant.kind), PLANT_KINDS.__getitem__, key=edit.key("kind")
    )
    undated = bool(data.imports) and data.first is None
    steps = list(dict.fromkeys([_NO_STEP, *([] if undated else STEPS), plant.step or _NO_STEP]))
    step = step_field.selectbox(
        "Time step",
        steps,
        steps.index(plant.step or _NO_STEP),
        _in_words,
        key=edit.key("step"),
        accept_new_options=not undated,
        help="A time step needs dates." if undated else "Models work on the mean of each step's readings.",
    )
    step = None if step == _NO_STEP else step
    usual = list(plant.horizons if step == plant.step else horizons(step))
    ahead = horizon_field.multiselect(
        "Predict ahead by",
        list(dict.fromkeys(["0d", *usual, *horizons(step)])),
        usual,
        _in_words,
        key=edit.key(f"horizons {step}"),
        accept_new_options=True,
        disabled=step is None,
        help="Now estimates the present step before the lab reports it. Type others, such as 12h or 3d.",
    )
    with more.popover("More", width="stretch"):
        zones = list(dict.fromkeys([plant.timezone, None, *_time_zones()]))
        zone = st.selectbox(
            "Time zone",
            zones,
            format_func=lambda zone: zone or "Not set",
            key=edit.key("zone"),
            help="The plant's clock, for files whose times carry UTC offsets.",
        )
        currency = st.text_input("Currency", plant.currency, placeholder="USD", key=edit.key("currency"))
    return {"kind": kind, "step": step, "horizons": ahead, "timezone": zone, "currency": currency}


@cache
def _time_zones() -> list[str]:
    return sorted(available_timezones())


def _in_words(length: str) -> str:
    """'6 hours' for 6h. What a user has typed may be no length at all."""
    with suppress(OutfallError):
        exact = duration(length)
        if not exact:
            return "Now"
        count, unit = length_text(exact).replace(",", "").split()
        if duration(count + unit[0]) == exact:
            return length_text(exact)
    return length
