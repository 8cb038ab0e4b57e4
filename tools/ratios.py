"""Measuring two things side by side, for the benchmarks."""

from __future__ import annotations

import statistics
import time
from collections.abc import Callable

Job = Callable[[], float]  # does something once, and returns the seconds that count
ROUNDS = 41


def timed(action: Callable[[], object]) -> Job:
    def job() -> float:
        start = time.perf_counter()
        action()
        return time.perf_counter() - start

    return job


def medians(*jobs: Job, rounds: int = ROUNDS) -> list[float]:
    """The jobs take turns, so that whatever else the machine is doing falls on all alike."""
    times = [[job() for job in jobs] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times)]


def show(
    title: str, seconds: float, baseline: float, target: float | None = None, unit: str = "ms"
) -> bool:
    ratio = seconds / baseline
    is_met = target is None or ratio <= target
    verdict = "" if target is None else f"  at most {target}: {'met' if is_met else 'MISSED'}"
    print(f"  {title:<36}{seconds * 1000:9.1f} {unit} {ratio:7.2f}x{verdict}")
    return is_met
