"""The Checks tab: flagged readings for a person to rule on, and the measurements that give most trouble."""

import pandas as pd
import streamlit as st

from core.charts.trends import surroundings
from core.errors import Conflict
from core.quality.episodes import RELATED
from core.quality.flag_words import consequence, headline
from core.quality.summary import in_order_of_concern
from core.quality.wording import KINDS, when
from core.text import counted
from core.workflows import checking
from core.workflows.rulings import accept_flags, reject_flags
from pages.parts import show
from pages.parts.context import Context
from pages.parts.data.exclusions import decisions, exclude_form
from pages.parts.data.roles import in_role_order
from pages.parts.data.trends import column_trend

_MOST_LISTED = 500
_FAULTS = "Everything but gaps"


def checks(context: Context) -> None:
    with st.spinner("Checking the readings"):
        found, instruments = checking.all_episodes(context.data), checking.troubled_instruments(context.data)
    flags = found[found.status == "open"]
    show.lead(headline(flags, context.plant))
    if len(flags):
        _flags(context, flags)
    if context.actor.may("engineer"):
        exclude_form(context)
    decisions(context)
    if len(described := found[found.status == "described"]):
        with st.expander(f"Already dealt with by the description ({len(described):,})"):
            show.table(_listing(context, described.sort_values("kind", key=lambda kind: ~kind.isin(RELATED))))
    if len(instruments):
        _instruments(context, instruments)


def _listing(context: Context, episodes: pd.DataFrame) -> pd.DataFrame:
    shown = episodes.head(_MOST_LISTED)
    return pd.DataFrame(
        {
            "Column": shown.column.map(context.plant.label),
            "When": [when(episode) for episode in shown.itertuples()],
            "What was found": shown.reason,
        }
    )


def _filtered(context: Context, flags: pd.DataFrame) -> pd.DataFrame:
    """The flags that the user asks for."""
    plant = context.plant
    names = in_role_order(plant, list(flags.column.unique()))
    kinds = [kind for kind in KINDS if kind in set(flags.kind)]
    with st.container(horizontal=True):
        name = st.selectbox(
            "Column", names, None, plant.label, context.key("flag column"), placeholder="All columns", width=340
        )
        kind = st.selectbox(
            "Kind", kinds, None, KINDS.__getitem__, context.key("flag kind"), placeholder=_FAULTS, width=280
        )
    flags = flags[flags.column == name] if name else flags
    chosen = flags[flags.kind == kind] if kind else flags[flags.kind != "gap"]
    return in_order_of_concern(flags if chosen.empty and not kind else chosen, plant)


def _flags(context: Context, flags: pd.DataFrame) -> None:
    listed = _filtered(context, flags)
    if listed.empty:
        show.say("That column has no flag of that kind.")
        return
    # The key follows the rows, so that a tick never passes to another flag when the list changes.
    key = context.key(f"flags {pd.util.hash_pandas_object(listed.head(_MOST_LISTED), index=False).sum()}")
    picked = st.dataframe(
        _listing(context, listed),
        hide_index=True,
        height=show.table_height(len(listed), 5),
        on_select="rerun",
        selection_mode="multi-row",
        selection_default={"selection": {"rows": [0]}},
        column_config={"What was found": st.column_config.TextColumn(width="large")},
        key=key,
    ).selection.rows
    if len(listed) > _MOST_LISTED:
        show.note(f"The first {_MOST_LISTED} of {len(listed):,} are listed. Choose a column or kind to see others.")
    chosen = listed.iloc[picked]
    chart, decision = st.columns([2, 1], gap="medium")
    with decision:
        _decision(context, chosen)
    if len(chosen):
        with chart:
            _close_up(context, chosen.iloc[-1])
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("All open flags:", width="content")
        show.downloads(lambda: flags[["column", "start", "end", "place", "reason", "readings"]], "flags")


def _close_up(context: Context, episode: pd.Series) -> None:
    start, end = surroundings(checking.course(context.data, episode.column).index, episode.start, episode.end)
    column_trend(context, episode.column, start, end, key="flag close-up")


def _decision(context: Context, chosen: pd.DataFrame) -> None:
    seen = context.as_seen("flags", chosen)
    if chosen.empty:
        show.note("Tick a flag to see its readings.")
        return
    st.markdown(show.plain(chosen.reason.iloc[0] + "." if len(chosen) == 1 else f"{len(chosen)} flags are ticked."))
    if not context.actor.may("engineer"):
        show.note("An engineer can accept or reject flags. Until then flagged readings still count towards limits.")
        return
    with st.form(context.key("decide"), border=False, clear_on_submit=True, enter_to_submit=False):
        reason = st.text_input("Reason for the report", placeholder="Optional", max_chars=300)
        with st.container(horizontal=True):
            accept = st.form_submit_button("Accept flag", type="primary")
            reject = st.form_submit_button("Reject flag")
    show.note(consequence(chosen))
    if accept or reject:
        with show.messages():
            if not seen.equals(chosen):
                raise Conflict("The ticked flags have just changed. Look at them again before you decide.")
            (accept_flags if accept else reject_flags)(context.store, context.actor, context.plant_id, seen, reason)
            show.done(f"{counted(len(seen), 'flag')} {'accepted' if accept else 'rejected'}.")


def _instruments(context: Context, instruments: pd.DataFrame) -> None:
    st.subheader("Sensors and lab tests that give most trouble", anchor=False)
    table = pd.DataFrame(
        {
            "Column": instruments.column.map(context.plant.label),
            "Readings affected": (100 * instruments.share).round(1),
            "Main trouble": instruments.trouble,
            "Episodes": instruments.episodes,
            "Still open": instruments.open,
        }
    )
    bar = st.column_config.ProgressColumn(
        format="%.1f%%", min_value=0, max_value=100, help="Flagged, excluded or missed in a gap"
    )
    show.table(table, "instruments", column_config={"Readings affected": bar})
