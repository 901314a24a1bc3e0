"""The picker of the conditions that a scenario starts from."""

from datetime import datetime, timedelta

import pandas as pd
import streamlit as st

from core.errors import OutfallError
from core.scenarios.start import TYPICAL, At, Start
from core.workflows.whatif import start_of
from pages.parts import show
from pages.parts.context import Context

_LATEST, _TYPICAL, _PAST = "The latest conditions", "Typical conditions", "A past moment"
_FIRST, _LAST = datetime(1900, 1, 1), datetime(2200, 1, 1)


def choose_start(context: Context, shown: bool) -> Start:
    """`at` in the address chooses a past moment."""
    latest, keys = start_of(context.data), {name: context.key(f"start {name}") for name in ("kind", "at", "linked")}
    if not shown:
        return latest
    linked = st.query_params.get("at")
    if linked and linked != st.session_state.get(keys["linked"]) and (moment := _read_moment(linked, latest.when)):
        st.session_state.update({keys["kind"]: _PAST, keys["at"]: moment})
    kinds = [_TYPICAL, _PAST] if context.plant.site else [_LATEST, _TYPICAL, _PAST]
    labels = {_LATEST: f"Latest: {latest.label}"}
    kind = st.selectbox(
        "Start from", kinds, format_func=lambda k: labels.get(k, k), key=keys["kind"], width=260, persist_state="page"
    )
    at: At = (
        {_LATEST: None, _TYPICAL: TYPICAL}[kind] if kind != _PAST else _past_moment(context, latest.when, keys["at"])
    )
    _put_in_address(at, keys["linked"])
    try:
        return start_of(context.data, at)
    except OutfallError as error:
        show.say(f"{error} Showing {latest.label}.", "warning")
        return latest


def _past_moment(context: Context, latest: At, key: str) -> At:
    if not isinstance(latest, datetime):
        st.session_state.setdefault(key, latest if isinstance(latest, float) else 1.0)
        return st.number_input("Sample or row", step=1.0, format="%.0f", key=key, width=200, persist_state="page")
    st.session_state.setdefault(key, pd.Timestamp(latest).to_pydatetime())
    step = min(max(context.plant.step_length or timedelta(hours=1), timedelta(minutes=15)), timedelta(hours=12))
    return st.datetime_input(
        "Moment",
        min_value=_FIRST,
        max_value=_LAST,
        format=show.DATE,
        step=step,
        key=key,
        width=220,
        required=True,
        persist_state="page",
    )


def _read_moment(text: str, like: At) -> datetime | float | None:
    if not isinstance(like, datetime):
        return float(text) if text.isdecimal() else None
    time = pd.to_datetime(text, format="ISO8601", errors="coerce")
    return time.tz_localize(None).to_pydatetime() if pd.notna(time) and _FIRST.year < time.year < _LAST.year else None


def _put_in_address(at: At, key: str) -> None:
    text = at.isoformat() if isinstance(at, datetime) else f"{at:.15g}" if isinstance(at, float) else None
    st.session_state[key] = text
    if text is None and "at" in st.query_params:
        del st.query_params["at"]
    elif text and st.query_params.get("at") != text:
        st.query_params["at"] = text
