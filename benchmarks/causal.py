"""Coverage, false calls and power of the causal verdicts on simulated plants, beside EconML's defaults.

python -m benchmarks.causal [--plants 40] [--default-plants 3] [--seed 1000]
"""

import warnings
from collections.abc import Iterable
from dataclasses import replace

import click
import numpy as np
import pandas as pd
from econml.dml import LinearDML

from benchmarks.causal_plants import FORMS, RAISING, SIZES, Draw, Known
from benchmarks.controllers import CONTROLLERS, DRAWN
from benchmarks.reactors import REACTORS
from core.causal.controls import usual_controls
from core.causal.estimate import estimate
from core.causal.study import Bench

Result = tuple[str, float, float, str]  # column, low, high, verdict


def simulate(form: str, rows: int, seed: int) -> Known:
    """In every second plant of the main forms the effects are reversed, since a rise is harder to tell than a fall."""
    forms = FORMS | CONTROLLERS | RAISING | REACTORS | DRAWN
    known = forms[form](Draw(np.random.default_rng([seed, rows, list(forms).index(form)]), rows, SIZES[rows]))
    if form in FORMS and seed % 2:
        truth = {name: -effect for name, effect in known.truth.items()}
        return Known(known.table.assign(out=-known.table.out), known.plant, truth)
    return known


def as_dose(known: Known) -> Known:
    return replace(known, plant=known.plant.with_column("dose", means="dose"))


def outfall(known: Known, columns: list[str]) -> list[Result]:
    bench = Bench(known.table, known.plant)
    results: list[Result] = []
    for column in columns:
        found = estimate(bench, column, "out", usual_controls(known.plant, column))
        low, high = (found.evidence.interval.low, found.evidence.interval.high) if found.evidence else (np.nan, np.nan)
        results.append((column, low, high, found.verdict))
    return results


def default_econml(known: Known, columns: list[str]) -> list[Result]:
    """`LinearDML` as it comes, with the inputs as controls; it calls whatever interval excludes zero."""
    table = known.table.dropna()
    with warnings.catch_warnings(action="ignore"):
        model = LinearDML(random_state=0).fit(table.out, table[columns], W=table[known.plant.named("input")])
    return [
        (column, low, high, "raises" if low > 0 else "lowers" if high < 0 else "cannot tell")
        for column, low, high in zip(columns, *model.intercept__interval(), strict=True)
    ]


def trials(forms: Iterable[str], seeds: range, *, default: bool = False, sizes: Iterable[int] = SIZES) -> pd.DataFrame:
    """One row for each effect of each plant, described by roles alone. The slow default only gets the two levers."""
    rows = []
    for size, form, seed in ((size, form, seed) for size in sizes for form in forms for seed in seeds):
        known = simulate(form, size, seed)
        columns = ["dose"] if form not in FORMS else ["dose", "idle"] if default else list(known.truth)
        for result in (default_econml if default else outfall)(known, columns):
            rows.append((size, form, known.truth[result[0]], *result))
    table = pd.DataFrame(rows, columns=["rows", "form", "truth", "column", "low", "high", "verdict"])
    real = table.column.isin(["dose", "load"])
    return table.assign(
        covered=table.truth.between(table.low, table.high).astype(float),
        false_call=table.verdict.isin(["raises", "lowers"]).astype(float).where(table.truth == 0),
        right=(table.verdict == np.where(table.truth > 0, "raises", "lowers")).astype(float).where(real),
    )


def _shares(table: pd.DataFrame, by: list[str]) -> str:
    shares = table.groupby(by, sort=False)[["covered", "false_call", "right"]].mean()
    return (100 * shares).round(1).assign(effects=table.groupby(by, sort=False).size()).to_string()


@click.command()
@click.option("--plants", default=40, help="Plants of each form and size.")
@click.option("--default-plants", default=3, help="How many of them default EconML gets.")
@click.option("--seed", default=1000)
def main(plants: int, default_plants: int, seed: int) -> None:
    seeds = range(seed, seed + plants)
    ours = trials(FORMS, seeds)
    click.echo(f"Outfall, by form (%)\n{_shares(ours, ['rows', 'form'])}\n")
    click.echo(f"Outfall: targets 90 or more, 8 or less, 80 or more (%)\n{_shares(ours, ['rows'])}\n")
    click.echo(f"Outfall, levers only (%)\n{_shares(ours[ours.column.isin(['dose', 'idle'])], ['rows'])}\n")
    if default_plants:
        seeds = range(seed, seed + default_plants)
        click.echo(f"Default EconML, levers only (%)\n{_shares(trials(FORMS, seeds, default=True), ['rows'])}\n")


if __name__ == "__main__":
    main()
