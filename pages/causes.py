"""Causes: what moves each outcome, and how sure that is."""

from core.causal.controls import causes
from pages.parts.causes.detail import one_cause
from pages.parts.causes.drivers import drivers, overview
from pages.parts.choosing import choose_section
from pages.parts.context import next_step, page, require_outcomes

SECTIONS = {"What drives it": drivers, "One cause in detail": one_cause, "All outcomes": overview}

context = page("Causes")
require_outcomes(context)
if not causes(context.plant):
    message = "No column is a lever or an input yet. Say which columns operators set and which arrive from outside."
    next_step(message, "data", "Describe the columns", section="Description")
SECTIONS[choose_section("causes", list(SECTIONS))](context)
