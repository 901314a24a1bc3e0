"""Data: add files, look at the readings, rule on flags, and say what each column is."""

from pages.parts.choosing import choose_section
from pages.parts.context import page
from pages.parts.data.checks import checks
from pages.parts.data.description import edit_description
from pages.parts.data.history import import_history
from pages.parts.data.trends import trends
from pages.parts.data.upload import add_data

context = page("Data", needs_readings=False)
sections = {
    "Trends": trends,
    "Checks": checks,
    "Add data": add_data,
    "Description": edit_description,
    "Imports": import_history,
}
if not context.data.imports:
    sections = {name: sections[name] for name in ("Add data", "Description", "Imports")}
sections[choose_section("data", list(sections))](context)
