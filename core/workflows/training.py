"""Training a plant's models. The cheapest family serves first, and the leaderboard fills as the others finish."""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from functools import partial
from importlib.metadata import version
from os import getpid
from typing import Any

import msgspec
import pandas as pd
from joblib import Parallel, cpu_count, delayed
from joblib.externals.loky import BrokenProcessPool
from threadpoolctl import threadpool_limits

from core.errors import OutfallError
from core.jobs.processes import become_child
from core.log import log
from core.models.contest import Contest, Entered
from core.models.families import FAMILIES
from core.models.recipe import LABELS, Recipe
from core.models.study import Study, prepare
from core.store.collection import Entry
from core.store.database import Store
from core.store.runs import RUNS, Run, Winner, write_run
from core.workflows.actors import Actor
from core.workflows.checking import model_table
from core.workflows.data import Snapshot, snapshot
from core.workflows.jobs import Progress, start_job
from core.workflows.responses import fit_responses
from core.workflows.runs import in_service, serve, service_history

JOB_TITLE = "Training the models"
SEARCH_SECONDS = 20.0
_LIBRARIES = ("outfall", "numpy", "pandas", "scikit-learn", "skops", "keras", "keras-tcn", "tensorflow")
_MOST_PROCESSES = 3  # each holds its own TensorFlow
_RESPONSES = "The response model for What-if"


def start_training(store: Store, actor: Actor, plant_id: int, **options: Any) -> int:
    """Run `train` in the background; return the job's id."""
    actor.require("engineer")
    _recipe({name: value for name, value in options.items() if name != "use"})
    return start_job(store, actor, plant_id, JOB_TITLE, train, **options)


def start_retraining(store: Store, actor: Actor, run: Entry[Run], *, use: bool = False) -> int:
    """Train on today's readings with a run's recipe, and with the settings that its search found."""
    actor.require("engineer")
    columns = snapshot(store, run.plant_id or 0).plant.columns
    recipe = replace(run.value.recipe, search=0, without=tuple(n for n in run.value.recipe.without if n in columns))
    return start_training(store, actor, run.plant_id or 0, use=use, **msgspec.to_builtins(recipe))


def train(
    store: Store, actor: Actor, plant_id: int, progress: Progress, use: bool = False, **options: Any
) -> Entry[Run]:
    """`options` are the fields of `Recipe`. A finished model stays in service unless `use` says to replace it."""
    actor.require("engineer")
    recipe, data = _recipe(options), snapshot(store, plant_id)
    progress(0.0, "Reading the record")
    study = prepare(model_table(data), data.plant, recipe)
    import xgboost  # noqa: F401 (loaded now, so that the limit below reaches its threads)

    with threadpool_limits(1):
        return _Training(data, actor, Contest(study, recipe, hasty=True), progress).run(use)


