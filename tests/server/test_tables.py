import pandas as pd

from core.cli import common


def test_a_table_for_people_is_aligned_and_whole_however_long(capsys, monkeypatch):
    monkeypatch.setattr(common, "_LINES_AT_ONCE", 3)
    days = pd.to_datetime(["2024-03-31", None, "2024-04-01"])
    table = pd.DataFrame({"day": days, "value": [1.23456, None, 0.5], "note": ["two\nlines", None, 2 / 3], "n": 7})
    common.print_table(table, as_csv=False)
    assert capsys.readouterr().out.splitlines() == [
        "       day  value      note n",
        "2024-03-31  1.235 two lines 7",
        "                            7",
        "2024-04-01 0.5000    0.6667 7",
    ]
