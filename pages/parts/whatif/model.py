"""The response model's own skill, and fitting it again or in another family."""

import streamlit as st

from core.models.families import FAMILIES
from core.scenarios.words import skill_table, tried_table
from core.text import moment
from core.workflows.cause_jobs import find_causes_after
from core.workflows.examples import awaits_training
from core.workflows.responses import JOB_TITLE, start_refit
from pages.parts import show
from pages.parts.context import Context, link, require_enough_results
from pages.parts.jobs import job_panel
from pages.parts.whatif.view import View

_RULE = "Each outcome has the smoothest family that is within noise of the best on validation"


def _fit(context: Context, family: str | None = None) -> None:
    job = start_refit(context.store, context.actor, context.plant_id, family)
    find_causes_after(context.store, context.actor, context.plant_id, job)


def offer_to_fit(context: Context, reason: str) -> None:
    """What the page shows in place of its sections while there is no model to ask."""
    if job_panel(context):
        show.say("What-if opens here as soon as its model is ready.")
        return
    if awaits_training(context.store, context.plant_id):
        return
    require_enough_results(context)
    if context.actor.may("engineer"):
        show.say(f"{reason} It learns each outcome from the levers and inputs, usually in under a minute.")
        if st.button("Fit the what-if model", type="primary"):
            _fit(context)
            st.rerun()
        link("data", "Check which columns are levers and inputs", section="Description")
    else:
        show.say(f"{reason} An engineer can fit one on this page.")


def about_model(view: View) -> None:
    context, plant, entry = view.context, view.plant, view.found.entry
    view.warn_of_no_skill(list(view.model.responses))
    show.lead("What-if has its own model, which sees only levers and inputs, so that a lever gets its full credit.")
    show.text_table(skill_table(view.model, plant))
    chooser = "An engineer chose its family" if entry.value.family else _RULE
    unseen = "from sites it had not seen" if plant.site else "that came after those it had learnt from"
    show.note(f"Fitted {moment(entry.created)}. {chooser}. Errors are averages over results {unseen}.")
    with st.expander("Average error of each family tried"):
        show.table(tried_table(view.model, plant))
    for name, reason in view.model.left_out.items():
        show.note(f"Left out: {plant.label(name)} {reason}.")
    if view.found.behind:
        show.say("The readings have changed since it was fitted. Fit it again to take them in.")
    if context.actor.may("engineer"):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            labels = {None: "Let validation choose"} | {name: family.label for name, family in FAMILIES.items()}
            place = list(labels).index(entry.value.family)
            family = st.selectbox("Family", labels, place, format_func=labels.__getitem__, width=300)
            if st.button("Fit again"):
                _fit(context, family)
                show.done(f"{JOB_TITLE} in the background. The present one serves until it is ready.")
