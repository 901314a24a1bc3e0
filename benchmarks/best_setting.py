"""Whether a best setting holds its limits as often as it claims, and how much saving it leaves unclaimed.

    python -m benchmarks.best_setting [--plants 20] [--seed 1000]

Each advised setting is held for sixty simulated years. Its `risk` is the share of periods that break the limit which
it breaks most. `extra` is how much more water or dose it uses than the cheapest setting that truly holds.
"""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cache

import click
import numpy as np
import pandas as pd

from benchmarks.setting_plants import FORMS, Case
from core.models.response_fitting import fit_response_model
from core.models.response_history import Settings
from core.permit.compliance import breaks
from core.permit.figures import period_figures
from core.scenarios.best import Search, best_setting
from core.scenarios.start import typical

CONFIDENCES = (0.8, 0.9, 0.95, 0.99)
NO_VERDICTS = pd.DataFrame({"column": [], "outcome": [], "verdict": [], "feedback": np.array([], bool)})


def true_risk(case: Case, setting: Settings) -> float:
    future = case.future(setting)
    return max(
        float(breaks(limit, figures := period_figures(future[[name]].dropna(), limit.of), figures).mean())
        for name in case.plant.outcomes
        for limit in case.plant.columns[name].limits
    )


def trials(forms: Iterable[str], seeds: range, confidences: Iterable[float] = CONFIDENCES) -> pd.DataFrame:
    """One row for each plant and confidence. `risk` and `extra` are blank where no setting is advised."""
    rows = []
    for form, seed in ((form, seed) for form in forms for seed in seeds):
        case = FORMS[form](seed)
        model = fit_response_model(case.table, case.plant, seed)
        for confidence in confidences:
            search = Search(case.price, NO_VERDICTS, confidence)
            advice = best_setting(model, case.plant, case.table, typical(model, case.plant), search)
            row = {"form": form, "confidence": confidence, "advised": advice.shown}
            if advice.shown:
                extra = case.price(advice.setting) / _least_price(form, confidence) - 1
                row |= {"risk": true_risk(case, advice.setting), "extra": extra}
            rows.append(row)
    return pd.DataFrame(rows, columns=["form", "confidence", "advised", "risk", "extra"])


@cache
def _least_price(form: str, confidence: float) -> float:
    """Within one record's range, with a tower's pH as high as it commonly runs."""
    case = FORMS[form](0)
    past = case.table[case.plant.named("lever")]
    first = "cycles" if "cycles" in past else "dose"
    helping = {name: past[name].quantile(0.95) for name in past if name != first}
    values = np.linspace(past[first].min(), past[first].max(), 200)
    settings = sorted(({first: value} | helping for value in values), key=case.price)
    place = bisect_left(settings, True, key=lambda setting: true_risk(case, setting) <= 1 - confidence)
    return case.price(settings[min(place, len(settings) - 1)])


def summary(rows: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    allowed, known = 1 - rows.confidence, rows.risk.notna()
    rows = rows.assign(over=(rows.risk > allowed).where(known), twice=(rows.risk > 2 * allowed).where(known))
    columns = {
        "advised": ("advised", "mean"),
        "mean risk": ("risk", "mean"),
        "highest risk": ("risk", "max"),
        "riskier than claimed": ("over", "mean"),
        "twice as risky": ("twice", "mean"),
        "median extra": ("extra", "median"),
    }
    return rows.groupby(by, sort=False).agg(**columns).astype(float)


@click.command()
@click.option("--plants", default=20, help="Plants of each form.")
@click.option("--seed", default=1000)
def main(plants: int, seed: int) -> None:
    rows = trials(FORMS, range(seed, seed + plants))
    for title, table in (
        ("At 95% confidence", summary(rows[rows.confidence == 0.95], ["form"])),
        ("All forms", summary(rows, ["confidence"])),
    ):
        click.echo(f"{title}\n{table.to_string(float_format='{:.1%}'.format)}\n")


if __name__ == "__main__":
    main()
