"""A table: named columns of text cells, cut out of a sheet."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from core.intake.cells import Kind, kind
from core.intake.headings import SUMMARY, Words
from core.intake.sheet import filled, spread


def column_kind(texts: list[str]) -> Kind:
    """What most cells are. A few distinct numbers among many repeats of a remark still make a column of numbers."""
    if set(map(kind, texts)) - {""} == {"number"}:
        return "number"
    texts = [text for text in texts if kind(text) != "text" or not SUMMARY.names(text)] or texts
    kinds = Counter(found for found in map(kind, texts) if found not in ("", "missing"))
    distinct = Counter(map(kind, set(texts)))
    if not kinds:
        return "missing" if any(texts) else ""
    commonest = kinds.most_common(1)[0][0]
    are_varied = distinct["number"] > 1 and (
        distinct["number"] >= distinct["text"] or 3 * kinds["number"] >= kinds["text"]
    )
    is_numeric = kinds["number"] >= kinds["text"] or are_varied
    return "number" if commonest == "text" and is_numeric and kinds["number"] else commonest


@dataclass(frozen=True)
class Table:
    names: dict[int, str]  # by place in the sheet; "" where the header has none
    units: dict[int, str]
    body: pd.DataFrame  # indexed by line
    sheet: str = ""
    caption: str = ""  # the line just above it
    title: str = ""  # everything above it
    file: str = ""
    separator: str = ""
    line_word: str = "line"  # what the body's index counts

    @cached_property
    def samples(self) -> dict[int, list[str]]:
        return {place: spread(self.body[place], 120) for place in self.names}

    @cached_property
    def kinds(self) -> dict[int, Kind]:
        return {place: column_kind(texts) for place, texts in self.samples.items()}

    def holding(self, *kinds: Kind) -> list[int]:
        return [place for place, found in self.kinds.items() if found in kinds]

    def headed(self, words: Words) -> int | None:
        """The first column with such a name that is not empty."""
        return next((place for place, name in self.names.items() if words.names(name) and self.kinds[place]), None)

    def mostly(self, place: int, test: Callable[[str], object]) -> bool:
        texts = [text for text in self.samples[place] if kind(text) != "missing" and not SUMMARY.names(text)]
        return 2 * sum(bool(test(text)) for text in texts) > len(texts)

    def with_column(self, name: str, cells: pd.Series | str) -> Table:
        place, body = max(self.names) + 1, self.body.copy(deep=False)
        body[place] = cells
        return replace(self, names=self.names | {place: name}, units=self.units | {place: ""}, body=body)

    @property
    def titles(self) -> list[str]:
        """The texts that may state its period, nearest first."""
        return [self.caption, self.sheet, self.title, self.file]

    def name(self, place: int) -> str:
        return self.names[place] or f"Column {place + 1}"

    def only(self, places: list[int]) -> Table:
        return replace(self, names={place: self.names[place] for place in places}, body=self.body[places])

    def cells_in(self, rows: np.ndarray) -> int:
        return filled(self.body[rows]) if rows.any() else 0

    def lines(self, rows: np.ndarray) -> list[str]:
        """The first few of the marked rows, as a message names them."""
        sheet = f'"{self.sheet}" ' if self.sheet else ""
        return [f"{sheet}{self.line_word} {line}" for line in self.body.index[rows][:4]]
