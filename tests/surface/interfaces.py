"""What dashboards, probes and users' files rely on, as lines."""

import asyncio
from collections import Counter
from unittest import mock

import msgspec

from caulk.fleet import metrics as fleet_metrics
from caulk.helm.operator import watches
from caulk.runtime.guards.findings import GUARDS
from caulk.runtime.serving import probes
from caulk.runtime.serving.debug import server as debug
from caulk.runtime.serving.metrics.families import families
from caulk.runtime.spec.settings import Address
from caulk.soak import kinds, scenario


def lines():
    yield from asyncio.run(_served())
    yield from (f"guard {name}" for name in sorted(GUARDS))
    yield from (f"soak phase {name}" for name in sorted(scenario.PHASES))
    yield from (f"soak finding {name}" for name in sorted(kinds.FIXES))
    yield from (f"soak scenario {key}" for key in _keys(scenario.Scenario))
    yield from (f"watches.yaml {key}" for key in _keys(watches._WrittenEntry))


async def _served():
    run = mock.MagicMock(server="https://localhost")
    served = [
        f"metric {each.name}{{{','.join(each.labels)}}}  {each.type}"
        for each in (*families(run, Counter()), *fleet_metrics.families([], {}))
    ]
    for module in (probes, debug):
        with mock.patch.object(module, "route") as route, mock.patch.object(module, "listen"):
            async with module.serve(run, Address("", 0)):
                served += [f"route {method} {path}" for method, path in route.call_args.args[0]]
    return sorted(served)


def _keys(struct):
    return sorted(_within(msgspec.inspect.type_info(struct)))


def _within(info):
    for field in getattr(info, "fields", ()):
        yield field.encode_name + "  required" * field.required
        yield from (f"{field.encode_name}.{key}" for key in _within(field.type))
    for inner in getattr(info, "types", ()) or filter(None, [getattr(info, "item_type", None)]):
        yield from _within(inner)
