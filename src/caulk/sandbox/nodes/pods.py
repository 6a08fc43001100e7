"""The kubelet's control loop: it runs and removes the pods of every simulated node."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from caulk.kube.client import Client
from caulk.kube.codec import Json
from caulk.kube.wire import Key
from caulk.sandbox.loopback import HOST
from caulk.sandbox.nodes import addresses
from caulk.sandbox.nodes.containers import Timers
from caulk.sandbox.nodes.lifecycle import PodLifecycle, has_ended, is_waiting
from caulk.sandbox.nodes.node_objects import is_simulated
from caulk.sandbox.nodes.references import PodReferences
from caulk.sandbox.nodes.rules import Behaviour, PodRule, behaviour_of, containers_of
from caulk.sandbox.nodes.watching import (
    NODE,
    POD,
    Watched,
    WorkQueue,
    key_of,
    path_of,
    write_status,
)


@dataclass(slots=True)
class _PodState:
    uid: str
    timers: Timers
    address: str
    superseded: str | None = None
    """The version that the last write replaced, which the watch may not have passed yet."""
    written: Json | None = None


class Pods:
    def __init__(self, client: Client, references: PodReferences, rules: Sequence[PodRule]) -> None:
        self._client = client
        self._references = references
        self._rules = rules
        self._pods = Watched(client, POD, fields="spec.nodeName!=")
        self._nodes = Watched(client, NODE)
        self._queue = WorkQueue(self._sync)
        self._states: dict[Key, _PodState] = {}
        self._addresses = addresses.Addresses(addresses.PODS)
        self._blocked: set[Key] = set()
        self._served: dict[str, bool] = {}
        """Every simulated node that has been seen, and whether it is still there."""
        self._change = asyncio.Event()
        self._pods.listeners += [self._queue.add, self._announce]
        self._nodes.listeners.append(self._on_node)
        for watched in references.watched.values():
            watched.listeners.append(self._on_reference)

    async def run(self) -> None:
        await asyncio.gather(self._nodes.run(), self._pods.run(), self._queue.run())

    def follow(self, rules: Sequence[PodRule]) -> None:
        self._rules = rules
        for key in self._pods:
            self._queue.add(key)
        self._announce()

    def get(self, namespace: str, name: str) -> Json | None:
        """The pod as it was last seen or written."""
        key = Key(namespace, name)
        pod, state = self._pods.get(key), self._states.get(key)
        if pod and state and state.superseded == pod["metadata"]["resourceVersion"]:
            return state.written
        return pod

    def behaviour(self, pod: Json, container: str) -> Behaviour:
        spec = next(each for each in containers_of(pod) if each["name"] == container)
        return behaviour_of(self._rules, pod, spec)

    def port(self, pod: Json, port: int) -> int | None:
        """The port on this machine's loopback address to which a pod's port leads."""
        for rule in reversed(self._rules):
            if port in rule.ports and any(rule.covers(pod, each) for each in containers_of(pod)):
                return rule.ports[port]
        return None

    async def changed(self) -> None:
        """Returns at the next change of any pod, or of the rules."""
        await self._change.wait()

    async def pending(self, pod: Json, nodes: set[str]) -> str | None:
        """What is still to happen to a pod. It and the simulated `nodes` come from the server."""
        node, state = pod["spec"]["nodeName"], self._states.get(key_of(pod))
        if node not in nodes and node not in self._served:
            return None
        if node not in nodes or "deletionTimestamp" in pod["metadata"]:
            return None if has_ended(pod) and _is_released(pod) else "is being deleted"
        if has_ended(pod):
            return None
        if state is None or state.uid != pod["metadata"]["uid"]:
            return "is starting"
        missing, timers = await self._missing(pod), replace(state.timers)
        status = self._advance(pod, missing, timers, state.address)
        return timers.pending if status == pod["status"] else "is changing"

    async def _sync(self, key: Key) -> float | None:
        pod = self._pods.get(key)
        self._blocked.discard(key)
        if (state := self._states.get(key)) and not (pod and pod["metadata"]["uid"] == state.uid):
            self._addresses.release(self._states.pop(key).uid)
        if pod is None or (node := pod["spec"]["nodeName"]) not in self._served:
            return None
        state = self._states.get(key) or self._admit(key, pod)
        if state.superseded == pod["metadata"]["resourceVersion"]:
            return None
        state.written = None
        if not self._served[node] or "deletionTimestamp" in pod["metadata"]:
            await self._remove(pod, state, node_lost=not self._served[node])
            return None
        if has_ended(pod):
            return None
        self._blocked.add(key)  # What it lacks may arrive while the server is being asked.
        if not (missing := await self._missing(pod)):
            self._blocked.discard(key)
        status = self._advance(pod, missing, state.timers, state.address)
        if status != pod["status"]:
            await self._write(pod, state, status)
        return state.timers.due

    def _admit(self, key: Key, pod: Json) -> _PodState:
        uid, present = pod["metadata"]["uid"], pod["status"].get("podIP")
        address = self._addresses.take(uid, HOST if pod["spec"].get("hostNetwork") else present)
        # A pod has a start time already if the kubelet has been restarted.
        started = pod["status"].get("startTime")
        age = time.time() - datetime.fromisoformat(started).timestamp() if started else 0
        state = self._states[key] = _PodState(uid, Timers(time.monotonic() - age), address)
        return state

    async def _missing(self, pod: Json) -> dict[str, str]:
        return await self._references.missing(pod) if is_waiting(pod) else {}

    def _advance(self, pod: Json, missing: dict[str, str], timers: Timers, address: str) -> Json:
        timers.set(time.monotonic())
        return PodLifecycle(pod).advance(self._rules, missing, timers, address)

    async def _remove(self, pod: Json, state: _PodState, *, node_lost: bool) -> None:
        # A last status is written only for a pod that will stay long enough for it to be read.
        if pod["metadata"].get("finalizers") and not has_ended(pod):
            lifecycle = PodLifecycle(pod)
            await self._write(pod, state, lifecycle.lose_node() if node_lost else lifecycle.stop())
        elif not _is_released(pod):
            options = {"gracePeriodSeconds": 0, "preconditions": {"uid": state.uid}}
            await self._client.request("DELETE", path_of(POD, key_of(pod)), options)

    async def _write(self, pod: Json, state: _PodState, status: Json) -> None:
        written = await write_status(self._client, POD, pod, status)
        if written["metadata"]["resourceVersion"] != pod["metadata"]["resourceVersion"]:
            state.superseded, state.written = pod["metadata"]["resourceVersion"], written

    def _on_node(self, key: Key) -> None:
        node, before = self._nodes.get(key), self._served.get(key.name)
        if node and not is_simulated(node):
            self._served.pop(key.name, None)
        elif node or before:
            self._served[key.name] = node is not None
        if self._served.get(key.name) != before:
            for each, pod in self._pods.items():
                if pod["spec"]["nodeName"] == key.name:
                    self._queue.add(each)

    def _on_reference(self, key: Key) -> None:
        for each in self._blocked:
            if each.namespace == key.namespace:
                self._queue.add(each)

    def _announce(self, _: Key | None = None) -> None:
        self._change.set()
        self._change = asyncio.Event()


def _is_released(pod: Json) -> bool:
    """Whether only its finalizers keep a deleted pod."""
    return bool(pod["metadata"].get("deletionGracePeriodSeconds") == 0)
