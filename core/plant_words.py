"""A plant's description in an operator's words."""

from core.plant import Plant, duration
from core.text import length_text, listed, some_of

_LINKS = {"reference": "checked against", "source": "comes from", "part_of": "part of", "restates": "restates"}


def headline(plant: Plant) -> str:
    def some(names: list[str]) -> str:
        return some_of(map(plant.label, names), 5)

    if not plant.outcomes:
        return "No column is an outcome yet. Set the role of the columns that measure the discharge to Outcome."
    levers = plant.named("lever")
    return f"Outfall predicts {some(plant.outcomes)}. " + (f"Operators set {some(levers)}." if levers else "")


def notes(plant: Plant, name: str) -> str:
    """What the description says about a column beyond its role, unit and meaning."""
    column = plant.columns[name]
    said = {
        f"= {column.formula}": column.formula,
        "a 0 is no reading": column.zero == "missing",
        "a blank is zero": column.blank == "zero",
        f"{listed(f'{code:g}' for code in column.missing)} is no reading": column.missing,
        "a running total, used as a rate": column.totaliser,
        "set from the readings": column.controlled,
        "never set from the readings": column.controlled is False,
        "a category": column.category,
        **{f"{words} {plant.label(to)}": to for key, words in _LINKS.items() if (to := getattr(column, key))},
        f"known after {length_text(duration(column.delay or '0s'))}": column.delay,
        f"also named {listed(column.aliases)}": column.aliases,
    }
    text = "; ".join(words for words, applies in said.items() if applies)
    return text[:1].upper() + text[1:]


def outcomes_without_unit(plant: Plant) -> list[str]:
    """The labels of those that should have one."""
    measured = plant.meaning("concentration", "conductivity")
    return [plant.label(name) for name in plant.outcomes if name in measured and not plant.unit(name)]
