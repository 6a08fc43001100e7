"""Adds, breaks and removes remote clusters. Each is really the sandbox, behind another proxy."""

import base64
import itertools
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from caulk.kube.codec import Json
from caulk.kube.kinds import SECRET
from caulk.sandbox.proxy import Proxy
from caulk.soak.harness import Harness
from caulk.soak.rounds import Work, measure
from caulk.soak.scenario import KUBECONFIG
from caulk.soak.signals.metrics import CLIENT_SERIES
from caulk.soak.signals.objects import OBJECTS, SIZES
from caulk.soak.signals.traffic import DISCOVERY, EVENTS, WRITES

_USUAL_KEYS = ("kubeconfig", "value", "config")
_WANTED_LABEL = re.compile(r"(?:^|,)([\w./-]+)(?:==?([\w.-]*))?(?=,|$)")
_CONNECTING = 10


class _RemoteUse(NamedTuple):
    connected: bool
    watched: bool


async def clusters(harness: Harness) -> None:
    await harness.ensure_standing()
    given = harness.plan.scenario.cluster
    for objects in [given] if given else _guesses(harness):
        first = await _add_and_remove(
            harness, objects, watching=True, patience=_CONNECTING if given else 2
        )
        if first.connected:
            break
    else:
        if given:
            harness.journal.doubt("the operator did not connect to the scenario's remote cluster")
        harness.journal.unmeasured("clusters", "the operator connected to none; see `cluster`")
        return
    turns = itertools.count()

    async def one_round() -> None:
        await _add_and_remove(
            harness,
            objects,
            watching=first.watched,
            outage=harness.preset.noisy and next(turns) % 4 == 0,
        )

    # Objects are ignored, since an operator rightly leaves them in a cluster that is removed.
    ignored = (WRITES, EVENTS, DISCOVERY, OBJECTS, SIZES)
    await measure(
        harness,
        Work(
            round=one_round,
            per="cluster",
            units=1,
            ignored=ignored,
            mild=(CLIENT_SERIES,),
            leeway=2,
        ),
    )


def _guesses(harness: Harness) -> Iterator[list[Json]]:
    """Guesses how to add a cluster: a kubeconfig Secret for each label selector that is watched."""
    for watch in harness.proxy.watches:
        wanted = _WANTED_LABEL.findall(watch.query.get("labelSelector", ""))
        if watch.resource == "secrets" and wanted:
            namespace = watch.namespace or harness.standing[0].obj["metadata"].get("namespace")
            labels = {key: value or "true" for key, value in wanted}
            data = dict.fromkeys(_USUAL_KEYS, KUBECONFIG)
            yield [SECRET("cluster", namespace=namespace, labels=labels, stringData=data)]


async def _add_and_remove(
    harness: Harness,
    objects: list[Json],
    *,
    watching: bool,
    patience: float = _CONNECTING,
    outage: bool = False,
) -> _RemoteUse:
    """Adds a remote cluster and removes it. Its proxy stays open, to record any later requests."""
    remote = await harness.cleanup.enter_async_context(Proxy(harness.proxy.control_plane))
    harness.traffic.remotes.append(remote)
    copies = _with_kubeconfig(harness.workload.copy(objects), remote.kubeconfig.read_text())
    made = await harness.workload.make(copies)
    connected = await harness.waiter.until(lambda: remote in harness.traffic.called, patience)
    if connected and watching:
        await harness.waiter.until(lambda: remote.watches, patience)
    await harness.workload.until_seen([each.obj for each in made])
    await harness.waiter.settle()
    watched = bool(remote.watches)
    if outage:
        with (
            harness.journal.fault("remote cluster down"),
            harness.waiter.expecting_failures(len(harness.standing)),
            remote.reject(503, times=None),
        ):
            remote.cut_watches()
            await harness.workload.poke(harness.standing)
    for each in made:
        await harness.client.delete(each.obj)
    await harness.workload.until_gone(made)
    await harness.waiter.until(lambda: not remote.watches, 0.3)
    await harness.waiter.settle()
    return _RemoteUse(connected, watched)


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
