"""Choosing how to frame each outcome, on the validation folds and with the two cheapest families."""

import numpy as np

from core.models.cases import Framing
from core.models.clock import Cell
from core.models.design import are_events
from core.models.families import Learner, Settings
from core.models.fitting import lesson, single, usual_settings, validate
from core.models.study import Study

# Three kinds, as (span, lean): levels from the drivers alone, departures likewise, and everything known.
_KINDS = (((0, True),), ((4, True), (16, True)), ((1, False), (4, False), (12, False)))
_QUICK_TREES: Settings = {"trees": 30, "rate": 0.2}
_MOST_ROWS = 1500
_DOUBT = 0.5


def usual_framing(study: Study, cell: Cell) -> Framing:
    """What suits most plants, for a first model that need not wait for the choice."""
    logs, events = bool(study.design.channels[cell.outcome].offset), are_events(study.design.plant)
    return Framing(logs, 0 if events else 4, True)


def choose_framings(study: Study, cell: Cell, seed: int) -> list[Framing]:
    """The best framing of each kind. All families get the first; a blend adds a linear model of each of the others."""
    if are_events(study.design.plant):
        return [usual_framing(study, cell)]
    measured = study.measured(cell)

    def predictions(framing: Framing, family: str, settings: Settings) -> np.ndarray:
        cases = study.known[cell.horizon].cases(cell.outcome, framing)
        taught = lesson(study, single(cell, cases))
        return validate(taught, Learner(family, settings, seed), slice(-1), _MOST_ROWS).predictions[cell]

    def error(predicted: np.ndarray, framing: Framing) -> float:
        """Concentrations mostly vary by ratios, so where results are few, logs get the benefit of the doubt."""
        miss = np.abs(predicted - measured)
        return float(np.nanmean(miss) * (1 - framing.log * _DOUBT / np.sqrt(np.isfinite(miss).sum())))

    logs = (True, False) if study.design.channels[cell.outcome].offset else (False,)
    settings, finalists = usual_settings(study.design, cell, "linear"), {}
    for kind in _KINDS:
        framings = [Framing(log, span, lean) for span, lean in kind for log in logs]
        tried = {framing: predictions(framing, "linear", settings) for framing in framings}
        best = min(tried, key=lambda framing: error(tried[framing], framing))
        finalists[best] = error((tried[best] + predictions(best, "xgboost", _QUICK_TREES)) / 2, best)
    return sorted(finalists, key=finalists.__getitem__)
