"""A column of written dates and times as moments in the plant's clock."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from zoneinfo import available_timezones

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.intake import dates
from core.intake.calendar_days import settle_days
from core.intake.inquiry import Inquiry

_SECOND = np.timedelta64(1_000_000, "us")
_ZEROED = bytes.maketrans(b"123456789", b"000000000")


@dataclass(frozen=True)
class Stamps:
    """Cells split into a date and a time of day. Each distinct text is then read once."""

    days: pd.Categorical
    clocks: pd.Categorical

    @property
    def has_clock(self) -> bool:
        return any((dates.clock(text) or (0,))[0] for text in self.clocks.categories[:100])


def categorical(texts: pd.Series | pa.Array) -> pd.Categorical:
    """With categories in order of appearance."""
    codes, distinct = pd.factorize(pd.array(texts, dtype="str"))
    return pd.Categorical.from_codes(codes, pd.Index(distinct), validate=False)


def split(cells: pd.Series) -> Stamps:
    whole = categorical(cells)
    days, clocks = map(categorical, _cut(pa.array(whole.categories)))
    return Stamps(days.take(whole.codes), clocks.take(whole.codes))


def _cut(texts: pa.Array) -> tuple[pa.Array, pa.Array]:
    """Dates and times of day. Where to cut does not depend on the digits, so the pattern sees each shape only once."""
    if not len(texts):
        return texts, texts
    nulls, offsets, letters = texts.buffers()
    zeroed = pa.py_buffer(letters.to_pybytes().translate(_ZEROED))
    shapes = pa.Array.from_buffers(texts.type, len(texts), [nulls, offsets, zeroed], offset=texts.offset)
    shapes = shapes.dictionary_encode()
    date = pc.struct_field(pc.extract_regex(shapes.dictionary, dates.STAMP), "date")
    lengths = pd.Series(pc.utf8_length(date).fill_null(-1).take(shapes.indices).to_numpy())
    alike = lengths.groupby(lengths).indices
    back = np.argsort(np.concatenate(list(alike.values())), kind="stable")
    days, clocks = [], []
    for length, rows in alike.items():
        own = texts.take(rows) if length >= 0 else pa.nulls(len(rows), texts.type)
        days.append(pc.utf8_slice_codeunits(own, 0, length))
        clocks.append(pc.utf8_slice_codeunits(own, length))
    return pa.concat_arrays(days).take(back).fill_null("?"), pa.concat_arrays(clocks).take(back).fill_null("?")


def moments(stamps: Stamps, column: str, titles: list[str], inquiry: Inquiry) -> np.ndarray:
    """NaT where a cell cannot be read. `titles` may state a year that the dates leave out."""
    read = [(0.0, None) if not text else dates.clock(text) or (np.nan, None) for text in stamps.clocks.categories]
    seconds, offsets = np.array(read, float).reshape(-1, 2).T
    clock = (seconds * _SECOND)[stamps.clocks.codes]
    times = settle_days(stamps.days, clock, column, titles, inquiry) + clock
    if not np.isnan(offsets).all():
        times = _in_plant_clock(times, offsets[stamps.clocks.codes], inquiry)
    elif stated := dates.STATED_CLOCK.search(column):
        offset = int(f"{stated[1] or '+'}1") * (3600 * int(stated[2] or 0) + 60 * int(stated[3] or 0))
        times = _in_plant_clock(times, np.full(len(times), float(offset)), inquiry)
    elif any(map(dates.is_unix_time, stamps.days.categories[:20])):
        times = _in_plant_clock(times, np.zeros(len(times)), inquiry)
    return _without_slips(times)


def _in_plant_clock(times: np.ndarray, offsets: np.ndarray, inquiry: Inquiry) -> np.ndarray:
    """Offsets that a local clock would show are dropped. Others need the plant's time zone."""
    stated = ~np.isnan(offsets) & ~np.isnat(times)
    in_order = offsets[stated][np.argsort(times[stated] - offsets[stated] * _SECOND, kind="stable")]
    if not len(in_order):
        return times
    zone = inquiry.plant.timezone or inquiry.answer("timezone")
    if not zone:
        years = np.ptp(times[stated]) / np.timedelta64(365, "D")
        is_one_clock = np.ptp(in_order) <= 3600 and np.count_nonzero(np.diff(in_order)) <= 2 * years + 2
        earlier = inquiry.remembered("offset")
        fits = abs(float(earlier) - in_order[-1]) <= 3600 if earlier else in_order.any() or not inquiry.has_readings
        if is_one_clock and fits:
            inquiry.settled["offset"] = str(in_order[-1])
            clock = "carry UTC offsets and were kept as written" if in_order.any() else "are in UTC and were kept so"
            inquiry.log.note(f"Times {clock}. If the plant keeps another clock, give its time zone.")
            return times
        text = "its times carry UTC offsets that may not be the plant's own clock. Which time zone is the plant in?"
        zone = inquiry.ask("timezone", text, example="Europe/Berlin")
    if zone not in available_timezones():
        inquiry.refuse(f'"{zone}" is not a time zone. Write it like Europe/Berlin or America/Denver.')
    universal = pd.DatetimeIndex(times - np.nan_to_num(offsets) * _SECOND, tz="UTC")
    inquiry.log.note(f"Times were converted to the plant's clock, {zone}.")
    return np.where(stated, universal.tz_convert(zone).tz_localize(None).to_numpy(), times)


def _without_slips(times: np.ndarray) -> np.ndarray:
    """A few dates far in the future, or at a spreadsheet's or a logger's day zero, are slips and not readings."""
    latest = np.datetime64(date.today() + timedelta(days=366))
    wild = (times < np.datetime64(datetime(1970, 1, 2))) | (times > latest)
    if wild.any() and wild.mean() < 0.2:
        tame = times[~wild & ~np.isnat(times)]
        margin = np.timedelta64(3 * 365, "D")
        if len(tame):
            slipped = wild & ((times < tame.min() - margin) | (times > tame.max() + margin))
            return np.where(slipped, np.datetime64("NaT", "us"), times)
    return times
