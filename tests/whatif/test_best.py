import numpy as np
import pandas as pd
import pytest

from benchmarks.best_setting import NO_VERDICTS, trials
from benchmarks.public import read_task
from benchmarks.setting_plants import FORMS
from core.errors import OutfallError
from core.scenarios import best_words
from core.scenarios.best import EXPERIENCE, FEW_RESULTS, Search, best_setting
from core.scenarios.start import typical
from tests.support import public
from tests.whatif.plants import dosing, fit


def advise(table, plant, verdicts=NO_VERDICTS, price=lambda setting: setting["dose"], **options):
    model = fit(table, plant)
    return best_setting(model, plant, table, typical(model, plant), Search(price, verdicts, **options))


def verdict(word, feedback=False):
    return pd.DataFrame({"column": ["dose"], "outcome": "out", "verdict": word, "feedback": feedback})


# A day scatters by 0.11 and a month's mean by 0.045, so at 95% the dose must lower the mean by 0.18 or 0.08 more.
# The advice goes a little further, for the model's own error and in case the record was a lucky one.
@pytest.mark.parametrize(("basis", "dose"), [("daily mean", 4.9), ("monthly mean", 4.4)])
def test_the_least_dose_that_holds_depends_on_the_limits_period(basis, dose):
    table, plant = dosing(730, limits=[{"max": 2.2, "of": basis}])
    advice = advise(table, plant)
    assert advice.shown and dose <= advice.setting["dose"] <= dose + 0.6
    assert advice.binding == f"the out limit ({basis} at most 2.2 mg/L)"
    assert advice.checks[0].nearby.spells > 20 and advice.checks[0].nearby.results.mean() < 2.2


def test_fewer_samples_a_month_and_more_confidence_each_need_a_larger_dose():
    table, plant = dosing(730, limits=[{"max": 2.2, "of": "monthly mean"}])
    monthly = table.assign(out=table.out.where(table.index.day == 1))
    usual = advise(table, plant).setting["dose"]
    assert (
        advise(monthly, plant, confidence=0.95).setting["dose"]
        > usual
        > advise(table, plant, confidence=0.6).setting["dose"]
    )


@pytest.mark.slow
def test_advice_held_for_decades_is_as_safe_as_it_claims_and_wastes_little():
    results = trials(FORMS, range(500, 503), [0.95]).dropna()
    assert len(results) >= 20 and results.risk.mean() <= 0.05
    assert (results.risk > 0.05).mean() <= 0.15 and results.extra.median() <= 0.15


def test_a_load_limit_uses_each_days_flow():
    limits = [{"max": 2.2, "of": "daily load"}]
    table, plant = dosing(730, limits=limits, flow={"role": "state", "means": "flow", "unit": "m3/d"})
    assert 4.9 <= advise(table.assign(flow=1000.0), plant).setting["dose"] <= 5.5


def test_a_limit_that_needs_more_than_was_ever_dosed_is_not_promised():
    table, plant = dosing(limits=[{"max": 1.2, "of": "monthly mean"}])
    advice = advise(table, plant)
    assert not advice.shown and advice.setting["dose"] <= 8
    assert best_words.headline(advice, plant) == "No setting tried is shown to hold the limit at 95% confidence."


def test_without_a_price_the_present_setting_is_not_called_the_best():
    table, plant = dosing(limits=[{"max": 9}])
    advice = advise(table, plant, price=lambda setting: 0)
    assert best_words.headline(advice, plant) == "The present setting holds every limit at 95% confidence."
    assert best_words.binding_text(advice, plant).startswith("No saving was sought")


def test_one_short_trial_is_not_enough():
    table, plant = dosing(limits=[{"max": 2, "of": "monthly mean"}])
    trial = np.where((table.index.month == 8) & (table.index.day < 15), 8.0, table.dose / 4)
    advice = advise(table.assign(dose=trial, out=table.out - 0.2 * (trial - table.dose)), plant)
    assert advice.checks[0].holds and (advice.shown, advice.binding) == (False, FEW_RESULTS)


