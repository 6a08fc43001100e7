"""Metrics about single objects. A value is kept with its object, and so ends with it."""

import re
from collections.abc import Sequence
from typing import TypeAlias

from caulk.kube.errors import UsageError
from caulk.runtime.verbs.context import Context

Readings: TypeAlias = dict[tuple["Gauge", tuple[str, ...]], float]

OBJECT_LABELS = ("controller", "namespace", "name")
MOST_SERIES = 1000
"""For one object."""

_WORD = re.compile(r"(?!__)[a-zA-Z_][a-zA-Z0-9_]*")


class Gauge:
    """A number about each object. Made by `Operator.gauge`."""

    def __init__(self, name: str, description: str, labels: Sequence[str]) -> None:
        if isinstance(labels, str):
            raise UsageError("labels= takes a list: put brackets around it")
        for word in (name, *labels):
            if not _WORD.fullmatch(word):
                raise UsageError(
                    f"{word!r} cannot name a metric or label: use letters, digits and _"
                )
        if len({*labels, *OBJECT_LABELS}) != len(labels) + len(OBJECT_LABELS):
            raise UsageError(
                f"a gauge has the labels {', '.join(OBJECT_LABELS)}; add each other once"
            )
        self.name = name
        self._description = description
        self._labels = tuple(labels)

    def set(self, ctx: Context, value: float, /, **labels: str) -> None:
        """Sets it for the pass's object, until a pass succeeds, or sets others, without it."""
        if labels.keys() != {*self._labels}:
            raise UsageError(
                f"{self.name} takes the labels {list(self._labels)}, not {list(labels)}"
            )
        work = ctx._pass
        values = tuple(work.token.secrets.hide(str(labels[name])) for name in self._labels)
        if len(work.readings) >= MOST_SERIES and (self, values) not in work.readings:
            raise UsageError(f"one object can have at most {MOST_SERIES} series")
        work.readings[self, values] = float(value)
