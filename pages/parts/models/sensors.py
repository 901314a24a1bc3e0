"""Which sensors matter: the experiment's conclusion, and each outcome's ranking."""

import streamlit as st

from core.charts.sensors import sensor_weights
from core.explain.sensors import Ranking, attempts_table, conclusion, ranking_sentence
from core.store.sensors import SensorStudy
from core.text import moment
from core.workflows.sensors import JOB_TITLE, latest_sensor_study, start_sensor_study, train_without_spare
from pages.parts import show
from pages.parts.choosing import choose_outcome
from pages.parts.context import Context
from pages.parts.jobs import job_panel

_METHOD = (
    "The columns are ranked by RReliefF, and each outcome is then predicted without the harmful, the weak and the "
    "strong ones. This is about predictions only: a sensor that they can do without may still be needed for a "
    "permit, for control or for What-if."
)


def sensors_section(context: Context) -> None:
    running, study = job_panel(context, JOB_TITLE), latest_sensor_study(context.data)
    show.lead(conclusion(study.sensors, context.plant) if study else "Find out which sensors the predictions need.")
    if study and study.fingerprint != context.data.fingerprint:
        show.say(f"The data or its description has changed since this was run on {moment(study.finished)}.", "warning")
    if context.actor.may("engineer"):
        _buttons(context, study, running)
    elif not study:
        show.say("An engineer can run the experiment here.")
    if study:
        rankings = {one.outcome: one for one in study.sensors.rankings if one.outcome in context.plant.outcomes}
        if rankings:
            _ranking(context, rankings[choose_outcome(context, list(rankings))])
    show.note(_METHOD)


def _buttons(context: Context, study: SensorStudy | None, running: bool) -> None:
    with st.container(horizontal=True):
        train = study and study.sensors.spare and st.button("Train without these columns", type="primary")
        label = "Run the experiment again" if study else "Run the experiment"
        run = st.button(label, type="secondary" if study else "primary", disabled=running)
    with show.messages():
        if study and train:
            train_without_spare(context.store, context.actor, context.plant_id, study)
            show.done("Training has started. Compare it with the model in service when it ends.")
        if run:
            start_sensor_study(context.store, context.actor, context.plant_id)
            st.rerun()


def _ranking(context: Context, ranking: Ranking) -> None:
    table = attempts_table(ranking, context.plant)
    formats = dict.fromkeys(table.select_dtypes(float), st.column_config.NumberColumn(format="%.3g"))
    formats["Change (%)"] = st.column_config.NumberColumn(format="%+.1f", help="In the mean validation error")
    st.markdown(show.plain(ranking_sentence(ranking, context.plant)))
    show.chart(sensor_weights(ranking, context.plant))
    show.table(table, download="sensor-experiment", column_config=formats)
