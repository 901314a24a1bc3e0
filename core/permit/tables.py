"""Compliance rows as people read them: a verdict, a line for each limit, and a line for each period."""

from typing import Any

import pandas as pd

from core.permit.compliance import STATUSES, summary
from core.permit.wording import basis_text, beside, bounds_text, period_text
from core.plant import Plant
from core.text import Tone, listed


def verdict(rows: pd.DataFrame, plant: Plant) -> tuple[Tone, str]:
    """How the permit was kept, and the targets. Only what was measured and passed reads as success."""
    limits = summary(rows)
    permit, over = limits.kind == "permit", limits.status == "exceeded"
    finished = limits.column.isin(rows.column[(rows.status == "exceeded") & ~rows.running & (rows.kind == "permit")])
    findings: list[tuple[Tone, str, pd.Series]] = [
        ("error", "Permit limit exceeded", permit & over & finished),
        ("error", "Outside the limit so far", permit & over & ~finished),
        ("warning", "Doubtful results need a ruling", limits.status == "check data"),
        ("warning", "Too few samples", limits.column.isin(rows.column[rows.short])),
        ("warning", "Off target", ~permit & over),
        ("warning", "Not measured", limits.status == "no data"),
    ]
    found = [
        (tone, f"{text}: {listed(map(plant.label, limits.column[at].unique()))}.")
        for tone, text, at in findings
        if at.any()
    ]
    if found:
        return found[0][0], " ".join(text for _, text in found)
    gaps = " Some periods have no result." if limits["no data"].any() else ""
    if rows.running.any():
        return "info", f"Within every limit so far.{gaps}"
    return "info" if gaps else "success", f"Every measured period is within its limit.{gaps}"


def worst_first(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.sort_values("status", key=lambda status: status.map(STATUSES.index), kind="stable", ignore_index=True)


def limits_table(rows: pd.DataFrame, plant: Plant) -> pd.DataFrame:
    limits = worst_first(summary(rows))
    each = list(limits.itertuples())
    return pd.DataFrame(
        {
            "Measurement": limits.column.map(plant.label),
            "Limit": list(map(rule_text, each)),
            "Status": list(map(_status, each)),
            "Worst figure": list(map(_figure, each)),
            "Periods": period_counts(limits),
        }
    )


def period_counts(limits: pd.DataFrame) -> list[str]:
    """'1 exceeded, 30 ok' for each row of a `compliance.summary`."""
    counts = limits[list(STATUSES)].to_dict("records")
    return [", ".join(f"{count:,} {status}" for status, count in row.items() if count) for row in counts]


def periods_table(rows: pd.DataFrame) -> pd.DataFrame:
    each = list(rows.itertuples())
    return pd.DataFrame(
        {
            "Period": [period_text(row.of, row.start, row.end, row.period) for row in each],
            "Figure": list(map(_figure, each)),
            "Limit": [bounds_text(row.min, row.max, row.unit) for row in each],
            "Status": list(map(_status, each)),
            "Samples": [row.samples for row in each],
            "Days": [row.days for row in each],
            "Remarks": [row.reason for row in each],
        }
    )


def _status(row: Any) -> str:
    if row.running and row.status == "exceeded":
        return "Exceeded so far"
    if row.status == "incomplete":
        return "Too few samples" if row.short else "OK so far"
    return "OK" if row.status == "ok" else str(row.status).capitalize()


def rule_text(row: Any) -> str:
    basis = basis_text(row.of).capitalize() if row.kind == "permit" else f"Target: {basis_text(row.of)}"
    return f"{basis} {bounds_text(row.min, row.max, row.unit)}"


def _figure(row: Any) -> str:
    return beside(row.value, row.limit, row.unit)
