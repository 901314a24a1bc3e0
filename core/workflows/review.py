"""Writing the review of a period, and issuing it."""

from collections.abc import Sequence
from datetime import date
from importlib.metadata import version
from typing import Literal

from core.errors import OutfallError
from core.permit.periods import span_around
from core.review import render
from core.review.document import Report
from core.review.period import Period
from core.review.report import write
from core.store.collection import Entry
from core.store.database import Store, now
from core.store.reviews import REPORTS, IssuedReport, read_report, write_report
from core.text import moment
from core.workflows.actors import Actor
from core.workflows.data import Snapshot, snapshot
from core.workflows.review_facts import gather


def month_period(data: Snapshot, day: date | None = None) -> Period | None:
    """The month around `day`, by default the last that the record reaches the end of. None if nothing is dated."""
    if data.first is None or data.last is None:
        if day:
            raise OutfallError("These readings have no dates, so no month can be picked out. Leave the month out.")
        return None
    last = max(min(data.last, now()), data.first).date()
    month = Period(*span_around("month", day or last))
    unfinished = not day and last < month.end and data.first.date() < month.start
    return month.previous if unfinished else month


def review(
    data: Snapshot,
    period: Period | None,
    scenario_ids: Sequence[int] | None = None,
    *,
    complete: bool = True,
    issuer: str = "",
) -> Report:
    """The review as the data now stands, with the newest saved scenarios unless some are chosen."""
    if not data.imports:
        raise OutfallError("This plant has no readings to review. Import a file first.")
    made = f"Issued by {issuer}" if issuer else "Not issued. Written"
    byline = f"{made} on {moment(now())} with Outfall {version('outfall')}."
    return write(gather(data, period, scenario_ids, complete), byline)


def issue_report(
    store: Store, actor: Actor, plant_id: int, period: Period | None, scenario_ids: Sequence[int] | None = None
) -> Entry[IssuedReport]:
    """Freeze the review, so that it opens unchanged whatever is imported later."""
    actor.require("engineer")
    report = review(snapshot(store, plant_id), period, scenario_ids, issuer=actor.name)
    folder = write_report(store, render.to_html(report), render.to_workbook(report))
    issued = IssuedReport(period.name if period else "All results", report.verdict.text, folder)
    with store.change(actor.name) as change:
        change.audit("issued a report", issued.period, plant_id)
        return REPORTS.add(change, plant_id, issued)


def issued_reports(data: Snapshot) -> list[Entry[IssuedReport]]:
    """Newest first."""
    return REPORTS.all(data.store, data.plant_id)[::-1]


def issued_file(store: Store, report: IssuedReport, suffix: Literal["html", "xlsx"]) -> bytes:
    return read_report(store, report, suffix)
