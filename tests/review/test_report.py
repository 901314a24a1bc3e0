import io
from datetime import date, datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest

from core.review import render
from core.review.period import Period
from core.store.reviews import read_report
from core.workflows.data import snapshot
from core.workflows.review import issue_report, issued_reports, month_period, review
from core.workflows.rulings import exclude_period
from tests.support import ENGINEER, add_table, cli, describe, make_plant

MARCH = Period(date(2024, 3, 1), date(2024, 3, 31))
MONTHLY, EACH = {"max": 1, "of": "monthly mean"}, {"max": 2}
TYPED = "=<script>alert(1)</script>"


def works(store, limits, changes=(), label="TP", name="Works"):
    """TP near 0.5 mg/L in February and 0.6 in March."""
    days = pd.date_range("2024-02-01", "2024-04-03")
    tp = pd.Series(np.where(days.month == 2, 0.5, 0.6) + np.resize([0.02, -0.02, 0.01, -0.01], len(days)), days)
    tp.update(pd.Series({pd.Timestamp(day): value for day, value in dict(changes).items()}, dtype=float))
    plant = describe({"tp": {"role": "outcome", "label": label, "unit": "mg/L", "limits": limits}}, step="1d")
    return make_plant(store, tp.to_frame("tp"), plant, name)


def table(report, title):
    return next(found.rows for found in report.tables if found.title == title)


@pytest.mark.parametrize(
    ("limits", "changes", "tone", "text"),
    [
        ([MONTHLY, EACH], {}, "success", "In compliance in March 2024"),
        ([MONTHLY, EACH], {"2024-03-31": 2.5}, "error", "Out of compliance in March 2024: 1 exceedance, in TP."),
        ([MONTHLY, EACH], {"2024-04-01": 2.5}, "success", "In compliance"),
        ([MONTHLY, {"max": 0.1, "kind": "target"}], {}, "success", "In compliance"),
        ([MONTHLY | {"frequency": {"samples": 2, "per": "day"}}], {}, "warning", "results are missing for TP"),
        ([], {}, "info", "no permit limit was in force"),
    ],
)
def test_the_verdict(store, limits, changes, tone, text):
    verdict = review(works(store, limits, changes), MARCH).verdict
    assert verdict.tone == tone
    assert text in verdict.text


def test_a_month_without_results_is_never_in_compliance(store):
    verdict = review(works(store, [MONTHLY]), Period(date(2024, 6, 1), date(2024, 6, 30))).verdict
    assert (verdict.tone, "nothing that is limited was measured" in verdict.text) == ("warning", True)


def test_the_first_page_has_the_exceedance_the_change_and_what_is_missing(store):
    report = review(works(store, [EACH], {"2024-03-10": 3.7}), MARCH)
    assert report.summary[0].lines[0].startswith("TP, sample: 3.70 mg/L against a limit of 2 mg/L (10 Mar 2024).")
    change = table(report, "Change from February 2024").iloc[0]
    assert (change["Mean"], change["Mean before"]) == pytest.approx((0.7, 0.5), abs=0.002)
    html = render.to_html(report).decode()
    assert "No model has been trained yet" in html
    assert "No column is a lever or an input yet" in html


def test_an_exclusion_is_shown_with_its_reason_and_typed_text_stays_text(store):
    data = works(store, [EACH], {"2024-03-10": 3.7}, label=TYPED, name=TYPED)
    exclude_period(store, ENGINEER, data.plant_id, ["tp"], datetime(2024, 3, 10), datetime(2024, 3, 10), TYPED)
    report = review(snapshot(store, data.plant_id), MARCH)
    assert table(report, "Exclusions").values.tolist() == [[TYPED, "10 Mar 2024", TYPED, "engineer"]]
    assert b"<script>alert" not in render.to_html(report)
    reason = openpyxl.load_workbook(io.BytesIO(render.to_workbook(report)))["Exclusions"]["C2"]
    assert (reason.value, reason.data_type) == (TYPED, "s")


def test_an_issued_report_is_unchanged_by_a_later_import(store):
    data = works(store, [EACH])
    first = read_report(store, issue_report(store, ENGINEER, data.plant_id, MARCH).value, "html")
    later = add_table(store, data.plant_id, pd.DataFrame({"tp": [9.0]}, pd.to_datetime(["2024-03-05"])))
    assert review(later, MARCH).verdict.tone == "error"
    assert read_report(store, issued_reports(later)[0].value, "html") == first
    assert b"In compliance in March 2024" in first


def test_undated_samples_are_reviewed_all_at_once(store):
    samples = pd.DataFrame({"tp": [1.1, 2.4, 1.3]}, pd.Index([1, 2, 3], name="sample"))
    data = make_plant(store, samples, describe({"tp": {"role": "outcome", "limits": [EACH]}}))
    assert "(Sample 2)" in review(data, month_period(data)).summary[0].lines[0]


def test_the_command_writes_the_last_whole_month(store, tmp_path):
    works(store, [MONTHLY])
    assert cli("report", "Works", "--out", tmp_path / "review.html").exit_code == 0
    assert "<h1>Works: review of March 2024</h1>" in (tmp_path / "review.html").read_text("utf-8")


def test_the_previous_period_is_as_long():
    assert MARCH.previous == Period(date(2024, 2, 1), date(2024, 2, 29))
    assert Period(date(2024, 1, 1), date(2024, 12, 31)).previous == Period(date(2023, 1, 1), date(2023, 12, 31))
    assert Period(date(2024, 3, 8), date(2024, 3, 14)).previous == Period(date(2024, 3, 1), date(2024, 3, 7))


def test_each_mean_is_listed_once_with_its_unit(store):
    report = review(works(store, [{"max": 0.55, "of": "monthly mean"}, {"max": 1, "of": "weekly mean"}]), MARCH)
    assert table(report, "Exceeded")[["Period", "Unit"]].to_numpy().tolist() == [["March 2024", "mg/L"]]
    assert set(table(report, "Other weekly, monthly and annual means").Status) == {"Ok"}


def test_flags_on_columns_that_nothing_uses_are_only_counted(store):
    days = pd.date_range("2024-01-01", "2024-04-03")
    noise = np.random.default_rng(0).normal(1, 0.05, (len(days), 3))
    readings = pd.DataFrame(noise, days, ["tp", "limited", "spare"])
    readings.loc["2024-03-05":"2024-03-25"] = np.nan
    plant = describe({"tp": "outcome", "limited": {"role": "ignore", "limits": [EACH]}, "spare": "ignore"}, step="1d")
    report = review(make_plant(store, readings, plant), MARCH)
    assert set(table(report, "Open flags").Column) == {"tp", "limited"}
    assert b"Not counted: 1 flag on columns that no model or limit uses." in render.to_html(report)


def test_a_change_that_rests_on_flagged_readings_says_so(store):
    report = review(works(store, [EACH], {f"2024-02-{day}": 0 for day in (10, 14, 18, 22, 26)}), MARCH)
    assert table(report, "Change from February 2024").Change[0].endswith("(many flags)")
