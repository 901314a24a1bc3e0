"""Fitting, keeping and finding a plant's response model, with its curves."""

import threading
from dataclasses import dataclass

import msgspec
from cachetools import LRUCache, cached

from core.errors import OutfallError
from core.explain.curves import Explanation, explain
from core.log import log
from core.models.response import ResponseModel
from core.models.response_fitting import fit_response_model
from core.plant import Plant
from core.store.collection import Entry
from core.store.database import Store
from core.store.responses import RESPONSES, Explained, StoredResponses, read_responses, write_responses
from core.workflows.actors import Actor
from core.workflows.checking import model_table
from core.workflows.data import Snapshot, fingerprint_of, snapshot
from core.workflows.jobs import Progress, start_job
from core.workflows.runs import in_service

JOB_TITLE = "Fitting the what-if model"
_NOT_LEARNT_FROM: dict[str, object] = {
    "label": "", "unit": "", "limits": (), "cost": None, "aliases": (), "source": None, "reference": None,
    "controlled": None,
}  # fmt: skip


class NoResponseModel(OutfallError):
    """None has been fitted to the plant as it is now described."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"{reason} Fit one on the What-if page.")
        self.reason = reason


@dataclass(frozen=True)
class InUse:
    entry: Entry[StoredResponses]
    model: ResponseModel
    explanation: Explanation
    behind: bool  # readings have been added, withdrawn or ruled on since it was fitted


def fit_responses(data: Snapshot, run_id: int | None, seed: int) -> Entry[StoredResponses]:
    """Fit the response model that goes with a training. A family that a user has asked for stays."""
    earlier = RESPONSES.all(data.store, data.plant_id)
    stored = _fitted(data, run_id, seed, earlier[-1].value.family if earlier else None, lambda fraction, message: None)
    with data.store.change("") as change:
        return RESPONSES.add(change, data.plant_id, stored)


def refit(store: Store, actor: Actor, plant_id: int, progress: Progress, family: str | None = None) -> None:
    """Replace the response model in use with one on today's readings. Without `family`, validation chooses."""
    actor.require("engineer")
    data = snapshot(store, plant_id)
    stored = _fitted(data, _run_in_service(data), 0, family, progress)
    with store.change(actor.name) as change:
        RESPONSES.add(change, plant_id, stored)
        change.audit("fitted the response model", family or "chosen by validation", plant_id)


def start_refit(store: Store, actor: Actor, plant_id: int, family: str | None = None) -> int:
    actor.require("engineer")
    return start_job(store, actor, plant_id, JOB_TITLE, refit, family=family)


def in_use(data: Snapshot) -> InUse:
    """The newest response model of the training in service, else the newest of all, that suits the description."""
    entries, roles = RESPONSES.all(data.store, data.plant_id), _roles(data.plant)
    suited = [entry for entry in entries if entry.value.roles == roles]
    if not suited:
        changed = "The description has changed since the what-if model was fitted."
        raise NoResponseModel(changed if entries else "This plant has no what-if model yet.")
    run_id = _run_in_service(data) if len(suited) > 1 else None
    entry = max(suited, key=lambda entry: (entry.value.run_id == run_id, entry.id))
    loaded = _loaded(data.store, entry.value)
    return InUse(entry, loaded.model, loaded.explanation, entry.value.readings != _readings(data))


def _fitted(data: Snapshot, run_id: int | None, seed: int, family: str | None, progress: Progress) -> StoredResponses:
    progress(0, "Reading the record")
    table = model_table(data)
    model = fit_response_model(table, data.plant, seed, family, lambda done, text: progress(0.7 * done, text))
    explanation = explain(model, table, seed, lambda done: progress(0.7 + 0.3 * done, "Drawing the curves"))
    folder = write_responses(data.store, Explained(model, explanation))
    return StoredResponses(folder, run_id, seed, family, _readings(data), _roles(data.plant))


@cached(LRUCache(4), condition=threading.Condition())
def _loaded(store: Store, stored: StoredResponses) -> Explained:
    try:
        return read_responses(store, stored)
    except Exception as error:  # each library fails in its own way on a damaged file, or one of another version
        log.exception("The response model in %s could not be read", stored.folder)
        raise NoResponseModel("The stored what-if model cannot be read.") from error


def _run_in_service(data: Snapshot) -> int | None:
    run = in_service(data)
    return run.id if run else None


def _readings(data: Snapshot) -> str:
    return fingerprint_of([entry.id for entry in data.imports], data.rulings)


def _roles(plant: Plant) -> str:
    """Labels, limits and costs may change under a model. What a column is, and how it is read, may not."""
    names = sorted(plant.named("outcome", "lever", "input", "site"))
    return fingerprint_of(
        plant.step, [(name, msgspec.structs.replace(plant.columns[name], **_NOT_LEARNT_FROM)) for name in names]
    )
