"""Where a blank means zero, a reading that failed must still count as missing."""

from datetime import datetime

import numpy as np
import pytest

from core.intake.reading import Upload
from core.intake.values import text_key
from core.workflows.data import record, snapshot
from core.workflows.importing import import_files
from core.workflows.new_rows import read_rows
from core.workflows.plants import describe as redescribe
from tests.intake.files import read
from tests.support import ENGINEER, describe

BLANK_IS_ZERO = describe({"flow": "input", "dose": {"role": "lever", "blank": "zero"}}, step="1d")


def wide(second, third=""):
    return f"Date,flow,dose\n2024-03-21,5,1.5\n2024-03-22,6,{second}\n2024-03-23,7,{third}\n2024-03-24,8,2.5\n"


CODED = """Date,flow,dose,dose quality
2024-03-21,5,1.5,Good
2024-03-22,6,{},Bad
2024-03-23,7,,Good
2024-03-24,8,2.5,Good
"""
LONG = """Time,Tag,Value,Quality
2024-03-21,flow,5,192
2024-03-21,dose,1.5,192
2024-03-22,flow,6,192
2024-03-22,dose,9.9,0
2024-03-23,flow,7,192
2024-03-24,flow,8,192
2024-03-24,dose,2.5,192
"""
FILES = [wide("Bad Input"), wide("#DIV/0!", "-"), wide("lost", "NA"), CODED.format(9.9), CODED.format(""), LONG]


@pytest.mark.parametrize("described_first", [True, False])
@pytest.mark.parametrize("content", FILES)
def test_a_failed_dose_is_missing_and_a_blank_one_is_zero(store, content, described_first):
    upload = Upload("doses.csv", content.encode(), {text_key("", "lost"): "missing"})
    first = BLANK_IS_ZERO if described_first else BLANK_IS_ZERO.with_column("dose", blank="missing")
    (outcome,) = import_files(store, ENGINEER, "Works", [upload], first)
    redescribe(store, ENGINEER, outcome.plant, BLANK_IS_ZERO)
    data = snapshot(store, outcome.plant.id)
    doses, recent = record(data)["dose"], record(data, datetime(2024, 3, 22))["dose"]
    assert dict(zip(doses.time.dt.day, doses.number, strict=True)) == {21: 1.5, 23: 0, 24: 2.5}
    assert recent.number.tolist() == [0, 2.5]
    np.testing.assert_equal(read_rows(data, "rows.csv", content.encode()).dose.to_numpy(), [1.5, np.nan, 0, 2.5])


def test_a_cell_of_bad_quality_is_counted_once():
    (skipped,) = [note for note in read(CODED.format(9.9)).notes if note.startswith("Skipped")]
    assert "1 cell whose quality is not good" in skipped
