"""The predictions of the model in service, and predictions for a file of new rows."""

from datetime import datetime, time, timedelta

import pandas as pd
import streamlit as st

from core.models.design import are_events
from core.plant import Plant, duration
from core.text import ahead_text, listed, moment, number
from core.workflows.new_rows import read_rows
from core.workflows.predicting import EARLIEST, missing_columns, predict_rows, predictions, silent_sensors
from core.workflows.runs import in_service
from pages.parts import show
from pages.parts.context import Context
from pages.parts.models.service import retrain_prompt

_MOST_SHOWN = 1000
_DOWNLOADED = ["row", "time", "outcome", "horizon", "prediction", "low", "high", "measured"]


def predictions_section(context: Context, training: bool) -> None:
    serving = in_service(context.data)
    if serving is None:
        show.say("No model is in service yet.")
        return
    if not retrain_prompt(context, serving, training):
        return
    if not are_events(context.plant):
        st.subheader("Newest predictions", anchor=False)
        _table(predictions(context.data), context.plant)
        if silent := silent_sensors(context.data):
            show.say(silent, "warning")
    _for_file(context)
    _for_record(context)


def _for_file(context: Context) -> None:
    st.subheader("Predict for a new file", anchor=False)
    each = "storm" if context.plant.kind == "catchment" else "sample"
    label = f"A CSV or Excel file with this plant's columns, one row for each {each}. It is not stored."
    if file := st.file_uploader(label, key=context.key("rows to predict")):
        with show.messages():
            rows = read_rows(context.data, file.name, file.getvalue())
            predicted = predict_rows(context.data, rows)
            if missing := listed(map(context.plant.label, missing_columns(context.data, rows))):
                show.say(f"The file lacks {missing}, so these may be less exact than their intervals say.", "warning")
            _table(predicted, context.plant)
            show.downloads(lambda: predicted.filter(_DOWNLOADED), "predictions for the file")


def _for_record(context: Context) -> None:
    st.subheader("Download the record's predictions", anchor=False)
    data, start = context.data, EARLIEST
    if data.first and data.last and not are_events(context.plant):
        usual = max(data.first, data.last - timedelta(days=90)).date()
        day = st.date_input(
            "From", usual, data.first.date(), data.last.date(), key=context.key("from"), format=show.DATE, width=200
        )
        start = datetime.combine(day, time.min)
    show.note("Where the model had learnt a result, the prediction is from a version that had not, or is left out.")
    show.downloads(lambda: predictions(data, start).filter(_DOWNLOADED), "predictions")


def _table(rows: pd.DataFrame, plant: Plant) -> None:
    if len(rows) > _MOST_SHOWN:
        show.note(f"The first {_MOST_SHOWN:,} of {len(rows):,} predictions. The download holds them all.")
    rows = rows.head(_MOST_SHOWN)
    shown = pd.DataFrame({"Row": rows.row} if "row" in rows else {}, rows.index)
    shown["Outcome"] = rows.outcome.map(plant.title)
    if plant.step:
        shown["Horizon"] = [ahead_text(duration(horizon)) for horizon in rows.horizon]
        shown["For"] = rows.time.map(moment)
    shown["Prediction"] = rows.prediction.map(number)
    shown["Likely range (90%)"] = rows.low.map(number) + " to " + rows.high.map(number)
    if rows.measured.notna().any():
        shown["Measured"] = rows.measured.map(number)
    show.table(shown)
