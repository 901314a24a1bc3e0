"""Past runs: the list, a comparison with the one in service, putting in service and rolling back."""

import pandas as pd
import streamlit as st

from core.plant import duration
from core.store.collection import Entry
from core.store.runs import Run
from core.text import ahead_text, listed, moment, quantity
from core.workflows.comparing import compare, run_table
from core.workflows.runs import find_run, in_service, put_in_service, roll_back, run_name, runs_of, service_history
from core.workflows.stored_models import check_usable
from pages.parts import show
from pages.parts.context import Context
from pages.parts.models.service import retrain_prompt


def runs_section(context: Context, training: bool) -> None:
    if serving := in_service(context.data):
        seen = context.as_seen("run in service", serving.id)
        _in_service(context, serving, seen)
        retrain_prompt(context, serving, training)
        with show.messages():
            _candidate(context, serving, seen)
    st.subheader("All runs", anchor=False)
    runs = run_table(context.data)
    config = {
        "run": "Run",
        "state": "State",
        "started": st.column_config.DatetimeColumn("Started", format="D MMM YYYY HH:mm"),
        "by": "By",
        "data_until": st.column_config.DatetimeColumn("Data until", format="D MMM YYYY"),
        "winners": "Chosen models",
        "skill": st.column_config.NumberColumn("Skill", format="%+.0f%%", help="On each run's own test period."),
        "options": "Options",
    }
    show.table(runs.assign(skill=100 * runs.skill), "runs", column_config=config)


def _in_service(context: Context, serving: Entry[Run], seen: int) -> None:
    run, history = serving.value, service_history(context.store, context.plant_id)
    until = f", and learnt from readings up to {moment(run.trained_until)}" if run.trained_until else ""
    show.lead(f"{run_name(serving)} is in service{until}.")
    before = find_run(context.data, history[-2]) if len(history) > 1 and context.actor.may("engineer") else None
    if before and st.button(f"Roll back to run {before.value.number}", icon=":material/undo:", key=context.key("back")):
        with show.messages():
            check_usable(context.data, before)
            earlier = roll_back(context.store, context.actor, context.plant_id, seen)
            show.done(f"{run_name(earlier)} is in service again.")
    with st.expander("Recipe and versions"):
        found = (
            f"{family}: {listed(f'{k} {v}' for k, v in own.items())}" for family, own in run.recipe.settings.items()
        )
        show.note(f"Seed {run.recipe.seed}. Data fingerprint {run.fingerprint}. {'. '.join(found)}")
        show.note(", ".join(f"{name} {version}" for name, version in run.versions.items()))


def _candidate(context: Context, serving: Entry[Run], seen: int) -> None:
    others = {run.id: run_name(run) for run in runs_of(context.data) if run.value.folder and run.id != serving.id}
    if not others:
        return
    st.subheader("Compare with the model in service", anchor=False)
    run_id = st.selectbox("Run", others, format_func=others.__getitem__, width=330)
    number = find_run(context.data, run_id).value.number
    with st.spinner("Predicting the same results with both"):
        comparison = compare(context.data, run_id)
    show.say(comparison.sentence, "warning" if (comparison.table.verdict == "worse").any() else "info")
    if context.actor.may("engineer") and st.button(f"Put run {number} in service", type="primary"):
        put_in_service(context.store, context.actor, run_id, seen)
        show.done(f"Run {number} is now in service.")
    if len(table := comparison.table):
        units = table.outcome.map(context.plant.unit)
        shown = {
            "Outcome": table.outcome.map(context.plant.label),
            "Horizon": [ahead_text(duration(horizon)) for horizon in table.horizon],
            "Results": table.results,
            "Error in service": list(map(quantity, table.mae_in_service, units, strict=True)),
            f"Error of run {number}": list(map(quantity, table.mae_candidate, units, strict=True)),
            "Change": (100 * table.change).round() + 0.0,  # adding zero turns -0 into 0
            "Verdict": table.verdict.str.capitalize(),
        }
        config = {"Change": st.column_config.NumberColumn(format="%+.0f%%")}
        show.table(pd.DataFrame(shown), column_config=config, height="content")
        show.downloads(lambda: table, "comparison")
