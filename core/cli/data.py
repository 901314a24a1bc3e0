"""Commands that add readings to a plant, list them and withdraw them."""

import shlex
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from core.cli.common import EXISTING_FILE, command, csv_option, note, plant_argument, plant_data, print_table
from core.errors import OutfallError
from core.store.database import Store
from core.text import listed, moment

if TYPE_CHECKING:
    from core.intake.inquiry import Question
    from core.intake.reading import Upload
    from core.workflows.importing import Outcome

# Each answers the questions of one topic: its choices or the form of its value, and its help.
_ANSWERS: dict[str, tuple[list[str] | str, str]] = {
    "dates": (["day-first", "month-first", "year-first"], "How to read 03/04/2024."),
    "swapped": (["mend", "keep"], "What to do with dates whose day and month seem swapped."),
    "year": ("YEAR", "The year of the first date, where dates have none."),
    "month": ("YYYY-MM", "The month, where a file has only days of the month."),
    "day": ("YYYY-MM-DD", "The first day, where a file has only times of day."),
    "timezone": ("ZONE", "The plant's time zone, for times with UTC offsets."),
    "decimal": (["point", "comma"], "The decimal mark, where 1,234 could be either."),
    "good": ("CODES", "The quality codes of good readings, with commas between them; or all."),
    "units": (["same", "apart"], "What to do with a column whose unit is not the described one."),
    "names": ("NAMES", "Names for a file without a header, with commas between them; or numbered."),
    "encoding": ("NAME", "The text encoding, such as gbk or cp1251, if headings come out garbled."),
}


def _answer_options(function: Callable[..., None]) -> Callable[..., None]:
    for topic, (form, text) in reversed(_ANSWERS.items()):
        choices, metavar = (click.Choice(form), None) if isinstance(form, list) else (str, form)
        function = click.option(f"--{topic}", type=choices, metavar=metavar, help=text)(function)
    return function


@command("import")
@plant_argument
@click.argument("files", nargs=-1, required=True, type=EXISTING_FILE)
@click.option("--describe", type=EXISTING_FILE, help="A plant description in TOML.")
@click.option(
    "--labels", multiple=True, metavar="[COLUMN=]USE", help="What labels name: plants, points, column or same."
)
@click.option(
    "--map", "maps", multiple=True, metavar="[COLUMN::]TEXT=MEANING", help="A number, <x, >x, ND, missing or split."
)
@click.option(
    "--rename", "renames", multiple=True, metavar="NEW=OLD", help="A column that the plant knows by another name."
)
@_answer_options
def import_(
    store: Store,
    plant: str,
    files: tuple[Path, ...],
    describe: Path | None,
    labels: tuple[str, ...],
    maps: tuple[str, ...],
    renames: tuple[str, ...],
    **given: str | None,
) -> None:
    """Add files to a plant, and create the plant if it is new.

    An ordinary file needs no option. Where a file leaves a question open, the message names the option that answers
    it, and the answer is remembered for the plant's next files.
    """
    from core.intake.inquiry import Question
    from core.plant import from_toml
    from core.workflows.actors import os_user
    from core.workflows.importing import import_files

    answers = {topic: answer for topic, answer in given.items() if answer} | _keyed_answers(labels, maps, renames)
    described = from_toml(_upload(describe, {}).content) if describe else None
    try:
        outcomes = import_files(store, os_user(), plant, [_upload(path, answers) for path in files], described)
    except Question as question:
        raise OutfallError(f"{question} {_how_to_answer(question)} Nothing was imported.") from question
    for outcome in outcomes:
        _report(outcome)


def _upload(path: Path, answers: dict[str, str]) -> Upload:
    from core.intake.limits import check_bytes
    from core.intake.reading import Upload

    try:
        check_bytes(path.name, path.stat().st_size)
        return Upload(path.name, path.read_bytes(), answers)
    except OSError as error:
        raise OutfallError(f"{path} cannot be opened: {error.strerror}.") from error


def _keyed_answers(labels: tuple[str, ...], maps: tuple[str, ...], renames: tuple[str, ...]) -> dict[str, str]:
    from core.intake.values import text_key

    if unpaired := [pair for pair in (*maps, *renames) if not all(pair.rpartition("="))]:
        raise OutfallError(f'"{unpaired[0]}" needs two sides, as in --map "umr=<0.02" or --rename "New name=Old name".')
    answers = {}
    for column, _, use in (pair.rpartition("=") for pair in labels):
        answers[f"labels:{column}" if column else "labels"] = use
    for text, _, meaning in (pair.rpartition("=") for pair in maps):
        answers[text_key(*text.rpartition("::")[::2])] = meaning
    return answers | {f"rename:{new}": old for new, _, old in (pair.rpartition("=") for pair in renames)}


