from dataclasses import replace

import msgspec
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.causal import as_dose, simulate, trials
from benchmarks.causal_plants import FORMS, RAISING
from benchmarks.controllers import CONTROLLERS
from benchmarks.reactors import REACTORS
from core.causal import words
from core.causal.check_words import checks
from core.causal.controls import causes, usual_controls
from core.causal.estimate import estimate
from core.causal.finding import Finding
from core.causal.remedy import remedy
from core.causal.study import Bench
from core.demo import tower, treatment
from core.demo.simulation import wander
from tests.support import describe

AMBIGUOUS = "raises at once, following the load"
ROLES = {"dose": "lever", "load": "input", "out": "outcome"}


def finding(table, plant, column="dose", outcome="out"):
    return estimate(Bench(table, plant), column, outcome, usual_controls(plant, column))


def daily(rows=200, seed=0, freq="D"):
    """A dose that follows the load, and lowers the outcome by 2 per unit."""
    load, own, noise = np.random.default_rng(seed).normal(size=(3, rows))
    table = pd.DataFrame({"dose": load + own, "load": load, "out": 3 * load - 2 * (load + own) + noise})
    return table.set_axis(pd.date_range("2024-01-01", periods=rows, freq=freq, name="time"))


def holds(found, truth):
    return found.evidence.interval.low <= truth <= found.evidence.interval.high


def test_intervals_hold_the_truth_on_plants_of_many_forms():
    results = trials(FORMS, range(500, 504), sizes=[126])
    assert results.covered.mean() >= 0.9
    assert results.false_call.mean() <= 0.08
    assert results.right.mean() >= 0.75  # the benchmark's 80%, less the sampling error of 104 effects


@pytest.mark.slow
def test_intervals_hold_the_truth_on_long_slow_records():
    results = trials(FORMS, range(500, 505), sizes=[730])
    assert results.covered.mean() >= 0.9
    assert results.false_call.mean() <= 0.08
    assert results.right.mean() >= 0.8


@pytest.mark.parametrize("form", CONTROLLERS | REACTORS)
def test_a_controller_whose_dose_lowers_the_outcome_never_raises_though_only_roles_are_described(form):
    assert "raises" not in set(trials([form], range(500, 503), sizes=[126]).verdict)


@pytest.mark.parametrize("means", [None, "dose"])
def test_a_rise_that_a_controller_would_imitate_is_called_only_once_the_description_says_there_is_none(means):
    known = simulate(AMBIGUOUS, 730, 500)
    plant = known.plant.with_column("dose", means=means)
    withheld = finding(known.table, plant)
    assert withheld.doubt == "feedback" and "neither a controller nor a person" in remedy(withheld, plant)
    found = finding(known.table, plant.with_column("dose", controlled=False))
    assert found.verdict == "raises" and "provided that no controller" in words.sentence(found, plant)


def test_cycles_are_mostly_seen_to_raise_a_towers_blowdown_from_roles_alone():
    examples = [tower.simulate(seed) for seed in range(12)]
    plant = describe({name: column.role for name, column in examples[0].plant.columns.items()}, step="1d")
    verdicts = [finding(one.table, plant, "cycles", name).verdict for one in examples for name in plant.outcomes]
    assert verdicts.count("raises") >= 0.7 * len(verdicts) and set(verdicts) <= {"raises", "cannot tell"}


def test_saying_that_there_is_no_controller_does_not_hide_one_that_the_record_shows():
    known = simulate("next step, exact", 730, 500)
    assert finding(known.table, known.plant.with_column("dose", controlled=False)).verdict != "raises"


@pytest.mark.slow
def test_no_controller_raises_in_a_long_record():
    assert "raises" not in set(trials(CONTROLLERS | REACTORS, range(500, 503), sizes=[730]).verdict)


def test_a_dose_that_rises_with_the_reading_of_its_own_step_gets_a_step_test():
    known = as_dose(simulate("same step, wandering", 730, 500))
    found = finding(known.table, known.plant)
    assert found.doubt == "feedback" and "step test" in remedy(found, known.plant)
    assert found.evidence.interval.effect > 0 > found.evidence.interval.low
    assert "may not be its effect" in words.basis(found, known.plant)


@pytest.mark.parametrize("form", [form for form in RAISING if form != AMBIGUOUS])
def test_a_true_rise_is_called(form):
    assert trials([form], range(500, 504), sizes=[730]).right.mean() >= 0.75


