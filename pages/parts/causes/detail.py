"""One cause of one outcome: the verdict, the three answers side by side, the checks and the controls."""

import streamlit as st

from core.causal import words
from core.causal.check_words import checks
from core.causal.comparison import balance_disagreement, model_disagreement
from core.causal.controls import causes, controls, usual_controls
from core.causal.finding import Finding
from core.causal.remedy import remedy
from core.charts.causes import by_condition, three_answers
from core.plant import Plant
from core.text import listed
from core.workflows.causes import compared, left_out, set_controls
from pages.parts import show
from pages.parts.causes.common import found_for, verdict
from pages.parts.choosing import choose_outcome, in_address
from pages.parts.context import Context, link

_MARKS = {
    True: ":green[:material/check_circle:] **{}: passed.**",
    False: ":orange[:material/warning:] **{}: failed.**",
    None: ":gray[:material/info:] **{}.**",
}


def one_cause(context: Context) -> None:
    plant = context.plant
    with st.container(horizontal=True):
        outcome = choose_outcome(context)
        picker = st.container(width=360)
    ranked = sorted(words.ranked(found_for(context, [outcome])), key=lambda one: one.column not in plant.named("lever"))
    findings = {one.column: one for one in ranked}
    found = findings[in_address("cause", list(findings), context.key("cause"))]
    picker.selectbox("Cause", causes(plant), format_func=plant.label, key=context.key("cause"))
    st.markdown(f"##### {verdict(found, plant)}", anchors=False)
    if found.doubt:
        show.say(remedy(found, plant))
    if found.evidence:
        charts, evidence = st.columns([6, 5], gap="large")
        with charts:
            _charts(context, found)
        with evidence:
            _checks(found, plant)
            _controls(context, found)
    else:
        _controls(context, found)


def _charts(context: Context, found: Finding) -> None:
    plant, comparison = context.plant, compared(context.data, found)
    if warning := model_disagreement(comparison, plant):
        show.say(warning, "warning")
    show.chart(three_answers(comparison, plant))
    if remark := balance_disagreement(comparison, plant):
        show.say(remark)
    if comparison.model is None:
        link("whatif", "Fit the what-if model to compare its answer")
    for condition in found.evidence.conditions if found.evidence else ():
        st.markdown(show.plain(words.condition_sentence(found, condition, plant)))
        show.chart(by_condition(found, condition, plant))


def _checks(found: Finding, plant: Plant) -> None:
    st.markdown(show.plain(words.basis(found, plant)))
    for check in checks(found, plant):
        st.markdown(f"{_MARKS[check.passed].format(check.name)} {show.plain(check.detail)}")


def _controls(context: Context, found: Finding) -> None:
    plant, column = context.plant, found.column
    usual, chosen = usual_controls(plant, column), controls(plant, column, left_out(context.data))
    st.markdown(f"**Held fixed:** {show.plain(listed(map(plant.label, found.controls)) or 'nothing')}.")
    if tied := [plant.label(name) for name in causes(plant) if name not in (column, *usual)]:
        show.note(f"Free to move with it, because they are tied to it: {listed(tied)}.")
    if unused := [plant.label(name) for name in chosen if name not in found.controls]:
        show.note(f"Not held fixed, for want of readings or of variation: {listed(unused)}.")
    if omitted := [plant.label(name) for name in usual if name not in chosen]:
        show.say(f"An engineer has left out {listed(omitted)}, so what that does may be credited here.", "warning")
    if usual and context.actor.may("engineer"):
        _edit_controls(context, column, usual, chosen)


def _edit_controls(context: Context, column: str, usual: list[str], chosen: list[str]) -> None:
    key, label = context.key(f"controls of {column}"), context.plant.label
    seen = context.as_seen(f"controls of {column}", chosen)
    with st.expander("Change what is held fixed"), st.form(f"{key} form", border=False):
        show.note(
            f"Leave a column out only if it responds to {label(column)}. States, and columns tied to this one, "
            "are never held fixed. Roles are set on the Data page."
        )
        wanted = st.multiselect("Hold fixed", usual, chosen, format_func=label, key=f"{key} {chosen}")
        saved = st.form_submit_button("Save and recalculate")
    if saved:
        with show.messages():
            set_controls(context.store, context.actor, context.plant_id, column, wanted, seen)
            show.done(f"The controls of {label(column)} are saved.")
