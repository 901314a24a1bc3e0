"""Recognising a unit, and converting between units of concentration."""

import re
import unicodedata

from core.units import milligrams_per_litre, parts

_ATOM = (
    r"[nμumkc]?g|[μumkc]?l|[μumck]?m[23]?|[μum]s|[mk]?[avw]h?|[mk]?pa|m?bar|psi[ag]?|[mμu]?(mol|eq)|[mk]?gal|lbs?|t|ft[23]?"
    r"|in|s|sec|min|h|hrs?|d|days?|ohm|ω|mpn|cfu|col|#|100 ?ml|nm3|ha|ac|acres?|1|个|吨"
    r"|met(er|re)s?|inch(es)?|feet|gallons|pounds"
    r"|volts?|amps?|seconds?|hours?"
)
_WHOLE = (
    r"%( ?\w+)?|‰|°[cf]?|º[cf]|deg(rees?)? ?[cf]?|celsius|percent|[cfk]|pp[mbt]v?|[nf][tn]u"
    r"|psu|s\.?u\.?|(ph|std\.?) units?|mgd|mld|gp[mdh]"
    r"|s?cf[msd]|rpm|hz|[μum]mhos?/cm|°d?h|倍|度|无量纲"
)
_UNIT = re.compile(rf"(?:{_WHOLE}|(?:{_ATOM})(?: ?[a-z0-9]{{1,5}}(?=/))?(?: ?[/*·.-] ?(?:{_ATOM}))*)(?: as \w+)?")


def _plain(unit: str) -> str:
    return unicodedata.normalize("NFKC", unit).casefold().strip("()[] ").replace("^", "").replace("∕", "/")


def is_unit(text: str) -> bool:
    return bool(_UNIT.fullmatch(_plain(text))) and not _plain(text).isdigit()


def split_unit(heading: str) -> tuple[str, str]:
    """("TP", "mg/L") from "TP (mg/L)", "TP [mg/L]" or "TP, mg/L"; the heading and "" if it states no unit."""
    match = re.fullmatch(r"(.+?)\s*(?:[(（]([^()]+)[)）]|\[([^\[\]]+)\]|, (.+))", heading)
    unit = match and (match[2] or match[3] or match[4]).strip()
    return (match[1], unit) if match and unit and (match[3] or is_unit(unit)) else (heading, "")


def factor(unit: str, wanted: str) -> float | None:
    """What turns a value in `unit` into one in `wanted`; None if that is not known. No unit fits any other."""
    have, want = (_plain(text).replace(" ", "").replace("u", "μ") for text in (unit, wanted))
    if not have or not want or have == want:
        return 1.0
    size, other = milligrams_per_litre(unit), milligrams_per_litre(wanted)
    is_alike = parts(unit)[2] == parts(wanted)[2]  # mg/L as P is not mg/L as PO4
    return float(f"{size / other:.12g}") if size and other and is_alike else None
