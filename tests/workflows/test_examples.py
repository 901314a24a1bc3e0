import threading
from functools import partial

import pytest

from core.errors import Forbidden
from core.store.jobs import JOBS, Job
from core.workflows import examples, training
from core.workflows.causes import stored_effects
from core.workflows.data import snapshot
from core.workflows.examples import add_examples, import_examples, missing_examples, prepare_examples
from core.workflows.plants import create_plant, list_plants, set_deleted
from core.workflows.runs import in_service
from tests.support import ADMIN, ENGINEER, VIEWER


@pytest.fixture
def trained(monkeypatch):
    """Examples are switched on, and the ids of those sent to training are collected."""
    sent = []
    monkeypatch.delenv("OUTFALL_EXAMPLES")
    monkeypatch.setattr(examples, "_train", lambda store, actor, plant_id: sent.append(plant_id))
    return sent


def test_a_first_start_adds_three_simulated_plants_and_trains_the_tower_first(store, trained):
    prepare_examples(store).join()
    plants = list_plants(store)
    assert [plant.value.description.kind for plant in plants] == ["tower", "treatment", "catchment"]
    assert all(plant.value.description.simulated and "Simulated" in plant.value.name for plant in plants)
    assert trained == [plant.id for plant in plants]


def test_a_later_start_leaves_removed_and_cancelled_examples_alone(store, trained, monkeypatch):
    tower, works, catchments = import_examples(store, ENGINEER)
    set_deleted(store, ADMIN, tower.id, True)
    with store.change("") as change:
        JOBS.add(change, works.id, Job("Training", "", {}, "0" * 32, state="cancelled"))
    prepare_examples(store).join()
    assert (trained, missing_examples(store)) == ([catchments.id], ["tower"])
    monkeypatch.setattr(examples, "_train_in_background", lambda store, actor: None)
    assert [plant.value.name for plant in add_examples(store, ENGINEER)] == ["Simulated tower"]


def test_the_example_that_someone_looks_at_is_trained_next(store, trained, monkeypatch):
    begun, chosen = threading.Event(), threading.Event()
    monkeypatch.setattr(examples, "_train", lambda *given: (trained.append(given[2]), begun.set(), chosen.wait()))
    thread = prepare_examples(store)
    tower, works, catchments = (plant.id for plant in list_plants(store))
    begun.wait()
    examples.train_next(store, catchments)
    assert [examples.awaits_training(store, plant_id) for plant_id in (tower, catchments)] == [False, True]
    chosen.set()
    thread.join()
    assert trained == [tower, catchments, works]


def test_they_can_be_switched_off_and_a_viewer_cannot_add_them(store):
    assert prepare_examples(store) is None
    with pytest.raises(Forbidden):
        add_examples(store, VIEWER)
    assert not list_plants(store)


def test_a_users_plant_of_the_same_name_is_not_touched(store):
    own = create_plant(store, ENGINEER, "simulated TOWER")
    assert import_examples(store, ENGINEER)[0].value.name == "Simulated tower 2"
    assert not snapshot(store, own.id).imports


@pytest.mark.slow
def test_the_tower_ends_up_with_a_model_and_causes(store, monkeypatch):
    monkeypatch.delenv("OUTFALL_EXAMPLES")
    monkeypatch.setattr(training, "start_training", partial(training.start_training, models=["linear"]))
    monkeypatch.setattr(examples, "SIMULATORS", {"tower": examples.SIMULATORS["tower"]})
    prepare_examples(store).join()
    data = snapshot(store, list_plants(store)[0].id)
    assert not in_service(data).value.provisional and len(stored_effects(data))
