"""The simulated plants that are timed, each in a store of its own. Their seed is used nowhere else."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from benchmarks.speed.measuring import Cost, outfall
from core.demo import tower, treatment
from core.demo.simulation import Simulation
from core.plant import Plant, to_toml
from core.store.database import open_store
from core.workflows.data import Snapshot, snapshot
from core.workflows.plants import plant_named
from core.workflows.runs import in_service

NAME, SEED = "plant", 812
SIZES: dict[str, Callable[[], Simulation]] = {
    "126 lab rows": lambda: tower.simulate(SEED, samples=127),
    "a year hourly, 17 tags": lambda: treatment.simulate(SEED, days=366),
    "ten years hourly, 50 tags": lambda: treatment.simulate(SEED, days=3651, tags=50),
    "a year of minutes, 17 tags": lambda: treatment.simulate(SEED, days=366, step="1min"),
}
TOWER, YEAR, DECADE, MINUTES = SIZES


@dataclass(frozen=True)
class Site:
    """A folder with a plant's files and its store. The last day is kept back, in a file of its own."""

    folder: Path

    @property
    def store(self) -> Path:
        return self.folder / "store"

    @property
    def data(self) -> Snapshot:
        store = open_store(self.store)
        return snapshot(store, plant_named(store, NAME).id)

    def run(self, command: str, *words: object) -> Cost:
        return outfall(self.store, command, NAME, *words)

    def write(self, table: pd.DataFrame, plant: Plant) -> Site:
        self.folder.mkdir(parents=True, exist_ok=True)
        last_day = table.index >= table.index[-1].normalize()
        table[~last_day].to_csv(self.folder / "readings.csv")
        table[last_day].to_csv(self.folder / "last day.csv")
        (self.folder / "plant.toml").write_bytes(to_toml(plant))
        return self

    def import_afresh(self) -> Cost:
        shutil.rmtree(self.store, ignore_errors=True)
        return self.run("import", self.folder / "readings.csv", "--describe", self.folder / "plant.toml")

    def trained(self) -> Site:
        if not self.store.exists():
            self.import_afresh()
        if not in_service(self.data):
            self.run("train")
        return self


def site(scratch: Path, size: str) -> Site:
    found = Site(scratch / size)
    if (found.folder / "plant.toml").exists():
        return found
    simulated = SIZES[size]()
    return found.write(simulated.table, simulated.plant)
