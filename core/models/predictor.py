"""The predictor: for each outcome and horizon, the model that won. It answers from a bounded window of readings."""

from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd

from core.models import blend, intervals
from core.models.cases import Framing
from core.models.clock import Cell, clock_of, evidence, hindsight
from core.models.design import Design, are_events
from core.models.families import FAMILIES, Learner
from core.models.features import Known, rows_read
from core.models.fitting import joint, single
from core.models.intervals import QUANTILES, Calibration
from core.models.recent import reach
from core.models.rows import extended, row_keys
from core.sampling import evenly

RULES = ("naive", "median", "pattern")
COLUMNS = ["outcome", "horizon", "prediction", "low", "high", "measured", "naive", *QUANTILES]


@dataclass(frozen=True)
class Member:
    family: str  # or one of the `RULES`
    framing: Framing
    weight: float = 1.0
    usual: float = 1.0  # its mean absolute error out of fold


@dataclass(frozen=True)
class Choice:
    """What serves for one cell: a single member, or a blend of several."""

    cell: Cell
    model: str
    framing: Framing
    members: tuple[Member, ...]
    calibration: Calibration
    median: float  # of all training results: the naive rule for events
    serves_from: int  # the first row key that the refitted members may predict
    reliance: dict[str, float] = field(default_factory=dict)  # the error that each driver's absence adds
    paired: tuple[str, ...] = ()  # the drivers that were read at the very step of nearly every result


@dataclass(frozen=True)
class Plan:
    design: Design
    choices: tuple[Choice, ...]

    def rows_needed(self) -> int:
        """How many rows before the first predicted one decide the predictions."""
        return max(rows_read(self.design, choice.cell) + self.rows_adapted_to(choice.cell) for choice in self.choices)

    def rows_adapted_to(self, cell: Cell) -> int:
        clock = clock_of(self.design, cell)
        return sum(reach(clock.span(beats)) + clock.lag + clock.stride for beats in (blend.BEATS, intervals.BEATS))


def learner_name(place: int, slot: int, member: Member) -> str:
    """One network serves all cells; any other learner belongs to one member of one choice."""
    return member.family if FAMILIES[member.family].network else f"{place}-{slot}"


@dataclass(frozen=True)
class Predictor:
    plan: Plan
    learners: dict[str, Learner]
    past: pd.DataFrame  # out of fold in the training period: choice (its place), key, prediction, and members 0, 1, ...

    def save(self, folder: Path) -> None:
        (folder / "plan.json").write_bytes(msgspec.json.encode(self.plan))
        self.past.to_parquet(folder / "past.parquet", index=False)
        for name, learner in self.learners.items():
            learner.save(folder / "learners" / name)

    @staticmethod
    def load_plan(folder: Path) -> Plan:
        return msgspec.json.decode((folder / "plan.json").read_bytes(), type=Plan)

    @classmethod
    def load(cls, folder: Path) -> Predictor:
        learners = {path.name: Learner.load(path) for path in folder.glob("learners/*")}
        return cls(cls.load_plan(folder), learners, pd.read_parquet(folder / "past.parquet"))

    def predict(
        self, table: pd.DataFrame, first: int | None = None, *, unseen: bool = False, results: int = 0
    ) -> pd.DataFrame:
        """`COLUMNS`, `position`, `key` and `time` (the table's own label) for each row from position `first` on.

        Forecasts reach as far beyond the table as their horizon. Without `first`, only the furthest of each is given.
        A row of the training period gets its out-of-fold prediction or none, unless it is declared `unseen`.
        With `results`, only rows with a result are predicted, and of each outcome's at most so many, evenly spread.
        """
        design, last = self.plan.design, len(table) - 1
        table = extended(_with_columns(table, design), design.plant)
        ends = [last + design.plant.steps(choice.cell.horizon) for choice in self.plan.choices]
        wanted = [np.arange(end if first is None else first, end + 1) for end in ends]
        keys = row_keys(table, design)
        if results:
            wanted = [evenly(own[self._judged(table, keys, place)[own]], results) for place, own in enumerate(wanted)]
        rows = self._rows(table, wanted)
        if not len(rows):
            return pd.DataFrame(columns=["time", "position", "key", *COLUMNS])
        asked = _Question(self, table, rows, keys[rows], unseen and first is not None, first or 0)
        answers = [asked.answer(place)[np.isin(rows, own)] for place, own in enumerate(wanted)]
        return pd.concat(answers, ignore_index=True).dropna(subset="prediction", ignore_index=True)

    def _judged(self, table: pd.DataFrame, keys: np.ndarray, place: int) -> np.ndarray:
        """The rows that have a result and get a prediction. Of a long training period, only a sample does."""
        choice, out_of_fold = self.plan.choices[place], self.past.key[self.past.choice == place]
        answered = are_events(self.plan.design.plant) | (keys >= choice.serves_from) | np.isin(keys, out_of_fold)
        return answered & table[choice.cell.outcome].notna().to_numpy()

    def _rows(self, table: pd.DataFrame, wanted: list[np.ndarray]) -> np.ndarray:
        """The wanted rows, and the earlier ones whose errors they adapt to."""
        rows = list(wanted)
        for choice, own in zip(self.plan.choices, wanted, strict=True):
            earlier = np.flatnonzero(evidence(table, self.plan.design, choice.cell))
            rows.append(earlier[earlier >= own[0] - self.plan.rows_adapted_to(choice.cell)] if len(own) else own)
        return np.unique(np.concatenate(rows))


