import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.faults import record_of
from core.demo import catchment, tower, treatment
from core.intake.proposal import propose
from core.intake.proposal.names import read_name
from core.plant import Plant
from core.record.interpret import interpret
from core.record.table import tabulate
from tests.quality.test_findings import course
from tests.support import describe


def table_of(names, rows=60, freq="D"):
    return pd.DataFrame({name: course(rows, freq, 7, seed) for seed, name in enumerate(names)})


def proposed(*tables, known=None):
    return propose(record_of(*tables), known or Plant())


@pytest.mark.parametrize(
    ("name", "what", "place", "unit", "label"),
    [
        ("CODin", "COD", "inlet", "", "Influent COD"),
        ("NH3-Neff", "ammonia", "outlet", "", "Effluent NH3-N"),
        ("pHeff", "pH", "outlet", "", "Effluent pH"),
        ("EffluentTSS", "TSS", "outlet", "", "Effluent TSS"),
        ("Effluent TP (mg/l)", "TP", "outlet", "mg/L", "Effluent TP"),
        ("Primary effluent BOD5, mg/L", "BOD", "inside", "mg/L", "Primary effluent BOD5"),
        ("INF_SO4_µg_per_l", "sulphate", "inlet", "µg/L", "Influent SO4"),
        ("INF_NH4_mg_N_per_l", "ammonia", "inlet", "mg/L", "Influent NH4"),
        ("AB3.Z6.Header.Flow.SCFM", "air", "inside", "scfm", "AB3 Z6 header flow"),
        ("Blower current [A]", "power", None, "A", "Blower current"),
        ("Make-up chloride", "chloride", "inlet", "", "Make-up chloride"),
        ("DO setpoint", "set-point", None, "", "DO setpoint"),
        ("Ferric chloride (L/h)", "dose", None, "L/h", "Ferric chloride"),
        ("Rainfall (in)", "rain", None, "in", "Rainfall"),
        ("sed_in", "settleable solids", "inlet", "", "Influent sed"),
        ("Phenol", None, None, "", "Phenol"),
        ("出水氨氮（mg/L）", "ammonia", "outlet", "mg/L", "出水氨氮"),
        ("进水COD", "COD", "inlet", "", "进水COD"),
        ("进水流量(m3/h)", "flow", "inlet", "m³/h", "进水流量"),
        ("PAC投加量", "dose", None, "", "PAC投加量"),
        ("浓缩倍率", "cycles", None, "", "浓缩倍率"),
    ],
)
def test_names(name, what, place, unit, label):
    said = read_name(name)
    assert (said.what, said.place, said.unit, said.label) == (what, place, unit, label)


@pytest.mark.parametrize("simulate", [tower.simulate, lambda: treatment.simulate(days=40), catchment.simulate])
def test_the_simulated_plants_are_recognised(simulate):
    simulation = simulate()
    plant, truth = proposed(simulation.table), simulation.plant
    assert (plant.kind, plant.step, plant.site) == (truth.kind, truth.step, truth.site)
    assert (plant.outcomes, plant.named("lever")) == (truth.outcomes, truth.named("lever"))


def test_a_chinese_tower_gets_sources_ties_and_cycles_from_its_chlorides():
    names = ["补水总磷", "补水氨氮", "补水总氮", "补水pH", "补水氯离子", "排污水总磷", "排污水氯离子"]
    table = table_of(names).set_axis(pd.Index(range(1, 61), name="sample"))
    table["排污水氯离子"] *= 4
    plant = proposed(table)
    assert (plant.kind, plant.step, plant.outcomes) == ("tower", None, ["排污水总磷"])
    assert plant.columns["排污水总磷"].source == "补水总磷"
    assert plant.tied("补水氨氮") == ["补水总氮"]
    assert plant.meaning("make-up pH", "cycles") == plant.named("lever")
    cycles = tabulate(interpret(record_of(table), plant), plant, plant.meaning("cycles")).iloc[:, 0]
    assert cycles.to_numpy() == pytest.approx(table["排污水氯离子"] / table["补水氯离子"])


@pytest.mark.parametrize(
    ("freq", "rows", "step"),
    [
        ("min", 2000, "1min"),
        ("10min", 5000, "1h"),
        ("2h", 99, "2h"),
        ("B", 99, "1d"),
        ("2D", 99, "1d"),
        ("5D", 99, "1w"),
        ("W", 40, "1w"),
        ("MS", 40, None),
    ],
)
def test_the_step_follows_the_outcome(freq, rows, step):
    assert proposed(table_of(["tp_out"], rows, freq), table_of(["flow_in"], 500, "h")).step == step


