"""The families that learn, their search grids, and each paper's own settings. No library is imported here."""

from collections.abc import Mapping
from dataclasses import dataclass, field

Setting = bool | int | float | str
Settings = Mapping[str, Setting]


@dataclass(frozen=True)
class Family:
    """Its name in `FAMILIES` is also the name of the function that makes it, in `tabular` or `networks`."""

    label: str
    grid: Mapping[str, tuple[Setting, ...]] = field(default_factory=dict)  # what a search tries
    network: bool = False  # needs TensorFlow, and learns all its targets at once
    sequence: bool = False  # reads `Inputs.window`
    most_rows: int = 12_000  # it learns from an even sample of at most this many


_TRAINING = {"rate": (0.001, 0.01, 0.1), "batch": (16, 32, 64), "epochs": (100, 200, 300, 400, 500)}
_UNITS = {"units": (16, 32, 64), **_TRAINING}

# Cheapest first. The grids of XGBoost, SVR and the networks are those of the cooling-tower paper.
FAMILIES = {
    "linear": Family("Linear", {"huber": (0.5, 1.0, 2.0, 100.0)}),
    "forest": Family(
        "Random forest",
        {"leaf": (2, 4, 8, 16), "depth": (5, 10, 20), "columns": (0.3, 0.7, 1.0), "splits": ("random", "best")},
        most_rows=6000,
    ),
    "xgboost": Family(
        "XGBoost", {"rate": (0.01, 0.1, 0.2), "depth": (3, 5, 7), "trees": (50, 100, 200), "columns": (0.3, 0.7, 1.0)}
    ),
    "svr": Family(
        "Support vectors (SVR)",
        {"c": (0.1, 1, 10, 100), "kernel": ("linear", "poly", "rbf"), "gamma": (0.001, 0.01, 0.1)},
        most_rows=2000,
    ),
    "gam": Family("Additive splines (GAM)", {"columns": (5, 10, 20)}, most_rows=4000),
    "tree": Family("Regression tree", {"leaf": (5, 10, 20), "depth": (3, 5, 8)}, most_rows=2500),
    "tcn": Family("TCN", {"kernel": (2, 3, 5), **_UNITS}, network=True, sequence=True),
    "gru": Family("GRU", _UNITS, network=True, sequence=True),
    "lstm": Family("LSTM", _UNITS, network=True, sequence=True),
    "cnn": Family("CNN", {"layers": (1, 2, 3), "units": (32, 64, 128), **_TRAINING}, network=True, sequence=True),
    "mlp": Family("MLP", _UNITS, network=True),
}

_TOWER: Settings = {"units": 64, "epochs": 300, "batch": 32, "rate": 0.001, "loss": "squared"}
_EFFLUENT: Settings = {"epochs": 100, "batch": 512, "rate": 0.001, "loss": "squared"}
_EFFLUENT_RECURRENT: Settings = {**_EFFLUENT, "units": 128, "layers": 2, "activation": "relu"}

PRESETS: dict[str, dict[str, Settings]] = {
    "tower": {
        "tcn": {**_TOWER, "kernel": 3, "dilation": 16, "rate": 0.02},
        "lstm": _TOWER,
        "cnn": _TOWER,
        "xgboost": {"rate": 0.1, "depth": 5, "trees": 100, "columns": 0.7, "loss": "squared"},
        "svr": {"c": 1, "epsilon": 0.1},
    },
    "effluent": {
        "forest": {"trees": 100, "depth": 5, "leaf": 16, "columns": 1.0, "splits": "best"},
        "mlp": {**_EFFLUENT, "units": 50, "last": 10, "activation": "linear"},
        "lstm": _EFFLUENT_RECURRENT,
        "gru": _EFFLUENT_RECURRENT,
    },
    "stormwater": {"svr": {"c": 1, "epsilon": 0.01}, "tree": {}},
}