def test_a_lever_that_a_controller_drives_stays_where_it_is():
    table, plant = dosing(limits=[{"max": 3}])
    advice = advise(table, plant, verdict("cannot tell", feedback=True))
    assert advice.setting == advice.present and "moved in answer to out" in advice.fixed["dose"]
    assert advise(table, plant, verdict("cannot tell")).setting["dose"] < 2


def test_a_lever_is_never_moved_against_its_verdict():
    table, plant = dosing(limits=[{"max": 2}])
    assert advise(table, plant, verdict("lowers")).shown
    advice = advise(table, plant, verdict("raises"))
    assert not advice.shown and advice.setting["dose"] <= advice.present["dose"]


def test_caps_own_limits_and_experience_bind():
    table, plant = dosing(limits=[{"max": 9}])
    most = {"price": lambda setting: -setting["dose"]}
    capped = advise(table, plant, cap=lambda setting: "the silica cap" if setting["dose"] > 6 else None, **most)
    assert (capped.setting["dose"], capped.binding) == (6, "the silica cap")
    limited = advise(table, plant.with_column("dose", limits=[{"max": 5}]), **most)
    assert (limited.setting["dose"], limited.binding) == (5, "the dose limit (each sample at most 5)")
    assert advise(table, plant, **most).binding == EXPERIENCE


def test_of_many_levers_only_the_one_that_matters_is_moved():
    table, plant = dosing(730, limits=[{"max": 2.2, "of": "daily mean"}], **dict.fromkeys("abc", "lever"))
    others = np.random.default_rng(1).normal(10, 1, (3, len(table)))
    advice = advise(table.assign(**dict(zip("abc", others, strict=True))), plant)
    assert advice.shown and 4.8 <= advice.setting["dose"] <= 5.3
    assert [advice.setting[name] for name in "abc"] == [advice.present[name] for name in "abc"]


@pytest.mark.parametrize(("word", "moved"), [("lowers", True), ("cannot tell", False)])
def test_a_free_lever_earns_a_saving_only_if_its_effect_is_shown(word, moved):
    table, plant = dosing(730, limits=[{"max": 2.2}], air="lever")
    air = np.random.default_rng(1).normal(10, 1, len(table))
    verdicts = pd.concat([verdict("lowers"), verdict(word).assign(column="air")])
    advice = advise(table.assign(air=air, out=table.out - 0.05 * (air - 10)), plant, verdicts)
    assert advice.shown and (advice.setting["air"] > advice.present["air"]) == moved


def test_limits_that_cannot_be_replayed_are_named():
    table, plant = dosing(
        limits=[{"max": 3}, {"max": 3, "of": "daily load"}], ph={"role": "state", "limits": [{"max": 9}]}
    )
    cautions = " ".join(best_words.cautions(advise(table, plant), plant))
    assert "the ph limit" in cautions and "needs a flow column" in cautions
    with pytest.raises(OutfallError, match="needs a limit"):
        advise(*dosing())


@pytest.mark.parametrize("confidence", [0.8, 0.95])
def test_at_boulder_no_dose_is_shown_to_hold_one_milligram_a_month(confidence):
    table, plant = read_task(public("exam/tasks/effluent-phosphate"))
    plant = plant.with_column("phosphate", limits=[{"max": 1, "of": "monthly mean"}])
    assert not advise(table, plant, price=lambda setting: setting["alum"], confidence=confidence).shown


def test_a_limit_on_a_column_that_is_not_modelled_is_named_as_unchecked():
    table, plant = dosing(730, limits=[{"max": 2.2}], lab={"role": "ignore", "limits": [{"max": 1}]})
    (unchecked,) = advise(table, plant).unchecked
    assert unchecked.startswith("the lab limit") and "Make it an outcome" in unchecked


def test_the_closest_setting_is_one_with_results_to_show():
    table, plant = dosing(limits=[{"max": 1.2, "of": "monthly mean"}])
    (check,) = advise(table, plant).checks
    assert not check.holds and len(check.nearby.results) >= 5
