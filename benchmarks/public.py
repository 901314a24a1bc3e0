"""Where the benchmarks find the public plant data, which is not part of this project."""

from pathlib import Path

import pandas as pd

from core.plant import Plant, from_toml

PUBLIC = Path(__file__).parents[2] / "shared"
TASKS = PUBLIC / "exam" / "tasks"


def read_task(folder: Path) -> tuple[pd.DataFrame, Plant]:
    """The dated readings and the description in a folder that is laid out as the exam's tasks are."""
    table = pd.read_csv(folder / "readings.csv", index_col="time", parse_dates=True)
    return table, from_toml((folder / "plant.toml").read_bytes())
