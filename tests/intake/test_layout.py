import gzip
import io
import zipfile
from datetime import date, datetime, time

import pytest
import xlwt

from core.errors import OutfallError
from core.intake import limits
from tests.intake.files import cells, question, read, values, workbook

A, B = "2024-03-13", "2024-03-14"
CLEAN = {"pH": [(A, 7.1), (B, 7.25)], "TP": [(A, 0.5), (B, 1200)]}
BODY = f"{A},7.1,0.5\n{B},7.25,1200\n"
SAME = {
    "clean": f"Date,pH,TP\n{BODY}",
    "semicolons": f"Date;pH;TP\n{A};7,1;0,5\n{B};7,25;1.200\n",
    "tabs": f"Date\tpH\tTP\r\n{A}\t7,1\t0,5\r\n{B}\t7,25\t1 200\r\n",
    "pipes": f"Date|pH|TP\r{A}|7.1|.5\r{B}|7.25|1,200",
    "aligned": f"Date        pH    TP\n{A}  7.1   0.5\n{B}  7.25  1200\n",
    "single spaces": f"Date pH TP\n{A} 7.1 0.5\n{B} 7.25 1200\n",
    "quoted": f'"Date", "pH", "TP"\n"{A}", "7,1", "0,5"\n"{B}", "7,25", "1200"\n',
    "sep line": f"sep=,\nDate,pH,TP\n{BODY}",
    "titles": f"Lab results\nPlant:,North,\nPrinted:,2024-04-01,\nPages,1\n\nDate,pH,TP\n{BODY}",
    "metadata": f"Plant,North,Operator\nDate,pH,TP\n{BODY}",
    "units": f"Date,pH,TP\n,-,mg/L\n{BODY}",
    "limits row": f"Date,pH,TP\nUnits,s.u.,mg/L\nLimit,9,2\n{BODY}",
    "limits above": f"Limit,9,2\nDate,pH,TP\n{BODY}",
    "footers": f"Date,pH,TP\n{BODY}\nAverage,7.2,600\nMax,7.25,1200\nSigned by the lab\n",
    "summary table": f"Date,pH,TP\n{BODY}\nSummary,pH,TP\nMean,7.2,600\nMax,7.25,1200\n",
    "empty rows": f"\n,,\nDate,pH,TP\n\n{A},7.1,0.5\n,,\n\n{B},7.25,1200\n\n",
    "rule": f"Date,pH,TP\n----,---,---\n{BODY}",
    "remark": f"Date,pH,TP\n{A},7.1,0.5\nProbe cleaned,see log,\n{B},7.25,1200\n",
    "pages": f"Date,pH,TP\n{A},7.1,0.5\nPage 2\nDate,pH,TP\n{B},7.25,1200\n",
    "repeated header": f"Date,pH,TP\n{A},7.1,0.5\nDate,pH,TP\n{B},7.25,1200\n",
    "columns change places": f"Date,pH,TP\n{A},7.1,0.5\nDate,TP,pH\n{B},1200,7.25\n",
    "time last, newest first": f"pH,TP,Date\n7.25,1200,{B}\n7.1,0.5,{A}\n",
    "index": f",Date,pH,TP\n0,{A},7.1,0.5\n1,{B},7.25,1200\n",
    "blank corner": f",pH,TP\n{BODY}",
    "margin": f",,Date,pH,TP,\n,,{A},7.1,0.5,\n,,{B},7.25,1200,\n",
    "logger": f"TOA5,Station,CR1000\nTIMESTAMP,RECORD,pH,TP\nTS,RN,,mg/L\n,,Avg,Avg\n{A},0,7.1,0.5\n{B},1,7.25,1200\n",
    "transposed": f"Parameter,{A},{B}\npH,7.1,7.25\nTP,0.5,1200\n",
    "transposed with units": f"Report\nParameter,Unit,{A},{B}\npH,,7.1,7.25\nTP,mg/L,0.5,1200\n",
    "transposed with limits": f"Test,Unit,Limit,{A},{B},Average\npH,-,9,7.1,7.25,7.2\nTP,mg/L,2,0.5,1200,600\n",
    "pairs": f"Time,pH,Time,TP\n{A},7.1,{B},1200\n{B},7.25,{A},0.5\n",
    "pairs under tags": f"pH,,TP,\nTimestamp,Value,Timestamp,Value\n{A},7.1,{B},1200\n{B},7.25,{A},0.5\n",
    "pairs named by time": f"pH Time,Value,TP Time,Value\n{A},7.1,{B},1200\n{B},7.25,{A},0.5\n",
    "date of analysis": f"Date analysed,Date sampled,pH,TP\n2024-03-20,{A},7.1,0.5\n2024-03-21,{B},7.25,1200\n",
    "ditto": f'Date,Test,Result\n{A},pH,7.1\n"""",TP,0.5\n{B},pH,7.25\n"""",TP,1200\n',
    "subtotals": f"Date,pH,TP\n{A},7.1,0.5\nWeek 11 total,7.1,0.5\n{B},7.25,1200\n",
    "serials under a blank corner": ",pH,TP\n45364,7.1,0.5\n45365,7.25,1200\n",
    "utf-16": f"Date\tpH\tTP\n{BODY.replace(',', chr(9))}".encode("utf-16"),
    "gzip": gzip.compress(f"Date,pH,TP\n{BODY}".encode()),
}
HEAD, FIRST, SECOND = ["Date", "pH", "TP"], [date(2024, 3, 13), 7.1, 0.5], [date(2024, 3, 14), 7.25, 1200]
BOOKS = {
    "one sheet": {"Lab": [[], [None, "Results"], [None, *HEAD], [None, *FIRST], [None, *SECOND]]},
    "sheet for each period": {"2023": [HEAD, FIRST], "2024": [["date", "PH ", "tp"], SECOND]},
    "overlapping sheets": {"Feb": [HEAD, FIRST], "Mar": [HEAD, FIRST, SECOND]},
    "sheet for each column": {"a": [HEAD[:2], FIRST[:2], SECOND[:2]], "b": [HEAD[::2], FIRST[::2], SECOND[::2]]},
    "other sheets": {"Notes": [["Read me"]], "Data": [HEAD, FIRST, SECOND], "Limits": [["Name", "Max"], ["pH", 9]]},
    "a report on each sheet": {
        str(row[0]): [["Parameter", "Result", "Limit"], ["pH", row[1], 9], ["TP", row[2], 2]] for row in (FIRST, SECOND)
    },
    "days under a month": {"March 2024": [["Day", "pH", "TP"], [13, 7.1, 0.5], [14, 7.25, 1200], ["Avg", 7, 600]]},
}


