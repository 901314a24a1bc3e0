"""Administration: accounts, the audit trail, tokens for other systems, and the state of the store."""

from core.store.database import open_store
from pages.parts.admin.accounts import accounts
from pages.parts.admin.audit import audit
from pages.parts.admin.storage import storage
from pages.parts.admin.tokens import tokens
from pages.parts.choosing import choose_section
from pages.parts.context import actor, heading, next_step

SECTIONS = {"Accounts": accounts, "Audit trail": audit, "SCADA access": tokens, "Backup and log": storage}

heading("Administration")
if not actor().may("administrator"):
    next_step("This page is for administrators. Ask one if you need an account changed.", "status", "Go to Status")
SECTIONS[choose_section("admin", list(SECTIONS))](open_store(), actor())
