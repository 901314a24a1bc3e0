import pytest
from playwright.sync_api import expect

from core.demo import tower
from core.workflows.responses import refit
from tests.browser.driving import go_to, open_section, press, settle, visit
from tests.support import ENGINEER, make_plant

pytestmark = pytest.mark.browser


def test_raise_the_cycles_save_the_scenario_and_ask_why(store, url, page):
    simulated = tower.simulate()
    data = make_plant(store, simulated.table, simulated.plant)
    refit(store, ENGINEER, data.plant_id, lambda *progress: None, "gam")
    visit(page, f"{url}/whatif?plant={data.plant_id}&outcome=blowdown_tp")
    expect(page.get_by_text("With nothing changed, Blowdown TP settles")).to_be_visible()

    page.get_by_role("slider", name="Concentration ratio").press("PageUp")
    expect(page.get_by_text("Blowdown TP rises from")).to_be_visible()
    expect(page.get_by_text("Chosen").first).to_be_visible()
    expect(page.get_by_text("of make-up a day")).to_be_visible()

    press(page, "Save")
    page.get_by_label("Name this scenario").fill("More <b>cycles</b>")
    press(page, "Save scenario")
    page.get_by_text("Saved", exact=True).click()
    expect(page.locator(".js-plotly-plot").get_by_text("More <b>cycles</b>")).to_be_visible()

    open_section(page, "Best setting")
    go_to(page, "Data")
    go_to(page, "What-if")
    open_section(page, "Map")
    open_section(page, "Curves")
    expect(page.get_by_text("What moves Blowdown TP most")).to_be_visible()

    page.get_by_text("Why", exact=True).click()
    expect(page.get_by_text("Highest results")).to_be_visible()
    highest = simulated.table.blowdown_tp.idxmax()
    page.get_by_role("link", name=f"{highest.day} {highest:%b %Y}:").click()
    expect(page.get_by_text(f"For {highest.day} {highest:%b %Y} the model gives")).to_be_visible()
    settle(page)
