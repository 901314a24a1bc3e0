"""One name and one unit for each column, from a header of one or several rows."""

from collections.abc import Sequence
from itertools import accumulate

from core.intake import headings
from core.intake.cells import kind
from core.intake.headings import fold, point_in
from core.intake.units import is_unit, split_unit

Row = Sequence[str]


def read_header(rows: Sequence[Row], values: Sequence[int]) -> tuple[list[str], list[str]]:
    """Names ("" where there is none) and units. `values` are the columns that hold numbers.

    The fullest row gives the names. Other rows join them only to tell them apart or to name a sampling point, so
    that a logger's rows of serial numbers stay out.
    """
    rows = [[" ".join(cell.split()) for cell in row] for row in rows]
    values = values or range(len(rows[0]))
    unit_row = next((row for row in reversed(rows[1:]) if _holds_units(row, values)), None)
    rows = list(accumulate((row for row in rows if row is not unit_row), _completed))
    main = max(range(len(rows)), key=lambda place: (*_merit(rows[place], values), place))
    names = list(rows[main])
    if tags := next((row for row in rows[:main] if headings.TAG.names(row[0])), None):
        names = [tag if tag and headings.VALUE.names(name) else name for name, tag in zip(names, tags, strict=True)]
    for place in [*range(main - 1, -1, -1), *range(main + 1, len(rows))]:
        if not rows[place][0].endswith((":", "：")):
            names = _joined(names, rows[place], values, above=place < main)
    stated = [cell.strip("()[]（） ") if kind(cell) != "missing" else "" for cell in unit_row or [""] * len(names)]
    written = zip(stated, names, rows[main], strict=True)
    return names, [unit or split_unit(name)[1] or split_unit(own)[1] for unit, name, own in written]


def _completed(upper: Row, row: Row) -> Row:
    """Where `row` divides the headings above it into several columns, the undivided ones reach down into it."""
    divides = any(upper[at - 1] and row[at - 1] and row[at] and not upper[at] for at in range(1, len(row)))
    is_heading = not upper[0].endswith((":", "：")) and any(upper[at] and not row[at] for at in range(len(row)))
    return [cell or above for above, cell in zip(upper, row, strict=True)] if divides and is_heading else row


def _holds_units(row: Row, values: Sequence[int]) -> bool:
    cells = [row[place] for place in values if kind(row[place]) not in ("", "missing")]
    units = [cell for cell in cells if is_unit(cell) or cell.startswith(("(", "[", "（"))]
    are_labels = all(len(cell) == 1 and cell != "%" for cell in units) or {"in", "out"} <= set(map(fold, cells))
    are_labels |= len(units) < len(cells) and all(map(headings.SUBHEADING.names, cells))  # Min beside Max is no minute
    return headings.UNIT.names(row[0]) or (2 * len(units) >= len(cells) and not are_labels)


def _merit(row: Row, values: Sequence[int]) -> tuple[int, bool, bool]:
    cells = [row[place] for place in values if row[place]]
    return len(cells), len(set(cells)) == len(cells), any(map(headings.TIME.within, row))


def _labels(names: list[str], row: Row, values: Sequence[int]) -> list[str]:
    """A label above a group of columns is written once, over the first of them."""
    labels, current = [], ""
    for place, (name, cell) in enumerate(zip(names, row, strict=True)):
        if cell or not name:
            heads_group = place > 0 or place in values or names.count(name) > 1
            current = cell if name and cell != name and heads_group else ""
        labels.append(cell or current)
    return labels


def _joined(names: list[str], row: Row, values: Sequence[int], *, above: bool) -> list[str]:
    labels = _labels(names, row, values) if above else row
    own = [names[place] for place in values if names[place]]
    groups = {labels[place] for place in values} - {""}
    points = {point[0] for label in groups if (point := point_in(label))}
    are_alike = len(set(map(fold, own))) < len(own) or (len(points) > 1 and not any(map(point_in, own)))
    joins = (len(groups) > 1 and are_alike) or (len(own) > 1 and all(map(headings.SUBHEADING.names, own)))

    def join(name: str, label: str) -> str:
        if not name or (joins and label and headings.VALUE.names(name)):
            return label
        if not joins or not label or fold(label) == fold(name) or headings.TIME.names(name):
            return name
        return f"{label} {name}" if above else f"{name} {label}"

    return [join(name, label) for name, label in zip(names, labels, strict=True)]
