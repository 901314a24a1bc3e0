"""One cell's standing: every model's out-of-fold predictions and scores, and the choice of what serves."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from core.models import blend, intervals
from core.models.cases import Framing
from core.models.clock import Cell, Hindsight, has_daily_profile, hindsight, pattern_hours
from core.models.design import are_events
from core.models.fitting import Trial, reliance, usual_drivers
from core.models.predictor import RULES, Choice, Member
from core.models.recipe import BLENDED, LABELS
from core.models.rows import row_keys
from core.models.scores import Score, clearly_better, metrics
from core.models.study import Study

_SURE = 0.995  # a dozen challengers get a chance each, so one must be this sure to displace the blend
_MARGIN = 0.97  # and must have at most this share of its error
_DRIFT_SHARE = 0.4  # of the blend's weight: the drifting regression is usually best, which a few folds cannot show


@dataclass(frozen=True)
class Standing:
    study: Study
    cell: Cell
    framing: Framing
    trials: dict[Member, Trial]
    blends: bool
    made: dict[tuple[Member, ...], np.ndarray]  # blends by their members, shared with the cell's later standings

    @cached_property
    def measured(self) -> np.ndarray:
        return self.study.measured(self.cell)

    @cached_property
    def predictions(self) -> dict[str, np.ndarray]:
        """By model, in the leaderboard's order."""
        own = {member.family: values for member, values in self._members.items() if member.framing == self.framing}
        if self.blends and any(member.family in BLENDED for member in self.trials):
            members = tuple(self._blended)
            own["blend"] = self.made[members] = self.made[members] if members in self.made else self._blend()
        return {name: own[name] for name in LABELS if name in own}

    @cached_property
    def winner(self) -> str:
        """The best in validation. A blend is safer when the plant changes, so only a clear win displaces it."""
        best, errors = self._best, self._errors
        if "blend" not in errors:
            return best
        clear = errors[best] < _MARGIN * errors["blend"] and self._better(best, "blend", self.study.validation, _SURE)
        return best if clear else "blend"

    def scores(self) -> list[Score]:
        study, naive, scores = self.study, self.predictions["naive"], []
        for name, predicted in self.predictions.items():
            validation, test = (
                metrics(predicted[part], self.measured[part], naive[part]) for part in (study.validation, study.test)
            )
            members = self._blended if name == "blend" else [Member(name, self.framing)]
            timed = [self.trials[member] for member in members if member in self.trials]
            if validation:
                score = Score(
                    outcome=self.cell.outcome,
                    horizon=self.cell.horizon,
                    model=name,
                    validation=validation,
                    test=test,
                    beats_naive=self._better(name, "naive", study.validation | study.test),
                    near_best=not self._better(self._best, name, study.validation, 0.975),
                    fit_seconds=sum(trial.fit_seconds for trial in timed),
                    predict_seconds=sum(trial.predict_seconds for trial in timed),
                )
                scores.append(score)
        return scores

    @cached_property
    def choice(self) -> Choice:
        """Like the members themselves, their weights and the intervals are refitted on all rows to serve."""
        held_out, plant = self.study.validation | self.study.test, self.study.design.plant
        members = self._serving(held_out)
        newest = self.study.rows[np.isfinite(self.measured)][-1]
        ahead = plant.steps(self.cell.horizon)
        serves_from = int(self._keys[newest + ahead]) if ahead else int(self._keys[newest]) + 1
        median, calibration = float(np.nanmedian(self.measured)), self._calibration(held_out)
        drivers = reliance(self.study, self.cell, self.framing), usual_drivers(self.study, self.cell, paired=True)
        return Choice(self.cell, self.winner, self.framing, tuple(members), calibration, median, serves_from, *drivers)

    def past(self) -> pd.DataFrame:
        """What the predictor keeps of the training period."""
        members = {str(slot): self._members[plain(member)] for slot, member in enumerate(self.choice.members)}
        return pd.DataFrame(
            {"key": self._keys[self.study.rows], "prediction": self.predictions[self.winner], **members}
        )

    def results(self) -> pd.DataFrame:
        """Each held-out result beside every model's prediction, with the winner's interval as validation set it."""
        study, winner = self.study, self.predictions[self.winner]
        calibration, channel = self._calibration(study.validation), study.design.channels[self.cell.outcome]
        band = intervals.quantiles(winner, self.measured, calibration, self._known, channel)
        learnt = np.sum([fold.score * fold.learn.sum() for fold in study.folds_of(self.cell)], axis=0)
        rows = {
            "outcome": self.cell.outcome,
            "horizon": self.cell.horizon,
            "time": study.table.index[study.rows],
            "test": study.test,
            "learnt": learnt,
            "measured": self.measured,
            "low": band.low,
            "high": band.high,
        }
        return pd.DataFrame(rows | self.predictions)[np.isfinite(winner + self.measured)]

    @cached_property
    def _keys(self) -> np.ndarray:
        return row_keys(self.study.table, self.study.design)

    @cached_property
    def _known(self) -> Hindsight:
        return hindsight(self.study.table, self.study.design, self.cell, self.study.rows)

    @cached_property
    def _members(self) -> dict[Member, np.ndarray]:
        patterned = self.blends and pattern_hours(self.study.design, self.cell)
        rules = {Member(name, self.framing): self._rule(name) for name in RULES if name != "pattern" or patterned}
        return rules | {member: trial.predictions[self.cell] for member, trial in self.trials.items()}

    @cached_property
    def _blended(self) -> list[Member]:
        members = [member for member in self._members if member.family in (*RULES, *BLENDED)]
        return sorted(members, key=repr)  # whichever finished first, the same seed gives the same blend

    @cached_property
    def _errors(self) -> dict[str, float]:
        part = self.study.validation
        return {name: np.nanmean(np.abs(values - self.measured)[part]) for name, values in self.predictions.items()}

    @property
    def _best(self) -> str:
        return min(self._errors, key=self._errors.__getitem__)

    def _rule(self, name: str) -> np.ndarray:
        values, events = np.full(len(self.measured), np.nan), are_events(self.study.design.plant)
        rule = self.study.known[self.cell.horizon].rule(self.cell.outcome, name)
        for fold in self.study.folds_of(self.cell):
            if fold.score.any():
                values[fold.score] = np.median(self.measured[fold.learn]) if events else rule[fold.score]
        return values

    def _weighted(self, part: np.ndarray) -> list[Member]:
        errors = np.column_stack([(self._members[member] - self.measured)[part] for member in self._blended])
        head_starts = _DRIFT_SHARE * np.array([member.framing.drift for member in self._blended])
        fitted = zip(self._blended, *blend.stack(errors, head_starts), strict=True)
        return [replace(member, weight=float(weight), usual=float(usual)) for member, weight, usual in fitted if weight]

    def _blend(self) -> np.ndarray:
        """Each fold is blended with weights from the validation folds other than itself."""
        values = np.full(len(self.measured), np.nan)
        for fold in self.study.folds:
            members = self._weighted(self.study.validation & ~fold.score)
            weights, usual = np.array([(member.weight, member.usual) for member in members]).T
            each = np.column_stack([self._members[plain(member)] for member in members])
            values[fold.score] = blend.blended(each, self.measured, weights, usual, self._known)[fold.score]
        return values

    def _better(self, one: str, other: str, part: np.ndarray, level: float = 0.95) -> bool:
        groups = None if self.study.groups is None else self.study.groups[part]
        first, second = self.predictions[one][part], self.predictions[other][part]
        return clearly_better(first, second, self.measured[part], groups, level)

    def _calibration(self, part: np.ndarray) -> intervals.Calibration:
        return intervals.calibrate(
            self.predictions[self.winner],
            self.measured,
            part,
            self._known,
            self.study.design.channels[self.cell.outcome],
            self.framing.log,
            needs_past=sum(member.weight for member in self._serving(part) if self._reads_past(member)) >= 0.5,
        )

    def _serving(self, part: np.ndarray) -> list[Member]:
        return self._weighted(part) if self.winner == "blend" else [Member(self.winner, self.framing)]

    def _reads_past(self, member: Member) -> bool:
        """Whether it leans on the outcome's own recent results. The drifting regression does if the level wanders."""
        profile = has_daily_profile(self.study.design, self.cell.outcome)
        framing = self.framing if member.framing.drift else member.framing
        return member.family in RULES or bool(framing.span) or profile


def plain(member: Member) -> Member:
    """The member without its weight, as trials know it."""
    return Member(member.family, member.framing)
