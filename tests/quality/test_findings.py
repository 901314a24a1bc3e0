import numpy as np
import pandas as pd
import pytest

from benchmarks.faults import record_of, trial
from core.quality.findings import check
from core.quality.summary import in_order_of_concern
from core.record.interpret import interpret
from tests.support import describe


def course(rows=720, freq="h", level=20.0, seed=0):
    """A daily cycle, a slow wander and noise."""
    random = np.random.default_rng(seed)
    wander = pd.Series(random.normal(size=rows)).ewm(alpha=0.1).mean().to_numpy()
    shape = 1 + 0.1 * np.sin(np.arange(rows) * np.pi / 12) + 0.2 * wander + random.normal(0, 0.02, rows)
    return pd.Series(level * shape, pd.date_range("2024-05-01", periods=rows, freq=freq))


def episodes(*tables, **columns):
    names = [name for table in tables for name in table]
    plant = describe(dict.fromkeys(names, "input") | columns)
    return check(interpret(record_of(*tables), plant), plant).episodes


def spans(series, **column):
    found = episodes(series.to_frame("x"), x={"role": "input", **column})
    return [(one.kind, *series.index.get_indexer([one.start, one.end])) for one in found.itertuples()]


@pytest.mark.parametrize("freq", ["h", "D"])
@pytest.mark.parametrize(
    ("kind", "last", "damage"),
    [
        ("code", 301, lambda true: -999),
        ("code", 300, lambda true: 9999),
        ("impossible", 300, lambda true: -4),
        ("zero", 304, lambda true: 0),
        ("stuck", 311, lambda true: true),
        ("spike", 300, lambda true: true * 2.2),
        ("spike", 300, lambda true: true * 0.3),
        ("decimal", 300, lambda true: true * 10),
        ("decimal", 300, lambda true: true / 100),
        ("gap", 320, lambda true: np.nan),
    ],
)
def test_each_fault_is_one_episode_with_its_exact_extent(freq, kind, last, damage):
    series = course(freq=freq)
    series.iloc[300 : last + 1] = damage(series.iloc[300])
    assert spans(series, means="concentration") == [(kind, 300, last)]


def test_a_spike_of_three_readings_is_a_fault_in_minutes_and_an_event_in_days():
    for freq, expected in (("5min", [("spike", 300, 302)]), ("D", [])):
        series = course(freq=freq)
        series.iloc[300:303] *= 3
        assert spans(series) == expected


def test_a_set_point_that_holds_is_no_fault_even_without_its_role():
    series = course() * 0 + np.repeat([2.0, 2.5, 2.0, 3.0, 2.2, 2.0], [300, 10, 100, 5, 5, 300])
    assert spans(series) == spans(series, role="lever") == []


def test_an_analyser_that_updates_hourly_is_stuck_only_when_it_misses_many_updates():
    series = course(240).resample("5min").ffill()
    assert spans(series) == []
    series.iloc[1200:1344] = series.iloc[1200]
    assert spans(series) == [("stuck", 1200, 1343)]


def test_a_slow_signal_with_few_digits_is_neither_stuck_nor_spiking():
    series = (course(1500, "10min") * 0.004 + np.sin(np.arange(1500) / 40)).round(1) / 100 + 0.44
    series.iloc[700] += 0.002
    assert spans(series.round(3)) == []


def test_a_dose_of_zero_and_rain_are_no_faults():
    random = np.random.default_rng(1)
    dose = course(freq="D").mask(np.arange(720) % 90 < 2, 0)
    rain = course(freq="D") * random.exponential(1, 720) ** 2 * (random.random(720) < 0.2)
    assert spans(dose, role="lever", means="dose") == spans(rain, means="rain") == spans(rain) == []


def test_a_storm_peak_and_a_change_of_regime_are_no_faults():
    series = course()
    series.iloc[200:212] += 120 * np.exp(-np.arange(12) / 2.5)
    series.iloc[500:] *= 4
    assert spans(series) == []


def test_a_one_day_peak_is_real_if_it_rained_or_other_columns_share_it():
    table = pd.DataFrame({name: course(200, "D", seed=seed) for seed, name in enumerate(["cod", "tss"])})
    table.iloc[50] *= 3
    table.iloc[[100, 150], 0] *= 3
    table["rain"] = np.select([np.arange(200) == 100, np.arange(200) % 7 == 0], [40.0, 1.0])
    found = episodes(table, rain={"role": "input", "means": "rain"})
    assert list(zip(found.column, found.start, strict=True)) == [("cod", table.index[150])]


def test_9999_is_a_reading_where_the_column_comes_near_it():
    series = course(level=10_000).round()
    series.iloc[(series - 9999).abs().argmin()] = 9999
    assert spans(series) == []


def test_weekends_are_not_gaps_but_a_sensor_that_stops_before_its_file_ends_is():
    table = pd.DataFrame({"a": course(140, "B"), "b": course(140, "B", seed=1)})
    table.iloc[120:, 1] = np.nan
    (gap,) = episodes(table).itertuples()
    assert (gap.column, gap.kind, gap.end) == ("b", "gap", table.index[-1])


