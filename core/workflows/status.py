"""A plant's status now, for the home page and for other programs. Only a bounded recent window is read."""

from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime, time
from typing import Any

import msgspec
import pandas as pd

from core.errors import OutfallError
from core.log import report_unexpected
from core.permit.alerts import Alert
from core.permit.export import as_json
from core.permit.forecasts import with_chances
from core.permit.overview import PlantStatus, judged_day, plant_clock
from core.permit.periods import DAY, days_needed
from core.permit.standing import RECENT_DAYS, Standing, shown_columns, standing
from core.permit.wording import period_text
from core.plant import MODELLED
from core.quality.episodes import RELATED
from core.store.collection import Entry
from core.store.database import Store, now
from core.store.shift import ACKNOWLEDGEMENTS, NOTES, PREDICTION_LOG, LoggedPrediction, Note, PredictionBatch
from core.workflows.checking import episodes
from core.workflows.data import Snapshot, per_snapshot, snapshot
from core.workflows.permit import judged_columns, measured, recent_start
from core.workflows.plants import list_plants
from core.workflows.predicting import predictions
from core.workflows.runs import in_service

_TROUBLE_LASTS = 3 * DAY
_PREDICTION = {"time": "datetime64[us]", "outcome": "str", "horizon": "str"} | dict.fromkeys(
    ["prediction", "low", "high", "measured", "naive", "min", "max", "chance"], "float64"
)
NO_PREDICTIONS = pd.DataFrame(columns=list(_PREDICTION)).astype(_PREDICTION)


def plant_status(data: Snapshot) -> PlantStatus:
    """Ages are counted afresh on every call; all else is remembered until the data, the model or the day changes."""
    clock, run = now(), in_service(data)
    model = run.value.folder if run else None  # a provisional run keeps its id while its model changes
    standings = _standings(data, model, _today(data, clock))
    return PlantStatus(data.plant, standings, data.last, clock, _newest_predictions(data, model)[1])


def _today(data: Snapshot, clock: datetime) -> date | None:
    return judged_day(data.last, plant_clock(data.plant, data.last, clock))


def _window_start(data: Snapshot, today: date | None) -> datetime | None:
    """The recent readings, and the whole of every period that is being judged."""
    since = recent_start(data)
    if since is None or today is None:
        return None
    limits = [limit for column in data.plant.columns.values() for limit in column.limits]
    return min(since, datetime.combine(days_needed(limits, today - RECENT_DAYS * DAY, today)[0], time()))


@per_snapshot(32)
def _standings(data: Snapshot, model: str | None, today: date | None) -> tuple[Standing, ...]:
    plant, names = data.plant, shown_columns(data.plant)
    columns = tuple(dict.fromkeys([*names, *judged_columns(plant)]))
    with ThreadPoolExecutor(1) as beside:  # on a dense record each takes seconds, much of it in NumPy
        reading = beside.submit(measured, data, _window_start(data, today), columns)
        forecasts, _ = _newest_predictions(data, model)
    record = reading.result()
    live = today is not None and today >= plant_clock(plant, data.last, now()).date()
    return tuple(standing(record, plant, name, forecasts, today, live) for name in names)


@per_snapshot(32)
def _newest_predictions(data: Snapshot, model: str | None) -> tuple[pd.DataFrame, str]:
    """With why there are none, if the model in service cannot run. Measured results are shown whatever it does."""
    if model is None or data.plant.site or not data.imports:
        return NO_PREDICTIONS, ""
    try:
        return with_chances(predictions(data).dropna(subset=["prediction"]), data.plant), ""
    except OutfallError as error:
        return NO_PREDICTIONS, str(error)
    except Exception as error:
        return NO_PREDICTIONS, report_unexpected(error)


def status_json(data: Snapshot) -> dict[str, Any]:
    return as_json(plant_status(data))


def sensors_in_trouble(data: Snapshot) -> list[str]:
    """A sentence for each column in use that has an open flag near the end of the record, the latest first."""
    if data.last is None or data.plant.site:
        return []
    found = episodes(data, _window_start(data, _today(data, now())))
    used = [*data.plant.named(*MODELLED), *judged_columns(data.plant)]
    lately = data.last - max(_TROUBLE_LASTS, 3 * (data.plant.step_length or DAY))
    found = found[(found.end >= lately) & found.column.isin(used) & ~found.kind.isin(RELATED)]
    return [
        f"{data.plant.label(row.column)}, {period_text('sample', row.start, row.end, '')}. {row.reason}."
        for row in found.sort_values("end", ascending=False).drop_duplicates("column").itertuples()
    ]


def pushing(data: Snapshot, alert: Alert, most: int = 3) -> pd.DataFrame:
    """The columns that push the outcome hardest towards its limit: `column, value, contribution`."""
    from core.workflows.whatif import model_of, why

    if not model_of(data, alert.column).responses[alert.column].skill.proven:
        raise OutfallError("The levers and inputs do not account for it well enough.")
    reasons = why(data, alert.column, alert.at)
    towards = reasons.contribution * (1 if alert.too_high else -1)
    return reasons.loc[towards[towards > 0.1 * towards.abs().max()].nlargest(most).index]


def log_predictions(data: Snapshot) -> None:
    """Keep the newest predictions whose results are not yet known. The first made for a step is never replaced."""
    run = in_service(data)
    rows = _newest_predictions(data, run.value.folder if run else None)[0]
    rows = rows[rows.measured.isna() & rows.low.notna() & rows.high.notna()]
    if run is None or rows.empty or data.last is None:
        return
    key = " ".join(f"{time:%Y-%m-%dT%H:%M:%S}" for time in sorted(set(rows.time)))
    if PREDICTION_LOG.find(data.store, data.plant_id, key):
        return
    fields = rows[list(LoggedPrediction.__dataclass_fields__)].assign(time=rows.time.map(pd.Timestamp.isoformat))
    logged = msgspec.json.decode(msgspec.json.encode(fields.to_dict("records")), type=tuple[LoggedPrediction, ...])
    with data.store.change("Outfall") as change:
        if not PREDICTION_LOG.find(change, data.plant_id, key):
            PREDICTION_LOG.add(change, data.plant_id, PredictionBatch(run.id, logged), key)


def notes(data: Snapshot) -> list[Entry[Note]]:
    """The notes pinned to the plant's trends, in order of the time that they are about."""
    return sorted(NOTES.all(data.store, data.plant_id), key=lambda entry: entry.value.time)


def version(store: Store) -> tuple[object, ...]:
    """Changes whenever anything on the Status page would, and every five minutes for the ages. It reads no readings."""
    plants = [snapshot(store, entry.id) for entry in list_plants(store)]
    runs = [run and (run.id, run.revision) for run in map(in_service, plants)]
    marks = [entry.id for kept in (NOTES, ACKNOWLEDGEMENTS) for entry in kept.all(store)]
    return [data.fingerprint for data in plants], runs, marks, now().timestamp() // 300
