"""How weights.npz was made: `python -m core.causal.loops.training FILE.npz`. It takes an hour on two cores."""

import sys

import numpy as np
from joblib import Parallel, delayed

from core.causal.loops.signs import signs
from core.causal.loops.simulated import Kind, simulate

_KINDS = [*[Kind.FREE] * 4, *[Kind.LOOP] * 5, Kind.DILUTED_LOOP] * 500
_MIXED, _BY_LOT = 150, 6  # rounds; trials by lot are rare in the mix, yet anyone who runs one must get an answer
_COSTS = np.array([1, 10, 5])  # of mistaking each kind
_BATCH, _UNITS = 512, 256


def examples(number: int) -> tuple[np.ndarray, np.ndarray]:
    """The signs and the kinds of the 5,000 plants of one round."""
    random, by_lot = np.random.default_rng(number), number >= _MIXED
    kinds = [Kind.FREE] * len(_KINDS) if by_lot else _KINDS
    return np.array([signs(simulate(random, kind, by_lot)) for kind in kinds], "float16"), np.array(kinds)


def train(seen: np.ndarray, kinds: np.ndarray, epochs: int = 20) -> list[np.ndarray]:
    """The weights and biases of each layer."""
    import keras

    keras.utils.set_random_seed(0)
    hidden = [layer for _ in range(3) for layer in (keras.layers.Dense(_UNITS, "relu"), keras.layers.Dropout(0.1))]
    model = keras.Sequential([*hidden, keras.layers.Dense(len(Kind))])
    rate = keras.optimizers.schedules.CosineDecay(0.003, epochs * len(kinds) // _BATCH + 1)
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    model.compile(keras.optimizers.AdamW(rate, weight_decay=0.1), loss, steps_per_execution=50)
    model.fit(seen, kinds, _BATCH, epochs, verbose=2, sample_weight=_COSTS[kinds])
    return [weights.astype("float16") for weights in model.get_weights()]


if __name__ == "__main__":
    rounds = Parallel(n_jobs=-1)(delayed(examples)(number) for number in range(_MIXED + _BY_LOT))
    seen, kinds = map(np.concatenate, zip(*rounds, strict=True))
    np.savez_compressed(sys.argv[1], *train(seen, kinds))
