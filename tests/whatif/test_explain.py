import numpy as np
import pandas as pd
import pytest

from core.explain.contributions import choose_background, contributions
from core.explain.curves import explain, fit_curve, importance
from core.explain.shapes import shape_of, shape_text, well_known
from core.models.families import FAMILIES
from tests.whatif.plants import dosing, example_tower, fit


@pytest.mark.parametrize("columns", [1, 2, 7, 20])
def test_shap_values_match_the_worked_answer_with_lags_masked_together(columns):
    random = np.random.default_rng(0)
    rows, background = random.normal(size=(5, 3, columns)), np.zeros((1, 3, columns))
    slopes = random.normal(size=columns)

    def predict(history):
        sums = history.sum(axis=1)
        return 10 + sums @ slopes + sums[:, 0] * sums[:, -1]

    expected = rows.sum(axis=1) * slopes
    np.add.at(expected, (slice(None), [0, -1]), (rows.sum(axis=1)[:, [0]] * rows.sum(axis=1)[:, [-1]]) / 2)
    found = contributions(predict, rows, background, np.arange(columns))
    assert found.usual == 10
    np.testing.assert_allclose(found.values, expected, atol=1e-8 if columns < 20 else 0.03 * np.abs(expected).max())


@pytest.mark.parametrize(
    "family", [pytest.param(name, marks=[pytest.mark.slow] * each.network) for name, each in FAMILIES.items()]
)
def test_contributions_add_up_to_the_prediction_in_every_family(family):
    table, plant = dosing(60)
    model = fit(table, plant, family)
    history, predict = model.histories(table, np.arange(60)), model.responses["out"].predict
    found = contributions(predict, history[-5:], choose_background(history, 0), model.layout.owners)
    np.testing.assert_allclose(found.usual + found.values.sum(axis=1), predict(history[-5:]), rtol=1e-5)


def test_on_the_example_tower_ph_falls_and_cycles_rise_and_level_off():
    simulated, model = example_tower()
    found = explain(model, simulated.table)

    def shape(column):
        curve, points = (t[(t.outcome == "blowdown_tp") & (t.column == column)] for t in (found.curves, found.points))
        assert (curve.low < curve.effect).all() and (curve.effect < curve.high).all()
        return shape_of(well_known(curve, points.value))

    assert not shape("ph").rises and shape("ph").kind != "unclear"
    assert (shape("cycles").kind, shape("cycles").rises) == ("levels off", True)
    assert 4 < shape("cycles").at < 5.5
    assert set(importance(found.points, "blowdown_tp").index[:3]) == {"makeup_tp", "cycles", "ph"}


def test_points_beyond_three_deviations_do_not_bend_the_curve():
    values = np.r_[np.linspace(0, 1, 60), 30]
    curve = fit_curve(values, np.r_[2 * values[:-1], -100])
    assert curve.value.max() == 1
    np.testing.assert_allclose(curve.effect, 2 * curve.value, atol=0.01)


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (lambda x: -x, ("steady", False, None)),
        (lambda x: np.minimum(x, 6), ("levels off", True, 6)),
        (lambda x: np.maximum(x, 4), ("sets in", True, 4)),
        (lambda x: (x - 5) ** 2, ("turns", False, 5)),
        (lambda x: -x - 2 * np.minimum(x, 2), ("slows", False, 2)),
        (lambda x: x + 2 * np.maximum(x, 5), ("steepens", True, 5)),
        (lambda x: np.minimum(x, 6) / 10, ("steady", True, None)),  # a straight line fits in the band
        (lambda x: x / 2 + 2 * np.sin(1.9 * x), ("uneven", True, None)),
        (lambda x: x / 100, ("unclear", False, None)),
    ],
)
def test_shapes(function, expected):
    shape = shape_of(curve_of(function))
    assert (shape.kind, shape.rises, shape.at) == expected


def curve_of(function, points=41):
    x = np.linspace(0, 10, points)
    return pd.DataFrame({"value": x, "effect": function(x), "low": function(x) - 0.2, "high": function(x) + 0.2})


def test_a_lever_with_three_settings_can_turn():
    assert shape_of(curve_of(lambda x: (x - 5) ** 2, 3)).kind == "turns"


def test_a_steep_start_does_not_make_the_rest_level():
    assert shape_of(curve_of(lambda x: -x - 4 * np.minimum(x, 2))).kind == "slows"


def test_a_curve_that_is_tiny_beside_the_outcomes_own_scatter_gets_no_shape():
    curve, plant = curve_of(lambda x: np.maximum(x, 4)), dosing()[1]
    assert "changes little until dose is near 4.0" in shape_text(curve, curve, plant, "dose", "out", spread=5)
    assert "no clear effect" in shape_text(curve, curve, plant, "dose", "out", spread=500)