def test_a_controllers_daily_means_do_not_pass_for_a_set_point_in_an_hourly_table():
    for seed in range(500, 503):
        known = as_dose(simulate("same step, wandering", 126, seed))
        assert finding(known.table.resample("h").ffill(), known.plant.changed(step="1h")).doubt == "feedback"


def test_a_lever_set_at_random_each_day_needs_no_input_to_vouch_for_it():
    verdicts = []
    for random in map(np.random.default_rng, range(20)):
        table = daily().assign(dose=random.normal(size=200), load=1.0)
        table["out"] = table.dose + wander(random, 200, 10)
        verdicts.append(finding(table, describe(ROLES, step="1d")).verdict)
    assert verdicts.count("raises") >= 16 and "lowers" not in verdicts


def test_a_delay_that_daily_means_would_hide_still_vouches_for_a_rise():
    random = np.random.default_rng(0)
    table = daily(8000, freq="h").assign(dose=wander(random, 8000, 48), load=1.0)
    table["out"] = table.dose.shift(3).bfill() + wander(random, 8000, 48)
    found = finding(table, describe(ROLES, step="1h").with_column("dose", means="dose"))
    assert (found.block, found.verdict) == (24, "raises")


@pytest.mark.parametrize("floor", [{"means": "pH"}, {"limits": [{"min": 2}]}])
def test_a_controller_that_holds_up_a_minimum_never_lowers(floor):
    known = as_dose(simulate("same step, wandering", 730, 500))
    table = known.table.assign(out=-known.table.out)
    assert finding(table, known.plant.with_column("out", **floor)).doubt == "feedback"


def test_a_controller_with_moves_of_its_own_is_seen_through():
    plants = [simulate("next step, wandering", 730, seed) for seed in range(500, 505)]
    found = [finding(known.table, known.plant) for known in plants]
    assert all(one.evidence.feedback.pull == 1 and holds(one, -1) for one in found)
    assert [one.verdict for one in found].count("lowers") >= 3


def test_the_effect_is_in_the_columns_own_units():
    table, plant = daily(), describe(ROLES, step="1d")
    plain = finding(table, plant).evidence.interval
    scaled = finding(table.assign(dose=1e6 + 1000 * table.dose, out=table.out / 1e4), plant).evidence.interval
    assert plain.effect == pytest.approx(-2, abs=0.15)
    assert (scaled.effect, scaled.low) == pytest.approx((plain.effect / 1e7, plain.low / 1e7), rel=1e-3)


def test_no_effect_in_a_long_record_is_negligible():
    table = daily(900).assign(out=lambda table: table.out + 2 * table.dose)
    assert finding(table, describe(ROLES, step="1d")).verdict == "negligible"


def test_a_daily_dose_in_an_hourly_table_is_studied_by_the_day():
    table = daily(80).resample("h").ffill()
    table["out"] += np.random.default_rng(1).normal(size=len(table))
    found = finding(table, describe(ROLES, step="1h"))
    assert (found.block, found.rows, found.verdict) == (24, 80, "lowers")


def test_a_slow_plant_gets_its_settled_effect_and_not_the_first_hours():
    plant = treatment.simulate(20, faults=False)
    found = finding(plant.table, plant.plant, "cod_in", "cod_out")
    assert found.verdict == "raises"
    assert found.evidence.interval.effect == pytest.approx(0.08, rel=0.2)


def test_a_control_that_is_seldom_measured_still_removes_its_confounding():
    def effect(seed):
        table = daily(700, seed).assign(out=lambda table: table.out + 2 * table.dose)
        table["load"] = table.load.where(np.arange(700) % 7 == 0)
        return finding(table, describe(ROLES, step="1d")).evidence.interval.effect

    assert np.median([effect(seed) for seed in range(5)]) == pytest.approx(0, abs=0.2)  # 1.5 if it is ignored


def test_a_category_is_held_fixed_and_has_no_effect_per_unit():
    table = daily().assign(load=lambda table: np.where(table.load > 0, "wet", "dry"))
    table = table.assign(dose=table.dose + 2 * (table.load == "wet"))
    table["out"] = 5 * (table.load == "wet") + np.random.default_rng(2).normal(size=200)
    plant = describe(ROLES | {"load": {"role": "input", "category": True}}, step="1d")
    assert holds(finding(table, plant), 0)
    assert finding(table, plant, "load").doubt == "text"


def test_cycles_matter_more_with_dirty_make_up_and_less_when_high():
    plant = tower.simulate(20, samples=500)
    found = finding(plant.table, plant.plant, "cycles", "blowdown_cod")
    effects = {one.column: [end.effect for end in one.effects] for one in found.evidence.conditions}
    assert effects["makeup_cod"][1] > 1.3 * effects["makeup_cod"][0] > 0
    assert effects["cycles"][0] > 2 * effects["cycles"][1]
    assert not finding(daily(500), describe(ROLES, step="1d")).evidence.conditions


