"""A run's results for one outcome: the answer in a sentence, and the leaderboard."""

import pandas as pd
import streamlit as st

from core.models.design import are_events
from core.models.recipe import LABELS
from core.models.scores import Score
from core.plant import duration
from core.store.collection import Entry
from core.store.runs import Run
from core.text import ahead_text, moment, number, percent, quantity, with_unit
from core.workflows.runs import in_service, run_name, runs_of, undecided_run
from core.workflows.standings import judged_on, leaderboard, serving_scores, skill_sentence
from pages.parts import show
from pages.parts.choosing import choose_outcome
from pages.parts.context import Context, link
from pages.parts.models.charts import model_charts
from pages.parts.models.service import retrain_prompt

_NAIVE = "The naive rule repeats the last result; for storms, it guesses the usual value."
_SHORT = {"svr": "SVR", "gam": "GAM", "forest": "Forest", "tree": "Tree"}  # where the label would be cut off


def results_section(context: Context, training: bool) -> None:
    serving, prompts = in_service(context.data), st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        pickers = st.container(horizontal=True, vertical_alignment="bottom", width="content")
        run = _choose_run(context, serving, training)
        with pickers:
            outcome = choose_outcome(context)
            horizon = _choose_horizon(context, run.value, outcome)
    with prompts:
        if not training and (newer := undecided_run(context.data)):
            with show.say_with_buttons(f"{run_name(newer)} is ready, and is not in service."):
                link("models", "Compare and decide", section="Past runs")
    if horizon:
        _results(context, run, outcome, horizon, serves=bool(serving and serving.id == run.id))
    else:
        show.lead(f"This run has no model of {context.plant.label(outcome)}.")
    for sentence in run.value.notes:
        show.say(sentence, "warning")
    if serving:
        with prompts:  # last, because it loads the model
            retrain_prompt(context, serving, training)


def _choose_run(context: Context, serving: Entry[Run] | None, training: bool) -> Entry[Run]:
    runs = {run.id: run for run in runs_of(context.data) if run.value.scores}
    usual = serving.id if serving and not training else max(runs)
    if len(runs) == 1:
        return runs[usual]
    names = {run.id: run_name(run) + " (in service)" * bool(serving and serving.id == run.id) for run in runs.values()}
    key = context.key(f"run shown {usual}")
    return runs[st.selectbox("Run", names, list(runs).index(usual), names.__getitem__, key, width=330)]


def _choose_horizon(context: Context, run: Run, outcome: str) -> str | None:
    horizons = list(dict.fromkeys(score.horizon for score in run.scores if score.outcome == outcome))
    if len(horizons) < 2:
        return next(iter(horizons), None)
    chosen = st.segmented_control(
        "Horizon",
        horizons,
        default=horizons[0],
        format_func=lambda horizon: ahead_text(duration(horizon)),
        key=context.key(f"horizon of {horizons}"),
        required=True,
    )
    return chosen or horizons[0]


def _results(context: Context, run: Entry[Run], outcome: str, horizon: str, *, serves: bool) -> None:
    whole = leaderboard(context.data, run.id)
    board = whole[(whole.outcome == outcome) & (whole.horizon == horizon)]
    winner = next((s for s in serving_scores(run.value) if (s.outcome, s.horizon) == (outcome, horizon)), None)
    if winner:
        show.lead(skill_sentence(winner, context.plant))
        _figures(context, run.value, winner, board.coverage.max(), serves)
    if serves:
        with st.container(horizontal=True):
            link("status", "See the forecasts", section="Now")
            link("whatif", "Try a setting", section="Try a setting")
    st.subheader("Leaderboard", anchor=False)
    _table(board, context.plant.unit(outcome), "In service" if serves else "Chosen")
    show.note(_method(context, run.value))
    show.downloads(lambda: whole, "leaderboard")
    model_charts(context, run.id, outcome, horizon, list(board.model), winner.model if winner else None)
    if context.plant.kind == "catchment":
        link("catchment", "See how well loads are predicted on unseen sites")


def _figures(context: Context, run: Run, winner: Score, coverage: float, serves: bool) -> None:
    judged, columns = judged_on(winner), st.columns(4, border=True)
    state = ("In service" if serves else "Chosen model") + ", provisional" * run.provisional
    columns[0].metric(state, _SHORT.get(winner.model, LABELS[winner.model]))
    columns[1].metric("Typical error", show.plain(quantity(judged.mae, context.plant.unit(winner.outcome), 2)))
    skill = judged.skill or 0
    against = f"{percent(abs(skill))} {'less' if skill >= 0 else 'more'}" if abs(skill) >= 0.01 else "The same"
    columns[2].metric("Error against naive rule", against, help=_NAIVE)
    columns[3].metric("Inside the 90% interval", percent(coverage), help="The share of the test results.")


def _table(board: pd.DataFrame, unit: str, chosen: str) -> None:
    def verdict(row: pd.Series) -> str:
        if row.serves or row.model == "naive":
            return chosen if row.serves else "The rule to beat"
        return (
            "No clear gain on naive" if not row.beats_naive else "Within noise of best" if row.near_best else "Behind"
        )

    def figures(values: pd.Series) -> list[str]:
        return [number(value) for value in values]

    shown = {
        "Model": board.model.map(LABELS),
        "Standing": board.apply(verdict, axis=1),
        with_unit("Validation MAE", unit): figures(board.validation_mae),
        "Test MAE": figures(board.mae),
        "RMSE": figures(board.rmse),
        "MAPE": board.mape,
        "R²": board.r2,
        "Skill": 100 * board.skill,
        "Fit": board.fit_seconds,
        "Predict": 1000 * board.predict_seconds,
    }
    column = st.column_config.NumberColumn
    config = {
        "Model": st.column_config.TextColumn(width=165),
        **{name: st.column_config.TextColumn(alignment="right") for name in list(shown)[2:5]},
        "MAPE": column(
            format="%.1f%%", help="The mean error as a share of the result. Blank where results reach zero."
        ),
        "R²": column(format="%.2f", help="1 is perfect; 0 is no better than the test period's own mean."),
        "Skill": column(format="%+.0f%%", help="How much of the naive rule's error is removed, in the test."),
        "Fit": column(format="%.2f s"),
        "Predict": column(format="%.0f ms", help="For all the test rows."),
    }
    show.table(pd.DataFrame(shown), column_config=config, height="content")


def _method(context: Context, run: Run) -> str:
    if are_events(context.plant) and context.plant.site and not run.tested_from:
        test = "The test is a sixth of the sites, which no model saw and which chose nothing."
    else:
        since = f", from {moment(run.tested_from)} on" if run.tested_from else ""
        test = f"The test is the last 15% of the results{since}, and chose nothing."
    return (
        f"Best in validation first; the other figures are from the test. {test} MAE is the mean error "
        "either way, and RMSE weighs large errors more. A blend serves unless another model wins by more than noise."
    )
