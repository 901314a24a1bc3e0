"""The plant description: what each column is, the models' time step, and the limits.

It is the only place where a column gets a meaning. Other code asks for columns by role or meaning, never by name.
"""

import math
import re
from datetime import date, timedelta
from functools import partial
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import msgspec
from msgspec import Meta, Struct, field

from core.errors import OutfallError

Kind = Literal["treatment", "tower", "catchment"]
Role = Literal["outcome", "lever", "input", "state", "site", "ignore"]
Basis = Literal[
    "sample", "daily mean", "weekly mean", "monthly mean", "annual mean", "monthly geometric mean", "daily load"
]
Meaning = Literal[
    "flow", "dose", "pH", "temperature", "concentration",
    "cycles", "make-up pH", "basin pH", "calcium", "alkalinity", "silica", "chloride", "conductivity", "TDS",
    "area", "impervious", "land use", "rain", "runoff",
]  # fmt: skip
Positive = Annotated[float, Meta(gt=0)]
NotNegative = Annotated[float, Meta(ge=0)]

FEWEST_RESULTS = 20  # of an outcome, for any model
LINKS = ("source", "reference", "part_of", "restates")  # the keys of a column that name another
MODELLED: tuple[Role, ...] = ("outcome", "lever", "input", "state")
_SECONDS = {"s": 1, "m": 60, "min": 60, "h": 3600, "d": 86400, "w": 7 * 86400}


def duration(text: str) -> timedelta:
    """The length of '15min', '6h', '1d' or '1w'."""
    match = re.fullmatch(r"(\d+(?:\.\d+)?)\s*(s|min|m|h|d|w)", text.strip().lower())
    if not match:
        raise OutfallError(f'"{text}" is not a length of time. Write it like 15min, 6h, 1d or 1w.')
    return timedelta(seconds=float(match[1]) * _SECONDS[match[2]])


