"""Can the warnings be trusted? Their hits, misses, false alarms and lead time."""

import pandas as pd
import streamlit as st

from core.permit.forecasts import WARNING_CHANCE, is_prompt, watched_limit
from core.permit.track import record_text
from core.plant import duration
from core.text import ahead_text, day, length_text, percent
from core.workflows.track_record import TrackRecord, backtest_record, logged_record
from pages.parts import show
from pages.parts.choosing import choose_outcome
from pages.parts.context import Context, next_step
from pages.parts.status.health import require_model


def track_section(context: Context) -> None:
    limited = [name for name in context.plant.outcomes if watched_limit(context.plant, name)]
    if not limited:
        next_step("No outcome has a limit on its concentration, so there are no forecast warnings.", "limits", "Limits")
    require_model(context, "Warnings ahead of time need a trained model.")
    if context.data.last is None:
        return show.say("A track record needs readings with dates.")
    outcome = choose_outcome(context, limited)
    if (limit := watched_limit(context.plant, outcome)) and not is_prompt(limit):
        show.note(f"This limit is on the {limit.of}. Here single results are held to its level, and break no permit.")
    if logged := logged_record(context.data, outcome):
        st.subheader("As logged at the time", anchor=False)
        _record(logged)
    st.subheader("Backtest", anchor=False)
    to_come = "" if logged else " Real ones are logged as data arrives, and none has a result yet."
    show.note(f"Made afterwards, each prediction from only the readings before it. Nobody got these warnings.{to_come}")
    with st.spinner("Replaying the recent past"):
        replayed = backtest_record(context.data, outcome)
    if replayed is None:
        return show.say("There are no results under this limit to test against yet.")
    _record(replayed)
    return show.note(
        f"A warning is a chance of {percent(WARNING_CHANCE)} or more that a step's result is outside the limit. "
        "Hits, misses and false alarms count steps. An episode is a run of such results; it is foreseen if a warning "
        "came before its first result was known."
    )


def _record(found: TrackRecord) -> None:
    rows = found.table
    show.lead(f"{day(found.first)} to {day(found.last)}: {record_text(rows)}")
    table = {
        "Horizon": rows.horizon.map(duration).map(ahead_text),
        "Rule": rows.rule,
        "Hits": rows.hits,
        "Misses": rows.misses,
        "False alarms": rows.false_alarms,
        "Episodes foreseen": [f"{row.foreseen} of {row.episodes}" for row in rows.itertuples()],
        "Usual lead time": [None if pd.isna(lead) or not lead else length_text(lead) for lead in rows.lead],
    }
    show.table(pd.DataFrame(table))
