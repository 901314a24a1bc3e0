"""Findings as an operator reads them."""

from core.causal.finding import FEWEST_ROWS, LEAST_OWN_SHARE, Condition, Finding, Interval
from core.plant import Plant
from core.text import counted, length_text, listed, number, quantity


def sentence(finding: Finding, plant: Plant) -> str:
    column, outcome, unit = plant.label(finding.column), plant.label(finding.outcome), plant.unit(finding.outcome)
    if finding.verdict == "cannot tell" or finding.evidence is None:
        return f"Cannot tell what {column} does to {outcome}: {_why_not(finding, plant)}."
    size = finding.evidence.interval.times((finding.evidence.interval.sign or 1) * finding.swing)
    held = f"Holding {column} {_swing(finding, plant)} higher, a typical swing,"
    if finding.verdict == "negligible":
        return f"{held} hardly moves {outcome}: by {quantity(max(-size.low, size.high), unit, 2)} at most."
    proviso = f", provided that no controller sets it from {outcome}" if finding.unvouched else ""
    return f"{held} {finding.verdict} {outcome} by {_likely(size, unit)}{proviso}."


def headline(findings: list[Finding], plant: Plant) -> str:
    """What drives one outcome, strongest first."""
    outcome = plant.label(findings[0].outcome)
    moves = []
    for verdict, verb in (("raises", "rises"), ("lowers", "falls")):
        names = [plant.label(found.column) for found in ranked(findings) if found.verdict == verdict]
        if names:
            moves.append(f"{verb} with higher {listed(names)}")
    if moves:
        return f"{outcome} {', and '.join(moves)}."
    if all(found.verdict == "negligible" for found in findings):
        return f"None of the levers and inputs moves {outcome} enough to matter."
    return f"These records cannot tell what drives {outcome}."


def lever_summary(findings: list[Finding], plant: Plant) -> str:
    """What the levers do across all outcomes, or the inputs where no lever does anything."""
    clear = [found for found in findings if found.verdict in ("raises", "lowers")]
    acting = {found.column for found in clear}
    sentences = []
    for column in [name for name in plant.named("lever") if name in acting] or sorted(acting):
        moves = [
            f"{verdict} {listed(moved)}"
            for verdict in ("raises", "lowers")
            if (moved := [plant.label(f.outcome) for f in clear if (f.column, f.verdict) == (column, verdict)])
        ]
        sentences.append(f"Higher {plant.label(column)} {', and '.join(moves)}.")
    return " ".join(sentences[:3]) or "These records show no clear effect of any lever or input."


def ranked(findings: list[Finding]) -> list[Finding]:
    """Clear effects first, and within each verdict the largest for a typical swing."""
    order = {"raises": 0, "lowers": 0, "negligible": 1, "cannot tell": 2}
    return sorted(
        findings, key=lambda f: (order[f.verdict], -abs(f.evidence.interval.effect) * f.swing if f.evidence else 1)
    )


def _swing(finding: Finding, plant: Plant) -> str:
    return quantity(finding.swing, plant.unit(finding.column), 2)


def _likely(interval: Interval, unit: str) -> str:
    return f"{quantity(interval.effect, unit, 2)} (likely {number(interval.low, 2)} to {number(interval.high, 2)})"


def _why_not(finding: Finding, plant: Plant) -> str:
    found, outcome = finding.evidence, plant.label(finding.outcome)
    match finding.doubt:
        case "text":
            return "it is a category, not a number"
        case "few rows":
            return f"they were measured together only {counted(finding.rows, 'time')}, and {FEWEST_ROWS} are needed"
        case "constant":
            return f"it never changed while {outcome} was measured"
        case "flat outcome":
            return f"{outcome} never changed"
        case "feedback" if found and found.feedback and not found.feedback.seen:
            return f"the two move in step, just as they would if it were set from {outcome}, by hand or by a controller"
        case "feedback":
            return f"it is adjusted in answer to {outcome}, so cause and effect are tangled"
        case "variation" if found and found.own_share >= LEAST_OWN_SHARE:
            return f"all the evidence comes from a few {'sites' if plant.site else 'readings'}"
        case "variation":
            return "it barely moves except together with the other levers and inputs"
        case "unstable":
            return f"the effect points opposite ways in different {'sites' if plant.site else 'periods'}"
        case "placebo":
            return "a placebo, its own record put out of order, shows effects as large"
    assert found is not None
    swing, unit = found.interval.times(finding.swing), plant.unit(finding.outcome)
    return (
        f"holding it {_swing(finding, plant)} higher, a typical swing, could lower {outcome} by "
        f"{quantity(-swing.low, unit, 2)} or raise it by {quantity(swing.high, unit, 2)}"
    )


def length_of(steps: int, plant: Plant) -> str:
    """A number of the plant's steps as a length of time, or as samples."""
    if plant.step_length is None:
        return counted(steps, "event" if plant.site else "sample")
    return length_text(steps * plant.step_length)


def basis(finding: Finding, plant: Plant) -> str:
    """The effect per unit, the rows and time scale that it comes from, and how soon it arrives."""
    if finding.evidence is None:
        return ""
    effect = _likely(finding.evidence.interval, plant.unit(finding.outcome))
    per_unit = f"For each unit of {plant.title(finding.column)} the effect is {effect}"
    if finding.doubt == "feedback":
        seeming = quantity(finding.evidence.interval.effect, plant.unit(finding.outcome), 2)
        per_unit = f"Each unit of {plant.title(finding.column)} goes with {seeming}, which may not be its effect"
    if plant.site:
        return f"{per_unit}. That is from {counted(finding.rows, 'event')} grouped by site."
    length = length_of(finding.block, plant)
    rows = {"1 day": "daily values", "1 hour": "hourly values"}.get(length, f"values, one every {length}")
    settling = finding.evidence.settling
    soon = (
        f" It takes roughly {length_of(settling, plant)} to arrive in full." if settling and not finding.doubt else ""
    )
    return f"{per_unit}. That is from {finding.rows:,} {rows if plant.step else 'samples'}.{soon}"


def condition_sentence(finding: Finding, condition: Condition, plant: Plant) -> str:
    low, high = (
        f"{_likely(effect.times(finding.swing), plant.unit(finding.outcome))} at "
        f"{quantity(value, plant.unit(condition.column))}"
        for value, effect in zip(condition.values, condition.effects, strict=True)
    )
    other = plant.label(condition.column)
    how = f"is not the same at every {other}" if condition.column == finding.column else f"depends on {other}"
    return f"The effect {how}. A typical swing changes {plant.label(finding.outcome)} by {low}, and by {high}."
