"""Pickers whose choice is kept in the address, so that Back, a refresh and a link all find it."""

import streamlit as st

from pages.parts import show
from pages.parts.context import Context, require_outcomes


def in_address(name: str, options: list[str], key: str) -> str:
    """Set a widget's value from the address where that has changed, as after Back or a link."""
    wanted, seen = st.query_params.get(name), st.session_state.get(f"{key} in address")
    if wanted in options and (wanted != seen or key not in st.session_state):
        chosen = str(wanted)
    else:
        chosen = next(each for each in (st.session_state.get(key), seen, options[0]) if each in options)
    # Set on every run: a widget that was out of sight comes back at its first option unless it is told otherwise.
    st.session_state[key] = st.session_state[f"{key} in address"] = chosen
    if wanted != chosen:
        st.query_params[name] = chosen
    return chosen


def choose_outcome(context: Context, among: list[str] | None = None) -> str:
    """The outcome picker. It starts at one that has a limit, and the choice follows the user from page to page."""
    require_outcomes(context)
    outcomes, key = among or context.plant.outcomes, context.key("outcome")
    chosen = in_address("outcome", sorted(outcomes, key=lambda name: not context.plant.columns[name].limits), key)
    if len(outcomes) > 1:
        st.selectbox("Outcome", outcomes, format_func=context.plant.label, key=key, width=360)
    return chosen


def choose_section(page_name: str, sections: list[str]) -> str:
    """Tabs of which only the open one is computed, and to which a link can point."""
    key = f"{page_name} section"
    before = st.session_state.get(f"{key} in address")
    chosen = in_address("section", sections, key)
    if before not in (None, chosen):
        show.scroll_to_top()
    st.segmented_control("Section", sections, key=key, required=True, label_visibility="collapsed")
    return chosen
