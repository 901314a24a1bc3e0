"""How often a controlled dose that lowers the outcome is said to raise it, and how often a true rise is called.

python -m benchmarks.feedback [--plants 100] [--seed 1000]
"""

import click
import pandas as pd
from joblib import Parallel, delayed

from benchmarks.causal import as_dose, outfall, simulate
from benchmarks.causal_plants import RAISING, SIZES
from benchmarks.controllers import CONTROLLERS, DRAWN
from benchmarks.reactors import REACTORS

_MORE_DRAWN = 10  # each of those forms stands for many


def _verdict(form: str, rows: int, seed: int) -> tuple[str, int, str, bool]:
    """The verdict on a lever that is described by its role alone, and whether it `raises` even as a dose."""
    known = simulate(form, rows, seed)
    verdict = outfall(known, ["dose"])[0][-1]
    return form, rows, verdict, verdict == "raises" and outfall(as_dose(known), ["dose"])[0][-1] == "raises"


def _counts(forms: list[str], seeds: range, by: list[str]) -> str:
    jobs = (delayed(_verdict)(form, rows, seed) for rows in SIZES for form in forms for seed in seeds)
    table = pd.DataFrame(Parallel(n_jobs=-1)(jobs), columns=["form", "rows", "verdict", "raises as a dose"])
    counts = table.assign(plants=1).join(pd.get_dummies(table.verdict)).drop(columns="verdict")
    return counts.groupby(by, sort=False).sum().drop(columns="rows", errors="ignore").to_string()


@click.command()
@click.option("--plants", default=100, help="Plants of each form and size.")
@click.option("--seed", default=1000)
def main(plants: int, seed: int) -> None:
    seeds, more = range(seed, seed + plants), range(seed, seed + _MORE_DRAWN * plants)
    click.echo(f"The dose lowers the outcome\n{_counts([*CONTROLLERS, *REACTORS], seeds, ['form'])}\n")
    click.echo(f"The same, from the loop network's own simulator\n{_counts([*DRAWN], more, ['form'])}\n")
    click.echo(f"The lever raises the outcome\n{_counts([*RAISING], seeds, ['rows', 'form'])}")


if __name__ == "__main__":
    main()
