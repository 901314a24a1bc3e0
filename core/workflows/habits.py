"""A plant's remembered answers about its files."""

from collections.abc import Iterable

from core.intake.inquiry import Habit
from core.store.database import Change, Store
from core.store.imports import HABITS, ONLY, Habits
from core.workflows.actors import Actor

_MOST = 200
_WORDING = {
    "dates": "Dates are {answer}.",
    "swapped": "Dates whose day and month seem swapped: {answer} them.",
    "decimal": "The decimal mark is a {answer}.",
    "good": "Good readings have the quality code {answer}.",
    "labels": 'What "{subject}" tells apart: {answer}.',
    "units": "The unit of {subject}: {answer}.",
    "names": "A file without a header has the columns: {answer}.",
    "encoding": "Text files that begin like an earlier one are in its encoding, {answer}.",
    "text": 'The text "{text}" in {column} means {answer}.',
}


def habits_of(source: Store | Change, plant_id: int) -> tuple[Habit, ...]:
    entry = HABITS.find(source, plant_id, ONLY)
    return entry.value.known if entry else ()


def remember(change: Change, plant_id: int, learned: Iterable[Habit]) -> None:
    before = habits_of(change, plant_id)
    known = {habit.headings: habit.answers for habit in before}
    for habit in learned:
        known[habit.headings] = known.pop(habit.headings, {}) | habit.answers
    after = tuple(Habit(headings, answers) for headings, answers in known.items() if answers)[-_MOST:]
    if after != before:
        HABITS.put(change, plant_id, ONLY, Habits(after))


def in_words(habits: Iterable[Habit]) -> dict[str, str]:
    """A sentence for each answer that a person may want to take back, by its key."""
    found: dict[str, dict[str, None]] = {}
    for key, answer in (item for habit in habits for item in habit.answers.items()):
        topic, _, subject = key.partition(":")
        column, _, text = subject.partition(":")
        if topic in _WORDING:
            sentence = _WORDING[topic].format(answer=answer, subject=subject, text=text, column=column or "any column")
            found.setdefault(key, {})[sentence] = None
    return {key: " In other files: ".join(sentences) for key, sentences in found.items()}


def forget(store: Store, actor: Actor, plant_id: int, key: str) -> None:
    """The next file that raises this question will ask it again. Stored readings stay as they are."""
    actor.require("engineer")
    with store.change(actor.name) as change:
        kept = [
            Habit(habit.headings, {other: answer for other, answer in habit.answers.items() if other != key})
            for habit in habits_of(change, plant_id)
        ]
        HABITS.put(change, plant_id, ONLY, Habits(tuple(habit for habit in kept if habit.answers)))
        change.audit("forgot an answer about files", key, plant_id)
