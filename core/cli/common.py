"""What all commands share: the store option, plain failures, and tables for people or programs."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from core.errors import OutfallError
from core.log import log, report_unexpected
from core.store.database import Store, default_folder, open_store
from core.text import number

if TYPE_CHECKING:
    import pandas as pd

    from core.workflows.data import Snapshot

plant_argument = click.argument("plant")
csv_option = click.option("--csv", "as_csv", is_flag=True, help="Print only CSV.")
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def command(name: str, *, opens: bool = True) -> Callable[[Callable[..., None]], click.Command]:
    """A command whose function takes the store first, opened unless it may be damaged. A failure is one message."""

    def decorate(function: Callable[..., None]) -> click.Command:
        @click.option("--store", type=click.Path(file_okay=False, path_type=Path), help="The store folder.")
        @functools.wraps(function)
        def run(store: Path | None, **arguments: Any) -> None:
            chosen = Store((store or click.get_current_context().obj or default_folder()).resolve())
            with _plain_failures(chosen):
                function(open_store(chosen.folder) if opens else chosen, **arguments)

        return click.command(name)(run)

    return decorate


@contextmanager
def _plain_failures(store: Store) -> Iterator[None]:
    try:
        yield
    except (click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError):  # click ends these quietly
        raise
    except OutfallError as error:
        raise click.ClickException(str(error)) from error
    except Exception as error:
        raise click.ClickException(_logged(store, error)) from error


def _logged(store: Store, error: Exception) -> str:
    """Put the traceback in the store's log or, if that cannot be opened, on standard error."""
    from core.store.housekeeping import log_handler

    with ExitStack() as stack:
        with suppress(OSError):
            handler = stack.enter_context(closing(log_handler(store)))
            log.addHandler(handler)
            stack.callback(log.removeHandler, handler)
        return report_unexpected(error)


def plant_data(store: Store, name: str) -> Snapshot:
    from core.workflows.data import snapshot
    from core.workflows.plants import plant_named

    data = snapshot(store, plant_named(store, name).id)
    if data.plant.simulated:
        note("This plant's data is simulated.")
    return data


def note(text: str) -> None:
    click.echo(text, err=True)


def parse_time(text: str) -> pd.Timestamp:
    """An ISO time in the plant's clock."""
    import pandas as pd

    try:
        time = pd.to_datetime(text, format="ISO8601")
    except ValueError:
        time = pd.NaT
    if time is pd.NaT or time.tzinfo:
        raise OutfallError(
            f'"{text}" is not a time in the plant\'s clock. Write it like 2024-03-31 or 2024-03-31T14:00.'
        )
    return time


def print_table(table: pd.DataFrame, as_csv: bool) -> None:
    """CSV is for programs, so it is UTF-8 and spells every name exactly as stored."""
    if as_csv:
        from core.spreadsheet import write_csv

        write_csv(table, sys.stdout.buffer, iso=True)
    elif table.empty:
        note("Nothing to show.")
    else:
        click.echo(table.to_string(index=False, na_rep="", float_format=lambda value: number(value, 4)))
