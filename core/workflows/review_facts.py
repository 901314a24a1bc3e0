"""Gathering what a review is written from. What a plant does not have yet is named, and never stops the review."""

from collections.abc import Sequence
from datetime import date

import pandas as pd

from core.errors import OutfallError
from core.models.recipe import LABELS
from core.quality.episodes import NO_READINGS, RELATED
from core.review.decision_words import savings_text
from core.review.facts import Facts
from core.review.period import Period
from core.scenarios import best_words, tower_words
from core.scenarios.words import no_skill_text
from core.store.plants import PLANTS
from core.text import moment
from core.workflows import causes
from core.workflows.best_setting import best_setting, can_save_water
from core.workflows.checking import all_episodes
from core.workflows.data import Snapshot, record
from core.workflows.decisions import decisions_of, follow
from core.workflows.permit import compliance
from core.workflows.responses import in_use
from core.workflows.rulings import extent, rulings_of
from core.workflows.runs import in_service, run_name
from core.workflows.scenarios import saved_scenarios, savings_of
from core.workflows.standings import horizon_words, leaderboard, skill_sentences
from core.workflows.status import notes
from core.workflows.tower import chemistry

NOT_YET = "The drivers have not been worked out for the latest data. They are added when the review is issued."
MOST_SCENARIOS = 4  # side by side on A4
_DOUBTFUL = 0.1  # the share of flagged readings that can shift a mean


def gather(data: Snapshot, period: Period | None, scenario_ids: Sequence[int] | None, complete: bool) -> Facts:
    """Unless `complete`, causal effects and the best setting are only included where they need no long wait."""
    before = period.previous if period else None
    effects, no_effects = _effects(data, complete)
    judged = compliance(data, period.start, period.end) if period else compliance(data)
    measured = _measured(data, before)
    saved = [entry.value for entry in saved_scenarios(data) if scenario_ids is None or entry.id in scenario_ids]
    episodes = all_episodes(data, before.begin if before else None)
    return Facts(
        name=PLANTS.get(data.store, data.plant_id).value.name,
        plant=data.plant,
        period=period,
        judged=judged,
        judged_before=compliance(data, before.start, before.end) if before else judged[:0],
        measured={name: period.of(values) if period else values for name, values in measured.items()},
        measured_before={name: before.of(values) for name, values in measured.items()} if before else {},
        episodes=_touching(episodes, period),
        doubtful=[name for name in measured if _much_flagged(episodes, name, measured[name], (period, before))],
        exclusions=_exclusions(data, period, judged),
        notes=[
            (note.column, note.time, note.text)
            for note in (entry.value for entry in notes(data))
            if not period or period.begin <= note.time < period.stop
        ],
        effects=effects,
        no_effects=no_effects,
        advice=_advice(data, known_effects=not effects.empty),
        scenarios=saved[-MOST_SCENARIOS:],
        decisions=[
            follow(data, entry.value, period.end if period else date.max)
            for entry in decisions_of(data)
            if not (period and entry.value.closed and entry.value.closed < period.start)
        ],
        skill=skill_sentences(data),
        in_service=_in_service(data),
        versions=_versions(data),
        imports=_imports(data, period),
    )


def _measured(data: Snapshot, since: Period | None) -> dict[str, pd.Series]:
    plant, found = data.plant, record(data, since.begin if since else None)
    limited = [name for name, column in plant.columns.items() if column.limits]
    measured = {}
    for name in dict.fromkeys([*plant.outcomes, *limited]):
        readings = found.get(name, pd.DataFrame({"time": pd.DatetimeIndex([]), "sample": [], "row": [], "number": []}))
        labels = readings.time if since else readings["sample"].fillna(readings.row).rename("sample")
        measured[name] = readings.number.set_axis(pd.Index(labels)).dropna()
    return measured


def _much_flagged(episodes: pd.DataFrame, name: str, values: pd.Series, periods: Sequence[Period | None]) -> bool:
    flags = episodes[(episodes.column == name) & (episodes.status == "open") & ~episodes.kind.isin(("gap", *RELATED))]
    return any(_touching(flags, one).readings.sum() > _DOUBTFUL * len(one.of(values)) for one in periods if one)


def _touching(spans: pd.DataFrame, period: Period | None) -> pd.DataFrame:
    """The rows whose start to end reaches into the period, and those without dates."""
    return spans[~(spans.end < period.begin) & ~(spans.start >= period.stop)] if period else spans


