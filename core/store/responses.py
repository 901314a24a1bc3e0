"""Stored response models with their curves: JSON, and beside it tables as Parquet and engines in their own formats."""

import itertools
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from core.explain.curves import Explanation
from core.models.families import Learner
from core.models.families.splines import Splines
from core.models.response import Engine, ResponseModel
from core.store.collection import Collection
from core.store.database import Store
from core.store.files import folder, write_folder


@dataclass(frozen=True)
class StoredResponses:
    folder: str
    run_id: int | None  # the training that it goes with; None if there was none
    seed: int
    family: str | None  # as a user asked; None where validation chose
    readings: str  # fingerprint of the imports and rulings that it learnt from
    roles: str  # fingerprint of those parts of the description without which it is wrong


RESPONSES = Collection("responses", StoredResponses, "response model")


@dataclass(frozen=True)
class Explained:
    model: ResponseModel
    explanation: Explanation


def write_responses(store: Store, explained: Explained) -> str:
    def write(draft: Path) -> None:
        numbers = itertools.count()

        def beside(part: Any) -> Any:
            if isinstance(part, np.ndarray):
                return part.tolist()
            kind = {pd.DataFrame: "parquet", Splines: "splines", Learner: "learner"}[type(part)]
            path = draft / f"{next(numbers)}.{kind}"
            (part.to_parquet if kind == "parquet" else part.save)(path)
            return path.name

        (draft / "responses.json").write_bytes(msgspec.json.encode(explained, enc_hook=beside))

    return write_folder(store, write)


def read_responses(store: Store, stored: StoredResponses) -> Explained:
    home = folder(store, stored.folder)

    def beside(kind: type, part: Any) -> Any:
        if kind is np.ndarray:
            return np.array(part, float)
        path = home / Path(part).name
        if kind is Engine:
            return Splines.load(path) if path.suffix == ".splines" else Learner.load(path)
        return pd.read_parquet(path)

    return msgspec.json.decode((home / "responses.json").read_bytes(), type=Explained, dec_hook=beside)
