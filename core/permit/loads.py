"""Daily loads: which flow carries a column, and the factor that turns their units into the limit's."""

from core.errors import OutfallError
from core.plant import Limit, Plant
from core.text import listed
from core.units import CUBIC_METRES, GALLON, GRAMS, milligrams_per_litre, parts

_LARGE_VOLUMES = {"ml": 1e3, "mg": 1e6 * GALLON, "mgal": 1e6 * GALLON, "万m3": 1e4, "万t": 1e4}  # only in flows
_PER_DAY = {"s": 86400, "sec": 86400, "min": 1440, "h": 24, "hr": 24, "hour": 24, "d": 1, "day": 1}
LOAD_UNITS = ("kg/d", "lb/d", "g/d", "t/d")


def load_unit(limit: Limit) -> str:
    return limit.unit or LOAD_UNITS[0]


def flow_column(plant: Plant, name: str, limit: Limit) -> str:
    """The flow that the limit names, else the plant's only flow."""
    flows = [limit.flow] if limit.flow else [flow for flow in plant.meaning("flow") if flow != name]
    if len(flows) != 1:
        among = f": {listed(map(plant.label, flows), 'or')}" if flows else ""
        raise OutfallError(
            f"The daily load of {plant.label(name)} needs a flow column. Choose one in its limit{among}."
        )
    return flows[0]


def load_factor(plant: Plant, name: str, limit: Limit) -> float:
    """What concentration times flow is multiplied by: 0.001 for mg/L and m3/d in kg/d, 8.345 for MGD in lb/d."""
    flow = flow_column(plant, name, limit)
    strength = milligrams_per_litre(plant.unit(name))
    if strength is None:
        raise _unknown(plant, name, "mg/L or µg/L")
    amount, time, _ = parts(plant.unit(flow))
    time = "h" if plant.columns[flow].totaliser else time  # a totaliser is read as its growth per hour
    volumes = CUBIC_METRES | _LARGE_VOLUMES
    if amount not in volumes or time not in _PER_DAY or plant.unit(flow).strip().startswith(("mL", "mg/")):
        raise _unknown(plant, flow, "m3/d, m3/h, L/s, ML/d, MGD or gpm")
    load, per, _ = parts(load_unit(limit))
    if load not in GRAMS or _PER_DAY.get(per) != 1:
        raise OutfallError(f'A daily load cannot be in "{limit.unit}". Use {listed(LOAD_UNITS, "or")}.')
    return strength * volumes[amount] * _PER_DAY[time] / GRAMS[load]


def _unknown(plant: Plant, name: str, examples: str) -> OutfallError:
    has = f'is in "{plant.unit(name)}"' if plant.unit(name) else "has no unit"
    return OutfallError(
        f"A daily load cannot be worked out, because {plant.label(name)} {has}. "
        f"In the description, give it a unit such as {examples}."
    )
