"""A simulated store that format 1 wrote must open, whole, in every later version. Never regenerate the fixtures."""

import shutil
from pathlib import Path

import pytest

from core.models.predictor import Predictor
from core.store.database import open_store
from core.workflows import accounts, decisions, review, scenarios, sensors, status, tokens
from core.workflows.data import snapshot
from tests.models.plants import wandering
from tests.support import ADMIN, cli, cli_table


@pytest.fixture
def data():
    assert cli("restore", Path(__file__).with_name("format-1.zip")).exit_code == 0
    return snapshot(open_store(), 1)


def test_its_readings_rulings_and_limits(data):
    tp = cli_table("readings", "Works").query("column == 'tp'").set_index("time")
    assert len(tp) == 91
    assert tp.loc["2024-01-10T00:00:00", ["value", "qualifier"]].tolist() == [0.5, "<"]
    assert tp.value["2024-03-01T00:00:00"] == 0.66  # corrected
    assert tp.value.max() < 99  # withdrawn
    march = cli_table("permit", "Works", "--month", "2024-03").iloc[0]
    assert (march.value, march.samples, march.status) == (pytest.approx(0.692), 30, "ok")


def test_its_models_answer_as_they_did(data):
    assert cli_table("leaderboard", "Works").mae[0] == pytest.approx(0.019344, abs=1e-6)
    assert cli_table("predict", "Works").high.tolist() == pytest.approx([0.607747, 1.034703], rel=1e-3)
    assert cli_table("whatif", "Works", "--set", "dose=4").scenario[0] == pytest.approx(0.553642, rel=1e-3)
    assert sensors.latest_sensor_study(data)


def test_its_drifting_regression_answers_as_it_did(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("format-1-drifting.zip"), tmp_path)
    newest = Predictor.load(tmp_path).predict(wandering()).iloc[0]
    assert [newest.prediction, newest.low, newest.high] == pytest.approx([55.11647, 54.02396, 56.44274], rel=1e-5)


def test_what_people_saved(data):
    assert scenarios.saved_scenarios(data)[0].value.after["dose"] == 4
    assert decisions.decisions_of(data)[0].value.owner == "Process engineer"
    assert status.notes(data)[0].value.text == "Filter washed"
    assert b"In compliance in March 2024" in review.issued_file(
        data.store, review.issued_reports(data)[0].value, "html"
    )
    assert accounts.check_password(data.store, "admin", "a fixture password")
    assert len(tokens.list_tokens(data.store, ADMIN)) == 1
    assert len(cli_table("audit")) >= 16