@pytest.mark.parametrize("form", SAME)
def test_an_everyday_form_reads_as_the_clean_file(form):
    assert cells(read(SAME[form])) == CLEAN


@pytest.mark.parametrize("form", BOOKS)
def test_a_workbook_reads_as_the_clean_file(form):
    reading = read(workbook(BOOKS[form]), "lab.xlsx")
    assert cells(reading) == CLEAN
    assert reading.readings.row.nunique() == 2


def test_an_old_workbook_is_read():
    book, content = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Lab")
    for row, cells_ in enumerate([HEAD, FIRST, SECOND]):
        for column, cell in enumerate(cells_):
            sheet.write(row, column, cell, xlwt.easyxf(num_format_str="yyyy-mm-dd" if not column else "General"))
    book.save(content)
    assert cells(read(content.getvalue(), "lab.xls")) == CLEAN


def test_merged_headings_and_dates_hold_for_the_cells_that_they_cover():
    rows = [
        ["循环水化验记录"],
        ["日期", "时间", "补水", None, "排污水", None],
        [None, None, "pH", "总磷", "pH", "总磷"],
        [None, None, None, "mg/L", None, "mg/L"],
        [datetime(2024, 3, 13), time(8), 7.1, "0.025L", 8.1, 1.234],
        [None, time(16), 7.2, "未检出", 8.2, 1.5],
        ["平均值", None, 7.15, None, 8.15, 1.4],
    ]
    reading = read(workbook({"3月": rows}, ["A1:F1", "A2:A4", "B2:B4", "C2:D2", "E2:F2", "A5:A6"]), "化验.xlsx")
    assert cells(reading)["补水 总磷"] == [(f"{A} 08:00", "<0.025"), (f"{A} 16:00", "ND")]
    assert cells(reading)["排污水 总磷"] == [(f"{A} 08:00", 1.234), (f"{A} 16:00", 1.5)]
    assert reading.units == {"补水 总磷": "mg/L", "排污水 总磷": "mg/L"}


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("Date,pH,pH", ["pH", "pH (2)"]),
        ("Date,pH,\n,in,out", ["pH in", "pH out"]),
        (",Influent,Effluent\nDate,COD,TP", ["Influent COD", "Effluent TP"]),
        ("Date,FIT101,AIT202\n,Raw flow,Final pH", ["FIT101", "AIT202"]),
        ("Date,254,436", ["254", "436"]),
        ("Date,,TP", ["Column 2", "TP"]),
        ('Date,"Total\nP",5-day BOD', ["Total P", "5-day BOD"]),
    ],
)
def test_columns_are_named_from_the_header(header, names):
    assert list(values(f"{header}\n{BODY}")) == names


def test_a_file_without_a_header_loses_no_row():
    assert values(BODY) == {"Column 2": [7.1, 7.25], "Column 3": [0.5, 1200]}
    assert cells(read(BODY, names="Date,pH,TP")) == CLEAN


