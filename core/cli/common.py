"""What all commands share: the store option, plain failures, and tables for people or programs."""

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
    import pyarrow as pa

    from core.workflows.data import Snapshot

_LINES_AT_ONCE = 100_000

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
    except click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError:  # click ends these quietly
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


def parse_time(text: str, *, ends: bool = False) -> pd.Timestamp:
    """An ISO time in the plant's clock. A day or month that `ends` a period is taken whole."""
    import pandas as pd

    try:
        time = pd.to_datetime(text, format="ISO8601")
    except ValueError:
        time = pd.NaT
    if time is pd.NaT or time.tzinfo:
        raise OutfallError(
            f'"{text}" is not a time in the plant\'s clock. Write it like 2024-03-31 or 2024-03-31T14:00.'
        )
    return pd.Period(text).end_time.floor("s") if ends and len(text) <= len("2024-03-31") else time


def print_table(
    table: pd.DataFrame, as_csv: bool, figures: Callable[[float], str] = lambda value: number(value, 4)
) -> None:
    """CSV is for programs, so it is UTF-8 and spells every name exactly as stored."""
    if as_csv:
        from core.spreadsheet import write_csv

        write_csv(table, sys.stdout.buffer, iso=True)
    elif table.empty:
        note("Nothing to show.")
    else:
        import pyarrow.compute as pc

        columns = [_aligned(str(name), column, figures) for name, column in table.items()]
        for start in range(0, len(table) + 1, _LINES_AT_ONCE):
            cells = [column.slice(start, _LINES_AT_ONCE).cast("string") for column in columns]
            click.echo("\n".join(pc.binary_join_element_wise(*cells, " ").to_pylist()))


def _aligned(name: str, column: pd.Series, figures: Callable[[float], str]) -> pa.DictionaryArray:
    """The heading and cells, flush right. Each distinct value is spelt once: pandas takes 10 s for 100,000 rows."""
    import numpy as np
    import pandas as pd
    import pyarrow as pa

    places, distinct = pd.factorize(column, use_na_sentinel=False)
    if column.dtype.kind in "fO":
        distinct = distinct.map(lambda cell: figures(cell) if isinstance(cell, float) else cell, na_action="ignore")
    words = pd.concat([pd.Series(distinct).astype("str").fillna(""), pd.Series([name])], ignore_index=True)
    words = words.str.replace(r"[\t\r\n]", " ", regex=True)
    return pa.DictionaryArray.from_arrays(np.r_[len(distinct), places], words.str.rjust(words.str.len().max()).tolist())
