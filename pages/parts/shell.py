"""What surrounds every page: the logo, the plant picker and the list of pages."""

from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from core.store.database import open_store
from core.workflows.examples import train_next
from core.workflows.plants import own_plants_first
from pages.parts import show
from pages.parts.account import account_box, actor
from pages.parts.context import choose_plant, chosen_plant, plant_name

_HERE = Path(__file__).parent
_LAYOUT = """<style>
[data-testid=stMainBlockContainer] { padding: 1.5rem 2.5rem 4rem; max-width: 1600px }
[data-testid=stHeader], [data-testid=stHeader] * { background: transparent; pointer-events: none }
[data-testid=stHeader] button, [data-testid=stHeader] button * { pointer-events: auto }
[data-testid=stToastContainer] { top: auto; bottom: 1rem }
[data-testid=stCaptionContainer] { opacity: .78 }
</style>"""
# Streamlit adds a step to the browser's history for each parameter that a page puts in its address, so Back would take
# up to four presses to leave a page. Only the first change after something that the user did is a step.
_ONE_STEP_BACK = """<script>
if (!Object.hasOwn(history, "pushState")) {
  let acted = false;
  for (const kind of ["pointerdown", "keydown", "click"]) addEventListener(kind, () => { acted = true }, true);
  history.pushState = (...given) => {
    History.prototype[acted ? "pushState" : "replaceState"].apply(history, given);
    acted = false;
  };
}
</script>"""


def _page(name: str, title: str, icon: str, *, shown: bool = True) -> StreamlitPage:
    return st.Page(
        f"pages/{name}.py",
        title=title,
        icon=f":material/{icon}:",
        default=name == "status",
        visibility="visible" if shown else "hidden",
    )


def pages() -> dict[str, list[StreamlitPage]]:
    # Set before the navigation is drawn, or the browser fetches the page's Material icon from Google as the favicon.
    st.set_page_config(page_icon=str(_HERE / "icon.svg"), layout="wide")
    entry = chosen_plant(open_store())
    kind = entry.value.description.kind if entry else None
    return {
        "": [
            _page("status", "Status", "speed"),
            _page("whatif", "What-if", "tune"),
            _page("causes", "Causes", "account_tree"),
            _page("tower", "Water balance", "water_drop", shown=kind in ("tower", None)),
            _page("catchment", "Design storm", "rainy", shown=kind == "catchment"),
            _page("review", "Review", "summarize"),
        ],
        "Set up": [
            _page("data", "Data", "table_chart"),
            _page("limits", "Limits", "rule"),
            _page("models", "Models", "leaderboard"),
            _page("plants", "Plants", "factory"),
            _page("admin", "Administration", "admin_panel_settings", shown=actor().may("administrator")),
        ],
    }


def run(page: StreamlitPage) -> None:
    st.set_page_config(f"{page.title} · Outfall")
    st.logo(str(_HERE / "logo.svg"), icon_image=str(_HERE / "icon.svg"), size="large")
    st.html(_LAYOUT)
    with show.messages():
        _plant_picker()
        account_box()
        st.sidebar.html(_ONE_STEP_BACK, unsafe_allow_javascript=True)
        show.confirm_done()
        page.run()


def _plant_picker() -> None:
    store = open_store()
    if entry := chosen_plant(store):
        if st.query_params.get("plant") != str(entry.id):
            st.query_params["plant"] = str(entry.id)
        st.session_state["plant"] = entry.id
        train_next(store, entry.id)
    if names := {other.id: plant_name(other) for other in own_plants_first(store)}:
        st.session_state["plant picker"] = entry.id if entry else None
        st.sidebar.selectbox(
            "Plant",
            names,
            format_func=names.__getitem__,
            key="plant picker",
            placeholder="Choose a plant",
            on_change=lambda: choose_plant(st.session_state["plant picker"]),
        )
