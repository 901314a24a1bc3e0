import shutil

import numpy as np
import pandas as pd
import pytest

from core.errors import Conflict, Forbidden, OutfallError
from core.models.recipe import LABELS
from core.store.files import folder
from core.store.plants import PLANTS
from core.workflows.comparing import compare
from core.workflows.data import snapshot
from core.workflows.plants import describe as redescribe
from core.workflows.predicting import predict_rows, predictions
from core.workflows.responses import in_use
from core.workflows.runs import find_run, in_service, put_in_service, roll_back, runs_of, undecided_run
from core.workflows.standings import leaderboard, skill_sentences
from core.workflows.stored_models import NeedsRetraining, changes_since
from core.workflows.training import train
from tests.models.plants import DAILY, STORMS, daily, storms, trained, without_response_model
from tests.support import ENGINEER, VIEWER, add_table, cli, cli_table, make_plant


@pytest.fixture
def data(store, monkeypatch):
    without_response_model(monkeypatch)
    return make_plant(store, daily()[:100], DAILY)


def changed(data, plant):
    redescribe(data.store, ENGINEER, PLANTS.get(data.store, data.plant_id), plant)
    return snapshot(data.store, data.plant_id)


def test_train_leaderboard_and_predict_on_the_command_line(data):
    assert cli("train", "Plant", "--models", "linear,tree").exit_code == 0
    board = cli_table("leaderboard", "Plant").set_index("model")
    assert list(board.index) == ["linear", "tree", "naive"]
    assert board.r2["linear"] > 0.95
    add_table(data.store, data.plant_id, daily()[100:])
    rows, later = cli_table("predict", "Plant", "--from", "2024-04-10"), daily()[100:]
    assert list(pd.to_datetime(rows.time)) == list(later.index)
    np.testing.assert_allclose(rows.prediction, 2 * later.feed / later.dose, rtol=0.06)


@pytest.mark.parametrize(
    ("until", "end"),
    [
        ("2024-03-20", "2024-03-20 23:59:59"),
        ("2024-03", "2024-03-31 23:59:59"),
        ("2024-03-20T06:00", "2024-03-20 06:00"),
    ],
)
def test_the_last_day_or_month_to_learn_from_is_taken_whole(data, until, end):
    assert cli("train", "Plant", "--models", "linear", "--until", until).exit_code == 0
    assert find_run(data).value.recipe.end == pd.Timestamp(end)


def test_new_storms_from_a_file(store, monkeypatch, tmp_path):
    without_response_model(monkeypatch)
    trained(make_plant(store, storms(), STORMS))
    (tmp_path / "new.csv").write_text("site,paved,rain\nx,70,5\nx,20,5\n")
    rows = cli_table("predict", "Plant", "--input", tmp_path / "new.csv")
    assert list(rows.row) == [1, 2]
    assert list(rows.prediction) == pytest.approx([140, 40], rel=0.08)


@pytest.mark.parametrize("dates", [None, pd.to_datetime(["2024-04-20", "2024-04-12"])])
def test_new_rows_of_a_dated_plant_take_their_dates_or_follow_the_record(data, dates):
    trained(data)
    rows = predict_rows(data, pd.DataFrame({"feed": [8.0, 6.0], "dose": [1.2, 1.5]}, dates))
    assert list(rows.prediction) == pytest.approx([13.3, 8], rel=0.06)
    assert list(rows.time.dt.day) == ([10, 11] if dates is None else [20, 12])


def test_samples_without_dates(store, monkeypatch):
    without_response_model(monkeypatch)
    table = daily().set_axis(pd.RangeIndex(1, 121, name="sample"))
    data = make_plant(store, table[:100], DAILY.changed(step=None))
    trained(data)
    newest = predictions(add_table(store, data.plant_id, table[100:])).iloc[0]
    assert (newest.time, newest.prediction) == (120, pytest.approx(table.out[120], rel=0.1))


@pytest.mark.parametrize(
    ("table", "plant", "message"),
    [
        (daily(15), DAILY, "out has 15 results, and a model needs at least 20"),
        (daily().assign(out=3.0), DAILY, "out is always 3, so there is nothing to predict"),
        (daily(), DAILY.with_column("out", role="state"), "No column is an outcome"),
        (daily(30), DAILY.changed(horizons=["28d"]), "too few varying results .* 28d ahead"),
    ],
)
def test_what_cannot_be_modelled_gets_a_message_and_stores_nothing(store, table, plant, message):
    data = make_plant(store, table, plant)
    with pytest.raises(OutfallError, match=message):
        trained(data)
    assert runs_of(data) == []


