"""Merges values, and prepares them for Helm's command line."""

import re
from collections.abc import Iterator
from typing import Any

from caulk.helm.errors import ReleaseRefused
from caulk.kube.codec import Json

MOST_INTEGERS = 10_000
_DEEPEST = 30
"""Helm's limit on the depth of a ``--set`` path."""


def over(weaker: Json, stronger: Json) -> Json:
    """Merges maps and replaces all else. A null is kept, since it tells Helm to drop a default."""
    both = (
        k for k, v in stronger.items() if isinstance(v, dict) and isinstance(weaker.get(k), dict)
    )
    return {**weaker, **stronger, **{key: over(weaker[key], stronger[key]) for key in both}}


class TwoReadings(dict[str, Any]):
    """Values with overrides that operator-sdk reads in another way, as ``--set-string`` does.

    The dict has them as they are written, and `parsed` as operator-sdk reads them.
    """

    def __init__(self, spec: Json, written: Json, parsed: Json) -> None:
        super().__init__(over(spec, written))
        self.parsed = over(spec, parsed)
        self._written, self._parsed = written, parsed

    def were_parsed_for(self, values: Json) -> bool:
        return over(values, self._parsed) == values != over(values, self._written)


def integers(values: Json) -> list[str]:
    """``path=number`` for each whole number.

    Helm reads every number in a file as a float, so that a template prints 10000000 as 1e+07 and
    cannot compare it with 1. Only ``--set`` gives an integer, as operator-sdk passes.
    """
    found = [f"{path}={leaf}" for path, leaf in _leaves(values, "", 0) if _is_int64(leaf)]
    if len(found) > MOST_INTEGERS:
        raise ReleaseRefused(
            f"the values hold {len(found):,} integers; the limit is {MOST_INTEGERS:,}"
        )
    return found


def _leaves(value: Any, path: str, depth: int) -> Iterator[tuple[str, Any]]:
    if depth > _DEEPEST:
        return
    if isinstance(value, dict):
        for key, each in value.items():
            # No path can name an empty key, or one that holds a NUL.
            if key and "\0" not in key:
                step = re.sub(r"\W", r"\\\g<0>", key)
                yield from _leaves(each, f"{path}.{step}" if path else step, depth + 1)
    elif isinstance(value, list):
        for index, each in enumerate(value):
            yield from _leaves(each, f"{path}[{index}]", depth + 1)
    else:
        yield path, value


def _is_int64(value: Any) -> bool:
    return type(value) is int and -(2**63) <= value < 2**63
