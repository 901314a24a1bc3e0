"""Dates that a table writes in parts, leaving the rest to other columns or to its title."""

import calendar
import re
from datetime import date

import pandas as pd

from core.intake import dates, headings
from core.intake.inquiry import Inquiry
from core.intake.table import Table

_DAY_OF_MONTH = r"^(0?[1-9]|[12]\d|3[01])(?:[日号.]|st|nd|rd|th)?$"
_DOTTED = r"^(\d\d?)\.(\d\d?)$"


def date_in_parts(table: Table, inquiry: Inquiry) -> tuple[pd.Series | None, list[int]]:
    """Each row's date as a text that can be read, and the columns that it came from."""
    found = _days_of_year(table) or _dotted(table, inquiry) or _days_of_month(table, inquiry) or _months(table)
    return found or (None, [])


def _stated_month(table: Table) -> int | None:
    return next(filter(None, (dates.period_in(title)[1] for title in table.titles)), None)


def _agreed_month(table: Table, inquiry: Inquiry) -> int | None:
    """Each month's sheet begins as a copy of the last, and its title is not always brought up to date."""
    titled, named = (
        dates.period_in(table.caption)[1] or dates.period_in(table.title)[1],
        dates.period_in(table.sheet)[1],
    )
    if not titled or not named or titled == named:
        return _stated_month(table)
    months = {"sheet": named, "title": titled}
    options = {source: f"The {source}: {calendar.month_name[month]}" for source, month in months.items()}
    return months[inquiry.ask("month", "its name and its title give different months. Which is right?", options)]


def _turn_of_month(cells: pd.Series) -> pd.Series:
    """The rows after the turn, in a report that runs from the 26th to the 25th."""
    days = cells.str.extract(_DAY_OF_MONTH)[0].astype(float).ffill()
    after = (days.diff() < -20).cumsum() > 0
    return after & (days[after].max() < days[~after].min())


def _running_on(cells: pd.Series, turn: pd.Series, first: str, inquiry: Inquiry) -> pd.Series:
    if not re.fullmatch(r"20\d\d-(0?[1-9]|1[0-2])", first):
        inquiry.refuse("write the month like 2024-03.")
    months = turn.map({False: first, True: str(pd.Period(first, "M") + 1)}).astype("str")
    return (months + "-" + cells.str.extract(_DAY_OF_MONTH)[0]).fillna(cells)


def _carried(cells: pd.Series) -> pd.Series:
    return cells.replace("", None).ffill().fillna("")


def _days_of_year(table: Table) -> tuple[pd.Series, list[int]] | None:
    year, day = table.headed(headings.YEAR), table.headed(headings.DAY_OF_YEAR)
    if year is None or day is None or not table.mostly(day, str.isdecimal):
        return None
    days = pd.to_datetime(_carried(table.body[year]) + " " + table.body[day], format="%Y %j", errors="coerce")
    return days.dt.strftime("%Y-%m-%d").fillna(table.body[day]).astype("str"), [day, year]


def _dotted(table: Table, inquiry: Inquiry) -> tuple[pd.Series, list[int]] | None:
    """3.9 for 9 March. A spreadsheet stores 3.10 as 3.1, so there the order of the rows tells the 10th from the 1st."""
    place = _day_column(table, _DOTTED)
    if place is None or not headings.DATE.within(table.names[place]):
        return None
    cells = table.body[place]
    parts = cells.str.extract(_DOTTED).dropna()
    month, day = parts[0].astype(int), parts[1].astype(int)
    is_month_first = "日期" in table.names[place] or (month == _stated_month(table)).mean() > 0.8
    after_ninth = day.groupby(month).cummax().shift().where(month == month.shift(), 0)
    day = day.mask((parts[1].str.len() == 1) & (day <= 3) & (after_ninth > day), 10 * day)
    if not is_month_first or (day.groupby(month).diff() < 0).any() or not month.between(1, 12).all():
        return cells, [place]  # to be refused
    if (lone := (parts[1].str.len() == 1) & (day <= 3) & ~(day.groupby(month).shift(-1) < 10 * day)).any():
        inquiry.refuse(
            f'{cells[lone.idxmax()]} in column "{table.name(place)}" could be day {day[lone].iloc[0]} or day '
            f"{10 * day[lone].iloc[0]} of the month. Write dates like 2024-03-31."
        )
    return (month.astype("str") + "月" + day.astype("str") + "日").reindex(cells.index).fillna(cells), [place]


