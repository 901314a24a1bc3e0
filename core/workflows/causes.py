"""What drives each outcome. Findings are kept in the store, so EconML is only loaded when something has changed."""

import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress

import msgspec
import numpy as np
import pandas as pd

from core.causal import words
from core.causal.comparison import Comparison, model_disagreement
from core.causal.controls import Edits, causes, controls, usual_controls
from core.causal.finding import Finding
from core.causal.remedy import remedy
from core.errors import Conflict, OutfallError
from core.plant import Plant
from core.scenarios.tower import mass_balance
from core.store.causes import FINDINGS, LEFT_OUT, KeptFindings, LeftOut
from core.store.database import Store
from core.text import listed
from core.workflows.actors import Actor
from core.workflows.checking import model_table
from core.workflows.data import Snapshot, fingerprint_of, per_snapshot
from core.workflows.plants import description

METHOD = 14  # raise it when the estimator, the checks on readings or `Finding` change, so that stored findings lapse
_NUMBERS = ["effect", "low", "high", "swing", "per_swing", "robustness"]
_FIELDS = ["column", "outcome", *_NUMBERS[:3], "verdict", *_NUMBERS[3:], "feedback", "sentence", "remedy"]
_TURNS: defaultdict[tuple[Store, int], threading.Lock] = defaultdict(threading.Lock)


def effects(
    data: Snapshot, columns: Sequence[str] | None = None, outcomes: Sequence[str] | None = None
) -> pd.DataFrame:
    """The settled effect per unit of each lever and input on each outcome, with its 95% interval and verdict.

    `swing` is the column's SD, and `feedback` says that it is moved in answer to the outcome.
    """
    found = [one for one in findings(data, outcomes) if columns is None or one.column in columns]
    return as_table(found, data.plant)


def stored_effects(data: Snapshot) -> pd.DataFrame:
    """The rows of `effects` that are already known for exactly this data. It computes nothing."""
    return as_table(stored_findings(data), data.plant)


def stored_findings(data: Snapshot) -> list[Finding]:
    basis = _basis(data, left_out(data))
    return [one for outcome in data.plant.outcomes for one in _kept(data, outcome, basis) or ()]


def findings(
    data: Snapshot, outcomes: Sequence[str] | None = None, progress: Callable[[float, str], object] | None = None
) -> list[Finding]:
    """Each lever and input on each of `outcomes`, clearest first; computed and stored where not yet known."""
    wanted = data.plant.outcomes if outcomes is None else list(outcomes)
    _require_roles(data.plant, wanted)
    edits = left_out(data)
    basis = _basis(data, edits)
    known = {outcome: _kept(data, outcome, basis) for outcome in wanted}
    missing = [outcome for outcome, found in known.items() if found is None]
    for place, outcome in enumerate(missing):
        if progress:
            progress(place / len(missing), f"Working out what drives {data.plant.label(outcome)}")
        with _TURNS[data.store, data.plant_id]:
            known[outcome] = _kept(data, outcome, basis) or _computed(data, outcome, edits, basis)
    return [one for found in known.values() for one in found or ()]


def as_table(found: Sequence[Finding], plant: Plant) -> pd.DataFrame:
    rows = []
    for one in found:
        row = {"column": one.column, "outcome": one.outcome, "verdict": one.verdict, "swing": one.swing}
        row |= {"feedback": False, "sentence": words.sentence(one, plant), "remedy": remedy(one, plant)}
        if evidence := one.evidence:
            row |= vars(evidence.interval) | {"per_swing": evidence.interval.effect * one.swing}
            row |= {"robustness": evidence.robustness, "feedback": bool(evidence.feedback and not one.unvouched)}
        rows.append(row)
    return pd.DataFrame(rows, columns=_FIELDS).astype(dict.fromkeys(_NUMBERS, float) | {"feedback": bool})


def left_out(data: Snapshot) -> dict[str, tuple[str, ...]]:
    entries = LEFT_OUT.all(data.store, data.plant_id)
    return {entry.value.column: entry.value.controls for entry in entries if entry.value.controls}


