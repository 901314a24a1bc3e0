"""Everything that a review is written from."""

from dataclasses import dataclass
from datetime import datetime

import pandas as pd

from core.plant import Plant
from core.review.decisions import FollowUp
from core.review.period import Period
from core.scenarios.saved import SavedScenario


@dataclass(frozen=True)
class Facts:
    name: str
    plant: Plant
    period: Period | None  # None where the readings have no dates, and all are reviewed
    judged: pd.DataFrame  # compliance rows
    judged_before: pd.DataFrame
    measured: dict[str, pd.Series]  # the outcomes and limited columns, without excluded readings
    measured_before: dict[str, pd.Series]
    episodes: pd.DataFrame
    doubtful: list[str]  # columns whose change may come from flagged readings, in the period or the one before
    exclusions: pd.DataFrame  # column, extent, reason, author
    notes: list[tuple[str, datetime, str]]  # column, time, text
    effects: pd.DataFrame
    no_effects: str  # why there are none
    advice: list[str]
    scenarios: list[SavedScenario]
    decisions: list[FollowUp]
    skill: list[str]
    in_service: pd.DataFrame  # the models and their errors, as the report shows them
    versions: list[str]
    imports: pd.DataFrame

    @property
    def during(self) -> str:
        return f"in {self.period.name}" if self.period and self.period.months == 1 else "in this period"
