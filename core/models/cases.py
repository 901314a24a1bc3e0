"""A question as the models get it: its framing, and for each row the features and the value to depart from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from core.models.design import Channel
from core.models.families import History, Inputs

_MOST_SWINGS = 6  # a greater departure from the pattern forecast is an upset, and is learnt as this much


@dataclass(frozen=True)
class Framing:
    """How a question is put to the models."""

    log: bool  # columns that cannot be negative are taken as logarithms
    span: int  # 0: predict the level; else the departure from the mean of so many recent beats (1: the last result)
    lean: bool  # each driver's newest value only, without its trend and without the other outcomes
    pattern: bool = False  # predict the departure from the pattern forecast instead, in usual changes over the horizon
    drift: bool = False  # give the earlier results, each with its own features, in place of means of them


ON_PATTERN = Framing(log=False, span=4, lean=False, pattern=True)


@dataclass(frozen=True)
class Cases:
    features: pd.DataFrame
    anchor: np.ndarray  # on the framing's scale; models predict the departure from it
    channel: Channel
    log: bool
    swing: np.ndarray | None = None  # the unit of each row's departure, if it has its own
    history: History | None = None

    @cached_property
    def inputs(self) -> Inputs:
        return Inputs(self.features.to_numpy(float), history=self.history)

    def target(self, measured: np.ndarray) -> np.ndarray:
        departure = self.channel.scaled(measured, self.log) - self.anchor
        return departure if self.swing is None else (departure / self.swing).clip(-_MOST_SWINGS, _MOST_SWINGS)

    def prediction(self, departure: np.ndarray) -> np.ndarray:
        return self.channel.unscaled(departure * (1 if self.swing is None else self.swing) + self.anchor, self.log)
