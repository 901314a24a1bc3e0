import numpy as np
import pytest
from scipy.stats import gamma

from core.demo.simulation import wander
from core.scenarios.tolerance import independent_count, tolerance_limits


def test_ten_periods_get_the_published_tolerance_factor():
    figures = np.linspace(-1, 1, 10)[:, None]
    low, high = tolerance_limits(figures / figures.std(ddof=1), 0.95, 10)
    assert (low.item(), high.item()) == pytest.approx((-2.568, 2.568), abs=0.001)


@pytest.mark.parametrize("periods", [4, 24, 400])
@pytest.mark.parametrize("share", [0.8, 0.95])
def test_nine_skewed_records_in_ten_give_bounds_that_hold(periods, share):
    records = np.random.default_rng(0).gamma(4, size=(periods, 2000))
    low, high = tolerance_limits(records, share, periods)
    for kept in (gamma.cdf(high, 4), gamma.sf(low, 4)):
        assert 0.87 <= np.mean(kept >= share) <= 0.96


def test_long_upsets_under_lab_noise_count_as_few_periods():
    random = np.random.default_rng(0)
    noise = random.normal(size=20_000)
    assert independent_count(noise) == pytest.approx(20_000, rel=0.05)
    assert independent_count(noise + wander(random, 20_000, 20)) == pytest.approx(20_000 / 20.5, rel=0.3)
