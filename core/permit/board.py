"""The words of the status board: one line for each column, with its result, its limits and what is expected."""

from dataclasses import dataclass
from datetime import datetime, time
from typing import Any

import pandas as pd

from core.permit.alerts import LEVELS, ON_COURSE_CHANCE, Level, is_on_course
from core.permit.forecasts import is_prompt
from core.permit.outlook_words import chance_text, outlook_text
from core.permit.overview import PlantStatus
from core.permit.periods import DAY
from core.permit.standing import RECENT_DAYS, Check, Standing
from core.permit.wording import (
    basis_text,
    beside,
    beyond_text,
    bounds_text,
    limit_unit,
    period_text,
)
from core.plant import Plant, duration
from core.text import NOTHING, counted, length_text, moment, number, quantity

WORDS: dict[Level, str] = {
    "exceeded": "Exceeded",
    "warning": "Warning",
    "check data": "Check data",
    "stale": "Not current",
    "no data": "No result",
    "ok": "Within limits",
    "no limit": "No limit",
}


@dataclass(frozen=True)
class Cell:
    main: str
    detail: str = ""
    used: float | None = None  # the share of a maximum that the figure takes up


@dataclass(frozen=True)
class Line:
    label: str
    level: Level  # decides the colour
    word: str
    value: str
    unit: str
    age: str
    limits: list[Cell]
    expected: list[Cell]
    remarks: list[str]


def lines(status: PlantStatus) -> list[Line]:
    """The worst first."""

    def rank(each: Standing) -> tuple[int, bool]:
        return LEVELS.index(status.levels[each.column]), not any(map(is_on_course, each.checks))

    ranked = sorted(status.standings, key=rank)
    return [line(each, status) for each in ranked]


def line(standing: Standing, status: PlantStatus) -> Line:
    plant, name, latest = status.plant, standing.column, standing.latest
    level = status.levels[name]
    past = level == "ok" and not status.live
    word = "On course" if level == "ok" and any(map(is_on_course, standing.checks)) else WORDS[level]
    return Line(
        label=plant.label(name),
        level="stale" if past else level,
        word="Was within limits" if past else word,
        value=(latest.typed or number(latest.value)) if latest else NOTHING,
        unit=plant.unit(name) if latest and not (latest.typed and pd.isna(latest.value)) else "",
        age=_age(standing, status),
        limits=[_limit(check, status) for check in standing.checks],
        expected=[_expected(row, standing, status) for row in _worth_showing(standing).itertuples()],
        remarks=[text for text in _remarks(standing, plant) if text not in status.reason],
    )


def _age(standing: Standing, status: PlantStatus) -> str:
    latest = standing.latest
    if latest is None:
        return "Nothing recent"
    if latest.time is None:
        when = "Last sample"
    elif not status.is_present:
        when = moment(latest.time)
    elif standing.pace >= DAY and latest.time.time() == time.min:  # a date alone says nothing of the hour
        days = (status.now.date() - latest.time.date()).days
        when = f"{days} days ago" if days > 1 else "Yesterday" if days == 1 else "Today"
    else:
        age = status.now - latest.time
        when = f"{length_text(age)} ago" if age.total_seconds() >= 60 else "Just now"
    overdue = not status.historical and standing.is_stale(status.clock)
    return when + ", overdue" * overdue + ", flagged" * latest.flagged


def _limit(check: Check, status: PlantStatus) -> Cell:
    limit, row, plant = check.term.limit, check.current, status.plant
    unit = limit_unit(plant, check.term.column, limit)
    rule = f"{limit.noun.capitalize()}: {basis_text(limit.of)} {bounds_text(limit.min, limit.max, unit)}"
    if row is None or pd.isna(row.value):
        return Cell("No figure", rule)
    gap = row.limit - row.value if row.limit == limit.max else row.value - row.limit
    margin = f"{quantity(abs(gap), unit, 2)} {'to spare' if gap > 0 else 'over' if row.limit == limit.max else 'under'}"
    margin = "On the limit" if abs(gap) <= abs(row.limit) * 1e-9 else margin
    if limit.of != "sample":
        this_day = "today" if status.is_present else "the day so far"
        running = this_day if check.term.span == "day" else f"{counted(row.days, 'day')} so far"
        when = running if row.running else period_text(row.of, row.start, row.end, "").removesuffix(f" {row.end:%Y}")
        margin += f" ({when}: {beside(row.value, row.limit, '')})"
    return Cell(margin, rule, row.value / limit.max if limit.max and limit.max > 0 and limit.min is None else None)


def _worth_showing(standing: Standing) -> pd.DataFrame:
    """An estimate of a result that has since come in, and is sound, gives way to the forecasts."""
    coming = standing.forecasts[standing.forecasts.measured.isna()]
    return standing.forecasts if coming.empty or (standing.latest and standing.latest.flagged) else coming


def _expected(row: Any, standing: Standing, status: PlantStatus) -> Cell:
    unit = status.plant.unit(standing.column)
    detail = f"likely {number(row.low)} to {number(row.high)}" if pd.notna(row.low) else ""
    if pd.notna(row.chance) and pd.isna(row.measured):
        single = "" if standing.watched and is_prompt(standing.watched) else "of this one result "
        detail += f" · {chance_text(row.chance)} chance {single}{beyond_text(row.min, row.max, unit)}"
    return Cell(f"{_when(row, standing, status)}: {quantity(row.prediction, unit)}", detail)


def _when(row: Any, standing: Standing, status: PlantStatus) -> str:
    """By the clock and never by the horizon, which counts from the last reading and not from now."""
    word = "Forecast" if duration(row.horizon) else "Estimate"
    if not isinstance(row.time, datetime) or pd.isna(row.time):
        return word
    step = status.plant.step_length
    hourly = step is not None and max(step, standing.pace) < DAY
    if hourly and status.is_present and row.time.date() == status.now.date():
        return f"{word}, {row.time:%H:%M} today"
    return f"{word}, {row.time.day} {row.time:%b}" + f" {row.time:%H:%M}" * hourly


def _is_comfortable(check: Check) -> bool:
    """Inside so far and very likely to end so, where the room that is left would only be more to read."""
    chance = check.outlook.chance if check.outlook else None
    return chance is not None and chance < ON_COURSE_CHANCE and not is_on_course(check)


def _remarks(standing: Standing, plant: Plant) -> list[str]:
    name, said = standing.column, []
    for check in standing.checks:
        limit = check.term.limit
        if check.outlook:
            text = outlook_text(check.outlook, plant.unit(name), with_room=not _is_comfortable(check))
            said += ["Target: " * (limit.kind == "target") + text] if text else []
        if check.exceedances and check.term.span in ("day", "week"):
            lately = f" in the last {RECENT_DAYS} days" if standing.latest and standing.latest.time else ""
            said.append(f"Outside the {limit.noun}{lately}: {counted(check.exceedances, limit.of)}.")
        elif check.current is not None and check.exceedances > (
            getattr(check.breach, "period", None) == check.current.period
        ):
            said.append(f"The {check.term.span} before was outside the {limit.noun}.")
    lab = plant.columns[name].reference
    if lab and plant.columns[lab].limits and not standing.checks:
        said.append(f"Its limit is judged on the lab's results, {plant.label(lab)}.")
    if plant.site and len(standing.values):
        median = quantity(standing.values.median(), plant.unit(name))
        said.append(f"Median of {counted(len(standing.values), 'event')} at all sites: {median}.")
    return said
