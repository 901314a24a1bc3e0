"""A column of cells as readings: numbers, qualified results, categories, and texts that nobody has explained yet."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.intake import units
from core.intake.cells import BAD_QUALITY, Mark, Result, is_blank, is_empty, is_missing, mark_shown, result
from core.intake.headings import fold
from core.intake.inquiry import Inquiry
from core.intake.sheet import spread
from core.intake.table import Table, column_kind
from core.record.readings import UNREAD
from core.text import counted

MISSING, SPLIT = "missing", "split"  # what a text can be mapped to, besides a result such as 3.5 or <0.05
_NOTHING_TYPED = pd.DataFrame({"qualifier": [], "text": []}, dtype="str")
_MOST_SPELLINGS = 40  # beyond these a column holds remarks or names, not categories
_MARKS: dict[str, Mark] = {"point": ".", "comma": ","}


@dataclass(frozen=True)
class Values:
    """One column's readings. Most are plain numbers, so qualifiers and texts are kept only for the others."""

    name: str
    unit: str
    rows: np.ndarray  # places in the block
    numbers: np.ndarray
    typed: pd.DataFrame  # qualifier and text, indexed by place in `rows`
    is_text: bool = False
    failed: np.ndarray = field(default_factory=lambda: np.empty(0, int))  # places in the block of failed readings

    def scaled(self, factor: float, unit: str) -> Values:
        numbers = self.numbers * factor if factor > 1 else self.numbers / round(1 / factor, 9)
        return replace(self, unit=unit, numbers=numbers)


def text_key(column: str, text: str) -> str:
    """The key of the answer that says what `text` means in `column`, or in any column if that is ""."""
    return f"text:{fold(column)}:{fold(text)}"


def decimal_marks(table: Table, places: list[int], inquiry: Inquiry) -> dict[int, Mark]:
    """Each column's decimal mark: as its own numbers show, else the table's, else as usual for such a file."""
    shown = {place: Counter(map(mark_shown, table.samples[place])) for place in places}
    overall = _dominant(sum(shown.values(), Counter()), 0.9)
    if overall and overall != (_MARKS.get(inquiry.remembered("decimal") or "") or "."):
        inquiry.settled["decimal"] = "comma" if overall == "," else "point"
    own = {place: _dominant(shown[place], 0.6) for place in places}
    marks = {}
    for place, mark in own.items():
        if not mark and shown[place]["either"]:
            more = Counter(map(mark_shown, set(spread(table.body[place], 3000))))
            mark = _dominant(more, 0.6) or _undecided(table, place, set(filter(None, own.values())), inquiry)
        marks[place] = mark or overall or ("," if inquiry.answer("decimal") == "comma" else ".")
    return marks


def _dominant(shown: Counter[str], share: float) -> Mark | None:
    return next((mark for mark in _MARKS.values() if shown[mark] > share * (shown["."] + shown[","])), None)


def _undecided(table: Table, place: int, others: set[Mark], inquiry: Inquiry) -> Mark:
    """For a column in which every number with a mark looks like 1,234 or 1.234. `others` are the other columns'."""
    text = next(text for text in table.samples[place] if mark_shown(text) == "either")
    mark: Mark = "," if "," in text else "."
    if others == {mark} or (len(others) == 1 and table.separator):  # a workbook's true numbers say nothing of its texts
        return others.pop()
    is_usual = table.separator == "," or (mark == "." and table.separator != ";")
    if is_usual and not others - {"."} and not inquiry.answer("decimal"):
        return "."
    readings = {word: result(text, meant) or Result(0) for word, meant in _MARKS.items()}
    options = {word: f"Decimal {word}: {read.value:g}" for word, read in readings.items()}
    could_be = " or ".join(f"{read.value:g}" for read in readings.values())
    question = f'in column "{table.name(place)}", {text} could be {could_be}, and no other number settles it.'
    return _MARKS[inquiry.ask("decimal", question, options)]


