"""The sizes of units of mass, volume and concentration."""

import re
import unicodedata

GALLON = 0.003785411784  # m3, US
GRAMS = {"ng": 1e-9, "ug": 1e-6, "mg": 1e-3, "g": 1.0, "kg": 1e3, "t": 1e6, "lb": 453.59237, "lbs": 453.59237}
CUBIC_METRES = {"l": 1e-3, "m3": 1.0, "t": 1.0, "kl": 1.0, "gal": GALLON, "ft3": 0.028316846592}
_SHORT = {
    "ppm": "mg/l", "ppb": "ug/l", "mgd": "mgal/d", "mld": "ml/d", "gpm": "gal/min", "gph": "gal/h", "gpd": "gal/d",
    "cfs": "ft3/s", "lps": "l/s",
}  # fmt: skip


def parts(unit: str) -> tuple[str, str, str]:
    """Top and bottom of a unit, and what it is a mass of: 'mg P/L' and 'mg/L as P' both give mg, l and p."""
    first, _, rest = unicodedata.normalize("NFKC", unit).casefold().strip("()[] ").partition(" ")
    text = f"{_SHORT.get(first, first)} {rest}".replace("μ", "u").replace("^", "").replace("∕", "/")
    top, bottom = (re.findall(r"[^\s\-()]+", side) or [""] for side in text.partition("/")[::2])
    return top[0], bottom[0], " ".join(word for word in (*top[1:], *bottom[1:]) if word != "as")


def milligrams_per_litre(unit: str) -> float | None:
    """How many mg/L, which is g/m3, one of `unit` is; None if it is no known concentration."""
    mass, volume, _ = parts(unit)
    return GRAMS[mass] / CUBIC_METRES[volume] if mass in GRAMS and volume in CUBIC_METRES else None
