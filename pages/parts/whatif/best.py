"""Best setting: what to make least, and the advice with its evidence."""

import streamlit as st

from core.scenarios import best_words
from core.scenarios.best import Advice
from core.scenarios.settings import levers
from core.scenarios.words import money_text
from core.text import listed
from core.workflows import best_setting as workflow
from core.workflows.limits import unpredicted
from core.workflows.scenarios import savings_of
from pages.parts import show
from pages.parts.context import link, next_step
from pages.parts.whatif.view import View, water_summary

_GOALS: dict[workflow.Goal, str] = {"water": "Least make-up water", "cost": "Lowest cost"}


def best_setting(view: View) -> None:
    plant, data, key = view.plant, view.context.data, view.context.key
    if not levers(view.model, plant):
        message = "No column is a lever, so there is nothing to set. Mark what operators set as levers."
        next_step(message, "data", "Describe the columns", section="Description")
    limits = [limit for name in view.model.responses for limit in plant.columns[name].limits]
    if not limits and (named := listed(map(plant.label, unpredicted(plant)))):
        message = f"Outfall does not predict {named} yet, so it cannot say which setting holds a limit there."
        next_step(message, "limits", "Have it predicted", section="Limits and targets")
    if not limits:
        next_step("A best setting must hold a limit, and no outcome has one yet.", "limits", "Add a limit")
    with st.container(border=True, horizontal=True, vertical_alignment="bottom"):
        goal: workflow.Goal = "cost"
        if workflow.can_save_water(data):
            goal = st.selectbox("Aim for", _GOALS, format_func=_GOALS.__getitem__, key=key("goal"), width=220)
        costs = _costs(view) if goal == "cost" else None
        confidence = st.selectbox(
            "Confidence",
            [0.8, 0.9, 0.95, 0.99],
            index=2,
            format_func="{:.0%}".format,
            width=120,
            help="The chance that each limit is met in any one of its periods: a sample, a day or a month.",
        )
        targets = any(limit.kind == "target" for limit in limits) and st.checkbox("Hold targets too")
        pressed = st.button("Find the best setting", type="primary")
    question = (data.fingerprint, view.found.entry.id, goal, costs, confidence, targets, view.start.at)
    if pressed:
        st.session_state[key("best question")] = question
    if st.session_state.get(key("best question")) != question:
        show.note(
            "Outfall replays past periods with the levers held at each of a few hundred settings, and judges them as "
            "the permit does. It only advises a setting that the plant has really run near."
        )
        return
    with st.spinner("Checking each lever's causal effect, and replaying the past"):
        advice = workflow.best_setting(data, goal, costs, confidence, targets, view.start.at)
    _advice(view, advice, costs, workflow.beside_water_balance(data, advice) if goal == "water" else "")


def _costs(view: View) -> dict[str, float]:
    plant, prices = view.plant, st.popover("Prices", icon=":material/payments:")
    return {
        name: prices.number_input(
            show.plain(f"{plant.label(name)}: {plant.currency or 'cost'} a day for each {plant.unit(name) or 'unit'}"),
            value=float(plant.columns[name].cost or 0),
            format="%g",
            key=view.context.key(f"cost {name}"),
        )
        for name in levers(view.model, plant)
        if name in view.model.ranges
    }


def _advice(view: View, advice: Advice, costs: dict[str, float] | None, go_by: str) -> None:
    plant, context = view.plant, view.context
    view.warn_of_no_skill(list(dict.fromkeys(check.outcome for check in advice.checks)))
    show.lead(best_words.headline(advice, plant))
    saves = money_text(savings_of(context.data, view.model, advice.present, advice.setting, costs), plant)
    st.markdown(
        show.plain(f"{saves if advice.shown and costs else ''} {best_words.binding_text(advice, plant)}".strip())
    )
    if advice.shown:
        water_summary(view, advice.present, advice.setting)
    if go_by:
        show.say(go_by)
    for caution in best_words.cautions(advice, plant):
        show.say(caution, "warning")
    show.text_table(best_words.evidence(advice, plant))
    with st.container(horizontal=True, vertical_alignment="center"):
        changes = {name: value for name, value in advice.setting.items() if value != advice.present[name]}
        st.button("Open on the sliders", on_click=view.try_out, args=(changes,))
        link("causes", "How sure is each lever's effect?")