def read_values(name: str, unit: str, cells: pd.Series, mark: Mark, inquiry: Inquiry) -> list[Values]:
    """The column's readings, and after them the second halves of any cells that hold two results."""
    texts = pa.array(cells)
    is_filled = pc.not_equal(texts, "")
    rows = np.flatnonzero(is_filled.to_numpy(zero_copy_only=False)).astype("int32")
    if len(rows) < len(cells):
        texts = texts.filter(is_filled)
    if _holds_categories(name, cells, inquiry):
        return [_categories(name, rows, pd.Series(pd.array(texts, "str")), inquiry)]
    numbers = _plain_numbers(texts, mark)
    odd = np.flatnonzero(~np.isfinite(numbers))
    values = Values(name, unit, rows, numbers, _NOTHING_TYPED)
    return (
        _with_others(values, pd.Series(pd.array(texts.take(odd), "str"), odd), mark, inquiry) if len(odd) else [values]
    )


def _holds_categories(name: str, cells: pd.Series, inquiry: Inquiry) -> bool:
    column = inquiry.plant.columns.get(name)
    if column and (column.is_text or column.role != "ignore"):
        return column.is_text
    texts = spread(cells, 120)
    found = column_kind(texts)
    is_explained = any(_meaning(name, text, inquiry) for text in set(texts)) if found == "text" else False
    has_states = found == "missing" and not column and "none" in map(fold, texts)
    return (found not in ("number", "missing", "") and not is_explained) or has_states


def _categories(name: str, rows: np.ndarray, texts: pd.Series, inquiry: Inquiry) -> Values:
    """Spellings that differ only in case or spacing are one category, in later files too."""
    counts = texts.value_counts()
    empty = texts.isin([text for text in counts.index if is_empty(text)]).to_numpy()
    _count_missing(texts[empty], inquiry)
    key = f"spellings:{fold(name)}"
    earlier = (inquiry.remembered(key) or "").splitlines()
    spelled = unified(texts[~empty], earlier).reset_index(drop=True)
    if len(known := dict.fromkeys([*earlier, *spelled.unique()])) <= _MOST_SPELLINGS:
        inquiry.settled[key] = "\n".join(known)
    typed = pd.DataFrame({"qualifier": "", "text": spelled})
    return Values(name, "", rows[~empty], np.full(len(typed), np.nan), typed, is_text=True)


def _count_missing(texts: pd.Series, inquiry: Inquiry) -> None:
    texts = texts[texts != BAD_QUALITY]  # counted with their codes
    inquiry.log.skip(len(texts), "marked as no reading", [f'"{text}"' for text in texts.unique()])


def unified(texts: pd.Series, earlier: Sequence[str] = ()) -> pd.Series:
    """Each text as it was spelled earlier, else in its commonest spelling."""
    distinct = texts.value_counts().index.tolist()
    usual = {fold(text): text for text in reversed([*earlier, *distinct])}
    spelled = {text: usual[fold(text)] for text in distinct}
    return texts if all(text == other for text, other in spelled.items()) else texts.map(spelled)


def _plain_numbers(texts: pa.Array, mark: Mark) -> np.ndarray:
    """Arrow converts the cells that are nothing but a number. The rest are NaN."""
    if mark == ",":
        texts = pc.replace_substring(pc.replace_substring(texts, ".", "?"), ",", ".")
    try:
        numbers = pc.cast(texts, pa.float64())
    except pa.ArrowInvalid:
        is_plain = pc.match_substring_regex(texts, r"^-?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$")
        numbers = pc.cast(pc.if_else(is_plain, texts, None), pa.float64())
    return numbers.to_numpy(zero_copy_only=False)


def _meaning(column: str, text: str, inquiry: Inquiry) -> str | None:
    keys = (text_key(column, text), text_key("", text))
    found = [inquiry.given.get(key) for key in keys] + [inquiry.remembered(key) for key in keys]
    return next(filter(None, found), None)


def _halves(text: str, mark: Mark = ".") -> list[Result]:
    read = [result(half, mark) for half in re.split("[/;&]", text)]
    return list(filter(None, read)) if all(read) else []


def can_split(text: str) -> bool:
    return len(_halves(text)) == 2


