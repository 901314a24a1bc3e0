from datetime import date

import numpy as np
import pandas as pd
import pytest

from core.permit.outlook import outlook
from core.permit.outlook_words import outlook_text
from core.permit.periods import Term
from core.plant import Frequency, Limit


def ahead(values, start="2024-04-01", freq="D", **limit):
    daily = pd.Series(values, pd.date_range(start, periods=len(values), freq=freq), float)
    term = Term("x", Limit(**{"of": "monthly mean"} | limit), date.min, date.max)
    return outlook(daily, term, daily.index[-1].date())


def test_the_room_left_ends_the_month_exactly_on_its_limit():
    found = ahead([1.2] * 10, max=1)
    assert (found.so_far, found.days, found.remaining) == (pytest.approx(1.2), 10, 20)
    assert found.room == pytest.approx(0.9)
    assert "20 remaining sampling days may average at most 0.900 mg/L" in outlook_text(found, "mg/L")


def test_the_room_is_rounded_towards_keeping_the_limit():
    assert "at most 0.666" in outlook_text(ahead([4 / 3] * 15, max=1), "")
    assert "at least 1.34" in outlook_text(ahead([2 / 3] * 15, min=1), "")


def test_weekly_sampling_leaves_only_a_few_samples():
    found = ahead([2, 2, 2], freq="7D", max=3)  # 1, 8 and 15 April; 22 and 29 are to come
    assert (found.remaining, found.room, found.chance) == (2, 4.5, None)


def test_the_permits_frequency_sets_the_samples_to_come():
    assert ahead([2], max=3, frequency=Frequency(per="day")).remaining == 29


def test_a_geometric_mean_has_geometric_room():
    assert ahead([400] * 15, max=200, of="monthly geometric mean").room == pytest.approx(100)


def test_a_month_past_saving_and_a_finished_month_say_so():
    lost = ahead([9] * 20, max=1)
    assert lost.chance == 1
    assert "would not bring the month back" in outlook_text(lost, "")
    assert "No more sampling days" in outlook_text(ahead([1] * 30, max=2), "")


@pytest.mark.slow
def test_chances_come_true_as_often_as_they_say():
    random = np.random.default_rng(0)
    stated, happened = [], []
    for _ in range(700):
        noise = pd.Series(random.normal(0, 0.9, 121)).ewm(alpha=0.3).mean()
        values = np.exp(noise).to_numpy()  # 1 January to 30 April
        stated.append(ahead(values[: random.integers(95, 118)], "2024-01-01", max=1.15).chance)
        happened.append(values[91:].mean() > 1.15)
    stated, happened = np.array(stated), np.array(happened)
    for low, high in ((0, 0.2), (0.2, 0.7), (0.7, 1)):
        among = (stated >= low) & (stated <= high)
        assert happened[among].mean() == pytest.approx(stated[among].mean(), abs=0.12)
