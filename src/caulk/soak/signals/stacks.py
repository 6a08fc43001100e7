"""Call stacks of Go and Python, and which frame of one to blame."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from caulk.soak.report.model import quantity
from caulk.soak.signals.source import Blame

_FRAMES_SHOWN = 16
_STACKS_SHOWN = 3
_GO_STANDARD = re.compile(  # a module of the operator's need not have a dot in its name either
    r"(?!main\.)[^/]*$|(archive|compress|container|crypto|database|encoding|hash|internal|io|log"
    r"|math|mime|net|os|path|regexp|runtime|sync|text|unicode|vendor)/"
)
_GO_LIBRARY = re.compile(
    r"k8s\.io/(?!kubernetes/)|sigs\.k8s\.io/(controller-runtime|json|yaml|structured)|golang\.org/"
    r"|google\.golang\.org/|go\.uber\.org/|github\.com/(prometheus|go-logr|json-iterator|gogo)/"
)
_GO_PLUMBING = re.compile(r"(runtime|sync|net|bufio|io|crypto/tls)\.|internal/")
_GENERATED = re.compile(r"/zz_generated|\.pb\.go$")
_PYTHON_STANDARD = re.compile(r"^<|/lib/python[\d.]+t?/(?!(site|dist)-packages/)")
_PYTHON_LIBRARY = re.compile(r"/(site|dist)-packages/")
_BOUNDED = re.compile(r"k8s\.io/client-go/tools/(record|events)\.|k8s\.io/utils/lru\.")
_FILLING = "None is needed: client-go's event caches stop growing at 4,096 entries."


class Frame(NamedTuple):
    function: str
    file: str = ""
    line: int = 0

    def __str__(self) -> str:
        if not self.file:
            return self.function
        place = f"{'/'.join(self.file.split('/')[-2:])}:{self.line}"
        return f"{self.function} ({place})" if self.function else place

    @property
    def distance(self) -> int:
        """Ranks a frame: 0 is the operator's code, 1 a library, 2 the standard one, 3 Go's I/O."""
        if _GO_PLUMBING.match(self.function) and self.file.endswith((".go", ".s")):
            return 3
        if self.file.endswith((".go", ".s")) or not self.file:
            standard, library = _GO_STANDARD.match(self.function), _GO_LIBRARY.match(self.function)
            library = library or _GENERATED.search(self.file)
        else:
            standard, library = (
                _PYTHON_STANDARD.search(self.file),
                _PYTHON_LIBRARY.search(self.file),
            )
        return 2 if standard else 1 if library else 0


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


def suspect_in(stack: Stack) -> Frame:
    """The innermost of the frames that are nearest to the operator's own code."""
    return min(stack, key=lambda frame: frame.distance, default=Frame("an unknown function"))


def grown(before: Stacks, after: Stacks) -> dict[Stack, float]:
    return {stack: after.get(stack, 0) - before.get(stack, 0) for stack in {*before, *after}}


def blame(growth: Stacks, unit: str) -> Blame | None:
    """Names the frame that the most growth goes through, and shows the largest stacks."""
    frames: Counter[Frame] = Counter()
    for stack, amount in growth.items():
        frames[suspect_in(stack)] += round(amount)
    leaders = [(frame, amount) for frame, amount in frames.most_common(_STACKS_SHOWN) if amount > 0]
    if not leaders:
        return None
    evidence, largest = [], []
    for frame, amount in leaders:
        if amount >= leaders[0][1] / 10:
            stack = max((s for s in growth if suspect_in(s) == frame), key=growth.__getitem__)
            largest.append(stack)
            evidence.append(f"{quantity(amount, unit)} more at {frame}:\n{written(stack)}")
    return Blame(
        str(leaders[0][0]),
        evidence,
        incidental=leaders[0][0].distance > 0,
        excuse=_FILLING if any(_BOUNDED.match(frame.function) for frame in largest[0]) else "",
    )


def written(stack: Stack) -> str:
    lines = [f"  {frame}" for frame in stack]
    if len(lines) > _FRAMES_SHOWN:
        lines[_FRAMES_SHOWN // 2 : -_FRAMES_SHOWN // 2] = ["  …"]
    return "\n".join(lines)
