"""What needs doing about the model in service: a retrain, or a decision on a newer run."""

import streamlit as st

from core.store.collection import Entry
from core.store.runs import Run
from core.text import Tone
from core.workflows.cause_jobs import find_causes_after
from core.workflows.runs import undecided_run
from core.workflows.stored_models import NeedsRetraining, changes_since, check_usable
from core.workflows.training import start_retraining
from pages.parts import show
from pages.parts.context import Context


def retrain_prompt(context: Context, run: Entry[Run], training: bool) -> bool:
    """Say why the run in service should be trained again, if it should. Returns whether it can answer at all."""
    try:
        check_usable(context.data, run)
    except NeedsRetraining as error:
        _offer(context, run, str(error), "error", training)
        return False
    if changes := changes_since(context.data, run):
        _offer(context, run, " ".join(changes), "warning", training)
    elif run.value.provisional and not training:
        _offer(context, run, "The model in service is provisional, because its training did not finish.", "info", False)
    return True


def _offer(context: Context, run: Entry[Run], reason: str, tone: Tone, training: bool) -> None:
    """A model that cannot answer is replaced without a comparison."""
    with show.say_with_buttons(reason, tone):
        newer = undecided_run(context.data)
        if newer and tone == "warning" and not changes_since(context.data, newer):
            return  # the retraining is done, and awaits a decision
        if context.actor.may("engineer") and st.button("Retrain the same way", disabled=training):
            job = start_retraining(context.store, context.actor, run, use=tone == "error")
            find_causes_after(context.store, context.actor, context.plant_id, job)
            st.rerun()
