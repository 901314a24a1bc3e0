"""Tables about a checked record: summary statistics, instruments ranked by trouble, and the readings for download."""

import numpy as np
import pandas as pd

from core.plant import Column, Plant
from core.quality.episodes import RELATED
from core.quality.series import Series
from core.quality.wording import KINDS
from core.record.readings import Record, stacked


def positions(readings: pd.DataFrame) -> pd.Index:
    """Where a column's readings stand on a chart's axis: their times, else sample numbers, else their order."""
    for field in ("time", "sample"):
        if not readings[field].hasnans:
            return pd.Index(readings[field], name=field)
    return pd.RangeIndex(1, len(readings) + 1, name="reading")


def with_flags(record: Record, episodes: pd.DataFrame) -> pd.DataFrame:
    """Every reading as it was imported and as it counts, with its flag or the reason for its exclusion."""
    table = stacked(record).rename(columns={"text": "typed", "number": "checked"})
    starts = dict(zip(record, np.cumsum([0, *map(len, record.values())]), strict=False))
    marked = episodes[(episodes["first"] >= 0) & ~episodes.kind.isin(RELATED)]
    episode = np.zeros(len(table), "int32")  # counted from 1
    for number, one in enumerate(marked.itertuples(), 1):
        episode[starts[one.column] + one.first : starts[one.column] + one.last + 1] = number
    table = table[["time", "sample", "row", "column", "value", "qualifier", "typed", "checked"]].assign(
        status=pd.Categorical(["", *marked.status.replace("open", "flagged")]).take(episode),
        reason=pd.Categorical(["", *marked.reason]).take(episode),
    )
    return table.drop(columns=[field for field in ("time", "sample") if table[field].isna().all()])


def statistics(record: Record, plant: Plant) -> pd.DataFrame:
    """One row for each column of numbers. Excluded readings are left out; flagged ones are not."""
    rows = []
    for name, readings in record.items():
        if name in plant.columns and not plant.columns[name].is_text and len(readings):
            numbers, time = readings.number.dropna(), readings.time
            spread = numbers.min(), numbers.median(), numbers.mean(), numbers.max(), numbers.std()
            rows.append((name, len(numbers), *spread, time.min(), time.max(), int(readings.flagged.sum())))
    fields = ["column", "readings", "lowest", "median", "mean", "highest", "sd", "first", "last", "flagged"]
    return pd.DataFrame(rows, columns=fields)


def ranked_instruments(episodes: pd.DataFrame, record: Record, plant: Plant) -> pd.DataFrame:
    """Columns with faults, worst first, by the share of their readings that were flagged, excluded or missed.

    A lab test that was not done is no instrument's fault, so only the gaps of online columns count.
    """
    rows = []
    for name, own in episodes[~episodes.kind.isin(RELATED)].groupby("column"):
        series = Series.of(record[name], plant.columns.get(name, Column(role="ignore")))
        own = own if series.online else own[own.kind != "gap"]
        missed = ((own.end - own.start) / series.spacing + 1).where(own.kind == "gap", 0).round()
        if len(lost := own.readings + missed):
            expected = len(record[name]) + missed.sum() + own.readings[own.status == "described"].sum()
            worst = KINDS[lost.groupby(own.kind).sum().idxmax()]
            rows.append((name, min(lost.sum() / expected, 1.0), len(own), int((own.status == "open").sum()), worst))
    table = pd.DataFrame(rows, columns=["column", "share", "episodes", "open", "trouble"]).astype({"share": float})
    return table.sort_values(["share", "episodes"], ascending=False, ignore_index=True)


def in_order_of_concern(flags: pd.DataFrame, plant: Plant) -> pd.DataFrame:
    """Those on outcomes first and on unmodelled columns last; then the gravest, the longest and the newest."""
    minor = (~flags.column.isin(plant.outcomes)).astype(int) + flags.column.isin(plant.named("ignore"))
    order = flags.assign(minor=minor, grave=flags.kind.map(list(KINDS).index))
    return order.sort_values(["minor", "grave", "readings", "start"], ascending=[True, True, False, False])
