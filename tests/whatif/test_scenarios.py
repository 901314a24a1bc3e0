import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import OutfallError
from core.scenarios import words
from core.scenarios.answers import run_scenario
from core.scenarios.lever_map import lever_map
from core.scenarios.settings import settable, slider_range, with_tied
from core.scenarios.start import latest_row, row_at, start_at, typical
from tests.support import describe
from tests.whatif.plants import dosing, example_tower, fit


def on_tower(**settings):
    simulated, model = example_tower()
    return run_scenario(model, simulated.plant, typical(model, simulated.plant), settings)


def test_the_change_depends_on_the_conditions_as_it_truly_does():
    simulated, model = example_tower()
    for makeup in (0.16, 0.32):
        low, high = (on_tower(cycles=cycles, makeup_tp=makeup) for cycles in (3, 5))
        true = simulated.truth(pd.DataFrame([{**one.start.values, **one.after} for one in (low, high)])).blowdown_tp
        change = high.answers["blowdown_tp"].scenario - low.answers["blowdown_tp"].scenario
        assert change == pytest.approx(true[1] - true[0], rel=0.2)
    assert settable(model, simulated.plant)[:2] == ["ph", "cycles"]


def test_setting_what_is_already_set_changes_nothing_on_a_slow_plant():
    table, plant = dosing(residence=4)
    model = fit(table, plant)
    start = start_at(model, table, 200)
    answer = run_scenario(model, plant, start, dict(start.values)).answers["out"]
    assert (
        answer.scenario
        == answer.baseline
        == pytest.approx(2 + table.load.iloc[200] - 0.2 * table.dose.iloc[200], abs=0.1)
    )


def test_the_interval_and_the_chances_match_the_true_noise():
    limits = [{"max": 2.25}, {"max": 2.25, "of": "monthly mean"}, {"min": 2.1, "kind": "target"}]
    table, plant = dosing(900, limits=limits)
    model = fit(table, plant)
    answer = run_scenario(model, plant, typical(model, plant), {"dose": 4, "load": 1}).answers["out"]
    assert (answer.low, answer.high) == pytest.approx((2.2 - 0.082, 2.2 + 0.082), abs=0.02)
    sample, month, floor = (risk.chance for risk in answer.risks)
    assert sample == pytest.approx(0.16, abs=0.06) and month < 0.01 and floor == pytest.approx(0.023, abs=0.02)


def test_a_combination_can_be_new_although_each_value_is_not():
    table, plant = dosing(air="lever")
    table["air"] = table.dose + np.random.default_rng(1).normal(0, 0.2, len(table))
    model = fit(table, plant)

    def support(**settings):
        return run_scenario(model, plant, typical(model, plant), settings).support

    assert support(dose=6, air=6).inside and support(dose=2, air=2).inside
    assert support(dose=6, air=2).reason == "The plant has never run near dose 6.00 and air 2.00 together."
    assert not support(dose=7).inside
    assert support(dose=9, air=8).reason == "dose has only been from 0 to 8.00."


def test_a_lever_can_be_new_for_the_conditions():
    table, plant = dosing()
    table["load"] = 1 + table.dose / 10 + np.random.default_rng(1).normal(0, 0.02, len(table))
    model = fit(table, plant)
    start = start_at(model, table, int(table.dose.argmin()))
    assert "load" in run_scenario(model, plant, start, {"dose": 7}).support.reason


def test_parts_and_wholes_move_together():
    part, whole = on_tower(makeup_no3=10), on_tower(makeup_tn=15)
    assert part.after["makeup_tn"] - part.before["makeup_tn"] == pytest.approx(10 - part.before["makeup_no3"])
    assert "makeup_nh3" not in part.after
    assert whole.after["makeup_nh3"] / whole.before["makeup_nh3"] == pytest.approx(15 / whole.before["makeup_tn"])


def test_a_restated_dose_is_the_same_lever():
    table, plant = dosing(litres={"role": "lever", "restates": "dose"})
    model = fit(table.assign(litres=50 * table.dose), plant)
    assert run_scenario(model, plant, typical(model, plant), {"litres": 300}).after == {"dose": pytest.approx(6)}
    with pytest.raises(OutfallError, match="set twice"):
        run_scenario(model, plant, typical(model, plant), {"litres": 300, "dose": 1})


def test_a_formula_follows_what_it_uses():
    plant = describe({"dose": "lever", "flow": "input", "mass": {"role": "input", "formula": "dose * flow"}})
    assert with_tied(plant, {"dose": 2.0, "flow": 10.0, "mass": 20.0}, {"dose": 3.0}) == {"dose": 3, "mass": 30}


