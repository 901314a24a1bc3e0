import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from core.models.blend import blended, stack
from core.models.clock import Clock, Hindsight
from core.models.design import Channel
from core.models.intervals import LEVELS, QUANTILES, calibrate, chance_above, quantiles

SIGNED = Channel(pace=1, median=0, low=-9, high=9, offset=None)


def each_step(count, age=1):
    return Hindsight(Clock(1, 1, 1, 400), np.arange(count), np.ones(count, bool), np.broadcast_to(age, count))


def test_intervals_keep_their_coverage_when_the_errors_triple():
    measured = np.random.default_rng(0).normal(size=3000) * np.repeat([1, 3], 1500)
    predicted, known = np.zeros(3000), each_step(3000)
    calibration = calibrate(predicted, measured, np.arange(3000) < 1500, known, SIGNED, False, needs_past=False)
    band = quantiles(predicted, measured, calibration, known, SIGNED)
    inside = (band.low <= measured) & (measured <= band.high)
    assert inside[:1500].mean() == pytest.approx(0.9, abs=0.01)
    assert inside[1500:].mean() > 0.83  # a fixed width would hold 42%


def test_intervals_widen_while_no_result_arrives():
    measured = np.random.default_rng(0).normal(size=500).cumsum()
    predicted, every = np.append(0, measured[:-1]), np.ones(500, bool)
    calibration = calibrate(predicted, measured, every, each_step(500), SIGNED, False, needs_past=True)
    fresh, stale = (quantiles(predicted, measured, calibration, each_step(500, age), SIGNED) for age in (1, 27))
    assert ((stale.high - stale.low) / (fresh.high - fresh.low)).median() == pytest.approx(3)


def test_the_chance_above_follows_the_distribution():
    rows = pd.DataFrame([norm.ppf(LEVELS)] * 5, columns=QUANTILES)
    values = np.array([-3, -1, 0, 1.5, 3])
    assert list(chance_above(rows, values)) == pytest.approx(norm.sf(values), abs=0.01)
    assert list(chance_above(rows * 0, values).round()) == [1, 1, 0, 0, 0]


def test_a_blend_drops_a_useless_member_and_follows_a_change():
    random = np.random.default_rng(0)
    errors = random.normal(size=(2000, 3)) * [1, 1, 20]
    weights, usual = stack(errors[:1000], np.zeros(3))
    assert list(weights) == pytest.approx([0.5, 0.5, 0], abs=0.06)
    errors[1000:, 0] += 6
    result = blended(errors[:, :2], np.zeros(2000), weights[:2], usual[:2], each_step(2000))
    assert np.abs(result[:1000]).mean() < 0.8 * usual.min()
    assert np.abs(result[1100:]).mean() < 1.1 * usual[1]


@pytest.mark.parametrize(("rows", "kept"), [(10, 0.4), (10_000, 0)])
def test_a_head_start_lasts_until_the_errors_speak_against_it(rows, kept):
    random = np.random.default_rng(0)
    errors = random.normal(size=(rows, 1)) + random.normal(size=(rows, 3)) * [0.1, 0.1, 0.5]
    earned, given = (stack(errors, np.array([0, 0, share]))[0] for share in (0, 0.4))
    assert given == pytest.approx((1 - kept) * earned + [0, 0, kept], abs=0.06)
