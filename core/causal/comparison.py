"""Three answers for one column and outcome: the causal estimate, the what-if model's, and a tower's mass balance."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.causal.finding import NEGLIGIBLE, Finding
from core.plant import Plant
from core.text import number, quantity

_SLACK = 0.2  # of the estimate; a curve has errors of its own, so it may pass the interval by this much


@dataclass(frozen=True)
class Comparison:
    """The curves give the outcome, indexed by the column's value."""

    finding: Finding
    model: pd.Series | None = None
    balance: pd.Series | None = None

    def from_usual(self, curve: pd.Series) -> pd.Series:
        """A curve as the change from the column's mean."""
        return curve - np.interp(self.finding.centre, curve.index, curve)

    def slope(self, curve: pd.Series) -> float:
        """A curve's rise per unit across the column's usual range."""
        found = self.finding
        ends = np.clip([found.centre - found.swing, found.centre + found.swing], curve.index[0], curve.index[-1])
        return float(np.diff(np.interp(ends, curve.index, curve))[0] / max(ends[1] - ends[0], 1e-300))

    def gap(self, curve: pd.Series | None) -> int:
        """1 if a curve is clearly steeper upwards than the causal interval allows, -1 if downwards, else 0."""
        found = self.finding
        if curve is None or found.evidence is None or not found.swing:
            return 0
        interval, slope = found.evidence.interval, self.slope(curve)
        slack = max(_SLACK * abs(interval.effect), NEGLIGIBLE * found.outcome_swing / found.swing)
        return int(slope > interval.high + slack) - int(slope < interval.low - slack)


def model_disagreement(comparison: Comparison, plant: Plant) -> str | None:
    found = comparison.finding
    if comparison.model is None or found.evidence is None:
        return None
    column, outcome, unit = plant.label(found.column), plant.label(found.outcome), plant.unit(found.outcome)
    if found.doubt == "feedback":
        seems = "seems to be" if found.evidence.feedback and found.evidence.feedback.seen else "may be"
        return (
            f"{column} {seems} adjusted in answer to {outcome}, so the what-if model's curve may show that "
            f"reaction and not what {column} does. Do not set it from this curve."
        )
    if not comparison.gap(comparison.model):
        return None
    causal = found.evidence.interval.times(found.swing)
    return (
        f"The what-if model and the causal estimate disagree. With {column} "
        f"{quantity(found.swing, plant.unit(found.column), 2)} higher, the model changes {outcome} by "
        f"{quantity(comparison.slope(comparison.model) * found.swing, unit, 2)}, but the causal estimate is "
        f"{number(causal.low, 2)} to {quantity(causal.high, unit, 2)}. Try a small step before relying on either."
    )


def balance_disagreement(comparison: Comparison, plant: Plant) -> str | None:
    gap, outcome = comparison.gap(comparison.balance), plant.label(comparison.finding.outcome)
    if gap > 0:
        return f"{outcome} rises less than the mass balance predicts, so some is lost in the tower or a meter is off."
    if gap < 0:
        return f"{outcome} rises more than the mass balance allows, so something adds it or a meter is off."
    return None
