"""The open flags in a sentence, and what ruling on some of them would do."""

import pandas as pd

from core.plant import Plant
from core.quality.episodes import RELATED
from core.text import counted


def headline(flags: pd.DataFrame, plant: Plant) -> str:
    gaps = int((flags.kind == "gap").sum())
    if len(flags) == gaps:
        return "No reading is in doubt." + (f" The record has {counted(gaps, 'gap')}." if gaps else "")
    text = f"{counted(len(flags) - gaps, 'flag')} to look at."
    doubtful = flags[~flags.kind.isin(RELATED)].groupby("column").readings.sum()
    if doubtful.max() > doubtful.sum() / 2:
        text += f" Most of the doubtful readings are in {plant.label(doubtful.idxmax())}."
    return text


def consequence(chosen: pd.DataFrame) -> str:
    if (chosen.kind == "gap").all():
        return "Either takes the gap off this list."
    if chosen.kind.isin(RELATED).all():
        return "Accept leaves the column out of the models. Reject keeps it in."
    count = counted(chosen.readings[~chosen.kind.isin(RELATED)].sum(), "reading")
    return f"Accept leaves {count} out of limits and models. Reject keeps them as real. Both can be undone."
