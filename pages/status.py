"""Status, the home page: is all well, and will it stay so?"""

import streamlit as st

from core.store.database import open_store
from core.workflows.status import version
from pages.parts.choosing import choose_section
from pages.parts.context import page, require_readings
from pages.parts.jobs import job_panel
from pages.parts.status.health import health_section
from pages.parts.status.now import now_section
from pages.parts.status.plants import overview
from pages.parts.status.track import track_section

REFRESH_SECONDS = 10


@st.fragment(run_every=REFRESH_SECONDS)
def refresh(drawn: tuple[object, ...]) -> None:
    if version(store) != drawn:
        st.rerun()


store = open_store()
drawn = version(store)
with st.sidebar:
    refresh(drawn)
overview(store)
context = page("Status", needs_readings=False)
job_panel(context)
require_readings(context)
sections = {"Now": now_section, "Track record": track_section, "Model health": health_section}
has_forecasts = context.plant.outcomes and not context.plant.site
sections[choose_section("status", list(sections)) if has_forecasts else "Now"](context)
