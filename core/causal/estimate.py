"""The settled effect of a column on an outcome, with its checks. Importing this module loads EconML."""

from dataclasses import replace

from core.causal import checks
from core.causal.conditions import QUANTILES, conditions
from core.causal.dml import Fit, carriers, fit_effect
from core.causal.feedback import feedback, pull_on
from core.causal.finding import Condition, Doubt, Evidence, Feedback, Finding, Interval
from core.causal.regression import unexplained
from core.causal.study import FEWEST_TO_ESTIMATE, Bench, Study
from core.causal.timing import over_responses

_NO_VARIATION = 1e-7


def estimate(bench: Bench, column: str, outcome: str, controls: list[str]) -> Finding:
    """How much `outcome` ends up changing if `column` is held one unit higher and `controls` stay as they were."""
    finding = Finding(column, outcome, tuple(controls))
    if bench.plant.columns[column].is_text:
        return replace(finding, obstacle="text")
    cause, result = bench.table[column], bench.table[outcome]
    if min(cause.count(), result.count()) < FEWEST_TO_ESTIMATE:
        return replace(finding, rows=int(min(cause.count(), result.count())), obstacle="few rows")
    pull = pull_on(bench, column, outcome, controls)
    scale = bench.scale(column, outcome, coarse=not pull.clear)
    finding = replace(
        finding,
        block=scale.block,
        centre=float(cause.mean()),
        swing=float(cause.std()),
        span=(float(cause.quantile(0.05)), float(cause.quantile(0.95))),
        outcome_swing=float(result.std()),
    )
    study = bench.study(column, outcome, controls, scale)
    if study is None:
        both = bench.at(scale)[[column, outcome]].dropna()
        flat: Doubt = "flat outcome" if both[outcome].nunique() < 2 else "constant"
        return replace(finding, rows=len(both), obstacle="few rows" if len(both) < FEWEST_TO_ESTIMATE else flat)
    finding = replace(finding, rows=len(study.rows), controls=study.held)
    one_site = study.sites is not None and study.sites.max() < 2
    if one_site or unexplained(study.controls, study.cause).var() < _NO_VARIATION:
        return replace(finding, obstacle="variation")
    fit = fit_effect(study.outcome, study.cause, study.controls, study.sites)

    def finer() -> Study | None:
        fine = bench.scale(column, outcome, coarse=False)
        return bench.study(column, outcome, controls, fine) if fine != scale else None

    interval = over_responses(study, fit).times(study.per_unit)
    evidence = _evidence(study, fit, interval, feedback(bench, study, pull, interval, finer), scale.block)
    finding = replace(finding, evidence=evidence)
    if finding.verdict not in ("raises", "lowers"):
        return finding
    differing = []
    for name, (low, high) in conditions(study, fit, bench.plant.columns[outcome].source).items():
        lowest, highest = bench.at(scale)[name].iloc[study.rows].quantile(QUANTILES).tolist()
        differing.append(Condition(name, (lowest, highest), (low.times(study.per_unit), high.times(study.per_unit))))
    return replace(finding, evidence=replace(evidence, conditions=tuple(differing)))


def _evidence(study: Study, fit: Fit, interval: Interval, reaction: Feedback | None, block: int) -> Evidence:
    if reaction and reaction.misleads:  # even the sign is in doubt, so the interval must not suggest one
        reach = max(abs(interval.low), abs(interval.high))
        interval = Interval(interval.effect, -reach, reach)
    own = unexplained(study.other_levels, study.level)
    return Evidence(
        interval=interval,
        own_share=float(own.var() / study.level.var()),
        carriers=min(carriers(fit.cause, study.sites), carriers(own, study.sites)),
        placebo=checks.placebo(fit, study.sites),
        periods=tuple(period.times(study.per_unit) for period in checks.periods(fit, study.sites)),
        robustness=fit.robustness,
        feedback=reaction,
        noise=float(study.process.noise.std() * study.outcome_scale),
        settling=study.response.settling * block,
    )
