"""Imports through the command line and the workflows, into a store."""

import io
from datetime import datetime, timedelta

import openpyxl
import pytest

from core.errors import Forbidden, OutfallError
from core.intake.reading import Upload
from core.workflows import habits, listing, watching
from core.workflows.data import snapshot
from core.workflows.importing import import_files
from core.workflows.new_rows import read_rows
from core.workflows.plants import create_plant, list_plants, plant_named
from core.workflows.typed_results import enter_results
from tests.intake.files import workbook
from tests.support import ADMIN, ENGINEER, VIEWER, cli, cli_table, describe

MARCH = "Date,pH,TP\n2024-03-13,7.1,<0.05\n2024-03-14,7.2,ND\n"


@pytest.fixture
def add(tmp_path, store):
    def run(content, *options, name="lab.csv", plant="P"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return cli("import", plant, tmp_path / name, *options)

    return run


def listed(column, plant="P"):
    table = cli_table("readings", plant)
    return [(time[:10], value) for time, value in table[table.column == column][["time", "value"]].to_numpy()]


def test_readings_are_printed_as_they_were_read(add):
    assert "Read 4 readings in 2 columns, from 13 Mar 2024 to 14 Mar 2024." in add(MARCH).stderr
    assert cli("readings", "P", "--csv").stdout.splitlines() == [
        "time,column,value,qualifier",
        "2024-03-13T00:00:00,pH,7.1,",
        "2024-03-13T00:00:00,TP,0.05,<",
        "2024-03-14T00:00:00,pH,7.2,",
        "2024-03-14T00:00:00,TP,,ND",
    ]


def test_a_repeat_changes_nothing_even_after_a_correction(add):
    add(MARCH)
    correction = add("Date,pH\n2024-03-13,7.1\n2024-03-14,7.9\n", name="fix.csv").stderr
    assert "1 reading stood in the record already" in correction
    assert "Corrected 1 earlier reading" in correction
    repeat = add(MARCH, name="copy.csv")
    assert repeat.exit_code == 0
    assert "already imported" in repeat.stderr
    assert listed("pH") == [("2024-03-13", 7.1), ("2024-03-14", 7.9)]
    assert cli_table("readings", "P", "--all").query("superseded").value.tolist() == [7.1, 7.2]


def test_withdrawing_an_import_brings_the_old_value_back(add):
    add(MARCH)
    add("Date,pH\n2024-03-14,7.9\n")
    cli("withdraw", "P", 2)
    assert listed("pH")[1] == ("2024-03-14", 7.2)
    assert cli_table("imports", "P").state.tolist() == ["withdrawn", "in use"]
    cli("withdraw", "P", 2, "--undo")
    assert listed("pH")[1] == ("2024-03-14", 7.9)


def test_several_files_are_stored_together_or_not_at_all(add, tmp_path, store):
    (tmp_path / "bad.csv").write_text("Date,x\n03/04/2024,1\n")
    result = add(MARCH, tmp_path / "bad.csv")
    assert result.exit_code == 1
    assert "bad.csv" in result.stderr
    assert "--dates day-first" in result.stderr
    assert list_plants(store) == []


def test_an_answer_is_remembered_for_files_of_its_kind_only(add, store):
    assert add("Date,pH\n03/04/2024,7\n", "--dates", "day-first").exit_code == 0
    assert add("Date,pH\n03/05/2024,8\n").exit_code == 0
    assert listed("pH") == [("2024-04-03", 7), ("2024-05-03", 8)]
    assert "--dates" in add("Date,FIT101\n03/05/2024,8\n").stderr
    plant_id = plant_named(store, "P").id
    assert habits.in_words(habits.habits_of(store, plant_id)) == {"dates": "Dates are day-first."}
    habits.forget(store, ENGINEER, plant_id, "dates")
    assert add("Date,pH\n03/06/2024,8\n").exit_code == 1


def test_what_one_file_settles_holds_for_the_next(add):
    add("Date,pH\n04/13/2024,7\n")
    add("Date,pH\n05/01/2024,8\n")
    assert listed("pH")[1] == ("2024-05-01", 8)


def test_a_year_is_carried_to_the_next_month_but_not_further(add):
    add("Date,pH\n30-Dec,7\n", "--year", "2023")
    add("Date,pH\n15-Jan,8\n")
    assert listed("pH") == [("2023-12-30", 7), ("2024-01-15", 8)]
    assert "--year" in add("Date,pH\n15-Aug,8\n").stderr


def test_a_text_can_be_given_its_meaning_later_without_undoing_corrections(add):
    log = "Date,TP\n2024-03-13,umr\n2024-03-14,0.4\n"
    assert '1 × "umr" in TP' in add(log).stderr
    add("Date,TP\n2024-03-14,0.5\n")
    assert "read again" in add(log, "--map", "umr=<0.02").stderr
    add("Date,TP\n2024-03-15,umr\n")
    assert listed("TP") == [("2024-03-13", 0.02), ("2024-03-14", 0.5), ("2024-03-15", 0.02)]


def test_a_renamed_column_joins_the_old_one(add):
    add(MARCH)
    add("Date,Acidity\n2024-03-15,7.3\n", "--rename", "Acidity=pH")
    add("Date,Acidity\n2024-03-16,7.4\n")
    assert [value for _, value in listed("pH")] == [7.1, 7.2, 7.3, 7.4]


def test_a_loaded_description_decides_the_roles(add, tmp_path, store):
    toml = '[columns.TP]\nrole = "outcome"\n[columns.Dose]\nrole = "lever"\n[columns.Salt]\nrole = "input"\n'
    (tmp_path / "p.toml").write_text(toml)
    result = add("Date,pH,TP,Salt\n2024-03-13,7,1,Alum\n", "--describe", tmp_path / "p.toml")
    stored = plant_named(store, "P").value
    assert stored.confirmed
    assert stored.description.columns["pH"].role == "ignore"
    assert stored.description.columns["Salt"].category
    assert 'in no file yet: "Dose"' in result.stderr


def test_towers_stay_apart_month_after_month(add, store):
    create_plant(store, ADMIN, "P")
    add("Date,Tower,pH\n2024-03-13,Old,7\n2024-03-13,New,8\n", "--labels", "plants")
    add("Date,Tower,pH\n2024-04-13,NEW,8.5\n")
    add("Date,Tower,pH\n2024-05-13,New,9\n", plant="P - Old")
    assert [entry.value.name for entry in list_plants(store)] == ["P - Old", "P - New"]
    assert [value for _, value in listed("pH", "P - New")] == [8, 8.5, 9]
    assert [value for _, value in listed("pH", "P - Old")] == [7]


def test_sheets_are_told_apart_as_before_and_a_new_name_is_asked_about(add):
    def book(day, *names):
        return workbook({name: [["Date", "pH"], [f"2024-03-{day}", 7 + at]] for at, name in enumerate(names)})

    add(book(13, "North", "South"), "--labels", "points")
    assert add(book(14, "South")).exit_code == 0
    assert listed("South pH") == [("2024-03-13", 8), ("2024-03-14", 7)]
    assert '"Sheet1" is a new name' in add(book(15, "Sheet1")).stderr


def test_a_category_keeps_its_spelling_from_file_to_file(add):
    add("Date,Coagulant,Dose\n2024-03-13,Alum,1\n")
    add("Date,Coagulant,Dose\n2024-03-14,ALUM.,2\n")
    assert cli_table("readings", "P", "--all").query("column == 'Coagulant'").text.tolist() == ["Alum", "Alum"]


def test_a_later_blowdown_file_does_not_replace_the_makeup(add):
    add("Date,TP\n2024-03-13,0.2\n", name="makeup.csv")
    add("Date,TP\n2024-03-13,0.9\n", name="blowdown.csv")
    add("Date,TP\n2024-04-13,0.3\n", name="makeup-april.csv")
    assert [value for _, value in listed("TP")] == [0.2, 0.3]
    assert listed("blowdown TP") == [("2024-03-13", 0.9)]


def test_a_file_without_dates_is_refused_by_a_plant_with_a_step(add, store):
    create_plant(store, ADMIN, "P", describe({"pH": "outcome"}, step="1d"))
    assert "has no dates" in add("pH,TP\n7,1\n").stderr


def test_viewers_cannot_import(store):
    with pytest.raises(Forbidden):
        import_files(store, VIEWER, "P", [Upload("a.csv", MARCH.encode())])


def test_typed_results_join_the_record_and_can_be_corrected(store):
    entry = create_plant(store, ADMIN, "P", describe({"TP": {"role": "outcome", "range": [0, 50]}}))
    for text in ("0,5", "<0.05", "0,5"):
        enter_results(store, ENGINEER, entry, datetime(2024, 3, 13), {"TP": text})
    assert listed("TP") == [("2024-03-13", 0.5)]
    for text, cause in (
        ("1,250", "not clear"),
        ("low", "not clear"),
        ("75", "outside what is possible"),
        ("", "least"),
    ):
        with pytest.raises(OutfallError, match=cause):
            enter_results(store, ENGINEER, entry, datetime(2024, 3, 13), {"TP": text})


def test_new_rows_keep_their_order_and_their_gaps(store):
    plant = describe({"site": "site", "rain": "input", "twice": {"role": "input", "formula": "2 * rain"}})
    data = snapshot(store, create_plant(store, ADMIN, "P", plant).id)
    rows = read_rows(data, "new.csv", b"Site;RAIN\nB;1,5\nB;\nA;<1\n")
    assert rows.fillna(-1).to_dict("list") == {"site": ["B", "B", "A"], "rain": [1.5, -1, 0.5], "twice": [3, -1, 1]}
    dated = read_rows(data, "new.csv", b"Date,rain\n2024-03-14,1\n2024-03-13,\n")
    assert dated.index.strftime("%d").tolist() == ["14", "13"]


def test_a_filled_in_template_goes_straight_in(add, store):
    book = openpyxl.load_workbook(io.BytesIO(listing.template(describe({}, kind="tower"))))
    book["Readings"].append([datetime(2024, 3, 4), 15, 10, 0.3, 7.5, 4, 60, 38, "<1"])
    sheets = {sheet.title: list(sheet.values) for sheet in book}
    assert add(workbook(sheets), name="filled.xlsx").exit_code == 0
    assert listed("Blowdown TP (mg/L)") == [("2024-03-04", 1)]


@pytest.fixture
def watched(store, tmp_path, monkeypatch):
    """A watched folder, and a function that sweeps it twice and gives each file's state."""
    monkeypatch.setattr(watching, "SETTLING", timedelta(0))
    folder, plant_id = tmp_path / "exports", create_plant(store, ADMIN, "P").id
    folder.mkdir()
    watching.set_watch(store, ADMIN, plant_id, folder)

    def states(sweeps=2):
        for _ in range(sweeps):
            watching.sweep(store)
        return {name: file.state for name, file in watching.watch_of(store, plant_id).value.files.items()}

    return folder, states


def test_a_watched_file_goes_in_once_it_has_stopped_changing(watched):
    folder, states = watched
    (folder / "a.csv").write_text(MARCH[:30])
    assert states(1) == {"a.csv": "waiting"}
    (folder / "a.csv").write_text(MARCH)
    assert states(1) == {"a.csv": "waiting"}
    assert states(1) == {"a.csv": "imported"}
    cli("withdraw", "P", 1)
    states()
    assert cli_table("imports", "P").state.tolist() == ["withdrawn"]


def test_half_written_and_unclear_files_are_left_intact_and_shown(watched):
    folder, states = watched
    files = {"half.csv": MARCH + "2024-03-15,7.", "unclear.csv": "Date,x\n03/04/2024,1\n", "~$open.xlsx": "lock"}
    for name, text in files.items():
        (folder / name).write_text(text)
    assert states() == {"half.csv": "rejected", "unclear.csv": "rejected"}
    assert {path.name: path.read_text() for path in folder.iterdir()} == files
    assert "could be 3 April 2024 or 4 March 2024" in cli("watch", "P").stdout
    (folder / "half.csv").write_text(MARCH + "2024-03-15,7.25,1\n")
    assert states()["half.csv"] == "imported"
    assert listed("pH")[-1] == ("2024-03-15", 7.25)


def test_only_an_administrator_chooses_a_folder_and_it_must_exist(store, tmp_path):
    plant_id = create_plant(store, ADMIN, "P").id
    with pytest.raises(Forbidden):
        watching.set_watch(store, ENGINEER, plant_id, tmp_path)
    with pytest.raises(OutfallError, match="no folder"):
        watching.set_watch(store, ADMIN, plant_id, tmp_path / "absent")
