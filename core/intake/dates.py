"""What one written date or time of day can mean."""

import calendar
import re
import unicodedata
from datetime import date, datetime, timedelta

Day = tuple[int, int, int]  # year (0 if it is not written), month, day
ORDERS = ("day-first", "month-first", "year-first")

# Splits a cell into its date and its time of day. Arrow runs it on whole columns, so it keeps to RE2's syntax.
# It must treat all digits alike, because `times.split` shows it only zeros.
STAMP = (
    r"^(?P<date>.*?)"
    r"(?P<clock>(?:^|[\sT_,@:日-]+)(?:[上下]午\s*)?\d\d?(?:[:：时点]|h\d\d|\s?[AaPp][Mm]\b).*"
    r"| \d\d?\.\d\d(?:\.\d\d(?:[.,]\d+)?)?(?: ?[AP]M)?)?$"
)

# Patterns that put the time of day last: for 08:00 13/03/2024, and for Java's Wed Mar 13 08:00:00 PDT 2024.
REORDERINGS = {
    r"^(\d\d?:[\d:]+(?: ?[AaPp][Mm])?),? (\d+[-./]\w+[-./]\d+)$": r"\2 \1",
    r"^(.*[A-Za-z]{3} +\d\d?) (\d\d:\d\d:\d\d(?: \S+)?) (\d{4})$": r"\1 \3 \2",
}

STATED_CLOCK = re.compile(r"(?i)(?<![a-z])(?:utc|gmt)(?![a-z]) ?(?:([+-])(\d\d?):?(\d\d)?)?")

_MONTH_NAMES = (
    "january januar janvier janv enero ene januari jän janeiro gennaio",
    "february februar février févr fév febrero februari fevereiro fev febbraio",
    "march märz mrz mär mars marzo maart mrt março", "april avril avr abril abr aprile",
    "may mai mayo mei maio maggio maj", "june juni juin junio junho giugno giu",
    "july juli juillet juil julio julho luglio lug", "august août agosto ago augustus augusti",
    "september sept septembre septiembre setembro settembre", "october oktober okt octobre octubre outubro ottobre ott",
    "november novembre noviembre novembro", "december dezember dez décembre déc diciembre dic dezembro dicembre",
)  # fmt: skip
MONTHS = {name: month for month, names in enumerate(_MONTH_NAMES, 1) for name in (names[:3], *names.split())}
_ONLY_IN_DATES = {"gen": 1, "mag": 5, "set": 9, "out": 10}  # in a title or a heading these are other words
_DECORATION = re.compile(
    r"\b(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?\b\.?|(星期|周).|(?<=\d)(st|nd|rd|th)\b|\b(of|de|at)\b"
    r"|^[a-z]-(?=\d+/)|^'"
    r"|^((mon|diens|donners|frei|sams|sonn)tag|mittwoch|(lun|mar|mercre|jeu|vendre|same)di|dimanche|lunes|martes"
    r"|miércoles|jueves|viernes|sábado|domingo|\w+dag|(mo|di|mi|do|fr|sa|so|ma|wo|vr|za|zo)\.?(?=,? \d+[-./]\d+[-./]))"
)
_CLOCK = re.compile(
    r"(?P<half>[上下]午)? ?(?P<h>\d{1,2})"
    r"(?:[:.h时点](?:(?P<m>\d\d?)分?(?:[:.]?(?P<s>\d\d(?:[.,:]\d+)?)秒?)?)?|(?= ?[ap]))"
    r" ?(?:(?P<noon>[ap])\.? ?m\.?)? ?(?P<zone>z|utc|gmt|[ds]|[a-z]{1,3}[tz]|uhr|hrs?)?"
    r" ?(?:(?P<sign>[+-])(?P<oh>\d\d?):?(?P<om>\d\d)?)?"
)
_UNTIL = r"(?: [-–] | to | bis | ?[~至] ?)"
_EXCEL_ZERO, _UNIX_ZERO = datetime(1899, 12, 30), datetime(1970, 1, 1)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip()


def _full_year(digits: str) -> int:
    return int(digits) if len(digits) == 4 else int(digits) + (2000 if int(digits) < 69 else 1900)