def _listing(table: pd.DataFrame, period: Period | None) -> pd.DataFrame:
    """The rows that touch the period, without the start and end that only served to choose them."""
    dated = table.astype({"start": "datetime64[us]", "end": "datetime64[us]"})
    return _touching(dated, period).drop(columns=["start", "end"])


def _exclusions(data: Snapshot, period: Period | None, judged: pd.DataFrame) -> pd.DataFrame:
    """Every exclusion that bears on the period, or on a week or year that is judged with it."""
    rows = [
        (ruling.column, extent(ruling), ruling.reason, entry.author, ruling.start, ruling.end)
        for entry in rulings_of(data.store, data.plant_id)
        if (ruling := entry.value).action == "exclude" and ruling.import_id != NO_READINGS
    ]
    table = pd.DataFrame(rows, columns=["column", "extent", "reason", "author", "start", "end"])
    if period:
        days = pd.concat([judged.start, judged.end, pd.Series([period.begin, pd.Timestamp(period.end)])])
        period = Period(days.min().date(), days.max().date())
    return _listing(table, period)


def _effects(data: Snapshot, complete: bool) -> tuple[pd.DataFrame, str]:
    stored = causes.stored_effects(data)
    if not complete and data.plant.outcomes and data.plant.named("lever", "input"):
        return stored if set(stored.outcome) == set(data.plant.outcomes) else stored[:0], NOT_YET
    try:
        return causes.effects(data), ""
    except OutfallError as missing:
        return stored[:0], str(missing)


def _advice(data: Snapshot, known_effects: bool) -> list[str]:
    """The best setting; on a tower that has no model yet, what the water balance alone allows."""
    try:
        if known_effects:
            return _best_setting(data)
    except OutfallError:  # there is no model, no lever or no limit
        pass
    if data.plant.kind == "tower" and (balance := chemistry(data)).binding:
        return [f"By the water balance alone: {tower_words.headline(balance, data.plant.currency)}"]
    return []


def _best_setting(data: Snapshot) -> list[str]:
    plant = data.plant
    advice = best_setting(data, "water" if can_save_water(data) else "cost")
    said = [best_words.headline(advice, plant)]
    if advice.shown:
        savings = savings_of(data, in_use(data).model, advice.present, advice.setting)
        said.append(savings_text(savings, plant))
    said.append(best_words.binding_text(advice, plant))
    checked = dict.fromkeys(check.outcome for check in advice.checks)
    if unskilled := [name for name in checked if not in_use(data).model.responses[name].skill.proven]:
        said.append(no_skill_text(plant, unskilled))
    said += [f"Not checked: {text}" for text in advice.unchecked]
    return [" ".join(filter(None, ["Best setting, from the latest conditions.", *said]))]


def _in_service(data: Snapshot) -> pd.DataFrame:
    board = leaderboard(data)
    cell = ["outcome", "horizon"]
    naive = board[board.model == "naive"][[*cell, "mae"]].rename(columns={"mae": "naive"})
    serving = board[board.serves.astype(bool)].merge(naive, on=cell, how="left")
    return pd.DataFrame(
        {
            "Outcome": serving.outcome.map(data.plant.title),
            "When": serving.horizon.map(horizon_words),
            "Model": serving.model.map(LABELS),
            "Error": serving.mae,
            "Naive rule's error": serving.naive,
            "Inside the 90% interval (%)": (serving.coverage * 100).round().astype("Int64"),
        }
    )


def _versions(data: Snapshot) -> list[str]:
    last = f" Its last reading is of {moment(data.last)}." if data.last else ""
    said = [f"Data version {data.fingerprint}.{last}"]
    if run := in_service(data):
        libraries = ", ".join(f"{name} {version}" for name, version in run.value.versions.items())
        said.append(
            f"Model in service: {run_name(run)}{', provisional' * run.value.provisional}, trained on data version "
            f"{run.value.fingerprint} with seed {run.value.recipe.seed} ({libraries})."
        )
    return said


def _imports(data: Snapshot, period: Period | None) -> pd.DataFrame:
    rows = [
        (entry.value.name, entry.value.readings, entry.created, entry.author, entry.value.first, entry.value.last)
        for entry in data.imports
    ]
    table = pd.DataFrame(rows, columns=["File", "Readings", "Imported", "By", "start", "end"])
    return _listing(table, period)
