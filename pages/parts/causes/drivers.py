"""What drives one outcome, and the overview of all."""

import pandas as pd
import streamlit as st

from core.causal import words
from core.causal.finding import Finding
from core.charts.causes import effect_matrix, ranked_effects
from core.plant import Plant
from core.workflows.causes import as_table
from pages.parts import show
from pages.parts.causes.common import found_for, verdict
from pages.parts.choosing import choose_outcome
from pages.parts.context import Context, link

_MEANING = (
    "Each effect is how much the outcome ends up changing when one column is held higher and the other levers and "
    "inputs stay as they were. A typical swing is one standard deviation. A cause that nobody measures can still "
    "mislead, so confirm a costly change with a step test."
)


def drivers(context: Context) -> None:
    plant, outcome = context.plant, choose_outcome(context)
    found = found_for(context, [outcome])
    show.lead(words.headline(found, plant))
    chart, sentences = st.columns([6, 5], gap="large")
    with chart:
        show.chart(ranked_effects(as_table(found, plant), plant, outcome))
        show.note(_MEANING)
    with sentences:
        first = [one for one in found if one.verdict in ("raises", "lowers") or one.column in plant.named("lever")]
        for one in first:
            _with_link(one, plant)
        if rest := [one for one in found if one not in first]:
            with st.expander(f"Inputs with no clear effect ({len(rest)})", expanded=not first):
                for one in rest:
                    _with_link(one, plant)


def _with_link(found: Finding, plant: Plant) -> None:
    with st.container(gap="xxsmall"):
        st.markdown(verdict(found, plant))
        label = "What would settle it" if found.doubt else "See the evidence"
        link("causes", label, section="One cause in detail", cause=found.column)


def overview(context: Context) -> None:
    plant = context.plant
    found = found_for(context, plant.outcomes)
    table = as_table(found, plant)
    show.lead(words.lever_summary(found, plant))
    show.chart(effect_matrix(table, plant))
    show.note(_MEANING)
    with st.expander("Effects per unit, as a table"):
        figures = dict.fromkeys(_FIGURES.values(), st.column_config.NumberColumn(format="%.3g"))
        show.table(_readable(table, plant), download="effects", column_config=figures)


_FIGURES = {
    "effect": "Effect per unit",
    "low": "95% low",
    "high": "95% high",
    "swing": "Typical swing",
    "per_swing": "Effect per swing",
}


def _readable(table: pd.DataFrame, plant: Plant) -> pd.DataFrame:
    named = {
        "Cause": table.column.map(plant.title),
        "Outcome": table.outcome.map(plant.title),
        "Verdict": table.verdict,
    }
    return pd.DataFrame(named | {title: table[name] for name, title in _FIGURES.items()} | {"In words": table.sentence})
