import pandas as pd
import pytest

from core.plant import Limit
from core.workflows.data import snapshot
from core.workflows.limits import change_limits
from core.workflows.plants import create_plant, plant_named
from tests.apps import press, run_page
from tests.support import ENGINEER, VIEWER, describe, make_plant
from tests.workflows.test_status import calm, hourly, limited


def board(app):
    return app.get("html")[0].proto.body


def test_an_exceedance_leads_the_page_and_can_be_acknowledged(store):
    plant = limited(step="1h").with_column("x", label="<img src=x> TP")
    make_plant(store, hourly([*calm(), 3]), plant)
    app = run_page("status")
    assert "Limit exceeded: &lt;img src=x&gt; TP." in board(app)
    assert "<img" not in board(app)
    press(app, "Acknowledge")
    assert any("Acknowledged by" in caption.value for caption in app.caption)


def test_a_viewer_sees_no_edit_controls(store, monkeypatch):
    monkeypatch.setattr("pages.parts.context.actor", lambda: VIEWER)
    make_plant(store, hourly([*calm(), 3]), limited(step="1h"))
    assert not run_page("status").button
    assert not run_page("limits", section="Limits and targets").button


def test_the_worst_plant_comes_first_even_from_an_empty_one(store):
    create_plant(store, ENGINEER, "Empty")
    make_plant(store, hourly(calm()), limited(), "Fine")
    make_plant(store, hourly([*calm(), 3]), limited(), "Over")
    assert [tile.label.split()[0] for tile in run_page("status").button] == ["Over", "Empty", "Fine"]


def test_a_real_plant_is_opened_and_listed_ahead_of_any_example(store):
    for name, latest, simulated in (("Example", 1, True), ("Works", 3, False), ("Annex", 1, False)):
        make_plant(store, hourly([*calm(), latest]), limited(simulated=simulated), name)
    app = run_page("status")
    assert "Works" in app.title[0].value
    assert [tile.label.split()[0] for tile in app.button if "badge" in tile.label] == ["Works", "Annex"]


@pytest.mark.parametrize(
    ("table", "plant"),
    [
        (pd.DataFrame({"x": [1.0, 3]}), limited({"max": 2}, {"max": 1, "of": "monthly mean"})),
        (hourly([1.0]), limited({"min": 0, "max": 2, "of": "annual mean"}, {"max": 1, "of": "daily load"})),
        (hourly([3.0, 1], site=[1, 2]), limited().with_column("site", role="site").changed(kind="catchment")),
        (hourly([1.0, 2]), describe({"x": "ignore", "absent": {"role": "outcome", "limits": [{"max": 1}]}})),
        (hourly([1.0, 2]), limited({"max": 1, "start": "2099-01-01"})),
        (hourly([1.0, 2]), describe({"x": "ignore"})),
    ],
    ids=["no dates", "one row", "events", "absent column", "future limit", "no outcome"],
)
def test_odd_plants_get_an_answer_that_is_not_green(store, table, plant):
    make_plant(store, table, plant)
    for page, section in (("status", "Now"), ("status", "Track record"), ("status", "Model health"), ("limits", "")):
        app = run_page(page, section=section)
        assert app.info or app.warning or app.error or app.success or app.get("html")
        assert not any('class="banner ok"' in each.proto.body for each in app.get("html"))


def test_a_removal_from_a_stale_page_is_refused(store):
    data = make_plant(store, hourly(calm()), limited())
    app = run_page("limits", section="Limits and targets")
    change_limits(store, ENGINEER, plant_named(store, "Plant"), [("x", Limit(max=1, of="daily mean"))])
    assert "Someone else changed" in press(app, "Remove this limit").error[0].value
    assert len(snapshot(store, data.plant_id).plant.columns["x"].limits) == 2
