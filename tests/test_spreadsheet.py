import io

import openpyxl
import pandas as pd

from core.spreadsheet import to_csv, to_excel

TYPED = ["=1+1", "{=SUM(A1)}", "@cmd", "http://example.com", "007"]
TABLE = pd.DataFrame({"=name": TYPED, "value": [-1.5, 2, None, 4, 5]})


def test_excel_keeps_text_as_text_and_numbers_as_numbers():
    sheet = openpyxl.load_workbook(io.BytesIO(to_excel({"a/b": TABLE}))).active
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in sheet["A"]] == [
        (text, "s", None) for text in ["=name", *TYPED]
    ]
    assert [cell.value for cell in sheet["B"]] == ["value", -1.5, 2, None, 4, 5]


def test_csv_disarms_formulas_but_not_negative_numbers():
    assert to_csv(TABLE).decode("utf-8-sig").splitlines()[:4] == [
        "'=name,value",
        "'=1+1,-1.5",
        "{=SUM(A1)},2",
        "'@cmd,",
    ]


def test_csv_reads_back_as_the_table_that_was_written():
    table = pd.DataFrame(
        {
            "time": pd.to_datetime(["2024-03-31 14:00", None, "2024-03-31 14:00"]),
            'a, "b"': ['say "no",\nthen stop', None, "氨氮"],
            "value": [0.1 + 0.2, 1e-300, None],
            "flagged": [True, False, True],
        }
    )
    read = pd.read_csv(io.BytesIO(to_csv(table)), parse_dates=["time"])
    pd.testing.assert_frame_equal(read, table)
    assert to_csv(table[:0]).decode("utf-8-sig") == 'time,"a, ""b""",value,flagged\n'
