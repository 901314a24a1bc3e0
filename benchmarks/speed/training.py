"""`outfall train` beside the papers' models as written, and SHAP beside `KernelExplainer`."""

import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks import shap_speed
from benchmarks.public import TASKS, read_task
from benchmarks.speed.measuring import Line, cost
from benchmarks.speed.plants import TOWER, Site, site
from core.workflows.runs import in_service


def tower(scratch: Path) -> Iterator[Line]:
    yield from _beside_paper("the 126-row tower", site(scratch, TOWER), "tower", 1 / 5)


def basin(scratch: Path) -> Iterator[Line]:
    yield from _beside_paper(
        "basin-ammonia", Site(scratch / "basin").write(*read_task(TASKS / "basin-ammonia")), "effluent", 1 / 3
    )


def shap(scratch: Path) -> Iterator[Line]:
    found = shap_speed.measure()
    yield Line("SHAP for a network, 126 rows", found.seconds, found.baseline_seconds, 1 / 50)
    yield Line("Its largest difference, against 5% of the largest value", 100 * found.difference, 5, 1, "%")


def _beside_paper(name: str, where: Site, paper: str, most: float) -> Iterator[Line]:
    where.import_afresh()
    data, began = where.data, time.perf_counter()
    with ThreadPoolExecutor() as pool:
        training = pool.submit(where.run, "train")
        while not (training.done() or in_service(data)):
            time.sleep(0.1)
        first = time.perf_counter() - began
    ours = training.result().seconds
    baseline = cost(sys.executable, "-m", __name__, paper, where.folder).seconds
    yield Line(f"`outfall train` on {name}, against the {paper} paper", ours, baseline, most)
    yield Line(f"First usable model on {name}, against the whole training", first, ours, 1 / 5)


def _paper_as_written(paper: str, folder: str) -> None:
    from benchmarks.papers import recipes

    if paper == "tower":
        recipes.run(recipes.tower_recipes(), recipes.tower_cases(*read_task(Path(folder))))
    else:
        recipes.run(recipes.effluent_recipes(), recipes.effluent_cases(*read_task(Path(folder))))


if __name__ == "__main__":
    _paper_as_written(*sys.argv[1:])
