"""The map of two levers."""

import streamlit as st

from core.charts.scenarios import map_chart
from core.scenarios.lever_map import map_text
from core.scenarios.settings import foremost, settable
from core.workflows.best_setting import map_of
from pages.parts import show
from pages.parts.whatif.view import View

_GREEN = (
    " Green is where the plant has run before, no cap is broken, and each limit has under a 10% chance of being "
    "broken, both then and on a typical day. Loads are judged only under Best setting."
)


def two_levers(view: View) -> None:
    plant, model, key = view.plant, view.model, view.context.key
    ordered = [*foremost(model, plant, view.found.explanation.points, view.outcome), *settable(model, plant)]
    names = [name for name in dict.fromkeys(ordered) if name in model.ranges]
    if len(names) < 2:
        show.say("A map needs two levers or inputs with numbers, and this plant has fewer. See Curves for each one.")
        return
    view.warn_of_no_skill([view.outcome])
    chart, choices = st.columns([5, 2], gap="medium")
    across = choices.selectbox("Across", names, format_func=plant.label, key=key("across"))
    up = choices.selectbox("Up", [name for name in names if name != across], format_func=plant.label, key=key("up"))
    found = map_of(view.context.data, across, up, view.start.at)
    start = {name: view.start.values[name] for name in (across, up)}
    with chart:
        for doubt in filter(None, map(view.doubts.get, start)):
            show.say(doubt, "warning")
        show.lead(map_text(found, plant, start))
        show.chart(map_chart(found, plant, view.outcome, start, {n: view.asked.get(n, start[n]) for n in start}))
    with choices:
        show.note(f"Everything else stays as on {view.start.label}.{_GREEN * (found.chance is not None)}")
