"""Every command on every size of plant, and how the cost grows with the size."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from benchmarks.speed.measuring import OUTFALL, Cost, Line, cost, outfall
from benchmarks.speed.plants import DECADE, MINUTES, SIZES, YEAR, Site, site

_PANDAS = "import sys, pandas; pandas.read_csv(sys.argv[1], parse_dates=['time']).to_parquet(sys.argv[2])"


def help_text(scratch: Path) -> Iterator[Line]:
    both = (OUTFALL, [sys.executable, "-m", "streamlit"])
    ours, bare = (median(cost(*words, "--help").seconds for _ in range(5)) for words in both)
    yield Line("`outfall --help`, against Streamlit's", ours, bare, 2)


def importing(scratch: Path, readings: int = 10_000_000, tags: int = 20) -> Iterator[Line]:
    random, rows, file = np.random.default_rng(0), readings // tags, scratch / "minutes.csv"
    table = {"time": pd.date_range("2024-01-01", periods=rows, freq="min", unit="s")}
    for tag in range(tags):
        table[f"tag_{tag}"] = (50 + random.normal(0, 0.01, rows).cumsum() + random.normal(0, 1, rows)).round(3)
    pyarrow.csv.write_csv(pa.table(table), file)
    ours, baseline = [], []
    for _ in range(5):
        shutil.rmtree(scratch / "import", ignore_errors=True)
        baseline.append(cost(sys.executable, "-c", _PANDAS, file, scratch / "minutes.parquet").seconds)
        ours.append(outfall(scratch / "import", "import", "plant", file))
    yield Line(
        "Importing 10 million readings, against pandas", median(one.seconds for one in ours), median(baseline), 3
    )
    yield Line("Its peak memory, against 2 GB", max(one.megabytes for one in ours), 2000, 1, "MB")


def growth(scratch: Path) -> Iterator[Line]:
    costs: dict[str, dict[str, Cost]] = {}
    for size in SIZES:
        costs[size] = {}
        for name, taken in _each_command(site(scratch, size)):
            costs[size][name] = taken
            usual = costs[YEAR][name] if size in (DECADE, MINUTES) else None
            yield Line(f"`{name}`, {size}", taken.seconds, usual.seconds if usual else None, 12)
            yield Line("its peak memory", taken.megabytes, usual.megabytes if usual else None, 12, "MB")


def _each_command(where: Site) -> Iterator[tuple[str, Cost]]:
    yield "import", where.import_afresh()
    data = where.data
    lever = data.plant.named("lever")[0]
    usual = pd.read_csv(where.folder / "last day.csv")[lever].median()
    for command, *words in (
        ["checks"],
        ["permit"],
        ["train"],
        ["leaderboard"],
        ["predict"],
        ["effects"],  # before the commands that would make and keep its estimates
        ["whatif", "--set", f"{lever}={usual}"],
        ["curves", lever],
        ["report", "--out", str(where.folder / "report.html")],
        ["readings", "--csv"],
    ):
        yield command, where.run(command, *words)
