import pytest

from core.store.files import folder
from core.workflows.runs import in_service
from tests.apps import press, run_page
from tests.models.plants import DAILY, daily, trained, without_response_model
from tests.support import VIEWER, make_plant


@pytest.fixture
def data(store, monkeypatch):
    without_response_model(monkeypatch)
    return make_plant(store, daily(), DAILY)


def test_the_button_starts_a_training_with_the_advanced_options(data, monkeypatch):
    asked = []
    monkeypatch.setattr("pages.parts.models.train.start_training", lambda *given, **options: asked.append(options))
    app = run_page("models")
    app.multiselect[0].select("svr")
    app.multiselect[1].select("dose")
    press(app, "Train the models")
    assert asked == [{"models": ["svr"], "without": ["dose"], "preset": None, "search": 0, "seed": 0}]


def test_a_viewer_is_offered_no_training(data, monkeypatch):
    monkeypatch.setattr("pages.parts.context.actor", lambda: VIEWER)
    assert not run_page("models").button


def test_the_results_lead_with_the_answer_and_every_chart_draws(data):
    trained(data, "linear", "tree")
    app = run_page("models")
    assert "less than by repeating the last result" in app.markdown[0].value
    assert list(app.dataframe[0].value.Standing) == ["In service", "Behind", "The rule to beat"]
    for view, charts in {"Predicted and measured": 3, "Errors": 2, "Learning curves": 1, "Regression tree": 1}.items():
        app.session_state["model chart"] = view
        assert len(app.run().get("plotly_chart")) == charts
    assert len(run_page("models", section="Predictions").dataframe[0].value) == 1


def test_putting_in_service_and_rolling_back(data):
    first, second = trained(data, "tree"), trained(data)
    app = run_page("models", section="Past runs")
    press(app, "Put run")
    assert in_service(data) == second
    press(app, "Roll back")
    assert in_service(data) == first


def test_a_model_that_cannot_be_loaded_offers_a_retrain_beside_its_scores(data):
    (file,) = folder(data.store, trained(data).value.folder).rglob("*.skops")
    file.write_bytes(b"from another version")
    app = run_page("models")
    assert "cannot be loaded" in app.error[0].value
    assert [button.label for button in app.button] == ["Retrain the same way"]
    assert len(app.dataframe[0].value) == 2