class _Part(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """A part of the description. Unknown keys are refused, so that a misspelt one is never silently ignored."""

    def __reduce__(self) -> tuple[Any, ...]:
        """Reach a worker process as JSON. A plain copy would spell out its defaults, and so get another fingerprint."""
        return partial(msgspec.json.decode, type=type(self)), (msgspec.json.encode(self),)


class Frequency(_Part, frozen=True, kw_only=True):
    """How often a permit requires sampling."""

    samples: Annotated[int, Meta(ge=1)] = 1
    per: Literal["day", "week", "month"]


class Limit(_Part, frozen=True, kw_only=True):
    max: float | None = None
    min: float | None = None
    of: Basis = "sample"
    kind: Literal["permit", "target"] = "permit"
    start: date | None = None  # from this day it replaces earlier limits of the same basis and kind
    frequency: Frequency | None = None
    flow: str | None = None  # the flow column of a daily load
    unit: str = ""  # of a daily load; kg/d if empty

    def __post_init__(self) -> None:
        if self.max is None and self.min is None:
            raise OutfallError("A limit needs a maximum, a minimum or both.")
        if not all(math.isfinite(bound) for bound in (self.max, self.min) if bound is not None):
            raise OutfallError("A limit must be a number.")
        if self.max is not None and self.min is not None and self.min > self.max:
            raise OutfallError(f"A limit's minimum ({self.min:g}) cannot be above its maximum ({self.max:g}).")

    @property
    def noun(self) -> str:
        return "limit" if self.kind == "permit" else "target"


class Column(_Part, frozen=True, kw_only=True):
    role: Role
    label: str = ""
    unit: str = ""
    means: Meaning | None = None
    source: str | None = None  # its make-up or influent counterpart
    reference: str | None = None  # the lab column that an analyser is checked against
    part_of: str | None = None  # the column that contains it, as TN contains NO3-N
    restates: str | None = None  # the column that it repeats in other units
    range: tuple[float, float] | None = None  # physically possible values
    delay: str | None = None  # how long after its time stamp a result becomes known
    holds: str | None = None  # how long a reading stays in force; see `Plant.holds`
    nondetect: Literal["zero", "half", "limit"] = "half"
    blank: Literal["missing", "zero"] = "missing"
    zero: Literal["value", "missing"] = "value"
    missing: tuple[float, ...] = ()  # confirmed missing-value codes, such as -999
    category: bool = False
    totaliser: bool = False  # a running total that resets; it is used as its rate per hour
    formula: str | None = None
    aliases: tuple[str, ...] = ()  # other names under which files bring this column
    controlled: bool | None = None  # whether a lever is set in answer to the readings; unless said, a dose is
    cost: float | None = None  # money per day for each unit of a lever
    limits: tuple[Limit, ...] = ()

    def __post_init__(self) -> None:
        for length in filter(None, (self.delay, self.holds)):
            duration(length)
        if self.range and self.range[0] >= self.range[1]:
            raise OutfallError(f"The range {list(self.range)} must go from low to high.")

    @property
    def is_controlled(self) -> bool:
        return self.means == "dose" if self.controlled is None else self.controlled

    @property
    def is_text(self) -> bool:
        return self.category or self.role == "site"


class Water(_Part, frozen=True, kw_only=True):
    """A typed make-up analysis, in mg/L; calcium and alkalinity as CaCO3, conductivity in µS/cm."""

    calcium: Positive | None = None
    alkalinity: Positive | None = None
    silica: NotNegative | None = None
    chloride: NotNegative | None = None
    conductivity: Positive | None = None
    tds: Positive | None = None


class Caps(_Part, frozen=True, kw_only=True):
    """The most that the circulating water may hold, in the units of `Water`."""

    langelier: float = 2.5
    silica: Positive = 150
    chloride: Positive = 700
    conductivity: Positive = 5000


class Tower(_Part, frozen=True, kw_only=True):
    circulation: Positive | None = None  # m3/h
    cooling_range: Positive | None = None  # C
    drift: NotNegative = 0.02  # % of circulation
    temperature: float | None = None  # C, of the warmest water
    basin_ph: Annotated[float, Meta(gt=0, le=14)] | None = None  # where acid holds it
    cycles: Annotated[float, Meta(gt=1)] | None = None  # present cycles, where no column gives them
    makeup_price: NotNegative | None = None  # per m3
    blowdown_price: NotNegative | None = None  # per m3
    makeup: Water = field(default_factory=Water)
    caps: Caps = field(default_factory=Caps)


class Plant(_Part, frozen=True, kw_only=True):
    kind: Kind = "treatment"
    step: str | None = None  # absent where each row is its own sample or event
    horizons: tuple[str, ...] = ("0d",)
    timezone: str | None = None  # the plant's clock, for files that carry UTC offsets
    currency: str = ""
    simulated: bool = False
    tower: Tower | None = None
    columns: dict[str, Column] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._check_times()
        self._check_links()
        if len(self.named("site")) > 1:
            raise OutfallError("Only one column can have the role site.")
        if self.site and self.step:
            raise OutfallError("With a site column each row is its own event, so leave the time step empty.")

    def _check_times(self) -> None:
        step, lengths = self.step_length, [duration(horizon) for horizon in self.horizons]
        try:
            ZoneInfo(self.timezone or "UTC")
        except (ZoneInfoNotFoundError, ValueError, OSError) as error:
            raise OutfallError(f'"{self.timezone}" is not a time zone. Write it like Europe/Berlin.') from error
        if step is not None and not step:
            raise OutfallError("The time step must be longer than zero.")
        if not lengths or len(set(lengths)) < len(lengths):
            raise OutfallError("Give at least one horizon, and none twice. 0d estimates the present step.")
        for horizon, length in zip(self.horizons, lengths, strict=True):
            if length and (step is None or length % step):
                raise OutfallError(f"The horizon {horizon} needs a time step that divides it evenly.")

    def _check_links(self) -> None:
        for name, column in self.columns.items():
            links = [getattr(column, key) for key in LINKS]
            for other in filter(None, [*links, *(limit.flow for limit in column.limits)]):
                if other == name or other not in self.columns:
                    raise OutfallError(f'Column "{name}" refers to "{other}", which is not another described column.')
            if column.is_text and (column.role == "outcome" or column.limits):
                raise OutfallError(f'Column "{name}" holds text, so it can be neither an outcome nor limited.')

    @property
    def step_length(self) -> timedelta | None:
        return duration(self.step) if self.step else None

    @property
    def outcomes(self) -> list[str]:
        return self.named("outcome")

    @property
    def site(self) -> str | None:
        return next(iter(self.named("site")), None)

    def named(self, *roles: Role) -> list[str]:
        """The columns that have any of `roles`, in the description's order."""
        return [name for name, column in self.columns.items() if column.role in roles]

    def meaning(self, *meanings: Meaning) -> list[str]:
        return [name for name, column in self.columns.items() if column.means in meanings]

    def label(self, name: str) -> str:
        return (self.columns[name].label if name in self.columns else "") or name

    def unit(self, name: str) -> str:
        return self.columns[name].unit if name in self.columns else ""

    def title(self, name: str) -> str:
        """The label with its unit, for an axis or a table heading."""
        return f"{self.label(name)} ({self.unit(name)})" if self.unit(name) else self.label(name)

    def steps(self, length: str | None) -> int:
        """A horizon or delay in whole steps, rounded up; 0 on a plant without a step."""
        return -(-duration(length) // duration(self.step)) if length and self.step else 0

    def holds(self, name: str) -> timedelta:
        """How long a reading stays in force: as described, else a day for a lever and no time for a sample."""
        column = self.columns[name]
        return duration(column.holds or ("1d" if column.role == "lever" else "0s"))

    def quantity(self, name: str) -> str:
        """The original that a column restates, or the column itself."""
        seen = [name]
        while (original := self.columns[seen[-1]].restates) and original not in seen:
            seen.append(original)
        return min(seen[seen.index(original) :]) if original else seen[-1]

    def tied(self, name: str) -> list[str]:
        """The columns that contain `name`, are part of it or restate any of those. Two parts of one whole are free."""
        parts = [(self.quantity(n), self.quantity(c.part_of)) for n, c in self.columns.items() if c.part_of]

        def wholes(column: str) -> set[str]:
            found = {self.quantity(column)}
            while more := {whole for part, whole in parts if part in found} - found:
                found |= more
            return found

        own, quantity = wholes(name), self.quantity(name)
        return [n for n in self.columns if n != name and (self.quantity(n) in own or quantity in wholes(n))]

    def changed(self, **changes: Any) -> Plant:
        """A checked copy with other values for some keys."""
        return from_mapping(msgspec.to_builtins(self) | msgspec.to_builtins(changes))

    def with_column(self, name: str, **changes: Any) -> Plant:
        """A checked copy with one column added or changed."""
        column = msgspec.to_builtins(self.columns.get(name, {})) | changes
        return self.changed(columns=self.columns | {name: column})


def from_mapping(mapping: dict[str, Any]) -> Plant:
    try:
        return msgspec.convert(mapping, Plant)
    except msgspec.ValidationError as error:
        raise OutfallError(f"The plant description is not valid: {_naming_column(mapping) or error}.") from error


def _naming_column(mapping: dict[str, Any]) -> str | None:
    """The first column's fault with the column's name, which msgspec leaves out of its message."""
    columns = mapping.get("columns")
    for name, column in columns.items() if isinstance(columns, dict) else ():
        try:
            msgspec.convert(column, Column)
        except msgspec.ValidationError as error:
            return f'column "{name}": {error}'
    return None


def from_toml(content: bytes) -> Plant:
    try:
        return from_mapping(msgspec.toml.decode(content.decode("utf-8-sig")))
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise OutfallError(f"The plant description is not TOML in UTF-8: {error}") from error


def to_toml(plant: Plant) -> bytes:
    return msgspec.toml.encode(plant)