def test_every_cell_that_is_not_read_is_counted():
    reading = read(f"Lab log\nDate,pH,TP\n{A},7.1,n/a\n2024-13-45,7.2,0.4\n,7.3,0.3\n{B},Bad Input,1\nTotal,21,2\n")
    assert len(reading.readings) == 2
    assert reading.warnings == ['Skipped 5 cells in rows without a readable date (line 4: "2024-13-45" and line 5).']
    assert reading.notes == [
        "Skipped 1 cell in titles, notes and other lines outside the table (line 1).",
        "Skipped 3 cells in summary or marker rows (line 7).",
        'Skipped 2 cells marked as no reading ("Bad Input" and "n/a").',
    ]


def test_hidden_sheets_are_left_out_with_a_warning():
    reading = read(workbook({"a": [HEAD, FIRST, SECOND], "old": [HEAD, FIRST]}, hidden=["old"]))
    assert cells(reading) == CLEAN
    assert "hidden" in reading.warnings[0]


def test_a_last_line_that_was_cut_off_is_not_read():
    reading = read(f"Date,pH,TP\n{BODY}2024-03-15,7.")
    assert cells(reading) == CLEAN
    assert "cut off" in reading.warnings[0]


def test_numbers_that_could_be_read_two_ways_raise_a_question():
    content = f"Date;Flow\n{A};1,234\n{B};2,500\n"
    assert "1234 or 1.234" in str(question(content))
    assert values(content, decimal="comma") == {"Flow": [1.234, 2.5]}
    assert values(content, decimal="point") == {"Flow": [1234, 2500]}


def test_a_workbooks_true_numbers_do_not_settle_its_texts():
    rows = [["Date", "pH", "Flow", "Cond"], [A, 7.1, "1.234,5", "2.230"], [B, 7.2, "980,5", "1.100"]]
    assert question(workbook({"a": rows})).key == "decimal"


def zipped(**members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        ("Date,pH\n", "no readings"),
        ("Dear colleague,\nthe results follow.\n", "no readings"),
        (b"%PDF-1.7 1 0 obj", "not a table"),
        ("<html><table><tr><td>1</td></tr></table>", "not a table"),
        (bytes(range(256)) * 9, "not a table"),
        (workbook({"a": [HEAD, FIRST]})[:900], "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
        (zipped(a="1", b="2"), "not an Excel workbook"),
        (f"Date,pH,TP\n{BODY}2024-03-15,7,2,0.5\n", "line 4 has 4 cells"),
        (f"Date pH TP\n{BODY}2024-03-15 0.5\n".replace(",", " "), "line 4 has 2 cells"),
        (f'Date,pH,TP\n{A},"7.1,0.5\n{BODY}', "quotation mark"),
        ("Date,pH\nMonday,7\nTuesday,8\n", '"Monday" in column "Date" is not a date'),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_what_cannot_be_read_is_refused_with_its_cause(content, cause):
    with pytest.raises(OutfallError, match=cause):
        read(content)


@pytest.mark.parametrize("pack", [gzip.compress, lambda big: zipped(a=big), lambda big: zipped(a=big, b="")])
def test_a_small_archive_of_too_much_data_is_refused(pack, monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES", 1_000_000)
    with pytest.raises(OutfallError, match="more than 1 MB"):
        read(pack(b"0" * 2_000_000))


def test_a_cell_in_a_sheets_far_corner_is_refused_before_memory_is_set_aside():
    with pytest.raises(OutfallError, match="stray cells"):
        read(workbook({"a": [HEAD, FIRST, *[[]] * 50_000, {"XFD": 1}]}))


def test_one_column_with_decimal_commas_is_not_two():
    assert values("pH\n7,1\n7,25\n8\n") == {"pH": [7.1, 7.25, 8]}


def test_grids_of_days_are_one_column():
    months = cells(read("TP 2024\nDay,Jan,Feb,Mar\n1,1,2,3\n30,4,,5\n"))
    assert months == {
        "TP": [("2024-01-01", 1), ("2024-01-30", 4), ("2024-02-01", 2), ("2024-03-01", 3), ("2024-03-30", 5)]
    }
    hours = cells(read(f"Flow\nDate,08:00,09:00,10:00\n{A},1,2,3\n"))
    assert hours == {"Flow": [(f"{A} 08:00", 1), (f"{A} 09:00", 2), (f"{A} 10:00", 3)]}


def test_a_report_of_one_day_takes_its_date_from_the_title_or_asks():
    report = "Parameter,Unit,Make-up,Tower\npH,,7.1,8.2\nChloride,mg/L,50,200\n"
    reading = read(f"Sampled:,{A}\n{report}")
    assert cells(reading)["Chloride Tower"] == [(A, 200)]
    assert reading.units["Chloride Tower"] == "mg/L"
    assert question(report).key == "day"
