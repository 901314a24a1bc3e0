"""Try a setting: sliders on the left, every outcome's answer on the right. Only this fragment redraws as they move."""

import streamlit as st

from core.models.response_history import Setting
from core.scenarios import words
from core.scenarios.answers import Scenario, run_scenario
from core.scenarios.settings import foremost, settable, slider_range
from core.scenarios.support import value_text
from core.store.database import now
from core.workflows.scenarios import LONGEST_NAME, save_scenario
from pages.parts import show
from pages.parts.context import link
from pages.parts.whatif.answers import answers_table
from pages.parts.whatif.curves import LEGEND, curve_with_words
from pages.parts.whatif.view import View, water_summary


def try_setting(view: View) -> None:
    view.warn_of_no_skill([view.outcome])
    first = foremost(view.model, view.plant, view.found.explanation.points, view.outcome)
    _live(view, first)
    view.link_to_causes()
    with st.expander("How to read the curves, and how good the model is", type="compact"):
        show.note(f"{LEGEND} {words.skill_text(view.model.responses[view.outcome], view.plant, view.outcome)}")
    if view.found.behind:
        link("whatif", "The readings have changed since this model was fitted. Update it", section="Model")


@st.fragment
def _live(view: View, first: list[str]) -> None:
    controls, results = st.columns([3, 8], gap="medium")
    with controls, st.container(border=True):
        _controls(view, first)
        actions = st.container(horizontal=True)
    with results, show.messages():
        scenario = run_scenario(view.model, view.plant, view.start, view.asked, now().date())
        with actions:
            st.button("Reset", on_click=view.try_out, args=({},), disabled=not view.asked, type="tertiary")
            if view.context.actor.may("engineer"):
                _save(view, scenario)
        _results(view, scenario)
        charted = list(dict.fromkeys([*first[:2], *view.asked]))[-2:]
        for place, name in zip(st.columns(len(charted), gap="medium"), charted, strict=True):
            with place:
                curve_with_words(view, name, scenario.after.get(name, view.start.values[name]), name not in view.asked)
        with controls:
            water_summary(view, scenario.before, scenario.after)


def _results(view: View, scenario: Scenario) -> None:
    with st.container():  # always there, so that a warning's arrival does not rebuild the charts below
        if not scenario.support.inside:
            show.say(words.outside_text(scenario), "warning")
        show.lead(words.headline(scenario, view.plant, view.outcome))
        if risks := words.other_risks(scenario, view.plant, view.outcome):
            st.markdown(f":red[:material/warning: **{show.plain(risks)}**]")
        for doubt in filter(None, map(view.doubts.get, view.asked)):
            show.say(doubt, "warning")
        if scenario.start.assumed:
            show.note(words.assumed_text(scenario, view.plant))
    answers_table(scenario, view.plant, view.outcome)


def _controls(view: View, first: list[str]) -> None:
    for name in first:
        _control(view, name)
    if others := [name for name in settable(view.model, view.plant) if name not in first]:
        more = st.expander("Incoming conditions", key=view.context.key("more sliders"), on_change="rerun")
        if more.open:
            with more:
                for name in others:
                    _control(view, name)


def _control(view: View, name: str) -> None:
    start, key = view.start.values[name], view.context.key(f"set {name} {view.round} {view.start.label}")
    value, label = view.asked.get(name, start), show.plain(view.plant.title(name))
    hint = show.plain(f"Starts from {value_text(view.plant, name, start)}.")

    def keep(unchanged: Setting) -> None:
        view.asked.pop(name, None)
        if st.session_state[key] != unchanged:
            view.asked[name] = st.session_state[key]

    if isinstance(start, str):
        levels = view.model.layout.levels[name]
        st.selectbox(label, levels, levels.index(str(value)), key=key, help=hint, on_change=keep, args=(start,))
        return
    low, high, step, digits = slider_range(view.model, view.plant, name, start)
    shown, resting = (min(max(round(float(each), digits), low), high) for each in (value, start))
    st.slider(label, low, high, shown, step, f"%.{digits}f", key, hint, on_change=keep, args=(resting,))


def _save(view: View, scenario: Scenario) -> None:
    context = view.context
    key = context.key(f"save after {st.session_state.get('saved last')}")  # a new key closes it once it has saved
    opened = st.popover("Save", icon=":material/bookmark:", key=key, on_change="rerun")
    if not opened.open:
        return
    with opened, st.form(context.key("scenario name"), border=False), show.messages():
        name = st.text_input("Name this scenario", max_chars=LONGEST_NAME, placeholder="Summer set-point")
        if st.form_submit_button("Save scenario", type="primary"):
            saved = save_scenario(context.store, context.actor, context.plant_id, name, scenario)
            st.session_state["saved last"] = saved.id
            show.done(f'Saved "{saved.value.name}". Compare it under Saved.')
