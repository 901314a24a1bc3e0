"""Limits: compliance with them, and setting them."""

import streamlit as st

from pages.parts.choosing import choose_section
from pages.parts.context import page
from pages.parts.limits.compliance import compliance_section
from pages.parts.limits.listing import limits_section

context = page("Limits")
sections = {"Compliance": compliance_section, "Limits and targets": limits_section}
if any(column.limits for column in context.plant.columns.values()):
    sections[choose_section("limits", list(sections))](context)
else:
    st.query_params["section"] = "Limits and targets"  # so that saving the first limit stays here
    limits_section(context)
