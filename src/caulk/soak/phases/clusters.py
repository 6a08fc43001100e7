"""Remote clusters come, fail their health checks and go. Each is the sandbox, by another proxy."""

import base64
import itertools
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from caulk.kube.codec import Json
from caulk.kube.kinds import SECRET
from caulk.sandbox.proxy import Proxy
from caulk.soak.rig import Rig
from caulk.soak.rounds import Work, measure
from caulk.soak.scenario import KUBECONFIG
from caulk.soak.signals.metrics import CLIENT_SERIES
from caulk.soak.signals.objects import OBJECTS, SIZES
from caulk.soak.signals.traffic import DISCOVERY, EVENTS, WRITES

_USUAL_KEYS = ("kubeconfig", "value", "config")
_WANTED_LABEL = re.compile(r"(?:^|,)([\w./-]+)(?:==?([\w.-]*))?(?=,|$)")
_CONNECTING = 10


class _Visit(NamedTuple):
    connected: bool
    watched: bool


async def clusters(rig: Rig) -> None:
    await rig.stand()
    given = rig.plan.scenario.cluster
    for objects in [given] if given else _guesses(rig):
        first = await _visit(rig, objects, watching=True, patience=_CONNECTING if given else 2)
        if first.connected:
            break
    else:
        if given:
            rig.journal.doubt("the operator did not connect to the scenario's remote cluster")
        rig.journal.unmeasured("clusters", "the operator connected to none; see `cluster`")
        return
    turns = itertools.count()

    async def visit() -> None:
        await _visit(
            rig, objects, watching=first.watched, outage=rig.pace.noisy and next(turns) % 4 == 0
        )

    # What it has put into a cluster is rightly left there when the cluster is taken away.
    ignored = (WRITES, EVENTS, DISCOVERY, OBJECTS, SIZES)
    await measure(
        rig,
        Work(round=visit, per="cluster", units=1, ignored=ignored, mild=(CLIENT_SERIES,), leeway=2),
    )


def _guesses(rig: Rig) -> Iterator[list[Json]]:
    """A kubeconfig Secret for each selection of Secrets that the operator watches."""
    for watch in rig.proxy.watches:
        wanted = _WANTED_LABEL.findall(watch.query.get("labelSelector", ""))
        if watch.resource == "secrets" and wanted:
            namespace = watch.namespace or rig.standing[0].obj["metadata"].get("namespace")
            labels = {key: value or "true" for key, value in wanted}
            data = dict.fromkeys(_USUAL_KEYS, KUBECONFIG)
            yield [SECRET("cluster", namespace=namespace, labels=labels, stringData=data)]


async def _visit(
    rig: Rig,
    objects: list[Json],
    *,
    watching: bool,
    patience: float = _CONNECTING,
    outage: bool = False,
) -> _Visit:
    """The proxy stays, to show what is still asked of it."""
    remote = await rig.cleanup.enter_async_context(Proxy(rig.proxy.control_plane))
    rig.traffic.remotes.append(remote)
    copies = _with_kubeconfig(rig.workload.copy(objects), remote.kubeconfig.read_text())
    made = await rig.workload.make(copies)
    connected = await rig.clock.until(lambda: remote in rig.traffic.called, patience)
    if connected and watching:
        await rig.clock.until(lambda: remote.watches, patience)
    await rig.workload.heard([each.obj for each in made])
    await rig.clock.settle()
    watched = bool(remote.watches)
    if outage:
        with rig.journal.fault("remote cluster down"), remote.reject(503, times=None):
            remote.cut_watches()
            await rig.workload.poke(rig.standing)
    for each in made:
        await rig.client.delete(each.obj)
    await rig.workload.until_gone(made)
    await rig.clock.until(lambda: not remote.watches, 0.3)
    await rig.clock.settle()
    return _Visit(connected, watched)


def _with_kubeconfig(value: Any, text: str) -> Any:
    match value:
        case {"kind": "Secret", "data": dict(data)} if KUBECONFIG in data.values():
            encoded = base64.b64encode(text.encode()).decode()
            return _with_kubeconfig(value | {"data": _with_kubeconfig(data, encoded)}, text)
        case dict():
            return {key: _with_kubeconfig(inner, text) for key, inner in value.items()}
        case list():
            return [_with_kubeconfig(each, text) for each in value]
    return text if value == KUBECONFIG else value
