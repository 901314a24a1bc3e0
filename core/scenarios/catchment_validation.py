"""How design-storm estimates fare at sites that played no part in them: not in the fit, nor in the intervals."""

from dataclasses import replace

import numpy as np
import pandas as pd

from core.models.folds import site_folds
from core.sampling import evenly
from core.scenarios.catchment import HIGH, LOW
from core.scenarios.catchment_model import CatchmentModel, fit, logarithm, runoff_coefficient, site_weights
from core.scenarios.catchment_storms import M3_PER_MM_HA, Storms

CONCENTRATION, VOLUME = "Concentration", "Runoff volume"
LOAD, LOAD_GIVEN = "Load, runoff estimated", "Load, runoff given"
_LEVELS = {"median": 0.5, "low": LOW, "high": HIGH, "design": 0.9}
_MOST_SCORED = 400  # storms in each fold


def held_out(storms: Storms, outcome: str) -> pd.DataFrame:
    """A row for each storm and quantity: site, measured, median, low, high, design, mean, and `naive`.

    The naive estimate is the Simple Method: the median concentration, and a runoff from the impervious share. A load
    can be scored only where the runoff was measured.
    """
    storms = replace(storms, outcomes=(outcome,))
    sampled, parts = storms.sites[storms.table[outcome] > 0], []
    for fold in site_folds(sampled, 0):
        left_out = storms.sites.isin(sampled[fold.score]).to_numpy()
        rest = storms[np.flatnonzero(~left_out)]
        if rest.runoff and rest.sites[rest.table[rest.runoff] > 0].nunique() < 2:
            rest = replace(rest, runoff=None)
        rows = evenly(np.flatnonzero(left_out & (storms.table[outcome] >= 0)), _MOST_SCORED)
        parts += _estimates(fit(rest), storms[rows], outcome)
    return pd.concat(parts, ignore_index=True).dropna(subset="measured")


def scores(estimates: pd.DataFrame) -> pd.DataFrame:
    """For each quantity, with every site weighing the same. `miss` is the typical factor between it and the truth."""

    def score(rows: pd.DataFrame) -> dict[str, float]:
        weights = site_weights(rows.site)
        measured = logarithm(rows.measured)

        def mean(values: np.ndarray | pd.Series) -> float:
            return float(np.average(values, weights=weights))

        error, naive_error = measured - logarithm(rows["median"]), measured - logarithm(rows.naive)
        return {
            "storms": len(rows),
            "sites": rows.site.nunique(),
            "miss": np.exp(mean(np.abs(error))),
            "naive_miss": np.exp(mean(np.abs(naive_error))),
            "log_r2": 1 - mean(error**2) / variance if (variance := mean((measured - mean(measured)) ** 2)) else np.nan,
            "covered": mean(rows.measured.between(rows.low * (1 - 1e-9), rows.high * (1 + 1e-9))),
            "under_design": mean(rows.measured <= rows.design * (1 + 1e-9)),
        }

    return pd.DataFrame({name: score(rows) for name, rows in estimates.groupby("quantity", sort=False)}).T


def _estimates(model: CatchmentModel, storms: Storms, outcome: str) -> list[pd.DataFrame]:
    rows, draws = storms.table, model.draws(storms.table, outcome)
    naive = np.exp(model.concentration[outcome].median)

    def figures(values: np.ndarray) -> pd.DataFrame:
        quantiles = {name: draws.quantile(values, level) for name, level in _LEVELS.items()}
        return pd.DataFrame(quantiles | {"mean": np.average(values, 1, draws.weights)}, rows.index)

    concentration = figures(draws.concentration).assign(naive=naive, measured=rows[outcome])
    found = {CONCENTRATION: concentration}
    if storms.runoff:
        per_mm = rows[storms.area] * M3_PER_MM_HA
        volume = per_mm * rows[storms.runoff].where(rows[storms.runoff] > 0)
        simple = runoff_coefficient(rows[storms.impervious].fillna(model.storms.table[storms.impervious].median()))
        depth = figures(draws.runoff).assign(naive=simple * rows[storms.rain])
        found[VOLUME] = depth.mul(per_mm, axis=0).assign(measured=volume)
        load = figures(draws.concentration * draws.runoff).assign(naive=naive * depth.naive)
        found[LOAD] = load.mul(per_mm, axis=0).assign(measured=rows[outcome] * volume)
        found[LOAD_GIVEN] = concentration.mul(volume, axis=0)
    return [part.assign(quantity=name, site=storms.sites) for name, part in found.items()]
