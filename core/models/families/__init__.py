"""The model families, behind one interface over arrays.

    learner = Learner("xgboost", seed=0).fit(Inputs(table), targets)
    learner.save(folder)
    Learner.load(folder).predict(Inputs(table))

To add a family, write the function that makes it in `tabular` or `networks`, and name it in `registry`.
"""

from core.models.families.learner import History, Inputs, Learner
from core.models.families.registry import FAMILIES, PRESETS, Family, Settings

__all__ = ["FAMILIES", "PRESETS", "Family", "History", "Inputs", "Learner", "Settings"]
