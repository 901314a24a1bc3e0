"""Sheets and files that bring the same columns for different towers or sampling points."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import PurePath

import pandas as pd

from core.intake.dates import without_period
from core.intake.headings import fold, point_in
from core.intake.inquiry import Inquiry
from core.intake.labels import LABEL_OPTIONS
from core.intake.shapes import Piece
from core.intake.sheet import filled
from core.intake.table import Table
from core.text import listed

_NONE = "-"


@dataclass(frozen=True)
class Origin:
    """One table's pieces, and where they came from."""

    file: str
    table: Table
    pieces: list[Piece]
    inquiry: Inquiry

    @property
    def names(self) -> set[str]:
        return {fold(cells.name) for piece in self.pieces for cells in piece.columns}

    @property
    def is_placed(self) -> bool:
        """Its rows have dates or sample numbers."""
        return any(piece.keys.notna().any(axis=None) for piece in self.pieces)

    @property
    def point(self) -> tuple[str, str] | None:
        """The sampling point that its caption, sheet or file names, if its columns do not say so themselves."""
        if any(point_in(cells.name) for piece in self.pieces for cells in piece.columns):
            return None
        return next(filter(None, map(point_in, (self.table.sheet, self.table.caption, self.file))), None)

    def label(self, level: str) -> str:
        names = {"files": PurePath(self.file).stem, "sheets": self.table.sheet}
        return without_period(names.get(level, self.table.caption))[:40]

    def prefixed(self, label: str) -> Origin:
        return replace(self, pieces=[piece.prefixed(label) for piece in self.pieces])


def kept_apart(origins: Sequence[Origin]) -> list[Origin]:
    """Without this, a blowdown file would pass for a correction of the make-up file with the same dates."""
    found = [_with_point(origin, origins) for origin in origins]
    for level in ("tables", "sheets", "files"):
        clashing = {id(origin) for pair in combinations(found, 2) if _clash(*pair, level) for origin in pair}
        labels = list(dict.fromkeys(origin.label(level) for origin in found if id(origin) in clashing))
        found = [_with_label(origin, level, labels if id(origin) in clashing else []) for origin in found]
    return found


def _with_point(origin: Origin, origins: Sequence[Origin]) -> Origin:
    """The first point that a plant sees alone keeps the bare names. Every other point's columns carry its name."""
    if not (point := origin.point):
        return origin
    names, habits = origin.names, reversed(origin.inquiry.habits)
    earlier = (h.answers["bare point"] for h in habits if "bare point" in h.answers and names & set(h.headings))
    has_rival = any(other.point and other.point[0] != point[0] and names & other.names for other in origins)
    bare = next(earlier, None) or origin.inquiry.remembered("bare point") or (_NONE if has_rival else point[0])
    origin.inquiry.settled["bare point"] = bare
    if bare == point[0]:
        return origin
    origin.inquiry.log.note(f'Columns of the {point[0]} samples have "{point[1]}" before their names.')
    return origin.prefixed(point[1])


def _with_label(origin: Origin, level: str, rivals: list[str]) -> Origin:
    key, label, inquiry = f"labels:{level}", origin.label(level), origin.inquiry
    use = inquiry.remembered(key) if label else None
    if rivals:
        named = listed(f'"{name}"' for name in rivals)
        text = f"the {level} {named} hold different results for the same columns and period."
        same = "One sampling point: " + ("a later file corrects an earlier" if level == "files" else "keep them all")
        only = {f"only {name}": f'Read only "{name}"' for name in rivals if level != "files" and len(rivals) <= 4}
        use = inquiry.ask(key, f"{text} What are these?", LABEL_OPTIONS | {"same": same} | only)
    elif use and use != "same" and not inquiry.remembered(f"seen:{fold(label)}"):
        text = f'such {level} have been told apart by name before, and "{label}" is a new name. What is it?'
        use = inquiry.ask(f"labels:{label}", text, LABEL_OPTIONS | {"same": "Neither: add it under the plain names"})
    if rivals:
        inquiry.settled[f"seen:{fold(label)}"] = "yes"
    if use and use.startswith("only ") and use != f"only {label}":
        inquiry.log.skip(filled(origin.table.body), "in tables that are not to be read", [f'"{label}"'])
        return replace(origin, pieces=[])
    if use == "plants":
        return replace(origin, pieces=[replace(p, plant=f"{label} {p.plant}".strip()) for p in origin.pieces])
    return origin.prefixed(label) if use == "points" else origin


def _clash(first: Origin, second: Origin, level: str) -> bool:
    """Whether two tables cover the same period with different values, which no mere overlap of exports would."""
    apart = "files" if first.file != second.file else "sheets" if first.table.sheet != second.table.sheet else "tables"
    labels = {fold(first.label(level)), fold(second.label(level))}
    if apart != level or len(labels - {""}) < 2 or not first.names & second.names:
        return False
    ours, theirs = _first_cells(first), _first_cells(second)
    pairs = [(ours[name], theirs[name]) for name in ours if name in theirs]
    common = [pd.concat(pair, axis=1, join="inner") for pair in pairs]
    shared, fewest = sum(map(len, common)), sum(min(map(len, pair)) for pair in pairs)
    if shared >= max(fewest / 2, 6 if level == "files" else 1):
        return 2 * sum((both.iloc[:, 0] != both.iloc[:, 1]).sum() for both in common) > shared
    inside = [(a.index.min() < b.index) & (b.index < a.index.max()) for pair in pairs for a, b in (pair, pair[::-1])]
    return level != "files" and bool(inside) and all(within.mean() > 0.5 for within in inside)


def _first_cells(origin: Origin) -> dict[tuple[str, str], pd.Series]:
    """The start of each column, by time or sample number."""
    found = {}
    for piece in origin.pieces:
        keys = piece.keys.iloc[:2000]
        index = keys.time.to_numpy("int64") if keys.time.notna().any() else keys["sample"].to_numpy()
        for cells in piece.columns[:30]:
            texts = cells.texts.iloc[:2000].set_axis(index)
            texts = texts[(texts != "") & texts.index.notna() & ~texts.index.duplicated()]
            if len(texts):
                found[piece.plant, fold(cells.name)] = (
                    pd.to_numeric(texts, errors="coerce").astype(object).fillna(texts)
                )
    return found
