from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.demo import catchment as demo
from core.errors import OutfallError
from core.scenarios import catchment_words as words
from core.scenarios.catchment import OTHER_LAND, Design, estimate, outside, removal, typical_design
from core.scenarios.catchment_model import fit
from core.scenarios.catchment_storms import sampled_storms, unknown_units
from core.scenarios.catchment_validation import CONCENTRATION, LOAD, LOAD_GIVEN, VOLUME, held_out, scores
from tests.support import public

SIMULATION = demo.simulate(sites=250, storms=6)
TABLE = SIMULATION.table
PLANT = SIMULATION.plant.changed(
    columns={name: column for name, column in SIMULATION.plant.columns.items() if name not in ("tds", "cod", "bod")}
)
US = PLANT.with_column("area", unit="ac").with_column("rain", unit="inches").with_column("runoff", unit="in.")
DESIGN = Design(area=10, impervious=50, shares={"residential": 60, "freeway": 40}, rain=25, annual_rain=1000)


def tss(table=TABLE, plant=PLANT, design=DESIGN):
    return estimate(fit(sampled_storms(table, plant)), design, "tss")


@pytest.fixture(scope="module")
def model():
    return fit(sampled_storms(TABLE, PLANT))


def true_median(rain):
    return 58**0.6 * 150**0.4 * (rain / 12) ** 0.15


def test_the_estimate_and_its_range_match_the_truth(model):
    found, spread = estimate(model, DESIGN, "tss"), np.hypot(0.45, 0.8)
    level = found.concentration
    expected = true_median(25) * np.exp(np.array([0, -1.645 * spread, 1.645 * spread, 1.282 * spread, spread**2 / 2]))
    assert (level.median, level.low, level.high, level.design, level.mean) == pytest.approx(expected, rel=0.2)
    assert found.volume.mean == pytest.approx((0.05 + 0.0075 * 50) * 25 * 10 * 10, rel=0.1)


def test_given_runoff_is_used_exactly_and_narrows_the_load(model):
    estimated, given = (estimate(model, replace(DESIGN, runoff=runoff), "tss") for runoff in (None, 8))
    assert (given.volume.low, given.volume.high) == (800, 800)
    assert given.load.design == pytest.approx(800 * given.concentration.design)
    assert given.load.high / given.load.low < 0.85 * estimated.load.high / estimated.load.low


def test_runoff_never_exceeds_the_rain(model):
    assert 2000 < estimate(model, replace(DESIGN, impervious=100), "tss").volume.high <= 25 * 10 * 10


def test_the_annual_load_is_a_mean_whatever_the_design_storm(model):
    mean = np.average(true_median(TABLE.rain), weights=TABLE.rain) * np.exp((0.45**2 + 0.8**2) / 2)
    annual = estimate(model, DESIGN, "tss").annual
    assert annual.mean == pytest.approx(0.9 * 1000 * 0.425 * 10 * 10 * mean, rel=0.15)
    assert annual == estimate(model, replace(DESIGN, rain=80), "tss").annual


def test_removal():
    assert (removal(400, 100), removal(80, 100)) == (0.75, 0)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"shares": {"residential": 60, "freeway": 30}}, "total 90%, and must total 100%. Add 10"),
        ({"shares": {"residential": 120, "freeway": -20}}, "between 0 and 100"),
        ({"shares": {"farm": 100}}, '"farm" is not a land use'),
        ({"shares": {}}, "Give the land-use shares"),
        ({"runoff": 2500}, "no deeper than the rain"),
        ({"area": 0}, "above zero"),
        ({"annual_rain": 20}, "less than one storm's"),
    ],
)
def test_an_impossible_design_is_refused(model, change, message):
    with pytest.raises(OutfallError, match=message):
        estimate(model, replace(DESIGN, **change), "tss")


def test_a_record_in_other_units_gives_the_same_answer(model):
    shares = ["impervious", *PLANT.meaning("land use")]
    table = TABLE.assign(area=TABLE.area / 0.40468564224, rain=TABLE.rain / 25.4, **TABLE[shares] / 100)
    table["runoff"] = TABLE.runoff * TABLE.area * 10 / 0.028316846592
    plant = US.with_column("runoff", unit="ft³")
    for name in shares:
        plant = plant.with_column(name, unit="")
    assert vars(tss(table, plant).load) == pytest.approx(vars(estimate(model, DESIGN, "tss").load), rel=1e-6)


