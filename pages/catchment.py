"""Design storm: concentration and load from a catchment that was never sampled."""

import pandas as pd
import streamlit as st

from core.charts import catchment as charts
from core.errors import OutfallError
from core.scenarios import catchment_words as words
from core.scenarios.catchment import Design, estimate, load_curve, removal
from core.scenarios.catchment_model import CatchmentModel
from core.scenarios.catchment_storms import Storms, require_columns, unknown_units
from core.scenarios.catchment_validation import CONCENTRATION, LOAD, scores
from core.text import NOTHING, percent
from core.workflows.catchment import catchment_model, storms_of, validation
from pages.parts import show
from pages.parts.calculator import figure_row, roomy_fields
from pages.parts.catchment_form import amount, ask_units, catchment_fields, further_fields
from pages.parts.choosing import choose_outcome
from pages.parts.context import Context, next_step, page


def usable_storms(context: Context) -> Storms:
    """Or the page ends, with what the description or the record lacks."""
    try:
        require_columns(context.plant)
    except OutfallError as error:
        next_step(str(error), "data", "Describe the columns", section="Description")
    if unknown := unknown_units(context.plant):
        ask_units(context, unknown)
        st.stop()
    try:
        return storms_of(context.data)
    except OutfallError as error:
        next_step(str(error), "data", "Add more storms", section="Add data")


def figures(answer: words.Answer, target: float | None) -> None:
    found, mass = answer.estimate, answer.mass
    shown = {
        "Design concentration": answer.concentration.text(found.concentration.design),
        "Design load": mass.text(found.load.design) if mass else NOTHING,
        "Treatment volume": answer.units.volume.text(found.volume.design),
        "Mean load in a year": mass.text(found.annual.mean) if mass and found.annual else NOTHING,
        "Removal needed": percent(removal(found.concentration.design, target)) if target else NOTHING,
    }
    wanted = {"Mean load in a year": "Give the rain in a year" if mass else None, "Removal needed": "Give a target"}
    figure_row(shown, {label: hint for label, hint in wanted.items() if shown[label] == NOTHING})


def details(model: CatchmentModel, answer: words.Answer, target: float | None) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        show.chart(charts.among_sampled(model.storms, answer, target))
    if answer.mass:
        with right:
            show.chart(charts.by_storm_size(load_curve(model, answer.design, answer.outcome), answer))
    table = words.estimates_table(answer)
    numbers = {name: st.column_config.NumberColumn(format="localized") for name in table.columns[2:]}
    show.table(table, "design storm", column_config=numbers)
    show.note(words.method_text(answer))


def validated(context: Context, answer: words.Answer) -> None:
    st.subheader("How it does at sites it has not seen", anchor=False)
    with st.spinner("Leaving sites out"):
        estimates = validation(context.data, answer.outcome)
    estimates = estimates if answer.mass else estimates[estimates.quantity == CONCENTRATION]
    found = scores(estimates)
    st.markdown(show.plain(words.skill_text(found, answer.label)))
    with st.expander("The test in figures and charts"):
        show.table(words.scores_table(found), "validation")
        parity_charts(estimates, answer)


def parity_charts(estimates: pd.DataFrame, answer: words.Answer) -> None:
    units = {CONCENTRATION: answer.concentration, LOAD: answer.mass}
    for column, (name, unit) in zip(st.columns(2, gap="large"), units.items(), strict=True):
        if unit and (estimates.quantity == name).any():
            with column:
                title = f"{answer.label} {name.lower()}"
                show.chart(charts.parity(estimates[estimates.quantity == name], title, unit))


def design_storm() -> None:
    context = page("Design storm")
    roomy_fields()
    storms, top = usable_storms(context), st.container()
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            outcome = choose_outcome(context, list(storms.outcomes))
            own = words.own_system(context.plant, storms)
            system = st.segmented_control("Units", words.SYSTEMS, default=own, required=True, key=context.key("units"))
            show.note("The fields start at a typical sampled catchment. Type yours over them.")
        units = words.SYSTEMS[system or own]
        typed, cell = catchment_fields(context, storms, units)
        limit, unit = words.strictest_limit(context.plant, outcome), words.Unit(context.plant.unit(outcome), 1)
        target = amount(context, cell, f"target {outcome}", "Target", unit, limit, placeholder="Optional")
        with st.expander("Design level and annual target", type="compact"):
            level, grams = further_fields(context, outcome, units)
    with top:
        try:
            design = Design(**typed, level=level)
        except OutfallError as error:
            show.say(str(error), "warning")
            return
        with st.spinner("Learning from the sampled storms"):
            model = catchment_model(context.data)
        answer = words.Answer(context.plant, outcome, design, estimate(model, design, outcome), units)
        show.lead(words.headline(answer))
        if cautions := words.cautions(model, answer):
            show.say(" ".join(cautions), "warning")
    figures(answer, target)
    if text := words.removal_text(answer, target, grams):
        st.markdown(show.plain(text))
    details(model, answer, target)
    validated(context, answer)


design_storm()
