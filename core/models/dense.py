"""Small networks that ship with Outfall. Keras trained them; scikit-learn runs them, so no TensorFlow is loaded."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np


@cache
def network(weights: Path) -> Any:
    """Rectified layers and a linear last one, from a file of each layer's weights and biases in turn."""
    from sklearn.neural_network import MLPRegressor

    with np.load(weights) as stored:
        arrays = [array.astype(float) for array in stored.values()]
    model = MLPRegressor()
    model.coefs_, model.intercepts_ = arrays[::2], arrays[1::2]
    model.n_layers_, model.out_activation_ = len(arrays) // 2 + 1, "identity"
    return model
