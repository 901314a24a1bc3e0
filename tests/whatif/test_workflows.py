import subprocess
import sys
from datetime import datetime

import pytest
from msgspec import structs

from core.demo import tower
from core.errors import Conflict, Forbidden
from core.store.plants import PLANTS
from core.workflows import plants
from core.workflows.best_setting import best_setting, map_of
from core.workflows.data import snapshot
from core.workflows.responses import NoResponseModel, fit_responses, in_use, refit
from core.workflows.review_facts import gather
from core.workflows.scenarios import delete_scenario, save_scenario, saved_scenarios
from core.workflows.whatif import what_if, why
from tests.apps import run_page
from tests.support import ENGINEER, ROOT, VIEWER, add_table, cli, cli_table, make_plant
from tests.whatif.plants import dosing


def fitted(store, table, plant, family="gam"):
    data = make_plant(store, table, plant)
    refit(store, ENGINEER, data.plant_id, lambda *progress: None, family)
    return data


@pytest.fixture
def data(store):
    table, plant = dosing(200, limits=[{"max": 2.3, "of": "monthly mean"}])
    return fitted(store, table, plant.with_column("dose", cost=10, label="<b>Dose</b> *x*"))


def redescribed(data, name, **changes):
    plants.describe(
        data.store, ENGINEER, PLANTS.get(data.store, data.plant_id), data.plant.with_column(name, **changes)
    )
    return snapshot(data.store, data.plant_id)


def test_the_commands_fit_a_model_if_there_is_none(store):
    table, plant = dosing(100)
    make_plant(store, table, plant)
    row = cli_table("whatif", "Plant", "--set", "dose=6", "load=1", "--at", "2024-02-01").iloc[0]
    then = table.loc["2024-02-01"]
    assert list(row.index[:6]) == ["outcome", "baseline", "scenario", "low", "high", "support"]
    assert (row.baseline, row.scenario) == pytest.approx((2 + then.load - 0.2 * then.dose, 1.8), abs=0.06)
    assert row.low < row.scenario < row.high and row.support == "inside"
    assert cli_table("whatif", "Plant", "--set", "dose=20").support[0] == "outside"
    curve = cli_table("curves", "Plant", "dose")
    assert list(curve)[:5] == ["outcome", "value", "effect", "low", "high"]
    assert curve.effect.cov(curve.value) / curve.value.var() == pytest.approx(-0.2, abs=0.02)
    for words, message in [(("--set", "dose"), "is not a setting"), (("--at", "soon"), "is not a time")]:
        result = cli("whatif", "Plant", *words)
        assert result.exit_code and message in result.stderr


def test_rows_without_dates_are_found_by_number(store):
    table, plant = dosing(60)
    fitted(store, table.reset_index(drop=True), plant.changed(step=None))
    assert cli_table("whatif", "Plant", "--at", "7").baseline[0] == pytest.approx(table.out.iloc[6], abs=0.15)


def test_of_samples_that_share_a_day_why_explains_the_highest(store):
    table, plant = dosing(60)
    data = fitted(store, table.set_axis(table.index[:30].repeat(2)), plant.changed(step=None))
    for day in range(4):
        pair = table.iloc[2 * day : 2 * day + 2]
        assert why(data, "out", table.index[day]).set_index("column").value["dose"] == pair.dose[pair.out.idxmax()]
    assert what_if(data, {}).before == {"dose": table.dose.iloc[-1]}


def test_a_new_process_answers_alike_without_the_heavy_libraries(data):
    script = (
        "import sys; from core.store.database import open_store; from core.workflows.data import snapshot\n"
        "from pages.parts.whatif import best, sliders, why; from core.workflows.whatif import what_if\n"
        f"print(what_if(snapshot(open_store(), {data.plant_id}), {{'dose': 5}}).answers['out'].scenario)\n"
        "print(*sys.modules.keys() & {'shap', 'pygam', 'econml', 'tensorflow', 'sklearn'})"
    )
    printed = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True)
    assert printed.stdout.split() == [str(what_if(data, {"dose": 5}).answers["out"].scenario)]


def test_why_adds_up(data):
    shares = why(data, "out")
    assert shares.attrs["usual"] + shares.contribution.sum() == pytest.approx(shares.attrs["prediction"])


def test_a_model_outlives_a_new_limit_but_not_a_new_role(data):
    assert in_use(redescribed(data, "out", limits=[], label="TP")).entry.id == in_use(data).entry.id
    assert in_use(redescribed(data, "dose", controlled=False)).entry.id == in_use(data).entry.id
    with pytest.raises(NoResponseModel, match="description has changed"):
        in_use(redescribed(data, "load", role="state"))


def test_a_damaged_model_is_fitted_again(store):
    data = fitted(store, *dosing(60))
    next(store.folder.rglob("splines.npz")).write_bytes(b"damaged")
    with pytest.raises(NoResponseModel, match="cannot be read"):
        in_use(data)
    assert len(cli_table("whatif", "Plant")) == 1


