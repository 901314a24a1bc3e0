from datetime import timedelta

import pytest

from core.text import length_text, listed, number, percent, quantity, some_of


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.7149, "0.715"), (4, "4.00"), (9.996, "10.0"), (12345.6, "12,346"), (-0.00001234, "-0.0000123"), (0, "0")],
)
def test_numbers_keep_three_figures(value, text):
    assert number(value) == text


def test_a_missing_quantity_has_no_unit():
    assert quantity(float("nan"), "mg/L") == "–"


def test_a_near_certainty_does_not_read_as_certain():
    assert [percent(share) for share in (0, 0.002, 0.5, 0.998, 1)] == ["0%", "under 1%", "50%", "over 99%", "100%"]


def test_lists():
    assert [listed(items) for items in ("", "a", "ab", "abc")] == ["", "a", "a and b", "a, b and c"]


@pytest.mark.parametrize(
    ("hours", "text"),
    [(0, "0 minutes"), (1, "1 hour"), (1.5, "90 minutes"), (24, "1 day"), (-36, "36 hours"), (24 * 1000, "2 years")],
)
def test_a_length_of_time_has_the_longest_unit_that_suits_it(hours, text):
    assert length_text(timedelta(hours=hours)) == text


def test_a_long_list_is_cut_but_never_for_one_item():
    assert [some_of(items, 3) for items in ("abc", "abcd")] == ["a, b and c", "a, b and 2 others"]
