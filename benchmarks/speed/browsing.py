"""What a user waits for in Chromium, beside a bare Streamlit page."""

import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import psutil

from benchmarks.speed.measuring import Line, megabytes, peak_megabytes
from benchmarks.speed.plants import DECADE, MINUTES, TOWER, YEAR, Site, site
from core.store.database import open_store
from core.store.jobs import JOBS
from core.workflows.actors import os_user
from core.workflows.jobs import cancel_job
from core.workflows.responses import refit
from core.workflows.training import start_training
from tests.browser.driving import chromium, serving, settle, tab, visit

BARE = Path(__file__).with_name("bare_page.py")
PAGES = {
    "": ["Now", "Track record", "Model health"],
    "whatif": ["Try a setting", "Curves", "Why"],
    "causes": ["What drives it", "One cause in detail", "All outcomes"],
    "review": ["Report"],
    "data": ["Trends", "Checks", "Add data", "Description", "Imports"],
    "limits": ["Compliance"],
    "models": ["Results", "Predictions"],
    "plants": [""],
}
_DRAWN = """() => document.querySelector('[data-test-script-state=notRunning] h1')
    && !document.querySelector('[data-testid=stSkeleton], [data-testid=stSpinner]')"""
# Nudges the first slider to and fro, and times each move until both the lead sentence and the first chart have changed.
_MOVES = """([count, pause]) => { window.moves = (async () => {
    const sleep = ms => new Promise(done => setTimeout(done, ms)), taken = [];
    const text = () => document.querySelector('[data-testid=stMain] h5')?.textContent;
    const chart = () => JSON.stringify(document.querySelector('.js-plotly-plot')?.layout?.shapes);
    for (let move = 0; move < count; move++) {
        await sleep(pause * (0.5 + Math.random()));
        const slider = document.querySelector('[data-testid=stSlider] :is([role=slider], input)');
        const before = [text(), chart()], began = performance.now(), key = move % 2 ? 'PageDown' : 'PageUp';
        for (const kind of ['keydown', 'keyup']) slider.dispatchEvent(new KeyboardEvent(kind, {key, bubbles: true}));
        while (text() == before[0] || !chart() || chart() == before[1]) {
            if (performance.now() - began > 60000) throw Error('the page did not answer');
            await sleep(10);
        }
        taken.push((performance.now() - began) / 1000);
    }
    return taken;
})() }"""


def slider(scratch: Path) -> Iterator[Line]:
    where = _copy(site(scratch, TOWER).trained(), scratch / "tcn")
    refit(open_store(where.store), os_user(), where.data.plant_id, lambda *_: None, "tcn")
    with chromium() as browser, tab(browser) as page:
        taken = []
        for script, path in ((None, "whatif"), (BARE, "")):
            with serving(where.store, script) as url:
                visit(page, f"{url}/{path}")
                taken.append(median(_moves([page], 64, 400)[4:]))
    yield Line("Slider to numbers and chart, with the TCN", taken[0], taken[1], most=2)


def start(scratch: Path) -> Iterator[Line]:
    store = site(scratch, TOWER).trained().store

    def first_page(script: Path | None, kept: bool = True) -> float:
        if not kept:
            shutil.rmtree(store / "cache", ignore_errors=True)
        with tab(browser) as page:
            began = time.perf_counter()
            with serving(store, script) as url:
                _opened(page, url)
                return time.perf_counter() - began

    with chromium() as browser:
        rounds = [(first_page(None, kept=False), first_page(None), first_page(BARE)) for _ in range(3)]
    anew, again, bare = map(median, zip(*rounds, strict=True))
    yield Line("Server start to the first page, after a restart", again, bare, 2)
    yield Line("The same, with data or a model that no server has seen", anew, bare, 2)


