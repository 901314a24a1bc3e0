"""The manager's page. Every sentence comes from the numbers, by a template."""

from typing import Any

import pandas as pd

from core.permit.wording import basis_text, beside, exact, period_text
from core.review import decision_words
from core.review.document import Block, Points, Table, Verdict
from core.review.facts import Facts
from core.text import NOTHING, counted, listed

_MOST_LINES = {"exceedances": 6, "changes": 6, "drivers": 3, "options": 3, "decisions": 3}  # so that it fits one page


def verdict(facts: Facts) -> Verdict:
    """In or out of compliance, on permit limits alone. It is only a plain yes where every period was judged ok."""
    rows = facts.judged[facts.judged.kind == "permit"]
    if rows.empty:
        return Verdict(f"Compliance is not judged, because no permit limit was in force {facts.during}.", "info")

    def having(where: pd.Series) -> str:
        return listed(facts.plant.label(name) for name in rows.column[where].unique())

    exceeded, unsure = rows.status == "exceeded", rows.status == "check data"
    final = exceeded & ~(rows.running & (rows.of != "sample"))
    if final.any():
        text = f"Out of compliance {facts.during}: {counted(int(final.sum()), 'exceedance')}, in {having(final)}."
        return Verdict(text, "error")
    if exceeded.any():
        return Verdict(f"Over the limit so far, in a period that is still running: {having(exceeded)}.", "error")
    if unsure.any():
        return Verdict(
            f"Compliance cannot be confirmed until doubtful results are checked: {having(unsure)}.", "warning"
        )
    if (rows.status == "no data").all():
        return Verdict(f"Compliance cannot be judged: nothing that is limited was measured {facts.during}.", "warning")
    lacking = (rows.status == "no data") & ~rows.running | rows.short
    if lacking.any():
        return Verdict(
            f"No exceedance was measured {facts.during}, but results are missing for {having(lacking)}.", "warning"
        )
    if (rows.status != "ok").any():
        return Verdict("Within every permit limit so far. Some periods are still running.", "info")
    return Verdict(f"In compliance {facts.during}: every permit limit was met.", "success")


def blocks(facts: Facts) -> list[Block]:
    found: list[Block] = []
    if lines := exceedances(facts):
        found.append(Points("Exceedances", _capped(lines, "exceedances", "Compliance")))
    if facts.measured:
        compared = facts.period and f"Change from {facts.period.previous.name}"
        found.append(Table(compared or "Results", changes(facts).head(_MOST_LINES["changes"])))
    options = [*facts.advice, *(decision_words.option(scenario, facts.plant) for scenario in facts.scenarios)]
    decisions = [decision_words.headline(one, facts.plant) for one in facts.decisions if not one.decision.closed]
    return [
        *found,
        Points("Main drivers", drivers(facts)),
        Points(
            "Options", _capped(options, "options", "Scenarios") or ["None yet. Save a scenario on the What-if page."]
        ),
        Points("Open decisions", _capped(decisions, "decisions", "Decisions") or ["None."]),
    ]


def _capped(lines: list[str], kind: str, section: str) -> list[str]:
    most = _MOST_LINES[kind]
    return lines if len(lines) <= most + 1 else [*lines[:most], f"{len(lines) - most} more are under {section}."]


def exceedances(facts: Facts) -> list[str]:
    """Each exceedance, permits first. Where they are too many for the page, each limit's count and worst."""
    rows = facts.judged[facts.judged.status == "exceeded"].sort_values("kind", kind="stable")
    if len(rows) <= _MOST_LINES["exceedances"]:
        return [f"{_limited(row, facts)}: {_breach(row)}. {row.reason}".strip() for row in rows.itertuples()]
    lines = []
    for _, own in rows.groupby(["column", "of", "kind", "limit"], sort=False):
        worst = next(own.loc[[(own.value - own.limit).abs().fillna(0).idxmax()]].itertuples())
        times = f"{counted(len(own), 'time')}, at worst " if len(own) > 1 else ""
        lines.append(f"{_limited(worst, facts)}: {times}{_breach(worst)}.")
    return lines


def _limited(row: Any, facts: Facts) -> str:
    return f"{facts.plant.label(row.column)}, {basis_text(row.of).removeprefix('each ')}"


def _breach(row: Any) -> str:
    bound = f"{'a limit' if row.kind == 'permit' else 'an operating target'} of {exact(row.limit, row.unit)}"
    when = period_text(row.of, row.start, row.end, row.period)
    return f"{beside(row.value, row.limit, row.unit)} against {bound} ({when})"


def changes(facts: Facts) -> pd.DataFrame:
    """Each column's mean, as a mean of daily means, beside the previous period's. Those with a limit come first."""
    over, over_before = (_exceeded(rows) for rows in (facts.judged, facts.judged_before))
    rows, limited = [], set(facts.judged.column)
    for name, values in sorted(facts.measured.items(), key=lambda item: (item[0] not in over, item[0] not in limited)):
        mean, before = _mean(values), _mean(facts.measured_before.get(name, values[:0]))
        row = {"Quality": facts.plant.title(name), "Results": len(values), "Highest": float(values.max()), "Mean": mean}
        if facts.period:
            doubt = " (many flags)" if name in facts.doubtful else ""
            change = f"{mean / before - 1:+.0%}{doubt}" if before > 0 and mean >= 0 else NOTHING
            row |= {"Mean before": before, "Change": change}
        then = f" (before: {over_before.get(name, 0):,})" if facts.period and pd.notna(before) else ""
        rows.append(row | {"Exceedances": f"{over.get(name, 0):,}{then}" if name in limited else "No limit"})
    return pd.DataFrame(rows)


def _exceeded(rows: pd.DataFrame) -> dict[str, int]:
    return dict(rows.column[rows.status == "exceeded"].value_counts())


def _mean(values: pd.Series) -> float:
    dated = isinstance(values.index, pd.DatetimeIndex)
    return float((values.groupby(values.index.normalize()).mean() if dated else values).mean())


def drivers(facts: Facts) -> list[str]:
    """The clearest effects: on exceeded outcomes first, then on limited ones, and levers before inputs."""
    effects = facts.effects
    if effects.empty:
        return [facts.no_effects]
    clear = effects[effects.verdict.isin(["raises", "lowers"])]
    levers = facts.plant.named("lever")
    order = clear.assign(
        calm=~clear.outcome.isin(list(_exceeded(facts.judged))),
        free=~clear.outcome.isin(facts.judged.column),
        given=~clear.column.isin(levers),
        doubt=(clear.high - clear.low) / clear.effect.abs(),
    ).sort_values(["calm", "free", "given", "doubt"])
    lines = list(order.drop_duplicates("column").sentence[: _MOST_LINES["drivers"]])
    answered = effects.column[effects.verdict != "cannot tell"]
    unknown = effects[effects.column.isin(levers) & ~effects.column.isin(answered)]
    if len(unknown):
        lines.append(
            f"The records cannot tell what {listed(map(facts.plant.label, unknown.column.unique()), 'or')} does."
        )
    return lines or ["The records show no clear effect of any lever or input."]
