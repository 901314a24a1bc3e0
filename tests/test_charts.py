import numpy as np
import pandas as pd

from core.charts.curves import importance_chart
from core.charts.status import recent_trend
from core.charts.trends import trend
from core.workflows.status import plant_status
from tests.support import describe, make_plant
from tests.workflows.test_status import limited


def test_limits_are_named_in_the_legend_and_not_over_the_readings():
    plant = limited({"min": 6, "max": 9}, {"max": 8, "of": "monthly mean", "kind": "target"})
    chart = trend(pd.Series([7.0, 8.0]), plant, "x")
    named = [shape.name for shape in chart.layout.shapes if shape.showlegend]
    assert named == ["Limit: each sample 6 to 9 mg/L", "Target: monthly mean at most 8 mg/L"]
    assert [shape.y0 for shape in chart.layout.shapes] == [9, 6, 8]
    assert chart.layout.showlegend and not any(label.text.strip() for label in chart.layout.annotations)


def test_a_trend_under_a_monthly_limit_shows_the_means_of_whole_months(store):
    days = pd.date_range("2024-02-20", "2024-04-30")
    table = pd.DataFrame({"x": days.month + np.where(days.day == 5, 3.1, 0)}, days)
    status = plant_status(make_plant(store, table, limited({"max": 5, "of": "monthly mean"})))
    (standing,) = status.standings
    (means,) = recent_trend(standing, standing.values, status.plant).select_traces({"name": "Monthly mean"})
    np.testing.assert_allclose(means.y[::3], [3 + 3.1 / 31, 4 + 3.1 / 30])


def test_bars_of_levers_far_apart_do_not_cover_those_between():
    plant = describe({"a": "lever", "b": "input", "c": "input", "d": "lever", "x": "outcome"})
    chart = importance_chart(pd.Series({"a": 4, "b": 3, "c": 2, "d": 1}), plant, "x")
    assert [bars.width < 1 for bars in chart.data] == [True, True]
