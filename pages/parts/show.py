"""Ways to show things. Streamlit reads Markdown nearly everywhere, so users' text always passes through `plain`."""

import re
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from core import spreadsheet
from core.charts.style import CONFIG
from core.errors import OutfallError
from core.text import Tone

DATE = "YYYY-MM-DD"  # of every date field
_ICONS = {"info": "info", "success": "check_circle", "warning": "warning", "error": "error"}
_TO_TOP = """<script>document.querySelector("[data-testid=stMain]").scrollTo(0, 0) // %s</script>"""


def plain(text: str) -> str:
    """`text` with nothing left in it that Markdown would act on, bare links and :codes: included."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text).replace("\n", "  \n")
    return re.sub(r"(?i)(\\:(?=\S)|\\@|\bwww)", "\\1\u2060", escaped)


def say(text: str, tone: Tone = "info") -> None:
    """A sentence in a coloured box, with an icon so that colour never stands alone."""
    getattr(st, tone)(plain(text), icon=f":material/{_ICONS[tone]}:")


def lead(text: str) -> None:
    """The page's answer, larger than the text around it."""
    st.markdown(f"##### {plain(text)}", anchors=False)


@contextmanager
def say_with_buttons(text: str, tone: Tone = "info") -> Iterator[None]:
    """`say`, with whatever the block draws kept together on its right."""
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        say(text, tone)
        with st.container(horizontal=True, width="content", wrap=False):
            yield


def note(text: str) -> None:
    st.caption(plain(text))


@contextmanager
def messages() -> Iterator[None]:
    """Show an `OutfallError` as its message, and carry on with the page."""
    try:
        yield
    except OutfallError as error:
        say(str(error), "error")


def done(text: str, *, to_top: bool = False) -> None:
    """Redraw the page after a change, and confirm the change there. `to_top` goes back up to the page's answer."""
    st.session_state["done"] = text, to_top
    st.rerun()


def confirm_done() -> None:
    text, to_top = st.session_state.pop("done", ("", False))
    if text:
        st.toast(plain(text), icon=":material/check_circle:")
    if to_top:
        scroll_to_top()


def scroll_to_top() -> None:
    """Streamlit keeps the scroll position, even where all that was there has gone."""
    st.sidebar.html(_TO_TOP % uuid.uuid4().hex, unsafe_allow_javascript=True)


def chart(figure: go.Figure, key: str | None = None) -> None:
    st.plotly_chart(figure, config=CONFIG, key=key)


def downloads(make: Callable[[], pd.DataFrame], name: str) -> None:
    """CSV and Excel buttons for a table that is only built when someone asks for it."""
    formats = {"CSV": ("csv", spreadsheet.to_csv), "Excel": ("xlsx", lambda made: spreadsheet.to_excel({name: made}))}
    with st.container(horizontal=True):
        for label, (suffix, write) in formats.items():
            st.download_button(
                label,
                lambda write=write: write(make()),  # type: ignore[misc]
                f"{name}.{suffix}",
                key=f"download {name} {suffix}",
                icon=":material/download:",
                type="tertiary",
                on_click="ignore",
            )


def text_table(rows: pd.DataFrame) -> None:
    """A short table of phrases, which wrap where a grid would cut them off."""
    st.table(rows.map(lambda cell: plain(str(cell))).rename(columns=plain), border="horizontal", hide_index=True)


def optional_number(place: Any, label: str, value: float | None, key: str, **options: Any) -> Any:
    """A number box that can be emptied, which Streamlit allows only where its own default is empty."""
    st.session_state.setdefault(key, value)
    return place.number_input(label, value=None, key=key, **{"placeholder": "None"} | options)


def table_height(rows: int, most: int) -> int:
    """In pixels, of a table that scrolls after `most` rows."""
    return 35 * min(rows, most) + 38


def table(rows: pd.DataFrame, download: str | None = None, **options: object) -> None:
    """A table without its index, with download buttons if `download` names the file."""
    st.dataframe(rows, hide_index=True, placeholder="–", **options)  # type: ignore[call-overload]
    if download:
        downloads(lambda: rows, download)
