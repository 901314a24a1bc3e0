import re
from datetime import date, datetime, time

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as some

from core.errors import OutfallError
from core.intake.dates import STAMP
from core.intake.times import split
from core.plant import Plant
from tests.intake.files import cells, question, read, times, workbook


def dated(*stamps, header="Date"):
    return f"{header};x\n" + "".join(f"{stamp};{place + 1}\n" for place, stamp in enumerate(stamps))


@pytest.mark.parametrize(
    "stamp",
    [
        "2024-03-13T14:30:00", "2024/3/13 14:30", "13.03.2024 14:30:00,000", "3/13/2024 2:30 PM", "13/03/24 14h30",
        "13-Mar-24 14:30:00", "13MAR2024:14:30:00", "March 13th, 2024 2:30 p.m.", "Wed, 13 Mar 2024 14:30",
        "13. März 2024 14:30 Uhr", "2024年3月13日 14时30分", "2024/3/13 下午2:30", "20240313 14:30", "202403131430",
        "20240313T143000", "45364.6041666667", "45364,6041666667", "1710340200", "1710340200000",
        "2024-03-13 14:30:00+01:00", "2024-03-13 14:30:00 CET", "2024-03-13 14:30:00S", "2024-03-13_14:30",
        "13.03.2024 14.30", "2024-03-13 1430",
    ],
)  # fmt: skip
def test_spellings_of_one_moment(stamp):
    assert times(dated(stamp, stamp)) == ["2024-03-13 14:30"] * 2


@pytest.mark.parametrize(
    ("header", "stamp"),
    [
        ("Date;Time", "13/03/2024;08:30"),
        ("Time;Date", "8:30 AM;2024-03-13"),
        ("Date;Time", "2024-03-13 00:00:00;830"),
        ("Date;Time", "45364;0.354166667"),
        ("Datum;Uhrzeit", "13.03.2024;8.30"),
        ("Date;Time", "2024-03-13;1899-12-30 08:30:00"),
        ("Date;Timestamp", "2024-03-13;2024-03-13 08:30"),
        ("Year;Month;Day;Hour;Minute", "2024;3;13;8;30"),
        ("Year;Month;Day;Time", "2024;Mar;13;08:30"),
    ],
)
def test_a_moment_split_over_columns(header, stamp):
    assert cells(read(dated(stamp, stamp, header=header))) == {"x": [("2024-03-13 08:30", 1), ("2024-03-13 08:30", 2)]}


def test_midnight_may_be_written_as_24_00_or_left_out():
    assert times(dated("2024-03-13 23:00", "2024-03-13 24:00", "2024-03-15", "2024-03-15 12:00 AM")) == [
        "2024-03-13 23:00", "2024-03-14", "2024-03-15", "2024-03-15",
    ]  # fmt: skip


def test_a_workbooks_own_dates_and_times():
    rows = [["Date", "Time", "x"], [date(2024, 3, 4), time(8, 30), 1], [datetime(2024, 3, 5), None, 2]]
    assert times(workbook({"a": rows})) == ["2024-03-04 08:30", "2024-03-05"]


def test_one_date_settles_the_order_for_all():
    assert times(dated("03/04/2024", "13/04/2024")) == ["2024-04-03", "2024-04-13"]
    assert times(dated("03/04/2024", "03/13/2024"), dates="day-first") == ["2024-03-04", "2024-03-13"]


def test_dates_that_could_be_either_way_raise_a_question():
    content = dated("03/04/2024", "04/04/2024", "05/04/2024")
    assert "03/04/2024 could be 3 April 2024 or 4 March 2024" in str(question(content))
    assert times(content, dates="month-first") == ["2024-03-04", "2024-04-04", "2024-05-04"]


def test_one_sheet_settles_the_order_for_another():
    sheets = {"Apr": [["Date", "x"], ["03/04/2024", 1]], "Mar": [["Date", "x"], ["23/03/2024", 2]]}
    assert times(workbook(sheets)) == ["2024-03-23", "2024-04-03"]


def test_hourly_readings_across_midnight_settle_the_order():
    hours = pd.date_range("2024-04-03 18:00", periods=12, freq="h")
    assert times(dated(*hours.strftime("%m/%d/%Y %H:%M")))[-1] == "2024-04-04 05:00"


def test_a_short_year_may_come_first():
    assert times(dated(*(f"24-03-{day:02}" for day in range(10, 16))))[0] == "2024-03-10"
    assert times(dated(*(f"{day}-03-24" for day in range(10, 16))))[0] == "2024-03-10"


def test_dates_in_both_orders_are_not_half_read():
    with pytest.raises(OutfallError, match="both day-first and month-first"):
        read(dated("13/04/2024", "14/04/2024", "04/15/2024", "04/16/2024"))


def test_a_missing_year_is_asked_for_and_runs_on_past_december():
    content = dated("30-Dec", "31-Dec", "2-Jan")
    assert question(content).key == "year"
    assert times(content, year="2023") == ["2023-12-30", "2023-12-31", "2024-01-02"]


