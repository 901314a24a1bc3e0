"""Tables that are not one row for each time: several side by side, a grid of days, or the report of one sample."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from core.intake import dates, headings
from core.intake.cells import kind
from core.intake.inquiry import Inquiry, Log
from core.intake.sheet import filled
from core.intake.table import Table
from core.intake.time_columns import stated_day


def side_by_side(table: Table) -> list[Table]:
    """One table for each time column, where each tag, month or group of columns has its own."""
    starts = [place for place in table.holding("date") if not headings.OTHER_TIME.within(table.names[place])]
    starts, months = (starts, []) if starts else _day_columns(table)
    groups = [
        [at for at in table.names if start <= at < end]
        for start, end in zip(starts, [*starts[1:], np.inf], strict=False)
    ]
    if len(groups) < 2 or not all("number" in map(table.kinds.get, group) for group in groups):
        return [table]
    before = [place for place in table.names if place < starts[0]]
    parts = []
    for number, group in enumerate(groups):
        part = table.only(before + group if group is groups[0] else group)
        part = _of_month(part, months[number]) if months else part
        tag = re.sub(r"(?i)[\s_.:-]*(date|time ?stamp|time)\b", "", table.names[group[0]]).strip()
        names = {
            at: tag if tag and (not name or headings.VALUE.names(name)) else name for at, name in part.names.items()
        }
        parts.append(replace(part, names=names, body=part.body[(part.body != "").any(axis=1)]))
    return parts


def _of_month(table: Table, month: str) -> Table:
    names = {at: name.removeprefix(month).strip() for at, name in table.names.items()}
    return replace(table, caption=month, names=names)


def _day_columns(table: Table) -> tuple[list[int], list[str]]:
    """The columns of days that each start a table, and their months if each has its own.

    They have none where one month is folded to fit the page: 1 to 15 on the left and the rest on the right.
    """
    names = {at: table.names[at] for at in table.holding("number")}
    starts = [at for at, name in names.items() if headings.DAY.names(name) or headings.DATE.names(name)]
    days = [day for at in starts for day in set(table.samples[at]) if day.isdecimal()]
    if len(set(days)) == len(days):
        return starts, []
    months = [month for at in starts for month in dates.months_in(table.names.get(at + 1, ""))]
    months = months or dates.months_in(table.title)[-len(starts) :]
    return (starts, months) if len(set(months)) == len(starts) else ([], [])


def ungridded(table: Table, log: Log) -> Table:
    """One quantity with days down and months across, or dates down and hours across, as a row for each cell."""
    hours = [place for place, name in table.names.items() if kind(name) == "clock"]
    months = [place for place, name in table.names.items() if _is_month(name)]
    across, heading = (hours, "Time") if hours else (months, "Month")
    down = table.holding("date")[:1] if hours else [table.headed(headings.DAY) or table.headed(headings.DATE) or 0]
    if len(across) < 3 or not down or down[0] not in table.names or (not hours and table.kinds[down[0]] != "number"):
        return table
    for place in table.names.keys() - {*across, *down}:
        log.skip(filled(table.body[place]), "beside a grid of days", [f'"{table.name(place)}"'])
    parts = [pd.DataFrame({0: table.body[down[0]], 1: table.names[at], 2: table.body[at]}) for at in across]
    body = pd.concat(parts)
    name = next(filter(None, map(dates.without_period, (table.caption, table.sheet))), "Value")
    names = {0: "Date" if hours else "Day", 1: heading, 2: name}
    return replace(table, names=names, units=dict.fromkeys(names, ""), body=body[body[2] != ""])


def _is_month(name: str) -> bool:
    return name.casefold() in dates.MONTHS or bool(re.fullmatch(r"\d\d?月", name))


def is_report(table: Table) -> bool:
    """Whether it lists parameters down the page, with no dates: the report of one round of samples."""
    place = table.headed(headings.PARAMETER)
    if place is None or table.kinds[place] != "text" or table.holding("date", "clock"):
        return False
    has_keys = any(headings.TIME.within(name) or headings.SAMPLE.names(name) for name in table.names.values())
    return not has_keys and not table.body[place][table.body[place] != ""].duplicated().any()


def dated_report(table: Table, inquiry: Inquiry) -> Table:
    """With its day in a column, and without the columns of limits that stand beside the results."""
    day = stated_day(table, "it is a report of results without a column of dates", inquiry)
    limits = [
        place for place, name in table.names.items() if headings.SUMMARY.within(name) or "range" in name.casefold()
    ]
    for place in limits:
        inquiry.log.skip(filled(table.body[place]), "in columns of limits", [f'"{table.name(place)}"'])
    return table.only([place for place in table.names if place not in limits]).with_column("Date", str(day))
