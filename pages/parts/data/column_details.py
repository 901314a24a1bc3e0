"""The form for all that the description says about one column."""

from typing import Any

import streamlit as st

from core.plant import Column, Plant
from core.workflows.describing import unmapped, with_typed, without_column
from pages.parts import show
from pages.parts.data.editing import Editing
from pages.parts.data.more_columns import FORMULA_HELP
from pages.parts.data.roles import in_role_order

_LINKS = {
    "reference": "The lab column it is checked against",
    "source": "Its influent or make-up counterpart",
    "part_of": "It is part of",
    "restates": "It restates",
}
_CONTROLLED = {None: "Not known", True: "Yes", False: "No, it is set regardless of them"}
_CHOICES = {
    "blank": ("A blank means", {"missing": "No reading", "zero": "Zero"}),
    "zero": ("A 0 means", {"value": "Zero", "missing": "No reading"}),
    "nondetect": ("A result like <0.05 counts as", {"half": "Half the limit", "zero": "Zero", "limit": "The limit"}),
}


def column_details(edit: Editing, draft: Plant) -> None:
    with st.expander("More about one column: blanks and zeros, possible values, lab reference, ties, controller"):
        names = in_role_order(edit.seen.value.description, list(draft.columns))
        name = st.selectbox("Column", names, format_func=draft.label, key=edit.context.key("detail"), width=420)
        column = draft.columns[name]
        with st.form(edit.key(f"details {name}"), border=False):
            fields = _reading_fields(column) | _link_fields(draft, name) | _use_fields(column)
            with st.container(horizontal=True):
                save = st.form_submit_button("Save this column")
                remove = bool(column.formula) and st.form_submit_button("Remove this derived column")
                separate = bool(column.aliases) and st.form_submit_button("Separate its other names again")
        if save:
            edit.save(lambda: with_typed(draft, name, fields), f"{draft.label(name)} saved.")
        elif remove:
            edit.save(lambda: without_column(draft, name), f"{draft.label(name)} removed.")
        elif separate:
            edit.save(lambda: unmapped(draft, name), "Its other names are columns of their own again.")


def _reading_fields(column: Column) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for place, (key, (label, options)) in zip(st.columns(3), _CHOICES.items(), strict=True):
        fields[key] = place.selectbox(label, options, list(options).index(getattr(column, key)), options.__getitem__)
    low, high, codes = st.columns(3)
    lowest, highest = column.range or (None, None)
    fields["range"] = (
        low.number_input("Lowest possible value", value=lowest, format="%g"),
        high.number_input("Highest possible value", value=highest, format="%g"),
    )
    typed = " ".join(f"{code:.15g}" for code in column.missing)
    fields["missing"] = codes.text_input("Codes that mean no reading", typed, placeholder="-999 9999")
    return fields


def _link_fields(plant: Plant, name: str) -> dict[str, Any]:
    others, fields = [other for other in plant.columns if other != name], {}
    for place, (key, label) in zip([*st.columns(2), *st.columns(2)], _LINKS.items(), strict=True):
        options = [None, *others]
        index = options.index(getattr(plant.columns[name], key))
        fields[key] = place.selectbox(label, options, index, lambda other: plant.label(other) if other else "None")
    return fields


def _use_fields(column: Column) -> dict[str, Any]:
    delay, holds, cost = st.columns(3)
    fields: dict[str, Any] = {
        "delay": delay.text_input("A result is known after", column.delay or "", placeholder="At once, or like 5d"),
        "holds": holds.text_input(
            "A reading stays in force for", column.holds or "", placeholder="1d for a lever, no time for a sample"
        ),
        "cost": cost.number_input(
            "Cost per day of one unit", value=column.cost, format="%g", disabled=column.role != "lever"
        ),
    }
    with st.container(horizontal=True):
        fields["category"] = st.checkbox("A category, such as a chemical's name", column.category)
        fields["totaliser"] = st.checkbox("A running total, to be used as its rate per hour", column.totaliser)
    if column.role == "lever":
        fields["controlled"] = st.selectbox(
            "Does a controller or a person set it from the readings?",
            _CONTROLLED,
            list(_CONTROLLED).index(column.controlled),
            _CONTROLLED.__getitem__,
            width=420,
        )
    if column.formula:
        fields["formula"] = st.text_input("Formula", column.formula, help=show.plain(FORMULA_HELP)) or column.formula
    return fields
