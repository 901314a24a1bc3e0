"""Columns that say which tower, sampling point or tag a row is about."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from core.intake import headings
from core.intake.headings import point_in
from core.intake.inquiry import Inquiry
from core.intake.long_tables import describes_results
from core.intake.table import Table
from core.intake.values import unified
from core.text import listed

MOST_LABELS = 30
LABEL_OPTIONS = {
    "plants": "Separate plants or towers: keep each as a plant of its own",
    "points": "Sampling points of one plant: give each its own columns",
}


def label_columns(
    table: Table, keys: pd.DataFrame, tag: int | None, value: int | None, inquiry: Inquiry
) -> dict[int, str]:
    """The columns that say which tower or sampling point a row is about, each with "plants" or "points"."""
    found: dict[int, str] = {}
    candidates = [
        place for place in table.names if place not in (tag, value) and _may_label(table, place, tag, inquiry)
    ]
    for place in sorted(
        candidates, key=lambda at: (not headings.PLACE.names(table.names[at]), not table.mostly(at, point_in))
    ):
        others = [*found, *([] if tag is None else [tag])]
        if (use := _use_of(table, keys, place, others, tag is not None, inquiry)) in LABEL_OPTIONS:
            found[place] = use
    return dict(sorted(found.items()))


def _may_label(table: Table, place: int, tag: int | None, inquiry: Inquiry) -> bool:
    """Text, or a few whole numbers at the front, that the description does not already give a part to play."""
    name, texts = table.names[place], set(table.samples[place])
    if name in inquiry.plant.columns and inquiry.plant.columns[name].role != "ignore" and tag is None:
        return False
    if headings.NOT_A_PLACE.within(name) or headings.TIME.within(name) or headings.STATUS.names(name):
        return False
    is_code = (
        place == next(iter(table.names))
        and len(table.names) > 1
        and len(texts) <= 12
        and all(len(t) <= 2 for t in texts)
    )
    is_code |= tag is not None and len(texts) <= 12 and not describes_results(name)  # such as a depth or a line
    return table.kinds[place] == "text" or (table.kinds[place] == "number" and (headings.PLACE.names(name) or is_code))


def _use_of(table: Table, keys: pd.DataFrame, place: int, others: list[int], is_long: bool, inquiry: Inquiry) -> str:
    name, cells = table.name(place), table.body[place]
    key, labels = f"labels:{name}", unified(cells[cells != ""]).unique().tolist()
    if known := inquiry.given.get(key) or inquiry.remembered(key):
        inquiry.settled[key] = known
        return known
    if len(labels) < 2 or (table.kinds[place] == "number" and not all(map(str.isdecimal, labels))):
        return "column"
    is_dated, is_place = keys.time.notna().any(), headings.PLACE.names(name)
    points = [point[0] for label in labels if (point := point_in(label))]
    tells_apart = _tells_apart(table, keys, place, others) or _names_samples(table, keys, place, others)
    if headings.PARAMETER.names(name) and len(labels) == len(cells) and keys.time.nunique() == 1:
        return "points"
    if len(points) == len(set(points)) == len(labels) or (headings.TAG.names(name) and tells_apart):
        return "points"
    if len(labels) > MOST_LABELS:
        if is_long and (is_place or (tells_apart and headings.SITE.within(name))):
            inquiry.refuse(
                f'it has a row for each result at {len(labels):,} places (column "{name}"). Reshape it to one row for '
                "each event, with a column for the site; the manual's page on preparing data has an example script."
            )
        return "column"
    are_events = headings.SITE.within(name) and not is_long and (not is_dated or len(labels) > 8)
    if are_events or not (tells_apart or len(set(points)) > 1 or (is_place and _interleaved(cells, keys))):
        return "column"
    shown = listed([*labels[:5], *(["more"] if len(labels) > 5 else [])])
    options = LABEL_OPTIONS | {"column": "Neither: " + ("read them as one" if is_long else "keep it as a column")}
    return inquiry.ask(key, f'column "{name}" divides the rows into {shown}. What are these?', options)


def _tells_apart(table: Table, keys: pd.DataFrame, place: int, others: list[int]) -> bool:
    """Whether many rows share their time or sample number, and differ in this column."""
    if keys.isna().all(axis=None):
        return False
    by = keys.time if keys.time.notna().any() else keys["sample"]
    rows = table.body[[place, *others]].reset_index(drop=True).assign(key=by.to_numpy())
    if len(rows) > 100_000:
        rows = rows[rows.key.isin(rows.key.iloc[:: len(rows) // 2000])]
    repeats = rows.drop(columns=place).duplicated().sum()
    is_steady = rows[place].nunique() <= max(len(rows) / 2, 2) or headings.PLACE.names(table.names[place])
    return bool(is_steady and repeats >= max(0.15 * len(rows), 1) and rows.duplicated().sum() <= repeats / 2)


def _names_samples(table: Table, keys: pd.DataFrame, place: int, others: list[int]) -> bool:
    """Whether it gives the few names under which samples of one day, taken minutes apart, come back on other days."""
    if not headings.NAMING.within(table.names[place]) or keys.time.isna().any() or len(keys) > 100_000:
        return False
    rows = table.body[[place, *others]].reset_index(drop=True).assign(day=keys.time.dt.floor("D").to_numpy())
    come_back = (rows.groupby(place).day.transform("nunique") > 1).mean() > 0.5
    return bool(come_back and rows.drop(columns=place).duplicated().sum() > 2 * rows.duplicated().sum())


def _interleaved(labels: pd.Series, keys: pd.DataFrame) -> bool:
    """Whether the labels are in use side by side, and do not only follow one another as a change of source would."""
    in_order = labels.iloc[np.argsort(keys.time.to_numpy(), kind="stable")]
    return bool(keys.time.isna().all() or (in_order != in_order.shift()).sum() > labels.nunique() or len(labels) < 10)


def groups(table: Table, by: list[int], inquiry: Inquiry) -> Iterator[tuple[dict[int, str], np.ndarray | None]]:
    """Each combination of labels with its rows. A label that is written only once holds for the rows under it."""
    if not by:
        yield {}, None
        return
    labels = pd.DataFrame({place: _carried(table.body[place]) for place in by}).reset_index(drop=True)
    for found, rows in sorted(labels.groupby(by, sort=False).indices.items(), key=lambda item: item[1][0]):
        label = dict(zip(by, found if isinstance(found, tuple) else (found,), strict=True))
        if all(label.values()):
            yield {at: f"{table.name(at)} {text}" if text.isdecimal() else text for at, text in label.items()}, rows
        else:
            marked = np.isin(np.arange(len(labels)), rows)
            reason = "in rows that do not say what was measured or where"
            inquiry.log.skip(table.cells_in(marked), reason, table.lines(marked), warn=True)


def _carried(labels: pd.Series) -> pd.Series:
    blank = labels == ""
    written = labels[~blank]
    if blank.mean() >= 0.3 and (written != written.shift()).mean() > 0.9:
        labels = labels.mask(blank).ffill().fillna("")
    return unified(labels)
