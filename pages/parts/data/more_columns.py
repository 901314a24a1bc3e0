"""Columns that no file brings as they are: those calculated from others, and those that were renamed."""

import pandas as pd
import streamlit as st

from core.errors import OutfallError
from core.plant import Plant
from core.record.formula import quoted
from core.workflows.describing import map_renamed, with_derived
from pages.parts import show
from pages.parts.data.editing import Editing
from pages.parts.data.roles import ROLE_HELP, ROLES

FORMULA_HELP = 'Such as `Blowdown Cl` / `Make-up Cl`, or dose if coagulant == "Alum" else 0. Backticks go around names.'


def derived_form(edit: Editing, draft: Plant) -> None:
    with st.expander("Add a column that is calculated from others"), st.form(edit.key("derived"), border=False):
        first, second, third = st.columns([2, 1, 1])
        name, unit = first.text_input("Name"), third.text_input("Unit")
        roles = [role for role in ROLES if role != "site"]
        role = second.selectbox("Role", roles, None, ROLES.__getitem__, help=ROLE_HELP)
        formula, problem = st.text_input("Formula"), st.container()
        show.note(FORMULA_HELP)
        with st.container(horizontal=True):
            pressed = st.form_submit_button("Add the column")
            with st.popover("Names to use", type="tertiary"):
                names = [(draft.title(other), quoted(other)) for other in draft.columns]
                show.table(pd.DataFrame(names, columns=["Column", "In a formula"]), width=640, height=280)
        with problem:
            if pressed and role is None:
                show.say("Choose the new column's role.", "error")
            elif pressed and role:
                edit.save(lambda: with_derived(draft, name, formula, role, unit), f"{name} added.")


def renamed_form(edit: Editing, draft: Plant) -> None:
    names = [name for name, column in draft.columns.items() if not column.formula]
    with st.expander("A column was renamed in newer files"), st.form(edit.key("renamed"), border=False):
        left, right = st.columns(2)
        new, old = left.selectbox("Its new name", names[::-1], None), right.selectbox("Its old name", names, None)
        show.note("Readings under both names become one column, which keeps the old one's description.")
        if st.form_submit_button("Join the two"):
            with show.messages():
                if new is None or old is None:
                    raise OutfallError("Choose both names.")
                entry = map_renamed(edit.context.store, edit.context.actor, edit.seen, draft, new, old)
                edit.saved(entry, f"{new} now counts as {draft.label(old)}.")
