import json
from datetime import datetime, timedelta
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest

from core.errors import Forbidden, OutfallError
from core.permit.board import line
from core.plant import duration
from core.store.database import now
from core.text import moment
from core.workflows import data as data_module
from core.workflows import permit
from core.workflows.shift import acknowledge, acknowledgement, pin_note, remove_note
from core.workflows.status import log_predictions, notes, plant_status, sensors_in_trouble, status_json, version
from core.workflows.track_record import backtest_record, logged_record, model_health
from core.workflows.training import train
from tests.permit.results import typed
from tests.support import ENGINEER, VIEWER, add_table, describe, make_plant


def hourly(values, ago="0h", **others):
    end = pd.Timestamp(now()).floor("h") - pd.Timedelta(ago)
    return pd.DataFrame({"x": values, **others}, pd.date_range(end=end, periods=len(values), freq="h"), dtype=float)


def calm(hours=300):
    return np.random.default_rng(0).normal(1, 0.05, hours)


def limited(*limits, **keys):
    return describe({"x": {"role": "outcome", "unit": "mg/L", "limits": limits or [{"max": 2}]}}, **keys)


def test_fresh_results_within_limits_are_green(store):
    status = plant_status(make_plant(store, hourly([*calm(), 1.05]), limited(step="1h")))
    assert (status.level, status.headline, status.alerts) == ("ok", "All within limits.", [])
    assert line(status.standings[0], status).limits[0].main == "0.95 mg/L to spare"


@pytest.mark.parametrize("ago", ["5h", "10D", "400D"])
def test_stale_data_is_never_green(store, ago):
    data = make_plant(store, hourly(calm(), ago), limited(step="1h"))
    status, exported = plant_status(data), status_json(data)
    assert status.level == line(status.standings[0], status).level == exported["columns"][0]["level"] == "stale"
    assert ("as of" in status.dateline) == (ago == "400D")


@pytest.mark.parametrize("ago", ["5h", "400D"])
def test_a_simulation_is_shown_as_it_stood_at_its_end_and_never_as_recent(store, ago):
    data = make_plant(store, hourly(calm(), ago), limited({"max": 2, "of": "daily mean"}, step="1h", simulated=True))
    status = plant_status(data)
    shown = line(status.standings[0], status)
    assert (status.level, shown.age) == ("ok", moment(data.last))
    assert moment(data.last) in status.dateline and "today" not in shown.limits[0].main
    assert status_json(data)["columns"][0]["stale"]


@pytest.mark.parametrize(
    ("every", "horizons"), [(1, ["0d", "1h", "6h", "24h"]), (24, ["0d", "24h"]), (96, ["0d", "24h"])]
)
def test_no_forecast_falls_well_short_of_the_next_result(store, monkeypatch, every, horizons):
    data = make_plant(store, hourly(calm(600))[::every], limited(step="1h"))
    rows = [{"time": data.last + duration(h), "horizon": h} for h in ("0d", "1h", "6h", "24h")]
    rows = pd.DataFrame(rows).assign(outcome="x", prediction=1.0, low=0.9, high=1.1, measured=np.nan)
    rows = rows.assign(min=np.nan, max=2.0, chance=0.0)
    monkeypatch.setattr("core.workflows.status._newest_predictions", lambda *_: (rows, ""))
    assert list(plant_status(data).standings[0].forecasts.horizon) == horizons


def test_one_silent_column_is_stale_while_others_arrive(store):
    values = np.r_[calm(280), [np.nan] * 20]
    status = plant_status(make_plant(store, hourly(values, flow=calm()), limited().with_column("flow", role="input")))
    assert status.headline == "No recent result: x."


def test_a_weekly_sample_is_not_stale_after_five_days(store):
    table = pd.DataFrame({"x": calm(20)}, pd.date_range(end=now() - timedelta(5), periods=20, freq="7D"))
    assert plant_status(make_plant(store, table, limited())).level == "ok"


def test_the_age_of_a_result_with_only_a_date_is_in_days(store):
    table = pd.DataFrame({"x": calm(20)}, pd.date_range(end=now().date() - timedelta(1), periods=20))
    status = plant_status(make_plant(store, table, limited()))
    assert line(status.standings[0], status).age == "Yesterday"
    assert "hours" not in status.dateline


