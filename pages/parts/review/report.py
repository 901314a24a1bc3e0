"""The review of a chosen period, as it would be issued now."""

from datetime import timedelta

import streamlit as st

from core.review import render
from core.review.document import Block, Points, Table, Verdict
from core.review.period import Period
from core.workflows.permit import periods_on_record
from core.workflows.review import issue_report, month_period, review
from core.workflows.review_facts import MOST_SCENARIOS
from core.workflows.scenarios import saved_scenarios
from pages.parts import show
from pages.parts.context import Context

_OTHER = "Other dates"
_MOST_UNSCROLLED = 15  # rows


def report(context: Context) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        period, chosen = _period(context), _scenarios(context)
        _actions(context, period, chosen)
    written = review(context.data, period, chosen, complete=False)
    for block in [written.verdict, *written.summary]:
        draw(block)
    for section in written.sections:
        folded = st.expander(section.title, key=context.key(f"review {section.title}"), on_change="rerun")
        for place, block in enumerate(section.blocks if folded.open else []):
            with folded:
                draw(block, f"{section.title} {place}")


def _period(context: Context) -> Period | None:
    usual = month_period(context.data)
    if usual is None:
        return None
    periods = {
        name: Period(start, end) for name, (start, end) in periods_on_record(context.data).items() if start and end
    }
    names = [*periods, _OTHER]
    name = st.selectbox("Period", names, names.index(usual.name), key=context.key("review period"), width=200)
    if name != _OTHER:
        return periods[name]
    earliest = min(period.start for period in periods.values()) - timedelta(days=1)
    days = st.date_input(
        "Days", (usual.start, usual.end), earliest, key=context.key("review days"), format=show.DATE, width=230
    )
    return Period(days[0], days[-1]) if days else usual


def _scenarios(context: Context) -> list[int]:
    saved = {entry.id: entry.value.name for entry in saved_scenarios(context.data)}
    if not saved:
        return []
    with st.popover("Scenarios"):
        return st.multiselect(
            "Scenarios to include",
            saved,
            list(saved)[-MOST_SCENARIOS:],
            format_func=saved.__getitem__,
            max_selections=MOST_SCENARIOS,
            key=context.key(f"review scenarios {list(saved)}"),
        )


def _actions(context: Context, period: Period | None, chosen: list[int]) -> None:
    data, name = context.data, f"review {period.name if period else ''}".strip()
    for label, suffix, write in (("Report", "html", render.to_html), ("Tables", "xlsx", render.to_workbook)):
        st.download_button(
            f"{label} ({suffix.upper()})",
            lambda write=write: write(review(data, period, chosen)),  # type: ignore[misc]
            f"{name}.{suffix}",
            icon=":material/download:",
            on_click="ignore",
        )
    if context.actor.may("engineer") and st.button("Issue this review", type="primary", icon=":material/verified:"):
        with st.spinner("Writing the report"):
            issued = issue_report(context.store, context.actor, context.plant_id, period, chosen)
        st.query_params["section"] = "Issued reports"
        show.done(f"Issued the review of {issued.value.period}.")


def draw(block: Block, key: str | None = None) -> None:
    match block:
        case Verdict(text, tone):
            show.say(text, tone)
        case Points(title, lines):
            st.markdown("\n".join([f"**{show.plain(title)}**", *(f"- {show.plain(line)}" for line in lines)]))
        case Table(title, rows, caption, digits):
            st.markdown(f"**{show.plain(title)}**")
            (show.text_table if len(rows) <= _MOST_UNSCROLLED else show.table)(rows.map(render.cell, digits=digits))
            if caption:
                show.note(caption)
        case str():
            st.markdown(show.plain(block))
        case _:
            show.chart(block, key)
