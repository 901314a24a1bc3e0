"""The present: the board, the warnings with their causes, readings in doubt, and the trend."""

from pathlib import Path

import jinja2
import streamlit as st

from core.charts import style
from core.permit.board import lines
from core.permit.overview import PlantStatus
from core.text import counted
from core.workflows.plants import list_plants
from core.workflows.runs import in_service
from core.workflows.status import plant_status, sensors_in_trouble
from pages.parts import show
from pages.parts.context import Context, link, require_outcomes
from pages.parts.status.trend import trend_section
from pages.parts.status.warnings import explain, warnings_section

_BOARD = jinja2.Template((Path(__file__).parent / "board.html").read_text("utf-8"), autoescape=True)
_COLOURS = {"good": style.GOOD, "warning": style.WARNING, "bad": style.BAD, "unknown": style.UNKNOWN}
_MOST_DOUBTS = 5


def now_section(context: Context) -> None:
    status = plant_status(context.data)
    if not status.standings:
        require_outcomes(context)
    troubled = sensors_in_trouble(context.data)
    doubts = f"{counted(len(troubled), 'measurement')} in doubt: see below." if troubled else ""
    st.html(_BOARD.render(status=status, lines=lines(status), doubts=doubts, **_COLOURS))
    places = warnings_section(context, status)
    if troubled:
        _doubts(troubled)
    _next_steps(context, status)
    trend_section(context, status)
    explain(context, places)  # last, as it may have to load a model


def _next_steps(context: Context, status: PlantStatus) -> None:
    run = in_service(context.data)
    if status.model_fault:
        show.say(f"There are no forecasts. {status.model_fault}", "warning")
    elif run and run.value.provisional:
        show.note("Forecasts are provisional: they come from the best model finished so far.")
    steps = [
        (not context.entry.value.confirmed, "data", "Confirm what the columns are", {"section": "Description"}),
        (not any(each.checks for each in status.standings), "limits", "Set your limits", {}),
        (not run and context.plant.outcomes and not context.plant.site, "models", "Train models for forecasts", {}),
        (status.model_fault, "models", "Retrain the models", {}),
    ]
    if context.plant.simulated and all(entry.value.description.simulated for entry in list_plants(context.store)):
        steps.append((True, "plants", "Add your own plant", {}))
    steps = steps if context.actor.may("engineer") else []
    steps.append((context.plant.kind == "catchment", "catchment", "Estimate a design storm's load", {}))
    steps.append((context.plant.kind == "tower", "tower", "How far can the cycles rise?", {}))
    if due := [step for step in steps if step[0]]:
        with st.container(horizontal=True):
            for _, to, label, parameters in due:
                link(to, label, **parameters)


def _doubts(troubled: list[str]) -> None:
    st.subheader("Measurements in doubt", anchor=False)
    st.markdown("\n".join(f"- {show.plain(sentence)}" for sentence in troubled[:_MOST_DOUBTS]))
    more = len(troubled) - _MOST_DOUBTS
    link("data", f"See these and {more} more" if more > 0 else "Look at these readings", section="Checks")
