"""What a process costs, and one line of results."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from core.text import quantity

OUTFALL = [sys.executable, "-c", "from core.cli import main; main()"]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float  # at the peak, with its children


@dataclass(frozen=True)
class Line:
    """Outfall's figure may be `most` times the baseline's; a target of five times faster is 1/5."""

    what: str
    ours: float
    baseline: float | None = None
    most: float | None = None
    unit: str = "s"

    def __str__(self) -> str:
        cells = [self.what, quantity(self.ours, self.unit), quantity(self.baseline, self.unit), "", ""]
        if self.baseline:
            ratio = self.ours / self.baseline
            cells[3] = f"{1 / ratio:.1f}x faster" if (self.most or 1) < 1 else f"{ratio:.2f}x"
            if self.most:
                target = f"{1 / self.most:.3g}x faster" if self.most < 1 else f"within {self.most:g}x"
                cells[4] = f"{target}: {'met' if ratio <= self.most else 'MISSED'}"
        return f"| {' | '.join(cells)} |"


def megabytes(process: psutil.Process) -> float:
    total = 0
    with suppress(psutil.Error):
        for member in [process, *process.children(recursive=True)]:
            total += member.memory_info().rss
    return total / 1e6


def peak_megabytes(process: psutil.Process) -> float:
    """The most that it has held at once, as Linux noted it."""
    return int(Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def cost(*words: object) -> Cost:
    with tempfile.TemporaryFile() as errors:
        began, peak = time.perf_counter(), 0.0
        process = psutil.Popen([str(word) for word in words], stdout=subprocess.DEVNULL, stderr=errors)
        while process.poll() is None:
            peak = max(peak, megabytes(process))
            with suppress(psutil.TimeoutExpired):
                process.wait(min(0.01 + (time.perf_counter() - began) / 20, 0.25))
        if process.returncode:
            errors.seek(0)
            raise SystemExit(f"{words} failed: {errors.read().decode()[-600:]}")
    return Cost(time.perf_counter() - began, peak)


def outfall(store: Path, *words: object) -> Cost:
    return cost(*OUTFALL, "--store", store, *words)