def test_of_differing_repeats_the_odd_one_is_flagged():
    series = course(60, "D")
    repeats = pd.Series([series.iloc[10] * 1.01, series.iloc[30] * 1.5], series.index[[10, 30]])
    (found,) = episodes(pd.concat([series, repeats]).to_frame("x")).itertuples()
    assert (found.kind, found.start, found.readings) == ("repeat", series.index[30], 1)
    assert f"{repeats.iloc[1]:.1f}, but also {series.iloc[30]:.1f}" in found.reason


def test_several_samples_a_day_and_the_repeated_hour_of_autumn_are_not_repeats():
    busy = course(120)
    assert episodes(busy.set_axis(pd.date_range("2024-01-01", periods=120, freq="16h").floor("D")).to_frame("x")).empty
    local = pd.date_range("2024-10-25", periods=120, freq="h", tz="Europe/Berlin").tz_localize(None)
    busy.iloc[np.flatnonzero(local.duplicated())] *= 1.15
    assert episodes(busy.set_axis(local).to_frame("x")).empty


def test_an_analyser_is_flagged_while_it_disagrees_with_the_lab_but_not_for_one_odd_lab_result():
    truth = course(24 * 60)
    lab = truth.resample("D").mean()[::2]
    lab.iloc[25] *= 4
    analyser = truth.mask((truth.index >= "2024-05-20") & (truth.index < "2024-05-28"), truth * 0.5)
    found = episodes(analyser.to_frame("x"), lab.to_frame("lab"), x={"role": "outcome", "reference": "lab"})
    (off,) = found[found.column == "x"].itertuples()
    assert off.kind == "reference"
    assert abs(off.start - pd.Timestamp("2024-05-20")) <= pd.Timedelta("3h")
    assert abs(off.end - pd.Timestamp("2024-05-28")) <= pd.Timedelta("3h")


def test_copies_and_computed_columns_are_found_and_a_leak_is_named():
    a, b, c, d = (course(200, "D", level, seed).round(1) for seed, level in enumerate([300, 40, 90, 60]))
    table = pd.DataFrame({"a": a, "b": b, "c": c, "d": d, "near": c * np.random.default_rng(9).normal(1, 0.01, 200)})
    table = table.assign(copy=d, litres=a * 3.785, total=c + d, load=a * c / 1000, removal=(100 - 100 * b / a).round(1))
    found = episodes(table, b="outcome").set_index("column").reason
    assert set(found.index) == {"d", "copy", "litres", "total", "load", "removal"}
    assert found["removal"].endswith("the removal between a and b. In a model this would leak the outcome b")
    assert "leak" not in found["load"]


def test_readings_without_dates_are_named_by_their_sample():
    series = course(80).set_axis(pd.Index(range(101, 181), name="sample"))
    series[140] *= 10
    (found,) = episodes(series.to_frame("x")).itertuples()
    assert (found.kind, found.place) == ("decimal", "sample 140")


@pytest.mark.parametrize("values", [[1.0], [0.0, 0.0], [5.0] * 40, [-999.0] * 20, [0.0] * 30 + [1.0]])
def test_tiny_and_constant_columns_raise_no_pattern_flags(values):
    table = pd.DataFrame({"x": values}, pd.date_range("2024-01-01", periods=len(values)))
    assert set(episodes(table).kind) == ({"code"} if -999 in values else set())


def test_injected_faults_are_found_and_little_else_is_flagged():
    table = pd.DataFrame({f"tag {seed}": course(2000, seed=seed).round(2) for seed in range(8)})
    faults, flagged, untouched = trial(table, seed=0)
    assert len(faults) > 100
    assert faults.found.mean() >= 0.95
    assert flagged / untouched <= 0.01


def test_flags_on_outcomes_are_of_most_concern():
    columns, kinds = ["note", "flow", "tp", "tp", "tp"], ["stuck", "stuck", "gap", "stuck", "stuck"]
    flags = pd.DataFrame({"column": columns, "kind": kinds, "readings": [99, 50, 9, 3, 5], "start": 0})
    plant = describe({"tp": "outcome", "flow": "input", "note": "ignore"})
    assert in_order_of_concern(flags, plant).index.tolist() == [4, 3, 2, 1, 0]


@pytest.mark.parametrize(
    ("rows", "freq", "first", "last"),
    [(200, "D", 50, 69), (30_000, "5min", 100, 399), (30_000, "5min", 24_000, 29_999)],
)
def test_a_copy_over_part_of_the_record_is_found_with_its_extent(rows, freq, first, last):
    table = pd.DataFrame({"out": course(rows, freq), "other": course(rows, freq, level=90, seed=1)})
    table.iloc[first : last + 1, 1] = table.out.iloc[first : last + 1]
    (found,) = episodes(table, out="outcome").query("kind in ('copy', 'copied')").itertuples()
    assert (found.kind, found.column, found.start, found.end) == ("copied", "other", *table.index[[first, last]])
    assert "leak the outcome out" in found.reason


def test_two_coarse_readings_of_the_same_water_are_not_copies():
    true, random = course(5000), np.random.default_rng(1)
    table = pd.DataFrame({name: (true + random.normal(0, 0.05, 5000)).round() for name in "ab"})
    assert "copied" not in set(episodes(table).kind)
