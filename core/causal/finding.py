"""What is known about one column's effect on one outcome, and the verdict that follows from it."""

from dataclasses import dataclass
from typing import Literal

Verdict = Literal["raises", "lowers", "negligible", "cannot tell"]
Doubt = Literal["text", "few rows", "constant", "flat outcome", "variation", "feedback", "placebo", "unstable", "wide"]

NEGLIGIBLE = 0.1  # outcome SDs for each SD of the column
FEWEST_ROWS = 20
LEAST_OWN_SHARE = 0.02
FEWEST_CARRIERS = 3.0
MOST_PLACEBO = 0.1


@dataclass(frozen=True)
class Interval:
    """An effect per unit of the column, with its 95% interval."""

    effect: float
    low: float
    high: float

    @property
    def sign(self) -> int:
        """1 or -1 where the interval excludes zero, else 0."""
        return int(self.low > 0) - int(self.high < 0)

    def times(self, factor: float) -> Interval:
        return Interval(self.effect * factor, *sorted((self.low * factor, self.high * factor)))


@dataclass(frozen=True)
class Feedback:
    """The lever answers to the outcome."""

    pull: int  # 1 if it goes up with high readings, -1 if it goes down
    misleads: bool  # that alone could produce the estimate
    seen: bool = True  # False where the record only looks as a controller would make it look
    assumed_away: bool = False  # nothing points to a controller, but the record cannot quite rule one out


@dataclass(frozen=True)
class Condition:
    """The effect at a low and a high value of another column, or of the cause itself."""

    column: str
    values: tuple[float, float]
    effects: tuple[Interval, Interval]


@dataclass(frozen=True)
class Evidence:
    """The estimate and the measurements behind its checks."""

    interval: Interval
    own_share: float  # of the column's variance, once the controls are known
    carriers: float  # how many rows, or sites, the estimate effectively rests on
    placebo: float  # the share of false timings of the column that show as large an effect
    periods: tuple[Interval, ...]  # the effect in each third of the record, or of the sites
    robustness: float  # the share of both residual variances that a hidden cause needs to erase the effect
    feedback: Feedback | None
    noise: float  # SD of what levers and inputs leave unexplained in the outcome
    settling: int  # steps of the plant that the outcome is given to settle
    conditions: tuple[Condition, ...] = ()

    @property
    def varies(self) -> bool:
        return self.own_share >= LEAST_OWN_SHARE and self.carriers >= FEWEST_CARRIERS

    @property
    def beats_placebo(self) -> bool:
        return self.placebo <= MOST_PLACEBO

    @property
    def stable(self) -> bool:
        return not any(period.sign * self.interval.effect < 0 for period in self.periods)


@dataclass(frozen=True)
class Finding:
    column: str
    outcome: str
    controls: tuple[str, ...] = ()  # held fixed
    rows: int = 0
    block: int = 1  # steps of the plant in each row
    centre: float = 0.0  # the column's mean
    swing: float = 0.0  # the column's SD
    span: tuple[float, float] = (0.0, 0.0)  # the column's 5th and 95th percentiles
    outcome_swing: float = 0.0
    evidence: Evidence | None = None
    obstacle: Doubt | None = None  # why there is no evidence

    @property
    def doubt(self) -> Doubt | None:
        """The first reason why the answer is "cannot tell"."""
        found = self.evidence
        if found is None:
            return self.obstacle
        called = bool(found.interval.sign) and not self._small
        doubts: dict[Doubt, bool] = {
            "few rows": self.rows < FEWEST_ROWS,
            "feedback": bool(found.feedback and (found.feedback.misleads or not (called or self.unvouched))),
            "variation": not found.varies,
            "wide": not called and not self._small,
            "unstable": called and not found.stable,
            "placebo": called and not found.beats_placebo,
        }
        return next((doubt for doubt, holds in doubts.items() if holds), None)

    @property
    def verdict(self) -> Verdict:
        if self.doubt or self.evidence is None:
            return "cannot tell"
        if self._small:
            return "negligible"
        return "raises" if self.evidence.interval.sign > 0 else "lowers"

    @property
    def unvouched(self) -> bool:
        """Whether the verdict would be withheld if the lever were described as controlled."""
        return bool(self.evidence and self.evidence.feedback and self.evidence.feedback.assumed_away)

    @property
    def _small(self) -> bool:
        if self.evidence is None:
            return False
        most = max(abs(self.evidence.interval.low), abs(self.evidence.interval.high))
        return most * self.swing <= NEGLIGIBLE * self.outcome_swing