def set_controls(
    store: Store, actor: Actor, plant_id: int, column: str, chosen: Sequence[str], seen: Sequence[str]
) -> None:
    """Hold `chosen` fixed when the effects of `column` are measured, unless its controls are no longer `seen`."""
    actor.require("engineer")
    with store.change(actor.name) as change:
        plant = description(change, plant_id)
        if column not in causes(plant):
            raise OutfallError(f'"{column}" is not a lever or an input, so it has no controls.')
        usual = usual_controls(plant, column)
        if refused := [plant.label(name) for name in chosen if name not in usual]:
            raise OutfallError(
                f"{listed(refused)} cannot be held fixed while {plant.label(column)} moves. "
                "Only levers and inputs that are not tied to it can; roles are set on the Data page."
            )
        entry = LEFT_OUT.find(change, plant_id, column)
        if set(controls(plant, column, {column: entry.value.controls} if entry else {})) != set(seen):
            raise Conflict("Someone else changed these controls meanwhile. Look at them and make your change again.")
        omitted = tuple(name for name in usual if name not in chosen)
        LEFT_OUT.put(change, plant_id, column, LeftOut(column, omitted))
        change.audit("changed the controls", f"{column}: leaves out {listed(omitted) or 'none'}", plant_id)


def _require_roles(plant: Plant, outcomes: list[str]) -> None:
    if not plant.outcomes:
        raise OutfallError("No column is an outcome yet. Describe which columns measure the discharge.")
    if not causes(plant):
        raise OutfallError("No column is a lever or an input yet. Describe what operators set and what arrives.")
    for name in outcomes:
        if name not in plant.outcomes:
            raise OutfallError(f'"{name}" is not an outcome. Choose {listed(plant.outcomes, "or")}.')


def question(data: Snapshot) -> str:
    return _question(data.plant, left_out(data))


def _basis(data: Snapshot, edits: Edits) -> str:
    return f"{_question(data.plant, edits)}-{data.fingerprint}"


def _question(plant: Plant, edits: Edits) -> str:
    """What was estimated, and how. New readings, maximum limits and prices leave it as it is."""
    columns = {name: msgspec.structs.replace(column, limits=(), cost=None) for name, column in plant.columns.items()}
    floored = [name for name, column in plant.columns.items() if any(each.min is not None for each in column.limits)]
    return fingerprint_of(METHOD, plant.step, columns, floored, sorted(edits.items()))


def _kept(data: Snapshot, outcome: str, basis: str) -> list[Finding] | None:
    """`basis` may be only the question, to accept findings from earlier readings."""
    entry = FINDINGS.find(data.store, data.plant_id, outcome)
    current = entry and entry.value.basis.startswith(basis)
    return msgspec.json.decode(entry.value.findings, type=list[Finding]) if entry and current else None


def _computed(data: Snapshot, outcome: str, edits: Edits, basis: str) -> list[Finding]:
    from core.causal.estimate import estimate
    from core.causal.study import Bench

    bench = Bench(model_table(data), data.plant)
    found = [estimate(bench, column, outcome, controls(data.plant, column, edits)) for column in causes(data.plant)]
    found = words.ranked(found)
    with suppress(OutfallError), data.store.change("") as change:  # a full disk need not withhold the answer
        FINDINGS.put(change, data.plant_id, outcome, KeptFindings(basis, msgspec.json.encode(found).decode()))
    return found


def compared(data: Snapshot, found: Finding) -> Comparison:
    """A finding beside the what-if model's response and the mass balance, where there are such."""
    return Comparison(found, _model_curve(data, found), _balance_curve(data, found.column, found.outcome, found.span))


def latest_findings(data: Snapshot, outcome: str) -> list[Finding]:
    """The stored findings, even if readings have arrived since: a warning must not vanish with the next sample."""
    return _kept(data, outcome, question(data)) or []


def disagreement(data: Snapshot, lever: str, outcome: str) -> str | None:
    """A warning if the what-if model is at odds with the causal estimate. Only a stored estimate is consulted."""
    found = next((one for one in latest_findings(data, outcome) if one.column == lever), None)
    return model_disagreement(Comparison(found, _model_curve(data, found)), data.plant) if found else None


def _model_curve(data: Snapshot, found: Finding) -> pd.Series | None:
    from core.workflows.whatif import sweep

    if not found.swing:
        return None
    try:
        return sweep(data, found.column, found.outcome).set_index("value").prediction
    except OutfallError:  # there is no response model, or it does not use this column or outcome
        return None


@per_snapshot(32)
def _balance_curve(data: Snapshot, column: str, outcome: str, span: tuple[float, float]) -> pd.Series | None:
    if data.plant.kind != "tower":
        return None
    curve = mass_balance(model_table(data), data.plant, column, outcome, np.array(span))
    return None if curve is None else pd.Series(curve, span)
