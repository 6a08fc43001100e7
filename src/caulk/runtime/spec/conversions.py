"""The way from each version of a kind to every other, through the declared conversions."""

from collections import deque
from collections.abc import Sequence
from typing import TypeAlias

from caulk.kube.errors import UsageError
from caulk.kube.kinds import Kind, kind_of
from caulk.runtime.spec.operator import OperatorSpec
from caulk.runtime.spec.webhooks import Converter

Route: TypeAlias = tuple[Converter, ...]
Routes: TypeAlias = dict[Kind, dict[Kind, Route]]
"""By source, then by target."""


def routes(operator: OperatorSpec) -> Routes:
    """Raises `UsageError` if one is missing: the server may ask for any of them."""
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
    """Breadth first, so that each route is a shortest one."""
    found: dict[Kind, Route] = {source: ()}
    frontier = deque([source])
    while frontier:
        here = frontier.popleft()
        for step in converters:
            if step.source == here and step.target not in found:
                found[step.target] = (*found[here], step)
                frontier.append(step.target)
    return found
