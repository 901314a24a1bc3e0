import numpy as np
import pandas as pd
import pytest

from core.models.cases import Framing
from core.models.design import fit_design, lag
from core.models.features import WINDOW, Known
from core.models.folds import forward_folds, site_folds
from core.models.recent import recent_mean
from core.models.recipe import Recipe
from core.models.study import prepare
from tests.models.plants import HOURLY, hourly, storms
from tests.support import describe


def test_a_recent_mean_weighs_by_age_and_forgets():
    means = recent_mean(np.array([8.0, np.nan, 2.0, *[np.nan] * 9]), span=3)  # each row back weighs half
    assert means[:3] == pytest.approx([8, 8, (2 + 8 / 4) / 1.25])
    assert means[9:11] == pytest.approx([2, 2])
    assert np.isnan(means[11])


@pytest.mark.parametrize(
    ("name", "horizon", "rows"),
    [("feed", "0h", 0), ("lab", "0h", 3), ("out", "0h", 1), ("slow", "0h", 2), ("out", "12h", 12), ("lab", "12h", 15)],
)
def test_lags_follow_the_horizon_and_the_delay(name, horizon, rows):
    assert lag(HOURLY, name, horizon) == rows


def test_a_column_worked_out_from_the_outcome_is_no_earlier_than_it():
    columns = {
        "feed": "input",
        "out": "outcome",
        "removal": {"role": "state", "formula": "1 - out / feed"},
        "grams": {"role": "state", "restates": "out"},
    }
    plant = describe(columns, step="1d")
    assert [lag(plant, name, "0d") for name in columns] == [0, 1, 1, 1]


def test_cases_and_windows_hold_what_was_known():
    table = hourly().assign(lab=np.arange(500.0), out=1000 + np.arange(500.0))
    known = Known(table, design := fit_design(table, HOURLY), "12h", np.array([300]))
    cases = known.cases("out", Framing(log=False, span=1, lean=False))
    assert cases.anchor == [1288]
    assert cases.features["out", "same time a day before"].item() == -12
    window = known.window(log=False, departures=False)[0, :, list(design.channels).index("lab")]
    assert list(window) == list(range(286 - WINDOW, 286))


def test_forward_folds_learn_only_from_before_what_they_score():
    folds = forward_folds(np.arange(100), np.ones(100, bool))
    assert [(fold.learn.sum(), fold.score.sum()) for fold in folds] == [(35, 17), (52, 16), (68, 17), (85, 15)]
    study = prepare(hourly(), HOURLY, Recipe())
    for cell in study.cells:
        for fold in study.folds_of(cell):
            gap = study.rows[fold.score].min() - study.rows[fold.learn].max()
            assert gap >= lag(HOURLY, cell.outcome, cell.horizon)


def test_no_site_is_on_both_sides_and_the_test_sites_teach_no_fold():
    sites = storms().site
    *validation, test = site_folds(sites, seed=0)
    for fold in (*validation, test):
        assert set(sites[fold.learn]).isdisjoint({*sites[fold.score], *sites[test.score]})
    assert (sum(fold.score for fold in (*validation, test)) == 1).all()


def test_a_long_record_gives_a_bounded_study_that_keeps_the_rare_results():
    table = hourly(60_000)
    table["slow"] = table.slow.where(np.arange(len(table)) % 168 == 0)
    study = prepare(table, HOURLY, Recipe())
    assert len(study.rows) < 10_000
    assert pd.notna(study.table.slow.iloc[study.rows]).sum() == table.slow.count()
