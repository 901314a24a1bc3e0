import pytest
from playwright.sync_api import expect

from core.demo import catchment
from core.workflows.plants import create_plant
from tests.browser.driving import press, settle, visit
from tests.support import ENGINEER, describe, make_plant

pytestmark = pytest.mark.browser


def type_in(page, values):
    for label, value in values.items():
        box = page.get_by_role("spinbutton", name=label).first
        box.fill(str(value))
        box.press("Enter")
    settle(page)


def test_a_chemist_and_a_designer_get_their_answers(store, url, page):
    tower = create_plant(store, ENGINEER, "Tower", describe({}, kind="tower"))
    visit(page, f"{url}/tower?plant={tower.id}")
    type_in(page, {"Silica": 30, "Present cycles": 4, "Circulation": 10000, "Cooling range": 10})
    press(page, "Save to this plant")
    expect(page.locator("h1")).to_be_in_viewport()
    visit(page, f"{url}/tower?plant={tower.id}")
    expect(page.get_by_text("from 4.0 to 5.0 before the silica cap (150 mg/L) binds, which saves 306")).to_be_visible()

    simulation = catchment.simulate(sites=15)
    visit(page, f"{url}/catchment?plant={make_plant(store, simulation.table, simulation.plant).plant_id}")
    type_in(page, {"Drainage area": 10, "Storm's rain": 25, "Runoff": 8})
    expect(page.get_by_text("A storm of 25 mm on 10 ha carries about")).to_be_visible()
    volume = page.get_by_test_id("stMetric").filter(has_text="Treatment volume").get_by_test_id("stMetricValue")
    expect(volume).to_have_text("800 m³")
    type_in(page, {"Target": 50})
    type_in(page, {"Runoff": ""})
    expect(volume).not_to_have_text("800 m³")
    expect(page.get_by_role("spinbutton", name="Runoff")).to_have_value("")
