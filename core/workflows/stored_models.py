"""Loading a run's model, and whether it still suits the plant's description."""

import threading

from cachetools import LRUCache, cached

from core.errors import OutfallError
from core.log import log
from core.models.design import are_events, lag
from core.models.predictor import Plan, Predictor
from core.plant import MODELLED
from core.store.collection import Entry
from core.store.database import Store
from core.store.runs import Run, read_plan, read_predictor
from core.text import listed
from core.workflows.data import Snapshot
from core.workflows.runs import run_name


class NeedsRetraining(OutfallError):
    """The model cannot answer as things now stand. Its recipe can be trained again."""


def plan_of(data: Snapshot, run: Entry[Run]) -> Plan:
    """What a run's model is made of. Reading it loads no model library."""
    if not run.value.folder:
        raise OutfallError(f"{run_name(run)} has no finished model.")
    return _plan(data.store, run.value.folder)


def check_usable(data: Snapshot, run: Entry[Run]) -> None:
    """Raise `NeedsRetraining` if the run's model no longer suits the description, or cannot be loaded."""
    stored_predictor(data.store, usable_folder(data, run))


def changes_since(data: Snapshot, run: Entry[Run]) -> list[str]:
    """What has changed in the description that the run's model does not know of, each as a sentence."""
    design, now = plan_of(data, run).design, data.plant
    then, modelled = design.plant, now.named(*MODELLED)
    gone = [name for name in design.columns if name not in modelled and name not in then.outcomes]
    new = [
        name
        for name in modelled
        if name not in then.named(*MODELLED) or (name in now.outcomes) > (name in then.outcomes)
    ]
    sentences = {
        "The model learnt from {}, now left out, and treats that as a dead sensor.": map(then.label, gone),
        "The model was trained before {} got a new role.": map(now.label, new),
        "The model has no forecast for {} ahead.": (h for h in now.horizons if h not in then.horizons),
    }
    return [sentence.format(names) for sentence, items in sentences.items() if (names := listed(items))]


def usable_folder(data: Snapshot, run: Entry[Run]) -> str:
    design, now = plan_of(data, run).design, data.plant
    then = design.plant
    if then.step_length != now.step_length or are_events(then) != are_events(now):
        raise NeedsRetraining("The plant's time step has changed since this model was trained. Train it again.")
    if set(then.outcomes).intersection(design.channels).isdisjoint(now.outcomes):
        raise NeedsRetraining("None of the outcomes that this model learnt is an outcome any more. Train it again.")
    for name in set(design.columns).intersection(now.named(*MODELLED)):
        before, after = then.columns[name], now.columns[name]
        later = after.role != "outcome" or before.role == "outcome"
        if (before.formula, before.totaliser, before.is_text) != (after.formula, after.totaliser, after.is_text) or (
            later and lag(now, name, "0d") > lag(then, name, "0d")
        ):
            raise NeedsRetraining(
                f"{now.label(name)} is worked out differently, or known later, than when this model was trained. "
                "Train it again."
            )
    return run.value.folder or ""


@cached(LRUCache(16), lock=threading.Lock())
def _plan(store: Store, folder: str) -> Plan:
    try:
        return read_plan(store, folder)
    except Exception as error:
        raise _unreadable(error) from error


@cached(LRUCache(8), condition=threading.Condition())
def stored_predictor(store: Store, folder: str) -> Predictor:
    try:
        return read_predictor(store, folder)
    except Exception as error:  # a library that cannot read an older file may raise anything
        raise _unreadable(error) from error


def _unreadable(error: Exception) -> NeedsRetraining:
    log.info("A model could not be loaded", exc_info=error)
    return NeedsRetraining(
        "This model cannot be loaded: its files are damaged, or the installed libraries are too new for them. "
        "Its scores are kept. Train it again from its recipe."
    )
