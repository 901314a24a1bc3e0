from dataclasses import replace

import numpy as np
import pytest

from benchmarks.causal import as_dose, outfall, simulate
from core.causal.loops import simulated, training
from core.causal.loops.judge import Loop, judge
from core.causal.loops.signs import signs
from core.causal.study import Bench
from core.causal.timescale import Scale
from core.models.dense import network


def judged(known, sign=1):
    study = Bench(known.table, known.plant).study("dose", "out", ["idle", "load", "weather"], Scale())
    return judge(study, sign, ["load", "weather"])


@pytest.mark.parametrize(
    ("form", "rows", "seed"),
    [
        ("averaged, P", 730, 9027),
        ("averaged, on/off", 126, 9074),
        ("averaged, P, sparse lab", 126, 9111),
        ("same step, feed-forward plus trim", 730, 9040),
        ("same step, feed-forward plus trim", 126, 9177),
    ],
)
def test_loops_that_look_most_like_a_rise_are_not_called_one(form, rows, seed):
    assert outfall(simulate(form, rows, seed), ["dose"])[0][-1] == "cannot tell"


def test_a_dose_needs_more_evidence_than_chance_gave_this_loop():
    known = as_dose(simulate("same step, P, pump at its limits", 126, 9232))
    assert outfall(known, ["dose"])[0][-1] == "cannot tell"


def test_an_effect_after_a_dead_time_rules_a_loop_out_whichever_way_it_points():
    known = simulate("raises after a dead time", 730, 500)
    assert judged(known) == judged(replace(known, table=known.table.assign(out=-known.table.out)), -1) == Loop.RULED_OUT


def test_a_rise_at_once_against_the_load_could_be_a_loop_that_overdoses_for_the_load():
    assert judged(simulate("immediate", 126, 501)) == Loop.POSSIBLE


def test_storms_have_no_timing_to_rule_a_loop_out():
    assert judged(simulate("events by site", 730, 501)) == Loop.POSSIBLE


@pytest.mark.parametrize("kind", simulated.Kind)
def test_signs_are_finite_and_blind_to_units(kind):
    random = np.random.default_rng(0)
    for record in (simulated.simulate(random, kind) for _ in range(30)):
        found = signs(record)
        assert np.isfinite(found).all()
        assert signs(replace(record, inputs=8 * record.inputs, outcome=np.exp(record.outcome))) == pytest.approx(found)


@pytest.mark.slow
def test_training_learns_to_tell_the_kinds_apart(tmp_path):
    seen, kinds = training.examples(0)
    np.savez(tmp_path / "weights.npz", *training.train(seen[:4000], kinds[:4000]))
    scores = network(tmp_path / "weights.npz").predict(seen[4000:])
    against, kinds = scores[:, 0] - scores[:, 1], kinds[4000:]
    assert np.median(against[kinds == 0]) > np.quantile(against[kinds == 1], 0.95)
