"""Questions that a file cannot settle, the answers to them, and the log of what reading it did."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NoReturn

from core.errors import OutfallError
from core.plant import Plant
from core.text import counted, listed

_FOR_ONE_FILE = {"year", "month", "day"}  # next month's export needs another answer
_EXAMPLES = 3


class Question(OutfallError):
    """Reading cannot go on without an answer. `key` is a topic, or "topic:subject"; `options` explain each answer."""

    def __init__(self, key: str, text: str, options: Mapping[str, str], example: str = "") -> None:
        super().__init__(text)
        self.key, self.options, self.example = key, dict(options), example
        self.file = ""


@dataclass(frozen=True)
class Choice:
    """How a question was settled, for the preview to show and the user to change."""

    key: str
    label: str
    options: Mapping[str, str]
    chosen: str


@dataclass(frozen=True)
class Habit:
    """What is known about a plant's files that have these headings. One without headings holds for all its files."""

    headings: tuple[str, ...]
    answers: dict[str, str]

    def fits(self, headings: Sequence[str]) -> bool:
        return 2 * len(set(self.headings) & set(headings)) >= max(len(self.headings), len(headings), 1)


@dataclass
class Log:
    """What reading one file skipped and changed."""

    remarks: dict[str, None] = field(default_factory=dict)
    skipped: Counter[str] = field(default_factory=Counter)  # cells, by reason
    examples: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    warnings: set[str] = field(default_factory=set)  # the reasons for which real results may have been skipped
    choices: list[Choice] = field(default_factory=list)

    def note(self, text: str) -> None:
        self.remarks[text] = None

    def skip(self, cells: int, reason: str, examples: Iterable[str] = (), *, warn: bool = False) -> None:
        if cells:
            self.skipped[reason] += int(cells)
            self.examples[reason] = list(dict.fromkeys([*self.examples[reason], *examples]))[: _EXAMPLES + 1]
            self.warnings |= {reason} if warn else set()

    def add(self, other: Log) -> None:
        self.remarks |= other.remarks
        for reason, cells in other.skipped.items():
            self.skip(cells, reason, other.examples[reason], warn=reason in other.warnings)

    def lines(self, *, warnings: bool) -> list[str]:
        skips = [self._line(reason) for reason in self.skipped if (reason in self.warnings) == warnings]
        return skips if warnings else [*self.remarks, *skips]

    def _line(self, reason: str) -> str:
        examples = self.examples[reason]
        shown = [*examples[:_EXAMPLES], *(["more"] if len(examples) > _EXAMPLES else [])]
        return f"Skipped {counted(self.skipped[reason], 'cell')} {reason}{f' ({listed(shown)})' if shown else ''}."


@dataclass(frozen=True)
class Inquiry:
    """What is known while one table is read. The file's own evidence comes first, then `given`, then `habits`."""

    where: str
    plant: Plant = field(default_factory=Plant)
    given: Mapping[str, str] = field(default_factory=dict)
    habits: Sequence[Habit] = ()  # oldest first
    headings: tuple[str, ...] = ()
    has_readings: bool = False  # the plant is not empty
    log: Log = field(default_factory=Log)
    settled: dict[str, str] = field(default_factory=dict)  # to remember for the next file like this one

    def remembered(self, key: str) -> str | None:
        fitting = (habit for habit in reversed(self.habits) if not habit.headings or habit.fits(self.headings))
        return next((habit.answers[key] for habit in fitting if key in habit.answers), None)

    def answer(self, key: str) -> str | None:
        """An answer given for the whole topic holds for each of its subjects."""
        found = self.given.get(key) or self.given.get(key.partition(":")[0]) or self.remembered(key)
        if found and key not in _FOR_ONE_FILE:
            self.settled[key] = found
        return found

    def ask(self, key: str, text: str, options: Mapping[str, str] | None = None, example: str = "") -> str:
        found = self.answer(key)
        if found is None or (options and found not in options):
            raise Question(key, f"{self.where}: {text}", options or {}, example)
        return found

    def refuse(self, text: str) -> NoReturn:
        raise OutfallError(f"{self.where}: {text}")


def each_in_turn[T, R](items: Sequence[T], read: Callable[[T], R]) -> list[R]:
    """Read every item. One that raises a question is tried again after the others, which may have settled it."""
    results: dict[int, R] = {}
    for place, item in enumerate(items if len(items) > 1 else ()):
        with suppress(Question):
            results[place] = read(item)
    return [results[place] if place in results else read(item) for place, item in enumerate(items)]
