"""What a training is asked to do. With the same readings, the same recipe gives the same models."""

from dataclasses import dataclass, field
from datetime import datetime

from core.errors import OutfallError
from core.models.families.registry import FAMILIES, PRESETS, Setting
from core.text import listed

LABELS = {"naive": "Naive rule", **{name: family.label for name, family in FAMILIES.items()}, "blend": "Blend"}
BLENDED = ("linear", "forest", "xgboost", "svr", "gam")  # cheap to run, so a blend never needs TensorFlow
PATTERNED = ("linear", "forest", "xgboost")  # those that also learn what the pattern forecast misses


@dataclass(frozen=True)
class Recipe:
    models: tuple[str, ...] = ()  # empty for all, or for those of the preset
    without: tuple[str, ...] = ()  # columns that the models must not read
    start: datetime | None = None  # the period to learn from, ends included
    end: datetime | None = None
    preset: str | None = None  # a paper whose settings to use
    search: float = 0  # seconds to spend on each family's grid
    settings: dict[str, dict[str, Setting]] = field(default_factory=dict)  # by family; they override the preset
    seed: int = 0

    def __post_init__(self) -> None:
        for name in self.models:
            if name not in LABELS:
                raise OutfallError(f'There is no model called "{name}". Choose from {listed(LABELS)}.')
        if self.preset and self.preset not in PRESETS:
            raise OutfallError(f'There is no preset called "{self.preset}". Choose {listed(PRESETS, "or")}.')
        if self.start and self.end and self.start > self.end:
            raise OutfallError("The period to learn from ends before it starts.")
        if not 0 <= self.seed < 2**31:
            raise OutfallError(f"The seed must be a whole number from 0 to {2**31 - 1:,}.")

    @property
    def blends(self) -> bool:
        return "blend" in self.models or not (self.models or self.preset)

    @property
    def families(self) -> list[str]:
        """The families to fit, cheapest first. A blend asked for without any of its members brings them all."""
        wanted = set(self.models or (PRESETS[self.preset] if self.preset else FAMILIES))
        if self.blends and wanted.isdisjoint(BLENDED):
            wanted |= set(BLENDED)
        return [name for name in FAMILIES if name in wanted]

    def settings_of(self, family: str) -> dict[str, Setting]:
        return {**PRESETS.get(self.preset or "", {}).get(family, {}), **self.settings.get(family, {})}
