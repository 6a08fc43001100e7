"""A metric about single objects, as its author declares it."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from caulk.kube.errors import UsageError

OBJECT_LABELS = ("controller", "namespace", "name")

_WORD = re.compile(r"(?!__)[a-zA-Z_][a-zA-Z0-9_]*")


class GaugeSpec:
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
        self.description = description
        self.labels = tuple(labels)


class InfoSpec(NamedTuple):
    """A metric about the whole operator, which is always 1 and carries its facts in its labels."""

    name: str
    description: str
    labels: Callable[[], dict[str, str]]


GaugeValues: TypeAlias = dict[tuple[GaugeSpec, tuple[str, ...]], float]
"""The values of one object's series, by gauge and label values."""
