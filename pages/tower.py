"""Water balance: how far a tower's cycles can rise, and what that saves. It needs no plant, readings or model."""

import streamlit as st

from core.charts import tower as charts
from core.scenarios.tower_bounds import CYCLES, Chemistry
from core.scenarios.tower_record import HELD_SHARE
from core.scenarios.tower_words import bounds_table, cautions, comparison, headline, setting_text, tendency
from core.store.database import open_store
from core.text import NOTHING, number, percent, quantity
from core.workflows.tower import chemistry
from pages.parts import show
from pages.parts.calculator import figure_row, roomy_fields
from pages.parts.context import Context, actor, chosen_plant, heading, link, stop_if_gone
from pages.parts.tower_settings import tower_settings


def choose_cycles(found: Chemistry, key: str) -> float:
    """It starts at the answer, and returns there when the answer changes."""
    advised, present = found.advised or 4.0, found.present or 4.0
    top = min(max(12.0, round(advised) + 2.0, round(present) + 2.0), float(CYCLES[-1]))
    return st.slider("Try a setting (cycles)", 1.1, top, advised, 0.1, "%.1f", key=f"{key} cycles at {advised}")


def figures(found: Chemistry, cycles: float, currency: str) -> None:
    balance = found.at(cycles)
    flows, saved, indices = balance.flows, balance.saving, balance.indices
    shown = {
        "Make-up": quantity(flows.makeup if flows else None, "m³/h"),
        "Blowdown": quantity(flows.blowdown if flows else None, "m³/h"),
        "Water saved a day": quantity(saved.makeup if saved else None, "m³"),
        "Money saved a day": quantity(saved.money if saved else None, currency),
        "Langelier index": f"{indices.langelier:+.2f}" if indices else NOTHING,
        "Ryznar index": f"{indices.ryznar:.2f}" if indices else NOTHING,
    }
    figure_row(shown, {"Langelier index": tendency(indices) if indices else None})


def details(found: Chemistry, cycles: float) -> None:
    st.subheader("Caps and limits", anchor=False)
    show.table(bounds_table(found, cycles), "caps and limits", height="content")
    if found.limits:
        show.note(
            f"A discharge limit holds if {percent(HELD_SHARE)} of the last year's periods would have met it, with each "
            "result scaled in proportion to the cycles. Best setting also allows for losses in the tower and for "
            "the other levers, and where its answer differs, it says which to go by."
        )
    with st.expander("Flows, indices and discharged load, now and at the chosen cycles"):
        table = comparison(found, cycles)
        show.table(table.map(lambda cell: cell if isinstance(cell, str) else number(cell)), height="content")
        show.downloads(lambda: table, "water balance")


def water_balance() -> None:
    store = open_store()
    stop_if_gone(store)
    entry = chosen_plant(store)
    context = Context(store, actor(), entry) if entry and entry.value.description.kind == "tower" else None
    heading("Water balance", context.entry if context else None)
    roomy_fields()
    data = context.data if context else None
    answer, stored = st.container(), chemistry(data)
    unfinished = not all(cap.figure for cap in stored.caps) or not stored.at(2).flows
    with st.expander("Make-up analysis, tower and caps", expanded=unfinished, icon=":material/tune:"):
        tower, currency, others = tower_settings(context, stored.observed)
    found = chemistry(data, tower, others)
    with answer:
        show.lead(headline(found, currency))
        if notes := cautions(found):
            show.note(" ".join(notes))
        if context and any(limit.kind == "permit" and limit.figure for limit in found.limits):
            label = "This is a calculation. Before you change the cycles, test it against your record in Best setting"
            link("whatif", label, section="Best setting")
    if not found.binding and not found.at(2).flows:
        return
    left, right = st.columns(2, vertical_alignment="center", gap="large")
    with left:
        cycles = choose_cycles(found, context.key("tower") if context else "tower")
    with right:
        show.say(*setting_text(found.at(cycles)))
    figures(found, cycles, currency)
    left, right = st.columns(2, gap="large")
    if found.binding:
        with left:
            show.chart(charts.headroom(found, cycles))
    with right if found.binding else left:
        if found.at(cycles).flows:
            show.chart(charts.water_use(found, cycles))
        else:
            show.say("Give the circulation and the cooling range to see flows, volumes and money.")
    details(found, cycles)
    if context:
        with st.container(horizontal=True):
            link("limits", "Discharge limits")
            link("whatif", "What the model expects")


water_balance()