def pages(scratch: Path) -> Iterator[Line]:
    with chromium() as browser, tab(browser) as page:
        with serving(scratch / "none", BARE) as url:
            bare = median(_opened(page, url) for _ in range(7))
        for size in (DECADE, MINUTES):
            where = site(scratch, size).trained()
            where.run("effects")
            with serving(where.store) as url:
                for path, section in [(name, one) for name, sections in PAGES.items() for one in sections]:
                    cold, *warm = (_opened(page, f"{url}/{path}?section={section}") for _ in range(3))
                    settle(page)
                    yield Line(f"/{path} {section}, {size}, warm (first visit {cold:.1f} s)", min(warm), bare, 4)
                yield Line(f"The server after those pages, {size}", _server_megabytes(), 2000, 1, "MB")
                yield Line("its peak memory", peak_megabytes(_server()), 2000, 1, "MB")


def new_day(scratch: Path) -> Iterator[Line]:
    def added(size: str) -> float:
        where = _copy(site(scratch, size).trained(), scratch / "new day")
        with serving(where.store) as url:
            visit(page, url)
            seconds = where.run("import", scratch / size / "last day.csv").seconds
            return seconds + _opened(page, url)

    with chromium() as browser, tab(browser) as page:
        year = added(YEAR)
        for size in (DECADE, MINUTES):
            yield Line(f"Adding a day and refreshing Status, {size}, against one year", added(size), year, 2)


def crowd(scratch: Path) -> Iterator[Line]:
    """Each user moves a slider about every four seconds. The browsers share the machine with the server."""
    where, busy = site(scratch, TOWER).trained(), _copy(site(scratch, YEAR).trained(), scratch / "busy")
    for name, script, path in (("What-if", None, "whatif"), ("the bare page", BARE, "")):
        with chromium() as browser, serving(where.store, script) as url, ExitStack() as stack:
            users = [stack.enter_context(tab(browser)) for _ in range(10)]
            for page in users:
                visit(page, f"{url}/{path}")
            yield from _crowded(name, users, busy, None if script else 5)
            if not script:
                yield _growth(users)


def _crowded(name: str, users: list[Any], busy: Site, most: float | None) -> Iterator[Line]:
    alone = _moves(users[:1], 20, 500)
    store = open_store(busy.store)
    job = start_training(store, os_user(), busy.data.plant_id)
    before = _processor_seconds()
    together = _moves(users, 10, 4000)
    server, browsers = ((now - then) / len(together) for now, then in zip(_processor_seconds(), before, strict=True))
    early = "" if JOBS.get(store, job).value.state == "running" else " (THE TRAINING ENDED EARLY)"
    cancel_job(store, os_user(), job)
    ours, baseline = (quantiles(one, n=20)[-1] for one in (together, alone))
    yield Line(f"Ten browsers on {name} during a training{early}, 95th percentile", ours, baseline, most)
    yield Line("the server's processor time for a move, against the browser's", server, browsers)


def _growth(users: list[Any]) -> Line:
    before = _server_megabytes()
    _moves(users[:4], 250, 0)
    for page in users:
        settle(page)
    return Line("The server after a thousand more moves, against before", _server_megabytes(), before, 1.1, "MB")


def _copy(original: Site, folder: Path) -> Site:
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(original.store, folder / "store")
    return Site(folder)


def _opened(page: Any, url: str) -> float:
    began = time.perf_counter()
    page.goto(url)
    page.wait_for_function(_DRAWN)
    return time.perf_counter() - began


def _moves(tabs: list[Any], count: int, pause_ms: int) -> list[float]:
    for page in tabs:
        page.evaluate(_MOVES, [count, pause_ms])
    return [seconds for page in tabs for seconds in page.evaluate("window.moves")]


def _server() -> psutil.Process:
    return next(child for child in psutil.Process().children() if "streamlit" in child.cmdline())


def _server_megabytes() -> float:
    return megabytes(_server())


def _processor_seconds() -> tuple[float, float]:
    """What the server and the browsers have used so far."""
    browsers = [child for child in psutil.Process().children(recursive=True) if "chrom" in child.name()]
    return sum(_server().cpu_times()[:2]), sum(sum(one.cpu_times()[:2]) for one in browsers)