def _announces_dates(name: str) -> bool:
    return headings.DATE.within(name) and not headings.OTHER_TIME.within(name)  # not "Rain to date"


def _day_column(table: Table, pattern: str) -> int | None:
    """A column headed as a day or a date, or as a time if its cells say that they are days."""
    named = [table.headed(headings.DAY), *(at for at, name in table.names.items() if _announces_dates(name))]
    named += [at for at in table.holding("text") if headings.TIME.within(table.names[at])]
    return next((at for at in named if at is not None and table.mostly(at, re.compile(pattern).fullmatch)), None)


def _days_of_month(table: Table, inquiry: Inquiry) -> tuple[pd.Series, list[int]] | None:
    """From columns of years, months and days, or from days of the month under a title that names the month."""
    year, month, day = table.headed(headings.YEAR), table.headed(headings.MONTH), _day_column(table, _DAY_OF_MONTH)
    if month is None and year is not None and day == year + 2 and table.names.get(year + 1, "").casefold() == "mm":
        month = year + 1
    if day is None and (year is None or month is None):
        return None
    years = _carried(table.body[year]) if year is not None else ""
    if month is not None:
        months = _carried(table.body[month])
        months = months.map(lambda text: str(dates.MONTHS.get(text.casefold(), text)).removesuffix("月")).astype("str")
    elif day is not None and (turn := _turn_of_month(table.body[day])).any():
        text = "its days run from one month into the next. In which month is the first?"
        return _running_on(table.body[day], turn, inquiry.ask("month", text, example="2024-03"), inquiry), [day]
    elif stated := _agreed_month(table, inquiry):
        months = str(stated)
        if year is None and (short := re.fullmatch(r"[^\W\d]+[ '_-]?(\d\d)", table.sheet)):  # as in "Dec 23"
            years = f"20{short[1]}" if dates.period_in(table.sheet)[1] else ""
    elif day is not None and (answer := _asked_month(table, day, inquiry)):
        years, _, months = answer.partition("-")
    else:
        return None
    days = table.body[day].str.replace(_DAY_OF_MONTH, r"\1", regex=True) if day is not None else "1"
    written = (years + "年" if year is not None or years else "") + months + "月" + days + "日"
    if day is not None:
        written = written.where(table.body[day].str.match(_DAY_OF_MONTH), table.body[day])
    return written, [place for place in (day, month, year) if place is not None]


def _asked_month(table: Table, day: int, inquiry: Inquiry) -> str | None:
    """None where "Day" counts the days of a trial. A month taken for one would be replaced by the next month."""
    name = table.name(day)
    text = f'column "{name}" holds only days of the month. Which month is it?'
    if headings.DAY.names(name) and "month" not in name.casefold():
        if pd.to_numeric(table.body[day], errors="coerce").max() > 31:
            return None
        text += " If they only number the samples, answer none."
    answer = inquiry.ask("month", text, example="2024-03")
    return None if answer == "none" else answer


def _months(table: Table) -> tuple[pd.Series, list[int]] | None:
    """A row for each month, written as 202403, or by its name under a title that may give the year."""
    place = table.headed(headings.PERIOD)
    if place is None:
        return None
    cells = table.body[place]
    if table.mostly(place, re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])").fullmatch):
        return cells.str.replace(r"^(\d{4})(\d\d)$", r"\1-\2-01", regex=True), [place]
    named = cells.str.lower().map(dates.MONTHS | {f"{month}月": month for month in range(1, 13)}).dropna().astype(int)
    if place != next(iter(table.names)) or 2 * len(named) <= len(cells) or named.duplicated().any():
        return None
    return (named.astype("str") + "月1日").reindex(cells.index).fillna(cells), [place]


def day_of_sheet(table: Table, inquiry: Inquiry) -> date | None:
    """A workbook of one month may have a sheet for each day, named 1, 2, 3."""
    day = re.fullmatch(_DAY_OF_MONTH, table.sheet)
    if not day or "day" in inquiry.given:
        return None
    periods = (dates.period_in(title) for title in (table.title, table.file))
    month = next((f"{year}-{month}" for year, month in periods if year and month), None)
    month = month or inquiry.ask("month", "its name gives only the day. Which month is it?", example="2024-03")
    return dates.day_in(f"{month}-{day[1]}")
