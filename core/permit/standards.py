"""Published standards, as starting points that a user edits to match the permit. Values are in mg/L."""

from dataclasses import dataclass

from core.plant import Basis, Limit
from core.units import milligrams_per_litre

_PH = ("pH", Limit(min=6, max=9))


@dataclass(frozen=True)
class Standard:
    limits: tuple[tuple[str, Limit], ...]  # by the standard's own name for what is limited
    note: str = ""


def _maxima(of: Basis, values: dict[str, float]) -> tuple[tuple[str, Limit], ...]:
    return tuple((name, Limit(max=value, of=of)) for name, value in values.items())


def _daily(values: dict[str, float], note: str = "") -> Standard:
    return Standard((*_maxima("daily mean", values), _PH), note)


STANDARDS = {
    "GB 8978-1996 table 4, class 1": _daily(
        {"COD": 100, "BOD5": 20, "SS": 70, "NH3-N": 15, "TP": 0.5}, "For other dischargers. TP is phosphate as P."
    ),
    "GB 8978-1996 table 4, class 2": _daily(
        {"COD": 150, "BOD5": 30, "SS": 150, "NH3-N": 25, "TP": 1.0}, "For other dischargers. TP is phosphate as P."
    ),
    "GB 8978-1996 table 4, class 3": _daily({"COD": 500, "BOD5": 300, "SS": 400}, "For other dischargers."),
    "GB 18918-2002 1A, unamended": _daily(
        {"COD": 50, "BOD5": 10, "SS": 10, "NH3-N": 5, "TN": 15, "TP": 0.5},
        "NH3-N may reach 8 mg/L when the water is at 12 °C or below.",
    ),
    "GB 18918-2002 1B, unamended": _daily(
        {"COD": 60, "BOD5": 20, "SS": 20, "NH3-N": 8, "TN": 20, "TP": 1},
        "NH3-N may reach 15 mg/L when the water is at 12 °C or below.",
    ),
    "US 40 CFR 133.102": Standard(
        (*_maxima("monthly mean", {"BOD5": 30, "SS": 30}), *_maxima("weekly mean", {"BOD5": 45, "SS": 45}), _PH),
        "Its 30-day and 7-day means are judged here by calendar month, and by week from Monday to Sunday.",
    ),
}


def in_unit(limit: Limit, unit: str) -> Limit | None:
    """A standard's maximum in a column's own unit, or None if that is no concentration."""
    size = milligrams_per_litre(unit)
    return Limit(max=float(f"{limit.max / size:.10g}"), of=limit.of) if size and limit.max else None
