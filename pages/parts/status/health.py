"""Is the model in service still good? Recent errors, interval coverage and input drift."""

import pandas as pd
import streamlit as st

from core.permit.health import FEWEST_RESULTS
from core.plant import Plant, duration
from core.text import ahead_text, day, number, percent, quantity
from core.workflows.runs import in_service
from core.workflows.stored_models import NeedsRetraining, check_usable
from core.workflows.track_record import Health, model_health
from pages.parts import show
from pages.parts.context import Context, link, next_step


def require_model(context: Context, missing: str) -> None:
    """Or the page ends, with the way to a model that can answer."""
    run = in_service(context.data)
    if run is None:
        next_step(missing, "models", "Train models")
    try:
        check_usable(context.data, run)
    except NeedsRetraining as error:
        next_step(str(error), "models", "Retrain the models")


def health_section(context: Context) -> None:
    require_model(context, "No model is in service yet.")
    with st.spinner("Checking recent predictions"):
        health = model_health(context.data)
    if health is None:
        next_step("Following a model over time needs readings with dates.", "models", "See its test scores")
    _verdict(health)
    link("models", "Retrain, compare with the model in service, or roll back")
    if len(health.skill):
        st.subheader(f"Errors since {day(health.since)}", anchor=False)
        show.table(_skill_table(health.skill, context.plant))
    if len(drift := health.drift[health.drift.outside.notna() | health.drift.silent]):
        st.subheader("Inputs since training", anchor=False)
        show.table(_drift_table(drift, context.plant))


def _verdict(health: Health) -> None:
    if health.slips and health.has_new_readings:
        show.say(" ".join(["Retrain the model.", *health.slips]), "warning")
    elif health.slips:
        advice = "It has already learnt from every reading, so retraining will help only once more have arrived."
        show.say(" ".join(["Treat the model with care.", *health.slips, advice]), "warning")
    elif not (health.skill.results >= FEWEST_RESULTS).any():
        show.say(f"Too early to tell: judging the model takes {FEWEST_RESULTS} recent results.")
    else:
        show.say("No need to retrain. Errors, intervals and inputs have not slipped.", "success")


def _skill_table(skill: pd.DataFrame, plant: Plant) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Outcome": plant.label(row.outcome),
            "Horizon": ahead_text(duration(row.horizon)),
            "Results": row.results,
            "Mean error": quantity(row.error, plant.unit(row.outcome)),
            "Repeating the last result": quantity(row.naive_error, plant.unit(row.outcome)),
            "Inside the 90% interval": percent(row.coverage),
        }
        for row in skill.itertuples()
    )


def _drift_table(drift: pd.DataFrame, plant: Plant) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Column": plant.title(row.column),
            "Range in training": f"{number(row.low)} to {number(row.high)}",
            "Recent median": number(row.median),
            "Outside that range": percent(row.outside),
            "State": "No readings" if row.silent else "Drifted" if row.drifted else "As before",
        }
        for row in drift.itertuples()
    )
