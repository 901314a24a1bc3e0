"""The drifting regression, against plants whose best possible prediction is known."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

from core.models.cases import Framing
from core.models.design import fit_design
from core.models.families import Learner
from core.models.features import Known
from core.models.predictor import Predictor
from tests.models.plants import DAILY, contest, daily, wandering
from tests.support import describe

BAND = ["prediction", "low", "high"]
LATE_LAB = describe(
    {"feed": "input", "dose": "lever", "out": {"role": "outcome", "delay": "3d"}}, step="1d", horizons=["0d", "7d"]
)


def predicted(table, learnt=250, log=False, plant=DAILY):
    known = Known(table, fit_design(table[:learnt], plant), "0d", np.arange(len(table)))
    cases = known.cases("out", Framing(log, 0, lean=False, drift=True))
    learner = Learner("gam", {"drift": True})
    learner.fit(cases.inputs[:learnt], cases.target(table.out.to_numpy())[:learnt, None])
    return pd.Series(cases.prediction(learner.predict(cases.inputs)[:, 0]), table.index)[learnt:]


def root_mean_square(errors):
    return np.sqrt((errors**2).mean())


def test_it_comes_close_to_the_best_filter_for_a_wandering_level():
    table, best = wandering(), 0.5 * (1 + np.sqrt(5)) / 2  # the steady Kalman filter's error
    assert root_mean_square(predicted(table) - table.out) < 1.1 * best


def test_on_a_steady_plant_it_does_not_chase_the_noise():
    table = daily(400)
    assert root_mean_square(np.log(predicted(table, log=True) / (2 * table.feed / table.dose))) < 0.015  # noise: 0.03


def test_it_finds_where_a_lever_levels_off():
    table = daily(400)
    true = 10 * table.dose.clip(upper=1.5)
    table["out"] = true + np.random.default_rng(1).normal(0, 0.3, len(table))
    assert root_mean_square(predicted(table) - true) < 0.2  # a straight line misses by 0.72


def test_one_wild_result_hardly_moves_the_next_prediction():
    table = wandering()
    upset = table.assign(out=table.out + 40 * (np.arange(len(table)) == 300))
    assert (predicted(upset) - predicted(table)).abs().max() < 1  # taken at its word, it would move it by 25


def test_it_follows_a_lasting_shift_that_training_never_saw():
    table = daily(400)
    table["out"] *= np.where(np.arange(400) < 280, 1, 1.5)
    assert (predicted(table, log=True) / table.out)[45:].median() == pytest.approx(1, abs=0.03)


def test_without_a_driver_it_still_beats_the_last_result():
    table = wandering().eval("out = out - 2 * feed + 3 * dose")[["out"]]
    errors = predicted(table, plant=describe({"out": "outcome"}, step="1d")) - table.out
    assert root_mean_square(errors) < root_mean_square(table.out.diff()[250:])


@pytest.fixture(scope="module")
def forecaster():
    predictor = contest(wandering()[:200], LATE_LAB, "linear", "gam", "blend").predictor()
    assert any(member.framing.drift for member in predictor.plan.choices[0].members)
    return predictor


@settings(max_examples=10)
@given(first=some.integers(210, 380), factor=some.sampled_from([0.0, 1.2, np.nan]))
def test_results_still_at_the_lab_change_no_prediction(forecaster, first, factor):
    changed = wandering()
    changed.loc[changed.index[first] :, "out"] *= factor
    before, after = (forecaster.predict(table, 205) for table in (wandering(), changed))
    blind = before.position - before.horizon.map(LATE_LAB.steps) - 3 < first
    pd.testing.assert_frame_equal(before.loc[blind, BAND], after.loc[blind, BAND])
    assert not np.allclose(before.prediction[~blind], after.prediction[~blind])


@pytest.mark.parametrize("silent", [0, 30, 900])
def test_a_saved_model_gives_the_same_from_a_bounded_window(forecaster, tmp_path, silent):
    forecaster.save(tmp_path)
    needed = forecaster.plan.rows_needed()
    table = wandering(needed + 1000)
    table["out"] = table.out[: len(table) - silent : 3]
    window = Predictor.load(tmp_path).predict(table[-needed - 1 :])
    assert len(window) == 2
    pd.testing.assert_frame_equal(forecaster.predict(table)[BAND], window[BAND], rtol=1e-5)
