"""Which sensors matter: what the effluent paper's experiment found, and how to say it."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

from core.plant import Plant
from core.text import listed, some_of, with_unit

Group = Literal["harmful", "weak", "strong"]
WEAK = 1 / 6  # of the largest weight; the effluent paper drew the line at 0.005 of about 0.03
TOLERANCE = 0.02  # the rise in any validation error that leaving columns out may cost
_TRIED = {
    None: "All columns",
    "harmful": "Without harmful",
    "weak": "Without harmful and weak",
    "strong": "Without strong",
}


@dataclass(frozen=True)
class Attempt:
    """A model's errors without some columns."""

    without: Group | None  # None: with all columns; "weak" includes the harmful
    columns: tuple[str, ...]  # those left out
    mae: float  # in validation
    rmse: float
    r2: float | None
    test_mae: float | None


@dataclass(frozen=True)
class Ranking:
    outcome: str
    horizon: str
    weights: dict[str, float]  # RReliefF's, largest first
    attempts: tuple[Attempt, ...]  # the first has all columns


@dataclass(frozen=True)
class Sensors:
    rankings: tuple[Ranking, ...]
    spare: tuple[str, ...] = ()  # columns that every outcome and horizon can do without
    cost: float = 0.0  # of leaving them out: the largest relative change in any validation error


def group_of(weight: float, weights: dict[str, float]) -> Group:
    return "harmful" if weight <= 0 else "weak" if weight < WEAK * max(weights.values()) else "strong"


def members(weights: dict[str, float], group: Group) -> tuple[str, ...]:
    wanted = ("harmful", "weak") if group == "weak" else (group,)
    return tuple(name for name, weight in weights.items() if group_of(weight, weights) in wanted)


def conclusion(sensors: Sensors, plant: Plant) -> str:
    if not sensors.spare:
        return "Keep every column: none was found that the predictions of all outcomes can do without."
    cost = (
        f"no validation error rose by more than {sensors.cost:.1%}" if sensors.cost > 0 else "no validation error rose"
    )
    them = "it" if len(sensors.spare) == 1 else "them"
    return f"The models can do without {listed(map(plant.label, sensors.spare))}. Without {them}, {cost}."


def ranking_sentence(ranking: Ranking, plant: Plant) -> str:
    outcome, everything = plant.label(ranking.outcome), ranking.attempts[0]
    strong = next((attempt for attempt in ranking.attempts if attempt.without == "strong"), None)
    if strong is None or strong.mae <= (1 + TOLERANCE) * everything.mae:
        return f"No sensor stands out for {outcome}: it is predicted as well without the highest ranked."
    names = [plant.label(name) for name in strong.columns]
    them = "it" if len(names) == 1 else "them"
    rise = strong.mae / max(everything.mae, 1e-12) - 1
    return f"Predicting {outcome} leans most on {some_of(names, 4)}. Without {them} the error rises by {rise:.0%}."


def attempts_table(ranking: Ranking, plant: Plant) -> pd.DataFrame:
    unit = plant.unit(ranking.outcome)
    return pd.DataFrame(
        {
            "Model": _TRIED[attempt.without],
            "Change (%)": 100 * (attempt.mae / (ranking.attempts[0].mae or 1) - 1),
            with_unit("Mean error", unit): attempt.mae,
            with_unit("RMSE", unit): attempt.rmse,
            "R²": attempt.r2,
            with_unit("Test mean error", unit): attempt.test_mae,
            "Columns used": len(ranking.weights) - len(attempt.columns),
        }
        for attempt in ranking.attempts
    )
