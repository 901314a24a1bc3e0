"""Wide and long tables, and tables whose rows belong to several towers or sampling points, as blocks of columns."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core.intake import units
from core.intake.cells import Mark, kind
from core.intake.inquiry import Inquiry
from core.intake.keys import Keyed
from core.intake.labels import groups, label_columns
from core.intake.long_tables import gathered, long_columns
from core.intake.naming import distinct_names
from core.intake.sheet import filled
from core.intake.sidecars import apply_sidecars, with_limits
from core.intake.table import Table
from core.intake.values import decimal_marks
from core.text import listed
from core.units import milligrams_per_litre


@dataclass(frozen=True)
class Cells:
    name: str
    unit: str
    texts: pd.Series
    mark: Mark


@dataclass(frozen=True)
class Piece:
    """Columns of one plant that share their rows."""

    keys: pd.DataFrame
    columns: list[Cells]
    plant: str = ""  # the label of the plant that it belongs to, where a file holds several
    strand: str = ""  # rows of different strands pair up by their keys; rows of one strand never do

    def prefixed(self, label: str) -> Piece:
        columns = [replace(cells, name=f"{label} {cells.name}".strip()) for cells in self.columns]
        return replace(self, columns=columns, strand=f"{label} {self.strand}")


def pieces_of(keyed: Keyed, inquiry: Inquiry) -> list[Piece]:
    tag, value = long_columns(keyed.table, inquiry.plant)
    table = keyed.table if tag is None or value is None else gathered(keyed.table, tag, value)
    table, row_units = apply_sidecars(table, value, inquiry)
    labels = label_columns(_with_units(table, tag, row_units), keyed.keys, tag, value, inquiry)
    named = [place for place in table.names if place not in labels and (table.names[place] or table.kinds[place])]
    places = named if value is None else [value]
    marks = decimal_marks(table, places, inquiry)
    if tag is not None and value is not None:
        table = _without_details(table, [*labels, tag, value], value, inquiry)
    names = distinct_names(map(table.name, places), inquiry)
    pieces = []
    for label, rows in groups(table, [*labels, *([] if tag is None else [tag])], inquiry):
        keys, body = (
            (keyed.keys, table.body) if rows is None else (keyed.keys.iloc[rows], table.body[places].iloc[rows])
        )
        columns = [Cells(name, table.units[at], body[at], marks[at]) for name, at in zip(names, places, strict=True)]
        found = [Piece(keys, columns)]
        if tag is not None:
            found = _of_tag(found[0], label[tag], None if row_units is None else row_units.iloc[rows], inquiry)
        points = " ".join(label[place] for place, use in labels.items() if use == "points")
        plant = " ".join(label[place] for place, use in labels.items() if use == "plants")
        pieces += [replace(piece.prefixed(points) if points else piece, plant=plant) for piece in found]
    return _with_useful_samples(pieces)


def _with_units(table: Table, tag: int | None, row_units: pd.Series | None) -> Table:
    """A concentration and a load of one name are told apart by their units, and need no label for that."""
    if tag is None or row_units is None:
        return table
    body = table.body.copy(deep=False)
    loose = [unit for unit in row_units.unique() if unit and not milligrams_per_litre(unit)]
    body[tag] = body[tag] + row_units.where(row_units.isin(loose), "")
    return replace(table, body=body)


def _without_details(table: Table, used: list[int], value: int, inquiry: Inquiry) -> Table:
    for place in table.names:
        if place not in used:
            inquiry.log.skip(filled(table.body[place]), "in columns about the results", [f'"{table.name(place)}"'])
    body = table.body[used]
    body[value] = with_limits(body[value], table)
    return replace(table, body=body)


def _of_tag(piece: Piece, tag: str, row_units: pd.Series | None, inquiry: Inquiry) -> list[Piece]:
    """A tag's results. Those in another unit keep it in their cells if it converts, and else are a column apart."""
    cells = replace(piece.columns[0], name=tag, unit=units.split_unit(tag)[1] or piece.columns[0].unit)
    stated = [] if row_units is None else [u for u in row_units.value_counts().index if kind(u) not in ("", "missing")]
    if row_units is None or not stated:
        return [Piece(piece.keys, [cells], strand=tag)]
    apart = [unit for unit in stated if units.factor(unit, stated[0]) is None]
    converted = [unit for unit in stated if units.factor(unit, stated[0]) not in (None, 1)]
    texts = cells.texts.mask(
        row_units.isin(converted) & cells.texts.str.contains(r"\d$"), cells.texts + " " + row_units
    )
    if converted:
        inquiry.log.note(f'Results of "{tag}" in {listed(converted)} were converted to {stated[0]}.')
    by_unit = {(tag, stated[0]): ~row_units.isin(apart)} | {(f"{tag} ({u})", u): row_units == u for u in apart}
    return [
        Piece(piece.keys[rows.to_numpy()], [Cells(name, unit, texts[rows], cells.mark)], strand=name)
        for (name, unit), rows in by_unit.items()
    ]


def _with_useful_samples(pieces: list[Piece]) -> list[Piece]:
    """Beside dates, sample numbers are kept only to tell apart samples of one time, and only if they pair up."""
    numbered = [piece.keys for piece in pieces if piece.keys["sample"].notna().any() and piece.keys.time.notna().any()]
    if not numbered:
        return pieces
    shared = len(numbered) == 1 or pd.concat([keys["sample"].drop_duplicates() for keys in numbered]).duplicated().any()
    if shared and any(keys.time.duplicated().any() for keys in numbered):
        return pieces
    return [replace(piece, keys=piece.keys.assign(sample=np.nan)) for piece in pieces]
