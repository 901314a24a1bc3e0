"""Workbooks that are laid out for printing: monthly operating reports, log sheets and lab certificates."""

from datetime import datetime, time

import pytest

from core.errors import OutfallError
from tests.intake.files import cells, question, read, times, values, workbook


def march(day):
    return datetime(2024, 3, day)


def test_a_monthly_operating_report_under_a_form():
    rows = [
        ["Facility:", "Springfield", None, "Permit No:", "IN0012345"],
        ["Month:", 2, None, "Year:", 2024],
        ["Day of Month", "Day of Week", "Rain", "Raw", None, "Final", None],
        [None, None, None, "BOD", "TSS", "BOD", "TSS"],
        [None, None, "inches", "mg/l", "mg/l", "mg/l", "mg/l"],
        *([day, "Mon", 0.1, 200, 180, 5, 6] for day in range(1, 30)),
        [30],
        [31],
        ["No. of Data", None, 29, 29, 29, 29, 29],
    ]
    reading = read(workbook({"Sheet1": rows}))
    last = {"Rain": 0.1, "Raw BOD": 200, "Raw TSS": 180, "Final BOD": 5, "Final TSS": 6}
    assert {name: pairs[-1] for name, pairs in cells(reading).items()} == {
        n: ("2024-02-29", v) for n, v in last.items()
    }
    assert not reading.warnings


def test_a_chinese_monitoring_report_with_divided_headings():
    rows = [
        ["企业名称：某厂", None, "监测月份：2024年03月"],
        ["监测时间", "流量", "COD", None, "氨氮", None],
        [None, None, "浓度(mg/L)", "排放量(kg)", "浓度(mg/L)", "排放量(kg)"],
        ["1日", 1000, 20, 21, 0.5, 0.6],
        ["2日", 1001, 22, 23, 0.7, 0.8],
    ]
    reading = read(workbook({"日报": rows}))
    assert cells(reading)["COD"] == [("2024-03-01", 20), ("2024-03-02", 22)]
    assert (reading.units["COD"], reading.units["氨氮 排放量(kg)"]) == ("mg/L", "kg")


def dotted(*days):
    return workbook({"2024年3月": [["日期", "pH"], ["控制指标", "≤9"], *([day, 8.1] for day in days)]})


def test_the_order_of_rows_tells_the_tenth_of_march_from_the_first():
    assert times(dotted(3.1, 3.2, 3.9, 3.1, 3.19, 3.2)) == [f"2024-03-{day:02}" for day in (1, 2, 9, 10, 19, 20)]
    with pytest.raises(OutfallError, match="could be day 2 or day 20"):
        read(dotted(3.2, 3.25))


def test_months_under_one_another_keep_their_own_dates():
    rows = [["January 2024"], ["Day", "Flow"], [1, 1.1], [2, 1.2], [], ["February 2024"], ["Day", "Flow"], [1, 2.1]]
    assert times(workbook({"Log": rows})) == ["2024-01-01", "2024-01-02", "2024-02-01"]


def test_a_month_folded_into_two_halves():
    rows = [["March 2024"], ["Day", "Flow", None, "Day", "Flow"], [1, 1.1, None, 17, 2.1], [2, 1.2, None, 18, 2.2]]
    expected = [("2024-03-01", 1.1), ("2024-03-02", 1.2), ("2024-03-17", 2.1), ("2024-03-18", 2.2)]
    assert cells(read(workbook({"Log": rows}))) == {"Flow": expected}


def test_a_sheet_for_each_day():
    sheets = {f"{day}日": [["运行日报表 2024年3月"], ["时间", "pH"], ["8:00", 7 + day]] for day in (1, 2)}
    assert times(workbook(sheets)) == ["2024-03-01 08:00", "2024-03-02 08:00"]


def test_a_sheet_of_monthly_means_is_not_read_as_readings():
    days = [["Date", "Flow"], *([march(day), day] for day in range(1, 10))]
    assert values(workbook({"Summary": [["Month", "Flow"], [march(1), 5]], "March": days})) == {"Flow": [*range(1, 10)]}


def log_sheet(*hours):
    rows = [[None if turn else march(1), time(hour), 8.0] for turn, hour in enumerate(hours)]
    return times(workbook({"Log": [["Date", "Time", "pH"], *rows]}))


def test_a_shift_that_runs_past_midnight_ends_on_the_next_day():
    assert log_sheet(8, 16, 2) == ["2024-03-01 08:00", "2024-03-01 16:00", "2024-03-02 02:00"]
    assert log_sheet(9, 10, 8) == ["2024-03-01 08:00", "2024-03-01 09:00", "2024-03-01 10:00"]
    assert log_sheet(16, 8, 2) == ["2024-03-01 02:00", "2024-03-01 08:00", "2024-03-01 16:00"]


