"""What is remembered of a release between passes, so that one at rest costs no request.

It holds no manifest and no values, and ends with the release's object.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from caulk.helm.errors import ReleaseError
from caulk.kube.kinds import Kind
from caulk.kube.wire import Key

Target: TypeAlias = tuple[Kind, Key]


class Revision(NamedTuple):
    """The revision in force."""

    number: int
    secret: Key
    version: str
    """The resource version of the revision's Secret."""
    labels: dict[str, str]
    notes: str
    digest: str


class FailedAttempt(NamedTuple):
    fingerprint: str
    times: int
    until: float
    error: ReleaseError
    """Only copies of this error are raised, since its traceback would keep a pass alive."""


@dataclass(slots=True)
class ReleaseState:
    revision: Revision | None = None
    seen: dict[Target, int] | None = None
    """The signature with which each object of `revision` was last found in order."""
    recorded: frozenset[Target] = frozenset()
    """Those objects that the annotation of `OutsideObjects` must list."""
    failure: FailedAttempt | None = None
    compared: float = -math.inf

    @property
    def children(self) -> Iterable[Target]:
        return self.seen or ()