class _Question:
    """The work that the cells of one call share."""

    def __init__(
        self, predictor: Predictor, table: pd.DataFrame, rows: np.ndarray, keys: np.ndarray, unseen: bool, first: int
    ) -> None:
        self.predictor, self.table, self.rows, self.keys = predictor, table, rows, keys
        self.design, self.choices = predictor.plan.design, predictor.plan.choices
        self.unseen = unseen & (rows >= first)
        self.known = {horizon: Known(table, self.design, horizon, rows) for horizon in self.design.plant.horizons}
        self.by_network: dict[str, dict[Cell, np.ndarray]] = {}

    def answer(self, place: int) -> pd.DataFrame:
        choice, past = self.choices[place], self.predictor.past
        cell, past = choice.cell, past[past.choice == place].set_index("key")
        fresh = ~np.isin(self.keys, past.index) if are_events(self.design.plant) else self.keys >= choice.serves_from
        fresh, past = fresh | self.unseen, past.reindex(self.keys)
        members = np.column_stack(
            [np.where(fresh, self._member(place, slot), past[str(slot)]) for slot in range(len(choice.members))]
        )
        measured = self.table[cell.outcome].to_numpy(float)[self.rows]
        known = hindsight(self.table, self.design, cell, self.rows)
        weights, usual = np.array([(member.weight, member.usual) for member in choice.members]).T
        predicted = np.where(fresh, blend.blended(members, measured, weights, usual, known), past.prediction)
        absent = self.known[cell.horizon].absent
        lost = sum((error * absent(name, name in choice.paired)) ** 2 for name, error in choice.reliance.items())
        channel = self.design.channels[cell.outcome]
        answer = intervals.quantiles(predicted, measured, choice.calibration, known, channel, np.sqrt(lost))
        return answer.assign(
            time=self.table.index[self.rows],
            position=self.rows,
            key=self.keys,
            outcome=cell.outcome,
            horizon=cell.horizon,
            prediction=predicted,
            measured=measured,
            naive=self._rule(choice, "naive"),
        )[["time", "position", "key", *COLUMNS]]

    def _rule(self, choice: Choice, name: str) -> np.ndarray:
        if are_events(self.design.plant):
            return np.full(len(self.rows), choice.median)
        return self.known[choice.cell.horizon].rule(choice.cell.outcome, name)

    def _member(self, place: int, slot: int) -> np.ndarray:
        choice = self.choices[place]
        cell, member = choice.cell, choice.members[slot]
        if member.family in RULES:
            return self._rule(choice, member.family)
        learner = self.predictor.learners[learner_name(place, slot, member)]
        if not FAMILIES[member.family].network:
            return single(cell, self.known[cell.horizon].cases(cell.outcome, member.framing)).predict(learner)[cell]
        if member.family not in self.by_network:
            framings = {other.cell: other.framing for other in self.choices}
            self.by_network[member.family] = joint(self.known, framings).predict(learner)
        return self.by_network[member.family][cell]


def _with_columns(table: pd.DataFrame, design: Design) -> pd.DataFrame:
    """A column that is gone, or that no longer holds numbers, counts as a dead sensor."""
    texts = [name for name in design.channels if name in table and not pd.api.types.is_numeric_dtype(table[name])]
    return table.drop(columns=texts).reindex(columns=[*design.columns, *filter(None, [design.plant.site])])
