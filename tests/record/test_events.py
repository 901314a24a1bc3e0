import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from core.record.merge import merge
from core.record.readings import from_table
from core.record.rulings import Ruling
from tests.record.test_record import dated, numbered, table_of
from tests.support import cli, cli_table, describe

PLANT = describe({"site": "site", "rain": "input", "tss": "outcome", "zinc": "outcome"})


def events(*files, plant=PLANT, **options):
    return table_of(plant, *files, **options).dropna(axis=1, how="all").fillna(-1).to_numpy().tolist()


def test_an_updated_export_adds_its_new_storms_and_corrects_the_old():
    march = dated([0, 0, 24], site=["A", "B", "A"], tss=[10, 20, 30])
    april = dated([48, 24, 0, 0], site=["A", "A", "B", "A"], tss=[40, 33, 20, 10])
    assert events(march, april) == [["A", 10], ["B", 20], ["A", 33], ["A", 40]]
    tss = merge({1: from_table(march), 2: from_table(april)}, PLANT, keep_superseded=True)["tss"]
    assert sorted(tss.value[tss.superseded]) == [10, 20, 30]


def test_results_that_come_later_join_their_storm():
    field = dated([0, 24], site=["A", "A"], rain=[5, 6])
    lab, metals = dated([0], site=["A"], tss=[10]), dated([0, 24], site=["A", "A"], zinc=[1, 2])
    assert events(field, lab, metals) == [["A", 5, 10, 1], ["A", 6, -1, 2]]


def test_two_storms_of_one_day_stay_two_when_one_is_sent_again():
    assert events(dated([0, 0], site=["A", "A"], tss=[10, 20]), dated([0], site=["A"], tss=[20])) == [
        ["A", 10],
        ["A", 20],
    ]


def test_storms_match_by_number_where_they_have_no_dates():
    first, second = numbered([1, 1], site=["A", "B"], tss=[10, 20]), numbered([1], site=["B"], tss=[25])
    assert events(first, second) == [["A", 10], ["B", 25]]


def test_an_exclusion_outlasts_a_repeat():
    storms = dated([0, 24], site=["A", "A"], tss=[10, 9000])
    ruling = Ruling("tss", "exclude", "typo", import_id=1, rows=(2,))
    assert events(storms, storms, rulings=[ruling]) == [["A", 10], ["A", -1]]


def test_undated_rows_repeat_only_if_enough_cells_agree():
    plant = describe({"a": "input", "b": "input", "c": "outcome"})
    rows = pd.DataFrame({"a": [1, 2], "b": [3, 4], "c": [5, 6]})
    assert events(rows[:1], rows, plant=plant) == [[1, 3, 5], [2, 4, 6]]
    assert events(rows[["c"]], rows[["c"]], plant=plant) == [[5], [6], [5], [6]]


@settings(max_examples=15)
@given(st.lists(st.sets(st.integers(0, 7), min_size=1), min_size=2, max_size=4), st.booleans())
def test_any_overlapping_extracts_amount_to_each_storm_once(extracts, with_dates):
    storms = dated(np.arange(8) // 3 * 24, site=list("ABCABCAB"), rain=np.arange(8) % 2, tss=np.arange(8))
    storms = storms if with_dates else storms.reset_index(drop=True)
    table = table_of(PLANT, *(storms.iloc[sorted(rows)] for rows in extracts))
    assert sorted(table.tss) == sorted(set().union(*extracts))


def test_the_import_says_what_it_repeats(store, tmp_path):
    (tmp_path / "plant.toml").write_text('[columns.Site]\nrole = "site"\n[columns.TSS]\nrole = "outcome"\n')
    for name, last in (("a.csv", "2024-03-14,A,20"), ("b.csv", "2024-03-14,A,25\n2024-03-15,B,30")):
        (tmp_path / name).write_text(f"Date,Site,TSS\n2024-03-13,A,10\n{last}\n")
        done = cli("import", "Storms", str(tmp_path / name), "--describe", str(tmp_path / "plant.toml"))
    assert "1 event stood in the record already" in done.output
    assert "Corrected or added to 1 earlier event" in done.output
    assert cli_table("readings", "Storms").query("column == 'TSS'").value.tolist() == [10, 25, 30]
