"""Cases: for each row to predict, what was known in time. Nothing here reads a row later than `design.lag` allows."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
import pandas as pd

from core.models.clock import LONGEST_MEAN, Cell, clock_of, has_daily_profile, pattern_hours
from core.models.design import Channel, Design, are_events, lag
from core.models.families import Inputs
from core.models.pattern.clues import DAY, REACH
from core.models.pattern.forecast import Pattern, pattern
from core.models.recent import reach, recent_mean, taken
from core.quality.filling import fill

Feature = tuple[str, str]  # the column that it comes from ("" for the calendar), and what is done to it
Features = dict[Feature, np.ndarray]
WINDOW = 12  # steps of history that a sequence model reads
_WEEKS = 3  # of history behind the daily profile
_MOST_SWINGS = 6  # a greater departure from the pattern forecast is an upset, and is learnt as this much
_LEAST_SWING = 0.002  # of the outcome's range
_SPARED_IF_LEAN = {"last", "recent median", "longer mean", "long mean"}


@dataclass(frozen=True)
class Framing:
    """How a question is put to the models."""

    log: bool  # columns that cannot be negative are taken as logarithms
    span: int  # 0: predict the level; else the departure from the mean of so many recent beats (1: the last result)
    lean: bool  # each driver's newest value only, without its trend and without the other outcomes
    pattern: bool = False  # predict the departure from the pattern forecast instead, in usual changes over the horizon


ON_PATTERN = Framing(log=False, span=4, lean=False, pattern=True)


@dataclass(frozen=True)
class Cases:
    features: pd.DataFrame
    anchor: np.ndarray  # on the framing's scale; models predict the departure from it
    channel: Channel
    log: bool
    swing: np.ndarray | None = None  # the unit of each row's departure, if it has its own

    @cached_property
    def inputs(self) -> Inputs:
        return Inputs(self.features.to_numpy(float))

    def target(self, measured: np.ndarray) -> np.ndarray:
        departure = self.channel.scaled(measured, self.log) - self.anchor
        return departure if self.swing is None else (departure / self.swing).clip(-_MOST_SWINGS, _MOST_SWINGS)

    def prediction(self, departure: np.ndarray) -> np.ndarray:
        return self.channel.unscaled(departure * (1 if self.swing is None else self.swing) + self.anchor, self.log)


def rows_read(design: Design, cell: Cell) -> int:
    """How far back from a predicted row its case reaches, at most."""
    clock = clock_of(design, cell)
    days = REACH // DAY if pattern_hours(design, cell) else _WEEKS * 7 + 1
    spans = (reach(clock.span(LONGEST_MEAN)), days * design.day, design.filler.reach)
    slowest = max(channel.pace for channel in design.channels.values())
    delay = max(lag(design.plant, name, cell.horizon) for name in design.columns)
    return 2 * delay + max(spans) + WINDOW * clock.stride + reach(12 * slowest)


class Known:
    """What was known one horizon before each of `rows`, which are positions in `table`."""

    def __init__(self, table: pd.DataFrame, design: Design, horizon: str, rows: np.ndarray) -> None:
        self.table, self.design, self.horizon, self.rows = table, design, horizon, rows
        self.plant, self.events = design.plant, are_events(design.plant)
        self.origins = {name: rows - lag(self.plant, name, horizon) for name in design.columns}
        self.mean: Callable[[str, bool, float], np.ndarray] = cache(self._mean)
        self._carried: Callable[[str], pd.Series] = cache(self._carry)
        self.absent: Callable[[str, bool], np.ndarray] = cache(self._absent)
        self.own_past: Callable[[str, bool], dict[str, np.ndarray]] = cache(self._own_past)
        self.pattern: Callable[[str], Pattern] = cache(self._pattern)

    def cases(self, outcome: str, framing: Framing) -> Cases:
        if framing.pattern:
            return self._on_pattern(outcome, framing)
        channel = self.design.channels[outcome]
        anchor = np.full(len(self.rows), channel.scaled(np.array(channel.median), framing.log))
        features = self._drivers(outcome, framing) | self._categories()
        if not self.events:
            past = self.own_past(outcome, framing.log)
            if framing.span:
                level = (
                    past["last"]
                    if framing.span == 1
                    else self.mean(outcome, framing.log, self._span(outcome, framing.span))
                )
                anchor = _first_known(level, past["last"], anchor)
            spared = _SPARED_IF_LEAN | (set() if framing.span else {"recent mean"}) if framing.lean else set()
            features |= {(outcome, how): values - anchor for how, values in past.items() if how not in spared}
            features |= self._calendar(framing)
        table = pd.DataFrame(features or {("", "constant"): np.zeros(len(self.rows))}, dtype="float32")
        return Cases(table, anchor, channel, framing.log)

    def rule(self, outcome: str, name: str) -> np.ndarray:
        """The `naive` rule (the last result), the recent `median` or the `pattern` forecast.

        The last result stands in for the other two, and the training median for that.
        """
        usual = np.full(len(self.rows), self.design.channels[outcome].median)
        if self.events:
            return usual
        past = self.own_past(outcome, False)
        if name == "pattern":
            wanted = self.design.channels[outcome].unscaled(self.pattern(outcome).forecast, log=False)
        else:
            wanted = past["last" if name == "naive" else "recent median"]
        return _first_known(wanted, past["last"], usual)

    def window(self, log: bool, departures: bool) -> np.ndarray | None:
        """Rows x `WINDOW` steps x columns of history; None for events, which have none."""
        if self.events:
            return None
        stride = max(self.plant.steps(self.horizon) // WINDOW, 1)
        back = stride * np.arange(WINDOW)[::-1]
        columns = []
        for name, channel in self.design.channels.items():
            steps = taken(channel.scaled(self._carried(name).to_numpy(float), log), self.origins[name][:, None] - back)
            level = self.mean(name, log, 12 * channel.pace)[:, None] if departures else 0
            columns.append((steps - level).astype("float32"))
        return np.stack(columns, axis=-1)

    def _absent(self, name: str, paired: bool) -> np.ndarray:
        """Where a driver's reading is missing. A forecast needs a recent one, and an estimate the latest that is due.

        For a driver that is `paired` with the results, that is one of the very step.
        """
        values, pace = self.table[name].reset_index(drop=True), self._pace(name)
        if self.plant.steps(self.horizon):
            values = self._carried(name)
        elif pace > 1 and not (self.events or paired):
            values = values.ffill(limit=pace - 1)
        return values.reindex(self.origins[name]).isna().to_numpy()

    @cached_property
    def newest(self) -> pd.DataFrame:
        """Each column's newest usable value. Short gaps are carried over, and longer ones filled from neighbours."""
        values = {name: self._carried(name).reindex(at).to_numpy() for name, at in self.origins.items()}
        return fill(pd.DataFrame(values), replace(self.design.filler, carry={}))

    def _pattern(self, outcome: str) -> Pattern:
        values, pace = self.table[outcome], self._pace(outcome)
        values = values.ffill(limit=pace - 1) if pace > 1 else values
        hours = pattern_hours(self.design, Cell(outcome, self.horizon))
        return pattern(values.to_numpy(float), self.design.day // DAY, hours, self.rows)

    def _on_pattern(self, outcome: str, framing: Framing) -> Cases:
        """Wild spells weigh no more than calm ones, because each row is measured in its own swings."""
        channel, found, anchor = self.design.channels[outcome], self.pattern(outcome), self.rule(outcome, "pattern")
        swing = np.fmax(found.swing, _LEAST_SWING * (channel.high - channel.low))
        guesses = (found.guesses * (found.swing / swing)[:, None]).clip(-3, 3)
        features = self._drivers(outcome, framing) | self._categories() | self._calendar(framing)
        features |= {(outcome, f"guess {place}"): values for place, values in enumerate(guesses.T)}
        features |= {(outcome, "swing"): np.log(swing), (outcome, "forecast"): anchor}
        for name in self.design.channels:
            values, origins = self._carried(name).to_numpy(float), self.origins[name]
            features[name, "change in a day"] = taken(values, origins) - taken(values, origins - self.design.day)
        return Cases(pd.DataFrame(features, dtype="float32"), anchor, channel, False, swing)

    def _carry(self, name: str) -> pd.Series:
        values = self.table[name].reset_index(drop=True)
        rows = self.design.filler.carry.get(name) or 3 * self._pace(name)
        return values.ffill(limit=rows) if values.hasnans and not self.events else values

    def _pace(self, name: str) -> int:
        return self.design.channels[name].pace if name in self.design.channels else 1

    def _scaled(self, name: str, log: bool) -> np.ndarray:
        return self.design.channels[name].scaled(self.table[name].to_numpy(float), log)

    def _span(self, outcome: str, beats: float) -> float:
        return clock_of(self.design, Cell(outcome, self.horizon)).span(beats)

    def _mean(self, name: str, log: bool, span: float) -> np.ndarray:
        """The mean stops short of the predicted row itself, as the outcome's own mean must."""
        at = np.minimum(self.origins[name], self.rows - 1)
        first = max(at.min(initial=len(self.table)) - reach(span), 0)  # earlier rows have no weight
        values = self.design.channels[name].scaled(self.table[name].to_numpy(float)[first:], log)
        return taken(recent_mean(values, span), at - first)

    def _drivers(self, outcome: str, framing: Framing) -> Features:
        features, log = {}, framing.log
        for name, channel in self.design.channels.items():
            if name == outcome or (name in self.plant.outcomes and (framing.lean or self.events)):
                continue
            beats = 12 if framing.span == 1 else framing.span
            level = self.mean(name, log, self._span(outcome, beats)) if beats else 0
            features[name, "newest"] = channel.scaled(self.newest[name].to_numpy(float), log) - level
            if not (framing.lean or self.events):
                features[name, "recent mean"] = self.mean(name, log, self._span(outcome, 3)) - level
        return features

    def _categories(self) -> Features:
        return {
            (name, f"is {value}"): (self.newest[name] == value).where(self.newest[name].notna()).to_numpy(float)
            for name, values in self.design.categories.items()
            for value in values
        }

    def _own_past(self, outcome: str, log: bool) -> dict[str, np.ndarray]:
        values, origins = pd.Series(self._scaled(outcome, log)), self.origins[outcome]
        carried = values.ffill(limit=reach(self._span(outcome, LONGEST_MEAN))).to_numpy()
        length = int(self._span(outcome, 24))
        first = max(origins.min(initial=len(values)) - length, 0)
        median = values.iloc[first:].rolling(length, min_periods=1).median().to_numpy()
        past = {"last": taken(carried, origins), "recent median": taken(median, origins - first)}
        for how, beats in (("recent mean", 3), ("longer mean", 12), ("long mean", LONGEST_MEAN)):
            past[how] = self.mean(outcome, log, self._span(outcome, beats))
        if has_daily_profile(self.design, outcome):
            past |= {"a step before": taken(carried, origins - 1), "3 steps before": taken(carried, origins - 3)}
            past |= self._profile(outcome, values, past["last"])
        return past

    def _profile(self, outcome: str, values: pd.Series, last: np.ndarray) -> dict[str, np.ndarray]:
        """Where the outcome would be if it did what it did at this time on earlier days."""
        day, origins = self.design.day, self.origins[outcome]
        day_mean = values.rolling(day, min_periods=1).mean().to_numpy()
        first = -(-lag(self.plant, outcome, self.horizon) // day)
        days = range(first, first + 14)
        weeks = [7 * week for week in range(1, _WEEKS + 1) if 7 * week >= first] or days

        def earlier(series: np.ndarray, rows: np.ndarray, back: Iterable[int]) -> np.ndarray:
            return np.ma.masked_invalid(taken(series, rows[:, None] - day * np.array(list(back))))

        def change(base: np.ndarray, back: Iterable[int]) -> np.ndarray:
            return earlier(values.to_numpy(), self.rows, back) - earlier(base, origins, back)

        same_time, moves = earlier(values.to_numpy(), self.rows, days), change(values.to_numpy(), days)
        level = taken(day_mean, origins)
        profile = {
            "mean of the last day": level,
            "same time a day before": same_time[:, 0],
            "same time, last 3 days": same_time[:, :3].mean(axis=1),
            "same time, last week": np.ma.median(same_time[:, :7], axis=1),
            "moving as a day before": moves[:, 0] + last,
            "moving as last week": np.ma.median(moves[:, :7], axis=1) + last,
            "moving as last fortnight": moves.mean(axis=1) + last,
            "moving as on this weekday": change(values.to_numpy(), weeks).mean(axis=1) + last,
            "usual shape of a day": np.ma.median(change(day_mean, days), axis=1) + level,
            "usual shape of this weekday": change(day_mean, weeks).mean(axis=1) + level,
        }
        return {how: np.ma.filled(column, np.nan) for how, column in profile.items()}

    def _calendar(self, framing: Framing) -> Features:
        if not self.design.day or (self.design.day == 1 and framing.lean):
            return {}
        times = pd.DatetimeIndex(self.table.index[self.rows])
        if self.design.day == 1:
            return {("", day): 1.0 * (times.day_name() == day) for day in ("Monday", "Friday", "Saturday", "Sunday")}
        angle = 2 * np.pi * np.asarray(times.hour + times.minute / 60) / 24
        made = times - self.plant.steps(self.horizon) * pd.Timedelta(self.plant.step_length)
        calendar = {
            **{f"time of day ({f.__name__} {n})": f(n * angle) for n in (1, 2) for f in (np.sin, np.cos)},
            "day of the week": np.asarray(times.day_of_week, float),
            "weekend": 1.0 * (times.day_of_week >= 5),
            "weekend when forecast": 1.0 * (made.day_of_week >= 5),
        }
        return {("", how): values for how, values in calendar.items()}


def _first_known(*choices: np.ndarray) -> np.ndarray:
    first, *others = choices
    return np.where(np.isfinite(first), first, _first_known(*others)) if others else first
