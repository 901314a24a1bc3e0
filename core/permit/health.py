"""Whether the model in service still does its job: its recent errors, its intervals, and drift in its inputs."""

import numpy as np
import pandas as pd

from core.plant import Plant, duration
from core.text import ahead_text, listed, percent

FEWEST_RESULTS = 20
_WORST_RATIO = 1.1  # of the model's error to the naive rule's
_LEAST_COVERAGE = 0.8  # by 90% intervals
_MOST_OUTSIDE = 0.3  # share of recent values outside the middle 98% of training values


def recent_skill(rows: pd.DataFrame) -> pd.DataFrame:
    """For each outcome and horizon: `results`, `error`, `naive_error`, `coverage`, and whether either has slipped."""
    rows = rows.dropna(subset=["prediction", "measured", "naive"])
    scores = rows.assign(
        error=(rows.prediction - rows.measured).abs(),
        naive_error=(rows.naive - rows.measured).abs(),
        coverage=rows.measured.between(rows.low, rows.high),
    ).groupby(["outcome", "horizon"], sort=False, observed=True)
    skill = scores[["error", "naive_error", "coverage"]].mean().assign(results=scores.size()).reset_index()
    enough = skill.results >= FEWEST_RESULTS
    return skill.assign(
        worse=enough & (skill.error > _WORST_RATIO * skill.naive_error),
        narrow=enough & (skill.coverage < _LEAST_COVERAGE),
    )


def input_drift(trained_on: pd.DataFrame, recent: pd.DataFrame) -> pd.DataFrame:
    """For each numeric column: its usual range in training, its recent median, and the share now `outside` that range.

    A column that had values in training and has none now is `silent`.
    """
    past = trained_on.select_dtypes("number").dropna(axis=1, how="all")
    recent = recent[list(past)].astype(float)
    low, high, count = past.quantile(0.01), past.quantile(0.99), recent.count()
    share = (recent.lt(low) | recent.gt(high)).sum() / count.replace(0, np.nan)
    drift = pd.DataFrame({"low": low, "high": high, "median": recent.median(), "outside": share})
    drift["drifted"] = (share > _MOST_OUTSIDE) & (count >= FEWEST_RESULTS // 2)
    drift["silent"] = (count == 0) & (past.notna().mean() * len(recent) >= 5)
    return drift.rename_axis("column").reset_index().sort_values("outside", ascending=False, ignore_index=True)


def slips(skill: pd.DataFrame, drift: pd.DataFrame, plant: Plant) -> list[str]:
    """The reasons to retrain, if there are any."""
    said = []
    for name, own in skill.groupby("outcome", sort=False, observed=True):
        if own.worse.any():
            ratios = (own.error / own.naive_error)[own.worse]
            excess, ahead = ratios.max() - 1, ahead_text(duration(own.horizon[ratios.idxmax()]), "at present")
            by = f"{excess:.0%} " if np.isfinite(excess) else ""
            said.append(f"Its errors on {plant.label(name)} {ahead} are {by}larger than by repeating the last result.")
        if own.narrow.any():
            held = percent(own.coverage[own.narrow].min())
            said.append(f"Its 90% intervals for {plant.label(name)} held only {held} of results.")
    if drift.drifted.any():
        said.append(f"It has little experience of the present {listed(map(plant.label, drift.column[drift.drifted]))}.")
    if drift.silent.any():
        said.append(f"It no longer gets {listed(map(plant.label, drift.column[drift.silent]))}.")
    return said
