"""The pages behind the manager's page."""

import pandas as pd

from core.charts.causes import ranked_effects
from core.charts.scenarios import comparison
from core.charts.status import add_notes
from core.charts.trends import trend
from core.permit import compliance
from core.permit.tables import period_counts, rule_text
from core.permit.wording import period_text
from core.quality.wording import when
from core.record.formula import operands
from core.review import decision_words
from core.review.document import Block, Points, Section, Table
from core.review.facts import Facts
from core.scenarios.saved import side_by_side
from core.text import counted, day


def sections(facts: Facts) -> list[Section]:
    parts = {
        "Compliance": _compliance,
        "Trends": _trends,
        "Scenarios": _scenarios,
        "Decisions": _decisions,
        "Causes": _causes,
        "Model skill": _skill,
        "Data quality": _quality,
        "Data and model versions": _versions,
    }
    return [Section(title, blocks(facts)) for title, blocks in parts.items()]


def _compliance(facts: Facts) -> list[Block]:
    rows = facts.judged
    if rows.empty:
        return ["No limit was in force. Limits are set on the Limits page."]
    limits = compliance.summary(rows)
    overview = _judged(limits, facts)[["Quality", "Limit", "Period", "Value", "Unit"]]
    tables = {"Limits": overview.rename(columns={"Period": "Worst period"}).assign(Periods=period_counts(limits))}
    exceeded, unsure = rows.status == "exceeded", rows.status.isin(["check data", "incomplete"])
    longer = ~rows.of.isin(["sample", "daily mean", "daily load"])
    chosen = {
        "Exceeded": exceeded,
        "To be checked or incomplete": unsure,
        "Other weekly, monthly and annual means": longer & ~exceeded & ~unsure,
    }
    tables |= {title: _judged(rows[where], facts) for title, where in chosen.items() if where.any()}
    return [
        "Judged on measured results only. Longer means are means of daily means, and each period is judged whole.",
        *(Table(title, table, digits=4, whole=title == "Limits") for title, table in tables.items()),
    ]


def _judged(rows: pd.DataFrame, facts: Facts) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Quality": facts.plant.label(row.column),
            "Limit": rule_text(row),
            "Period": period_text(row.of, row.start, row.end, row.period),
            "Value": row.value,
            "Unit": row.unit,
            "Samples": row.samples,
            "Days": row.days,
            "Status": row.status.capitalize() + (f". {row.reason}" if row.reason else ""),
        }
        for row in rows.itertuples()
    )


def _trends(facts: Facts) -> list[Block]:
    found: list[Block] = []
    for name, values in facts.measured.items():
        if values.empty:
            found.append(f"{facts.plant.label(name)} was not measured {facts.during}.")
            continue
        flags = facts.episodes[(facts.episodes.place == "") & (facts.episodes.status == "open")]
        chart = trend(values, facts.plant, name, flags if facts.period else None)
        add_notes(chart, [(time, text) for column, time, text in facts.notes if column == name])
        found.append(chart.update_layout(height=290))
    if facts.notes:
        notes = [(facts.plant.label(column), time, text) for column, time, text in facts.notes]
        found.append(Table("Notes", pd.DataFrame(notes, columns=["On", "Time", "Note"])))
    return found or ["No column is an outcome or has a limit yet. Roles are set on the Data page."]


def _scenarios(facts: Facts) -> list[Block]:
    if not facts.scenarios:
        return ["No scenario was chosen for this review. Scenarios are saved on the What-if page."]
    caption = "Outcomes read baseline → scenario (90% interval), as the model gave them when the scenario was saved."
    rows = side_by_side(facts.scenarios, facts.plant)
    answered = dict.fromkeys(answer.outcome for scenario in facts.scenarios for answer in scenario.answers)
    outcomes = [name for name in answered if name in facts.plant.columns]
    limited = [name for name in outcomes if facts.plant.columns[name].limits]
    charts = [comparison(facts.scenarios, facts.plant, name).update_layout(height=290) for name in limited or outcomes]
    return [Table("Scenarios side by side", rows, caption), *charts]


