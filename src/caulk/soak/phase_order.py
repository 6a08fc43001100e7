"""The one list of a run's phases. Those with the least going on come first, to isolate a cause."""

import importlib
from collections.abc import Awaitable, Callable
from typing import Any

_MODULES = {
    "rest": "steady",
    "repeat": "steady",
    "flap": "steady",
    "failing": "steady",
    "churn": "churn",
    "clusters": "clusters",
    "crds": "crds",
    "unrelated": "unrelated",
    "namespace": "churn",
    "faults": "faults",
    "restart": "faults",
    "writes": "writes",
}
"""Each phase is the function of its own name in this module of `caulk.soak.phases`."""
PHASES = tuple(_MODULES)
KILLING = ("restart", "writes")
"""The phases that kill the operator. They come last, since the others measure one process."""


def phase_function(name: str) -> Callable[[Any], Awaitable[None]]:
    """Imports a phase only to run it, because the scenario that phases read needs their names."""
    module = importlib.import_module(f"caulk.soak.phases.{_MODULES[name]}")
    function: Callable[[Any], Awaitable[None]] = getattr(module, name)
    return function
