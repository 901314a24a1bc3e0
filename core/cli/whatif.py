"""`outfall whatif` and `outfall curves`."""

import itertools
from typing import TYPE_CHECKING

import click

from core.cli.common import command, csv_option, note, parse_time, plant_argument, plant_data, print_table
from core.errors import OutfallError
from core.store.database import Store

if TYPE_CHECKING:
    from core.scenarios.start import At
    from core.workflows.data import Snapshot


@command("whatif")
@plant_argument
@click.option("--set", "settings", multiple=True, metavar="COLUMN=VALUE", help="A lever or input to hold. Repeat it.")
@click.option("--at", metavar="TIME", help="Start from a past time, a sample number or 'typical', not the latest.")
@click.argument("more", nargs=-1, metavar="")
@csv_option
def whatif(
    store: Store, plant: str, settings: tuple[str, ...], more: tuple[str, ...], at: str | None, as_csv: bool
) -> None:
    """Show where each outcome would settle with other settings."""
    from core.scenarios import words
    from core.workflows.whatif import what_if

    asked, moment = _settings(settings + more), _moment(at)
    data = _with_model(store, plant)
    scenario = what_if(data, asked, moment)
    note(f"Starting from {scenario.start.label}. {words.held_text(scenario, data.plant)}")
    for caution in words.cautions(scenario, data.plant):
        note(caution)
    _note_doubts(data, scenario.changed)
    print_table(scenario.table(), as_csv)


@command("curves")
@plant_argument
@click.argument("column")
@csv_option
def curves(store: Store, plant: str, column: str, as_csv: bool) -> None:
    """Show a column's typical effect on each outcome: the GAM through its SHAP values."""
    from core.workflows import whatif

    data = _with_model(store, plant)
    found = whatif.curves(data, column)
    _note_doubts(data, [column])
    print_table(found, as_csv)


def _note_doubts(data: Snapshot, columns: list[str]) -> None:
    """Where the causal estimates speak against the model. They are made first if there are none."""
    from core.workflows.causes import disagreement, findings, latest_findings

    if columns and (unchecked := [name for name in data.plant.outcomes if not latest_findings(data, name)]):
        note("Checking cause and effect first. This is needed only once.")
        findings(data, unchecked)
    for column, outcome in itertools.product(columns, data.plant.outcomes):
        if doubt := disagreement(data, column, outcome):
            note(doubt)


def _with_model(store: Store, plant: str) -> Snapshot:
    """The plant's data. A response model is fitted first if it has none."""
    from core.workflows.actors import os_user
    from core.workflows.responses import NoResponseModel, in_use, refit

    data = plant_data(store, plant)
    try:
        in_use(data)
    except NoResponseModel:
        note("Fitting the response model first.")
        refit(store, os_user(), data.plant_id, lambda fraction, message: None)
    found = in_use(data)
    if found.behind:
        note("The readings have changed since the response model was fitted. `outfall train --use` takes them in.")
    for name, reason in found.model.left_out.items():
        note(f"Left out: {data.plant.label(name)} {reason}.")
    return data


def _settings(words: tuple[str, ...]) -> dict[str, str]:
    found = {}
    for word in words:
        name, equals, value = word.rpartition("=")
        if not equals or not name.strip():
            raise OutfallError(f'"{word}" is not a setting. Write it like --set cycles=5.')
        if name.strip() in found:
            raise OutfallError(f'"{name.strip()}" is set twice. Set it only once.')
        found[name.strip()] = value
    return found


def _moment(text: str | None) -> At:
    if text is None:
        return None
    if text == "typical":
        return "typical"
    return float(text) if text.isdecimal() and len(text) < 8 else parse_time(text)


COMMANDS = [whatif, curves]
