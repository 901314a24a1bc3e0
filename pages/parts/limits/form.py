"""The form for one limit. A dialog keeps the plant as it was when opened, so a stale edit is refused."""

from datetime import date
from typing import Any, Literal, get_args

import streamlit as st

from core.errors import OutfallError
from core.permit.loads import LOAD_UNITS, load_unit
from core.permit.periods import Term
from core.permit.wording import basis_text, limit_text
from core.plant import Basis, Frequency, Limit, Plant
from core.store.database import now
from core.text import quantity, with_unit
from core.workflows.limits import change_limits, last_shared_month, renew_limit, rival_columns
from pages.parts import show
from pages.parts.context import Context

KINDS = {"permit": "Permit limit", "target": "Operating target"}
_PER: tuple[Literal["day", "week", "month"], ...] = ("day", "week", "month")
_QUALITIES = ("concentration", "pH", "basin pH", "temperature")


def limitable(plant: Plant) -> list[str]:
    """The columns of numbers: outcomes, then other water qualities, then the rest."""
    names = [name for name, column in plant.columns.items() if not column.is_text]
    return sorted(names, key=lambda name: (name not in plant.outcomes, plant.columns[name].means not in _QUALITIES))


@st.dialog("Add a limit", width="medium")
def new_dialog(context: Context) -> None:
    plant = context.plant
    chosen = st.selectbox("Measurement", limitable(plant), format_func=plant.title)
    if chosen is None:
        return show.say("This plant has no column of numbers to limit.")
    name = judged_on(context, chosen, "new")
    fields = _fields(plant, name or chosen, None)
    fields["start"] = start_date(None)
    if st.button("Save limit", type="primary"):
        with show.messages():
            change_limits(context.store, context.actor, context.entry, add=[(answered(name), Limit(**fields))])
            show.done("The limit is saved.")
    return None


@st.dialog("Change a limit", width="medium")
def change_dialog(context: Context, term: Term) -> None:
    plant, old = context.plant, term.limit
    st.markdown(f"**{show.plain(plant.label(term.column))}**: {show.plain(limit_text(plant, term.column, old))}")
    renewal = st.radio(
        "Why does it change?",
        [True, False],
        format_func=lambda new: "A new permit or target" if new else "It was entered wrongly",
        captions=["Earlier periods keep the old value.", "Earlier periods are judged again."],
        horizontal=True,
    )
    name = term.column if renewal else judged_on(context, term.column, "change", answer=term.column)
    fields = _fields(plant, name or term.column, old, fixed=renewal)
    fields["start"] = start_date(now().date() if renewal else old.start)
    if st.button("Save limit", type="primary"):
        with show.messages():
            if renewal:
                renew_limit(context.store, context.actor, context.entry, term, Limit(**fields))
            else:
                corrected = answered(name), Limit(**fields)
                change_limits(context.store, context.actor, context.entry, [corrected], [(term.column, old)])
            show.done("The limit is saved.")


def judged_on(context: Context, name: str, key: str, answer: str | None = None) -> str | None:
    """Where an analyser has a lab reference, ask which of them counts. None until the user has said."""
    plant, rivals = context.plant, rival_columns(context.plant, name)
    if not rivals:
        return name
    month, means = last_shared_month(context.data, rivals) or (None, {})
    return st.radio(
        "Which is this limit judged on?",
        rivals,
        index=rivals.index(answer) if answer else None,
        format_func=lambda one: show.plain(f"{'The lab' if one == rivals[0] else 'The analyser'}: {plant.label(one)}"),
        captions=[show.plain(f"Mean for {month:%B %Y}: {quantity(means[one], plant.unit(one))}") for one in means]
        or None,
        key=context.key(f"judged on {key} {name}"),
    )


def answered(name: str | None) -> str:
    if name is None:
        raise OutfallError("Say whether the limit is judged on the lab or on the analyser. Your permit names one.")
    return name


def start_date(value: date | None) -> date | None:
    help_ = "Leave it empty to judge the whole record. From this day it replaces an earlier limit of the same kind."
    return st.date_input("In force from", value, date(1950, 1, 1), date(2100, 1, 1), help=help_, format=show.DATE)


def _fields(plant: Plant, name: str, old: Limit | None, *, fixed: bool = False) -> dict[str, Any]:
    """The keys of a limit but its start. `fixed` holds the basis and kind, which a successor must share."""
    left, right = st.columns(2)
    bases = get_args(Basis)
    of = left.selectbox("Applies to", bases, bases.index(old.of) if old else 0, _basis_name, disabled=fixed)
    kind = right.selectbox("Kind", KINDS, list(KINDS).index(old.kind) if old else 0, KINDS.__getitem__, disabled=fixed)
    fields: dict[str, Any] = {"of": of, "kind": kind}
    if of == "daily load":
        fields |= _load_fields(plant, name, old)
    unit = fields.get("unit", plant.unit(name))
    for side, word, place in zip(("max", "min"), ("Maximum", "Minimum"), st.columns(2), strict=True):
        value = getattr(old, side, None)
        label = show.plain(with_unit(word, unit))
        fields[side] = bound_input(place, label, value, f"limit {side} {old!r}")
    return fields | {"frequency": _frequency(old.frequency if old else None)}


def bound_input(place: Any, label: str, value: float | None, key: str) -> Any:
    return show.optional_number(place, label, None if value is None else float(value), key, format="%g")


def _basis_name(of: str) -> str:
    return basis_text(of).capitalize()


def _load_fields(plant: Plant, name: str, old: Limit | None) -> dict[str, Any]:
    flows = sorted((one for one in limitable(plant) if one != name), key=lambda one: one not in plant.meaning("flow"))
    known = [old.flow] if old and old.flow in flows else [one for one in flows if one in plant.meaning("flow")]
    units = list(dict.fromkeys([load_unit(old) if old else LOAD_UNITS[0], *LOAD_UNITS]))
    left, right = st.columns(2)
    flow = left.selectbox(
        "Flow that carries it", flows, flows.index(known[0]) if len(known) == 1 else None, plant.title
    )
    return {"flow": flow, "unit": right.selectbox("Unit of the load", units)}


def _frequency(old: Frequency | None) -> Frequency | None:
    left, right = st.columns(2)
    help_ = "With fewer samples than this, a period that passes is shown as incomplete."
    samples = show.optional_number(
        left, "Samples required", old.samples if old else None, f"samples {old!r}", min_value=1, help=help_
    )
    per = right.selectbox("In each", _PER, _PER.index(old.per) if old else 1)
    return Frequency(samples=samples, per=per) if samples else None
