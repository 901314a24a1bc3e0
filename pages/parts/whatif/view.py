"""What every section shows: the model in use, an outcome, the starting conditions, and the settings being tried."""

from dataclasses import dataclass
from functools import cached_property

import streamlit as st

from core.models.response import ResponseModel
from core.models.response_history import Setting, Settings
from core.plant import Plant
from core.scenarios import words
from core.scenarios.settings import cycles_column, numeric
from core.scenarios.start import Start
from core.workflows.causes import disagreement, latest_findings
from core.workflows.responses import InUse
from pages.parts import show
from pages.parts.context import Context, link
from pages.parts.tower_summary import tower_summary


@dataclass(frozen=True)
class View:
    context: Context
    found: InUse
    outcome: str
    start: Start

    @property
    def plant(self) -> Plant:
        return self.context.plant

    @property
    def model(self) -> ResponseModel:
        return self.found.model

    @property
    def asked(self) -> dict[str, Setting]:
        """The settings being tried. They outlast a change of section, outcome or start."""
        asked: dict[str, Setting] = st.session_state.setdefault(self.context.key("asked"), {})
        for name in asked.keys() - set(self.model.layout.columns):
            del asked[name]
        return asked

    @property
    def round(self) -> int:
        """Part of the sliders' keys, so that they start afresh when the settings are replaced."""
        return int(st.session_state.get(self.context.key("round"), 0))

    @cached_property
    def doubts(self) -> dict[str, str]:
        """Where the stored causal estimates speak against the model's answer for this outcome."""
        data, names = self.context.data, self.model.layout.columns
        return {name: text for name in names if (text := disagreement(data, name, self.outcome))}

    def link_to_causes(self) -> None:
        checked = latest_findings(self.context.data, self.outcome)
        unchecked = "Not yet checked for cause and effect, or for a controller that moves a lever. Check it now"
        link("causes", "How sure is each effect?" if checked else unchecked)

    def try_out(self, settings: Settings) -> None:
        """Put `settings` on the sliders and open their section. It is a widget's callback."""
        st.session_state[self.context.key("asked")] = dict(settings)
        st.session_state[self.context.key("round")] = self.round + 1
        st.session_state["whatif section"] = "Try a setting"

    def warn_of_no_skill(self, outcomes: list[str]) -> None:
        if unskilled := [name for name in outcomes if not self.model.responses[name].skill.proven]:
            show.say(words.no_skill_text(self.plant, unskilled), "warning")


def water_summary(view: View, before: Settings, after: Settings) -> None:
    """On a tower, what the change of cycles saves and which caps it meets."""
    if cycles := cycles_column(view.model, view.plant):
        was, now = (float({**view.start.values, **held}[cycles]) for held in (before, after))
        tower_summary(view.context, was, now, numeric(after))
