"""The range of replicas that annotations give the cluster autoscaler."""

import re
from collections.abc import Mapping
from typing import NamedTuple, Self

from caulk.clusters.api import keys
from caulk.clusters.api.refusal import SpecRefusal
from caulk.clusters.core.checks import MOST_REPLICAS

_KEYS = keys.AUTOSCALER_MIN, keys.AUTOSCALER_MAX


def annotations_in(annotations: Mapping[str, str]) -> dict[str, str]:
    """Returns both annotations or none, since the autoscaler heeds neither alone."""
    found = {key: annotations[key] for key in _KEYS if key in annotations}
    return found if len(found) == len(_KEYS) else {}


class Range(NamedTuple):
    least: int
    most: int

    @classmethod
    def of(cls, annotations: Mapping[str, str], path: str = "metadata") -> Self | None:
        if not (given := annotations_in(annotations)):
            return None
        for key, value in given.items():
            if not re.fullmatch(r"\+?[0-9]{1,10}", value):
                why = f"{value[:80]!r} is not a number of replicas"
                raise SpecRefusal(f"{path}.annotations[{key}]", why)
        least, most = map(int, given.values())
        if least > (limit := min(most, MOST_REPLICAS)):
            where = f"{path}.annotations[{keys.AUTOSCALER_MIN}]"
            raise SpecRefusal(where, f"{least} is more than the maximum, {limit:,}")
        return cls(least, most)

    def nearest(self, replicas: int) -> int:
        return min(max(replicas, self.least), self.most)