def test_a_misdated_reading_does_not_make_old_data_fresh(store):
    table = hourly(calm(), "10D")
    table.loc[pd.Timestamp(now() + timedelta(400))] = 1.0
    status = plant_status(make_plant(store, table, limited()))
    assert status.level == "stale"
    assert "future" in status.dateline


def test_an_exceedance_stays_in_view_for_a_day(store):
    values = calm()
    values[-6] = 3
    status = plant_status(make_plant(store, hourly(values), limited(step="1h")))
    assert status.level == "exceeded"
    assert "was 3.00 mg/L, over the limit of 2 mg/L" in status.alerts[0].text
    later = plant_status(make_plant(store, hourly([*values, *calm(30)]), limited(step="1h"), "Later"))
    assert later.level == "ok"
    assert line(later.standings[0], later).remarks == ["Outside the limit in the last 30 days: 1 sample."]


def test_a_missed_target_and_a_month_that_can_recover_are_warnings(store):
    table = pd.DataFrame({"x": calm(41)}, pd.date_range("2024-03-01", periods=41))
    plant = limited({"max": 0.9, "of": "monthly mean"}, {"max": 0.5, "kind": "target"})
    status = plant_status(make_plant(store, table, plant))
    assert [alert.level for alert in status.alerts] == ["warning", "warning"]
    assert "20 remaining sampling days may average at most" in status.alerts[0].text


def test_one_high_day_is_no_warning_but_a_run_of_them_is(store):
    def status(high_days):
        values = np.r_[calm(121), np.full(high_days, 1.6)]
        table = pd.DataFrame({"x": values}, pd.date_range("2024-01-01", periods=len(values)))
        return plant_status(make_plant(store, table, limited({"max": 1.5, "of": "monthly mean"}), f"{high_days} days"))

    early, late = status(1), status(25)
    assert not early.alerts and early.headline == "The last results were within limits, or on course to be."
    assert "over (1 day so far" in line(early.standings[0], early).limits[0].main
    assert late.level == "warning" and late.reason.startswith("The month's mean so far is 1.60")


def test_last_months_exceedance_is_still_mentioned(store):
    table = pd.DataFrame({"x": np.r_[calm(31) * 3, calm(10)]}, pd.date_range("2024-03-01", periods=41))
    status = plant_status(make_plant(store, table, limited({"max": 2, "of": "monthly mean"})))
    assert line(status.standings[0], status).remarks[-1] == "The month before was outside the limit."


def test_a_day_that_is_over_so_far_is_exceeded_only_if_no_more_results_are_due(store):
    plant, midnight = limited({"max": 2, "of": "daily mean"}), pd.Timestamp(now()).normalize()
    for pace, level in (("h", "warning"), ("D", "exceeded")):
        table = pd.DataFrame({"x": [*calm(), 2.5]}, pd.date_range(end=midnight, periods=301, freq=pace))
        assert plant_status(make_plant(store, table, plant, pace)).level == level


def test_an_unread_latest_result_is_shown_as_typed(store):
    cells = {now() - timedelta(1): 1, now(): "TNTC"}
    status = plant_status(make_plant(store, typed(x=cells), limited()))
    assert (status.level, line(status.standings[0], status).value) == ("check data", "TNTC")


def test_a_load_without_recent_flow_is_not_green(store):
    plant = limited({"max": 99, "of": "daily load"}).with_column("q", role="input", means="flow", unit="m3/d")
    status = plant_status(make_plant(store, hourly(calm(), q=np.r_[calm(200), [np.nan] * 100]), plant))
    assert status.level == "check data"


def test_no_limits_and_no_dates_still_give_a_status(store):
    bare = plant_status(make_plant(store, hourly(calm()), describe({"x": "outcome"})))
    assert (bare.level, bare.headline) == ("no limit", "No limit is in force, so nothing is judged.")
    undated = make_plant(store, pd.DataFrame({"x": [1.0, 1.1, 3]}), limited(), "Undated")
    assert plant_status(undated).level == "exceeded"
    assert json.loads(json.dumps(status_json(undated), allow_nan=False))["columns"][0]["latest"]["value"] == 3


def test_a_stuck_sensor_is_in_trouble_and_never_green(store):
    data = make_plant(store, hourly([*calm(600), *[1.02] * 60]), limited(step="1h"))
    assert "Stuck" in sensors_in_trouble(data)[0]
    assert plant_status(data).level == "check data"


