"""Tables with a row for each result: which columns name it, and which hold it."""

from dataclasses import replace

import pandas as pd

from core.intake import headings
from core.intake.inquiry import Log
from core.intake.table import Table
from core.plant import MODELLED, Plant

_VAGUE = ("name", "test", "analysis", "measurement")
_NO_FACET = ("", "-", "n", "na", "n/a", "none", "null")


def long_columns(table: Table, plant: Plant) -> tuple[int | None, int | None]:
    """The columns of names and of results, if the table has a row for each reading."""
    texts, numbers = table.holding("text"), table.holding("number")
    if not any(table.names.values()) and len(texts) == 1 and numbers == [texts[0] + 1]:
        return texts[0], numbers[0]
    names = {at: name for at, name in table.names.items() if table.kinds[at] and name not in plant.named(*MODELLED)}
    values = [place for place, name in names.items() if headings.VALUE.names(name)]
    tags = [place for place, name in names.items() if headings.TAG.names(name)]
    tags.sort(key=lambda at: (at not in texts, headings.words(names[at]) in _VAGUE))
    results = [place for place in numbers if not describes_results(table.names[place])]
    if not values and len(results) == 1 and tags and tags[0] in texts and headings.words(names[tags[0]]) != "name":
        values = results
    if not tags and len(values) == 1 and set(results) <= set(values):
        tags = [place for place in texts if place not in values and not describes_results(table.names[place])]
    return (tags[0], max(values, key=lambda place: place in numbers)) if tags and values else (None, None)


def describes_results(name: str) -> bool:
    about = (headings.UNIT, headings.QUALITY, headings.QUALIFIER, headings.STATUS, headings.DETECTION_LIMIT)
    is_flag = headings.words(name).endswith((" flag", " flags"))
    return is_flag or any(words.names(name) for words in about) or headings.NOT_A_PLACE.within(name)


def gathered(table: Table, tag: int, value: int) -> Table:
    """With the whole of each name in `tag` and every result in `value`.

    Dissolved copper is not total copper, nor a daily maximum a monthly mean. A database may keep whole numbers and
    decimals in two columns, of which each row fills one.
    """
    body, gone = table.body.copy(deep=False), []
    for place, name in table.names.items():
        cells = body[place]
        if place in (tag, value) or not table.kinds[place]:
            continue
        if headings.FACET.names(name) and table.kinds[place] == "text":
            is_said = ~cells.str.lower().isin(_NO_FACET) & (body[tag] != "")
            body[tag] = body[tag].mask(is_said, body[tag] + " " + cells)
            gone.append(place)
        elif headings.VALUE.names(name) and not (_is_given(cells) & _is_given(body[value])).any():
            body[value] = body[value].mask(_is_given(cells), cells)
            gone.append(place)
    return replace(table, body=body).only([place for place in table.names if place not in gone]) if gone else table


def _is_given(cells: pd.Series) -> pd.Series:
    return ~cells.isin(["", "NULL", "null"])


def without_controls(table: Table, log: Log) -> Table:
    """A lab's blanks, spiked samples and standards say nothing about the plant, though they may carry its name."""
    for place, name in table.names.items():
        if headings.SAMPLE_KIND.names(name) and table.kinds[place] == "text":
            controls = [text for text in table.body[place].unique()[:10_000] if headings.CONTROL.names(text)]
            if "type" not in name.casefold():  # among names, MS may be the mixed sludge
                controls = [text for text in controls if len(text) > 3 or not text.isascii()]
            rows = table.body[place].isin(controls).to_numpy()
            if rows.any() and not rows.all():
                log.skip(table.cells_in(rows), "of the lab's control samples", [f'"{text}"' for text in controls])
                table = replace(table, body=table.body[~rows])
    return table
