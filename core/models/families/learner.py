"""One family's model for one or more targets: it scales its inputs, fits, predicts, saves and loads."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol, Self

import msgspec
import numpy as np

from core.models.families.registry import FAMILIES, Setting, Settings
from core.sampling import evenly


@dataclass(frozen=True)
class History:
    """One outcome's results in order of time, and where some rows stand among them."""

    table: np.ndarray  # results x features
    results: np.ndarray  # as targets
    times: np.ndarray  # in usual gaps between results
    at: np.ndarray  # each row's own time
    newest: np.ndarray  # for each row, the newest result that it may know; -1 for none
    reach: float  # an older result is forgotten
    kinds: np.ndarray  # of each feature: a driver's "newest" or "recent mean", or "category", "calendar" or "outcome"

    def __getitem__(self, rows: np.ndarray | slice) -> History:
        return replace(self, at=self.at[rows], newest=self.newest[rows])


@dataclass(frozen=True)
class Inputs:
    """What a model reads, unscaled. A NaN counts as the training mean."""

    table: np.ndarray  # rows x features
    window: np.ndarray | None = None  # rows x steps (oldest first) x channels; only sequence families read it
    history: History | None = None  # only the drifting regression reads it

    def __getitem__(self, rows: np.ndarray | slice) -> Inputs:
        window = None if self.window is None else self.window[rows]
        return Inputs(self.table[rows], window, None if self.history is None else self.history[rows])


Watched = tuple[Inputs, np.ndarray]


class Engine(Protocol):
    """A library's model over scaled arrays."""

    curve: list[tuple[float, float]]

    def fit(self, inputs: Inputs, targets: np.ndarray, watched: Watched | None) -> None: ...
    def predict(self, inputs: Inputs) -> np.ndarray: ...
    def save(self, folder: Path) -> None: ...
    def load(self, folder: Path) -> None: ...


class Learner:
    """Fitting again starts afresh, and costs a network far less than a new `Learner` would."""

    def __init__(self, family: str, settings: Settings | None = None, seed: int = 0) -> None:
        self.family, self.settings, self.seed = family, dict(settings or {}), seed
        self.scales: dict[str, np.ndarray] = {}  # mean and spread of the table, the window and the targets
        self.engine: Engine
        if FAMILIES[family].network:
            from core.models.families.networks import Network

            self.engine = Network(family, self.settings, seed)
        elif self.settings.get("drift"):
            from core.models.families.drifting import Drifting

            self.engine = Drifting()
        else:
            from core.models.families.tabular import PerTarget

            self.engine = PerTarget(family, self.settings, seed)

    def fit(self, inputs: Inputs, targets: np.ndarray, watched: Watched | None = None) -> Self:
        """`targets` is rows x targets, NaN where unmeasured. `watched` rows are only scored, for `engine.curve`."""
        rows = evenly(np.flatnonzero(np.isfinite(targets).any(axis=1)), FAMILIES[self.family].most_rows)
        inputs, targets = self._read(inputs[rows]), targets[rows]
        parts = {"table": inputs.table, "window": inputs.window, "targets": targets}
        self.scales = {name: _mean_and_spread(part) for name, part in parts.items() if part is not None}
        if watched:
            watched = self._scaled(watched[0]), self._standard("targets", watched[1])
        self.engine.fit(self._scaled(inputs), self._standard("targets", targets), watched)
        return self

    def predict(self, inputs: Inputs, within: float = np.inf) -> np.ndarray:
        """Rows x targets, in the targets' own units. Inputs are held `within` so many SDs of their training mean."""
        mean, spread = self.scales["targets"]
        if not len(inputs.table):
            return np.empty((0, len(mean)))
        return self.engine.predict(self._scaled(inputs, within)) * spread + mean

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        scales = {name: scale.tolist() for name, scale in self.scales.items()}
        (folder / "learner.json").write_bytes(
            msgspec.json.encode(_Saved(self.family, self.settings, self.seed, scales))
        )
        self.engine.save(folder)

    @classmethod
    def load(cls, folder: Path) -> Self:
        saved = msgspec.json.decode((folder / "learner.json").read_bytes(), type=_Saved)
        learner = cls(saved.family, saved.settings, saved.seed)
        learner.scales = {name: np.array(scale) for name, scale in saved.scales.items()}
        learner.engine.load(folder)
        return learner

    def _read(self, inputs: Inputs) -> Inputs:
        """Without a window, a sequence family reads each row as a sequence of one step."""
        if not FAMILIES[self.family].sequence:
            return replace(inputs, window=None)
        return Inputs(inputs.table, inputs.table[:, None, :]) if inputs.window is None else inputs

    def _scaled(self, inputs: Inputs, within: float = np.inf) -> Inputs:
        def scaled(name: str, values: np.ndarray) -> np.ndarray:
            return np.nan_to_num(self._standard(name, values)).clip(-within, within)

        inputs = self._read(inputs)
        window, history = None if inputs.window is None else scaled("window", inputs.window), inputs.history
        if history:
            results = self._standard("targets", history.results)
            history = replace(history, table=scaled("table", history.table), results=results)
        return Inputs(scaled("table", inputs.table), window, history)

    def _standard(self, name: str, values: np.ndarray) -> np.ndarray:
        mean, spread = self.scales[name]
        return (values - mean) / spread


@dataclass(frozen=True)
class _Saved:
    family: str
    settings: dict[str, Setting]
    seed: int
    scales: dict[str, list[list[float]]]


def _mean_and_spread(values: np.ndarray) -> np.ndarray:
    flat = values.reshape(-1, values.shape[-1]).astype(float)
    count = np.maximum(np.isfinite(flat).sum(axis=0), 1)
    mean = np.nansum(flat, axis=0) / count
    spread = np.sqrt(np.nansum((flat - mean) ** 2, axis=0) / count)
    return np.array([mean, np.where(spread > 1e-6 * np.abs(mean) + 1e-12, spread, 1.0)])
