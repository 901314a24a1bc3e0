import pytest

from benchmarks.causal import simulate
from core.plant import Limit
from core.workflows.cause_jobs import causes_are_due, check_model, find_causes_after
from core.workflows.causes import disagreement, latest_findings, set_controls
from core.workflows.data import snapshot
from core.workflows.jobs import cancel_job, jobs_of, wait_for_job
from core.workflows.limits import change_limits
from core.workflows.plants import plant_named
from core.workflows.responses import start_refit
from tests.apps import run_page
from tests.causal.test_estimate import ROLES, daily
from tests.support import ENGINEER, VIEWER, add_table, cli, describe, make_plant


@pytest.mark.slow
def test_a_new_model_is_checked_without_a_visit_to_causes(store, monkeypatch):
    plant_id = make_plant(store, daily(), describe(ROLES, step="1d")).plant_id
    assert not causes_are_due(snapshot(store, plant_id), "out")
    following = find_causes_after(store, ENGINEER, plant_id, start_refit(store, ENGINEER, plant_id, "linear"))
    assert causes_are_due(snapshot(store, plant_id), "out")
    following.join()
    assert [job.value.state for job in jobs_of(store, plant_id)] == ["done", "done"]
    assert disagreement(snapshot(store, plant_id), "dose", "out") is None

    monkeypatch.setattr("core.causal.comparison.Comparison.slope", lambda self, curve: 2.0)  # the truth is -2
    change_limits(store, ENGINEER, plant_named(store, "Plant"), add=[("out", Limit(max=9))])
    newer = add_table(store, plant_id, daily().tail(1).shift(1, "D"))
    assert "disagree" in disagreement(newer, "dose", "out")

    set_controls(store, ENGINEER, plant_id, "dose", [], seen=["load"])
    assert not latest_findings(newer, "out")


@pytest.mark.slow
def test_what_if_checks_a_model_that_was_fitted_elsewhere_even_for_a_viewer(store, monkeypatch):
    data = make_plant(store, daily(), describe(ROLES, step="1d"))
    cli("train", "Plant", "--models", "linear")
    monkeypatch.setattr("pages.parts.context.actor", lambda: VIEWER)
    assert any("Still to be checked" in note.value for note in run_page("whatif").caption)
    (job,) = jobs_of(store, data.plant_id)
    assert wait_for_job(store, job.id).state == "done"
    assert {found.column: found.verdict for found in latest_findings(data, "out")}["dose"] == "lowers"
    assert not any("checked" in note.value for note in run_page("whatif").caption)


def test_a_cancelled_check_does_not_start_again_until_there_is_a_new_model(store):
    data = make_plant(store, daily(), describe(ROLES, step="1d"))

    def states_after(entry_id):
        check_model(data, entry_id)
        (job,) = jobs_of(store, data.plant_id)
        cancel_job(store, ENGINEER, job.id)
        return job.value.state

    assert [states_after(entry_id) for entry_id in (1, 1, 2)] == ["running", "cancelled", "running"]


def test_the_command_line_warns_of_a_controller_without_being_asked_for_effects(store):
    known = simulate("same step, jitter", 126, 500)
    make_plant(store, known.table, known.plant)
    assert "Do not set it from this curve" in cli("whatif", "Plant", "--set", "dose=0").stderr