def _results(name: str, text: str, mark: Mark, inquiry: Inquiry) -> list[Result]:
    """Nothing for a missing reading, and two results for a cell that is split."""
    read = result(text, mark)
    if read and not read.unit and not read.qualifier and mark_shown(text) != "either":
        return [read]
    meaning = _meaning(name, text, inquiry)
    if meaning == SPLIT:
        if can_split(text):
            return _halves(text, mark)
        inquiry.refuse(f'"{text}" in column "{name}" is not two results with "/" between them, so it cannot be split.')
    if meaning == MISSING or (not meaning and not read and is_missing(text)):
        return []
    if meaning and not (read := result(meaning)):
        inquiry.refuse(f'"{text}" cannot mean "{meaning}". Give a number, <number, >number, ND, {MISSING} or {SPLIT}.')
    return [read or Result(math.nan, UNREAD)]


def _with_others(plain: Values, others: pd.Series, mark: Mark, inquiry: Inquiry) -> list[Values]:
    """Fill in the cells that are more than a number, reading each distinct text once."""
    codes, distinct = pd.factorize(others)
    read = [_results(plain.name, text, mark, inquiry) for text in distinct]
    first = pd.DataFrame([found[0] if found else Result(math.nan) for found in read]).assign(text=distinct)
    is_thousands = (first.unit.str.upper() == "K") & (not plain.unit and np.isfinite(plain.numbers).any())  # 1.2 K, 980
    unit = plain.unit or next(
        iter(first.unit.mask(is_thousands, "").iloc[codes][lambda units_: units_ != ""].mode()), ""
    )
    scale = first.unit.map({stated: units.factor(stated, unit) for stated in first.unit.unique()}).astype(float)
    doubtful = scale.isna() | is_thousands | _out_of_scale(first, plain.numbers, mark, inquiry, plain.name)
    first = first.assign(value=(first.value * scale).mask(doubtful), qualifier=first.qualifier.mask(doubtful, UNREAD))
    numbers = plain.numbers.copy()
    numbers[others.index] = first.value.to_numpy()[codes]
    lengths = np.array([len(found) for found in read])
    missing = others[lengths[codes] == 0]
    _count_missing(missing, inquiry)
    blanks = [text for text in missing.unique() if is_blank(text) and not _meaning(plain.name, text, inquiry)]
    failed = plain.rows[missing.index[~missing.isin(blanks)]]
    kept = np.ones(len(numbers), bool)
    kept[missing.index] = False
    is_typed = (first.qualifier != "") | ((lengths > 0) & [not result(text, mark) for text in distinct])
    typed = (
        first[["qualifier", "text"]].iloc[codes].set_axis(np.cumsum(kept)[others.index] - 1)[is_typed.to_numpy()[codes]]
    )
    found = [replace(plain, unit=unit, rows=plain.rows[kept], numbers=numbers[kept], typed=typed, failed=failed)]
    if (halved := others[lengths[codes] == 2]).size:
        inquiry.log.note(f'{counted(len(halved), "cell")} of "{plain.name}" held two results, and both were kept.')
        second = pd.DataFrame([read[code][1] for code in codes[lengths[codes] == 2]]).assign(text=halved.to_numpy())
        found.append(Values(plain.name, unit, plain.rows[halved.index], second.value.to_numpy(), second))
    return found


def _out_of_scale(read: pd.DataFrame, plain: np.ndarray, mark: Mark, inquiry: Inquiry, name: str) -> np.ndarray:
    """A 7,234 among numbers like 7.2 is more likely a slip of the hand than seven thousand, so it is left unread."""
    usual = np.abs(plain[np.isfinite(plain)])
    large = (
        ((read.value.abs() > 100 * usual.max()) & (read.qualifier == "")).to_numpy()
        if len(usual) >= max(len(plain) / 2, 3)
        else []
    )
    suspects = read.text[large] if len(large) else []
    slips = [text for text in suspects if mark_shown(text) == "either" and not _meaning(name, text, inquiry)]
    return read.text.isin(slips).to_numpy()
