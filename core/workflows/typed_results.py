"""Results that someone types in, stored as an import of their own."""

import uuid
from collections.abc import Mapping
from datetime import datetime

import pandas as pd

from core import spreadsheet
from core.errors import OutfallError
from core.intake import cells
from core.intake.reading import Reading, Upload
from core.plant import Plant
from core.record.readings import conform
from core.store.database import Store
from core.text import moment
from core.workflows.actors import Actor
from core.workflows.importing import carry_out
from core.workflows.plants import PlantEntry
from core.workflows.previewing import Addition, Plan

TYPED = "typed:"  # starts the digest of typed results, which are never a repeat


def enter_results(store: Store, actor: Actor, entry: PlantEntry, at: datetime | int, typed: Mapping[str, str]) -> int:
    """Store results that someone typed for one time or sample number, and return how many there were."""
    actor.require("engineer")
    plant, key = entry.value.description, "time" if isinstance(at, datetime) else "sample"
    texts = {name: text.strip() for name, text in typed.items() if text.strip()}
    if not texts:
        raise OutfallError("Type at least one result.")
    if plant.site and plant.site not in texts:
        raise OutfallError(f'Fill in "{plant.label(plant.site)}", so that the results belong to a site.')
    rows = [{key: at, "row": 1, "column": name, **_typed(plant, name, text)} for name, text in texts.items()]
    name = f"Typed results for {moment(at) if isinstance(at, datetime) else f'sample {at}'}"
    upload = Upload(name, spreadsheet.to_csv(pd.DataFrame([{key: at, **texts}])))
    addition = Addition(entry.value.name, Reading(upload, "", conform(pd.DataFrame(rows))), TYPED + uuid.uuid4().hex)
    carry_out(store, actor, Plan(entry.value.name, (addition,)))
    return len(rows)


def _typed(plant: Plant, name: str, text: str) -> dict[str, object]:
    if plant.columns[name].is_text:
        return {"qualifier": "", "text": text}
    read = cells.result(text)
    if not read or read.unit or ("," in text and cells.mark_shown(text) == "either"):
        raise OutfallError(f'{plant.label(name)}: "{text}" is not clear. Type it like 1.25, 1250, <0.05, >2400 or ND.')
    low, high = plant.columns[name].range or (-float("inf"), float("inf"))
    if read.value < low or read.value > high:
        raise OutfallError(f"{plant.label(name)}: {text} is outside what is possible, {low:g} to {high:g}.")
    return {"value": read.value, "qualifier": read.qualifier, "text": text if read.qualifier else ""}
