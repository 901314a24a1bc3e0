"""How an outcome follows the levers and inputs: how far back each acts, what bends, and how the noise persists.

This is a Box-Jenkins model. Filtering out the noise's persistence keeps slow upsets from passing for effects, and
keeps a lever that answers to earlier readings from taking the blame for them.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core.causal import terms
from core.causal.regression import coefficients, from_site_mean, nested_errors, unexplained, worthwhile
from core.causal.response import Response, candidates, log_prior, log_prior_given, log_prior_of_size

Key = tuple[str, ...]  # the columns that a group of terms is made from; one for a column itself

_PRICE = 4.0  # deviance that a term must earn
_SEARCH_PRICE = 8.0  # more, for the best of many candidates
_STRONG = 120.0  # deviance of an effect so clear that a slightly wrong shape of response would show
_AMPLE_ROWS = 300
_TWO_LEVELS = 1.7  # kurtosis less squared skewness: 1 for two levels, 1.8 for an even spread, 3 for a bell
_MOST_BENDS = 6
_MOST_WINDOWS = 9
_DRIFT: Key = ("",)  # no column has an empty name


@dataclass(frozen=True)
class Process:
    series: dict[str, np.ndarray]  # standardised and complete
    bends: dict[Key, np.ndarray]  # their curves and products
    rows: np.ndarray  # the steps at which the outcome is known
    outcome: np.ndarray
    depth: int  # how many windows of the past are candidates; none for events
    groups: dict[Key, np.ndarray]  # each group's candidate terms, simplest first
    used: dict[Key, int]  # how many of them the evidence supports
    responses: dict[str, Response]
    gains: dict[str, np.ndarray]  # the deviance that each candidate response gains for each column
    memory: np.ndarray  # the noise's autoregressive coefficients
    noise: np.ndarray
    within: np.ndarray | None = None  # each event's site, where only events at one site are compared

    def whitened(self, values: np.ndarray) -> np.ndarray:
        """What is new in each row, from the first that has a full past; centred, on its site where there is one."""
        if self.within is not None:
            return from_site_mean(values, self.within)
        lags, rows = len(self.memory), len(values)
        new = values[lags:] - sum(keep * values[lags - lag : rows - lag] for lag, keep in enumerate(self.memory, 1))
        return new - new.mean(axis=0)

    @property
    def candidates(self) -> list[Response]:
        return candidates(len(next(iter(self.series.values())))) if self.depth else [Response()]

    def changes(self, column: str) -> np.ndarray:
        """The whitened changes of a column. Any effect in a long record gets at least two, and a strong one in a
        short record one.
        """
        ample = len(self.rows) >= _AMPLE_ROWS
        least = (2 if ample else 1) * self.acts(column, _SEARCH_PRICE if ample else _STRONG)
        return self.whitened(self.groups[column,][:, 1 : max(self.used[column,], 1 + least)])

    def acts(self, column: str, gain: float = _SEARCH_PRICE) -> bool:
        return column in self.gains and bool(self.gains[column].max() > gain)

    def controls(self, column: str) -> np.ndarray:
        """The whitened terms that do not involve `column`. Columns that act get one to spare, where rows allow."""
        spare = len(self.rows) >= 4 * sum(self.used.values())
        kept = [
            group[:, : self.used[key] + (spare and self.acts(key[0]))]
            for key, group in self.groups.items()
            if column not in key
        ]
        kept += [self.responses[key[0]].of(self.bends[key], self.rows) for key in self._followed(column)]
        return self.whitened(np.column_stack([np.empty((len(self.rows), 0)), *kept]))

    def own_bends(self, column: str) -> list[Key]:
        """The column's square and products, where they matter. Their slopes average zero, so beside them the
        coefficient on its level is the average effect, in which a few extreme rows count no more than the rest.

        A column that keeps to two levels has no readings between them to give a slope, so it gets none.
        """
        keys: list[Key] = [key for key in self.groups if len(key) == 2 and column in key and self.used[key]]
        level = terms.standardised(self.series[column][self.rows])
        return keys if np.mean(level**4) - np.mean(level**3) ** 2 > _TWO_LEVELS else []

    def _followed(self, column: str) -> list[Key]:
        """Unused bends that `column` follows. Left out, even a slight effect of theirs would pass for its own."""
        keys = [key for key in self.bends if column not in key and not self.used.get(key)]
        if not keys:
            return []
        known = [values for name, values in self.series.items() if name != column]
        white = self.whitened(
            np.column_stack([self.series[column], *known, *(self.bends[key] for key in keys)])[self.rows]
        )
        picked = _picked(white[:, 1 : len(self.series)], white[:, len(self.series) :], white[:, 0])
        return [keys[place] for place in picked]

    @property
    def earlier_noise(self) -> np.ndarray:
        """The noise before each whitened row, which a controller may have answered to."""
        return terms.lagged(self.noise, len(self.memory))[len(self.memory) :]

    def design(self, keys: list[Key] | None = None) -> np.ndarray:
        chosen = [self.groups[key][:, : self.used[key]] for key in (self.groups if keys is None else keys)]
        return np.column_stack([np.empty((len(self.rows), 0)), *chosen])


def fit_process(
    series: dict[str, np.ndarray], outcome: np.ndarray, rows: np.ndarray, times: pd.Index | None
) -> Process:
    """The simplest model that the evidence supports. Events have no `times`, and so no past and no drift."""
    depth = 0 if times is None else min(terms.deepest(len(times)), _MOST_WINDOWS)
    process = Process(series, terms.bends(series), rows, outcome, depth, {}, {}, {}, {}, np.empty(0), outcome)
    process = _with_responses(process, dict.fromkeys(series, Response()))
    if times is None:
        return _refitted(_with_bends(process), 0)
    calendar = [terms.drift(rows, min(len(rows) // 12, 30)), *terms.cycles(times[rows])]
    # Their keys only need to differ, and the drift's to be as short as a column's, so that its trend always stays.
    timing = {_DRIFT * (place + 1): waves for place, waves in enumerate(calendar)}
    used = process.used | {key: int(key == _DRIFT) for key in timing}
    most_lags = min(len(rows) // 25, 12)
    process = replace(process, groups=process.groups | timing, used=used)
    process = replace(process, memory=_first_memory(process, min(most_lags, 2)))
    process = _with_bends(_refitted(_with_first_responses(process), most_lags))
    process = _refitted(_with_chosen_terms(process), most_lags)
    process = _refitted(_with_best_responses(process), most_lags)
    return _refitted(_with_chosen_terms(process), most_lags)


def _first_memory(process: Process, lags: int) -> np.ndarray:
    """A start from the outcome's own past. One from a plain fit's errors can settle on a controller's wrong sign."""
    recent = np.column_stack([terms.windows(values, process.rows, 1) for values in process.series.values()])
    own = np.column_stack([process.outcome, terms.lagged(process.outcome, lags)])
    left = unexplained(recent[lags:, : len(recent) // 2], own[lags:])
    return coefficients(left[:, 1:], left[:, 0])


def _with_responses(process: Process, responses: dict[str, Response]) -> Process:
    groups: dict[Key, np.ndarray] = {
        (name,): terms.level_and_changes(process.series[name], process.rows, response, process.depth)
        for name, response in responses.items()
    }
    used = process.used | dict.fromkeys(groups, 1)
    return replace(process, groups=process.groups | groups, used=used, responses=responses)


def _with_first_responses(process: Process) -> Process:
    """Chosen beside a first guess at the bends, because a bend that is left out distorts every column's timing."""
    soon = _with_responses(process, dict.fromkeys(process.series, Response(0, 1)))
    timed = _with_best_responses(_with_bends(soon))
    return _with_responses(replace(process, gains=timed.gains), timed.responses)


def _with_best_responses(process: Process) -> Process:
    """Start from the one response that suits all columns best, then give each its own likeliest."""
    columns = np.column_stack(list(process.series.values()))
    responses = process.candidates
    rest = process.whitened(process.design([key for key in process.groups if key[0] == "" or len(key) > 1]))
    basis = np.linalg.qr(rest)[0]

    def beyond_rest(values: np.ndarray) -> np.ndarray:
        white = process.whitened(values)
        return white - basis @ (basis.T @ white)

    target = beyond_rest(process.outcome)
    arrived = np.stack([beyond_rest(response.of(columns, process.rows)).T for response in responses], dtype="float32")
    spare = max(len(target) - rest.shape[1] - columns.shape[1], 1)
    deviances = np.array([spare * np.log(unexplained(one.T.astype(float), target).var() + 1e-12) for one in arrived])
    shared = int(np.argmax(log_prior(responses) - deviances / 2))
    current = arrived[shared].T.astype(float)
    chosen, gains = {}, {}
    for sweep in range(2):
        for place, name in enumerate(process.series):
            options = arrived[:, place].T.astype(float)
            gains[name], effects = _gains(np.delete(current, place, axis=1), options, target, spare)
            if sweep:
                prior = log_prior_given(responses, [gains[other] for other in gains if other != name])
                best = int(np.argmax(prior + log_prior_of_size(effects) + gains[name] / 2))
                chosen[name], current[:, place] = responses[best], arrived[best, place]
    return _with_responses(replace(process, gains=gains), chosen)


def _gains(known: np.ndarray, options: np.ndarray, target: np.ndarray, spare: int) -> tuple[np.ndarray, np.ndarray]:
    """The deviance that each of `options` alone would earn beside the `known` terms, and its coefficient."""
    left = unexplained(known, np.column_stack([options, target]))
    sizes, products = np.einsum("ij,ij->j", left, left) + 1e-6, left[:, -1] @ left[:, :-1]
    return -spare * np.log1p(-(products**2) / sizes[:-1] / sizes[-1]), products / sizes[:-1]


def _with_chosen_terms(process: Process) -> Process:
    """Give each group in turn as many terms as earn their price beside the others'. Levels and a trend always stay."""
    white = process.whitened(np.column_stack([*process.groups.values(), process.outcome]))
    gram, used = white.T @ white, dict(process.used)
    sizes = [group.shape[1] for group in process.groups.values()]
    places = dict(zip(process.groups, np.split(np.arange(sum(sizes)), np.cumsum(sizes)[:-1]), strict=True))
    for key in places:
        least = int(len(key) == 1)
        others = [place for other in used if other != key for place in places[other][: used[other]]]
        order = [*others, *places[key], -1]
        errors = nested_errors(gram[np.ix_(order, order)], len(white))[len(others) + least :]
        used[key] = least + worthwhile(errors, len(white), len(others) + least, _PRICE)
    return replace(process, used=used)


def _refitted(process: Process, most_lags: int) -> Process:
    """Fit the terms and the noise's memory in turn."""
    design = process.design()
    for _ in range(3 if most_lags else 1):
        noise = process.outcome - design @ coefficients(process.whitened(design), process.whitened(process.outcome))
        process = replace(process, noise=noise - noise.mean())
        if most_lags:
            past = np.column_stack([terms.lagged(process.noise, most_lags), process.noise])[most_lags:]
            lags = 1 + worthwhile(nested_errors(past.T @ past, len(past))[1:], len(past), 1, _PRICE)
            process = replace(process, memory=_unbiased(coefficients(past[:, :lags], past[:, -1]), design.shape))
    return process


def _unbiased(memory: np.ndarray, design: tuple[int, ...]) -> np.ndarray:
    """Fitted terms soak up some slow noise, so a short record understates persistence. Put that back."""
    rows, count = design
    total = memory.sum()
    missed = max(1 + total * (3 + count / 2), 0) / rows
    return np.r_[memory[0] + min(missed, max(1 - total, 0) / 2), memory[1:]]


def _with_bends(process: Process) -> Process:
    """Add the curves and products that best account for what the straight terms leave."""
    if not process.bends:
        return process
    arrived = [process.responses[key[0]].of(bend, process.rows) for key, bend in process.bends.items()]
    options, known = process.whitened(np.column_stack(arrived)), process.whitened(process.design())
    keys = [list(process.bends)[place] for place in _picked(known, options, process.whitened(process.outcome))]
    groups = {
        key: terms.level_and_changes(process.bends[key], process.rows, process.responses[key[0]], process.depth)
        for key in keys
    }
    return replace(process, groups=process.groups | groups, used=process.used | dict.fromkeys(keys, 1))


def _picked(known: np.ndarray, options: np.ndarray, target: np.ndarray) -> list[int]:
    """The places of the options that earn their price, best first."""
    places: list[int] = []
    while len(places) < min(_MOST_BENDS, len(target) // 20):
        so_far = np.column_stack([known, options[:, places]])
        gains = _gains(so_far, options, target, len(target) - so_far.shape[1])[0]
        if gains.max() <= _SEARCH_PRICE:
            break
        places.append(int(gains.argmax()))
    return places
