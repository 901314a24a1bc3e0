"""The checks behind a verdict, as an operator reads them."""

from dataclasses import dataclass

from core.causal.finding import Evidence, Finding
from core.plant import Plant
from core.text import counted, listed, number, percent


@dataclass(frozen=True)
class Check:
    name: str
    passed: bool | None  # None where it only informs, or does not apply
    detail: str


def checks(finding: Finding, plant: Plant) -> list[Check]:
    found = finding.evidence
    if found is None:
        return []
    called = bool(found.interval.sign)
    thirds = listed(number(period.effect * finding.swing, 2) for period in found.periods)
    where = "thirds of the sites" if plant.site else "thirds of the record"
    variation = (
        f"{percent(found.own_share)} of its variation is not explained by the controls, and the estimate rests on "
        f"about {counted(round(found.carriers), 'site' if plant.site else 'reading')}."
    )
    tries = percent(found.placebo) if found.placebo else "none"
    placebo = f"Put out of order, its record shows as large an effect in {tries} of the tries."
    stability = f"In the {where} where it moved, a typical swing gives {thirds} {plant.unit(finding.outcome)}"
    robustness = (
        f"To erase the effect, something unmeasured would have to explain {percent(found.robustness)} of what is "
        "left unexplained in both the cause and the outcome."
    )
    return [
        Check("Independent variation", found.varies, variation),
        _feedback_check(finding, found, plant),
        Check("Placebo", found.beats_placebo if called else None, placebo),
        Check("Stability", found.stable if called else None, f"{stability.rstrip()}."),
        Check("Robustness value", None, robustness),
    ]


def _feedback_check(finding: Finding, found: Evidence, plant: Plant) -> Check:
    name, outcome = "Feedback check", plant.label(finding.outcome)
    if plant.columns[finding.column].role != "lever":
        return Check(name, None, "An input arrives from outside, so it cannot answer to the outcome.")
    if found.feedback is None:
        return Check(name, True, f"Readings of {outcome} do not foretell its moves.")
    if finding.unvouched:
        return Check(
            name,
            True,
            f"Readings of {outcome} do not foretell its moves, but a fast controller can leave no trace. If one sets "
            "it, say so under Data > Description > More about one column.",
        )
    way = "up" if found.feedback.pull > 0 else "down"
    reaction = f"It {'goes' if found.feedback.seen else 'may be turned'} {way} when {outcome} reads high"
    if finding.doubt == "feedback":
        return Check(name, False, f"{reaction}, which can hide or reverse the effect.")
    return Check(name, True, f"{reaction}. That is allowed for, and would not produce this effect.")