def _exists(day: Day) -> bool:
    year, month, number = day
    plausible = (year == 0 or 1899 <= year <= 2200) and 1 <= month <= 12
    return plausible and 1 <= number <= calendar.monthrange(year or 2000, month)[1]


def meanings(text: str) -> dict[str, Day]:
    """The day that `text` names in each order of day, month and year in which it names one. A period has its first."""
    plain = _DECORATION.sub("", _plain(text)).strip(" ,()")
    if len(ends := re.split(_UNTIL, plain)) == 2 and all(len(re.findall(r"\d+|[a-z]+", end)) == 3 for end in ends):
        return meanings(ends[0]) if meanings(ends[1]) else {}
    if quarter := re.fullmatch(r"(?=.*(20\d\d))(?:20\d\d[ /-]?q([1-4])|q([1-4])[ /-]20\d\d)", plain):
        return dict.fromkeys(ORDERS, (int(quarter[1]), 3 * int(quarter[2] or quarter[3]) - 2, 1))
    parts = re.findall(r"\d+|[^\W\d_年月日号]+", plain)
    if not 2 <= len(parts) <= 3 or re.search(r"[^\w\s./,'-]|^-", plain):
        return {}
    if any(len(part) not in (1, 2, 4) for part in parts if part.isdecimal()):
        return {}
    found = _in_digits(plain, parts) if all(map(str.isdecimal, parts)) else _with_month_name(plain, parts)
    if isinstance(found, tuple):
        found = dict.fromkeys(ORDERS, found)
    return {order: day for order, day in found.items() if _exists(day)}


def _in_digits(text: str, parts: list[str]) -> Day | dict[str, Day]:
    first, second, last = int(parts[0]), int(parts[1]), int(parts[-1])
    if len(parts) == 2 and re.fullmatch(r"\d+[.,\s]\d+", text):
        return {}
    if len(parts[0]) == 4 or "年" in text:
        return _full_year(parts[0]), second, last if len(parts) == 3 else 1
    if len(parts) == 2:
        if len(parts[1]) == 4:
            return second, first, 1
        return (0, first, second) if "月" in text else {ORDERS[0]: (0, second, first), ORDERS[1]: (0, first, second)}
    year = _full_year(parts[2])
    found = {ORDERS[0]: (year, second, first), ORDERS[1]: (year, first, second)} if len(parts[2]) > 1 else {}
    if len(parts[0]) == 2 and len(parts[2]) <= 2:
        found[ORDERS[2]] = (_full_year(parts[0]), second, last)
    return found


def _with_month_name(text: str, parts: list[str]) -> Day | dict[str, Day]:
    names, numbers = [p for p in parts if not p.isdecimal()], [p for p in parts if p.isdecimal()]
    known = MONTHS | _ONLY_IN_DATES if len(numbers) == 2 else MONTHS
    if len(names) != 1 or names[0] not in known:
        return {}
    month = known[names[0]]
    if len(numbers) == 2:
        year, day = numbers if len(numbers[0]) == 4 else reversed(numbers)
        return _full_year(year), month, int(day)
    if len(numbers[0]) == 4 or re.fullmatch(r"[^\W\d]+[-']\d\d", text):  # Excel writes January 2024 as Jan-24
        return _full_year(numbers[0]), month, 1
    return 0, month, int(numbers[0])


def clock(text: str) -> tuple[float, float | None] | None:
    """Seconds since midnight, and the UTC offset in seconds if one is written."""
    start = re.sub(rf"(?<=[\dm]){_UNTIL}.*\d:\d\d.*$", "", _plain(text))  # a period counts by its start
    match = _CLOCK.fullmatch(start.lstrip(" \tt_,@:日-"))
    if not match:
        return None
    hour, minute = int(match["h"]), int(match["m"] or 0)
    second = float(re.sub("[,:]", ".", match["s"] or "0"))
    if (half := match["noon"] or match["half"]) and hour <= 12:
        hour = hour % 12 + 12 * (half in ("p", "下午"))
    seconds = 3600 * hour + 60 * minute + second
    if minute > 59 or second >= 61 or seconds > 86400:
        return None
    if match["sign"]:
        return seconds, int(f"{match['sign']}1") * (3600 * int(match["oh"]) + 60 * int(match["om"] or 0))
    return seconds, 0 if match["zone"] in ("z", "utc", "gmt") else None


