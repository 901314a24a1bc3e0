"""A whole plant's status at one moment, and the sentence that sums it up."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cached_property

from core.permit import alerts
from core.permit.alerts import LEVELS, Alert, Level
from core.permit.periods import DAY
from core.permit.standing import Standing
from core.plant import Plant
from core.text import counted, length_text, listed, moment

HISTORICAL_AFTER = timedelta(days=45)  # without a reading; longer than the wait for a monthly sample


def plant_clock(plant: Plant, last: datetime | None, now: datetime) -> datetime:
    """The plant's present. A simulation's stops one step after its last reading, because no more will come."""
    return min(now, last + (plant.step_length or DAY)) if plant.simulated and last else now


def judged_day(last: datetime | None, clock: datetime) -> date | None:
    """The last day of a historical record, else today by the later of the record's clock and ours."""
    if last is None:
        return None
    return last.date() if clock - last > HISTORICAL_AFTER or clock < last < clock + DAY else clock.date()


@dataclass(frozen=True, eq=False)
class PlantStatus:
    plant: Plant
    standings: tuple[Standing, ...]
    as_of: datetime | None  # the last reading of any column; None without dates
    now: datetime
    model_fault: str = ""  # why the model in service gives no predictions

    @property
    def historical(self) -> bool:
        return self.as_of is not None and plant_clock(self.plant, self.as_of, self.now) - self.as_of > HISTORICAL_AFTER

    @property
    def live(self) -> bool:
        return self.as_of is not None and not self.historical

    @property
    def is_present(self) -> bool:
        """Whether words such as "today" and "2 hours ago" would be true of it."""
        return self.live and not self.plant.simulated

    @property
    def clock(self) -> datetime:
        """The moment that ages are counted to."""
        return self.as_of if self.as_of and self.historical else plant_clock(self.plant, self.as_of, self.now)

    @cached_property
    def alerts(self) -> list[Alert]:
        found = [alert for standing in self.standings for alert in alerts.alerts(standing, self.plant)]
        return sorted(found, key=lambda alert: LEVELS.index(alert.level))

    @cached_property
    def levels(self) -> dict[str, Level]:
        return {
            each.column: alerts.level(each, [alert for alert in self.alerts if alert.column == each.column], self.clock)
            for each in self.standings
        }

    @property
    def level(self) -> Level:
        """The worst of the columns, or of the limited ones if any are. A record that is not live is never `ok`."""
        worst: Level = min(self._judged.values(), key=LEVELS.index) if self.standings else "no data"
        return "stale" if worst == "ok" and not self.live else worst

    @property
    def _judged(self) -> dict[str, Level]:
        return {each.column: self.levels[each.column] for each in self.standings if each.checks} or self.levels

    @property
    def headline(self) -> str:
        phrases: dict[Level, str] = {
            "exceeded": "Limit exceeded",
            "warning": "Warning",
            "check data": "Check the data",
            "stale": "No recent result",
            "no data": "No result",
        }
        said = [
            f"{phrase}: {listed(map(self.plant.label, names))}."
            for level, phrase in phrases.items()
            if (names := [name for name, own in self._judged.items() if own == level])
        ]
        if not any(each.checks for each in self.standings):
            said.insert(0, "No limit is in force, so nothing is judged.")
        elif not said:
            early = any(alerts.is_on_course(check) for each in self.standings for check in each.checks)
            within = "within limits, or on course to be" if early else "within limits"
            said = [f"All {within}." if self.live else f"The last results were {within}."]
        return " ".join(said)

    @property
    def reason(self) -> str:
        """What is behind the headline: the worst alert, and how many others there are."""
        if not self.alerts:
            return ""
        text, others = self.alerts[0].text, len(self.alerts) - 1
        if sum(level not in ("ok", "no limit") for level in self._judged.values()) == 1:  # the headline has named it
            text = text.removeprefix(f"{self.plant.label(self.alerts[0].column)}: ")
            text = text[0].upper() + text[1:]
        return text + f" See {counted(others, 'more warning')} below." * bool(others)

    @property
    def dateline(self) -> str:
        if self.as_of is None:
            return "These readings have no dates, so their age is unknown."
        if self.historical:
            return f"Historical record, as of {moment(self.as_of)}. It says nothing about today."
        if self.plant.simulated:
            return f"The simulation ends on {moment(self.as_of)}, and is shown as it stood then."
        if self.as_of > self.now + DAY:
            return f"Some readings are dated in the future, up to {moment(self.as_of)}, and are left out here."
        age = self.now - self.as_of
        if self.as_of.time() == time.min:  # a date alone says nothing of the hour
            age = DAY * (age.days if age.days > 1 else 0)
        ago = f", {length_text(age)} ago" if age.total_seconds() > 0 else ""
        return f"Last reading {moment(self.as_of)}{ago}."
