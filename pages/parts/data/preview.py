"""The preview of a file: its open question, or what was read and what still needs a meaning."""

import pandas as pd
import streamlit as st

from core.intake import summary
from core.intake.inquiry import Question
from core.intake.values import MISSING, SPLIT, can_split, text_key
from core.text import counted, moment, number
from core.workflows.previewing import Addition, name_changes
from pages.parts import show
from pages.parts.context import Context
from pages.parts.data import pending

_ROWS = 50
_MOST_TEXTS = 15
_NEW = "A new column"
_MEANINGS = {
    "Below a number": "<{}",
    "Above a number": ">{}",
    "A number": "{}",
    "Not detected": "ND",
    "Missing": MISSING,
    "Split in two": SPLIT,
}


def ask(context: Context, question: Question) -> None:
    with st.form(context.key(f"question {question.file} {question.key}")):
        show.lead("One question before this can be read")
        if question.options:
            labels = {answer: show.plain(text) for answer, text in question.options.items()}
            given = st.radio(show.plain(str(question)), list(labels), index=None, format_func=labels.__getitem__)
        else:
            given = st.text_input(show.plain(str(question)), placeholder=f"For example, {question.example}")
        if st.form_submit_button("Continue", type="primary") and given:
            pending.answer(context, question.file, {question.key: given.strip()})
        show.note("Outfall remembers your answer for this plant's next files of the same kind.")


def preview(context: Context, addition: Addition, place: int, *, alone: bool) -> None:
    reading, name = addition.reading, addition.reading.upload.name
    unread = summary.unread_texts(reading.readings)
    title = f"{name} → {addition.plant_name}" if reading.plant else name
    needs_a_look = bool(reading.warnings or len(unread))
    icon = ":material/warning:" if needs_a_look else ":material/check_circle:"
    with st.expander(show.plain(title), expanded=alone or needs_a_look or not place, icon=icon):
        if addition.repeat:
            again = "Your answers change how it is read." if addition.reread else "Importing it again changes nothing."
            show.say(f"This file was imported on {moment(addition.repeat.created)}. {again}")
        st.markdown("\n".join(f"- {show.plain(note)}" for note in addition.notes))
        for warning in reading.warnings:
            show.say(warning, "warning")
        if len(unread):
            _explain_texts(context, name, unread, place)
        with st.container(horizontal=True):
            _match_names(context, addition, place)
            _offer_choices(context, addition, place)
        rows, columns = st.tabs(["First rows, as read", "Columns"])
        with rows:
            short_table(summary.first_rows(reading.readings, _ROWS))
        with columns:
            short_table(_columns(addition))


def short_table(rows: pd.DataFrame, **options: object) -> None:
    show.table(rows, None, height=show.table_height(len(rows), 6), **options)


def _columns(addition: Addition) -> pd.DataFrame:
    table = summary.by_column(addition.reading.readings)
    table.insert(1, "unit", table.column.map(addition.reading.units))
    table = table.assign(**{name: table[name].map(number) for name in ("lowest", "median", "highest")})
    return table.rename(columns=str.capitalize).rename(columns={"Qualified": "With <, > or ND"})


def _explain_texts(context: Context, file: str, unread: pd.DataFrame, place: int) -> None:
    """A meaning takes effect as soon as it is complete, and its text then leaves the list."""
    cells = counted(unread["count"].sum(), "cell")
    show.say(f"Text stands where a number belongs in {cells}. Say what it means, or it counts as no number.", "warning")
    for column, text, count in unread.head(_MOST_TEXTS).itertuples(index=False):
        key = context.key(f"text {place} {column} {text}")
        about, choice, amount = st.columns([5, 3, 2], vertical_alignment="center")
        about.markdown(f"**{show.plain(text[:80])}** in {show.plain(column)}, {counted(count, 'cell')}")
        options = [means for means, meaning in _MEANINGS.items() if meaning != SPLIT or can_split(text)]
        means = choice.selectbox(
            "Means", options, None, placeholder="Leave unread", key=key, label_visibility="collapsed"
        )
        meaning, value = _MEANINGS.get(means or "", ""), None
        if "{}" in meaning:
            value = amount.number_input(
                "Number",
                value=None,
                format="%g",
                placeholder="Number",
                key=f"{key} number",
                label_visibility="collapsed",
            )
        if meaning and (value is not None or "{}" not in meaning):
            pending.answer(context, file, {text_key(column, text): meaning.format(value)})
    if len(unread) > _MOST_TEXTS:
        show.note(f"{counted(len(unread) - _MOST_TEXTS, 'rarer text')} will be listed as these are settled.")


def _offer_choices(context: Context, addition: Addition, place: int) -> None:
    for choice in addition.reading.choices:
        labels = {answer: show.plain(text) for answer, text in choice.options.items()}
        labels.setdefault(choice.chosen, show.plain(choice.chosen))
        with st.popover(show.plain(choice.label)):
            key = context.key(f"choice {pending.of(context).turn} {place} {choice.key} {choice.chosen}")
            chosen = st.radio(
                "Which is right?", list(labels), list(labels).index(choice.chosen), labels.__getitem__, key=key
            )
        if chosen != choice.chosen:
            pending.answer(context, addition.reading.upload.name, {choice.key: chosen})


def _match_names(context: Context, addition: Addition, place: int) -> None:
    """A column that is new while a known one is missing may only have been renamed."""
    new, lacking = name_changes(context.plant, addition.reading)
    if not new or not lacking or addition.plant_name != context.entry.value.name:
        return
    file = addition.reading.upload.name
    given = pending.answers(context, file)
    with st.popover(f"{counted(len(new), 'column')} new to this plant: only renamed?"):
        for name in new[:_ROWS]:
            before = given.get(f"rename:{name}", name)
            labels = {name: _NEW} | {known: context.plant.title(known) for known in lacking}
            chosen = st.selectbox(
                show.plain(f'"{name}" is'),
                list(labels),
                index=list(labels).index(before) if before in labels else 0,
                format_func=labels.__getitem__,
                key=context.key(f"rename {pending.of(context).turn} {place} {name} {before}"),
            )
            if chosen != before:
                pending.answer(context, file, {f"rename:{name}": chosen})
