from datetime import timedelta

import numpy as np
import pandas as pd
import pytest

from core.permit.health import input_drift, recent_skill, slips
from core.permit.track import record_text, track_record
from tests.support import describe


def test_hits_misses_false_alarms_and_lead_time_by_hand():
    measured = pd.Series([0, 0, 0, 2, 2, 2, 0, 0, 0, 2, 0, 0.0])
    rows = pd.DataFrame(
        {
            "time": pd.date_range("2024-01-01", periods=12, freq="h"),
            "horizon": "2h",
            "chance": [0, 0, 0, 0.1, 0.9, 0.9, 0.5, 0, 0, 0.2, 0, 0],
            "min": np.nan,
            "max": 1.0,
            "measured": measured,
            "naive": measured.shift(2, fill_value=0),
        }
    )
    record = track_record(rows)
    counts = record[["hits", "misses", "false_alarms", "episodes", "foreseen"]].to_numpy().tolist()
    assert counts == [[2, 2, 1, 2, 1], [1, 3, 3, 2, 0]]
    assert record.lead[0] == timedelta(hours=1)  # given at 02:00 about 04:00; the episode began at 03:00
    assert record.brier[1] == pytest.approx(6 / 12)
    assert record_text(record).startswith("warnings 2 hours ahead caught 2 of 4 results outside the limit, with 1 f")


def health(error, shift=0.0):
    measured = np.sin(np.arange(50))
    guess = measured + error
    rows = pd.DataFrame({"outcome": "x", "horizon": "1h", "measured": measured, "naive": measured + 0.5})
    rows = rows.assign(prediction=guess, low=guess - 0.4, high=guess + 0.4)
    inputs = pd.DataFrame({"flow": measured, "air": measured})
    drift = input_drift(inputs, inputs.assign(flow=measured + shift))
    return slips(recent_skill(rows), drift, describe({"x": "outcome", "flow": "input", "air": "lever"}))


def test_a_healthy_model_has_no_slips():
    assert health(0.1) == []


def test_each_kind_of_slip_is_named():
    assert health(1.0, shift=5) == [
        "Its errors on x 1 hour ahead are 100% larger than by repeating the last result.",
        "Its 90% intervals for x held only 0% of results.",
        "It has little experience of the present flow.",
    ]
    assert health(0.1, shift=np.nan) == ["It no longer gets flow."]
