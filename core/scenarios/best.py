"""The cheapest lever setting that is shown to hold every limit.

A setting is shown to hold a limit when it lies inside past experience, when replayed past periods meet the limit at
the chosen confidence, and when the results really measured near it agree. It may also break no cap, and may not rest on
an effect that the causal estimate contradicts.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date

import numpy as np
import pandas as pd

from core.errors import OutfallError
from core.models.response import ResponseModel
from core.models.response_history import Setting, Settings, hold
from core.permit.compliance import breaks
from core.permit.periods import SPAN_OF
from core.plant import Basis, Limit, Plant
from core.scenarios.answers import broken_own_limit, held_at, limits_in_force
from core.scenarios.candidates import Nearby, candidates, fixed_levers, is_gridded, nearby, single_moves
from core.scenarios.replay import Judged, judge, replay
from core.scenarios.settings import levers
from core.scenarios.start import Start
from core.scenarios.support import support
from core.scenarios.words import named_limit

EXPERIENCE = "the edge of past experience"
FEW_RESULTS = "that too few results, in too few separate spells, were measured near there"
_MOST_ROUNDS = 8  # of moving one lever at a time, where there are too many for a grid
_FEWEST_NEARBY = 5
_FEWEST_SPELLS = 3  # or one spell as long as two of the limit's periods
_DAYS = {"day": 1, "week": 7, "month": 30, "year": 30}  # no trial lasts two years, so months stand for them


@dataclass(frozen=True)
class Search:
    """`price` is what to make least. `cap` names a cap that a setting breaks, if any."""

    price: Callable[[Settings], float]
    verdicts: pd.DataFrame  # column, outcome, verdict, feedback
    confidence: float = 0.95
    targets: bool = False  # internal targets must hold too
    cap: Callable[[Settings], str | None] = field(default=lambda setting: None)
    today: date = date.max


@dataclass(frozen=True)
class LimitCheck:
    """One limit at the advised setting."""

    outcome: str
    limit: Limit
    basis: Basis
    periods: int
    met: int
    low: float
    high: float
    holds: bool  # in the replay
    nearby: Nearby
    borne_out: bool  # by what was measured nearby


@dataclass(frozen=True)
class Advice:
    """If nothing is `shown` to hold, `setting` is the closest that was really run, and `binding` what it fails."""

    shown: bool
    present: dict[str, Setting]
    setting: dict[str, Setting]
    binding: str | None  # what stops a cheaper setting; None where all cost the same
    checks: tuple[LimitCheck, ...]
    fixed: dict[str, str]  # levers that were not moved, and why
    unchecked: tuple[str, ...]  # limits that could not be replayed, and why
    tried: int
    confidence: float


def best_setting(model: ResponseModel, plant: Plant, table: pd.DataFrame, start: Start, search: Search) -> Advice:
    """`table` has the levers, inputs and flows, and the outcomes as measured."""
    present = {name: start.values[name] for name in levers(model, plant)}
    if not present:
        raise OutfallError("No column is a lever, so there is nothing to set. Mark what operators set as levers.")
    limited = [name for name in model.responses if _binding_limits(plant, name, search)]
    verdicts = search.verdicts[search.verdicts.outcome.isin(limited)]
    fixed = fixed_levers(model, plant, verdicts)
    moving = [name for name in present if name not in fixed]
    question = _Question(model, plant, table, start, replace(search, verdicts=verdicts), moving)

    settings, tried, best = candidates(model, present, moving), 0, None
    for _ in range(1 if is_gridded(moving) else _MOST_ROUNDS):
        trial = _Trial(question, settings)
        place, shown, binding = trial.choose(np.array([search.price(setting) for setting in settings]))
        tried, improved, best = tried + len(settings), settings[place] != best, dict(settings[place])
        if not improved:
            break
        settings = single_moves(model, present, moving, best)
    checks, unchecked = tuple(trial.checks(place)), tuple(trial.unchecked)
    return Advice(
        shown, present, dict(trial.settings[place]), binding, checks, fixed, unchecked, tried, search.confidence
    )


@dataclass(frozen=True)
class _Question:
    model: ResponseModel
    plant: Plant
    table: pd.DataFrame
    start: Start
    search: Search
    moving: list[str]


class _Trial:
    """Some settings, the present one first, with what each fails."""

    def __init__(self, question: _Question, settings: list[Settings]) -> None:
        self.model, self.plant, self.settings = question.model, question.plant, settings
        held = held_at(self.model, self.plant, question.start, settings)
        self.judged, self.unchecked = _replay_limits(question, held)
        against = _against_verdicts(question, held)
        self.barred = [_barred(question, setting) or against.get(place) for place, setting in enumerate(settings)]
        self.excess = np.array([one.excess for one in self.judged])
        self.holds = np.logical_and.reduce([one.holds for one in self.judged])
        idle = _idle_levers(question, settings[0])
        self.speculative = np.array([any(one[name] != settings[0][name] for name in idle) for one in settings])
        self.scaled = np.array([[float(one[n]) / self.model.spreads[n] for n in question.moving] for one in settings])

    def choose(self, prices: np.ndarray) -> tuple[int, bool, str | None]:
        """The setting, whether it is shown to hold, and what binds. Of equal prices, the smallest move wins.

        An idle lever is moved only if nothing holds without that, since any saving from it is likely to be noise.
        """
        for place in np.lexsort((self._distances(0), prices, self.speculative)):
            if self.fault(place) is None:
                cheaper = np.flatnonzero((prices < prices[place]) & (self.speculative <= self.speculative[place]))
                if not len(cheaper):
                    return place, True, EXPERIENCE if np.ptp(prices) else None
                return place, True, self.fault(cheaper[self._distances(place)[cheaper].argmin()])
        nearest = np.lexsort((self.excess.max(axis=0), np.array([bool(reason) for reason in self.barred]))).tolist()
        closest = next((place for place in nearest if self._was_run(place)), nearest[0])
        return closest, False, self.fault(closest)

    def fault(self, place: int) -> str | None:
        if self.barred[place]:
            return self.barred[place]
        if not self.holds[place]:
            worst = self.judged[self.excess[:, place].argmax()]
            return named_limit(self.plant, worst.outcome, worst.limit)
        for check in self.checks(place):
            if not _often_enough(check.nearby, check.limit):
                return FEW_RESULTS
            if not check.borne_out:
                return (
                    f"what was measured near there, which breaks {named_limit(self.plant, check.outcome, check.limit)}"
                )
        return None

    def checks(self, place: int) -> list[LimitCheck]:
        found = []
        for one in self.judged:
            seen = nearby(self.model, one.outcome, self.settings[place])
            figures = int(one.met[place]), float(one.low[place]), float(one.high[place]), bool(one.holds[place])
            found.append(
                LimitCheck(one.outcome, one.limit, one.basis, one.periods, *figures, seen, _bears_out(seen, one.limit))
            )
        return found

    def _was_run(self, place: int) -> bool:
        results = (nearby(self.model, one.outcome, self.settings[place]).results for one in self.judged)
        return not self.barred[place] and all(len(each) >= _FEWEST_NEARBY for each in results)

    def _distances(self, place: int) -> np.ndarray:
        return np.linalg.norm(self.scaled - self.scaled[place], axis=1)


def _idle_levers(question: _Question, present: Settings) -> list[str]:
    """Those that cost nothing, and whose causal verdicts show no effect on any limited outcome."""
    verdicts, price = question.search.verdicts, question.search.price
    unproven = set(verdicts.column) - set(verdicts.column[verdicts.verdict.isin(["raises", "lowers"])])
    return [
        name
        for name in question.moving
        if name in unproven
        and all(price({**present, name: end}) == price(present) for end in question.model.ranges[name])
    ]


def _often_enough(seen: Nearby, limit: Limit) -> bool:
    """One or two short spells may have been luck."""
    lasted = seen.longest is not None and seen.longest.days >= 2 * _DAYS[SPAN_OF[limit.of]]
    return len(seen.results) >= _FEWEST_NEARBY and (lasted or seen.spells >= _FEWEST_SPELLS)


def _bears_out(seen: Nearby, limit: Limit) -> bool:
    """Whether enough results were measured nearby, and meet the limit on average."""
    if not _often_enough(seen, limit):
        return False
    geometric = limit.of == "monthly geometric mean"
    mean = np.exp(np.log(seen.results[seen.results > 0]).mean()) if geometric else seen.results.mean()
    return limit.of == "daily load" or not breaks(limit, mean, mean)


def _replay_limits(question: _Question, held: dict[str, np.ndarray]) -> tuple[list[Judged], list[str]]:
    """The limits that could be judged, and a sentence for each other one that the levers could break."""
    model, plant, table, search = question.model, question.plant, question.table, question.search
    judged, unchecked = [], []
    for name in plant.named("outcome", "state", "ignore"):
        limits = _binding_limits(plant, name, search)
        if not limits or name not in model.responses:
            why = "It has no response model." if name in plant.outcomes else "Make it an outcome to have it checked."
            unchecked += [f"{named_limit(plant, name, limit)}. {why}" for limit in limits]
            continue
        replayed = replay(model, table, name, held)
        for limit in limits:
            try:
                judged.append(judge(replayed, plant, limit, table, search.confidence))
            except OutfallError as error:
                unchecked.append(f"{named_limit(plant, name, limit)}. {error}")
    if not judged:
        why = f" Not checked: {' '.join(unchecked)}" if unchecked else ""
        raise OutfallError(f"A best setting needs a limit on an outcome. Add one on the Limits page.{why}")
    return judged, unchecked


def _binding_limits(plant: Plant, name: str, search: Search) -> list[Limit]:
    return [limit for limit in limits_in_force(plant, name, search.today) if search.targets or limit.kind == "permit"]


def _barred(question: _Question, setting: Settings) -> str | None:
    """What rules a setting out whatever the replay says: a cap, a lever's own limit, or that it is new ground."""
    if cap := question.search.cap(setting):
        return cap
    if breach := broken_own_limit(question.plant, setting, question.search.today):
        return named_limit(question.plant, *breach)
    return None if support(question.model, question.plant, setting, setting).inside else EXPERIENCE


def _against_verdicts(question: _Question, held: dict[str, np.ndarray]) -> dict[int, str]:
    """The settings in which a lever's move is towards a limit by its causal verdict, but not by the model."""
    model, plant, verdicts = question.model, question.plant, question.search.verdicts
    history = question.start.history.repeat(len(next(iter(held.values()))), axis=0)
    objections: dict[int, str] = {}
    for row in verdicts[
        verdicts.column.isin(question.moving) & verdicts.verdict.isin(["raises", "lowers"])
    ].itertuples():
        values, limits = held[row.column], _binding_limits(plant, row.outcome, question.search)
        fitted = model.responses[row.outcome].fitted(hold(history, model.layout, {row.column: values}))
        causal = np.sign(values - values[0]) * (1 if row.verdict == "raises" else -1)
        harmful = [side for one in limits for side, bound in ((1, one.max), (-1, one.min)) if bound is not None]
        places = np.flatnonzero(np.isin(causal, harmful) & (causal * (fitted - fitted[0]) < 0))
        finding = f"the finding that {plant.label(row.column)} {row.verdict} {plant.label(row.outcome)}"
        objections |= dict.fromkeys(places.tolist(), finding)
    return objections
