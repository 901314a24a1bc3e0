"""Setting, changing and removing limits."""

from collections.abc import Sequence
from datetime import date

import msgspec
import pandas as pd

from core.errors import OutfallError
from core.permit.figures import period_figures
from core.permit.loads import flow_column, load_factor
from core.permit.periods import Term
from core.permit.wording import limit_text
from core.plant import Limit, Plant
from core.store.database import Store
from core.workflows.actors import Actor
from core.workflows.data import Snapshot, record
from core.workflows.permit import recent_start
from core.workflows.plants import PlantEntry, redescribe

Placed = tuple[str, Limit]  # a limit and its column


def change_limits(
    store: Store, actor: Actor, seen: PlantEntry, add: Sequence[Placed] = (), remove: Sequence[Placed] = ()
) -> PlantEntry:
    """Remove and add limits in one change, unless someone has changed the plant since `seen` was read."""
    actor.require("engineer")
    plant = seen.value.description
    for name, limit in remove:
        plant = plant.with_column(name, limits=[other for other in plant.columns[name].limits if other != limit])
    for name, limit in add:
        plant = _with_limit(plant, name, limit)
    with store.change(actor.name) as change:
        return redescribe(change, seen, plant, confirmed=seen.value.confirmed)


def renew_limit(store: Store, actor: Actor, seen: PlantEntry, old: Term, new: Limit) -> PlantEntry:
    """Add a limit's successor. Earlier periods keep the old one."""
    actor.require("engineer")
    if (new.start or date.min) <= old.first:
        raise OutfallError("Give the day on which the new value starts, after the old one began.")
    return change_limits(store, actor, seen, [(old.column, new)])


def _with_limit(plant: Plant, name: str, limit: Limit) -> Plant:
    if name not in plant.columns:
        raise OutfallError(f'This plant has no column "{name}".')
    for other in plant.columns[name].limits:
        if (other.of, other.kind, other.start) == (limit.of, limit.kind, limit.start):
            raise OutfallError(
                f"{plant.label(name)} already has such a {other.noun}: {limit_text(plant, name, other)}. "
                "Change that one, or give the new one a start date."
            )
    if limit.of == "daily load":
        limit = msgspec.structs.replace(limit, flow=flow_column(plant, name, limit))
    plant = plant.with_column(name, limits=[*plant.columns[name].limits, limit])
    if limit.of == "daily load":
        load_factor(plant, name, limit)
    return plant


def unpredicted(plant: Plant) -> list[str]:
    """The limited columns that levers may move but that are not outcomes: they are judged, and never foreseen."""
    return [name for name in plant.named("state", "ignore") if plant.columns[name].limits]


def predict_too(store: Store, actor: Actor, seen: PlantEntry, name: str) -> PlantEntry:
    """Make a limited column an outcome."""
    actor.require("engineer")
    plant = seen.value.description.with_column(name, role="outcome")
    with store.change(actor.name) as change:
        return redescribe(change, seen, plant, confirmed=seen.value.confirmed)


def rival_columns(plant: Plant, name: str) -> list[str]:
    """The lab column and its analysers, if `name` is one of them: a permit is judged on only one."""
    lab = plant.columns[name].reference or name
    analysers = [other for other, column in plant.columns.items() if column.reference == lab]
    return [lab, *analysers] if analysers else []


def last_shared_month(data: Snapshot, names: Sequence[str]) -> tuple[date, dict[str, float]] | None:
    """The columns' monthly means in the last month that they all have, to show what the choice means."""
    recent = record(data, recent_start(data))
    if data.last is None or any(name not in recent for name in names):
        return None
    series = {name: recent[name].set_index("time")[["number"]] for name in names}
    means = pd.DataFrame({name: period_figures(rows, "monthly mean").number for name, rows in series.items()}).dropna()
    return (means.index[-1].date(), means.iloc[-1].to_dict()) if len(means) else None