def test_new_readings_move_the_start_and_a_chosen_family_stays(data):
    newer = add_table(data.store, data.plant_id, dosing(210)[0].tail(10))
    assert in_use(newer).behind and what_if(newer, {}).start.label == "28 Jul 2024"
    assert fit_responses(newer, None, 0).value.family == "gam" and not in_use(newer).behind


def test_a_saved_scenario_is_frozen_with_its_savings(data):
    scenario, where = what_if(data, {"dose": 1}), (data.store, ENGINEER, data.plant_id)
    entry = save_scenario(*where, " Less ", scenario)
    refit(*where, lambda *progress: None, "linear")
    (saved,) = (each.value for each in saved_scenarios(data))
    assert (saved.name, saved.changes) == ("Less", {"dose": 1})
    assert (
        saved.answers[0].scenario
        == scenario.answers["out"].scenario
        != what_if(data, {"dose": 1}).answers["out"].scenario
    )
    assert saved.savings.money == pytest.approx(10 * (scenario.before["dose"] - 1))
    with pytest.raises(Conflict):
        save_scenario(*where, "Less", scenario)
    with pytest.raises(Forbidden):
        delete_scenario(data.store, VIEWER, data.plant_id, entry.id)
    delete_scenario(*where, entry.id)
    assert not saved_scenarios(data)


def test_a_report_has_room_for_the_newest_four_scenarios(data):
    for dose in range(5):
        save_scenario(data.store, ENGINEER, data.plant_id, f"Dose {dose}", what_if(data, {"dose": dose}))
    assert [one.name for one in gather(data, None, None, False).scenarios] == ["Dose 1", "Dose 2", "Dose 3", "Dose 4"]


def test_advice_forgets_a_limit_that_is_replaced_while_the_server_runs(store, monkeypatch):
    table, plant = dosing(200, limits=[{"max": 0.1}, {"max": 9, "start": "2025-01-01"}], air="lever")
    data = fitted(store, table.assign(air=table.load.to_numpy()[::-1]), plant)

    def on(*day):
        monkeypatch.setattr("core.workflows.best_setting.now", lambda: datetime(*day))
        reported = gather(data, None, None, True).advice[0]
        return best_setting(data).shown, round(map_of(data, "dose", "air").chance.mean()), "No setting" in reported

    assert on(2024, 12, 31) == (False, 1, True)
    assert on(2025, 1, 1) == (True, 0, False)


def opened(monkeypatch, actor=ENGINEER, **address):
    monkeypatch.setattr("pages.parts.context.actor", lambda: actor)
    monkeypatch.setattr("core.workflows.cause_jobs.check_model", lambda data, entry_id: None)  # it starts a process
    return run_page("whatif", **address)


def lead(app):
    assert not app.exception
    return next(text.value for text in app.markdown if text.value.startswith("#####")).replace("\\", "")


def test_the_slider_gives_the_answer_and_flags_new_ground(data, monkeypatch):
    app = opened(monkeypatch, at="2024-03-01")
    assert "With nothing changed" in lead(app) and app.selectbox[0].value == "A past moment"
    assert "which breaks the limit" in lead(app.slider[0].set_value(0.5).run())
    assert "Outside past experience" in app.slider[0].set_value(9.2).run().warning[0].value
    assert "With nothing changed" in lead(app.button[0].click().run())
    assert "<b>" not in app.get("html")[0].proto.body.split("<td>")[1]


def test_a_causal_disagreement_is_shown_before_the_table(data, monkeypatch):
    monkeypatch.setattr("pages.parts.whatif.view.disagreement", lambda data, name, outcome: name == "dose" and "Doubt")
    assert [box.value for box in opened(monkeypatch).slider[0].set_value(4).run().warning] == ["Doubt"]


def test_every_section_opens_for_a_viewer_without_edit_controls(data, monkeypatch):
    save_scenario(data.store, ENGINEER, data.plant_id, "=1+1", what_if(data, {"dose": 1}))
    for section in ("Try a setting", "Best setting", "Map", "Curves", "Why", "Saved", "Model"):
        app = opened(monkeypatch, VIEWER, section=section)
        assert {button.label for button in app.button} <= {"Reset", "Find the best setting", "Reopen"}
        assert {each.proto.popover.label for each in app.get("popover")} <= {"Prices"}


def test_without_a_model_the_page_offers_one(store, monkeypatch):
    make_plant(store, *dosing(60))
    assert opened(monkeypatch).button[0].label == "Fit the what-if model"
    assert "An engineer can" in opened(monkeypatch, VIEWER).info[0].value


@pytest.mark.slow
def test_a_towers_best_setting_stops_at_its_cap(store, monkeypatch):
    simulated = tower.simulate()
    settings = simulated.plant.tower
    caps = type(settings.caps)(silica=3.7 * settings.makeup.silica)  # below where a discharge limit binds
    fitted(store, simulated.table, simulated.plant.changed(tower=structs.replace(settings, caps=caps)))
    app = opened(monkeypatch, section="Best setting")
    assert "Concentration ratio at 3.60 cycles" in lead(app.button[0].click().run())
    assert any("the silica cap" in text.value for text in app.markdown)