@given(st.floats(0, 100))
def test_land_uses_keep_their_total(share):
    plant = describe({name: {"role": "input", "means": "land use"} for name in "abc"})
    present = {"a": 50.0, "b": 30.0, "c": 20.0}
    assert sum((present | with_tied(plant, present, {"a": share})).values()) == pytest.approx(100)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"blowdown_tp": 1}, "is an outcome"),
        ({"cycle": 1}, 'There is no column "cycle". You can use "ph", "cycles"'),
        ({"ph": "high"}, "needs a number"),
        ({"ph": "nan"}, "needs a number"),
        ({"ph": 15}, "cannot be 15"),
    ],
)
def test_a_bad_setting_is_refused_with_its_cause(settings, message):
    with pytest.raises(OutfallError, match=message):
        on_tower(**settings)


def test_a_setting_of_zero_has_an_answer_though_the_model_is_in_logs():
    scenario = on_tower(makeup_tp=0)
    assert 0 <= scenario.answers["blowdown_tp"].scenario < scenario.answers["blowdown_tp"].baseline / 2
    assert not scenario.support.inside


def test_the_headline_and_its_cautions():
    plant = example_tower()[0].plant
    scenario = on_tower(cycles=5.5, makeup_tp=0.33)
    text = words.headline(scenario, plant, "blowdown_tp")
    assert "Blowdown TP rises from" in text and "which breaks the limit (monthly mean at most 1 mg/L)" in text
    assert "Blowdown TP" in words.other_risks(scenario, plant, "blowdown_cod")


def test_the_latest_start_skips_rows_without_conditions_and_a_gap_is_named():
    table, plant = dosing()
    table.loc[table.index[-10:], ["dose", "load"]] = table.loc[table.index[100:110], "dose"] = np.nan
    model = fit(table, plant)
    assert latest_row(model, table) == len(table) - 11
    assert start_at(model, table, 108).assumed == ("dose",)
    assert row_at(table, plant, pd.Timestamp("2024-01-03 18:00")) == 2
    with pytest.raises(OutfallError, match="does not reach 1 Jan 2030"):
        row_at(table, plant, pd.Timestamp("2030-01-01"))


def test_a_slider_covers_the_past_but_nothing_impossible():
    table, plant = dosing()
    assert slider_range(fit(table, plant), plant, "dose", 4) == (0, 9.2, 0.1, 1)


def test_the_map_is_safe_only_where_the_limit_truly_holds():
    table, plant = dosing(limits=[{"max": 2.2}])
    model = fit(table, plant)
    found = lever_map(
        model, plant, typical(model, plant), ("dose", "load"), lambda s: s["dose"] > 7 and "cap", table.index[-1].date()
    )
    true = 2 + found.y[:, None] - 0.2 * found.x
    assert (found.chance[true < 2.05] < 0.1).all() and (found.chance[true > 2.2] > 0.1).all()
    assert found.open[15, 15] and not found.open[:, found.x > 7].any()


def test_one_clean_day_neither_passes_for_the_usual_nor_turns_the_map_green():
    simulated, model = example_tower()
    table, plant = simulated.table, simulated.plant.with_column("blowdown_tp", limits=[{"max": 0.9}])
    clean = start_at(model, table.assign(makeup_tp=table.makeup_tp.min()), 60)
    scenario, usual = run_scenario(model, plant, clean, {"cycles": 5, "ph": 7.3}), on_tower(cycles=5, ph=7.3)
    assert scenario.answers["blowdown_tp"].typical == pytest.approx(usual.answers["blowdown_tp"].scenario)
    assert "conditions were unusual" in words.headline(scenario, plant, "blowdown_tp")
    assert "unusual" not in words.headline(usual, plant, "blowdown_tp")
    maps = [
        lever_map(model, plant, at, ("ph", "cycles"), lambda _: None, table.index[-1].date())
        for at in (clean, usual.start)
    ]
    assert maps[1].chance.max() > 0.1 and (maps[0].chance >= maps[1].chance).all()


def test_two_chemicals_that_were_only_dosed_in_turn_are_not_tried_together():
    table, plant = dosing(ferric="lever")
    turn = np.arange(len(table)) // 30 % 2 == 0
    table = table.assign(ferric=table.dose.where(turn, 0), dose=table.dose.mask(turn, 0))
    model = fit(table, plant)
    alone, mixed = (run_scenario(model, plant, typical(model, plant), {"dose": 5, "ferric": f}) for f in (0, 0.5))
    assert alone.support.inside and "together" in mixed.support.reason
