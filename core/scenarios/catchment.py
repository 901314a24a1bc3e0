"""A design storm on an unsampled catchment: concentration, runoff, load, annual load and the removal needed."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from core.errors import OutfallError
from core.scenarios.catchment_model import CatchmentModel, Draws
from core.scenarios.catchment_storms import M3_PER_MM_HA, Storms

LOW, HIGH = 0.05, 0.95
RAIN_THAT_RUNS_OFF = 0.9  # the share of a year's rain that falls in storms with any runoff (the Simple Method)
OTHER_LAND = ""  # the key of the share that no column names
_NEAR = 30  # percentage points, in each land use and in the impervious share


@dataclass(frozen=True)
class Design:
    """Area in ha, depths in mm, shares in percent. `others` left out take their most usual value."""

    area: float
    impervious: float
    shares: Mapping[str, float]
    rain: float
    runoff: float | None = None  # estimated unless given
    annual_rain: float | None = None
    level: float = 0.9  # the share of such storms that stay under a design value
    others: Mapping[str, float | str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not (self.area > 0 and self.rain > 0):
            raise OutfallError("The drainage area and the storm's rain must both be above zero.")
        if not all(0 <= share <= 100 for share in (self.impervious, *self.shares.values())):
            raise OutfallError("Each share must lie between 0 and 100%.")
        if self.shares and abs((total := sum(self.shares.values())) - 100) > 0.05:
            fix = f"Add {100 - total:g}" if total < 100 else f"Take off {total - 100:g}"
            raise OutfallError(f"The land-use shares total {total:g}%, and must total 100%. {fix} percentage points.")
        if self.runoff is not None and not 0 < self.runoff <= self.rain * (1 + 1e-9):
            raise OutfallError("The runoff must be above zero and no deeper than the rain. Give a depth, not a volume.")
        if self.annual_rain is not None and self.annual_rain < self.rain:
            raise OutfallError("A year's rain cannot be less than one storm's. Check the annual rain and its unit.")


@dataclass(frozen=True)
class Spread:
    """Nine storms in ten lie between `low` and `high`."""

    median: float
    low: float
    high: float
    design: float
    mean: float

    def times(self, factor: float) -> Spread:
        return Spread(*(value * factor for value in vars(self).values()))


@dataclass(frozen=True)
class Estimate:
    """A load is concentration times m3: grams, for mg/L. A volume is in m3."""

    concentration: Spread
    volume: Spread
    load: Spread
    annual: Spread | None  # over catchments like this one; its `mean` is the estimate


def estimate(model: CatchmentModel, design: Design, outcome: str) -> Estimate:
    row = design_row(model.storms, design)
    draws = model.draws(row, outcome)
    runoff = draws.runoff[0] if design.runoff is None else np.full(len(draws.weights), design.runoff)
    volume = runoff * design.area * M3_PER_MM_HA
    spreads = (
        _spread(draws, values, design.level)
        for values in (draws.concentration[0], volume, draws.concentration[0] * volume)
    )
    return Estimate(next(spreads), next(spreads), next(spreads), _annual(model, row, design, outcome))


def load_curve(model: CatchmentModel, design: Design, outcome: str) -> pd.DataFrame:
    """The load's spread, with runoff estimated, for each depth of rain up to twice the design storm's."""
    depths = design.rain * np.arange(1, 21) / 10
    draws = model.draws(_in_storms(model.storms, design_row(model.storms, design), depths), outcome)
    loads = draws.concentration * draws.runoff * design.area * M3_PER_MM_HA
    return pd.DataFrame([vars(_spread(draws, load, design.level)) for load in loads], depths)


def removal(value: float, target: float) -> float:
    """The share that treatment must remove to bring `value` down to `target`."""
    return max(1 - target / value, 0.0)


def design_row(storms: Storms, design: Design) -> pd.DataFrame:
    if unknown := set(design.shares) - {*storms.shares, OTHER_LAND}:
        raise OutfallError(f'"{min(unknown)}" is not a land use of this plant.')
    if storms.shares and not design.shares:
        raise OutfallError("Give the land-use shares. They must total 100%.")
    basics = {storms.area: design.area, storms.impervious: design.impervious, storms.rain: design.rain}
    shares = {name: design.shares.get(name, 0) for name in storms.shares}
    return pd.DataFrame([basics | shares | usual(storms, storms.others) | dict(design.others)])


def usual(storms: Storms, names: tuple[str, ...]) -> dict[str, float | str]:
    columns = {name: storms.table[name] for name in names}
    numeric = pd.api.types.is_numeric_dtype
    return {name: float(each.median()) if numeric(each) else each.mode().iloc[0] for name, each in columns.items()}


def typical_design(storms: Storms) -> Design:
    """The sampled catchment nearest to the middle of them all, in a storm that one in ten of those sampled passes."""
    sites = storms.table.groupby(storms.site)[[storms.area, storms.impervious, *storms.shares]].median()
    sites = sites.fillna(dict.fromkeys(storms.shares, 0)).fillna(sites.median())
    make_up = sites[[storms.impervious, *storms.shares]]
    middle = sites.loc[(make_up - make_up.median()).abs().sum(axis=1).idxmin()]
    shares = {name: float(round(middle[name])) for name in storms.shares}
    if shares:
        rest = (
            OTHER_LAND if storms.has_other_land and sum(shares.values()) <= 100 else max(shares, key=shares.__getitem__)
        )
        shares[rest] = shares.get(rest, 0) + 100 - sum(shares.values())
    if min(shares.values(), default=0) < 0:
        shares = {storms.shares[0]: 100.0}
    rain = storms.table[storms.rain].quantile(0.9)
    return Design(float(sites[storms.area].median()), float(round(middle[storms.impervious])), shares, float(rain))


def outside(storms: Storms, design: Design, outcome: str) -> tuple[list[str], bool]:
    """The columns whose value lies beyond all that was sampled, and whether no sampled catchment is like this one."""
    row, table = design_row(storms, design).iloc[0], storms.table.dropna(subset=outcome)
    numbers = table[row.index].select_dtypes("number")
    slack = 0.02 * numbers.abs().min()
    values = row[numbers.columns].astype(float)
    beyond = (values < numbers.min() - slack) | (values > numbers.max() * 1.02)
    make_up = [storms.impervious, *storms.shares]
    return list(beyond.index[beyond]), bool((numbers[make_up] - values[make_up]).abs().max(axis=1).min() > _NEAR)


def _in_storms(storms: Storms, row: pd.DataFrame, depths: np.ndarray) -> pd.DataFrame:
    rows = row.iloc[np.zeros(len(depths), int)].reset_index(drop=True)
    rows[storms.rain] = depths
    return rows


def _spread(draws: Draws, values: np.ndarray, level: float) -> Spread:
    median, low, high, design = (float(draws.quantile(values, at)) for at in (0.5, LOW, HIGH, level))
    return Spread(median, low, high, design, float(np.average(values, weights=draws.weights)))


def _annual(model: CatchmentModel, row: pd.DataFrame, design: Design, outcome: str) -> Spread | None:
    """Every sampled storm is replayed on this catchment with its own errors, which gives a mean load per mm of rain.

    The median storm would understate it: a few dirty storms carry much of a year's load. The range is over the
    replays of each site's own storms.
    """
    if design.annual_rain is None:
        return None
    past = model.errors[outcome]
    draws = model.draws(_in_storms(model.storms, row, past.rain.to_numpy()), outcome, paired=True)
    sites = past.assign(load=draws.concentration * draws.runoff).groupby("site")[["load", "rain"]].mean()
    median, low, high, upper = np.quantile(sites.load / sites.rain, [0.5, LOW, HIGH, design.level], method="weibull")
    per_mm = Spread(median, low, high, upper, sites.load.sum() / sites.rain.sum())
    return per_mm.times(RAIN_THAT_RUNS_OFF * design.annual_rain * design.area * M3_PER_MM_HA)
