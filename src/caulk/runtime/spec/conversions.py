"""The chain of declared conversions that leads from each version of a kind to every other."""

from collections import deque
from collections.abc import Sequence
from typing import TypeAlias

from caulk.kube.errors import UsageError
from caulk.kube.kinds import Kind, kind_of
from caulk.runtime.spec.operator import OperatorSpec
from caulk.runtime.spec.webhooks import Converter

Route: TypeAlias = tuple[Converter, ...]
Routes: TypeAlias = dict[Kind, dict[Kind, Route]]
"""The routes by source version, and then by target version."""


def routes(operator: OperatorSpec) -> Routes:
    """Finds every route. A missing one raises `UsageError`, since the server may ask for any."""
    converters = [each for each in operator.webhooks if isinstance(each, Converter)]
    converted = {(each.source.group, each.source.kind) for each in converters}
    defined = dict.fromkeys(map(kind_of, operator.defined))
    found = {k: _reachable(k, converters) for k in defined if (k.group, k.kind) in converted}
    for source, reachable in found.items():
        for target in found.keys() - reachable.keys():
            if (source.group, source.kind) == (target.group, target.kind):
                raise UsageError(
                    f"nothing converts {source} to {target.version}, directly or through other "
                    "versions: add an @app.convert function"
                )
    return found


def _reachable(source: Kind, converters: Sequence[Converter]) -> dict[Kind, Route]:
    """Searches breadth first, so that each route is as short as possible."""
    found: dict[Kind, Route] = {source: ()}
    frontier = deque([source])
    while frontier:
        here = frontier.popleft()
        for step in converters:
            if step.source == here and step.target not in found:
                found[step.target] = (*found[here], step)
                frontier.append(step.target)
    return found
