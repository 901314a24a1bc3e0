"""Searching for the best setting, and mapping two levers, with the plant's verdicts, caps and prices."""

from collections.abc import Hashable, Mapping
from datetime import date
from functools import partial
from typing import Literal

import pandas as pd

from core.errors import OutfallError
from core.models.response import ResponseModel
from core.models.response_history import Settings
from core.record.table import tabulate
from core.scenarios import best, lever_map
from core.scenarios.best import Advice, Search
from core.scenarios.best_beside_balance import which_to_go_by
from core.scenarios.lever_map import LeverMap
from core.scenarios.settings import cycles_column, levers
from core.scenarios.start import At, Start
from core.store.database import now
from core.workflows.causes import effects, left_out
from core.workflows.checking import model_table
from core.workflows.data import Snapshot, per_snapshot, record
from core.workflows.responses import in_use
from core.workflows.scenarios import balance_at, savings_of
from core.workflows.tower import chemistry
from core.workflows.whatif import start_of

Goal = Literal["water", "cost"]


def can_save_water(data: Snapshot) -> bool:
    model = in_use(data).model
    return cycles_column(model, data.plant) in levers(model, data.plant)


def best_setting(
    data: Snapshot,
    goal: Goal = "cost",
    costs: Mapping[str, float] | None = None,
    confidence: float = 0.95,
    targets: bool = False,
    at: At = None,
) -> Advice:
    """The setting with the least make-up water or cost. `costs` are money a day for each unit of a lever.

    They default to the description's. With no cost at all, the smallest move that holds the limits is best.
    """
    if not 0.5 <= confidence < 1:
        raise OutfallError("The confidence must be at least 50% and under 100%.")
    if goal == "water" and not can_save_water(data):
        raise OutfallError("Saving water needs a cooling tower with its cycles as a lever. Choose the least cost.")
    priced = None if costs is None else tuple(costs.items())
    controls = tuple(left_out(data).items())
    return _best(data, in_use(data).entry.id, goal, priced, confidence, targets, at, now().date(), controls)


@per_snapshot(8)
def _best(
    data: Snapshot,
    entry_id: int,
    goal: Goal,
    priced: tuple[tuple[str, float], ...] | None,
    confidence: float,
    targets: bool,
    at: At,
    today: date,
    controls: Hashable,
) -> Advice:
    """`entry_id` and the causal `controls` are arguments only so that a change of either is a new question."""
    model, start, costs = in_use(data).model, start_of(data, at), None if priced is None else dict(priced)
    cycles = cycles_column(model, data.plant)

    def price(setting: Settings) -> float:
        if goal == "water" and cycles:
            return -float(setting[cycles])
        return -(savings_of(data, model, start.values, {**start.values, **setting}, costs).money or 0)

    limited = [name for name in model.responses if data.plant.columns[name].limits]
    search = Search(
        price,
        effects(data, outcomes=limited),
        confidence,
        targets,
        partial(_broken_cap, data, model, start),
        today,
    )
    return best.best_setting(model, data.plant, _as_measured(data), start, search)


def beside_water_balance(data: Snapshot, advice: Advice) -> str:
    """On a tower, which of the two highest cycles to go by. `advice` is for the least make-up water."""
    model = in_use(data).model
    cycles = cycles_column(model, data.plant)
    skilled = all(model.responses[check.outcome].skill.proven for check in advice.checks)
    return which_to_go_by(advice, chemistry(data).binding, data.plant, cycles, skilled=skilled) if cycles else ""


def map_of(data: Snapshot, across: str, up: str, at: At = None) -> LeverMap:
    return _map(data, in_use(data).entry.id, across, up, at, now().date())


@per_snapshot(8)
def _map(data: Snapshot, entry_id: int, across: str, up: str, at: At, today: date) -> LeverMap:
    model, start = in_use(data).model, start_of(data, at)
    cap = partial(_broken_cap, data, model, start)
    return lever_map.lever_map(model, data.plant, start, (across, up), cap, today)


def _broken_cap(data: Snapshot, model: ResponseModel, start: Start, setting: Settings) -> str | None:
    balance = balance_at(data, model, start.values, {**start.values, **setting})
    return next((f"the {one.name}" for one in (balance.caps if balance else ()) if one.state == "broken"), None)


def _as_measured(data: Snapshot) -> pd.DataFrame:
    """The checked table with the outcomes put back as measured, since a real exceedance looks like a fault.

    It also has the flows of load limits, whatever their role.
    """
    plant, table = data.plant, model_table(data)
    flows = [*plant.meaning("flow"), *(each.flow for c in plant.columns.values() for each in c.limits if each.flow)]
    extra = [name for name in dict.fromkeys(flows) if name not in table]
    if plant.step:
        measured = tabulate(record(data), plant, plant.outcomes).reindex(table.index)
    else:
        measured = tabulate(record(data), plant, list(table))  # every column, so that the rows are the same
    table = table.assign(**{name: measured[name].to_numpy() for name in plant.outcomes})
    if extra and isinstance(table.index, pd.DatetimeIndex):
        flow = tabulate(record(data), plant, extra)
        daily = flow.groupby(flow.index.normalize()).mean().reindex(table.index.normalize())
        table = table.assign(**{name: daily[name].to_numpy() for name in extra})
    return table
