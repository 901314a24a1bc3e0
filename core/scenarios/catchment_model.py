"""Concentration and runoff at a catchment that was never sampled, with the errors to expect there.

Both are regressions: of the logarithm of the concentration, and of the log-odds of the share of rain that runs off.
Their errors come from leaving whole sites out, and are kept in pairs, storm by storm, so that an interval for a load
holds the error of the runoff too. Every site weighs the same, however often it was sampled.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.models.families import Inputs, Learner
from core.models.folds import site_folds
from core.sampling import evenly
from core.scenarios.catchment_storms import Storms

TRUST = np.array([0, 0.5, 1])  # the regression's share in an estimate; the rest is the median site
# How the log-odds depart from the Simple Method's in the National Stormwater Quality Database, from their quartiles.
USUAL_DEPARTURE, DEPARTURE_SPREAD = -0.73, 1.72
_SHARES = (0.001, 1.0)  # a measured share outside these counts as the nearer one; gauges can read more than the rain
_SQUEEZE = 0.98  # so that a storm that all runs off has finite log-odds, and an estimate can reach it
_MOST_ERRORS = 2000


@dataclass(frozen=True)
class Regression:
    """One quantity, on the scale on which its errors add, from the features."""

    learner: Learner | None  # None where it did no better on unseen sites than the median
    trust: float
    median: float
    errors: np.ndarray  # for each storm, from a fit without its site; NaN where it was not measured

    def predict(self, features: np.ndarray) -> np.ndarray:
        fitted = self.learner.predict(Inputs(features))[:, 0] if self.learner else np.zeros(len(features))
        return self.trust * fitted + (1 - self.trust) * self.median


@dataclass(frozen=True)
class Draws:
    """Each past storm's errors applied to each row: arrays of rows x storms, in the outcome's unit and in mm."""

    concentration: np.ndarray
    runoff: np.ndarray
    weights: np.ndarray
    sites: int

    def quantile(self, values: np.ndarray, level: float) -> np.ndarray:
        """For each row. A tail is moved outward a little, the more the fewer sites its errors come from."""
        level = float(np.clip(level + (level - 0.5) / self.sites, 0, 1))
        return np.quantile(values, level, axis=-1, weights=self.weights, method="inverted_cdf")


@dataclass(frozen=True)
class CatchmentModel:
    storms: Storms
    runoff: Regression  # of the departure from the Simple Method
    concentration: dict[str, Regression]
    errors: dict[str, pd.DataFrame]  # by outcome, a row for each past storm: site, weight, rain, concentration, runoff

    def draws(self, rows: pd.DataFrame, outcome: str, *, paired: bool = False) -> Draws:
        """With `paired`, there is a row for each of the outcome's `errors`, and it meets only its own."""
        errors, features = self.errors[outcome], _features(self.storms, rows)
        shape = (-1,) if paired else (-1, 1)
        level = self.concentration[outcome].predict(features).reshape(shape) + errors.concentration.to_numpy()
        departure = self.runoff.predict(features).reshape(shape) + errors.runoff.to_numpy()
        odds = np.exp(_simple_log_odds(self.storms, rows).reshape(shape) + departure)
        runoff = rows[self.storms.rain].to_numpy().reshape(shape) * np.minimum(odds / (1 + odds) / _SQUEEZE, 1)
        return Draws(np.exp(level), runoff, errors.weight.to_numpy(), errors.site.nunique())


def runoff_coefficient[Percent: (float, pd.Series)](impervious: Percent) -> Percent:
    """The share of the rain that runs off, by Schueler's Simple Method; `impervious` is in percent."""
    return 0.05 + 0.009 * impervious


def site_weights(sites: pd.Series) -> np.ndarray:
    return 1 / sites.groupby(sites).transform("size").to_numpy()


def logarithm(values: pd.Series) -> np.ndarray:
    """A zero counts as half the smallest value above it."""
    return np.log(values.where(values >= 0).clip(lower=values[values > 0].min() / 2)).to_numpy()


def fit(storms: Storms) -> CatchmentModel:
    table, features = storms.table, _features(storms, storms.table)
    random = np.random.default_rng(0)
    if storms.runoff:
        departure = _log_odds(table[storms.runoff] / table[storms.rain]) - _simple_log_odds(storms, table)
        runoff = _regress(features, departure, storms.sites)
    else:
        runoff = Regression(None, 0, USUAL_DEPARTURE, random.normal(0, DEPARTURE_SPREAD, len(table)))
    gauged = np.isfinite(runoff.errors)
    of_runoff = np.where(gauged, runoff.errors, random.choice(runoff.errors[gauged], len(table)))
    concentration = {name: _regress(features, logarithm(table[name]), storms.sites) for name in storms.outcomes}

    def errors(name: str) -> pd.DataFrame:
        both = {"concentration": concentration[name].errors, "runoff": of_runoff}
        known = pd.DataFrame({"site": storms.sites, "rain": table[storms.rain], **both}).dropna()
        known = known.iloc[evenly(np.arange(len(known)), _MOST_ERRORS)]
        return known.assign(weight=site_weights(known.site))

    return CatchmentModel(storms, runoff, concentration, {name: errors(name) for name in storms.outcomes})


def _log_odds(share: pd.Series) -> np.ndarray:
    held = _SQUEEZE * share.clip(*_SHARES).to_numpy()
    return np.log(held / (1 - held))


def _simple_log_odds(storms: Storms, rows: pd.DataFrame) -> np.ndarray:
    impervious = rows[storms.impervious].fillna(storms.table[storms.impervious].median())
    return _log_odds(runoff_coefficient(impervious))


def _features(storms: Storms, rows: pd.DataFrame) -> np.ndarray:
    """Held within what was sampled, so that no slope is carried beyond its evidence."""
    columns = []
    for name in (storms.area, storms.rain, storms.impervious, *storms.shares, *storms.others):
        known = storms.table[name]
        if pd.api.types.is_numeric_dtype(known):
            held = rows[name].clip(known.min(), known.max())
            columns.append(np.log(held) if name in (storms.area, storms.rain) else held)
        else:
            columns += [rows[name] == category for category in known.value_counts().index[:20]]
    return np.column_stack(columns).astype(float)


def _regress(features: np.ndarray, target: np.ndarray, sites: pd.Series) -> Regression:
    known = np.flatnonzero(np.isfinite(target))
    x, y, sites = features[known], target[known], sites.iloc[known]
    weights = site_weights(sites)

    def median(rows: np.ndarray | slice) -> float:
        return float(np.quantile(y[rows], 0.5, weights=weights[rows], method="inverted_cdf"))

    errors = np.full((len(TRUST), len(target)), np.nan)
    for fitted, scored in ((~fold.score, fold.score) for fold in site_folds(sites, 0)):
        line = Learner("linear").fit(Inputs(x[fitted]), y[fitted, None]).predict(Inputs(x[scored]))[:, 0]
        errors[:, known[scored]] = y[scored] - np.outer(TRUST, line) - (1 - TRUST[:, None]) * median(fitted)
    best = int(np.argmin(np.abs(errors[:, known]) @ weights))
    learner = Learner("linear").fit(Inputs(x), y[:, None]) if TRUST[best] else None
    return Regression(learner, float(TRUST[best]), median(slice(None)), errors[best])
