"""A plant's background jobs: progress and cancel while one runs, and what went wrong if it did not finish."""

import time

import streamlit as st

from core.store.collection import Entry
from core.store.jobs import Job
from core.workflows.examples import awaits_training
from core.workflows.jobs import cancel_job, dismiss_job, jobs_of, rerun_job
from pages.parts import show
from pages.parts.context import Context

_REDRAW_SECONDS = 5  # the whole page is redrawn no more often than this while a job runs


def job_panel(context: Context, title: str | None = None) -> bool:
    """Draw the plant's jobs, or only the one called `title`, and say whether one is running."""
    jobs = [entry for entry in jobs_of(context.store, context.plant_id) if title in (None, entry.value.title)]
    # Always there, even if empty. Were the page below to shift as a job ends, its widgets would be rebuilt, and a
    # slider's move or half-typed text would be lost.
    with st.container():
        for entry in jobs:
            if entry.value.state == "running":
                _running(context, entry, time.monotonic())
            elif entry.value.state != "done" and context.actor.may("engineer"):  # a viewer could not clear it
                _unfinished(context, entry)
        running = any(entry.value.state == "running" for entry in jobs)
        if not running and awaits_training(context.store, context.plant_id):
            _queued(context)
    return running


@st.fragment(run_every=2)
def _queued(context: Context) -> None:
    if not awaits_training(context.store, context.plant_id):
        st.rerun()
    show.say("This example is next in line to be trained. Its forecasts and What-if will appear by themselves.")


@st.fragment(run_every=1)
def _running(context: Context, drawn: Entry[Job], drawn_at: float) -> None:
    job = next((entry.value for entry in jobs_of(context.store, context.plant_id) if entry.id == drawn.id), None)
    if job is None or job.state != "running":
        st.rerun()
    if job.message != drawn.value.message and time.monotonic() - drawn_at > _REDRAW_SECONDS:
        st.rerun()
    with st.container(border=True, horizontal=True, vertical_alignment="center", gap="medium"):
        st.progress(job.fraction, f"**{show.plain(job.title)}** · {show.plain(job.message)}")
        if context.actor.may("engineer") and st.button("Cancel", key=f"cancel job {drawn.id}"):
            cancel_job(context.store, context.actor, drawn.id)
            st.rerun()


def _unfinished(context: Context, entry: Entry[Job]) -> None:
    job = entry.value
    text = f'"{job.title}" did not finish. {job.message}'
    with show.say_with_buttons(text, "error" if job.state == "failed" else "info"):
        for label, act in (("Run again", rerun_job), ("Dismiss", dismiss_job)):
            if st.button(label, key=f"{label} job {entry.id}"):
                act(context.store, context.actor, entry.id)
                st.rerun()
