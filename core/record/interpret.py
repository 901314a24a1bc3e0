"""What each reading counts as, by the plant description and people's rulings. Raw values are never altered."""

from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

import numpy as np
import pandas as pd

from core.errors import OutfallError
from core.plant import Column, Plant
from core.record import formula
from core.record.readings import BELOW, NOT_DETECTED, Record, conform
from core.record.rulings import Ruling
from core.record.table import sample_keys, side_by_side

_SHARE_OF_LIMIT = {"zero": 0.0, "half": 0.5, "limit": 1.0}
_PLACE = ["time", "sample", "row", "import_id"]


def interpret(
    raw: Record,
    plant: Plant,
    rulings: Sequence[Ruling] = (),
    headers: Mapping[int, Sequence[str]] | None = None,
    failed: Record | None = None,
) -> Record:
    """The record with three more fields, and with the derived columns.

    number    what the reading counts as; NaN if it is excluded, unread, text or a non-detect of unknown size
    excluded  a person has ruled it bad
    kept      a person has ruled it real, so no check may doubt it

    Confirmed missing-value codes are not readings and are left out. `headers` names each import's columns, so that a
    blank can count as zero even where the whole column was blank. A reading that `failed` is no blank.
    """
    filled = dict(raw)
    for name, column in plant.columns.items():
        if raw and column.blank == "zero":
            own = set(raw[name].import_id.unique()) if name in raw else set()
            own |= {id_ for id_, names in (headers or {}).items() if {name, *column.aliases} & set(names)}
            filled[name] = _with_zeros(raw, name, list(own), (failed or {}).get(name), plant)
    record = {}
    for name, readings in filled.items():
        column = plant.columns.get(name, Column(role="ignore"))
        if column.formula:
            continue
        if missing_codes(column):
            readings = readings[~is_missing_code(readings, column)].reset_index(drop=True)
        record[name] = _counted(readings, column, [ruling for ruling in rulings if ruling.column == name])
    for name in derivation_order(plant):
        column = plant.columns[name]
        if column.formula and all(operand in record for operand in formula.operands(column.formula)):
            derived = _derived(column.formula, record, plant)
            record[name] = _counted(derived, column, [ruling for ruling in rulings if ruling.column == name])
    return record


def missing_codes(column: Column) -> list[float]:
    """The numbers that, by the description, stand for no reading."""
    return [*column.missing, *([0.0] if column.zero == "missing" else [])]


def is_missing_code(readings: pd.DataFrame, column: Column) -> pd.Series:
    return readings.value.isin(missing_codes(column)) & (readings.qualifier == "")


def lacks_limit(readings: pd.DataFrame) -> bool:
    """A bare "ND" comes before any stated detection limit."""
    return bool(readings.value[readings.qualifier.isin([BELOW, NOT_DETECTED])].head(1).isna().any())


def with_earlier_limit(readings: pd.DataFrame, earlier: pd.DataFrame) -> pd.DataFrame:
    """Readings that `lacks_limit`, whose first "ND" has as its value the last limit that `earlier` ones stated."""
    stated = earlier.value[earlier.qualifier == BELOW]
    first = readings.index == (readings.qualifier == NOT_DETECTED).idxmax()
    return readings.assign(value=readings.value.mask(first, stated.iloc[-1])) if len(stated) else readings


def derivation_order(plant: Plant) -> list[str]:
    """Derived columns after the columns that they use. A formula that cannot work is refused."""
    needs = {name: formula.operands(column.formula) for name, column in plant.columns.items() if column.formula}
    for name, operands in needs.items():
        unknown = [operand for operand in operands if operand not in plant.columns]
        if unknown or not operands:
            fault = f'"{unknown[0]}", which is not a column' if unknown else "no column"
            raise OutfallError(f'The formula of "{name}" uses {fault}. Put names with spaces in `backticks`.')
        example = pd.DataFrame({operand: ["a" if plant.columns[operand].is_text else 1.0] for operand in operands})
        formula.evaluate(plant.columns[name].formula or "", example)
    try:
        return list(TopologicalSorter(needs).static_order())
    except CycleError as error:
        raise OutfallError(f'The formula of "{error.args[1][0]}" depends on its own result.') from error


def _counted(readings: pd.DataFrame, column: Column, rulings: Sequence[Ruling]) -> pd.DataFrame:
    excluded, kept = np.zeros((2, len(readings)), bool)
    for ruling in rulings:
        covered = ruling.covers(readings).to_numpy()
        excluded[covered], kept[covered] = ruling.action == "exclude", ruling.action == "keep"
    number = _with_nondetects(readings, column)  # where it equals `value`, the two share their memory
    if excluded.any():
        number = number.mask(excluded)
    if column.totaliser:
        number = _hourly_rate(number, readings.time)
    return readings.assign(number=number, excluded=excluded, kept=kept)


def _with_nondetects(readings: pd.DataFrame, column: Column) -> pd.Series:
    """A bare "ND" takes the detection limit that the column last stated, or zero if that is the column's rule."""
    below = readings.qualifier.isin([BELOW, NOT_DETECTED])
    if not below.any():
        return readings.value
    share = _SHARE_OF_LIMIT[column.nondetect]
    return readings.value.mask(below, readings.value.where(below).ffill() * share if share else 0.0)


def _hourly_rate(total: pd.Series, time: pd.Series) -> pd.Series:
    """Growth per hour since the previous reading. Across a reset it is unknown."""
    known = total.dropna()
    hours = time[known.index].diff() / pd.Timedelta("1h")
    return (known.diff() / hours).where((known.diff() >= 0) & (hours > 0)).reindex(total.index)


def _with_zeros(raw: Record, name: str, imports: list[int], failed: pd.DataFrame | None, plant: Plant) -> pd.DataFrame:
    """The column's readings, and a zero wherever one of `imports` has a row with neither a reading nor a failed one."""
    rows = pd.concat([part.loc[part.import_id.isin(imports), _PLACE] for part in raw.values()])
    rows = rows.drop_duplicates(["import_id", "row"]).sort_values("import_id", kind="stable")
    keys = ["import_id", "row"] if plant.site or rows[["time", "sample"]].isna().all(axis=None) else ["time", "sample"]
    given = raw.get(name, next(iter(raw.values())).iloc[:0])
    zeros = _as_readings(rows.iloc[::-1].assign(value=0.0))
    every = pd.concat([given, failed, zeros], ignore_index=True)
    is_zero = (every.index >= len(every) - len(zeros)) & ~every.duplicated(keys)
    joined = every[(every.index < len(given)) | is_zero]
    joined = joined.astype({"qualifier": "category", "text": "category"})
    return joined.sort_values(["time", "sample", "import_id", "row"], ignore_index=True)


def _derived(text: str, record: Record, plant: Plant) -> pd.DataFrame:
    """The formula on each sample: readings of the same time, sample number or event."""
    used = {name: record[name] for name in formula.operands(text)}
    keys = sample_keys(used, plant)
    values = formula.evaluate(text, side_by_side(used, keys, plant)).dropna()
    places = pd.concat([readings[_PLACE].set_axis(keys[name]) for name, readings in used.items()])
    return _as_readings(places[~places.index.duplicated()].loc[values.index].assign(value=values))


def _as_readings(places: pd.DataFrame) -> pd.DataFrame:
    return conform(places.assign(column="")).drop(columns="column").assign(import_id=places.import_id.to_numpy())
