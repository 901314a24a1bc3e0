"""How soon a move reaches the outcome. It is seldom known exactly, so candidates are weighed rather than picked."""

from dataclasses import dataclass

import numpy as np
from scipy.signal import lfilter
from scipy.special import softmax

_SHARED = 0.7  # the prior chance that a column responds as the others do, since they share a residence time
_CLEAR_GAIN = 4.0  # deviance from which a column's effect says something about its timing


@dataclass(frozen=True)
class Response:
    """Nothing for `dead` steps, then an approach whose mean lag is `lag` steps."""

    dead: int = 0
    lag: float = 0.0

    @property
    def slower(self) -> Response:
        return Response(self.dead, 2 * self.lag + 2)

    @property
    def settling(self) -> int:
        """The steps in which about 95% of the effect arrives."""
        return self.dead + int(np.ceil(3 * self.lag))

    def of(self, values: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """`values`, a vector or columns, as they have arrived at each of `rows`."""
        if self.lag:
            keep, start = self.lag / (1 + self.lag), values[: int(self.lag) + 1].mean(axis=0, keepdims=True)
            values = lfilter([1 - keep], [1, -keep], values, axis=0, zi=keep * start)[0]
        return values[np.maximum(rows - self.dead, 0)]


def candidates(steps: int) -> list[Response]:
    """Those that a record of this length can tell apart; the immediate one first."""
    deads = [dead for dead in (0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32, 48, 72) if dead <= steps / 10]
    lags = [lag for lag in (0, 0.3, 0.6, 1, 1.5, 2.5, 4, 6, 10, 16, 25, 40, 64, 128) if lag <= steps / 15]
    pairs = [(dead, lag) for dead in deads for lag in lags]
    return [Response(dead, lag) for dead, lag in pairs if not 0 < 4 * dead < lag and not 0 < 16 * lag < dead]


def log_prior(responses: list[Response]) -> np.ndarray:
    """Quick responses without dead time are the commoner."""
    return np.array([-0.6 * np.log1p(one.lag) - np.log1p(3 * one.dead) for one in responses])


def log_prior_of_size(effects: np.ndarray) -> np.ndarray:
    """Standardised effects are seldom far above 1. A very slow response can fit noise with a huge one."""
    return -1.5 * np.log1p((effects / 1.5) ** 2)


def log_prior_given(responses: list[Response], others: list[np.ndarray]) -> np.ndarray:
    """The prior for one column, given the deviance that each response gains for each other column."""
    prior = log_prior(responses)
    evidence = sum(np.logaddexp(0, (gains - _CLEAR_GAIN) / 2) for gains in others)
    return np.log(_SHARED * softmax(prior + evidence) + (1 - _SHARED) * softmax(prior))
