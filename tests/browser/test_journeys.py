"""The two main paths through the product, as a user clicks them."""

import re

import pytest
from playwright.sync_api import expect

from core.demo import tower
from core.store.database import now
from core.workflows.training import train
from tests.browser.driving import choose, go_to, open_section, press, settle, visit
from tests.support import ADMIN, make_plant

pytestmark = pytest.mark.browser

HEADINGS = {
    "makeup_tp": "Make-up TP (mg/L)",
    "ph": "Make-up pH",
    "cycles": "Concentration ratio",
    "blowdown_tp": "Blowdown TP (mg/L)",
}


def raise_cycles(page):
    page.get_by_role("slider", name="Concentration ratio").press("PageUp")
    expect(page.locator("h5").first).to_contain_text("Concentration ratio")
    settle(page)


def test_from_a_spreadsheet_to_a_causal_chart(page, url, tmp_path):
    tower.simulate(seed=3).table[list(HEADINGS)].rename(columns=HEADINGS).to_excel(tmp_path / "lab.xlsx")
    visit(page, url)
    page.get_by_role("link", name="Create a plant").click()
    page.get_by_label("Name of a new plant").fill("North tower")
    press(page, "Create plant")
    page.locator("input[type=file]").set_input_files(tmp_path / "lab.xlsx")
    expect(page.get_by_text("Ready to import 504 readings")).to_be_visible()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Outfall predicts Blowdown TP")).to_be_visible()
    press(page, "Confirm description")

    page.get_by_role("link", name="train the models").click()
    expect(page.locator("h1")).to_contain_text("Models")
    settle(page)
    page.get_by_text("Advanced").click()
    settle(page)
    choose(page, "Models", "Linear")
    page.get_by_role("button", name="Train the models").click()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    page.reload()
    expect(page.get_by_text("less than by repeating the last result").first).to_be_visible()
    expect(page.get_by_role("button", name="Cancel")).to_have_count(0)

    go_to(page, "What-if")
    raise_cycles(page)
    expect(page.locator("h5").first).to_contain_text("Blowdown TP rises")
    expect(page.get_by_text("Effect of Make-up pH")).to_be_visible()

    open_section(page, "Model")
    press(page, "Fit again")
    open_section(page, "Try a setting")
    slider = page.get_by_role("slider", name="Concentration ratio").element_handle()
    expect(page.get_by_role("button", name="Cancel")).to_have_count(0)
    settle(page)
    assert slider.evaluate("input => input.isConnected"), "the end of a job rebuilt the slider, which loses a move"

    go_to(page, "Causes")
    expect(page.locator("h5").first).to_contain_text(re.compile("Blowdown TP rises with higher .*Concentration ratio"))
    expect(page.get_by_text("Effect of a typical swing on Blowdown TP")).to_be_visible()
    page.go_back()
    expect(page.locator("h1")).to_contain_text("What-if")


def test_from_a_warning_to_an_issued_report(page, url, store):
    simulated = tower.simulate(seed=3, end=now())
    plant = simulated.plant.changed(columns={name: simulated.plant.columns[name] for name in HEADINGS}, horizons=["0d"])
    plant = plant.with_column("makeup_tp", part_of=None).with_column("blowdown_tp", limits=[{"max": 0.3}])
    data = make_plant(store, simulated.table[list(HEADINGS)], plant, "Tower")
    train(store, ADMIN, data.plant_id, lambda *_: None, models=["linear"])

    visit(page, url)
    press(page, "Acknowledge")
    expect(page.get_by_text("Acknowledged by").first).to_be_visible()
    page.get_by_role("link", name="Try a change in What-if").click()
    raise_cycles(page)
    press(page, "Save")
    page.get_by_label("Name this scenario").fill("More <b>cycles</b>")
    press(page, "Save scenario")

    go_to(page, "Review")
    open_section(page, "Decisions")
    page.get_by_label("Owner").fill("Plant chemist")
    press(page, "Log decision")
    expect(page.locator("h5").first).to_contain_text(
        re.compile(r"More <b>cycles</b> \(Plant chemist.*too early to tell")
    )

    open_section(page, "Report")
    choose(page, "Period", f"{data.first.replace(day=28) + (data.last - data.first) / 2:%B %Y}")
    press(page, "Issue this review")
    with page.expect_download() as download:
        page.get_by_role("button", name="HTML").click()
    download.value.save_as(store.folder.parent / "review.html")
    page.goto((store.folder.parent / "review.html").as_uri())
    expect(page.locator(".verdict")).to_contain_text("Out of compliance")
    expect(page.locator("#summary")).to_contain_text("More <b>cycles</b> (Plant chemist")
    expect(page.locator(".js-plotly-plot .main-svg").first).to_be_visible()
