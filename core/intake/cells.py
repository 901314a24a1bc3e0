"""What one cell holds: a number, a qualified lab result, a missing-value text, a date or other text."""

import math
import re
import unicodedata
from functools import lru_cache
from typing import Literal, NamedTuple

from core.intake import dates
from core.intake.units import is_unit
from core.record.readings import ABOVE, BELOW, NOT_DETECTED

Kind = Literal["", "number", "date", "clock", "missing", "text"]
Mark = Literal[".", ","]

BAD_QUALITY = "#BAD_QUALITY!"  # takes the place of a cell whose quality code is not good

_BLANK = r"[-–—_./\\=]+|n/?a|n\.a\.?|nan|nat|null|\\n"
_EMPTY = rf"{_BLANK}|[-–—_.?/\\*=]+|#[^ ]*[!?]|#n/a|#nv|#-\d+|#+"
_MISSING = re.compile(
    rf"{_EMPTY}|none|missing|no (data|sample|result|value|flow|discharge)|not (sampled|tested|measured|analy[sz]ed)"
    r"|n/?[smt]|[+-]?inf(inity)?|bad( input| data| quality)?|shutdown|intf shut|calc failed|i/o timeout|comm fail"
    r"|scan off|pt created|configure|not connect(ed)?|unit down|out of serv(ice)?|invalid( data)?|err(or)?|offline"
    r"|undefined|<na>|<gated>|k\.a\.|s/d|arc off-line|\[-\d+\].*|未检测?|未测|缺测|无数据|停机|停运"
)
_NOT_DETECTED = re.compile(
    r"n\.? ?d\.?|b\.?d\.?l\.?|blq|nil|n\.n\.|no[nt][ -]?detect(ed)?|below detection( limit)?"
    r"|< ?(lod|loq|lor|m?dl|m?rl|pql|bg|ng|nwg|l[qd])|未检出|低于检出限"
)
_RESULT = re.compile(
    r"(?:(?P<below><=?|≤|less than|nd ?<)|(?P<above>>=?|≥|greater than))? ?"
    r"(?P<digits>[+-]?(?:\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?|[.,]?\d[\d.,]*))(?P<power>e[+-]?\d+)?(?P<rest>.*)",
    re.IGNORECASE,
)
_TIMES_TEN = re.compile(r"(?<=\d) ?[×xX*] ?10(?:\^([+-]?\d+)|(⁻?[⁰¹²³⁴-⁹]+))")  # as labs write counts: 2.4×10³
_WITH_LIMIT = re.compile(r"(?i)^(?:nd|bdl|blq) ?\([a-z]*[ :=<-]*([\d.,]+)\)$")  # BDL (DL: 0.5)
_PLAIN = re.compile(r"-?[0-9]{1,99}([.,][0-9]+)?")
_EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_WRITTEN_WITH = {
    mark: re.compile(rf"[+-]?(\d*|[1-9]\d{{0,2}}([{group}]\d\d)*([{group}]\d{{3}})+)([{mark}]\d*)?")
    for mark, group in (".,", ",.")
}


class Result(NamedTuple):
    value: float
    qualifier: str = ""
    unit: str = ""


def _plain(text: str) -> str:
    text = _TIMES_TEN.sub(lambda match: f"e{match[1] or match[2]}", text).replace("⁻", "-")
    return re.sub("^[−–](?=.?\\d)", "-", unicodedata.normalize("NFKC", text).strip().lstrip("'"))


def is_missing(text: str) -> bool:
    """A text that stands for no reading in a column of numbers, such as "n/a" or a historian's "Bad Input"."""
    return bool(_MISSING.fullmatch(_plain(text).casefold()))


def is_empty(text: str) -> bool:
    """A text that stands for nothing even among categories, where "None" and "Shutdown" mean something."""
    return bool(re.fullmatch(_EMPTY, _plain(text).casefold()))


def is_blank(text: str) -> bool:
    """A text that people and programs write for an empty cell. Other missing texts tell of a reading that failed."""
    return bool(re.fullmatch(f"{_BLANK}|none", _plain(text).casefold()))


def _marks(digits: str) -> list[str]:
    return [mark for mark, pattern in _WRITTEN_WITH.items() if pattern.fullmatch(re.sub("[ '’]", "", digits))]


@lru_cache(maxsize=20_000)
def mark_shown(text: str) -> str:
    """The decimal mark that a number proves; "either" for one like 1,234; "" if it shows none."""
    match = _RESULT.fullmatch(_plain(text))
    if not match or kind(text) != "number":
        return ""
    if _EITHER_WAY.fullmatch(match["digits"]) and not match["power"]:
        return "either"
    marks = [mark for mark in ".," if mark in match["digits"]] if match["power"] else _marks(match["digits"])
    return "" if len(marks) != 1 else "." if marks == ["."] else ","


def result(text: str, mark: Mark = ".") -> Result | None:
    """The number or lab result in a cell. `mark` decides only where the spelling allows both decimal marks."""
    plain = _plain(text)
    if _NOT_DETECTED.fullmatch(plain.casefold()):
        return Result(math.nan, NOT_DETECTED)
    match = _RESULT.fullmatch(_WITH_LIMIT.sub(r"<\1", plain))
    if not match or not (marks := _marks(match["digits"])):
        return None
    if match["power"] and "," in match["digits"]:
        mark = ","
    decimal = mark if mark in marks else marks[0]
    value = float(re.sub(rf"[^\d{decimal}+-]", "", match["digits"]).replace(",", ".") + (match["power"] or ""))
    qualifier, rest = BELOW if match["below"] else ABOVE if match["above"] else "", match["rest"]
    if not math.isfinite(value):
        return None
    if (
        rest in ("L", "(L)", "U", " U", " UJ") and qualifier != ABOVE
    ):  # Chinese and US labs' marks for "under this limit"
        return Result(value, BELOW)
    unit = "" if rest == " J" else rest.strip()  # J marks an estimate
    is_label = len(rest) == 1 and rest != "%"  # 1A and 2# name things
    return Result(value, qualifier, unit) if not unit or (is_unit(unit) and not is_label) else None


@lru_cache(maxsize=100_000)
def kind(text: str) -> Kind:
    if not text:
        return ""
    if _PLAIN.fullmatch(text):
        return "number"
    if len(text) > 60:
        return "text"
    if result(text):
        return "number"
    if is_missing(text):
        return "missing"
    for pattern, reordered in dates.REORDERINGS.items():
        text = re.sub(pattern, reordered, text)
    stamp = re.match(dates.STAMP, text)
    if not stamp or (stamp["clock"] and not dates.clock(stamp["clock"])):
        return "text"
    if not stamp["date"]:
        return "clock"
    days = dates.meanings(stamp["date"]).values()
    is_ratio = not stamp["clock"] and re.fullmatch(r"\d\d?\s*[/-]\s*\d\d?", text)
    return "date" if (days and not is_ratio) or dates.from_number(stamp["date"]) else "text"
