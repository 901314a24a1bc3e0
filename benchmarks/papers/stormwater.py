"""The stormwater paper's two models on the National Stormwater Quality Database, and design storms on the same."""

from collections.abc import Sequence

import click
import numpy as np
import pandas as pd

from benchmarks.papers.comparing import by_model, claim, ours, scored, show, span, standing
from benchmarks.papers.recipes import run, split_cases, stormwater_recipes
from benchmarks.public import TASKS
from core.demo.catchment import simulate
from core.models.folds import site_folds
from core.plant import Plant
from core.scenarios.catchment import RAIN_THAT_RUNS_OFF, Design, estimate
from core.scenarios.catchment_model import fit
from core.scenarios.catchment_storms import M3_PER_MM_HA, Storms, sampled_storms
from core.scenarios.catchment_validation import held_out, scores

# The paper's Tables 1 and 2.
PAPER = pd.DataFrame(
    {"tested": [50, 44, 42, 40], "SVR": [0.97, 0.851, 0.893, 0.87], "Tree": [0.906, 0.828, 0.784, 0.871]},
    pd.Index(["tss", "tds", "cod", "bod"], name="outcome"),
).assign(svr_rmse=[1049, 1549, 1172, 104])
DRAWS = 20


def database() -> tuple[pd.DataFrame, Plant] | None:
    """The storms that have all ten of the paper's inputs. The simulated catchments have the same columns."""
    path = TASKS / "stormwater" / "readings.csv"
    if not path.exists():
        click.echo("Stormwater is skipped: the public plant data is not beside this checkout.")
        return None
    plant = simulate(sites=1).plant.changed(simulated=False)
    for name, unit in {"area": "acres", "rain": "in", "runoff": "in"}.items():
        plant = plant.with_column(name, unit=unit)
    return pd.read_csv(path), plant


def compare(families: Sequence[str]) -> None:
    if not (found := database()):
        return
    table, plant = found
    draws = pd.concat({seed: _random_test(table, plant, seed) for seed in range(DRAWS)})
    fit_by_draw = by_model(draws, "r2")
    middle, best = (fit_by_draw.groupby("outcome", sort=False).agg(how) for how in ("median", "max"))
    summary = pd.concat({"paper": PAPER[["SVR", "Tree"]], "median draw": middle, "best draw": best}, axis=1)
    show(f"Stormwater: R2 on {DRAWS} random test sets of the paper's sizes, with sites on both sides.", summary)
    claim(
        "Both models reach an R2 of 0.78 or more", middle.min(axis=1) >= 0.78, f"The median draw gives {span(middle)}."
    )
    three = middle.drop("bod")
    claim("The SVR beats the tree for TSS, TDS and COD", three.Tree < three.SVR)
    spread = table[plant.outcomes].std().round().astype(int).to_dict()
    possible = PAPER.svr_rmse < table[plant.outcomes].std()
    claim("Its SVR's RMSE is below the results' own SD, as such an R2 requires", possible, f"The SDs are {spread}.")

    learn = ~site_folds(table.site, 0)[-1].score
    cases = split_cases(table, plant, learn)
    unseen = scored(run(stormwater_recipes(), cases) + ours(table, plant, cases, learn, families))
    show("Stormwater: a sixth of the sites, unseen.", unseen[["r2", "rmse", "mae"]].sort_index())
    fit_unseen = by_model(unseen, "r2")[["SVR", "Tree"]]
    claim(
        "They carry over to unsampled catchments (R2 over 0.5)",
        fit_unseen.max(axis=1) > 0.5,
        f"R2 is {span(fit_unseen)}.",
    )
    standing(unseen)


def design_storms() -> None:
    if not (found := database()):
        return
    storms = sampled_storms(*found)
    events = pd.concat({name: scores(held_out(storms, name)) for name in storms.outcomes})
    show("Design storms: every site left out in turn, in six folds; all sites weigh the same.", events)
    show("Load per ha and mm of rain, which an annual load rests on, at unseen sites.", _annual_check(storms))


def _random_test(table: pd.DataFrame, plant: Plant, seed: int) -> pd.DataFrame:
    cases = []
    for place, (name, size) in enumerate(PAPER.tested.items()):
        tested = table[name].dropna().sample(size, random_state=seed).index
        cases.append(split_cases(table, plant, ~table.index.isin(tested))[place])
    return scored(run(stormwater_recipes(), cases))


def _annual_check(storms: Storms) -> pd.DataFrame:
    """A site's sampled storms stand in for its year. Sites with under five are left out."""
    rows = []
    for fold in site_folds(storms.sites, 0):
        model = fit(storms[np.flatnonzero(~fold.score)])
        for _, site in storms.table[fold.score].groupby(storms.site):
            first = site.iloc[0]
            shares = first[list(storms.shares)] * 100 / first[list(storms.shares)].sum()
            design = Design(
                first[storms.area], first[storms.impervious], shares.clip(upper=100).to_dict(), 1, annual_rain=1
            )
            for name in (name for name in storms.outcomes if site[name].count() >= 5):
                sampled, annual = site.dropna(subset=name), estimate(model, design, name).annual
                assert annual
                per_mm = annual.times(1 / (RAIN_THAT_RUNS_OFF * design.area * M3_PER_MM_HA))
                measured = (sampled[name] * sampled[storms.runoff]).sum() / sampled[storms.rain].sum()
                rows.append((name, measured, per_mm.mean, per_mm.low <= measured <= per_mm.high))
    sites = pd.DataFrame(rows, columns=["outcome", "measured", "estimated", "covered"]).groupby("outcome", sort=False)
    ratio = sites.estimated.sum() / sites.measured.sum()
    return pd.DataFrame(
        {"sites": sites.size(), "estimated / measured": ratio, "in the 90% range": sites.covered.mean()}
    )
