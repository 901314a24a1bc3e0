"""The three simulated plants that a new store starts with, and their training in the background."""

import os
import threading
from collections.abc import Callable
from itertools import count

from core.demo import catchment, tower, treatment
from core.demo.simulation import Simulation
from core.log import log
from core.store.database import Store, now
from core.store.examples import EXAMPLES, Example
from core.workflows.actors import OUTFALL, Actor
from core.workflows.cause_jobs import find_causes_after
from core.workflows.data import snapshot
from core.workflows.jobs import jobs_of, wait_for_job
from core.workflows.plants import PlantEntry, find_plant, list_plants

SIMULATORS: dict[str, tuple[str, Callable[..., Simulation]]] = {
    "tower": ("Simulated tower", tower.simulate),
    "treatment": ("Simulated treatment plant", treatment.simulate),
    "catchment": ("Simulated catchments", catchment.simulate),
}
_waiting: dict[Store, list[int]] = {}  # the examples whose turn to be trained has not come, the next first
_waiting_lock = threading.Lock()


def prepare_examples(store: Store) -> threading.Thread | None:
    """At a server's start: add the examples if the store never had them, and go on with any unfinished training."""
    if os.environ.get("OUTFALL_EXAMPLES") == "0":
        return None
    if not EXAMPLES.all(store):
        import_examples(store, OUTFALL)
    return _train_in_background(store, OUTFALL)


def add_examples(store: Store, actor: Actor) -> list[PlantEntry]:
    """Add the examples that the store lacks, and train them in the background."""
    added = import_examples(store, actor)
    _train_in_background(store, actor)
    return added


def import_examples(store: Store, actor: Actor) -> list[PlantEntry]:
    """Add the examples that the store lacks, with readings up to now. No plant of the same name is touched."""
    from core.workflows.importing import import_table

    actor.require("engineer")
    added = []
    for simulator in missing_examples(store):
        name, simulate = SIMULATORS[simulator]
        simulation = simulate(end=now())
        names = (name if turn == 1 else f"{name} {turn}" for turn in count(1))
        free = next(each for each in names if not find_plant(store, each))
        added.append(import_table(store, actor, free, simulation.table, simulation.plant, "simulated readings"))
        with store.change(actor.name) as change:
            EXAMPLES.add(change, added[-1].id, Example(simulator))
    return added


def missing_examples(store: Store) -> list[str]:
    """The simulators that have no plant in the store at present."""
    return [name for name in SIMULATORS if name not in _present(store).values()]


def train_next(store: Store, plant_id: int) -> None:
    """Move an example that someone is looking at to the front of the queue. Any other plant is left alone."""
    with _waiting_lock:
        _waiting[store] = sorted(_waiting.get(store, []), key=lambda other: other != plant_id)


def awaits_training(store: Store, plant_id: int) -> bool:
    return plant_id in _waiting.get(store, []) and _wants_training(store, plant_id)


def _present(store: Store) -> dict[int, str]:
    simulators = {entry.plant_id: entry.value.simulator for entry in EXAMPLES.all(store)}
    return {plant.id: simulators[plant.id] for plant in list_plants(store) if plant.id in simulators}


def _train_in_background(store: Store, actor: Actor) -> threading.Thread:
    with _waiting_lock:
        _waiting[store] = list(_present(store))
    thread = threading.Thread(target=_train_in_turn, args=(store, actor), name="examples", daemon=True)
    thread.start()
    return thread


def _train_in_turn(store: Store, actor: Actor) -> None:
    """One at a time, and only while no other job runs, so that they never slow a user's own training."""
    try:
        while _waiting[store]:
            while running := [entry.id for entry in jobs_of(store) if entry.value.state == "running"]:
                wait_for_job(store, running[0])
            with _waiting_lock:
                plant_id = _waiting[store].pop(0) if _waiting[store] else None
            if plant_id and _wants_training(store, plant_id):
                _train(store, actor, plant_id)
    except Exception:
        _waiting[store] = []
        log.exception("Training the example plants failed")


def _wants_training(store: Store, plant_id: int) -> bool:
    """Not if it has been removed meanwhile, has a finished model, or someone has cancelled its training."""
    from core.workflows.runs import in_service

    if plant_id not in _present(store) or any(job.value.state == "cancelled" for job in jobs_of(store, plant_id)):
        return False
    run = in_service(snapshot(store, plant_id))
    return run is None or run.value.provisional


def _train(store: Store, actor: Actor, plant_id: int) -> None:
    from core.workflows.training import start_training

    find_causes_after(store, actor, plant_id, start_training(store, actor, plant_id)).join()
