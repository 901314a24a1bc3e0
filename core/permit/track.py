"""The warnings' track record, beside the rule "warn when the last value was over"."""

from datetime import timedelta

import pandas as pd

from core.permit.forecasts import WARNING_CHANCE
from core.plant import duration
from core.text import ahead_text, counted

MODEL, LAST_VALUE = "Outfall's warnings", "Warn when the last value was over"
FIELDS = ["horizon", "rule", "predictions", "hits", "misses", "false_alarms", "episodes", "foreseen", "lead", "brier"]


def track_record(rows: pd.DataFrame, delay: timedelta = timedelta(0)) -> pd.DataFrame:
    """For one outcome, a row for each horizon and rule.

    `rows` are predictions with `time, horizon, chance, min, max, measured, naive`. Hits, misses and false alarms count
    predictions. An episode is a run of results outside the limit. It is `foreseen` if a warning about it was given
    before its first result was known, `delay` after its time; `lead` is the median time so gained.
    """
    rows = rows.dropna(subset=["chance", "measured", "naive"]).sort_values("time", kind="stable")
    found = []
    for horizon, own in sorted(rows.groupby("horizon", observed=True), key=lambda group: duration(group[0])):
        happened = outside(own, "measured")
        for rule, chance in ((MODEL, own.chance), (LAST_VALUE, outside(own, "naive").astype(float))):
            warned = chance >= WARNING_CHANCE
            counts = [(warned & happened).sum(), (~warned & happened).sum(), (warned & ~happened).sum()]
            episodes = _episodes(own.time, happened, warned, duration(horizon) + delay)
            found.append([horizon, rule, len(own), *counts, *episodes, brier(chance, happened)])
    return pd.DataFrame(found, columns=FIELDS)


def outside(rows: pd.DataFrame, field: str) -> pd.Series:
    return (rows[field] > rows["max"]) | (rows[field] < rows["min"])


def brier(chance: pd.Series | float, happened: pd.Series) -> float:
    """The mean squared error of stated chances: 0 is perfect."""
    return float(((chance - happened.astype(float)) ** 2).mean())


def _episodes(
    time: pd.Series, happened: pd.Series, warned: pd.Series, head_start: timedelta
) -> tuple[int, int, timedelta | None]:
    episode = (happened & ~happened.shift(fill_value=False)).cumsum()[happened]
    began = time[happened].groupby(episode).first()
    late = time[happened & warned].groupby(episode).first() - began
    late = late.dropna()
    if not pd.api.types.is_datetime64_any_dtype(time):
        return len(began), int((late == 0).sum()), None
    leads = head_start - late[(late < head_start) | (late == timedelta(0))]
    return len(began), len(leads), leads.median() if len(leads) else None


def record_text(record: pd.DataFrame) -> str:
    """The shortest forecast's two rows of a track record, in a sentence. An estimate of the present gives no notice."""
    forecasts = record[record.horizon.map(duration) > timedelta(0)]
    ours, rule = (forecasts if len(forecasts) else record).head(2).itertuples()
    ahead = ahead_text(duration(ours.horizon), "made before the lab result")
    alarms = counted(ours.false_alarms, "false alarm")
    if not ours.episodes:
        return f"no result was outside the limit, and there {'was' if ours.false_alarms == 1 else 'were'} {alarms}."
    return (
        f"warnings {ahead} caught {ours.hits:,} of {counted(ours.hits + ours.misses, 'result')} outside the limit, "
        f"with {alarms}. Going by the last value caught {rule.hits:,}, "
        f"with {counted(rule.false_alarms, 'false alarm')}."
    )
