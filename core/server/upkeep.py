"""What the server does by itself: watch folders, log predictions as data arrives, and tidy the store."""

import gc
import threading
import time
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial

import psutil
from filelock import Timeout

from core.errors import OutfallError
from core.log import log
from core.store.database import Store
from core.store.housekeeping import clear_abandoned, lock

_PASS_SECONDS = 5
_TIDY_SECONDS = 3600
_GROWTH_BYTES = 50_000_000


class Upkeep:
    """Chores that fail are logged once and tried again, and never stop each other."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._logged: dict[int, Hashable] = {}
        self._faults: dict[str, str] = {}
        self._next_tidy = 0.0
        self._size = 0

    def run(self, stop: threading.Event) -> None:
        """Of several servers on one store, only the one that holds the lock does the chores."""
        serving = lock(self._store, "server")
        self.attempt("Working out each plant's status", self._warm_up)
        while True:
            with suppress(Timeout, OSError):
                if not serving.is_locked:
                    serving.acquire(timeout=0)
            if stop.wait(_PASS_SECONDS):
                return serving.release()
            if serving.is_locked:
                self.one_pass()
            self.attempt("Giving back memory", self._give_back_memory)

    def one_pass(self) -> None:
        self.attempt("Reading the watched folders", self._watch)
        self.attempt("Listing the plants", self._log_all_predictions)
        if time.monotonic() >= self._next_tidy:
            self._next_tidy = time.monotonic() + _TIDY_SECONDS
            self.attempt("Clearing abandoned files", partial(clear_abandoned, self._store))

    def attempt(self, chore: str, do: Callable[[], object]) -> None:
        try:
            do()
        except Exception as error:
            if self._faults.get(chore) != repr(error):
                log.error("%s failed: %s", chore, error, exc_info=not isinstance(error, OutfallError))
            self._faults[chore] = repr(error)
        else:
            self._faults.pop(chore, None)

    def prepare_examples(self) -> None:
        from core.workflows.examples import prepare_examples

        prepare_examples(self._store)

    def _warm_up(self) -> None:
        """What the first page will need, while the browser is still loading its scripts."""
        from core.workflows.data import snapshot
        from core.workflows.plants import list_plants
        from core.workflows.status import plant_status

        for entry in list_plants(self._store):
            with suppress(OutfallError):  # the page will say so
                plant_status(snapshot(self._store, entry.id))

    def _give_back_memory(self) -> None:
        """After heavy work, garbage and the C allocator, which Arrow can trim, would keep hundreds of megabytes."""
        import pyarrow

        if psutil.Process().memory_info().rss > self._size + _GROWTH_BYTES:
            gc.collect()  # stops every page for a moment, so not after light work
            pyarrow.default_memory_pool().release_unused()
            self._size = psutil.Process().memory_info().rss

    def _watch(self) -> None:
        from core.workflows.watching import sweep

        sweep(self._store)

    def _log_all_predictions(self) -> None:
        from core.workflows.plants import list_plants

        for entry in list_plants(self._store):
            self.attempt(f"Logging the predictions of {entry.value.name}", partial(self._log_predictions, entry.id))

    def _log_predictions(self, plant_id: int) -> None:
        from core.workflows.data import snapshot
        from core.workflows.runs import in_service
        from core.workflows.status import log_predictions, plant_status

        data = snapshot(self._store, plant_id)
        run = in_service(data)
        state = data.fingerprint, run and (run.id, run.revision)
        if self._logged.get(plant_id) != state:
            log_predictions(data)
            self._logged[plant_id] = state
            plant_status(data)  # so that the Status page, which shows every plant, opens warm