def _decisions(facts: Facts) -> list[Block]:
    found: list[Block] = []
    for place, follow in enumerate(facts.decisions, 1):
        decision = follow.decision
        closed = f" Closed on {day(decision.closed)}." if decision.closed else ""
        about = (
            f"{decision.owner} is to take {decision_words.plan_text(decision.scenario, facts.plant)}, "
            f"from {day(decision.start)}.{closed} {decision_words.moves_text(follow, facts.plant)} {decision.note}"
        )
        rows = decision_words.results_table(follow, facts.plant)
        found.append(Table(f"{place}. {decision.scenario.name}", rows, about.strip()))
    method = (
        "What happened is the change in daily means since the decision, adjusted for the inputs. "
        "Anything else that changed on the same date counts in it too."
    )
    return [method, *found] if found else ["No decision has been logged."]


def _causes(facts: Facts) -> list[Block]:
    effects, plant = facts.effects, facts.plant
    if effects.empty:
        return [facts.no_effects]
    clear = effects[effects.verdict.isin(["raises", "lowers"])]
    rows = pd.DataFrame(
        {
            "One unit more of": clear.column.map(plant.title),
            "Verdict": clear.verdict,
            "Outcome": clear.outcome.map(plant.title),
            "Effect": clear.effect,
            "95% low": clear.low,
            "95% high": clear.high,
        }
    )
    return [
        "Settled effects with 95% intervals, from the whole record and not this period alone.",
        *(ranked_effects(effects, plant, outcome) for outcome in effects.outcome.unique()),
        *([Table("Clear effects", rows)] if len(rows) else []),
    ]


def _skill(facts: Facts) -> list[Block]:
    if facts.in_service.empty:
        return ["No model has been trained yet, so there are no predictions or what-if answers. Compliance needs none."]
    caption = "Mean absolute errors on a test period that the models never saw, in each outcome's unit."
    return [Points("How well they predict", facts.skill), Table("Models in service", facts.in_service, caption)]


def _quality(facts: Facts) -> list[Block]:
    label, excluded = facts.plant.label, facts.exclusions
    flags = facts.episodes[facts.episodes.status == "open"]
    idle = flags.column.isin(_idle_columns(facts))
    flags = flags[~idle].sort_values("column", key=lambda names: ~names.isin(list(facts.measured)), kind="stable")
    found: list[Block] = [
        f"There {'is' if len(flags) == 1 else 'are'} {counted(len(flags), 'open flag')} and "
        f"{counted(len(excluded), 'exclusion')} {facts.during}. "
        "Flagged readings count towards compliance; only readings that a person has excluded do not."
    ]
    if idle.any():
        found.append(f"Not counted: {counted(int(idle.sum()), 'flag')} on columns that no model or limit uses.")
    if len(excluded):
        rows = excluded.assign(column=excluded.column.map(label)).set_axis(["Column", "When", "Reason", "By"], axis=1)
        found.append(Table("Exclusions", rows, whole=True))
    if len(flags):
        listing = [(label(flag.column), when(flag), flag.reason) for flag in flags.itertuples()]
        found.append(Table("Open flags", pd.DataFrame(listing, columns=["Column", "When", "Why"])))
    return found


def _idle_columns(facts: Facts) -> set[str]:
    """The ignored columns that no limit, formula or check of an analyser rests on."""
    used = set(facts.measured)
    for column in facts.plant.columns.values():
        used |= {*operands(column.formula)} if column.formula else set()
        used |= {name for name in (column.reference, *(limit.flow for limit in column.limits)) if name}
    return set(facts.plant.named("ignore")) - used


def _versions(facts: Facts) -> list[Block]:
    return [*facts.versions, *([Table("Files", facts.imports)] if len(facts.imports) else [])]
