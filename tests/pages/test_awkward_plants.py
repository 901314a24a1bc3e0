"""Every section of every page, on plants that are empty, tiny or changed since training."""

import pytest

from core.demo import tower
from core.errors import OutfallError
from core.workflows.data import snapshot
from core.workflows.plants import create_plant, describe, list_plants, set_deleted
from core.workflows.runs import runs_of
from core.workflows.training import train
from tests.support import ADMIN, make_plant

PAGES = ("status", "whatif", "causes", "tower", "catchment", "review", "data", "limits", "models")
COLUMNS = ["makeup_tp", "ph", "cycles", "blowdown_tp"]
TOO_FEW = dict.fromkeys(("whatif", "models"), "Blowdown TP has 15 results, and a model needs 20")


def small_tower(store, change_table=lambda table: table):
    simulated = tower.simulate(seed=3)
    plant = simulated.plant.changed(columns={name: simulated.plant.columns[name] for name in COLUMNS}, horizons=["0d"])
    plant = plant.with_column("makeup_tp", part_of=None).with_column("blowdown_tp", limits=[{"max": 0.3}])
    return make_plant(store, change_table(simulated.table[COLUMNS]), plant)


def ignore(store, name):
    (entry,) = list_plants(store)
    describe(store, ADMIN, entry, entry.value.description.with_column(name, role="ignore"))


def deleted(store):
    plant_id = small_tower(store).plant_id
    make_plant(store, tower.simulate().table, tower.simulate().plant, "Another")
    set_deleted(store, ADMIN, plant_id, True)


def no_readings(store):
    create_plant(store, ADMIN, "Plant")


def no_outcome(store):
    small_tower(store)
    ignore(store, "blowdown_tp")


def fifteen_rows(store):
    small_tower(store, lambda table: table.head(15))


def constant_outcome(store):
    small_tower(store, lambda table: table.assign(blowdown_tp=0.2))


def lever_dropped_after_training(store):
    train(store, ADMIN, small_tower(store).plant_id, lambda *_: None, models=["linear"])
    ignore(store, "cycles")


def outcome_swapped_after_training(store):
    train(store, ADMIN, small_tower(store).plant_id, lambda *_: None, models=["linear"])
    (entry,) = list_plants(store)
    plant = entry.value.description.with_column("makeup_tp", role="outcome").with_column("blowdown_tp", role="ignore")
    describe(store, ADMIN, entry, plant)


def words(app):
    kinds = (app.error, app.warning, app.info, app.success, app.markdown, app.caption)
    return " ".join(element.value for kind in kinds for element in kind).replace("\\", "")


def every_section(open_page, page):
    """What each section of a page says, the first one first."""
    first = open_page(page)
    others = [section for tabs in first.button_group if tabs.label == "Section" for section in tabs.options[1:]]
    return [words(first), *(words(open_page(page, section=section)) for section in others)]


def slow(*case):
    return pytest.param(*case, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("prepare", "said"),
    [
        (lambda store: None, dict.fromkeys(set(PAGES) - {"tower"}, "Create a plant")),
        (no_readings, dict.fromkeys(set(PAGES) - {"tower", "data"}, "Add a spreadsheet")),
        slow(no_outcome, dict.fromkeys(("whatif", "causes", "models", "review"), "No column is an outcome yet")),
        (fifteen_rows, {"causes": "only 15 times, and 20 are needed", "limits": "Permit limit exceeded"} | TOO_FEW),
        slow(constant_outcome, {"causes": "Blowdown TP never changed", "review": "In compliance"}),
        slow(lever_dropped_after_training, {"whatif": "description has changed", "models": "ratio, now left out"}),
        slow(outcome_swapped_after_training, {"whatif": "description has changed", "models": "Train it again"}),
    ],
)
def test_every_section_opens_and_says_what_is_the_matter(store, open_page, prepare, said):
    prepare(store)
    for page in PAGES:
        sections = every_section(open_page, page)
        assert all(sections), page
        assert said.get(page, "") in sections[0], page


@pytest.mark.parametrize("linked", ["1", "99", "north"])
def test_a_link_to_a_plant_that_is_gone_shows_no_other(store, open_page, linked):
    deleted(store)
    for page in PAGES:
        app = open_page(page, plant=linked)
        assert "That plant has been deleted" in words(app), page
        assert not any("Another" in title.value for title in app.title), page


@pytest.mark.parametrize(("prepare", "said"), [(fifteen_rows, "has 15 results"), (constant_outcome, "is always 0.2")])
def test_training_on_too_little_is_refused_and_stores_no_run(store, prepare, said):
    prepare(store)
    (entry,) = list_plants(store)
    with pytest.raises(OutfallError, match=said):
        train(store, ADMIN, entry.id, lambda *_: None, models=["linear"])
    assert not runs_of(snapshot(store, entry.id))


def test_a_limit_on_a_column_that_is_not_predicted_leads_to_predicting_it(store, open_page):
    no_outcome(store)
    app = open_page("limits", section="Limits and targets")
    assert "Blowdown TP is judged but not predicted" in words(app)
    next(button for button in app.button if button.label == "Predict it too").click().run()
    assert list_plants(store)[0].value.description.outcomes == ["blowdown_tp"]
    assert "Next: train the models" in words(app)
