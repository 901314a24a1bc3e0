import numpy as np
import pandas as pd
import pytest

from core.models.clock import Cell, pattern_hours
from core.models.design import fit_design
from core.models.pattern.clues import REACH
from core.models.pattern.forecast import WEIGHTS, pattern
from core.models.pattern.pretraining import pretrain
from core.models.pattern.simulated import simulate
from tests.models.plants import contest
from tests.support import describe

HOURS = np.arange(24 * 40)
DAILY_WAVE = 5 + np.sin(2 * np.pi * HOURS / 24)
LATE = HOURS[24 * 25 :]


def forecast(values, ahead=6, rows=LATE, per_hour=1):
    return pattern(values, per_hour, ahead, rows).forecast


def skill(values, ahead):
    """The error over that of the last reading."""
    last = pd.Series(values).ffill().to_numpy()[LATE - ahead]
    return np.nanmean(np.abs(forecast(values, ahead) - values[LATE])) / np.nanmean(np.abs(last - values[LATE]))


def noise(size, seed=0):
    return np.random.default_rng(seed).normal(0, size, len(HOURS))


def test_it_follows_a_daily_shape_and_a_weekly_one():
    assert skill(DAILY_WAVE + noise(0.02), 6) < 0.1
    assert skill(DAILY_WAVE - 2.0 * (HOURS // 24 % 7 >= 5) + noise(0.02), 24) < 0.5


def test_it_invents_no_pattern_in_a_random_walk():
    assert np.mean([skill(noise(1, seed).cumsum(), 6) for seed in range(5)]) < 1.04


def test_it_beats_the_last_reading_on_instruments_that_it_has_not_seen():
    random = np.random.default_rng(12345)
    assert np.median([skill(simulate(random, len(HOURS)), 6) for _ in range(20)]) < 0.8


def test_the_unit_makes_no_difference_and_a_constant_stays_one():
    values = DAILY_WAVE + noise(0.2)
    assert forecast(1000 * values + 3000) == pytest.approx(1000 * forecast(values) + 3000, rel=1e-3)
    assert forecast(0 * values + 7.2) == pytest.approx(7.2, rel=1e-4)
    assert forecast(0 * values) == pytest.approx(0, abs=1e-9)


def test_a_false_reading_before_a_gap_is_not_carried_on():
    values = DAILY_WAVE + noise(0.02)
    values[700], values[701:720] = 0.5, np.nan
    assert np.abs(forecast(values, rows=np.arange(708, 720)) - DAILY_WAVE[708:720]).mean() < 1.5  # carried on: 4.5


def test_it_reads_nothing_after_its_origin_or_before_its_reach():
    values = simulate(np.random.default_rng(3), 4 * REACH + 500)  # taken as four readings an hour
    row = np.array([len(values) - 50])
    changed, origin = values.copy(), row[0] - 4 * 48
    changed[origin + 1 :], changed[: origin - 4 * REACH] = 99, -99
    assert forecast(changed, 48, row, 4) == pytest.approx(forecast(values, 48, row, 4), rel=1e-5)


@pytest.mark.parametrize(
    ("step", "horizon", "every", "hours"),
    [
        ("1h", "6h", 1, 6),
        ("1h", "0h", 1, 1),
        ("15min", "90min", 1, 2),
        ("15min", "6h", 4, 6),
        ("15min", "15min", 1, 0),
        ("1h", "3d", 1, 0),
        ("1h", "6h", 8, 0),
        ("1min", "6h", 1, 0),
        ("1d", "1d", 1, 0),
    ],
)
def test_which_cells_have_one(step, horizon, every, hours):
    plant = describe({"out": "outcome"}, step=step, horizons=[horizon])
    table = pd.DataFrame({"out": np.where(HOURS % every, np.nan, DAILY_WAVE)})
    assert pattern_hours(fit_design(table, plant), Cell("out", horizon)) == hours


def test_a_blend_follows_a_routine_that_training_never_saw():
    plant = describe({"out": "outcome"}, step="1h", horizons=["6h"])
    out = np.where(HOURS < 24 * 25, DAILY_WAVE, 9 + 2 * np.cos(4 * np.pi * HOURS / 24)) + noise(0.05)
    table = pd.DataFrame({"out": out}, pd.date_range("2024-01-01", periods=len(out), freq="h", name="time", unit="us"))
    rows = contest(table[: 24 * 25], plant).predictor().predict(table, 24 * 31)
    assert (rows.prediction - rows.measured).abs().mean() < 0.1 * (rows.naive - rows.measured).abs().mean()


@pytest.mark.slow
def test_pretraining_makes_weights_of_the_shape_that_is_shipped():
    with np.load(WEIGHTS) as shipped:
        assert [layer.shape for layer in pretrain(rounds=2, epochs=1)] == [layer.shape for layer in shipped.values()]