def _how_to_answer(question: Question) -> str:
    topic, _, subject = question.key.partition(":")
    if not question.options:
        return f"Add --{topic}, as in --{topic} {question.example}."
    ways = listed((f"--{topic} {shlex.quote(answer)} ({text})" for answer, text in question.options.items()), "or")
    return f"Add {ways}." + (f' For this one alone, write --labels "{subject}=points".' if topic == "labels" else "")


def _report(outcome: Outcome) -> None:
    from core.workflows.importing import warnings_of

    for addition in outcome.additions:
        name, plant = addition.reading.upload.name, outcome.plant.value.name
        if addition.repeat and addition.is_idle:
            note(
                f'{name} was already imported into "{plant}" on {moment(addition.repeat.created)}. Its readings stand.'
            )
            continue
        warnings = warnings_of(addition.reading)
        advice = ['To give a text a meaning, import the file again with, say, --map "TEXT=<0.02".']
        lines = [*addition.notes, *(f"Warning: {text}" for text in warnings)]
        lines += [
            f"{choice.label}. If headings come out garbled, import the file again with --encoding."
            for choice in addition.reading.choices
            if choice.key.startswith("encoding") and choice.chosen != "utf-8"
        ]
        lines += advice if len(warnings) > len(addition.reading.warnings) else []
        note("\n  ".join([f'{name}: {"read again for" if addition.reread else "imported into"} "{plant}".', *lines]))
    for text in outcome.notes:
        note(text)
    if not outcome.plant.value.confirmed and not all(addition.is_idle for addition in outcome.additions):
        note("The columns' roles are only proposed. Confirm them on the Data page, or with `outfall describe`.")


@command("readings")
@plant_argument
@click.option("--all", "everything", is_flag=True, help="Also categories, unread texts and superseded values.")
@csv_option
def readings(store: Store, plant: str, everything: bool, as_csv: bool) -> None:
    """Print one row for each number that was read."""
    from core.workflows.listing import readings_table

    table = readings_table(plant_data(store, plant), everything=everything)
    as_read = "{:.15g}".format
    print_table(table.astype({"sample": "Int64"}) if "sample" in table else table, as_csv, as_read)


@command("imports")
@plant_argument
@csv_option
def imports(store: Store, plant: str, as_csv: bool) -> None:
    """List a plant's imports, newest first."""
    from core.workflows.listing import imports_of, imports_table

    print_table(imports_table(imports_of(store, plant_data(store, plant).plant_id)), as_csv)


@command("withdraw")
@plant_argument
@click.argument("number", metavar="IMPORT", type=int)
@click.option("--undo", is_flag=True, help="Put a withdrawn import back.")
def withdraw(store: Store, plant: str, number: int, undo: bool) -> None:
    """Take an import, by its number in `outfall imports`, out of the record. Values that it superseded come back."""
    from core.workflows.actors import os_user
    from core.workflows.importing import set_withdrawn
    from core.workflows.listing import imports_of

    plant_id = plant_data(store, plant).plant_id
    if not (entry := imports_of(store, plant_id).get(number)):
        raise OutfallError(f"This plant has no import {number}. `outfall imports` lists them.")
    stored = set_withdrawn(store, os_user(), plant_id, entry.id, not undo)
    note(f"{stored.name} is {'back in' if undo else 'withdrawn from'} the record.")


@command("watch")
@plant_argument
@click.argument("folder", required=False, type=click.Path(path_type=Path))
@click.option("--stop", is_flag=True, help="Stop watching.")
def watch(store: Store, plant: str, folder: Path | None, stop: bool) -> None:
    """Have `outfall serve` import the files that arrive in FOLDER. Without one, show what became of them."""
    from core.workflows.actors import os_user
    from core.workflows.watching import set_watch, watch_of

    plant_id = plant_data(store, plant).plant_id
    if folder or stop:
        set_watch(store, os_user(), plant_id, None if stop else folder)
    if not (entry := watch_of(store, plant_id)):
        note("No folder is watched for this plant.")
        return
    click.echo(f"Watching {entry.value.path} while `outfall serve` runs. {entry.value.fault}".strip())
    for name, file in entry.value.files.items():
        click.echo(f"{name}: {file.state}. {file.message}".strip())


COMMANDS: list[click.Command] = [import_, readings, imports, withdraw, watch]
