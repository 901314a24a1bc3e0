"""From files' bytes to their readings: the steps of intake, in order."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from core.errors import OutfallError
from core.intake import headings
from core.intake.blocks import Block, assemble
from core.intake.headings import fold
from core.intake.inquiry import Choice, Habit, Inquiry, Log, Question, each_in_turn
from core.intake.keys import keyed
from core.intake.layout import OUTSIDE, tables_of
from core.intake.long_tables import without_controls
from core.intake.naming import in_plant_unit, known_name
from core.intake.origins import Origin, kept_apart
from core.intake.rearranging import dated_report, is_report, side_by_side, ungridded
from core.intake.shapes import pieces_of
from core.intake.sheet import filled
from core.intake.table import Table
from core.intake.unpacking import sheets_of
from core.intake.values import read_values
from core.plant import Plant


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes
    answers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Reading:
    """What one file holds for one plant."""

    upload: Upload
    plant: str  # a label, where the file holds several plants
    readings: pd.DataFrame
    times: Sequence[np.datetime64] | np.ndarray = ()  # of each row, the empty ones too
    failed: pd.DataFrame | None = None  # readings without a value, which must not be taken for blanks
    units: dict[str, str] = field(default_factory=dict)
    notes: Sequence[str] = ()
    warnings: Sequence[str] = ()  # about results that may be real and were not read
    choices: Sequence[Choice] = ()


def read_files(
    uploads: Sequence[Upload], plant: Plant, habits: Sequence[Habit] = (), *, has_readings: bool = False
) -> tuple[list[Reading], list[Habit]]:
    """The files' readings, and what reading them taught about the plant's files. Raises the first open `Question`."""
    known = list(habits)
    inquiries = [Inquiry(up.name, plant, up.answers, known, has_readings=has_readings) for up in uploads]

    def origins_of(place: int) -> list[Origin]:
        with _asked_about(uploads[place].name):
            return _origins(uploads[place], replace(inquiries[place], log=Log()), known)

    by_file = each_in_turn(range(len(uploads)), origins_of)
    pa.default_memory_pool().release_unused()
    apart = iter(kept_apart([origin for origins in by_file for origin in origins]))
    found = []
    for upload, origins in zip(uploads, by_file, strict=True):
        with _asked_about(upload.name):
            found += _readings(upload, [next(apart) for _ in origins])
    return found, [habit for habit in known[len(habits) :] if habit.answers]


@contextmanager
def _asked_about(name: str) -> Iterator[None]:
    try:
        yield
    except Question as question:
        question.file = name
        raise


def _origins(upload: Upload, inquiry: Inquiry, habits: list[Habit]) -> list[Origin]:
    """Each table of readings in a file. What one settles is added to `habits` at once, for the next to use."""
    sheets = sheets_of(upload.content, inquiry)
    habits.append(Habit((), inquiry.settled))
    tables = [replace(table, file=upload.name) for sheet in sheets for table in tables_of(sheet, inquiry)]
    tables = _of_readings([ungridded(part, inquiry.log) for table in tables for part in side_by_side(table)], inquiry)
    tables = _without_summaries(tables, inquiry)
    are_reports = all(map(is_report, tables))

    def read(table: Table) -> Origin:
        where = f'{upload.name}, sheet "{table.sheet}"' if table.sheet else upload.name
        names = tuple(fold(name) for name in table.names.values() if name and not headings.TIME.names(name))
        own = replace(inquiry, where=where, headings=names or (f"{len(table.names)} columns",), settled={}, log=Log())
        table = without_controls(_named(table, own), own.log)
        pieces = pieces_of(keyed(dated_report(table, own) if are_reports else table, own), own)
        habits.append(Habit(own.headings, own.settled))
        inquiry.log.add(own.log)
        return Origin(upload.name, table, pieces, replace(own, log=inquiry.log))

    origins = _placed(each_in_turn(tables, read), inquiry)
    if not origins or _is_prose(origins, inquiry.log):
        raise _no_readings(upload.name)
    return origins


def _is_prose(origins: list[Origin], log: Log) -> bool:
    """A few numbers without dates, among many more lines of text."""
    if any(origin.is_placed for origin in origins):
        return False
    return log.skipped[OUTSIDE] > max(20, sum(filled(origin.table.body) for origin in origins) / 3)


def _no_readings(name: str) -> OutfallError:
    return OutfallError(
        f"{name} holds no readings. Outfall needs a table with a row of column names and rows of numbers under it."
    )


def _skip(table: Table, reason: str, inquiry: Inquiry) -> None:
    inquiry.log.skip(
        filled(table.body), reason, [f'sheet "{table.sheet}"'] if table.sheet else [], warn=len(table.body) > 30
    )


def _of_readings(tables: list[Table], inquiry: Inquiry) -> list[Table]:
    """A table without numbers counts only if it has the plant's own columns."""
    found = []
    for table in tables:
        if table.holding("number") or any(name in inquiry.plant.columns for name in table.names.values()):
            found.append(table)
        else:
            _skip(table, "in tables without numbers", inquiry)
    named = [table for table in found if any(table.names.values())]
    for table in found if named else ():
        if not any(table.names.values()):
            _skip(table, "in tables without column names", inquiry)
    return named or found


