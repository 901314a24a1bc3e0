import subprocess
import sys

import pytest

from core.errors import Conflict, Forbidden, OutfallError
from core.workflows.causes import effects, set_controls, stored_effects
from tests.apps import run_page
from tests.causal.test_estimate import ROLES, daily
from tests.support import ENGINEER, ROOT, VIEWER, add_table, cli, cli_table, describe, make_plant, public


@pytest.fixture
def data(store):
    return make_plant(store, daily().assign(oxygen=1.0), describe(ROLES | {"oxygen": "state"}, step="1d"))


def dose_effect(data):
    return effects(data, ["dose"]).effect.item()


def test_the_command_needs_no_trained_model(data):
    table = cli_table("effects", "Plant").set_index("column")
    assert list(table)[:5] == ["outcome", "effect", "low", "high", "verdict"]
    assert table.verdict.to_dict() == {"dose": "lowers", "load": "raises"}
    for name, truth in {"dose": -2, "load": 3}.items():
        assert table.low[name] < truth < table.high[name]
        assert table.effect[name] == pytest.approx(truth, rel=0.15)
    assert "lowers out by" in cli("effects", "Plant").stderr


@pytest.mark.parametrize(
    ("roles", "message"), [({"out": "outcome"}, "lever or an input"), ({"dose": "lever"}, "outcome")]
)
def test_missing_roles_get_a_plain_message(store, roles, message):
    make_plant(store, daily(), describe(roles, step="1d"))
    result = cli("effects", "Plant")
    assert result.exit_code == 1
    assert message in result.stderr


def test_stored_effects_open_in_a_new_process_without_econml(data):
    assert stored_effects(data).empty
    effect = dose_effect(data)
    script = (
        "import sys; from core.workflows.causes import effects; from core.workflows.data import snapshot;"
        "from core.store.database import open_store;"
        f"print(effects(snapshot(open_store(), {data.plant_id}), ['dose']).effect.item(), 'econml' in sys.modules)"
    )
    printed = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True)
    assert printed.stdout.split() == [str(effect), "False"]


def test_new_readings_are_never_answered_from_the_store(store, data):
    dose_effect(data)
    corrected = add_table(store, data.plant_id, 2 * daily()[["out"]])
    assert stored_effects(corrected).empty
    assert dose_effect(corrected) == pytest.approx(-4, abs=0.3)


def test_edited_controls_change_the_estimate(store, data):
    assert dose_effect(data) == pytest.approx(-2, abs=0.15)
    set_controls(store, ENGINEER, data.plant_id, "dose", [], seen=["load"])
    assert stored_effects(data).empty
    assert dose_effect(data) == pytest.approx(-0.5, abs=0.35)


def test_controls_are_guarded(store, data):
    with pytest.raises(Forbidden):
        set_controls(store, VIEWER, data.plant_id, "dose", [], seen=["load"])
    with pytest.raises(OutfallError, match="oxygen cannot be held fixed"):
        set_controls(store, ENGINEER, data.plant_id, "dose", ["oxygen"], seen=["load"])
    with pytest.raises(Conflict):
        set_controls(store, ENGINEER, data.plant_id, "dose", ["load"], seen=[])


def test_alum_lowers_phosphate_at_boulder(store):
    task = public("exam/tasks/effluent-phosphate")
    cli("import", "Boulder", task / "readings.csv", "--describe", task / "plant.toml")
    alum = cli_table("effects", "Boulder").set_index("column").loc["alum"]
    assert alum.verdict == "lowers"
    assert -0.25 < alum.effect < -0.10


def test_alum_lowers_phosphate_from_the_four_raw_files(store):
    cli("import", "Boulder", *sorted(public("data/boulder-phosphorus").glob("*.csv")))
    table = cli_table("effects", "Boulder")
    assert table[table.column.str.contains("Alum") & (table.outcome == "op_conc_mg_p_l")].verdict.tolist() == ["lowers"]


def opened(section, **address):
    return run_page("causes", section=section, **address)


def text_of(page):
    return " ".join(part.value for part in (*page.markdown, *page.info, *page.warning)).replace("\\", "")


def test_the_page_leads_with_the_answer(data):
    assert "out rises with higher load, and falls with higher dose." in text_of(opened("What drives it"))
    overview = opened("All outcomes")
    assert "Higher dose lowers out." in text_of(overview)
    assert overview.dataframe[0].value.Verdict.tolist() == ["raises", "lowers"]


def test_an_engineer_edits_the_controls_on_the_page(data):
    page = opened("One cause in detail", cause="dose")
    assert "**Held fixed:** load." in text_of(page)
    page.multiselect[0].set_value([])
    page.button[0].click().run()
    assert "**Held fixed:** nothing." in text_of(page)


def test_a_viewer_sees_the_checks_but_cannot_edit(data, monkeypatch):
    monkeypatch.setattr("pages.parts.context.actor", lambda: VIEWER)
    page = opened("One cause in detail", cause="dose")
    assert "Placebo: passed" in text_of(page)
    assert not page.multiselect


@pytest.mark.parametrize("section", ["What drives it", "One cause in detail", "All outcomes"])
def test_five_rows_still_give_a_page(store, section):
    make_plant(store, daily(5), describe(ROLES, step="1d"))
    assert any(words in text_of(opened(section)).lower() for words in ("cannot tell", "no clear effect"))