def test_only_a_recent_window_is_read(store, monkeypatch):
    data = make_plant(store, hourly(calm(10 * 8760), **{f"tag {n}": calm(10 * 8760) + n for n in range(9)}), limited())
    asked, read = [], data_module.read_readings
    monkeypatch.setattr(data_module, "read_readings", lambda *given: asked.append(given[2]) or read(*given))
    assert plant_status(data).level == "ok"
    assert asked and all(since and now() - since < timedelta(5 * 365) for since in asked)
    assert now() - permit.recent_start(data) < timedelta(365)


def test_an_acknowledgement_lasts_for_one_run_of_exceedances(store):
    table = hourly([*calm(), 3, 3.1, 1, 3.2])
    data = make_plant(store, table[:-3], limited(step="1h"))
    alert = plant_status(data).alerts[0]
    with pytest.raises(Forbidden):
        acknowledge(store, VIEWER, data.plant_id, alert)
    before = version(store)
    acknowledge(store, ENGINEER, data.plant_id, alert)
    assert version(store) != before
    for rows, seen in ((table[-3:-2], True), (table[-2:], False)):
        data = add_table(store, data.plant_id, rows)
        status = plant_status(data)
        assert (status.level, bool(acknowledgement(data, status.alerts[0]))) == ("exceeded", seen)


def test_notes_are_kept_and_removed(store):
    data = make_plant(store, hourly(calm()), limited())
    with pytest.raises(OutfallError, match="Write a note"):
        pin_note(store, ENGINEER, data.plant_id, "x", datetime(2024, 1, 1), " ")
    note = pin_note(store, ENGINEER, data.plant_id, "x", datetime(2024, 1, 1), "<b>Pump</b> off")
    assert [entry.value.text for entry in notes(data)] == ["<b>Pump</b> off"]
    remove_note(store, ENGINEER, data.plant_id, note.id)
    assert notes(data) == []


def test_forecasts_follow_a_provisional_run_as_its_model_changes(store, monkeypatch):
    data = make_plant(store, hourly(calm()), limited(step="1h"))
    for folder in ("first", "second"):
        run = SimpleNamespace(id=1, value=SimpleNamespace(folder=folder))
        monkeypatch.setattr("core.workflows.status.in_service", lambda data, run=run: run)
        monkeypatch.setattr("core.workflows.status.predictions", Mock(side_effect=OutfallError(folder)))
        status = plant_status(data)
        assert (status.model_fault, status.level) == (folder, "ok")


def test_a_forecast_warns_is_logged_and_is_scored_when_its_result_arrives(store):
    load = np.random.default_rng(1).uniform(0, 1, 500)
    load[-2:] = 0.99, 0.99
    table = hourly(np.r_[1, 1 + load[:-1]] + calm(500) - 1, load=load)  # x follows the load an hour later
    plant = limited({"max": 1.8}, step="1h", horizons=["1h"]).with_column("load", role="input")
    data = make_plant(store, table[:-1], plant)
    train(store, ENGINEER, data.plant_id, lambda fraction, message: None, models=["linear"])
    (warning,) = [alert for alert in plant_status(data).alerts if "forecast" in alert.key]
    assert "chance of being over 1.8 mg/L" in warning.text
    log_predictions(data)
    log_predictions(data)
    assert logged_record(data, "x") is None
    data = add_table(store, data.plant_id, table[-1:])
    logged = logged_record(data, "x").table.iloc[0]
    assert (logged.predictions, logged.hits, logged.misses) == (1, 1, 0)
    ours, last_value = backtest_record(data, "x").table.brier
    assert ours < last_value / 3
    assert model_health(data).slips == []


def test_model_health_without_any_recent_result_judges_none(store, monkeypatch):
    monkeypatch.setattr("core.workflows.training.fit_responses", lambda *given: None)
    table = hourly(np.r_[calm(300), [np.nan] * 400], load=calm(700))
    data = make_plant(store, table[:300], limited(step="1h", horizons=["1h"]).with_column("load", role="input"))
    train(store, ENGINEER, data.plant_id, lambda fraction, message: None, models=["linear"])
    health = model_health(add_table(store, data.plant_id, table[300:]))
    assert health.skill.empty and not health.slips