def _without_summaries(tables: list[Table], inquiry: Inquiry) -> list[Table]:
    """A sheet of monthly means beside the sheets that it sums up would pass for readings of each month's first day."""
    detailed = [table for table in tables if not headings.SUMMARY_SHEET.within(table.sheet)]
    names = {fold(name) for table in detailed for name in table.names.values()}
    kept = []
    for table in tables:
        own = [fold(table.names[place]) for place in table.holding("number")]
        is_shorter = 3 * len(table.body) < sum(len(other.body) for other in detailed)
        if headings.SUMMARY_SHEET.within(table.sheet) and is_shorter and 2 * sum(n in names for n in own) >= len(own):
            _skip(table, "on sheets that sum up the others", inquiry)
        else:
            kept.append(table)
    return kept


def _placed(origins: list[Origin], inquiry: Inquiry) -> list[Origin]:
    """Beside tables with dates or sample numbers, one without is a list of limits, settings or averages."""
    placed = [origin for origin in origins if origin.is_placed]
    for origin in origins if placed else ():
        if not origin.is_placed:
            _skip(origin.table, "in tables without dates or sample numbers", inquiry)
    return placed or origins


def _named(table: Table, inquiry: Inquiry) -> Table:
    """A table without a header takes the names that the user gives. A plant's first may do with numbers."""
    if any(table.names.values()):
        return table
    places = table.holding("date", "clock", "number", "text", "missing")
    text = f"there is no row of column names. Give {len(places)} names with commas between them, or the word numbered."
    may_clash = inquiry.plant.columns and len(table.holding("text")) != 1
    answer = inquiry.ask("names", text, example="numbered") if may_clash else inquiry.answer("names") or "numbered"
    inquiry.settled["names"] = answer
    if answer == "numbered":
        inquiry.log.note("There is no row of column names, so the columns are numbered.")
        return table
    names = [name.strip() for name in answer.split(",")]
    if len(names) != len(places):
        inquiry.refuse(f"it has {len(places)} columns, but {len(names)} names were given.")
    return replace(table, names=table.names | dict(zip(places, names, strict=True)))


def _readings(upload: Upload, origins: list[Origin]) -> list[Reading]:
    log, blocks = origins[0].inquiry.log, []
    spelled: dict[str, str] = {}
    for number, origin in enumerate(origins):
        names = {cells.name for piece in origin.pieces for cells in piece.columns}
        for piece in origin.pieces:
            columns = []
            for cells in piece.columns:
                name = known_name(cells.name, names, origin.inquiry)
                if (usual := spelled.setdefault(fold(name), name)) not in names:  # as an earlier sheet spells it
                    name = usual
                columns += read_values(name, cells.unit, cells.texts, cells.mark, origin.inquiry)
            columns = [in_plant_unit(values, origin.inquiry) for values in columns]
            strand = piece.strand if piece.keys.isna().all(axis=None) else " ".join(sorted(v.name for v in columns))
            blocks.append(Block(piece.keys, columns, piece.plant, strand, number))
    by_plant = {block.plant: [other for other in blocks if other.plant == block.plant] for block in blocks}
    tables = {label: assemble(own, log) for label, own in by_plant.items()}
    units = {values.name: values.unit for block in blocks for values in block.columns if values.unit}
    report = log.lines(warnings=False), log.lines(warnings=True), log.choices
    found = [Reading(upload, label, *table, units, *report) for label, table in tables.items() if len(table[0])]
    if not found:
        raise _no_readings(upload.name)
    return found