class _Training:
    def __init__(self, data: Snapshot, actor: Actor, contest: Contest, progress: Progress) -> None:
        self.data, self.actor, self.contest, self.progress = data, actor, contest, progress
        self.waiting = [*(LABELS[family] for family in contest.recipe.families), _RESPONSES]
        self.tasks, self.notes, self.first = len(self.waiting), list(contest.study.notes), in_service(data) is None
        with data.store.change(actor.name) as change:
            self.entry = RUNS.add(
                change, data.plant_id, _new_run(data, contest, len(RUNS.all(change, data.plant_id)) + 1)
            )
            change.audit("started a training", f"Run {self.entry.value.number}", data.plant_id)

    def run(self, use: bool) -> Entry[Run]:
        study, recipe = self.contest.study, self.contest.recipe
        families = recipe.families
        cheap = [family for family in families if not FAMILIES[family].network]
        if self.first and cheap and len(families) > 1 and not recipe.search:
            self._serve_at_once(cheap[0])
        self.progress(0.05, "Choosing how to frame each outcome")
        self.contest = Contest(study, recipe)
        with closing(self._in_processes([family for family in families if family not in cheap])) as results:
            for family in cheap:
                self._note(*_attempt(LABELS[family], self.contest.task(family)))
            if cheap and self.first:
                self._publish()
            self._note(*_attempt(_RESPONSES, partial(fit_responses, self.data, self.entry.id, recipe.seed)))
            try:
                for label, result in results:
                    self._note(label, result)
            except BrokenProcessPool as error:
                log.error("A training process ended early", exc_info=error)
                for label in list(self.waiting):
                    self._note(label, "its process was stopped, perhaps for lack of memory.")
        self.progress(0.97, "Refitting the winners on all rows")
        self._publish(finished=True, use=use)
        return self.entry

    def _serve_at_once(self, family: str) -> None:
        """A first model, in the usual framing. The family is fitted again once the framings are chosen."""
        if isinstance(result := _attempt(LABELS[family], self.contest.task(family))[1], Entered):
            self.contest.add(result)
            self._publish()

    def _in_processes(self, networks: list[str]) -> Generator[tuple[str, object]]:
        """Start the networks beside this process's own work."""
        tasks = {LABELS[family]: self.contest.task(family) for family in networks}
        workers = max(min(cpu_count(), len(networks), _MOST_PROCESSES), 1)
        pool = Parallel(
            workers,
            return_as="generator_unordered",
            batch_size=1,
            pre_dispatch="all",
            initializer=become_child,
            initargs=(getpid(),),
        )
        return pool(delayed(_attempt)(label, task) for label, task in tasks.items())

    def _note(self, label: str, result: object) -> None:
        self.waiting.remove(label)
        if isinstance(result, Entered):
            self.contest.add(result)
        elif isinstance(result, str):
            self.notes.append(f"{label} was left out: {result}")
        self._store()
        done = self.tasks - len(self.waiting)
        self.progress(0.1 + 0.85 * done / self.tasks, f"{label} is done ({done} of {self.tasks})")

    def _publish(self, *, finished: bool = False, use: bool = False) -> None:
        """Store the winners so far."""
        contest, results = self.contest, self.contest.results()
        folder = write_run(self.data.store, contest.predictor(), results, contest.drawings)
        tested = results[results.test]
        inside = tested.measured.between(tested.low, tested.high).groupby([tested.outcome, tested.horizon]).mean()
        coverage = {cell: float(share) for cell, share in inside.items()}
        cells = {(standing.cell.outcome, standing.cell.horizon): standing.winner for standing in contest.standings}
        winners = tuple(Winner(*cell, model, coverage.get(cell)) for cell, model in cells.items())
        self._store(use, folder=folder, winners=winners, provisional=not finished)

    def _store(self, use: bool = False, **changes: Any) -> None:
        """A run serves if none does. Once finished, it also replaces one that never finished."""
        changes |= {"recipe": self.contest.recipe, "scores": self.contest.scores(), "notes": tuple(self.notes)}
        with self.data.store.change(self.actor.name) as change:
            self.entry = RUNS.replace(change, self.entry, replace(self.entry.value, **changes))
            history = service_history(change, self.data.plant_id)
            unfinished = bool(history) and RUNS.get(change, history[-1]).value.provisional
            if self.entry.value.folder and (use or not history or (unfinished and not self.entry.value.provisional)):
                serve(change, self.entry)


def _attempt(label: str, task: Callable[[], object]) -> tuple[str, object]:
    """The task's result or, as text, why it failed, so that one failure does not sink the rest."""
    try:
        return label, task()
    except OutfallError as error:
        return label, str(error)
    except Exception as error:
        log.info("%s failed", label, exc_info=error)
        return label, f"it failed with {type(error).__name__} ({' '.join(str(error).split())[:200]})."


def _recipe(options: dict[str, Any]) -> Recipe:
    try:
        return msgspec.convert(msgspec.to_builtins(options), Recipe)
    except msgspec.ValidationError as error:
        raise OutfallError(f"The training options are not valid: {error}.") from error


def _new_run(data: Snapshot, contest: Contest, number: int) -> Run:
    import xgboost

    study: Study = contest.study
    versions = {name: version(name) for name in _LIBRARIES} | {"xgboost": xgboost.__version__}
    last = len(study.table) - 1 - max(map(data.plant.steps, data.plant.horizons))
    times = study.table.index[: last + 1]
    tested_from = None if study.groups is not None else _time(times[study.rows[study.test][0]])
    return Run(contest.recipe, data.fingerprint, versions, _time(times.max()), tested_from, number)


def _time(label: object) -> datetime | None:
    return label.to_pydatetime() if isinstance(label, pd.Timestamp) else None
