"""A real server on loopback, and Chromium to drive it."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import httpx2
import psutil
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect, sync_playwright

from tests.support import ROOT

PATIENCE_MS = 120_000
expect.set_options(timeout=PATIENCE_MS)


def chromium_path():
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(store_folder, script=None, **environment):
    """The address of a server on the store. It and its children end with the block."""
    port = free_port()
    words = [sys.executable, "-m", "streamlit", "run", script or "streamlit_app.py", "--server.port", str(port)]
    env = {**os.environ, "OUTFALL_STORE": str(store_folder), "OUTFALL_EXAMPLES": "0", **environment}
    server = subprocess.Popen(words, cwd=ROOT, env=env, stdout=subprocess.DEVNULL)
    try:
        wait_for_port(server, port)
        yield f"http://127.0.0.1:{port}"
    finally:
        end_tree(server)


def wait_for_port(server, port):
    for _ in range(PATIENCE_MS // 100):
        assert server.poll() is None, "the server stopped"
        with suppress(httpx2.TransportError):
            return httpx2.get(f"http://127.0.0.1:{port}/_stcore/health", trust_env=False)
        time.sleep(0.1)
    raise TimeoutError("the server did not start")


def end_tree(process):
    with suppress(psutil.NoSuchProcess):
        for member in [*psutil.Process(process.pid).children(recursive=True), process]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
    process.wait()


@contextmanager
def chromium():
    flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path(), args=flags)


@contextmanager
def tab(browser, width=1366, height=768, scheme="light"):
    """A browser tab. A request that would leave this machine is stopped, and fails the block."""
    context = browser.new_context(viewport={"width": width, "height": height}, color_scheme=scheme)
    context.set_default_timeout(PATIENCE_MS)
    outside = []
    context.route(
        lambda url: url.startswith("http") and urlsplit(url).hostname not in ("127.0.0.1", "localhost"),
        lambda route: (outside.append(route.request.url), route.abort()),
    )
    try:
        yield context.new_page()
    finally:
        context.close()
    assert not outside, f"the page asked for {outside}"


def settle(page):
    """Wait until the page has finished drawing, and check that it did so without an unexpected error."""
    for _ in range(2):
        page.wait_for_timeout(300)
        page.wait_for_selector('[data-testid="stApp"][data-test-script-state="notRunning"] h1')
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)
    assert not page.get_by_test_id("stException").count()
    assert not page.get_by_text("Something went wrong").count()


def visit(page, url):
    page.goto(url)
    settle(page)


def choose(page, label, option):
    """Pick an option in a select box or a multiselect. Its list closes if the page is still moving, so ask again."""
    boxes = page.locator("[data-testid=stSelectbox], [data-testid=stMultiSelect]")
    box, wanted = boxes.filter(has=page.get_by_text(label, exact=True)).first, page.get_by_role("option", name=option)
    for _ in range(10):
        box.locator("input").first.click()
        with suppress(PlaywrightTimeout):
            wanted.first.click(timeout=5000)
            break
    else:
        raise AssertionError(f"{label} does not offer {option}")
    if page.get_by_role("listbox").count() and box.get_attribute("data-testid") == "stMultiSelect":
        page.keyboard.press("Escape")
    settle(page)


def press(page, name):
    page.get_by_role("button", name=name).first.click()
    settle(page)


def go_to(page, name):
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=name).click()
    expect(page.locator("h1")).to_contain_text(name)
    settle(page)


def open_section(page, name):
    page.get_by_test_id("stButtonGroup").get_by_text(name, exact=True).click()
    settle(page)