@pytest.mark.parametrize(
    ("change", "doubt"),
    [
        (lambda table: table.assign(dose=4.0), "constant"),
        (lambda table: table.assign(out=0.05), "flat outcome"),
        (lambda table: table.assign(dose=np.nan), "few rows"),
        (lambda table: table[:15], "few rows"),
        (lambda table: table.assign(dose=2 * table.load), "variation"),
        (lambda table: table.assign(dose=table.load + 0.02 * table.dose), "variation"),
        (
            lambda table: table.assign(dose=1.0 * (np.arange(200) == 90), out=table.out + 50 * (np.arange(200) == 90)),
            "variation",
        ),
        (lambda table: table.assign(load=0.0, out=table.dose * np.where(np.arange(200) < 134, -3, 1)), "unstable"),
    ],
)
def test_cannot_tell_says_why_and_what_would_settle_it(change, doubt):
    plant = describe(ROLES, step="1d")
    found = finding(change(daily()), plant)
    assert (found.verdict, found.doubt) == ("cannot tell", doubt)
    assert words.sentence(found, plant).startswith("Cannot tell what dose does to out: ")
    assert ("step test" in remedy(found, plant)) == (doubt != "flat outcome")


def test_a_failed_placebo_withholds_the_verdict():
    found = finding(daily(), describe(ROLES, step="1d"))
    assert (found.verdict, found.evidence.placebo) == ("lowers", 0)
    assert replace(found, evidence=replace(found.evidence, placebo=0.3)).doubt == "placebo"


def test_a_cause_that_varies_within_sites_is_not_thrown_by_what_differs_between_them():
    random = np.random.default_rng(0)
    site = np.repeat(range(15), 8)
    area, dose = random.lognormal(size=15)[site], random.normal(size=120)
    out = area**3 + 5 * random.normal(size=15)[site] - dose + 0.3 * random.normal(size=120)
    table = pd.DataFrame({"site": site.astype(str), "area": area, "dose": dose, "out": out})
    roles = {"site": "site", "area": "input", "dose": "lever", "out": "outcome"}
    interval = finding(table, describe(roles)).evidence.interval
    assert -1.15 < interval.low < -1 < interval.high < -0.85


def test_many_storms_at_four_sites_say_little_about_a_site():
    random = np.random.default_rng(0)
    site = np.repeat(range(4), 100)
    table = pd.DataFrame({"site": site.astype(str), "area": site * 10.0, "out": random.normal(size=4)[site]})
    table["out"] += random.normal(size=400)
    assert (
        finding(table, describe({"site": "site", "area": "input", "out": "outcome"}), "area").verdict == "cannot tell"
    )


@given(
    rows=st.sampled_from([3, 11, 14, 24, 60, 130]),
    width=st.sampled_from([1, 2, 12]),
    missing=st.sampled_from([0, 0.2, 0.7]),
    levels=st.sampled_from([2, 1000]),
    layout=st.sampled_from(["1d", "1h", "samples", "sites"]),
    exact=st.booleans(),
    seed=st.integers(0, 99),
)
def test_any_table_gets_a_finding_that_can_be_stored_and_said(rows, width, missing, levels, layout, exact, seed):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.integers(levels, size=(rows, width + 1)), dtype=float).add_prefix("x")
    table = table.rename(columns={f"x{width}": "out"})
    table = (table.assign(out=-2 * table.x0) if exact else table).mask(random.random(table.shape) < missing)
    roles = dict.fromkeys(table, "input") | {"x0": "lever", "out": "outcome"}
    if layout == "sites":
        table["site"], roles["site"] = random.integers(1 + seed % 7, size=rows).astype(str), "site"
    elif layout != "samples":
        table.index = pd.date_range("2024-01-01", periods=rows, freq=layout.replace("d", "D"), name="time")
    plant = describe(roles, **({"step": layout} if layout[0] == "1" else {}))
    for column in causes(plant)[:2]:
        found = finding(table, plant, column)
        assert msgspec.json.decode(msgspec.json.encode(found), type=Finding) == found
        said = [words.sentence(found, plant), remedy(found, plant), words.basis(found, plant)]
        assert "–" not in " ".join([*said, *(check.detail for check in checks(found, plant))])
        if found.evidence:
            assert found.evidence.interval.low <= found.evidence.interval.effect <= found.evidence.interval.high
