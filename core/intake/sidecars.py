"""Columns that say something about another column's cells: quality codes, qualifiers and units."""

import re
from collections.abc import Collection
from dataclasses import replace

import pandas as pd

from core.intake import headings
from core.intake.cells import BAD_QUALITY, kind
from core.intake.headings import Words, fold
from core.intake.inquiry import Inquiry
from core.intake.sheet import filled
from core.intake.table import Table
from core.intake.units import is_unit
from core.text import counted, listed

# "Pass" and "Fail" are not among these: they may judge a result against its limit, and an exceedance must be kept.
_GOOD = Words(r"good.*|ok|valid|normal|(unacked )?alarm|gut|好|有效|正常|超标")
_NOT_GOOD = Words(
    r"bad.*|uncertain.*|invalid|questionable|doubtful|suspect|fault|stale|down|disabled|schlecht|坏|无效|故障|校准|维护"
)
_SIGNS = dict.fromkeys(("<", "<=", "≤", "＜", "u", "uj", "nd", "bdl", "lt", "notdetected", "l"), "<")
_SIGNS |= dict.fromkeys((">", ">=", "≥", "＞", "gt"), ">")
_OPC_GOOD = 192
# China's online monitors (HJ 212) mark each value: normal, over the range or limit, typed in; and the kinds of outage.
_MARKS_GOOD, _MARKS_NOT_GOOD = {"N", "T", "O", "S"}, {"F", "M", "C", "D", "B"}
_YES, _NO = ("true", "y", "yes", "1"), ("false", "n", "no", "0")
# Columns that say yes or no, and what each of those amounts to.
_ASSERTIONS = {
    Words(r"(is )?good"): ("quality", "Good", "Bad"),
    Words(r"(is )?questionable"): ("quality", "Questionable", "Good"),
    Words(r"detect(ed)?( flag)?"): ("qualifier", "=", "<"),
}


def _asserted(table: Table, place: int) -> tuple[str, pd.Series] | None:
    """The role of a column that says yes or no, and its cells as the usual codes."""
    for words, (role, yes, no) in _ASSERTIONS.items():
        if words.names(table.names[place]) and table.mostly(place, lambda text: fold(text) in _YES + _NO):
            meant = dict.fromkeys(_YES, yes) | dict.fromkeys(_NO, no)
            return role, table.body[place].str.lower().map(meant).fillna("").astype("str")
    return None


def _are_monitor_marks(name: str, codes: Collection[str]) -> bool:
    is_named = re.search(r"(?i)(标记|标识|状态|flag)\)?$", name)
    return bool(is_named) and "N" in codes and set(codes) <= _MARKS_GOOD | _MARKS_NOT_GOOD


def _role(table: Table, place: int, *, is_long: bool) -> str | None:
    name, texts = table.names[place], set(table.samples[place]) or set(table.body[place].unique()) - {""}
    last_words = [name, " ".join(headings.words(name).split()[-1:])]
    owner = fold(" ".join(headings.words(name).split()[:-1]))  # "Pump status" is about a pump, not about a column
    is_owned = owner in ("", *(fold(headings.words(other)) for other in table.names.values()))

    def called(words: Words) -> bool:
        return any(map(words.names, last_words))

    if "limit" in headings.words(name).split()[:1]:
        return None  # it is about a permit's limit, and not about the result
    if _are_monitor_marks(name, texts) or re.fullmatch(r"Sts_\d+", name):  # the latter is FactoryTalk's
        return "quality"
    if table.kinds[place] == "number" and not all(fold(text) in _SIGNS for text in texts):
        are_codes = all(text.isdecimal() for text in texts) and len(texts) <= 12
        is_status = is_long and (called(headings.STATUS) or called(headings.QUALIFIER))
        is_opc = str(_OPC_GOOD) in texts and (called(headings.QUALITY) or called(headings.STATUS))
        is_quality = is_opc or (called(headings.QUALITY) and (is_owned or headings.QUALITY.names(name)))
        return "quality" if are_codes and (is_quality or is_status) else None
    if called(headings.UNIT) and (
        is_long or 2 * sum(is_unit(text) or kind(text) == "missing" for text in texts) > len(texts)
    ):
        return "unit"
    has_signs = any(fold(text) in _SIGNS for text in texts)
    if texts and all(fold(text) in _SIGNS or text == "=" for text in texts) and any(not t.isalpha() for t in texts):
        return "qualifier"
    if called(headings.QUALIFIER) and all(len(text) <= 3 or fold(text) in _SIGNS for text in texts):
        return "qualifier" if has_signs or not name.casefold().startswith("operator") else None
    judged = [_GOOD.names(text) or _NOT_GOOD.names(text) for text in texts]
    if is_long:
        is_status = called(headings.STATUS) and len(texts) <= 8 and max(map(len, texts), default=0) <= 20
        return "quality" if texts and (all(judged) or called(headings.QUALITY) or is_status) else None
    is_status = called(headings.STATUS) and all(judged) and is_owned
    return "quality" if any(judged) and (called(headings.QUALITY) or is_status) else None


