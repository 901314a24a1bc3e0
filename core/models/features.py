"""Features: for each row to predict, what was known in time. None reads a row later than `design.lag` allows."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property

import numpy as np
import pandas as pd

from core.models.cases import Cases, Framing
from core.models.clock import LONGEST_MEAN, Cell, clock_of, has_daily_profile, pattern_hours
from core.models.daily_profile import WEEKS, daily_profile
from core.models.design import Design, are_events, lag
from core.models.families import History
from core.models.pattern.clues import DAY, REACH
from core.models.pattern.forecast import Pattern, pattern
from core.models.recent import reach, recent_mean, taken
from core.quality.filling import fill

Feature = tuple[str, str]  # the column that it comes from ("" for the calendar), and what is done to it
Features = dict[Feature, np.ndarray]
WINDOW = 12  # steps of history that a sequence model reads
_LEAST_SWING = 0.002  # of the outcome's range
_DRIFT_BEATS = 12  # the span of the results that the drifting regression follows
_SPARED_IF_LEAN = {"last", "recent median", "longer mean", "long mean"}


def rows_read(design: Design, cell: Cell) -> int:
    """How far back from a predicted row its case reaches, at most."""
    clock = clock_of(design, cell)
    days = REACH // DAY if pattern_hours(design, cell) else WEEKS * 7 + 1
    history = 2 * reach(clock.span(_DRIFT_BEATS)) + design.filler.reach  # to the newest result, and on from it
    spans = (reach(clock.span(LONGEST_MEAN)), days * design.day, history)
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
        if framing.drift:
            return self._with_history(outcome, framing)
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
        return Cases(self._table_of(features), anchor, channel, framing.log)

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
        return Cases(self._table_of(features), anchor, channel, False, swing)

    def _with_history(self, outcome: str, framing: Framing) -> Cases:
        channel, values = self.design.channels[outcome], self._scaled(outcome, framing.log)
        origins, furthest = self.origins[outcome], reach(self._span(outcome, _DRIFT_BEATS))
        results = np.flatnonzero(np.isfinite(values))
        results = results[results >= origins.min(initial=len(values)) - 2 * furthest]
        features, kinds = self._by_kind(outcome, framing)
        earlier, _ = Known(self.table, self.design, self.horizon, results)._by_kind(outcome, framing)
        history = History(
            table=earlier.to_numpy(float),
            results=values[results],
            times=results / channel.pace,
            at=self.rows / channel.pace,
            newest=np.searchsorted(results, origins, "right") - 1,
            reach=(furthest + 0.5) / channel.pace,
            kinds=kinds,
        )
        return Cases(features, np.zeros(len(self.rows)), channel, framing.log, history=history)

    def _by_kind(self, outcome: str, framing: Framing) -> tuple[pd.DataFrame, np.ndarray]:
        """The features without the outcome's own past, and the kind of each, as `History` names them."""
        features = self._table_of(self._drivers(outcome, framing) | self._categories() | self._calendar(framing))
        kinds = {"": "calendar"} | dict.fromkeys(self.design.categories, "category")
        kinds |= dict.fromkeys(self.plant.outcomes, "outcome")
        return features, np.array([kinds.get(name, how) for name, how in features.columns])

    def _table_of(self, features: Features) -> pd.DataFrame:
        return pd.DataFrame(features or {("", "constant"): np.zeros(len(self.rows))}, dtype="float32")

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
            past |= daily_profile(
                values, past["last"], self.design.day, self.rows, lag(self.plant, outcome, self.horizon)
            )
        return past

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
