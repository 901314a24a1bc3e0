"""The Description tab: confirm or correct what kind of plant this is and what each column means."""

from typing import get_args

import pandas as pd
import streamlit as st

from core.errors import OutfallError
from core.permit.periods import terms
from core.plant import Meaning, Plant, from_toml, to_toml
from core.plant_words import headline, notes, outcomes_without_unit
from core.text import listed
from core.workflows.data import record
from core.workflows.describing import with_changes
from core.workflows.readiness import needs_training
from pages.parts import show
from pages.parts.context import Context, link
from pages.parts.data.column_details import column_details
from pages.parts.data.editing import Editing, editing
from pages.parts.data.more_columns import derived_form, renamed_form
from pages.parts.data.plant_settings import plant_settings
from pages.parts.data.roles import ROLE_HELP, ROLES, in_role_order

_ROWS_IN_VIEW = 10


def edit_description(context: Context) -> None:
    edit = editing(context)
    plant = edit.seen.value.description
    if not plant.columns:
        show.say("Add a spreadsheet, and Outfall proposes a description from its names and values. Or load one here.")
        link("data", "Add a spreadsheet", section="Add data")
        _file(edit)
        return
    show.lead(headline(plant))
    if not context.actor.may("engineer"):
        show.table(_table(edit).reset_index(drop=True))
        _file(edit)
        return
    actions, draft = st.container(), plant
    settings, rows = plant_settings(edit), _edited_rows(edit)
    with actions:
        try:
            draft = _applied(plant, settings, rows)
        except OutfallError as error:
            show.say(str(error), "error")
        else:
            _actions(edit, draft)
    column_details(edit, draft)
    derived_form(edit, draft)
    renamed_form(edit, draft)
    _file(edit)


def _actions(edit: Editing, draft: Plant) -> None:
    confirmed, changed = edit.seen.value.confirmed, draft != edit.seen.value.description
    with st.container(horizontal=True, vertical_alignment="center"):
        pressed = (changed or not confirmed) and st.button(
            "Save changes" if confirmed else "Confirm description", type="primary", icon=":material/check:"
        )
        if not confirmed:
            show.note("Proposed from your columns' names and values. Correct anything below, then confirm.")
        elif changed:
            show.note("Your changes are not saved yet.")
        elif draft.outcomes:
            if needs_training(edit.context.data):
                link("models", "Next: train the models")
            if not terms(draft):
                link("limits", "Set the limits")
            if draft.kind == "tower":
                link("tower", "How far can the cycles rise?")
            if draft.kind == "catchment":
                link("catchment", "Estimate a design storm's load")
    if bare := outcomes_without_unit(draft):
        show.note(f"No unit was found for {listed(bare)}. Type it in the table, so that every answer carries it.")
    if pressed:
        edit.save(lambda: draft, "Description saved." if confirmed else "Description confirmed.")


def _table(edit: Editing) -> pd.DataFrame:
    plant, readings = edit.seen.value.description, record(edit.context.data)
    rows = {
        name: {
            "Label": plant.label(name),
            "Role": ROLES[(column := plant.columns[name]).role],
            "Unit": column.unit,
            "Measures": column.means,
            "Readings": len(readings.get(name, ())),
            "Notes": notes(plant, name),
            "Name in the file": "" if column.formula else name,
        }
        for name in in_role_order(plant, list(plant.columns))
    }
    return pd.DataFrame.from_dict(rows, orient="index").astype({"Measures": "str"})


def _edited_rows(edit: Editing) -> pd.DataFrame:
    table, config = _table(edit), st.column_config
    edited = st.data_editor(
        table.reset_index(drop=True),
        hide_index=True,
        placeholder="–",
        height=show.table_height(len(table), _ROWS_IN_VIEW),
        disabled=["Readings", "Notes", "Name in the file"],
        column_config={
            "Role": config.SelectboxColumn(options=list(ROLES.values()), required=True, help=ROLE_HELP, width=130),
            "Measures": config.SelectboxColumn(options=get_args(Meaning), help="Checks and calculations use this."),
            "Readings": config.NumberColumn(format="localized"),
            "Notes": config.TextColumn(width=max(80, 7 * int(table.Notes.str.len().max()))),
        },
        key=edit.key("table"),
    )
    more = f"Scroll the table for all {len(table):,} columns. " * (len(table) > _ROWS_IN_VIEW)
    show.note(f"{more}Double-click a cell to change it. {ROLE_HELP}")
    return edited.set_axis(table.index).fillna("")


def _applied(plant: Plant, settings: dict[str, object], rows: pd.DataFrame) -> Plant:
    role_of = {label: role for role, label in ROLES.items()}
    changes = {
        name: {
            "label": plant.columns[name].label if row.Label == plant.label(name) else row.Label.strip(),
            "role": role_of[row.Role],
            "unit": row.Unit.strip(),
            "means": row.Measures or None,
        }
        for name, row in rows.iterrows()
    }
    return with_changes(plant, changes, **settings)


def _file(edit: Editing) -> None:
    context, plant = edit.context, edit.seen.value.description
    with st.expander("The description as a file", expanded=not plant.columns):
        if plant.columns:
            st.download_button("Download TOML", to_toml(plant), "plant.toml", icon=":material/download:")
        if context.actor.may("engineer"):
            file = st.file_uploader("Load a description", "toml", key=edit.key("toml"))
            show.note("It replaces the whole description, limits included. Columns that it omits are not modelled.")
            if file and st.button("Use this description"):
                edit.save(lambda: from_toml(file.getvalue()), "Description loaded.")
