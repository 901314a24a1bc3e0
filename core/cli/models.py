"""Training, the leaderboard, predictions, and the model in service."""

from pathlib import Path

import click

from core.cli.common import (
    EXISTING_FILE,
    command,
    csv_option,
    note,
    parse_time,
    plant_argument,
    plant_data,
    print_table,
)
from core.errors import OutfallError
from core.store.database import Store
from core.text import listed

_SHORT_BOARD = ["outcome", "horizon", "model", "mae", "rmse", "mape", "r2", "skill", "validation_mae", "serves"]


@command("train")
@plant_argument
@click.option(
    "--models", default="", help="Any of naive,linear,gam,tree,forest,xgboost,svr,mlp,cnn,lstm,gru,tcn,blend. [all]"
)
@click.option("--search", is_flag=True, help="Search each family's grid first.")
@click.option("--search-seconds", type=click.FloatRange(1), help="The search's time for each family. [20]")
@click.option("--preset", help="Use a paper's own models and settings: tower, effluent or stormwater.")
@click.option("--without", multiple=True, metavar="COLUMN", help="Leave a column out. Can be repeated.")
@click.option("--from", "start", metavar="TIME", help="Learn only from here on.")
@click.option("--until", "end", metavar="TIME", help="Learn only up to here.")
@click.option("--seed", default=0, help="The same seed gives the same result.")
@click.option("--use", is_flag=True, help="Replace the model in service.")
def train(
    store: Store,
    plant: str,
    models: str,
    search: bool,
    search_seconds: float | None,
    start: str | None,
    end: str | None,
    use: bool,
    **options: object,
) -> None:
    """Train and compare models for every outcome."""
    from core.workflows import training
    from core.workflows.actors import os_user
    from core.workflows.comparing import compare
    from core.workflows.runs import find_run
    from core.workflows.standings import serving_scores, skill_sentence

    data = plant_data(store, plant)
    options |= {
        "models": [name.strip().lower() for name in models.split(",") if name.strip()],
        "search": search_seconds or training.SEARCH_SECONDS * search,
        "start": parse_time(start).to_pydatetime() if start else None,
        "end": parse_time(end, ends=True).to_pydatetime() if end else None,
    }
    run = training.train(
        store, os_user(), data.plant_id, lambda done, text: note(f"{done:4.0%} {text}"), use, **options
    )
    for sentence in (*run.value.notes, *(skill_sentence(score, data.plant) for score in serving_scores(run.value))):
        note(sentence)
    if find_run(data).id == run.id:
        note(f"Run {run.value.number} is in service.")
    else:
        note(compare(data, run.id).sentence)
        note(f'The earlier model stays in service. To replace it: outfall runs "{plant}" --use {run.value.number}')


@command("leaderboard")
@plant_argument
@click.option("--run", "number", type=int, help="A run from `outfall runs`. [the newest]")
@csv_option
def leaderboard(store: Store, plant: str, number: int | None, as_csv: bool) -> None:
    """Each model's scores on the test period, best in validation first."""
    from core.workflows import standings
    from core.workflows.runs import find_run, in_service, run_name, run_numbered, runs_of

    data = plant_data(store, plant)
    newest = next((run.id for run in runs_of(data) if run.value.scores), None)
    run, serving = find_run(data, newest) if number is None else run_numbered(data, number), in_service(data)
    state = "in service" if serving and serving.id == run.id else "not in service"
    note(f"{run_name(run)}, {'provisional and ' * run.value.provisional}{state}.")
    table = standings.leaderboard(data, run.id)
    print_table(table if as_csv else table[_SHORT_BOARD], as_csv)


@command("predict")
@plant_argument
@click.option("--from", "start", metavar="TIME", help="Every step from here on. [only the newest]")
@click.option("--input", "file", type=EXISTING_FILE, help="A file of new rows to predict. It is not stored.")
@csv_option
def predict(store: Store, plant: str, start: str | None, file: Path | None, as_csv: bool) -> None:
    """Estimates and forecasts, with 90% intervals."""
    from core.workflows import predicting
    from core.workflows.runs import find_run
    from core.workflows.stored_models import changes_since

    if start and file:
        raise OutfallError("Give either --from or --input, not both.")
    data = plant_data(store, plant)
    run = find_run(data)
    if file:
        from core.workflows.new_rows import read_rows

        rows = read_rows(data, file.name, file.read_bytes())
        table = predicting.predict_rows(data, rows)
        if missing := predicting.missing_columns(data, rows):
            note(f"The file lacks {listed(missing)}, so the predictions may be less exact than their intervals say.")
    else:
        table = predicting.predictions(data, parse_time(start) if start else None)
        if silent := predicting.silent_sensors(data):
            note(silent)
    for sentence in changes_since(data, run):
        note(f"{sentence} Train again to bring it up to date.")
    if run.value.provisional:
        note("The model is provisional: its training has not finished.")
    shown = ["row", "time", "outcome", "horizon", "prediction", "low", "high", "measured"]
    print_table(table[[name for name in shown if name in table]], as_csv)


@command("runs")
@plant_argument
@click.option("--compare", "compared", type=int, metavar="RUN", help="Compare a run with the one in service.")
@click.option("--use", "used", type=int, metavar="RUN", help="Put a run in service.")
@click.option("--roll-back", is_flag=True, help="Return to the run that was in service before.")
@csv_option
def runs(store: Store, plant: str, compared: int | None, used: int | None, roll_back: bool, as_csv: bool) -> None:
    """List past trainings, compare them, or change which is in service."""
    from core.workflows import comparing
    from core.workflows import runs as service
    from core.workflows.actors import os_user
    from core.workflows.stored_models import check_usable

    data = plant_data(store, plant)
    if (compared is not None) + (used is not None) + roll_back > 1:
        raise OutfallError("Give only one of --compare, --use and --roll-back.")
    if compared is not None:
        comparison = comparing.compare(data, service.run_numbered(data, compared).id)
        note(comparison.sentence)
        print_table(comparison.table, as_csv)
        return
    if used is not None:
        check_usable(data, chosen := service.run_numbered(data, used))
        service.put_in_service(store, os_user(), chosen.id, service.find_run(data).id)
    if roll_back:
        service.roll_back(store, os_user(), data.plant_id, service.find_run(data).id)
    print_table(comparing.run_table(data), as_csv)


COMMANDS: list[click.Command] = [train, leaderboard, predict, runs]
