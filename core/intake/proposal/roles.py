"""The kind of plant, and each column's role in it."""

from collections.abc import Mapping

import numpy as np

from core.intake.proposal.draft import Draft
from core.intake.proposal.names import says
from core.intake.proposal.timing import length
from core.intake.proposal.vocabulary import SITE, TOWER
from core.plant import FEWEST_RESULTS, Kind, Role
from core.quality.series import DAY

_MOST_CATEGORIES = 12


def plant_kind(drafts: Mapping[str, Draft]) -> Kind:
    found = {one.name.what for one in drafts.values()}
    if found & {"impervious", "land use"} or {"area", "runoff"} <= found or ("runoff" in found and site_column(drafts)):
        return "catchment"
    scaling = len(found & {"hardness", "calcium", "silica"}) >= 2 and not found & {"BOD", "COD", "ammonia"}
    named = any(says(one.name.words, TOWER) for one in drafts.values())
    return "tower" if scaling or named or ("cycles" in found and "BOD" not in found) else "treatment"


def site_column(drafts: Mapping[str, Draft]) -> str | None:
    """Of the columns named like a site, and not like a quantity, the one that tells the most sites apart."""
    named = {
        name: max(one.readings.text.nunique(), one.readings.value.nunique())
        for name, one in drafts.items()
        if says(one.name.words, SITE) and one.name.group in (None, "bookkeeping")
    }
    return max(named, key=named.__getitem__, default=None)


def is_empty(one: Draft) -> bool:
    """Nothing to learn from: bookkeeping, a constant, a row counter or free text."""
    if one.keys.get("category"):
        kinds = one.readings.text.nunique()
        return one.name.group == "bookkeeping" or not 1 < kinds <= min(_MOST_CATEGORIES, len(one.readings) / 3)
    steps = np.diff(one.series.value)
    unvarying = len(steps) >= 5 and (not steps.any() or (one.name.quantity is None and (steps == 1).all()))
    return one.name.group == "bookkeeping" or (
        unvarying and one.name.group != "setting" and len(steps) + 1 == len(one.readings)
    )


def outcomes(drafts: Mapping[str, Draft], kind: Kind) -> list[str]:
    """Pollutants at the outlet; failing those, the nearest thing that the plant measures."""
    rows = max((len(one.readings) for one in drafts.values()), default=0)
    free = {
        name: one
        for name, one in drafts.items()
        if not one.role and not one.keys.get("category") and _results(one) >= min(FEWEST_RESULTS, rows / 2)
    }
    pollutants = [name for name, one in free.items() if one.name.group == "pollutant"]
    salts = [name for name, one in free.items() if one.name.group == "quality" and one.name.what != "pH"]
    unknown = [name for name, one in free.items() if one.name.group in (None, "quality")]
    if kind == "catchment":
        return pollutants + [name for name in salts if free[name].name.what in ("TDS", "zinc", "copper")]
    if kind == "tower":
        pollutants += [name for name in salts if free[name].name.what in ("conductivity", "chloride", "silica")]
    for names, place in (
        (pollutants, "outlet"),
        (pollutants, None),
        (unknown, "outlet"),
        (pollutants, "inside"),
        (salts, None),
    ):
        if chosen := [name for name in names if free[name].place == place]:
            return _furthest_on(chosen, free) if place == "inside" else chosen
    return []


def _furthest_on(names: list[str], drafts: Mapping[str, Draft]) -> list[str]:
    """Of each quantity the last column, since files list a basin's zones in the order of flow."""
    return list({drafts[name].name.what: name for name in names}.values())


def other_role(one: Draft, kind: Kind) -> Role:
    if one.name.group == "setting" and not one.keys.get("category"):
        return "lever"
    if kind == "tower" and one.name.what == "pH":
        return "state" if one.place == "outlet" else "lever"
    if one.place == "inlet" or one.keys.get("category"):
        return "input"
    if one.place or one.name.group == "process" or (one.name.group in ("pollutant", "quality") and kind != "treatment"):
        return "state"
    return "input"


def _results(one: Draft) -> int:
    zeros = (one.series.value == 0).sum() if one.keys.get("zero") == "missing" else 0
    return len(one.readings) - int(zeros)


def too_sparse(one: Draft, step: str | None, rows: int) -> bool:
    """Too few results for models with `rows` rows. Beside online analysers, only frequent lab inputs are kept."""
    results = _results(one)
    if one.keys.get("blank") == "zero" or one.role == "lever":
        return False
    if step and length(step) < DAY and one.series.spacing > 6 * length(step) and not one.keys.get("category"):
        return one.role != "input" or results < max(FEWEST_RESULTS, rows * (length(step) / DAY) / 3)
    return results < min(FEWEST_RESULTS, rows / 2) or (one.role != "outcome" and results < rows / 10)
