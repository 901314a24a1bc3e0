"""From a plant's checked table to its response model: which columns and rows it can use, and on what scale."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from core.errors import OutfallError
from core.models.design import are_events
from core.models.families import FAMILIES
from core.models.folds import Fold, forward_folds, site_folds
from core.models.response import Response, ResponseModel, Restatement, Scale, carried, filled_histories
from core.models.response_choice import REFITS, Cases, fit_response
from core.models.response_history import Layout, hold, lay_out, remembered
from core.plant import FEWEST_RESULTS, Meaning, Plant
from core.quality.filling import fit_filler
from core.sampling import evenly
from core.text import counted, listed

MOST_ROWS = 4000  # for each outcome, spread over the whole record
_LEAST_READINGS = 10
_FEWEST_SITES = 4
_NEVER_LOGGED: tuple[Meaning, ...] = ("pH", "make-up pH", "basin pH", "temperature", "land use", "impervious")


def fit_response_model(
    table: pd.DataFrame,
    plant: Plant,
    seed: int = 0,
    family: str | None = None,
    progress: Callable[[float, str], None] = lambda fraction, message: None,
) -> ResponseModel:
    """A response for every outcome that has enough results. Without `family`, validation chooses one for each."""
    if family and family not in FAMILIES:
        raise OutfallError(f'There is no response model called "{family}". Choose {listed(FAMILIES, "or")}.')
    results = table[plant.outcomes].astype(float)
    columns, left_out = _usable_columns(table, plant, results.notna().any(axis=1).to_numpy())
    restated = _restatements(table[columns], plant)
    drivers = table[[name for name in columns if name not in restated]]
    layout, filler = lay_out(drivers, plant), fit_filler(drivers, plant)
    known = carried(drivers, filler).drop(columns=list(filler.guessed)).notna().all(axis=1).to_numpy()
    rows = {name: evenly(np.flatnonzero(known & results[name].notna()), MOST_ROWS) for name in results}
    faults = {name: fault for name in rows if (fault := _outcome_fault(results[name].iloc[rows[name]]))}
    if len(faults) == len(rows):
        why = " ".join(f"{plant.label(name)} {fault}." for name, fault in faults.items()) or "No column is an outcome."
        raise OutfallError(f"What-if cannot be worked out yet. {why} Add readings, or check the description.")

    seen = np.unique(np.concatenate([own for name, own in rows.items() if name not in faults]))
    history = filled_histories(drivers, layout, filler, seen)
    typical = _typical(history, layout, plant)
    levers, cycles = layout.among(plant.named("lever")), layout.among(plant.meaning("cycles"))
    responses: dict[str, Response] = {}
    for name in (name for name in rows if name not in faults):
        progress(len(responses) / (len(rows) - len(faults)), f"Fitting {plant.label(name)}")
        measured, own = results[name].iloc[rows[name]], history[seen.searchsorted(rows[name])]
        sites = table[plant.site].iloc[rows[name]] if plant.site else None
        cases = Cases(layout, levers, cycles, own, measured, *_splits(len(measured), sites, seed))
        responses[name] = fit_response(cases, _scales(measured, own, layout, plant), typical, family, seed)

    memory = np.mean([response.recipe.memory for response in responses.values()], axis=0)
    experience = layout.decode(remembered(history, memory)).set_axis(table.index[seen])
    experience[list(responses)] = results[list(responses)].to_numpy()[seen]
    numbers = drivers.drop(columns=list(layout.levels))
    ranges = {name: (float(values.min()), float(values.max())) for name, values in numbers.items()}
    spreads = {name: float(values.std()) for name, values in numbers.items()}
    return ResponseModel(layout, filler, responses, restated, typical, ranges, spreads, experience, left_out | faults)


def _usable_columns(table: pd.DataFrame, plant: Plant, measured: np.ndarray) -> tuple[list[str], dict[str, str]]:
    """The levers and inputs to model, and why each of the others is left out."""
    names = plant.named("lever", "input")
    if not names:
        raise OutfallError("What-if needs a lever or an input. In the description, give a column one of those roles.")
    left_out = {}
    for name in names:
        if table[name].count() < _LEAST_READINGS:
            left_out[name] = f"has only {counted(table[name].count(), 'reading')}"
        elif _is_constant(table[name]):
            left_out[name] = "has never changed"
    usable = table[[name for name in names if name not in left_out]]
    if usable.shape[1] and measured.any():
        filler = fit_filler(usable, plant)
        known = carried(usable, filler).notna()[measured]
        seldom = [name for name in filler.guessed if known[name].mean() < 0.2]
        needed = known.drop(columns=list(filler.guessed))
        while needed.all(axis=1).sum() < min(len(needed) / 2, 10 * FEWEST_RESULTS):
            seldom.append(needed.mean().idxmin())
            needed = needed.drop(columns=seldom[-1])
        left_out |= dict.fromkeys(seldom, "is seldom known when the outcomes are measured")
    if len(left_out) == len(names):
        why = " ".join(f"{plant.label(name)} {reason}." for name, reason in left_out.items())
        raise OutfallError(f"What-if has no lever or input to learn from. {why} Add readings in which one varies.")
    return [name for name in names if name not in left_out], left_out


def _is_constant(values: pd.Series) -> bool:
    if not pd.api.types.is_numeric_dtype(values):
        return bool(values.nunique() < 2)
    return bool(values.max() - values.min() <= 1e-9 * values.abs().max())


def _outcome_fault(measured: pd.Series) -> str | None:
    if len(measured) < FEWEST_RESULTS:
        return f"has {counted(len(measured), 'usable result')}, and needs {FEWEST_RESULTS}"
    return "has never changed" if _is_constant(measured) else None


def _restatements(drivers: pd.DataFrame, plant: Plant) -> dict[str, Restatement]:
    """Of the columns that state one quantity the model gets one, by preference a lever and the original."""
    numeric = [name for name in drivers if not plant.columns[name].is_text]
    numeric.sort(key=lambda name: (plant.columns[name].role != "lever", plant.columns[name].restates is not None))
    originals: dict[str, str] = {}
    found = {}
    for name in numeric:
        original = originals.setdefault(plant.quantity(name), name)
        both = drivers[[name, original]].dropna().to_numpy()
        if original != name and len(np.unique(both[:, 0])) > 1:
            factor, offset = np.polyfit(both[:, 0], both[:, 1], 1)
            found[name] = Restatement(original, float(factor), float(offset))
    return found


def _typical(history: np.ndarray, layout: Layout, plant: Plant) -> np.ndarray:
    """Medians and commonest levels. For events, whose shares must add up, the real one that is nearest to that."""
    present = history[:, 0]
    commonest = {
        name: levels[present[:, layout.channels(name)].sum(0).argmax()] for name, levels in layout.levels.items()
    }
    middle = hold(np.median(present, axis=0)[None, None], layout, commonest)[0, 0]
    if are_events(plant):
        middle = present[(np.abs(present - middle) / (present.std(axis=0) + 1e-12)).sum(axis=1).argmin()]
    return np.tile(middle, (1, history.shape[1], 1))


def _splits(rows: int, sites: pd.Series | None, seed: int) -> tuple[list[Fold], np.ndarray]:
    """Folds that roll forward or leave sites out, and the stretch or group of sites that each row is in."""
    if sites is not None and sites.nunique() >= _FEWEST_SITES:
        return site_folds(sites, seed), pd.factorize(sites, use_na_sentinel=False)[0] % REFITS
    return forward_folds(np.arange(rows), np.ones(rows, bool)), np.arange(rows) * REFITS // rows


def _scales(measured: pd.Series, history: np.ndarray, layout: Layout, plant: Plant) -> list[Scale]:
    """Logs first where the outcome allows them, because dilution, concentration and removal all multiply."""
    column = plant.columns[str(measured.name)]
    least, most = column.range or (0.0 if measured.min() >= 0 else None, None)
    plain = Scale(False, 0.0, np.zeros(history.shape[2]), least, most)
    middle = float(measured[measured > 0].median())
    if column.means in _NEVER_LOGGED or not measured.min() > -0.05 * middle:
        return [plain]
    may_log = ~layout.among(plant.meaning(*_NEVER_LOGGED))
    lowest = history.min(axis=(0, 1))
    floors = np.where(may_log & (lowest > 0), np.maximum(lowest, np.median(history[:, 0], axis=0) / 1000), 0)
    return [
        replace(plain, logs=True, shift=0.0 if measured.min() > 0.01 * middle else 0.2 * middle, floors=floors),
        plain,
    ]
