import pytest

from core.intake.units import factor
from tests.support import cli, cli_table


@pytest.mark.parametrize("unit", ["mg/L as CaCO3", "mg P/L", "deg C", "m3/hr", "lbs/day", "mg/L as Ca"])
def test_next_months_file_is_not_questioned_about_a_unit_that_the_proposal_respelt(store, tmp_path, unit):
    for month, value in ((3, 70), (4, 72)):
        path = tmp_path / f"{month}.csv"
        path.write_text(f"Date,Result ({unit})\n2024-0{month}-15,{value}\n2024-0{month}-16,{value + 1}\n")
        assert cli("import", "Plant", str(path)).exit_code == 0
    assert cli_table("readings", "Plant").value.tolist() == [70, 71, 72, 73]


@pytest.mark.parametrize(
    ("unit", "wanted", "expected"),
    [
        ("µg/L", "mg/L", 0.001),
        ("㎎/L", "ppb", 1000),
        ("kg/m³", "mg/L", 1000),
        ("ug P/L", "mg/L as P", 0.001),
        ("ppm as CaCO3", "mg/L as CaCO3", 1),
        ("mg/L as PO4", "mg/L as P", None),
        ("mg/kg", "mg/L", None),
    ],
)
def test_concentrations_convert_only_as_the_same_substance(unit, wanted, expected):
    assert factor(unit, wanted) == expected
