"""What-if: move the levers, see where the outcomes would settle, and find the best setting."""

import streamlit as st

from core.workflows.cause_jobs import causes_are_due, check_model
from core.workflows.responses import JOB_TITLE, NoResponseModel, in_use
from pages.parts import show
from pages.parts.choosing import choose_outcome, choose_section
from pages.parts.context import page, require_outcomes
from pages.parts.jobs import job_panel
from pages.parts.whatif import best, curves, model, saved, sliders, two_levers, why
from pages.parts.whatif.start import choose_start
from pages.parts.whatif.view import View

SECTIONS = {
    "Try a setting": sliders.try_setting,
    "Best setting": best.best_setting,
    "Map": two_levers.two_levers,
    "Curves": curves.all_curves,
    "Why": why.why_then,
    "Saved": saved.compare,
    "Model": model.about_model,
}


@st.fragment(run_every=2)
def await_causes(outcome: str) -> None:
    """Redraw when the causal estimates arrive, because they may speak against the model."""
    if not causes_are_due(context.data, outcome):
        st.rerun()
    show.note("Still to be checked for cause and effect. A warning will appear here if the two disagree.")


context = page("What-if")
require_outcomes(context)
try:
    found = in_use(context.data)
except NoResponseModel as missing:
    model.offer_to_fit(context, missing.reason)
    st.stop()

check_model(context.data, found.entry.id)
job_panel(context, JOB_TITLE)
section = choose_section("whatif", list(SECTIONS))
with st.container(horizontal=True):
    outcomes = list(found.model.responses)
    outcome = outcomes[0] if section in ("Best setting", "Model") else choose_outcome(context, outcomes)
    start = choose_start(context, shown=section not in ("Curves", "Saved", "Model"))
with st.container():  # always there, so that the note's going does not rebuild the sliders and lose a move
    if section in ("Try a setting", "Curves") and causes_are_due(context.data, outcome):
        await_causes(outcome)
SECTIONS[section](View(context, found, outcome, start))