def test_one_bad_outcome_or_family_does_not_sink_the_rest(store, monkeypatch):
    without_response_model(monkeypatch)
    monkeypatch.setattr("core.models.families.tabular.svr", lambda *arguments: 1 / 0)
    data = make_plant(store, daily().assign(flat=1.0), DAILY.with_column("flat", role="outcome"))
    notes = trained(data, "linear", "svr", "blend").value.notes
    assert [note[:24] for note in notes] == ["flat is always 1, so the", "Support vectors (SVR) wa"]
    assert set(leaderboard(data).model) == {"naive", "linear", "blend"}


def test_noise_is_not_called_skill(store, monkeypatch):
    without_response_model(monkeypatch)
    walk = 50 + np.random.default_rng(1).normal(size=120).cumsum()
    trained(data := make_plant(store, daily().assign(out=walk), DAILY), "linear", "blend")
    assert not leaderboard(data).beats_naive.any()
    assert any(words in skill_sentences(data)[0] for words in ("no better", "within noise", "No model beats"))


def stop_at(words):
    def progress(done, text):
        if words in text:
            raise KeyboardInterrupt

    return progress


def test_a_first_training_serves_early_and_a_stopped_one_leaves_the_model_answering(data):
    with pytest.raises(KeyboardInterrupt):
        trained(data, "linear", "tree", progress=stop_at("tree"))
    assert in_service(data).value.provisional
    assert len(predictions(data)) == 1
    finished = trained(data)
    assert in_service(data) == finished
    with pytest.raises(KeyboardInterrupt):
        trained(data, "linear", "tree", progress=stop_at("Refitting"), use=True)
    assert in_service(data) == finished


def test_a_retrained_model_is_compared_then_put_in_service_then_rolled_back(data):
    first = trained(data, without=["dose"])
    second = trained(data := add_table(data.store, data.plant_id, daily()[100:]))
    assert (in_service(data), undecided_run(data)) == (first, second)
    row = compare(data, second.id).table.iloc[0]
    assert (row.results, row.verdict) == (18, "better")
    before = predictions(data).prediction.item()
    put_in_service(data.store, ENGINEER, second.id, seen=first.id)
    assert predictions(data).prediction.item() != before
    with pytest.raises(Conflict):
        roll_back(data.store, ENGINEER, data.plant_id, seen=first.id)
    assert list(cli_table("runs", "Plant", "--roll-back").state.fillna("")) == ["", "in service"]
    assert (predictions(data).prediction.item(), undecided_run(data)) == (before, None)
    assert cli_table("runs", "Plant", "--use", 2).query("state == 'in service'").run.item() == 2


def test_a_viewer_changes_nothing(data):
    run = trained(data)
    for act in (
        lambda: train(data.store, VIEWER, data.plant_id, print),
        lambda: put_in_service(data.store, VIEWER, run.id, run.id),
        lambda: roll_back(data.store, VIEWER, data.plant_id, run.id),
    ):
        with pytest.raises(Forbidden):
            act()


def test_a_dropped_column_is_named_and_a_new_step_needs_a_retrain(data):
    run = trained(data)
    data = changed(data, DAILY.with_column("dose", role="ignore"))
    assert np.isfinite(predictions(data).prediction.item())
    assert changes_since(data, run) == ["The model learnt from dose, now left out, and treats that as a dead sensor."]
    with pytest.raises(NeedsRetraining, match="time step"):
        predictions(changed(data, DAILY.changed(step="1w")))
    with pytest.raises(NeedsRetraining, match="feed is worked out differently, or known later"):
        predictions(changed(data, DAILY.with_column("feed", delay="2d")))


def test_a_column_that_stops_arriving_is_named(data):
    trained(data)
    add_table(data.store, data.plant_id, daily()[100:].drop(columns="feed"))
    assert "There is no recent reading of feed." in cli("predict", "Plant").stderr


def test_a_model_that_cannot_be_loaded_keeps_its_scores(data):
    run = trained(data)
    (file,) = folder(data.store, run.value.folder).rglob("*.skops")
    file.write_bytes(b"from another version")
    assert "Train it again from its recipe" in cli("predict", "Plant").stderr
    shutil.rmtree(folder(data.store, run.value.folder))
    assert len(cli_table("leaderboard", "Plant")) == 2


@pytest.mark.slow
def test_all_twelve_families_and_the_blend_in_worker_processes(store):
    data = make_plant(store, daily(), DAILY)
    run = train(store, ENGINEER, data.plant_id, lambda done, text: None)
    board = leaderboard(data).set_index("model")
    assert (run.value.notes, set(board.index)) == ((), set(LABELS))
    assert board.drop("naive").beats_naive.all()
    assert in_use(data).entry.value.run_id == run.id