def test_several_samples_a_day_keep_their_own_rows():
    table = table_of(["tp_out"], 126)
    assert proposed(table.set_axis(pd.date_range("2024-01-01", periods=126, freq="17h").floor("D"))).step is None


def test_blanks_zeros_codes_and_sparse_columns():
    table = table_of(["tp_out", "cod_out", "ph_in", "alum dose", "do", "tss_in"], 100)
    table.iloc[10:, 1] = None
    table.iloc[[5, 50], [2, 4]] = 0
    table.iloc[20:60, 3] = None
    table.iloc[7, 5] = -999
    columns = proposed(table.assign(ID=range(100), remark=[f"note {n}" for n in range(100)])).columns
    assert [columns[name].role for name in ("tp_out", "cod_out", "ID", "remark")] == ["outcome", *["ignore"] * 3]
    assert (columns["ph_in"].zero, columns["do"].zero) == ("missing", "value")
    assert (columns["alum dose"].blank, columns["tss_in"].missing) == ("zero", (-999,))


def test_a_daily_dose_in_an_hourly_file_is_not_zero_in_between():
    table = table_of(["tp_out", "alum dose"], 720, "h")
    table["alum dose"] = table["alum dose"].where(table.index.hour == 0)
    assert proposed(table).columns["alum dose"].blank == "missing"


def test_a_meter_that_resets_is_a_totaliser_and_a_sawing_conductivity_is_not():
    table = table_of(["tp_out", "sludge (m3)"], 240, "h")
    table["sludge (m3)"] = table["sludge (m3)"].groupby(table.index.date).cumsum()
    columns = proposed(table.assign(conductivity=900 + 10.0 * table.index.hour)).columns
    assert (columns["sludge (m3)"].totaliser, columns["sludge (m3)"].unit) == (True, "m³/h")
    assert not columns["conductivity"].totaliser


@pytest.mark.parametrize("off", ["None", None])
def test_chemicals_that_share_a_dose_column_become_separate_levers(off):
    table = table_of(["tp_out", "Dose (mg/L)"], 90).assign(Chemical=np.repeat(["Alum", off, "Ferric"], 30))
    table.iloc[30:60, 1] = None
    plant = proposed(table)
    doses = tabulate(interpret(record_of(table), plant), plant, plant.named("lever"))
    assert (doses > 0).sum().to_dict() == {"Alum dose": 30, "Ferric dose": 30}
    assert doses.sum(axis=1, skipna=False).to_numpy() == pytest.approx(table["Dose (mg/L)"].fillna(0))


def test_known_columns_and_settings_never_change():
    known = describe({"tp_out": "lever"}, step="1w")
    plant = proposed(table_of(["tp_out", "cod_out"]), known=known)
    assert (plant.columns["tp_out"], plant.step, plant.outcomes) == (known.columns["tp_out"], "1w", ["cod_out"])


WORDS = [
    "tp",
    "out",
    "in",
    "site",
    "area",
    "runoff",
    "make-up",
    "cl",
    "blowdown",
    "dose",
    "`",
    "(%)",
    "出水",
    "ph",
    "x",
]
CELLS = [[0.0, 1.5, -999.0, 7.0, np.nan], [3.0], ["Alum", "Ferric", None]]


@given(
    names=st.sets(st.lists(st.sampled_from(WORDS), min_size=1, max_size=3).map(" ".join), min_size=1, max_size=7),
    rows=st.sampled_from([1, 3, 40]),
    dated=st.booleans(),
    seed=st.integers(0, 99),
)
def test_any_table_gets_a_description_that_works(names, rows, dated, seed):
    random = np.random.default_rng(seed)
    table = pd.DataFrame({name: random.choice(CELLS[random.integers(3)], rows) for name in sorted(names)})
    raw = record_of(table.set_axis(pd.date_range("2024-01-01", periods=rows)) if dated else table)
    plant = propose(raw, Plant())
    assert set(raw) <= set(plant.columns)
    assert len(tabulate(interpret(raw, plant), plant, list(plant.columns))) <= rows


def test_air_and_doses_are_taken_to_answer_to_the_readings():
    columns = proposed(table_of(["Blower air flow", "Alum dose", "Influent flow", "Effluent TP"])).columns
    assert [name for name, one in columns.items() if one.is_controlled] == [
        "Blower air flow",
        "Alum dose",
    ]
