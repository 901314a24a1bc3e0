import weakref
from functools import partial

import numpy as np
import pandas as pd
import pytest

from core.record.rulings import Ruling
from core.store.plants import RULINGS
from core.workflows import predicting
from core.workflows.data import per_snapshot, record, snapshot
from core.workflows.predicting import predictions
from core.workflows.training import train
from tests.support import ENGINEER, add_table, describe, make_plant

PLANT = describe({"x": "outcome", "load": "input"}, step="1d", horizons=["1d"])


def days(count=150):
    load = np.random.default_rng(1).uniform(0, 1, count)
    return pd.DataFrame({"x": np.r_[1, 1 + load[:-1]], "load": load}, pd.date_range("2024-01-01", periods=count))


@pytest.fixture
def trained(store, monkeypatch):
    monkeypatch.setattr("core.workflows.training.fit_responses", lambda *given: None)

    def again(data, family):
        train(store, ENGINEER, data.plant_id, lambda fraction, message: None, use=True, models=[family])
        return data

    return again


def after_a_restart(data):
    """The newest predictions, and whether a model had to be loaded for them."""
    for remembered in (predicting._newest, predicting._predictions, predicting.stored_predictor):
        remembered.cache_clear()
    return predictions(data), bool(predicting.stored_predictor.cache)


def test_kept_predictions_need_no_model_and_never_outlive_what_they_came_from(store, trained):
    data = trained(make_plant(store, days()[:-1], PLANT), "linear")
    seen = [predictions(data)]

    def exclude_the_last_load():
        with store.change("test") as change:
            RULINGS.add(change, data.plant_id, Ruling("load", "exclude", "", *[days().index[-1].to_pydatetime()] * 2))

    add_a_day, retrain = partial(add_table, store, data.plant_id, days()[-1:]), partial(trained, data, "tree")
    for change in (add_a_day, retrain, exclude_the_last_load):
        kept, loaded = after_a_restart(data)
        pd.testing.assert_frame_equal(kept, seen[-1])
        assert not loaded
        change()
        data = snapshot(store, data.plant_id)
        fresh, loaded = after_a_restart(data)
        assert loaded and not fresh.equals(seen[-1])
        seen.append(fresh)
    (file,) = store.folder.glob("cache/*/*")
    file.write_bytes(file.read_bytes()[:200])
    pd.testing.assert_frame_equal(after_a_restart(data)[0], seen[-1])


def test_the_record_from_before_an_import_is_let_go(store):
    data = make_plant(store, days()[:-1], PLANT)
    earlier = weakref.ref(record(data)["x"])
    assert len(record(add_table(store, data.plant_id, days()[-1:]))["x"]) == 150
    assert earlier() is None


def test_results_are_remembered_by_weight_and_one_too_heavy_is_held_alone(store):
    data, worked_out = make_plant(store, days(), PLANT), []

    @per_snapshot(10, len)
    def sized(data, size):
        worked_out.append(size)
        return "x" * size

    for size in (4, 5, 4, 5, 99, 99, 4):
        sized(data, size)
    assert worked_out == [4, 5, 99, 4]
