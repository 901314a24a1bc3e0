"""Review: the report for the management meeting, the decision log, and the reports already issued."""

from pages.parts.choosing import choose_section
from pages.parts.context import page
from pages.parts.review.decisions import decision_log
from pages.parts.review.issued import issued
from pages.parts.review.report import report

context = page("Review")
sections = {"Report": report, "Decisions": decision_log, "Issued reports": issued}
sections[choose_section("review", list(sections))](context)
