"""The contest between the families: independent tasks, and what their results add up to so far."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from core.models.cases import ON_PATTERN, Framing
from core.models.clock import Cell, follows_drift, pattern_hours
from core.models.families import FAMILIES, Learner, Settings
from core.models.fitting import Lesson, Trial, joint, lesson, refit, single, usual_settings, validate
from core.models.framing import choose_framings, usual_framing
from core.models.predictor import RULES, Member, Plan, Predictor, learner_name
from core.models.recipe import PATTERNED, Recipe
from core.models.scores import Score
from core.models.search import search
from core.models.standing import Standing, plain
from core.models.study import Study
from core.models.tree_view import Node, tree_view

_in_threads = partial(Parallel, n_jobs=-1, prefer="threads")


@dataclass(frozen=True)
class Drawings:
    """What the Models page draws besides predictions."""

    curves: dict[str, list[tuple[float, float]]] = field(default_factory=dict)  # by network
    trees: list[tuple[Cell, Node]] = field(default_factory=list)


@dataclass(frozen=True)
class Entered:
    """One family's results."""

    family: str
    found: Settings  # by a search
    trials: list[tuple[Framing | None, Trial]]  # None: each cell's shared framing
    trees: list[tuple[Cell, Node]] = field(default_factory=list)


class Contest:
    """Making one chooses the framings, unless it is `hasty`. Run each family's `task`, and `add` what it returns."""

    def __init__(self, study: Study, recipe: Recipe, *, hasty: bool = False) -> None:
        self.study, self.recipe, self.drawings = study, recipe, Drawings()
        if hasty:
            chosen = [[usual_framing(study, cell)] for cell in study.cells]
        else:
            chosen = _in_threads()(delayed(choose_framings)(study, cell, recipe.seed) for cell in study.cells)
        self.framings: dict[Cell, list[Framing]] = dict(zip(study.cells, chosen, strict=True))
        self.shared = {cell: framings[0] for cell, framings in self.framings.items()}
        self.trials: dict[Cell, dict[Member, Trial]] = {cell: {} for cell in study.cells}
        self._blends: dict[Cell, dict[tuple[Member, ...], np.ndarray]] = {cell: {} for cell in study.cells}
        self._refitted: dict[tuple[Cell | None, Member | str], Learner] = {}
        self.standings = self._standings()

    def task(self, family: str) -> Callable[[], Entered]:
        """A network's task can be sent to another process. Any other family's uses this one's threads."""
        if FAMILIES[family].network:
            return partial(_enter_network, family, self._joint, self.recipe)
        return partial(self._enter_tabular, family)

    def add(self, entered: Entered) -> None:
        family = entered.family
        if entered.found:
            settings = {**self.recipe.settings.get(family, {}), **entered.found}
            self.recipe = replace(self.recipe, settings=self.recipe.settings | {family: settings})
        for framing, trial in entered.trials:
            for cell in trial.predictions:
                self.trials[cell][Member(family, framing or self.shared[cell])] = trial
            if trial.curve:
                self.drawings.curves[family] = trial.curve
        self.drawings.trees.extend(entered.trees)
        self.standings = self._standings()

    def scores(self) -> tuple[Score, ...]:
        return tuple(score for standing in self.standings for score in standing.scores())

    def results(self) -> pd.DataFrame:
        return pd.concat([standing.results() for standing in self.standings], ignore_index=True)

    def predictor(self) -> Predictor:
        """The winners so far, refitted on all rows. Nothing else is refitted, and nothing twice."""
        choices = tuple(standing.choice for standing in self.standings)
        wanted: dict[str, tuple[Cell | None, Member | str]] = {
            learner_name(place, slot, member): (
                (None, member.family) if FAMILIES[member.family].network else (choice.cell, plain(member))
            )
            for place, choice in enumerate(choices)
            for slot, member in enumerate(choice.members)
            if member.family not in RULES
        }
        missing = [key for key in wanted.values() if key not in self._refitted]
        tabular = [(cell, member) for cell, member in missing if cell and isinstance(member, Member)]
        fitted = _in_threads()(delayed(self._refit)(cell, member) for cell, member in tabular)
        self._refitted |= zip(tabular, fitted, strict=True)
        for family in (family for _, family in missing if isinstance(family, str)):
            learner = Learner(family, self.recipe.settings_of(family), self.recipe.seed)
            self._refitted[None, family] = refit(self._joint, learner)
        pasts = [standing.past().assign(choice=place) for place, standing in enumerate(self.standings)]
        past = pd.concat(pasts).dropna(subset="prediction")
        return Predictor(
            Plan(self.study.design, choices), {name: self._refitted[key] for name, key in wanted.items()}, past
        )

    def _standings(self) -> list[Standing]:
        return [
            Standing(self.study, cell, framing, dict(self.trials[cell]), self.recipe.blends, self._blends[cell])
            for cell, framing in self.shared.items()
        ]

    @cached_property
    def _joint(self) -> Lesson:
        taught = lesson(self.study, joint(self.study.known, self.shared))
        light = {cell: replace(cases, features=pd.DataFrame()) for cell, cases in taught.problem.cases.items()}
        return replace(taught, problem=replace(taught.problem, cases=light))

    def _lesson(self, cell: Cell, framing: Framing) -> Lesson:
        return lesson(self.study, single(cell, self.study.known[cell.horizon].cases(cell.outcome, framing)))

    def _settings(self, cell: Cell, family: str, framing: Framing) -> Settings:
        if framing.drift:
            return {"drift": True}
        return {**usual_settings(self.study.design, cell, family), **self.recipe.settings_of(family)}

    def _refit(self, cell: Cell, member: Member) -> Learner:
        learner = Learner(member.family, self._settings(cell, member.family, member.framing), self.recipe.seed)
        return refit(self._lesson(cell, member.framing), learner)

    def _enter_tabular(self, family: str) -> Entered:
        recipe, found, trees = self.recipe, {}, []
        if recipe.search:
            lessons = [
                (self._lesson(cell, framing), self._settings(cell, family, framing))
                for cell, framing in self.shared.items()
            ]
            found = dict(search(family, lessons, recipe.search, recipe.seed))

        def run(cell: Cell, framing: Framing) -> tuple[Framing, Trial]:
            taught = self._lesson(cell, framing)
            learner = Learner(family, {**self._settings(cell, family, framing), **found}, recipe.seed)
            trial = validate(taught, learner)
            if family == "tree":
                view = tree_view(learner, taught.problem.cases[cell], framing, self.study.design, cell.outcome)
                trees.append((cell, view))
            return framing, trial

        jobs = [delayed(run)(cell, framing) for cell in self.framings for framing in self._framings_for(cell, family)]
        return Entered(family, found, _in_threads()(jobs), trees)

    def _framings_for(self, cell: Cell, family: str) -> list[Framing]:
        """The shared framing, and any others in which the family joins the blend."""
        if not self.recipe.blends:
            return [self.shared[cell]]
        own = self.framings[cell] if family == "linear" else [self.shared[cell]]
        if family == "gam" and follows_drift(self.study.design, cell.outcome):
            return [*own, Framing(own[0].log, 0, lean=False, drift=True)]
        return [*own, ON_PATTERN] if family in PATTERNED and pattern_hours(self.study.design, cell) else own


def _enter_network(family: str, taught: Lesson, recipe: Recipe) -> Entered:
    settings = recipe.settings_of(family)
    found = search(family, [(taught, settings)], recipe.search, recipe.seed) if recipe.search else {}
    return Entered(family, found, [(None, validate(taught, Learner(family, {**settings, **found}, recipe.seed)))])
