"""How weights.npz was made: `python -m core.models.pattern.pretraining FILE.npz`."""

import sys

import numpy as np

from core.models.pattern.clues import DAY, FURTHEST, clues
from core.models.pattern.forecast import network_inputs
from core.models.pattern.simulated import simulate

_HORIZONS = (*range(1, 13), 3, 6, 6, 6, 15, 18, 21, *[DAY] * 6, 30, 36, FURTHEST)
_HOURS, _SERIES, _KEPT = 36 * DAY, 8, 0.25
_BATCH, _UNITS = 1024, 256


def examples(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Inputs, terms and changes at a sample of the hours of a few new series, mostly hours with weeks behind them."""
    readings, ahead = np.column_stack([simulate(rng, _HOURS) for _ in range(_SERIES)]), int(rng.choice(_HORIZONS))
    known = clues(readings[:-ahead], ahead)
    change = (readings[ahead:] - known.last) / known.swing
    chance = _KEPT * np.minimum(np.arange(len(change)) / (23 * DAY), 1)[:, None] ** 2
    kept = np.isfinite(change) & (rng.random(change.shape) < chance)
    inputs, terms = network_inputs(known.guesses[kept], known.signs[kept])
    return inputs.astype("float16"), terms.astype("float16"), change[kept].clip(-30, 30)


def pretrain(rounds: int = 8000, epochs: int = 6) -> list[np.ndarray]:
    """The weights and biases of each layer, fitted to least absolute error."""
    import keras

    rng = np.random.default_rng(0)
    inputs, terms, changes = map(np.concatenate, zip(*(examples(rng) for _ in range(rounds)), strict=True))
    keras.utils.set_random_seed(0)
    read, weighed = keras.Input(inputs.shape[1:]), keras.Input(terms.shape[1:])
    hidden = [keras.layers.Dense(_UNITS, "relu") for _ in range(3)]
    network = keras.Sequential([*hidden, keras.layers.Dense(terms.shape[1], kernel_initializer="zeros")])
    model = keras.Model([read, weighed], keras.layers.Dot(1)([network(read), weighed]))
    rate = keras.optimizers.schedules.CosineDecay(0.003, epochs * len(changes) // _BATCH + 1)
    model.compile(keras.optimizers.AdamW(rate, weight_decay=0.1), "mae", steps_per_execution=100)
    model.fit([inputs, terms], changes, _BATCH, epochs, verbose=2)
    return [weights.astype("float16") for weights in network.get_weights()]


if __name__ == "__main__":
    np.savez_compressed(sys.argv[1], *pretrain())
