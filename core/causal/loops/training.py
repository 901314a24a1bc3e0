"""How weights.npz was made: `python -m core.causal.loops.training FILE.npz`."""

import numpy as np

from core.causal.loops.signs import signs
from core.causal.loops.simulated import Kind, simulate

_KINDS = [*[Kind.FREE] * 4, *[Kind.LOOP] * 5, Kind.DILUTED_LOOP] * 500


def examples(seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The signs and the kinds of 5,000 new plants."""
    random = np.random.default_rng(seed)
    return np.array([signs(simulate(random, kind)) for kind in _KINDS], "float16"), np.array(_KINDS)