def apply_sidecars(table: Table, value: int | None, inquiry: Inquiry) -> tuple[Table, pd.Series | None]:
    """The table without such columns, and with what they say written into the cells that they are about.

    `value` is the one column of results in a long table; its unit for each row is returned too.
    """
    roles = {at: role for at in table.names if at != value and (role := _role(table, at, is_long=value is not None))}
    asserted = {at: found for at in table.names if (found := _asserted(table, at))}
    roles |= {at: role for at, (role, _) in asserted.items()}
    numbers = [value] if value is not None else [at for at in table.holding("number") if at not in roles]
    if not roles or not numbers:
        return table, None
    body, units = table.body.copy(deep=False), None
    for place, (_, codes) in asserted.items():
        body[place] = codes
    qualities = [place for place, role in roles.items() if role == "quality" and place not in asserted]
    if value is not None and len(qualities) > 1:  # OPC's codes need no question
        qualities = [max(qualities, key=lambda place: str(_OPC_GOOD) in table.samples[place])]
    for place, role in roles.items():
        about = _subjects(table, place, numbers, roles)
        if role == "quality" and place in (*qualities, *asserted):
            bad = ~body[place].isin(["", *_good_codes(table, place, body[place], inquiry)])
            shown = [f'{table.name(place)} "{code}"' for code in table.body[place][bad].unique()]
            inquiry.log.skip(filled(body.loc[bad, about].replace(BAD_QUALITY, "")), "whose quality is not good", shown)
            body[about] = body[about].mask(bad, BAD_QUALITY, axis=0)
        elif role == "qualifier":
            body[about[-1]] = _qualified(body[about[-1]], body[place], table, inquiry)
        elif role == "unit" and value is not None:
            units = body[place] if units is None or place == value + 1 else units
        elif role == "unit":
            stated = body[place].where(body[place].map(is_unit), "")
            for at in about:
                body[at] = body[at].mask(body[at].str.contains(r"\d$"), (body[at] + " " + stated).str.strip())
    return replace(table, body=body).only([place for place in table.names if place not in roles]), units


def _subjects(table: Table, place: int, numbers: list[int], roles: dict[int, str]) -> list[int]:
    """The column that one names, else its neighbour. A lone quality code or leading unit is about all of them."""
    named = [at for at in numbers if table.names[at] and fold(table.names[place]).startswith(fold(table.names[at]))]
    if named:
        return [max(named, key=lambda at: (len(table.names[at]), -abs(at - place + 0.5)))]
    alike = [at for at, role in roles.items() if role == roles[place]]
    if len(alike) == 1 and (roles[place] == "quality" or (roles[place] == "unit" and place < numbers[0])):
        return numbers
    before, after = [at for at in numbers if at < place], [at for at in numbers if at > place]
    leads = alike[0] < numbers[0] or (
        not table.names[place] and alike[-1] < numbers[-1] and roles[place] == "qualifier"
    )
    return (after[:1] if leads else before[-1:]) or numbers[-1:]


def _good_codes(table: Table, place: int, cells: pd.Series, inquiry: Inquiry) -> list[str]:
    """Good is 192 and up in OPC, 1 in WinCC and 0 in Wonderware, so other numbers settle nothing."""
    counts = cells.value_counts().drop("", errors="ignore")
    codes, name = counts.index.tolist(), table.name(place)
    blank = int((cells == "").sum())
    if all(_GOOD.names(code) or _NOT_GOOD.names(code) for code in codes):
        return [code for code in codes if _GOOD.names(code)]
    if _are_monitor_marks(name, codes):
        return [code for code in codes if code in _MARKS_GOOD]
    if answered := inquiry.answer("good"):
        good = [code.strip() for code in answered.split(",")]
        return codes if answered == "all" else _opc_good(codes) if good == [str(_OPC_GOOD)] else good
    if str(_OPC_GOOD) in codes:
        inquiry.settled["good"] = str(_OPC_GOOD)
        return _opc_good(codes)
    if fold(name) == "validity" and "varname" in map(fold, table.names.values()):
        return ["1"]
    if len(codes) == 1 and not blank:
        inquiry.log.note(f'Every reading has the code {codes[0]} in column "{name}", which was taken to be good.')
        return codes
    options = {code: f"{code}, in {counted(count, 'row')}" for code, count in counts.head(8).items()}
    options |= ({"blank": f"No code, in {counted(blank, 'row')}"} if blank else {}) | {"all": "Keep every row"}
    text = f'column "{name}" holds the codes {listed(codes[:8])}, and systems differ. Which one marks a good reading?'
    return [inquiry.ask("good", text, options)]


def _opc_good(codes: list[str]) -> list[str]:
    """The two highest bits of the lowest byte say that a value is good; the others only add detail."""
    return [code for code in codes if code.isdecimal() and int(code) & _OPC_GOOD == _OPC_GOOD]


def _qualified(cells: pd.Series, flags: pd.Series, table: Table, inquiry: Inquiry) -> pd.Series:
    """Results as a lab would write them in one cell. A rejected result becomes text, for a person to rule on."""
    signs = flags.map({flag: _SIGNS.get(fold(flag), "") for flag in flags.unique()}).astype("str")
    is_number = cells.str.contains(r"^[-+.,\d]")
    cells = cells.mask(is_number, signs + cells).mask((cells == "") & (signs == "<"), "ND")
    rejected = is_number & (flags.str.upper() == "R")
    others = flags[is_number & (signs == "") & ~rejected & ~flags.isin(["", "="])]
    if len(others):
        shown = listed(f'"{flag}"' for flag in others.unique()[:5])
        inquiry.log.note(f"{len(others):,} results flagged {shown} by the lab were read as plain numbers.")
    return with_limits(cells.mask(rejected, cells + " R"), table)


def with_limits(cells: pd.Series, table: Table) -> pd.Series:
    """A bare "ND" takes the detection limit that its row states."""
    place = next((at for at in table.holding("number") if headings.DETECTION_LIMIT.names(table.names[at])), None)
    if place is None:
        return cells
    limits = table.body[place]
    bare = [text for text in cells[~cells.str.contains(r"\d")].unique() if kind(text) == "number"]
    return cells.mask(cells.isin(bare) & limits.str.contains(r"^[\d.,]+$"), "<" + limits)