def test_a_title_gives_the_year_but_a_date_of_printing_does_not():
    assert times("Lab log 2022\n" + dated("3月5日", "3月6日")) == ["2022-03-05", "2022-03-06"]
    assert question("Printed 2025-01-03\n" + dated("30/12", "31/12")).key == "year"


def test_times_without_a_date_take_the_files_day_or_ask():
    content = dated("23:00", "01:00", header="Time")
    assert times(content, name="log_2024-03-13.csv") == ["2024-03-13 23:00", "2024-03-14 01:00"]
    assert question(content).key == "day"


def test_days_that_could_be_of_a_month_are_not_taken_for_sample_numbers():
    month, trial = (dated(*map(str, range(1, last + 1)), header="Day") for last in (12, 40))
    assert question(month).key == "month" and times(month, month="2024-04")[-1] == "2024-04-12"
    assert [reading.readings["sample"].max() for reading in (read(month, month="none"), read(trial))] == [12, 40]


def test_a_year_that_slipped_is_reported_and_not_stored():
    reading = read(dated(*(f"2024-03-{day}" for day in range(10, 20)), "2042-03-20"))
    assert reading.readings.time.max() == pd.Timestamp("2024-03-19")
    assert "2042-03-20" in reading.warnings[0]


def test_both_readings_of_the_repeated_hour_are_kept():
    stamps = ["2024-10-27T01:30+02:00", "2024-10-27T02:30+02:00", "2024-10-27T02:30+01:00", "2024-10-27T03:30+01:00"]
    assert [at[-5:] for at in times(dated(*stamps))] == ["01:30", "02:30", "02:30", "03:30"]


def test_universal_times_are_put_in_the_plants_clock():
    content = dated("2024-03-10T08:30:00Z", "2024-03-10T09:30:00Z")
    assert times(content, plant=Plant(timezone="America/Denver")) == ["2024-03-10 01:30", "2024-03-10 03:30"]


def test_offsets_of_several_clocks_raise_a_question():
    content = dated("2024-03-13T08:00Z", "2024-03-13T17:00+08:00")
    assert question(content).key == "timezone"
    assert times(content, timezone="Asia/Shanghai") == ["2024-03-13 16:00", "2024-03-13 17:00"]


def swapped_by_excel(days):
    return [date(day.year, day.day, day.month) if day.day <= 12 else f"{day:%d/%m/%Y}" for day in days]


def test_dates_that_excel_swapped_are_noticed():
    days = pd.date_range("2024-03-02", "2024-04-28", freq="3D")
    content = workbook({"a": [["Date", "x"], *([day, 1] for day in swapped_by_excel(days))]})
    assert question(content).key == "swapped"
    assert times(content, swapped="mend") == days.strftime("%Y-%m-%d").tolist()


@pytest.mark.parametrize("frequency", ["D", "5D", "MS", "W"])
def test_true_dates_are_not_suspected_in_any_row_order(frequency):
    days = pd.Series(pd.date_range("2023-01-01", periods=40, freq=frequency).strftime("%Y-%m-%d"))
    for order in (days, days[::-1], days.sample(frac=1, random_state=0)):
        assert times(dated(*order)) == days.tolist()


def test_sample_numbers_place_rows_that_have_no_date():
    assert cells(read("Sample,x\nS-02,5\nS-01,4\nMean,4.5\n")) == {"x": [(1, 4), (2, 5)]}
    assert cells(read("Sample,1,2\npH,7,8\nTP,4,5\n")) == {"pH": [(1, 7), (2, 8)], "TP": [(1, 4), (2, 5)]}


def test_a_duration_is_not_a_time_of_day():
    reading = read("Date,Run time,Retention time\n2024-03-13,07:30,12\n2024-03-14,08:00,13\n")
    assert cells(reading)["Retention time"] == [("2024-03-13", 12), ("2024-03-14", 13)]


def test_a_heading_may_state_the_order():
    assert times(dated("03/04/2024", header="Date (MM/DD/YYYY)")) == ["2024-03-04"]
    assert times(dated("03.04.2024", header="Datum TT.MM.JJJJ")) == ["2024-04-03"]


def test_a_period_is_placed_at_its_start_and_is_no_offset():
    content = dated("2024-03-13;08:00-09:00", header="Date;Time")
    assert times(content, plant=Plant(timezone="Europe/Berlin")) == ["2024-03-13 08:00"]


def test_unix_times_are_universal():
    assert times(dated("1710340200"), plant=Plant(timezone="Europe/Berlin")) == ["2024-03-13 15:30"]


@given(
    some.lists(
        some.sampled_from(["2024-03-31 14:05", "3/4/24 9 PM", "2024年3月1日 下午3点", "9:30", "7 8.15", "", "a\nb"])
    )
)
def test_cells_of_any_mix_of_shapes_are_cut_where_the_pattern_cuts_each(cells):
    stamps = split(pd.Series(cells, dtype="str"))
    matches = [re.match(STAMP, cell) for cell in cells]
    expected = [(found["date"], found["clock"] or "") if found else ("?", "?") for found in matches]
    assert list(zip(stamps.days, stamps.clocks, strict=True)) == expected
