"""The neural families. One network learns all its targets; it is built and traced once, and reset for each fit."""

import math
import os
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from core.models.families.learner import Inputs, Watched
from core.models.families.registry import Settings
from core.sampling import evenly

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")  # with them, a row's result depends on the rows beside it
os.environ.setdefault("TF_NUM_INTRAOP_THREADS", "1")  # small networks run faster, and repeatably, on one thread
os.environ.setdefault("TF_NUM_INTEROP_THREADS", "1")

import keras
import tensorflow as tf
from keras import layers
from tcn import TCN

Tensor = Any
_STAGES = 8  # of training: each has its own learning rate and its point on the learning curve
_STEPS_AT_ONCE = 10
_ROWS_AT_ONCE = 1024

tf.get_logger().setLevel("ERROR")  # it takes several networks, each traced once, for one that is retraced
warnings.filterwarnings("ignore", "Gradients do not exist .*matching_conv1D")  # unused in a TCN of one block


def mlp(table: Tensor, units: int = 32, last: int = 16, activation: str = "relu") -> Tensor:
    return layers.Dense(last, activation)(layers.Dense(units, activation)(table))


def cnn(window: Tensor, units: int = 16, layers: int = 1) -> Tensor:
    for _ in range(layers):
        window = keras.layers.Conv1D(units, 3, padding="causal", activation="relu")(window)
    return keras.layers.Flatten()(keras.layers.AveragePooling1D(min(window.shape[1], 2))(window))


def lstm(window: Tensor, **settings: Any) -> Tensor:
    return _recurrent(layers.LSTM, window, **settings)


def gru(window: Tensor, **settings: Any) -> Tensor:
    return _recurrent(layers.GRU, window, **settings)


def tcn(window: Tensor, units: int = 16, kernel: int = 3, dilation: int = 0) -> Tensor:
    """By default its dilations stop where they span the window."""
    blocks = int(math.log2(dilation)) + 1 if dilation else math.ceil(math.log2(window.shape[1] / (2 * kernel - 2) + 1))
    return TCN(units, kernel, dilations=[2**block for block in range(blocks)], kernel_initializer="glorot_uniform")(
        window
    )


def _recurrent(kind: Any, window: Tensor, units: int = 24, layers: int = 1, activation: str = "tanh") -> Tensor:
    for later in reversed(range(layers)):
        window = kind(units, activation=activation, return_sequences=bool(later), unroll=True)(window)
    return window


def _loss(squared: bool) -> Any:
    def measured_only(truth: Tensor, guess: Tensor) -> Tensor:
        miss = tf.abs(tf.where(tf.math.is_nan(truth), tf.stop_gradient(guess), truth) - guess)
        return tf.reduce_mean(miss**2 if squared else tf.sqrt(miss**2 + 0.04), axis=-1)

    return measured_only


class Network:
    """The family's layers, read out together with the row of features that the other families get."""

    def __init__(self, family: str, settings: Settings, seed: int) -> None:
        self.family, self.seed = family, seed
        self.shape: dict[str, Any] = dict(settings)
        self.rate, self.batch, self.epochs, self.loss = (
            self.shape.pop(name, usual) for name, usual in (("rate", 0.01), ("batch", 0), ("epochs", 0), ("loss", ""))
        )
        self.model: Any = None
        self.curve: list[tuple[float, float]] = []  # mean absolute error on the training and the watched rows

    def fit(self, inputs: Inputs, targets: np.ndarray, watched: Watched | None) -> None:
        if self.model is None:
            self._build(inputs, targets.shape[1])
        for variable, value in self.fresh:
            variable.assign(value)
        sample, self.curve = evenly(np.arange(len(targets)), 500), []

        def note(stage: int, logs: object) -> None:
            if watched:
                self.curve.append((self._error(inputs[sample], targets[sample]), self._error(*watched)))

        def rate(stage: int) -> float:
            return float(self.rate * (1 + math.cos(math.pi * stage / _STAGES)) / 2)

        batches, steps = self._batches(inputs, targets)
        callbacks = [keras.callbacks.LearningRateScheduler(rate), keras.callbacks.LambdaCallback(on_epoch_end=note)]
        self.model.fit(batches, epochs=_STAGES, steps_per_epoch=steps, callbacks=callbacks, shuffle=False, verbose=0)

    def predict(self, inputs: Inputs) -> np.ndarray:
        starts = range(0, len(inputs.table), _ROWS_AT_ONCE)
        return np.concatenate([self.call(_arrays(inputs[at : at + _ROWS_AT_ONCE])).numpy() for at in starts])

    def save(self, folder: Path) -> None:
        keras.Model(self.model.input, self.model.output).save(folder / "network.keras")  # without the optimiser

    def load(self, folder: Path) -> None:
        self._use(keras.saving.load_model(folder / "network.keras", custom_objects={"TCN": TCN}, compile=False))

    def _build(self, inputs: Inputs, targets: int) -> None:
        keras.utils.set_random_seed(self.seed)
        given = [keras.Input(array.shape[1:]) for array in _arrays(inputs)]
        learnt = layers.Dropout(0.2)(globals()[self.family](given[-1], **self.shape))
        readout = layers.Dense(
            targets, kernel_initializer="zeros", kernel_regularizer=keras.regularizers.L1(3e-3 / targets)
        )
        self._use(keras.Model(given, readout(layers.Concatenate()([learnt, given[0]]))))
        optimiser = keras.optimizers.Adam(self.rate, weight_decay=0.3)
        self.model.compile(
            optimiser, _loss(self.loss == "squared"), steps_per_execution=_STEPS_AT_ONCE, jit_compile=False
        )
        optimiser.build(self.model.trainable_variables)
        self.fresh = [(variable, variable.numpy()) for variable in (*self.model.variables, *optimiser.variables)]

    def _use(self, model: Any) -> None:
        shapes = [tf.TensorSpec(given.shape) for given in model.inputs]
        self.model = model
        self.call = tf.function(
            lambda arrays: model(list(arrays) if len(arrays) > 1 else arrays[0], training=False),
            input_signature=[tuple(shapes)],
            autograph=False,
        )

    def _batches(self, inputs: Inputs, targets: np.ndarray) -> tuple[Any, int]:
        """Shuffled batches without end, and how many of them make a stage."""
        rows = len(targets)
        batch = self.batch or (32 if rows < 1000 else 128)
        steps = self.epochs * math.ceil(rows / batch) if self.epochs else min(30 * rows / batch, 480)
        arrays = _arrays(inputs)
        pairs = tf.data.Dataset.from_tensor_slices(
            (arrays if len(arrays) > 1 else arrays[0], targets.astype("float32"))
        )
        batches = pairs.shuffle(rows, seed=self.seed).repeat().batch(batch)
        return batches, _STEPS_AT_ONCE * math.ceil(steps / _STAGES / _STEPS_AT_ONCE)

    def _error(self, inputs: Inputs, targets: np.ndarray) -> float:
        return float(np.nanmean(np.abs(self.predict(inputs) - targets)))


def _arrays(inputs: Inputs) -> tuple[np.ndarray, ...]:
    return tuple(array.astype("float32") for array in (inputs.table, inputs.window) if array is not None)
