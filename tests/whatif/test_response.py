import numpy as np
import pandas as pd
import pytest

from benchmarks.whatif_accuracy import errors, summary
from core.errors import OutfallError
from core.explain.curves import explain
from core.models.families import Inputs
from core.models.families.splines import Splines
from core.models.response_history import Layout, histories
from core.scenarios.answers import run_scenario
from core.scenarios.start import typical
from tests.support import describe
from tests.whatif.plants import days, dosing, fit


def change(model, plant, outcome="out", **settings):
    answer = run_scenario(model, plant, typical(model, plant), settings).answers[outcome]
    return answer.scenario - answer.baseline


def test_blocks_are_means_of_past_steps_and_skip_gaps():
    table = pd.DataFrame({"x": [1, 2, np.nan, 4, 8.0]})
    found = histories(table, Layout(("x",), {}, (0, 1, 2, 5)), np.array([0, 4]), table.iloc[[0, 4]])
    assert found[:, :, 0].tolist() == [[1, 1, 1], [8, 4, 1.5]]


@pytest.mark.parametrize("residence", [0, 4])
def test_the_answer_is_the_settled_response_however_slow_the_plant(residence):
    table, plant = dosing(residence=residence)
    model = fit(table, plant)
    assert change(model, plant, dose=6) - change(model, plant, dose=2) == pytest.approx(-0.8, rel=0.08)


def test_a_state_takes_none_of_the_levers_credit():
    table, plant = dosing(inside="state")
    model = fit(table.assign(inside=table.out), plant)
    assert model.layout.columns == ("dose", "load")
    assert change(model, plant, dose=6) - change(model, plant, dose=2) == pytest.approx(-0.8, rel=0.05)


def test_predicted_changes_on_simulated_towers_are_within_12_percent():
    scores = summary(pd.concat([errors(form, 0, "gam") for form in ("example", "proportional", "saturating")]))
    assert scores.loc["all forms"].filter(like="error").max() <= 0.12


def test_a_smooth_plant_gets_a_smooth_family_and_a_patchy_one_a_rough_family():
    table, plant = dosing(300)
    assert fit(table, plant, None).responses["out"].recipe.family in ("gam", "linear")
    patchy = table.assign(out=table.out / 10 + 3 * ((table.dose > 4) ^ (table.load > 1)))
    assert fit(patchy, plant, None).responses["out"].recipe.family in ("svr", "forest")


def test_noise_has_no_skill():
    table, plant = dosing()
    assert fit(table, plant).responses["out"].skill.proven
    noise = table.assign(out=np.random.default_rng(1).normal(5, 1, len(table)))
    assert not fit(noise, plant).responses["out"].skill.proven


def test_skill_on_events_is_judged_on_unseen_sites():
    random = np.random.default_rng(0)
    sites = pd.DataFrame({"site": list("abcdefghijkl"), "area": random.random(12), "out": random.normal(9, 2, 12)})
    table = sites.loc[sites.index.repeat(15)].reset_index(drop=True)
    model = fit(table, describe({"site": "site", "area": "input", "out": "outcome"}), "forest")
    assert not model.responses["out"].skill.proven


def test_cycles_never_lower_what_they_concentrate():
    x = np.linspace(2, 8, 100)[:, None]
    y = np.minimum(x, 5) - 0.5 * np.maximum(x - 7, 0)
    free, rising = (Splines(np.array([True]), np.array([flag])).fit(Inputs(x), y) for flag in (False, True))
    assert np.diff(free.predict(Inputs(x))[:, 0]).min() < -0.01
    assert np.diff(rising.predict(Inputs(x))[:, 0]).min() > -1e-9


def test_a_category_is_a_choice_and_gaps_are_filled():
    table, plant = dosing(kind={"role": "lever", "category": True})
    table["kind"] = np.where(np.arange(len(table)) // 20 % 3, "Alum", "Ferric")
    table["out"] += 0.5 * (table.kind == "Ferric")
    table.loc[table.index[50:70], "load"] = table.loc[table.index[100:110], "dose"] = np.nan
    assert change(fit(table, plant), plant, kind="ferric") == pytest.approx(0.5, abs=0.05)


def test_rare_levels_share_one_and_a_typical_day_has_the_commonest():
    table, plant = dosing(200, kind={"role": "input", "category": True})
    table["kind"] = ["usual" if row % 3 == 0 else f"k{row % 14}" for row in range(200)]
    model = fit(table, plant)
    assert typical(model, plant).values["kind"] == "usual"
    assert model.layout.encode("kind", ["new"]).tolist() == [[0] * 12 + [1]]


@pytest.mark.parametrize("inputs", [0, 25])
def test_the_smallest_record_gives_finite_answers_and_curves(inputs):
    table, plant = dosing(20, **{f"x{n}": "input" for n in range(inputs)}, load="ignore")
    table = table.assign(**{f"x{n}": np.random.default_rng(n).random(20) for n in range(inputs)})
    table.loc[table.index[:9], ["out", "dose"]] = 0
    model = fit(table, plant, None)
    assert np.isfinite(
        run_scenario(model, plant, typical(model, plant), {"dose": 3}).table().select_dtypes("number")
    ).all(axis=None)
    assert np.isfinite(explain(model, table).curves[["effect", "low", "high"]]).all(axis=None)


def test_columns_that_cannot_be_learnt_are_named_and_the_rest_serve():
    table, plant = dosing(fixed="lever", rare="lever", flat="outcome")
    rare = pd.Series(np.arange(12.0), table.index[:12])
    model = fit(table.assign(fixed=3.0, rare=rare, flat=1.0), plant)
    assert list(model.responses) == ["out"]
    assert model.left_out == {
        "fixed": "has never changed",
        "rare": "is seldom known when the outcomes are measured",
        "flat": "has never changed",
    }


@pytest.mark.parametrize(
    ("rows", "roles", "message"),
    [
        (15, {"x": "lever", "y": "outcome"}, "y has 15 usable results, and needs 20"),
        (50, {"x": "state", "y": "outcome"}, "needs a lever or an input"),
        (50, {"x": "lever", "y": "input"}, "No column is an outcome"),
    ],
)
def test_what_cannot_be_fitted_says_why(rows, roles, message):
    table = pd.DataFrame(np.random.default_rng(0).random((rows, 2)), days(rows), ["x", "y"])
    with pytest.raises(OutfallError, match=message):
        fit(table, describe(roles, step="1d"))
