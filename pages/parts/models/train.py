"""The button that trains, and the options folded away behind it."""

from datetime import datetime, time
from typing import Any

import streamlit as st

from core.models.families import PRESETS
from core.models.recipe import LABELS
from core.plant import MODELLED
from core.text import listed
from core.workflows.cause_jobs import find_causes_after
from core.workflows.runs import in_service
from core.workflows.training import SEARCH_SECONDS, start_training
from pages.parts import show
from pages.parts.context import Context, require_enough_results

_PAPERS = {"tower": "Cooling-tower paper", "effluent": "Effluent paper", "stormwater": "Stormwater paper"}


def train_section(context: Context, training: bool) -> None:
    outcomes, serving = listed(map(context.plant.label, context.plant.outcomes)), in_service(context.data)
    if training:
        show.lead("The models are being trained.")
        show.note("The leaderboard fills as each one finishes. You can leave this page; the training goes on.")
        return
    if serving:
        show.lead("Train again to learn from the newest readings.")
        show.note("The new model is compared with the one in service, and replaces it only when you say so.")
    else:
        require_enough_results(context)
        show.lead(f"There is no model yet to estimate or forecast {outcomes}.")
        show.note(
            "Training tries twelve kinds of model and a blend, tests each on results that it has not seen, and puts "
            "the best in service. A first model is usually ready within seconds."
        )
    if not context.actor.may("engineer"):
        show.say("Ask an engineer to train the models.")
        return
    button = st.container()
    with st.expander("Advanced"):
        options = _options(context)
    if button.button("Train the models", type="primary", icon=":material/play_arrow:"):
        with show.messages():
            job = start_training(context.store, context.actor, context.plant_id, **options)
            find_causes_after(context.store, context.actor, context.plant_id, job)
            st.query_params["section"] = "Results"
            st.rerun()


def _options(context: Context) -> dict[str, Any]:
    plant, key = context.plant, context.key
    left, right = st.columns(2)
    preset = left.selectbox(
        "Settings",
        [None, *PRESETS],
        format_func=lambda name: _PAPERS.get(name, "Outfall's own (recommended)"),
        key=key("preset"),
        help="A paper's own models and settings, tested on the same results as any other run.",
    )
    models = left.multiselect(
        "Models",
        [name for name in LABELS if name != "naive"],
        format_func=LABELS.__getitem__,
        key=key("models"),
        placeholder="The paper's own" if preset else "All",
        help="The naive rule is always included.",
    )
    without = right.multiselect(
        "Columns to leave out", plant.named(*MODELLED), format_func=plant.label, key=key("without"), placeholder="None"
    )
    with right.container(horizontal=True):
        period = _period(context)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        seed = st.number_input("Seed", 0, 2**31 - 1, key=key("seed"), width=160, help="The same seed, the same result.")
        searching = st.checkbox("Search the papers' grids for better settings", key=key("search"))
        seconds = searching and st.number_input(
            "Seconds for each model", 1, 3600, int(SEARCH_SECONDS), key=key("seconds"), width=200
        )
    return {"models": models, "without": without, "preset": preset, "search": float(seconds), "seed": seed, **period}


def _period(context: Context) -> dict[str, datetime]:
    first, last = context.data.first, context.data.last
    if not (first and last):
        return {}
    period = {}
    for name, label, clock in (("start", "Learn from", time.min), ("end", "Learn until", time(23, 59, 59))):
        if day := st.date_input(label, None, first.date(), last.date(), context.key(f"learn {name}"), format=show.DATE):
            period[name] = datetime.combine(day, clock)
    return period
