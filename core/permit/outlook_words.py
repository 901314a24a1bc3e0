"""A running period's outlook, and any stated chance, in an operator's words."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context

from core.permit.outlook import Outlook
from core.permit.wording import beside, beyond_text
from core.text import counted, percent, quantity


def so_far_text(ahead: Outlook, unit: str) -> str:
    span, mean = ahead.term.span, "geometric mean" if "geometric" in ahead.term.limit.of else "mean"
    if ahead.so_far is None:
        return f"no result yet this {span}."
    return (
        f"the {span}'s {mean} so far is {beside(ahead.so_far, ahead.bound, unit)}, from {counted(ahead.days, 'day')}."
    )


def outlook_text(ahead: Outlook, unit: str, *, with_room: bool = True) -> str:
    """The chance that the period ends outside its limit, and the room that is left."""
    limit, span, said = ahead.term.limit, ahead.term.span, []
    upper = ahead.bound == limit.max
    if ahead.room is None:
        return f"No more sampling days are expected this {span}."
    if ahead.chance is not None:
        chance = chance_text(ahead.chance).capitalize()
        said.append(f"{chance} chance that the {span} ends {beyond_text(limit.min, limit.max, unit)}.")
    days = counted(ahead.remaining, "remaining sampling day")
    if upper and ahead.room < 0:
        said.append(f"Even zeros on its {days} would not bring the {span} back.")
    elif with_room and ahead.room > 0:
        room = quantity(_rounded_safely(ahead.room, upper), unit)
        said.append(f"The {days} {'may average at most' if upper else 'must average at least'} {room}.")
    return " ".join(said)


def _rounded_safely(room: float, upper: bool) -> float:
    """To three figures, towards the side that keeps the limit."""

    return float(Context(3, ROUND_FLOOR if upper else ROUND_CEILING).create_decimal(f"{room:.12g}"))


def chance_text(chance: float) -> str:
    """No forecast is certain, so none reads as 0% or 100%."""
    return percent(min(max(chance, 0.001), 0.999))
