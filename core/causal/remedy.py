"""What to do about a "cannot tell"."""

import math

from core.causal.finding import Finding
from core.causal.words import length_of
from core.plant import Plant
from core.text import number, quantity

_READINGS = 4  # in each spell of a step test, at least
_MOST_PAIRS = 16


def remedy(finding: Finding, plant: Plant) -> str:
    """What would settle a "cannot tell"; empty for other verdicts."""
    column, outcome = plant.label(finding.column), plant.label(finding.outcome)
    if finding.doubt is None:
        return ""
    if finding.doubt == "text":
        return f"Describe a column that is 1 for one value of {column} and 0 otherwise, and it will get an effect."
    if finding.doubt == "flat outcome":
        return f"Check the instrument and the detection limit of {outcome}."
    if plant.site:
        return f"Sample more sites and storms that differ in {column} but are otherwise alike."
    if plant.columns[finding.column].role != "lever":
        return (
            f"{column} cannot be set, so no step test is possible. Measure it and {outcome} together more often, "
            "above all when it is unusually high or low."
        )
    reaction = finding.evidence.feedback if finding.evidence and finding.doubt == "feedback" else None
    if reaction and not reaction.seen and plant.columns[finding.column].controlled is None:
        return (
            f"{_step_test(finding, plant)} Or, if neither a controller nor a person ever sets {column} from the "
            "readings, say so under Data > Description > More about one column."
        )
    return _step_test(finding, plant)


def _step_test(finding: Finding, plant: Plant) -> str:
    centre, swing, (lowest, highest) = finding.centre, finding.swing, finding.span
    low, high = max(centre - swing, lowest), min(centre + swing, highest)
    settings = f"{number(low)} and {quantity(high, plant.unit(finding.column))}"
    if number(low) == number(high):
        settings = "a low and a high setting"
    hold = (finding.evidence.settling if finding.evidence else 0) + _READINGS * finding.block
    return (
        f"A step test should settle it. If your limits allow, switch {plant.label(finding.column)} between {settings} "
        f"on a schedule fixed in advance, with any controller off. Hold each for {length_of(hold, plant)}, measure "
        f"{plant.label(finding.outcome)} throughout, and do both {_pairs(finding)} times."
    )


def _pairs(finding: Finding) -> int:
    """Low and high spells for about 80% power against a difference of half the outcome's SD, within reason."""
    if finding.evidence is None:
        return 6
    pairs = 2 * (2.8 * finding.evidence.noise / (finding.outcome_swing / 2)) ** 2 / _READINGS
    return min(max(math.ceil(pairs), 3), _MOST_PAIRS)
