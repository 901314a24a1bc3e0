import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

from core.models.predictor import Predictor
from tests.models.plants import DAILY, HOURLY, STORMS, contest, daily, hourly, storms
from tests.support import describe

BAND = ["prediction", "low", "high"]
WHERE = ["outcome", "horizon", "time"]


@pytest.fixture(scope="module")
def forecaster():
    return contest(hourly()[:400], HOURLY, "linear", "xgboost", "blend").predictor()


@settings(max_examples=10)
@given(first=some.integers(400, 490), factor=some.sampled_from([0.0, 1.2, 50.0, np.nan]))
def test_later_readings_never_change_an_earlier_prediction(forecaster, first, factor):
    table = hourly()
    changed, numbers = table.copy(), ["feed", "lab", "out", "slow"]
    changed.loc[table.index[first + 1] :, numbers] *= factor
    changed.loc[table.index[first + 1] :, "mode"] = "b"
    changed.loc[table.index[first], "out"] *= factor  # not known to its own step
    changed.loc[table.index[first - 1] : table.index[first], ["lab", "slow"]] *= factor  # still at the lab
    before, after = (forecaster.predict(readings, 380) for readings in (table, changed))
    blind = (before.position - before.horizon.map(HOURLY.steps) < first) | (before.position == first)
    pd.testing.assert_frame_equal(before.loc[blind, BAND], after.loc[blind, BAND])
    assert not np.allclose(before.prediction[~blind], after.prediction[~blind])


def test_a_bounded_window_gives_the_predictions_of_the_whole_record(forecaster):
    needed = forecaster.plan.rows_needed()
    table = hourly(needed + 1000)
    whole, window = forecaster.predict(table), forecaster.predict(table[-needed - 1 :])
    assert list(whole.time - table.index[-1]) == [pd.Timedelta(hours=ahead) for ahead in (0, 12, 0, 12)]
    pd.testing.assert_frame_equal(whole[WHERE + BAND], window[WHERE + BAND], rtol=1e-5)


def test_a_forecast_learns_the_daily_cycle_and_survives_saving(forecaster, tmp_path):
    forecaster.save(tmp_path)
    rows = Predictor.load(tmp_path).predict(hourly(), 412)
    pd.testing.assert_frame_equal(rows, forecaster.predict(hourly(), 412))
    ahead = rows[(rows.outcome == "out") & (rows.horizon == "12h")]
    assert (ahead.prediction - ahead.measured).abs().mean() < 0.2 * (ahead.naive - ahead.measured).abs().mean()


def test_a_dead_sensor_or_a_missing_column_still_gives_a_sound_answer(forecaster):
    rows = forecaster.predict(hourly().drop(columns=["feed", "mode"]), 420).dropna(subset="measured")
    assert len(rows) == 2 * (80 + 10)
    errors = rows[["prediction", "naive"]].sub(rows.measured, axis=0).abs().groupby([rows.outcome, rows.horizon]).mean()
    assert (errors.prediction < errors.naive).all()


def test_the_interval_holds_from_the_first_day_without_a_driver():
    predictor = contest(daily()[:100], DAILY).predictor()
    days = pd.concat([predictor.predict(with_last_feed_lost(daily()[:day])) for day in range(101, 121)])
    assert days.measured.between(days.low, days.high).mean() >= 0.7  # the usual width would hold about a tenth


def test_the_interval_holds_on_the_days_between_samples():
    true = daily(400)
    sampled = true.where(pd.Series(np.arange(400) % 2 == 0, true.index), axis=0).assign(dose=true.dose)
    rows = contest(sampled[:240], DAILY).predictor().predict(sampled, 240).set_index("time")
    inside = true.out[240:].between(rows.low, rows.high).groupby(rows.measured.isna()).mean()
    assert inside.between(0.8, 0.98).all()  # between samples, the usual width would hold about a tenth


def test_an_analyser_that_has_long_been_dead_gets_the_spread_of_its_whole_record():
    plant = describe({"feed": "input", "out": "outcome"}, step="1h", horizons=["1h"])
    true = hourly(900)[["feed"]].assign(out=20 + 5 * np.sin(np.arange(900) / 17))
    predictor = contest(true[:500], plant).predictor()
    rows = predictor.predict(true.assign(out=true.out[:500]), 700).set_index("time")[:-1]
    assert true.out[700:].between(rows.low, rows.high).mean() > 0.85


def with_last_feed_lost(table):
    return table.assign(feed=table.feed.shift(1).shift(-1))