def test_a_certificate_with_samples_across_and_a_column_of_limits():
    rows = [
        [None, None, "Date Sampled", march(1), march(8)],
        ["Analyte", "Units", "LOR"],
        ["BOD", "mg/L", 2, 5, "<2"],
        ["TSS", "mg/L", 5, 6, 7],
    ]
    assert values(workbook({"Results": rows})) == {"BOD": [5, "<2"], "TSS": [6, 7]}


def test_rows_grouped_under_their_sampling_point():
    rows = [["Parameter", march(1), march(8)], ["Influent"], ["BOD", 200, 210], ["Effluent"], ["BOD", 5, 6]]
    assert values(workbook({"Results": rows})) == {"Influent BOD": [200, 210], "Effluent BOD": [5, 6]}


@pytest.mark.parametrize("year", ["", " 2024"])
def test_months_named_between_the_days(year):
    rows = [["Log 2024"], ["Day", "pH"], [f"January{year}"], [1, 7], [31, 7], [f"February{year}"], [1, 8]]
    assert times(workbook({"Log": rows})) == ["2024-01-01", "2024-01-31", "2024-02-01"]


def test_dates_on_lines_of_their_own_between_the_times():
    rows = [["Time", "pH"], [march(1)], ["08:00", 7], ["10:00", 7], [march(2)], ["08:00", 8]]
    assert times(workbook({"Log": rows})) == ["2024-03-01 08:00", "2024-03-01 10:00", "2024-03-02 08:00"]


def test_days_that_run_into_the_next_month_are_asked_about():
    book = workbook({"Log": [["January 2024"], ["Day", "pH"], [30, 7], [31, 7], [1, 8]]})
    assert question(book).key == "month"
    assert times(book, month="2023-12") == ["2023-12-30", "2023-12-31", "2024-01-01"]


def test_a_title_left_from_last_month_is_asked_about():
    book = workbook({name: [["Report for January 2024"], ["Day", "pH"], [1, 7]] for name in ("Jan", "Feb")})
    assert question(book).options == {"sheet": "The sheet: February", "title": "The title: January"}
    assert times(book, month="sheet") == ["2024-01-01", "2024-02-01"]


def test_a_financial_year_is_two_years():
    book = workbook({name: [["FY 2023-24"], ["Day", "pH"], [1, 7]] for name in ("Dec", "Jan")})
    assert question(book).key == "year"
    assert times(book, year="2023") == ["2023-12-01", "2024-01-01"]
    assert times(workbook({"Dec 23": [["Day", "pH"], [1, 7]]})) == ["2023-12-01"]


@pytest.mark.parametrize(
    "head",
    [
        "January 2024,,,February 2024,,\nDay,pH,TSS,Day,pH,TSS\n",
        "Lab 2024\nJan,,,Feb,,\nDate,pH,TSS,Date,pH,TSS\n",
        "2024年1月,,,2024年2月,,\n日期,pH,TSS,日期,pH,TSS\n",
    ],
)
def test_months_side_by_side_follow_one_another(head):
    found = cells(read(head + "".join(f"{day},7.{day},1{day},{day},8.{day},2{day}\n" for day in range(1, 6))))
    assert list(found) == ["pH", "TSS"]
    assert found["TSS"] == [(f"2024-0{month}-0{day}", 10 * month + day) for month in (1, 2) for day in range(1, 6)]


@pytest.mark.parametrize("label", ["Apr-24", "April 2024", "2024-04", "2024年4月"])
def test_a_row_for_the_whole_month_is_no_reading_of_its_first_day(label):
    reading = read("Date,TP\n" + "".join(f"2024-04-{day},0.{day}\n" for day in range(13, 19)) + f"{label},0.155\n")
    assert [place for place, _ in cells(reading)["TP"]] == [f"2024-04-{day}" for day in range(13, 19)]
    assert reading.warnings == ["Skipped 2 cells in rows that name a month but no day (line 8)."]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "hours",
    [range(72), range(15, 60), [24 * day + hour for day in range(3) for hour in (7, 9, 11, 13, 15, 17)][3:-3]],
    ids=["whole days", "part days", "day shifts"],
)
def test_a_clock_without_am_or_pm_passes_noon(hours, order):
    meant = [datetime(2024, 3, 13 + hour // 24, hour % 24, 30) for hour in hours]
    rows = "".join(f"{at:%Y-%m-%d},{at:%I:%M},{number}\n" for number, at in list(enumerate(meant))[::order])
    assert cells(read("Date,Time,pH\n" + rows))["pH"] == [(f"{at:%Y-%m-%d %H:%M}", n) for n, at in enumerate(meant)]


@pytest.mark.parametrize("clocks", [("08:00", "07:45"), ("08:00", "12:00"), ("08:00", "10:00", "08:00", "10:00")])
def test_morning_samples_stay_in_the_morning(clocks):
    written = [f"2024-03-{day} {clock}" for day in (13, 14, 15) for clock in clocks]
    assert times("Time,pH\n" + "".join(f"{at},7.{n}\n" for n, at in enumerate(written))) == sorted(written)
