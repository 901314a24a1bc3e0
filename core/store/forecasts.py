"""Each plant's newest predictions, kept so that showing them loads no model. The folder may be deleted at any time."""

import uuid
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pyarrow as pa

from core.store.database import Store


def _home(store: Store, plant_id: int) -> Path:
    return store.folder / "cache" / str(plant_id)


def read_forecasts(store: Store, plant_id: int, basis: str) -> pd.DataFrame | None:
    """None unless they were kept for exactly this `basis`, a fingerprint of all that they were worked out from."""
    try:
        return pd.read_parquet(_home(store, plant_id) / basis, page_checksum_verification=True)
    except OSError, pa.ArrowException:
        return None


def keep_forecasts(store: Store, plant_id: int, basis: str, rows: pd.DataFrame) -> None:
    """In place of the plant's earlier ones. On a full disk nothing is kept, which only costs time."""
    home = _home(store, plant_id)
    with suppress(OSError):
        home.mkdir(parents=True, exist_ok=True)
        for earlier in home.iterdir():
            earlier.unlink()
        rows.to_parquet(draft := home / uuid.uuid4().hex, write_page_checksum=True)
        draft.replace(home / basis)
