"""Whether a caulk operator's `statistics()` return to where they were."""

from collections.abc import Iterator
from typing import Any

from benchmarks.harness.figures import Figure
from benchmarks.harness.process import BenchmarkedOperator


async def idle_statistics(operator: BenchmarkedOperator) -> dict[str, int]:
    """Each count by its dotted name, once the operator is idle."""
    await operator.settled()
    statistics = (await operator.report())["statistics"]
    # Idle connections linger, so they are left out, as in the equality of `Statistics`.
    del statistics["connections"]
    return dict(_flatten(statistics))


def differences(work: str, start: dict[str, int], end: dict[str, int]) -> Figure:
    names = sorted(start.keys() | end.keys())
    differing = [
        f"{name} from {start.get(name)} to {end.get(name)}"
        for name in names
        if start.get(name) != end.get(name)
    ]
    note = "; ".join(differing) or f"Of {len(names)}"
    return Figure(
        f"{work}: statistics not back at their start", len(differing), at_most=0, note=note
    )


def _flatten(counts: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, int]]:
    for name, value in counts.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