def test_loads_are_shown_in_the_chosen_units(model):
    design = replace(DESIGN, runoff=10)
    found = estimate(model, design, "tss")

    def load(plant, system):
        answer = words.Answer(plant, "tss", design, found, words.SYSTEMS[system])
        return answer.mass and found.load.median / answer.mass.size

    kilograms = found.concentration.median  # in 1,000 m3
    assert load(PLANT, "Metric") == pytest.approx(kilograms)
    assert load(PLANT, "US") == pytest.approx(kilograms * 2.20462, rel=1e-5)
    assert load(PLANT.with_column("tss", unit="µg/L"), "Metric") == pytest.approx(kilograms / 1000)
    assert load(PLANT.with_column("tss", unit="NTU"), "Metric") is None


def test_what_is_missing_is_named_and_no_unit_is_guessed():
    assert list(unknown_units(PLANT.with_column("area", unit="").with_column("tss", unit=""))) == ["area", "tss"]
    with pytest.raises(OutfallError, match="unit of Drainage area"):
        sampled_storms(TABLE, PLANT.with_column("area", unit="furlongs"))
    with pytest.raises(OutfallError, match=r'rain depth \(meaning "rain"\)'):
        sampled_storms(TABLE, PLANT.with_column("rain", means=None))
    with pytest.raises(OutfallError, match="has 15 storms at"):
        sampled_storms(TABLE.head(15), PLANT)


def test_without_runoff_results_the_simple_method_is_used_with_its_scatter():
    volume = tss(TABLE.assign(runoff=np.nan), design=replace(DESIGN, impervious=10)).volume
    assert volume.mean == pytest.approx(0.14 * 25 * 10 * 10, rel=0.1)
    assert volume.high > 10 * volume.low


def test_gaps_zeros_categories_and_unnamed_land_are_handled():
    random = np.random.default_rng(0)
    coast = TABLE.site.str[-1].isin(list("01234"))
    table = TABLE.assign(region=np.where(coast, "coast", "hills"), tss=TABLE.tss.where(coast, TABLE.tss * 4))
    for name in ("area", "impervious", "rain", "runoff", "freeway"):
        table[name] = table[name].mask(random.random(len(table)) < 0.1)
    table.iloc[:3, table.columns.get_indexer(["tss", "runoff"])] = 0
    plant = PLANT.with_column("region", role="input", category=True).with_column("residential", role="ignore")
    found = fit(sampled_storms(table.drop(columns="residential"), plant))
    design = typical_design(found.storms)
    assert design.shares[OTHER_LAND] > 0
    low, high = (estimate(found, replace(design, others={"region": at}), "tss") for at in ("coast", "hills"))
    assert high.load.median / low.load.median == pytest.approx(4, rel=0.3)


def test_a_catchment_unlike_any_sampled_is_flagged(model):
    assert outside(model.storms, DESIGN, "tss") == ([], False)
    assert outside(model.storms, replace(DESIGN, rain=400), "tss") == (["rain"], False)
    assert outside(model.storms, replace(DESIGN, impervious=95, shares={"open_space": 100}), "tss")[1]


def test_a_sites_own_results_never_reach_its_validation():
    small = demo.simulate(sites=15, storms=8).table
    moved = small.assign(tss=small.tss.where(small.site != "Outfall 03", small.tss * 50))
    one, other = (
        held_out(sampled_storms(table, PLANT), "tss").query("site == 'Outfall 03'") for table in (small, moved)
    )
    pd.testing.assert_frame_equal(one.drop(columns="measured"), other.drop(columns="measured"))
    assert (other.measured > one.measured).any()


@pytest.mark.parametrize("real", [False, True])
def test_ranges_hold_at_unseen_sites_for_concentration_and_load(real):
    table = pd.read_csv(public("exam/tasks/stormwater/readings.csv")) if real else TABLE
    found = scores(held_out(sampled_storms(table, US if real else PLANT), "tss"))
    assert list(found.index) == [CONCENTRATION, VOLUME, LOAD, LOAD_GIVEN]
    assert found.covered.between(0.82, 0.97).all() and found.under_design.between(0.85, 0.95).all()
    assert found.log_r2[CONCENTRATION] < 0.2 < 0.4 < found.log_r2[LOAD] < found.log_r2[LOAD_GIVEN]


def test_a_design_value_that_fell_short_in_validation_is_named():
    row = {"storms": 90, "sites": 9, "covered": 0.9, "miss": 2, "naive_miss": 3}
    found = pd.DataFrame([row | {"under_design": 0.89}, row | {"under_design": 0.84}], [CONCENTRATION, LOAD])
    assert "design value held only 84% for load with runoff estimated, so" in words.skill_text(found, "TSS")
    assert "design value" not in words.skill_text(found.assign(under_design=0.89), "TSS")
