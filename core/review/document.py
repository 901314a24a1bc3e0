"""A report as plain data. The page, the HTML file and the workbook are three views of it. All text is plain text."""

from dataclasses import dataclass

import pandas as pd
import plotly.graph_objects as go

from core.text import Tone


@dataclass(frozen=True)
class Verdict:
    text: str
    tone: Tone


@dataclass(frozen=True)
class Points:
    """A heading over a list of sentences."""

    title: str
    lines: list[str]


@dataclass(frozen=True)
class Table:
    title: str
    rows: pd.DataFrame  # numbers stay numbers, for the workbook
    caption: str = ""
    digits: int = 3
    whole: bool = False  # printed in full, however long


type Block = Verdict | Points | Table | go.Figure | str


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list[Block]


@dataclass(frozen=True)
class Report:
    title: str
    subtitle: str
    simulated: bool
    verdict: Verdict
    summary: list[Block]  # the manager's page
    sections: list[Section]

    @property
    def tables(self) -> list[Table]:
        blocks = [*self.summary, *(block for section in self.sections for block in section.blocks)]
        return [block for block in blocks if isinstance(block, Table)]
