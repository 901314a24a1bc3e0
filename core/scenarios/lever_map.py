"""Two columns moved together: each outcome over a grid of settings, and where all the limits hold."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from itertools import product

import numpy as np
import pandas as pd

from core.models.response import ResponseModel
from core.models.response_history import Settings, hold
from core.plant import Plant
from core.scenarios.answers import broken_own_limit, held_at, limits_in_force, refit_shifts
from core.scenarios.chance import CLOSE, chance_of_breaking
from core.scenarios.start import Start
from core.scenarios.support import NEAR, alternatives, in_use_together, squared_gaps

_SIDE = 31


@dataclass(frozen=True)
class LeverMap:
    """Grids are [y, x]."""

    across: str
    up: str
    x: np.ndarray
    y: np.ndarray
    outcomes: dict[str, np.ndarray]
    chance: np.ndarray | None  # of breaking the likeliest permit limit, if any, from the start or a typical day
    open: np.ndarray  # where the plant has run nearby, and the setting itself breaks no cap or limit
    past: pd.DataFrame  # its operating points


def lever_map(
    model: ResponseModel,
    plant: Plant,
    start: Start,
    columns: tuple[str, str],
    cap: Callable[[Settings], str | None],
    today: date,
) -> LeverMap:
    """`cap` names a tower's cap that a setting breaks, if any."""
    (across, up), (x, y) = columns, (np.linspace(*model.ranges[name], _SIDE) for name in columns)
    settings: list[Settings] = [{up: b, across: a} for b, a in product(y, x)]
    allowed = np.array([not (cap(one) or broken_own_limit(plant, one, today)) for one in settings])
    for pair in alternatives(model, plant):
        allowed &= [not in_use_together(pair, {**start.values, **one}) for one in settings]
    held = held_at(model, plant, start, settings)
    then, usually = (hold(each.repeat(_SIDE**2, axis=0), model.layout, held) for each in (start.history, model.typical))
    outcomes, chances = {}, []
    for name, response in model.responses.items():
        fitted = response.fitted(then)
        outcomes[name] = response.recipe.scale.back(fitted).reshape(_SIDE, _SIDE)
        limits = [limit for limit in limits_in_force(plant, name, today) if limit.kind == "permit"]
        if not limits:
            continue
        doubt = np.linalg.norm(refit_shifts(response, model.layout, held), axis=0)
        for limit, each in product(limits, (fitted, response.fitted(usually))):
            chance = chance_of_breaking(response, limit, each, doubt)
            chances += [chance] if chance[0] is not None else []
    gaps_x, gaps_y = (np.array([squared_gaps(model, {n: v})[n] for v in axis]) for n, axis in ((across, x), (up, y)))
    seen = np.array([(gaps_x + row).min(axis=1) for row in gaps_y]) <= 2 * NEAR**2
    worst = np.max(np.array(chances, float), axis=0).reshape(_SIDE, _SIDE) if chances else None
    return LeverMap(
        across, up, x, y, outcomes, worst, seen & allowed.reshape(_SIDE, _SIDE), model.experience[[across, up]]
    )


def map_text(found: LeverMap, plant: Plant, start: Settings) -> str:
    both = f"{plant.label(found.across)} and {plant.label(found.up)}"
    if found.chance is None:
        return (
            f"The lines show where the outcome settles as {both} move together. "
            "Trust them only in the shaded region, where the plant has run. No permit limit is drawn."
        )
    safe = (found.chance < CLOSE) & found.open
    if not safe.any():
        return f"No mix of {both} that the plant has run near is safely inside all limits."
    here = np.abs(found.y - start[found.up]).argmin(), np.abs(found.x - start[found.across]).argmin()
    return (
        "The green region is inside all limits while the incoming conditions stay steady; Best setting allows for "
        f"their swings. The starting point lies {'inside' if safe[here] else 'outside'} it."
    )