def from_number(text: str) -> datetime | None:
    """An Excel serial, Unix seconds or milliseconds, or digits run together as in 20240131 and 20240131T0800."""
    text = re.sub(r"^(\d{4})[-/](\d\d)[-/](?=\d\d[T_ ]\d\d)", r"\1\2", text)
    if match := re.fullmatch(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:[T_ ]?(\d\d)(\d\d)?(\d\d)?)?(?:\.0)?", text):
        try:
            return datetime(*(int(part or 0) for part in match.groups()))  # type: ignore[arg-type]
        except ValueError:
            return None
    if not re.fullmatch(r"\d+([.,]\d+)?", text):
        return None
    value = float(text.replace(",", "."))
    if 20_000 <= value < 80_000:
        return _EXCEL_ZERO + timedelta(seconds=round(value * 86400))
    seconds = next((value / scale for scale in (1, 1e3, 1e6, 1e9) if 3e8 <= value / scale < 4e9), None)
    return None if seconds is None else _UNIX_ZERO + timedelta(seconds=seconds)


def is_unix_time(text: str) -> bool:
    return bool(re.fullmatch(r"1[0-8]\d{8}(\d{3})*([.,]\d+)?", text))


def day_in(title: str) -> date | None:
    """The one unmistakable date in a title or a name."""
    written = re.findall(r"(?<!\d)(?:\d{1,4}[-./年](?:\d\d?|[A-Za-z]{3})[-./月]\d{1,4}|\d{8})(?!\d)", title)
    days = {day for text in written for day in meanings(re.sub(r"^(\d{4})(\d\d)(?=\d)", r"\1-\2-", text)).values()}
    return date(*days.pop()) if len(days) == 1 else None


_MONTH_WORD = rf"(?<![^\W\d_])({'|'.join(sorted(MONTHS, key=len, reverse=True))})(?![^\W\d_])"
_YEAR = r"(?<!\d)((?:19[5-9]|20[0-6])\d)"


def period_in(title: str) -> tuple[int | None, int | None]:
    """The one year and the one month that a title or a name states. A whole date is taken for the day of printing."""
    text = re.sub(r"\d{1,4}[-./年]\d\d?[-./月]\d{1,4}", " ", _plain(title))
    text = re.sub(r"(?<!\d)20\d\d ?[-/–] ?(1[3-9]|[2-6]\d)(?!\d)", " ", text)  # 2023-24 is two years
    years = {int(year) for year in re.findall(rf"{_YEAR}(?:0[1-9]|1[0-2])?(?!\d)", text)}
    numbered = re.findall(rf"{_YEAR}[-_./]?(\d\d)(?!\d)|(\d\d?)(?:月|[-_./](?=\d{{4}}))", text)
    months = {int(after or before) for _, after, before in numbered} & set(range(1, 13))
    months |= {MONTHS[name] for name in re.findall(_MONTH_WORD, text)}
    months = months or {int(month) for month in re.findall(r"(?:month|monat|月份):? (0?[1-9]|1[0-2])\b", text)}
    return years.pop() if len(years) == 1 else None, months.pop() if len(months) == 1 else None


def months_in(title: str) -> list[str]:
    """Each month that a line names, with its year, from left to right."""
    return [month[0] for month in re.finditer(rf"(?i)(?:{_YEAR}年)?\d\d?月|{_MONTH_WORD}(?:[ '-]{_YEAR})?", title)]


def is_whole_month(text: str) -> bool:
    """Whether a date such as Apr-24 or 2024-04 leaves out the day."""
    days = set(meanings(text).values())
    return len(re.findall(r"\d+|[^\W\d_年月]+", text)) == 2 and len(days) == 1 and days.pop()[0] > 0


def without_period(name: str) -> str:
    """A sheet's or file's name less its dates: what next month's has in common with it."""
    numbered = rf"{_YEAR}(?:[-_.年]?\d\d?(?!\d)|\d{{4}})*[年月日]?|\d\d?月份?|\bq[1-4]\b"
    periods = rf"(?i){numbered}|{_MONTH_WORD}(?:[ '-]?\d\d(?!\d))?"
    return " ".join(re.sub(periods, " ", name).replace("_", " ").split()).strip(" -.")
