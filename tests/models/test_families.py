import subprocess
import sys

import numpy as np
import pytest

from core.models.families import FAMILIES, PRESETS, Inputs, Learner
from core.sampling import evenly
from tests.support import ROOT

RELOAD = """
import sys, pathlib, numpy as np
from core.models.families import FAMILIES, Inputs, Learner
folder = pathlib.Path(sys.argv[1])
inputs = Inputs(*np.load(folder / "inputs.npz").values())
for name in FAMILIES:
    assert FAMILIES[name].network or "tensorflow" not in sys.modules
    np.save(folder / name, Learner.load(folder / name).predict(inputs))
"""


def problem(rows=200):
    random = np.random.default_rng(0)
    table, window = random.normal(50, 10, (rows, 3)), random.normal(size=(rows, 6, 2))
    targets = np.column_stack([3 * table[:, 0], 100 - table[:, 1]])
    targets[::3, 1] = np.nan
    return Inputs(table, window), targets


def test_every_family_learns_and_gives_the_same_predictions_in_a_new_process(tmp_path):
    inputs, targets = problem()
    np.savez(tmp_path / "inputs.npz", inputs.table[150:], inputs.window[150:])
    predicted = {}
    for name in FAMILIES:
        learner = Learner(name).fit(inputs[:150], targets[:150])
        learner.save(tmp_path / name)
        predicted[name] = learner.predict(inputs[150:])
        assert (np.nanmean(abs(predicted[name] - targets[150:]), axis=0) < 0.5 * np.nanstd(targets, axis=0)).all(), name
    subprocess.run([sys.executable, "-c", RELOAD, tmp_path], cwd=ROOT, check=True)
    for name, before in predicted.items():
        np.testing.assert_allclose(np.load(tmp_path / f"{name}.npy"), before, rtol=1e-6, err_msg=name)


def test_a_network_reads_its_window_and_forgets_an_earlier_fit():
    inputs, _ = problem(400)
    targets, learner = inputs.window[:, -3, :1], Learner("cnn")
    first = learner.fit(inputs[:300], targets[:300]).predict(inputs[300:])
    learner.fit(inputs[:300], -targets[:300])
    np.testing.assert_allclose(learner.fit(inputs[:300], targets[:300]).predict(inputs[300:]), first, atol=1e-5)
    assert np.abs(first - targets[300:]).mean() < 0.5 * np.abs(targets).mean()


def test_upsets_do_not_set_the_linear_slope():
    x = np.linspace(0, 10, 100)[:, None]
    y = 2 * x + np.random.default_rng(0).normal(0, 0.1, x.shape)
    y[-12::4] += 50
    low, high = Learner("linear").fit(Inputs(x), y).predict(Inputs(np.array([[0.0], [10.0]])))[:, 0]
    assert (high - low) / 10 == pytest.approx(2, abs=0.15)


def test_an_even_sample_does_not_keep_to_one_time_of_day():
    sample = evenly(np.arange(24_000), 1000)
    assert len(set(sample)) == 1000
    assert len(set(sample % 24)) == 24


@pytest.mark.slow
@pytest.mark.parametrize(("paper", "name"), [(paper, name) for paper, own in PRESETS.items() for name in own])
def test_every_preset_fits(paper, name):
    inputs, targets = problem()
    predicted = Learner(name, PRESETS[paper][name]).fit(inputs, targets).predict(inputs)
    assert np.nanmean(abs(predicted - targets)) < np.nanmean(abs(np.nanmean(targets, axis=0) - targets))
