"""Events that several imports bring count once.

An event is the same as an earlier one if the two agree in every column that both files have, or else if they have the
same site and the same time or sample number. Rows with neither date nor number are matched in the first way only.
"""

import numpy as np
import pandas as pd

from core.plant import Plant
from core.record.readings import Record

_ID = ["import_id", "row"]
_PLACE = "\0place"  # no column has this name
_FEWEST_CELLS = 3  # in which rows without a date or number must agree before that is more than chance


def has_events(record: Record, plant: Plant) -> bool:
    """Whether there are rows that their time or sample number alone does not identify."""
    if plant.site:
        return plant.site in record
    return not plant.step and any(_is_unplaced(readings).any() for readings in record.values())


def counted_once(record: Record, plant: Plant) -> Record:
    """With `superseded` set on the readings of repeated events.

    A repeat that changes nothing gives way to the first, so that rulings on its rows still hold. One that corrects or
    adds a reading takes the earlier one's place, and takes over the readings that only the earlier one has.
    """
    successors = repeats(record, plant)
    return {name: _passed_on(readings, successors) for name, readings in record.items()} if len(successors) else record


def repeats(record: Record, plant: Plant) -> pd.DataFrame:
    """For each repeat, in order: `import_id` and `row` of the event that gives way, and `to_import` and `to_row`."""
    cells = _cells(record, plant)
    standing, found = cells.iloc[:0], []
    for _, new in cells.groupby(level="import_id"):
        later, earlier = _pairs(new, standing, plant.site)
        old = standing.loc[earlier].set_axis(later)
        is_news = (new.loc[later].fillna(old).fillna(-1) != old.fillna(-1)).any(axis=1).to_numpy()
        gone, kept = earlier[is_news].append(later[~is_news]), later[is_news].append(earlier[~is_news])
        found += [(*loser, *winner) for loser, winner in zip(gone, kept, strict=True)]
        standing = pd.concat([standing, new.fillna(old)]).drop(gone) if len(gone) else pd.concat([standing, new])
    return pd.DataFrame(found, columns=[*_ID, "to_import", "to_row"], dtype="int32")


def _is_unplaced(readings: pd.DataFrame) -> pd.Series:
    return readings.time.isna() & readings["sample"].isna()


def _cells(record: Record, plant: Plant) -> pd.DataFrame:
    """A row for each event, in which equal readings have equal codes and no reading is NaN."""
    columns, places = {}, []
    for name, readings in record.items():
        own = readings if plant.site else readings[_is_unplaced(readings)]
        own = own[own.value.notna() | (own.text != "")].drop_duplicates(_ID).set_index(_ID)
        said = [own.value, own.qualifier, own.text.astype("str").where(own.value.isna())]
        columns[name] = own.groupby(said, dropna=False, observed=True).ngroup().astype(float)
        places.append(own[["time", "sample"]])
    place = pd.concat(places).groupby(level=_ID).first()
    codes = place.groupby([place.time, place["sample"].where(place.time.isna())], dropna=False).ngroup()
    return pd.DataFrame(columns | {_PLACE: codes.mask(_is_unplaced(place))}).sort_index()


def _pairs(new: pd.DataFrame, standing: pd.DataFrame, site: str | None) -> tuple[pd.Index, pd.Index]:
    """The events of `new` that stand already, and those that they repeat."""
    if new[_PLACE].notna().all():
        standing = standing[standing[_PLACE].isin(new[_PLACE])]
    if standing.empty:
        return new.index[:0], standing.index
    shared = [name for name in new if name in (site, _PLACE) or (new[name].count() and standing[name].count())]
    is_telling = new[_PLACE].notna() | (new[shared].count(axis=1) >= _FEWEST_CELLS)
    later, earlier = _in_turn(new.loc[is_telling, shared], standing[shared])
    if site:
        rest, keys = new.drop(later), [site, _PLACE]
        more = _in_turn(rest[keys].dropna(), standing.drop(earlier)[keys].dropna())
        later, earlier = later.append(more[0]), earlier.append(more[1])
    return later, earlier


def _in_turn(new: pd.DataFrame, old: pd.DataFrame) -> tuple[pd.Index, pd.Index]:
    """The first of several equal rows pairs with the first, and so on."""

    def keys(rows: pd.DataFrame) -> pd.MultiIndex:
        whole = pd.util.hash_pandas_object(rows.fillna(-1).astype(float), index=False)
        return pd.MultiIndex.from_arrays([whole, whole.groupby(whole.to_numpy()).cumcount()])

    at = keys(old).get_indexer(keys(new))
    return new.index[at >= 0], old.index[at[at >= 0]]


def _passed_on(readings: pd.DataFrame, successors: pd.DataFrame) -> pd.DataFrame:
    """Those of events that gave way are superseded, and are copied to a successor that has none of its own."""
    final: dict[tuple[int, int], tuple[int, int]] = {}
    for import_id, row, *heir in successors.iloc[::-1].itertuples(index=False):
        final[import_id, row] = final.get((heir[0], heir[1]), (heir[0], heir[1]))
    own = pd.MultiIndex.from_frame(readings[_ID])
    gave_way = own.isin(list(final))
    heirs = np.array([final[event] for event in own[gave_way]], "int32").reshape(-1, 2)
    left = readings[gave_way].assign(to_import=heirs[:, 0], to_row=heirs[:, 1])
    left = left[~pd.MultiIndex.from_frame(left[["to_import", "to_row"]]).isin(own)]
    left = left[left.import_id == left.groupby(["to_import", "to_row"]).import_id.transform("max")]
    copies = left.assign(import_id=left.to_import, row=left.to_row)[list(readings)]
    marked = pd.concat([readings.assign(superseded=readings.superseded | gave_way), copies])
    return marked.sort_values(["time", "sample"], kind="stable", ignore_index=True)
