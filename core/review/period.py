"""The days that a review covers."""

from dataclasses import dataclass
from datetime import date, timedelta

import pandas as pd

from core.errors import OutfallError
from core.text import day


@dataclass(frozen=True)
class Period:
    """Whole days, both ends included."""

    start: date
    end: date

    def __post_init__(self) -> None:
        if self.end < self.start:
            raise OutfallError("The period ends before it starts. Swap its dates.")

    @property
    def months(self) -> int:
        """How many calendar months it is; 0 unless it is made of whole ones."""
        whole = self.start.day == 1 and (self.end + timedelta(days=1)).day == 1
        return whole * ((self.end.year - self.start.year) * 12 + self.end.month - self.start.month + 1)

    @property
    def name(self) -> str:
        if self.months == 1:
            return f"{self.start:%B %Y}"
        return f"{day(self.start)} to {day(self.end)}"

    @property
    def previous(self) -> Period:
        """As many months, or days, just before it."""
        length = pd.DateOffset(months=self.months) if self.months else self.stop - self.begin
        return Period((self.begin - length).date(), self.start - timedelta(days=1))

    @property
    def begin(self) -> pd.Timestamp:
        return pd.Timestamp(self.start)

    @property
    def stop(self) -> pd.Timestamp:
        """The first moment after it."""
        return pd.Timestamp(self.end + timedelta(days=1))

    def of[Dated: (pd.Series, pd.DataFrame)](self, dated: Dated) -> Dated:
        """The rows whose index falls in it."""
        return dated[(dated.index >= self.begin) & (dated.index < self.stop)]
