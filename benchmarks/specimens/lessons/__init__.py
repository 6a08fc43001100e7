"""Small operators of our own, each of which behaves as a real one did that misled the soak tester.

Every module of this package has a list `LESSONS`, and the benchmark `soak-lessons` runs them all.
"""

import importlib
import pkgutil
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple


class Lesson(NamedTuple):
    name: str
    arguments: Sequence[str]
    """What follows `caulk soak` on the command line."""
    verdict: str
    shown: Callable[[dict[str, Any]], bool]
    """Whether a JSON report shows what it must, besides the verdict."""


def every_lesson() -> list[Lesson]:
    modules = (f"{__name__}.{each.name}" for each in pkgutil.iter_modules(__path__))
    return [lesson for name in modules for lesson in importlib.import_module(name).LESSONS]
