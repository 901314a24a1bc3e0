"""Every outcome of a scenario in one table. It is plain HTML, which redraws far faster than a data grid."""

from html import escape

import streamlit as st

from core.charts.style import BAD, GOOD, MODEL, WARNING, faded
from core.permit.wording import limit_text
from core.plant import Plant
from core.scenarios.answers import Answer, Risk, Scenario
from core.scenarios.chance import CLOSE
from core.text import NOTHING, number, percent, signed

_STYLE = f"""<style>
.answers {{ overflow-x: auto }}
.answers table {{ width: 100%; border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums }}
.answers th {{ font-weight: 400; opacity: .75; text-align: left; font-size: .82rem }}
.answers :is(th, td) {{ padding: .28rem .45rem; border-bottom: 1px solid #8884; vertical-align: top }}
.answers td + td {{ white-space: nowrap }}
.answers .chosen {{ background: {faded(MODEL, 0.1)} }}
.answers small {{ opacity: .75; font-size: .8rem }}
.answers mark {{ color: inherit; display: inline-block; min-width: 4.6em; text-align: center; border-radius: .3rem }}
</style>"""
_STEADY = "<small>These chances hold the incoming conditions steady. Best setting allows for their swings.</small>"


def answers_table(scenario: Scenario, plant: Plant, chosen: str) -> None:
    headings = ["Outcome", "Baseline", "Scenario (likely range)", "Change"]
    if limited := any(answer.risks for answer in scenario.answers.values()):
        headings.append("Chance of breaking a limit, if this lasts")
    cells = {name: _cells(answer, plant)[: len(headings)] for name, answer in scenario.answers.items()}
    rows = "".join(
        f"<tr class='{'chosen' * (name == chosen)}'><td>{'</td><td>'.join(row)}</td></tr>"
        for name, row in cells.items()
    )
    table = f"<table><tr><th>{'</th><th>'.join(headings)}</th></tr>{rows}</table>"
    st.html(f"{_STYLE}<div class=answers>{table}{_STEADY * limited}</div>")


def _cells(answer: Answer, plant: Plant) -> list[str]:
    name = f"{escape(plant.label(answer.outcome))} <small>{escape(plant.unit(answer.outcome))}</small>"
    change = answer.scenario - answer.baseline
    interval = f"90% interval: {signed(answer.change_low, 2)} to {signed(answer.change_high, 2)}"
    unsure = " <small>unclear</small>" if answer.unclear else ""
    return [
        name if answer.skilled else f"{name} {_badge('No skill', WARNING)}",
        number(answer.baseline),
        f"<b>{number(answer.scenario)}</b> <small>({number(answer.low)} to {number(answer.high)})</small>",
        f"<span title='{interval}'>{signed(change, 2)}{unsure}</span>" if change else NOTHING,
        "<br>".join(_risk(risk, plant, answer) for risk in answer.risks) or "<small>No limit</small>",
    ]


def _risk(risk: Risk, plant: Plant, answer: Answer) -> str:
    text = limit_text(plant, answer.outcome, risk.limit) + (" (target)" if risk.limit.kind == "target" else "")
    text = text.replace("at most", "≤").replace("at least", "≥")  # so that a row fits on one line
    if risk.chance is None:
        return f"<small>{escape(text)}: see Best setting</small>"
    colour = GOOD if risk.chance < CLOSE else WARNING if risk.chance < 0.5 or risk.limit.kind == "target" else BAD
    return f"{_badge(percent(risk.chance), colour)} <small>{escape(text)}</small>"


def _badge(text: str, colour: str) -> str:
    return f"<mark style='background:{faded(colour, 0.25)}'>{text}</mark>"
