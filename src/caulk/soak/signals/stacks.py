"""Call stacks of Go and Python, and which frame of one to blame."""

import re
from collections import Counter
from collections.abc import Mapping

from caulk.soak.report.model import quantity
from caulk.soak.signals.frames import Frame, Ownership
from caulk.soak.signals.source import Blame

_FRAMES_SHOWN = 16
_STACKS_SHOWN = 3
_SERVES = {
    "watches": re.compile(
        r"k8s\.io/(client-go/(tools/cache|informers)|apimachinery/pkg/watch)\.|"
        r"sigs\.k8s\.io/controller-runtime/pkg/cache|kopf\._cogs\.clients\.watching\."
    ),
    "connections": re.compile(
        r"(net/http|crypto/tls|golang\.org/x/net/http2|ssl|asyncio\.sslproto)\.|"
        r"google\.golang\.org/grpc"
    ),
    "metric-series": re.compile(r"github\.com/prometheus/client_golang/|prometheus_client\."),
}
"""For a kind of finding, the library code that runs or allocates for each thing that it leaks."""

Stack = tuple[Frame, ...]
"""The innermost frame comes first."""
Stacks = Mapping[Stack, float]


def entry(stack: Stack) -> str:
    """Where a goroutine or task began, which stays the same wherever it is waiting."""
    outermost = [frame for frame in stack if frame.function != "runtime.goexit"][-1:]
    return outermost[0].function if outermost else "an unknown function"


def by_entry(stacks: Stacks) -> dict[str, float]:
    counts: dict[str, float] = {}
    for stack, count in stacks.items():
        counts[entry(stack)] = counts.get(entry(stack), 0) + count
    return counts


def suspect_in(stack: Stack, ownership: Ownership) -> Frame:
    """The innermost of the frames that are nearest to the operator's own code."""
    return min(stack, key=ownership.distance, default=Frame("an unknown function"))


def grown(before: Stacks, after: Stacks) -> dict[Stack, float]:
    return {stack: after.get(stack, 0) - before.get(stack, 0) for stack in {*before, *after}}


def blame(growth: Stacks, unit: str, ownership: Ownership) -> Blame | None:
    """Names the frame that the most growth goes through, and shows the largest stacks."""
    suspects = {stack: suspect_in(stack, ownership) for stack in growth}
    frames: Counter[Frame] = Counter()
    for stack, amount in growth.items():
        frames[suspects[stack]] += round(amount)
    leaders = [(frame, amount) for frame, amount in frames.most_common(_STACKS_SHOWN) if amount > 0]
    if not leaders:
        return None
    evidence, largest = [], []
    for frame, amount in leaders:
        if amount >= leaders[0][1] / 10:
            stack = max((s for s in growth if suspects[s] == frame), key=growth.__getitem__)
            largest.append(stack)
            evidence.append(f"{quantity(amount, unit)} more at {frame}:\n{written(stack)}")
    culprit, stack = leaders[0][0], largest[0]
    library = ownership.library(culprit)
    called = stack if library or not stack else stack[: stack.index(culprit)]
    return Blame(
        str(culprit),
        evidence,
        incidental=ownership.distance(culprit) > 0,
        owner=("library" if library else "operator") if stack else None,
        library=library if stack else "",
        serves=[k for k, code in _SERVES.items() if any(code.match(f.function) for f in called)],
        names=[str(frame) for stack in largest for frame in stack],
    )


def written(stack: Stack) -> str:
    lines = [f"  {frame}" for frame in stack]
    if len(lines) > _FRAMES_SHOWN:
        lines[_FRAMES_SHOWN // 2 : -_FRAMES_SHOWN // 2] = ["  …"]
    return "\n".join(lines)
