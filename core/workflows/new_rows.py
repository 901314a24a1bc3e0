"""Reading a file of rows to predict for, which is never stored."""

import pandas as pd

from core.errors import OutfallError
from core.intake import summary
from core.intake.reading import Upload, read_files
from core.record.interpret import interpret
from core.record.merge import merge
from core.record.readings import UNREAD
from core.record.table import side_by_side
from core.workflows.data import Snapshot
from core.workflows.habits import habits_of


def read_rows(data: Snapshot, name: str, content: bytes) -> pd.DataFrame:
    """A file of new rows as a wide table in the file's order, indexed by "time" or else by "row". Nothing is stored."""
    (reading, *others), _ = read_files([Upload(name, content)], data.plant, habits_of(data.store, data.plant_id))
    if others or reading.warnings:
        raise OutfallError(f"{name}: " + (reading.warnings[0] if reading.warnings else "it holds several plants."))
    if (reading.readings.qualifier == UNREAD).any():
        unread = summary.unread_texts(reading.readings).iloc[0]
        if unread.column in data.plant.named("lever", "input", "state"):
            raise OutfallError(f'{name}: "{unread.text}" in column "{unread.column}" is not a number.')
    headers = {0: tuple(reading.readings.column.cat.categories)}
    failed = None if reading.failed is None else merge({0: reading.failed}, data.plant)
    record = interpret(merge({0: reading.readings}, data.plant), data.plant, (), headers, failed)
    known = {name: readings for name, readings in record.items() if name in data.plant.columns}
    if not known:
        raise OutfallError(f"{name} has none of this plant's columns. Start from the template on the Data page.")
    table = side_by_side(known, {name: readings.row.to_numpy() for name, readings in known.items()}, data.plant)
    blank = [name for name in headers[0] if name in data.plant.columns and name not in table]
    rows = pd.RangeIndex(1, len(reading.times) + 1, name="row")
    table = table.reindex(index=rows, columns=[*table, *blank])
    return table.set_axis(pd.DatetimeIndex(reading.times, name="time")) if pd.notna(reading.times).all() else table
