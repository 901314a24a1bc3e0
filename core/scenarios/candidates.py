"""The settings that a search tries, which levers it may move, and what was really measured near a setting."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from core.models.response import ResponseModel
from core.models.response_history import Setting, Settings
from core.plant import Plant
from core.sampling import evenly
from core.scenarios.settings import levers, round_step
from core.scenarios.support import near
from core.text import listed

_ALONG = {0: 0, 1: 40, 2: 20, 3: 7}  # values tried along each lever, by the number of levers
_PAST_SETTINGS = 400


@dataclass(frozen=True)
class Nearby:
    """The results of one outcome that were measured with the levers near a setting."""

    results: pd.Series
    spells: int  # separate runs of such results
    longest: pd.Timedelta | None  # of those runs; None without dates


def fixed_levers(model: ResponseModel, plant: Plant, verdicts: pd.DataFrame) -> dict[str, str]:
    """The levers that must stay where they are, and why. `verdicts` are the causal ones for the limited outcomes."""
    driven = verdicts[verdicts.feedback & (verdicts.verdict == "cannot tell")]
    fixed = {}
    for name in levers(model, plant):
        if outcomes := listed(map(plant.label, driven.outcome[driven.column.isin([name, *plant.tied(name)])])):
            fixed[name] = f"it may be moved in answer to {outcomes}, so the record cannot tell what it does"
        elif name in model.layout.levels:
            fixed[name] = "it is a category; try its other choices as scenarios"
    return fixed


def candidates(model: ResponseModel, present: Settings, moving: list[str]) -> list[Settings]:
    """The present setting first. Then a grid of round values, or for many levers single moves and past settings."""
    if is_gridded(moving):
        axes = [_values(model, present, name, _ALONG[len(moving)]) for name in moving]
        return [{**present, **dict(zip(moving, values, strict=True))} for values in product(*axes)]
    past = model.experience[moving].iloc[evenly(np.arange(len(model.experience)), _PAST_SETTINGS)]
    tried = [{**present, **one} for one in past.drop_duplicates().to_dict("records")]
    return [*single_moves(model, present, moving, present), *tried]


def is_gridded(moving: list[str]) -> bool:
    """Whether the levers are few enough for every mix of their values to be tried."""
    return len(moving) in _ALONG


def single_moves(model: ResponseModel, present: Settings, moving: list[str], best: Settings) -> list[Settings]:
    """The present setting, the best so far, and the best with each lever in turn put back or moved."""
    moves = [{**best, name: value} for name in moving for value in _values(model, present, name, _ALONG[2])]
    return [present, best, *moves]


def _values(model: ResponseModel, present: Settings, name: str, about: int) -> list[Setting]:
    low, high = model.ranges[name]
    step = round_step((high - low) / about)
    return [present[name], *(np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step).round(10).tolist()]


def nearby(model: ResponseModel, outcome: str, setting: Settings) -> Nearby:
    """A spell ends where the plant leaves the setting for more than a day and more than two results."""
    measured = model.experience[outcome].notna().to_numpy()
    results = model.experience[outcome][measured]
    places = np.flatnonzero(near(model, setting)[measured])
    results = results.iloc[places]
    if results.empty:
        return Nearby(results, 0, None)
    apart = np.diff(places) > 3
    if not isinstance(results.index, pd.DatetimeIndex):
        return Nearby(results, int(apart.sum()) + 1, None)
    times = results.index.to_numpy()
    ends = np.flatnonzero(apart & (np.diff(times) > np.timedelta64(1, "D")))
    lengths = times[np.r_[ends, -1]] - times[np.r_[0, ends + 1]]
    return Nearby(results, len(lengths), pd.Timedelta(lengths.max()))
