"""What an import amounts to, for the preview and the report."""

import pandas as pd

from core.record.readings import NOT_DETECTED, UNREAD, Record
from core.text import counted, moment, some_of


def sentence(readings: pd.DataFrame) -> str:
    """'Read 1,512 readings in 12 columns, from 1 Jan 2024 to 5 May 2024.'"""
    columns = readings.column.nunique()
    first, last = readings.time.min(), readings.time.max()
    if pd.notna(first):
        span = f"for {moment(first)}" if first == last else f"from {moment(first)} to {moment(last)}"
    elif readings["sample"].notna().any():
        span = f"for samples {readings['sample'].min():.0f} to {readings['sample'].max():.0f}, without dates"
    else:
        span = f"in {counted(int(readings.row.max()), 'row')} without dates"
    return f"Read {counted(len(readings), 'reading')} in {counted(columns, 'column')}, {span}."


def unread_texts(readings: pd.DataFrame) -> pd.DataFrame:
    """column, text, count: the texts among numbers that have no meaning yet, commonest first."""
    unread = readings.loc[readings.qualifier == UNREAD, ["column", "text"]].astype("str")
    return unread.value_counts().reset_index()


def unread_sentence(unread: pd.DataFrame) -> str:
    shown = [f'{count:,} × "{text}" in {column}' for column, text, count in unread.itertuples(index=False)]
    cells = counted(unread["count"].sum(), "cell")
    return f"Kept {cells} as unread text, which counts as no number: {some_of(shown, 9, 'other text')}."


def by_column(readings: pd.DataFrame) -> pd.DataFrame:
    """column, readings, lowest, median, highest, qualified, unread."""
    values = readings.value.groupby(readings.column, observed=True).agg(["size", "min", "median", "max"])
    marked = readings[readings.qualifier != ""]
    unread = marked.qualifier == UNREAD
    counts = {"qualified": marked.column[~unread].value_counts(), "unread": marked.column[unread].value_counts()}
    table = values.set_axis(["readings", "lowest", "median", "highest"], axis=1).assign(**counts)
    return table.rename_axis("column").reset_index().astype({"column": "str"})


def first_rows(readings: pd.DataFrame, rows: int) -> pd.DataFrame:
    """The start of the table as it was understood, as text, with its time or sample number first."""
    head = readings[readings.row <= readings.row.min() + rows - 1]
    text, qualifier = head.text.astype("str"), head.qualifier.astype("str")
    cells = (qualifier + head.value.map("{:.10g}".format)).where(head.value.notna(), text)
    cells = cells.mask(qualifier == NOT_DETECTED, NOT_DETECTED).mask(qualifier == UNREAD, text + " (unread)")
    table = cells.groupby([head.row, head.column], observed=True).first().unstack()
    keys = head.groupby("row")[["time", "sample"]].first().dropna(axis=1, how="all")
    if "time" in keys and not (keys.time.dt.second > 0).any():
        keys["time"] = keys.time.map(moment, na_action="ignore")
    table = table.reindex(columns=readings.column.unique())
    keys = keys.rename(columns=lambda key: key.title() + " " * (key.title() in table))
    return pd.concat([keys, table.set_axis(table.columns.astype("str"), axis=1)], axis=1)


def overlap(marked: Record, import_id: int) -> tuple[int, int]:
    """How many earlier readings an import repeats, and how many it corrects, in a record that keeps superseded ones."""
    repeated = corrected = 0
    for readings in marked.values():
        old = readings[readings.superseded & (readings.import_id < import_id)]
        if old.empty:
            continue
        keys = ["time"] if old.time.notna().all() else ["sample"]
        new = readings[readings.import_id == import_id]
        old = old[old[keys[0]].isin(new[keys[0]])]
        old = old[old.import_id == old.groupby(keys).import_id.transform("max")]
        fields = [*keys, "value", "qualifier", "text"]
        same = len(old[fields].merge(new[fields].drop_duplicates()))
        repeated, corrected = repeated + same, corrected + len(old) - same
    return repeated, corrected
