"""A plant's readings and imports as tables, and the template for its files."""

import numpy as np
import pandas as pd

from core import spreadsheet
from core.permit.derived import with_operands
from core.plant import Plant
from core.record.readings import NOT_DETECTED, stacked
from core.store.collection import Entry
from core.store.database import Store
from core.store.imports import IMPORTS, Import, read_original
from core.workflows.data import Snapshot, raw_record

_STARTERS = {
    "treatment": ["Date", "Influent flow (m3/d)", "Influent COD (mg/L)", "Influent TP (mg/L)", "Alum dose (mg/L)",
                  "Effluent COD (mg/L)", "Effluent NH3-N (mg/L)", "Effluent TP (mg/L)", "Effluent TSS (mg/L)"],
    "tower": ["Date", "Make-up COD (mg/L)", "Make-up TN (mg/L)", "Make-up TP (mg/L)", "pH", "Cycles of concentration",
              "Blowdown COD (mg/L)", "Blowdown TN (mg/L)", "Blowdown TP (mg/L)"],
    "catchment": ["Site", "Date", "Area (ha)", "Impervious (%)", "Land use", "Rain (mm)", "Runoff (mm)", "TSS (mg/L)",
                  "COD (mg/L)"],
}  # fmt: skip
_ADVICE = [
    "Fill in the sheet Readings, with one row for each sample or time. Rename, add or delete columns as you need.",
    "Write dates like 2024-03-31, or 2024-03-31 14:00.",
    "Leave a cell empty where there is no result. Type lab results as reported: 1.25, <0.05, >2400 or ND.",
]


def readings_table(data: Snapshot, *, everything: bool = False) -> pd.DataFrame:
    """time, column, value, qualifier: one row for each number in force, as it was read.

    `everything` adds categories, unread texts and superseded values, with the text as typed and the import.
    """
    fields = ["time", "column", "value", "qualifier", "sample", "row"]
    fields += ["text", "import_id", "superseded"] if everything else []
    record = raw_record(data, keep_superseded=everything)
    if not record:
        return pd.DataFrame(columns=fields[:4])
    table = stacked(record)
    del record
    keys = [key for key in ("time", "sample", "import_id", "row") if table[key].notna().any()]
    order = np.lexsort([table[key].to_numpy() for key in reversed(keys)])
    if everything:
        numbers = {entry.id: number for number, entry in imports_of(data.store, data.plant_id).items()}
        table["import_id"] = table.import_id.map(numbers)
        listed = np.ones(len(table), bool)
    else:
        listed = (table.value.notna() | (table.qualifier == NOT_DETECTED)).to_numpy()
    is_needless = {"sample": table["sample"][listed].isna().all(), "row": table.time[listed].notna().all()}
    table = table[[field for field in fields if not is_needless.get(field)]].take(order[listed[order]])
    return table.astype({"qualifier": "str"}).rename(columns={"import_id": "import"})


def imports_of(store: Store, plant_id: int) -> dict[int, Entry[Import]]:
    """By the number that people know them by, from 1. Newest first, withdrawn ones too."""
    return dict(reversed(list(enumerate(IMPORTS.all(store, plant_id), 1))))


def imports_table(imports: dict[int, Entry[Import]]) -> pd.DataFrame:
    rows = [
        (number, (file := entry.value).name, entry.created, entry.author, file.readings, file.first, file.last,
         "withdrawn" if file.withdrawn else "in use, with warnings" if file.warnings else "in use")
        for number, entry in imports.items()
    ]  # fmt: skip
    table = pd.DataFrame(rows, columns=["import", "file", "added", "by", "readings", "first", "last", "state"])
    return table.astype({"first": "datetime64[us]", "last": "datetime64[us]"})


def original(store: Store, plant_id: int, import_id: int) -> tuple[str, bytes]:
    """An import's file name and bytes."""
    stored = IMPORTS.get(store, import_id, plant_id).value
    return stored.name, read_original(store, stored)


def next_sample(data: Snapshot) -> int | None:
    """The number of the next sample, on a plant whose samples have no dates."""
    if data.first or not data.imports or data.plant.site:
        return None
    numbers = pd.concat([readings["sample"] for readings in raw_record(data).values()]).dropna()
    return int(numbers.max()) + 1 if len(numbers) else None


def usually_typed(plant: Plant, most: int = 16) -> list[str]:
    """The columns to offer first for a typed sample, with those that a derived one needs."""
    references = [column.reference for column in plant.columns.values() if column.reference]
    limited = [name for name, column in plant.columns.items() if column.limits]
    used = [*plant.named("site"), *references, *plant.outcomes, *limited, *plant.named("lever", "input")]
    names = dict.fromkeys(with_operands(plant, used) or plant.columns)
    return [name for name in names if name in plant.columns and not plant.columns[name].formula][:most]


def template(plant: Plant) -> bytes:
    """A workbook with the plant's own columns, or with usual ones for its kind."""
    own = [name for name, column in plant.columns.items() if not column.formula]
    headings = list(dict.fromkeys(["Date", *own])) if own else _STARTERS[plant.kind]
    return spreadsheet.to_excel(
        {"Readings": pd.DataFrame(columns=headings), "How to": pd.DataFrame({"How to": _ADVICE})}
    )