def test_the_training_period_is_predicted_out_of_fold_or_not_at_all():
    table = daily()
    table.loc[table.index[100], "out"] = 500
    made = contest(table, DAILY, "forest")
    rows = made.predictor().predict(table, 0).set_index("position")
    assert rows.index.min() == 42
    np.testing.assert_allclose(rows.prediction, made.results().forest)
    assert rows.prediction[100] < 30


def test_the_test_period_chooses_nothing():
    table, changed = daily(), daily()
    changed.iloc[102:, 2] = changed.out[102:].to_numpy()[::-1] * 3
    one, other = (contest(readings, DAILY, "linear", "tree", "blend") for readings in (table, changed))
    assert (one.shared, one.standings[0].winner) == (other.shared, other.standings[0].winner)
    assert [score.validation for score in one.scores()] == [score.validation for score in other.scores()]


def test_the_same_seed_gives_the_same_result():
    first, again, other = (
        contest(daily(), DAILY, "forest", "xgboost", "blend", seed=seed).results() for seed in (1, 1, 2)
    )
    pd.testing.assert_frame_equal(first, again)
    assert not first.forest.equals(other.forest)


def test_a_drifting_plant_is_framed_as_departures_and_a_steady_one_as_levels():
    drifting = daily(300).assign(out=lambda table: table.out * np.exp(np.linspace(0, 3, 300)))
    assert contest(drifting, DAILY, "linear").standings[0].framing.span > 0
    assert contest(daily(300), DAILY, "linear").standings[0].framing.span == 0


def test_concentrations_are_never_negative_but_a_signed_outcome_may_be():
    table = daily().assign(out=lambda table: (table.feed - 6).clip(lower=0), signed=lambda table: table.feed - 8)
    plant = describe({"feed": "input", "out": "outcome", "signed": "outcome"}, step="1d")
    predictor = contest(table[:100], plant).predictor()
    lowest = predictor.predict(table.assign(feed=0.5), 100).groupby("outcome").low.min()
    assert lowest["out"] == 0 > lowest["signed"]


def test_storms_at_new_sites_are_predicted_from_their_inputs():
    rows = contest(storms(), STORMS).predictor().predict(new := storms(seed=1), 0)
    assert np.median(np.abs(rows.prediction.to_numpy() / (2 * new.paved) - 1)) < 0.05
    assert 0.8 < rows.measured.between(rows.low, rows.high).mean() < 0.98


@pytest.mark.filterwarnings("ignore:Solver terminated early")
def test_a_search_keeps_only_settings_from_the_grid_that_help():
    made = contest(daily(), DAILY, "svr", search=60)
    usual = contest(daily(), DAILY, "svr")
    assert made.recipe.settings["svr"].keys() == {"c", "kernel", "gamma"}
    assert made.scores()[1].validation.mae < usual.scores()[1].validation.mae


def test_the_tree_asks_about_the_true_threshold_in_the_columns_units():
    table = daily(300).assign(out=lambda table: np.where(table.dose > 1.5, 5, 20) + table.feed / 100)
    ((_, root),) = contest(table, DAILY, "tree").drawings.trees
    assert root.question in ("dose below 1.49?", "dose below 1.50?")
    assert [branch.answer for branch in root.branches] == ["20.1 mg/L", "5.08 mg/L"]


def test_one_network_serves_every_outcome_and_horizon(tmp_path):
    made = contest(hourly()[:400], HOURLY, "gru")
    assert {standing.winner for standing in made.standings} == {"gru"}
    made.predictor().save(tmp_path)
    loaded = Predictor.load(tmp_path)
    rows = loaded.predict(hourly(), 412).dropna(subset="measured")
    assert list(loaded.learners) == ["gru"]
    assert (rows.prediction - rows.measured).abs().mean() < 0.5 * (rows.naive - rows.measured).abs().mean()


def test_a_sample_of_results_has_the_same_predictions_and_keeps_a_sparse_outcome_whole(forecaster):
    table = hourly()
    table.loc[table.index[::20].symmetric_difference(table.index), "slow"] = np.nan
    every, sample = forecaster.predict(table, 400), forecaster.predict(table, 400, results=30)
    pd.testing.assert_frame_equal(sample, sample[WHERE].merge(every)[list(sample)], rtol=1e-5)
    counts = every.dropna(subset="measured").groupby(["outcome", "horizon"]).size()
    assert sample.groupby(["outcome", "horizon"]).size().equals(counts.clip(upper=30)) and counts.min() < 30
