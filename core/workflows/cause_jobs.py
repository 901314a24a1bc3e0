"""Working out the causes in the background, so that What-if can be checked against them and Causes opens at once."""

import threading
from contextlib import suppress

from core.causal.controls import causes
from core.errors import OutfallError
from core.store.database import Store
from core.store.jobs import Job
from core.workflows.actors import OUTFALL, Actor
from core.workflows.causes import findings, latest_findings, question, stored_findings
from core.workflows.data import Snapshot, snapshot
from core.workflows.jobs import Progress, jobs_of, start_job, wait_for_job
from core.workflows.plants import description

JOB_TITLE = "Working out the causes"


def find_causes(store: Store, actor: Actor, plant_id: int, progress: Progress, occasion: str = "") -> None:
    """`occasion` only tells one request from another."""
    actor.require("engineer")
    findings(snapshot(store, plant_id), progress=progress)


def find_causes_after(store: Store, actor: Actor, plant_id: int, job_id: int) -> threading.Thread:
    """Once the job has finished well. It is a job of its own, so that a new model never waits for it."""
    actor.require("engineer")

    def follow() -> None:
        with suppress(OutfallError):  # the first job was dismissed or replaced, or its plant deleted
            while (state := wait_for_job(store, job_id).state) == "running":
                continue
            if state == "done" and causes(description(store, plant_id)):
                wait_for_job(store, start_job(store, actor, plant_id, JOB_TITLE, find_causes))

    thread = threading.Thread(target=follow, name=_thread_name(store, plant_id), daemon=True)
    thread.start()
    return thread


def check_model(data: Snapshot, entry_id: int) -> None:
    """Start the estimates for the response model `entry_id`, however it was fitted, unless they are known or coming.

    It is tried once for each model and question, so a job that fails or is cancelled does not start again by itself.
    """
    occasion, last = f"{entry_id}-{question(data)}", _last_job(data)
    if _under_way(data) or (last and last.arguments.get("occasion") == occasion):
        return
    if {found.outcome for found in stored_findings(data)} != set(data.plant.outcomes):
        with suppress(OutfallError):  # another session has just started it, or the store cannot be written
            start_job(data.store, OUTFALL, data.plant_id, JOB_TITLE, find_causes, occasion=occasion)


def causes_are_due(data: Snapshot, outcome: str) -> bool:
    """Whether an outcome has no estimates yet, and they are being made or wait for a training to end."""
    return not latest_findings(data, outcome) and _under_way(data)


def _under_way(data: Snapshot) -> bool:
    name, last = _thread_name(data.store, data.plant_id), _last_job(data)
    return bool(last and last.state == "running") or any(thread.name == name for thread in threading.enumerate())


def _last_job(data: Snapshot) -> Job | None:
    return next((entry.value for entry in jobs_of(data.store, data.plant_id) if entry.value.title == JOB_TITLE), None)


def _thread_name(store: Store, plant_id: int) -> str:
    return f"causes of plant {plant_id} in {store.folder}"
