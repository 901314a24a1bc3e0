import pytest

from core.errors import OutfallError
from core.intake.reading import Upload, read_files
from core.plant import Plant
from tests.intake.files import read, values
from tests.support import cli


def table(names, encoding, first="Date"):
    return f"{first},{','.join(names)}\n2024-03-13,7.1,0.5\n2024-03-14,7.2,0.6\n".encode(encoding)


def names_in(reading):
    return reading.readings.column.unique().tolist()


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("gbk", ["氨氮(mg/L)", "水温(℃)"]),
        ("gbk", ["总磷", "pH"]),
        ("gbk", ["硚口厂进水", "pH"]),
        ("gbk", ["總磷", "濁度"]),
        ("gbk", ["氨氮（㎎/L）", "面积㎡"]),
        ("utf-8", ["总磷", "电导率（μS/cm）"]),
        ("utf-8", ["Débit", "−Δp"]),
        ("utf-8-sig", ["Trübung", "pH"]),
        ("utf-16", ["Trübung", "总磷"]),
        ("cp1252", ["Cond (µS/cm)", "Temp °C"]),
        ("cp1252", ["Temp (°C)", "pH"]),
        ("cp1252", ["Füllstand", "Débit m³/h"]),
        ("cp1252", ["Größe", "Concentração"]),
    ],
)
def test_headings_keep_their_letters(encoding, names):
    assert list(values(table(names, encoding))) == names


def test_one_chinese_word_far_down_is_read():
    content = "Date,TP\n" + "2024-03-13,0.5\n" * 30_000 + "2024-03-14,未检出\n"
    assert read(content.encode("gbk")).readings.qualifier.iloc[-1] == "ND"


def test_the_preview_offers_each_spelling():
    (choice,) = read(table(["COD(㎎/L)", "pH"], "gbk")).choices
    assert choice.options["gb18030"] == "Chinese (GBK): COD(㎎/L)"
    assert choice.options["cp1252"] == "Western European: COD(©J/L)"


def test_the_answer_holds_for_files_like_that_one_and_for_no_others():
    czech = table(["Spotřeba", "pH"], "cp1250")
    _, habits = read_files([Upload("march.csv", czech, {"encoding": "cp1250"})], Plant())
    later = [Upload("april.csv", czech.replace(b"-03-", b"-04-")), Upload("b.csv", table(["Køl", "DO"], "cp1252"))]
    assert list(map(names_in, read_files(later, Plant(), habits)[0])) == [["Spotřeba", "pH"], ["Køl", "DO"]]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [("cp1250", ["Spotřeba", "pH"]), ("gb18030", ["水位", "pH"]), ("gb18030", ["COD(㎎/L)", "pH"])],
)
def test_an_encoding_that_was_taken_for_another_can_be_corrected(encoding, names):
    (choice,) = read(table(names, encoding)).choices
    assert names[0] in choice.options[encoding]
    assert list(values(table(names, encoding), **{choice.key: encoding})) == names


def test_a_named_encoding_leaves_the_files_in_utf_8_alone():
    for encoding in ("cp1251", "utf-8"):
        assert list(values(table(["Расход", "Фосфор"], encoding, "Дата"), encoding="cp1251")) == ["Расход", "Фосфор"]


def test_the_command_line_names_an_encoding_other_than_utf_8(store, tmp_path):
    said = {}
    for encoding in ("gbk", "utf-8"):
        (tmp_path / "lab.csv").write_bytes(table(["出水总磷", "进水流量"], encoding))
        said[encoding] = cli("import", encoding, tmp_path / "lab.csv").output
    assert "Text encoding: Chinese (GBK)" in said["gbk"] and "encoding" not in said["utf-8"]


def test_an_unknown_encoding_is_refused():
    with pytest.raises(OutfallError, match="klingon"):
        read(table(["Débit", "pH"], "cp1252"), encoding="klingon")
