"""The public face of a control plane's nodes."""

import asyncio
import itertools
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Self

import msgspec

from caulk.kube.codec import Json
from caulk.kube.errors import NotFound, UsageError
from caulk.kube.selectors import Labels
from caulk.sandbox.errors import SandboxError
from caulk.sandbox.loopback import LoopbackServer
from caulk.sandbox.nodes import node_objects, services, storage
from caulk.sandbox.nodes.command import Command
from caulk.sandbox.nodes.rules import MOST_RULES, PodRule
from caulk.sandbox.nodes.settling.waiting import Settling, Survey

if TYPE_CHECKING:
    from caulk.sandbox.nodes.process import KubeletProcess

MOST_NODES = 1000

_NODES = "/api/v1/nodes"
_TIMEOUT = 60
_KEPT_METADATA = ("name", "labels", "annotations")


class Simulation:
    """A rule in force. Leaving a `with` block removes it."""

    def __init__(self, remove: Callable[[], None]) -> None:
        self._remove = remove

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.remove()

    def remove(self) -> None:
        """Pods go on as if the rule had never been, but those that have ended stay so."""
        self._remove()


class Nodes:
    """Simulated nodes, and the rules by which pods behave on them."""

    def __init__(
        self, api: LoopbackServer, kubelet: "KubeletProcess", count: int, busy: Callable[[], bool]
    ) -> None:
        self._api = api
        self._kubelet = kubelet
        self._settling = Settling(self._survey, busy)
        self._version = api.call("GET", "/version")["gitVersion"]
        webhook = services.endpoints_webhook(
            kubelet.url("endpoints"), kubelet.authority.certificate
        )
        api.call(
            "POST", "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations", webhook
        )
        api.call("POST", "/apis/storage.k8s.io/v1/storageclasses", storage.DEFAULT_CLASS)
        for number in range(1, count + 1):
            api.call("POST", _NODES, self._node(f"node-{number}"))

    @property
    def names(self) -> list[str]:
        """The simulated nodes that exist now."""
        return sorted(_simulated(self._api), key=lambda name: (len(name), name))

    @property
    def commands(self) -> list[Command]:
        """The commands that clients have run in pods with exec, oldest first."""
        return msgspec.convert(self._kubelet.ask("commands"), list[Command])

    def simulate(
        self,
        *,
        labels: Labels = None,
        namespace: str | None = None,
        name: str | None = None,
        image: str | None = None,
        container: str | None = None,
        start_after: float | str | None = None,
        run_for: float | str | None = None,
        ready: bool | None = None,
        crash: bool | None = None,
        pull_error: bool | None = None,
        exit_code: int | None = None,
        logs: str | None = None,
        exec: Mapping[str, str | Mapping[str, Any]] | None = None,
        ports: Mapping[int, int] | None = None,
    ) -> Simulation:
        """Says how containers behave, in present and future pods.

        The first five arguments choose the containers. A later rule overrides an earlier one in
        what it says.
        """
        given = {k: v for k, v in locals().items() if k != "self" and v is not None}
        try:
            rule = msgspec.convert(given, PodRule)
        except msgspec.ValidationError as error:
            raise UsageError(f"simulate: {str(error).replace('`$.', '`')}") from None
        return add_rule(self, rule)

    def add(self) -> str:
        """Adds a node under the first free name, which is returned."""
        taken = {node["metadata"]["name"] for node in self._api.call("GET", _NODES)["items"]}
        if len(taken) >= MOST_NODES:
            raise UsageError(f"a sandbox has at most {MOST_NODES} nodes")
        name = next(f"node-{n}" for n in itertools.count(1) if f"node-{n}" not in taken)
        self._api.call("POST", _NODES, self._node(name))
        return name

    def remove(self, name: str) -> None:
        """Takes a node away, and returns when its pods have gone or only finalizers keep them."""
        if name not in (names := self.names):
            raise UsageError(f"there is no node {name!r}, only {', '.join(names) or 'none'}")
        self._api.call("DELETE", f"{_NODES}/{name}")
        deadline = time.monotonic() + _TIMEOUT
        while any(
            pod["metadata"].get("deletionGracePeriodSeconds") != 0
            for pod in self._api.call("GET", f"/api/v1/pods?fieldSelector=spec.nodeName={name}")[
                "items"
            ]
        ):
            if time.monotonic() > deadline:
                raise SandboxError(f"the pods of {name} are still there after {_TIMEOUT} s")
            time.sleep(0.02)

    async def settled(self, *, namespaces: Sequence[str] = (), timeout: float = 30) -> None:
        """Waits until workloads have gone as far as they can, in these namespaces or in all.

        That may be short of ready: a pod that crashes or cannot be scheduled has settled too.
        """
        __tracebackhide__ = True
        if isinstance(namespaces, str):
            raise UsageError(f"namespaces= takes a list: [{namespaces!r}]")
        await self._settling.wait(namespaces, timeout)

    async def _survey(self, namespaces: Sequence[str]) -> Survey:
        return Survey(*await asyncio.to_thread(self._kubelet.ask, "survey", list(namespaces)))

    def _node(self, name: str) -> Json:
        index = int(name.removeprefix("node-")) - 1
        return node_objects.node(name, index, self._version, self._kubelet.config.port)


async def settle(
    nodes: Nodes,
    namespaces: Sequence[str],
    timeout: float,
    quiet: Callable[[float], Awaitable[None]] | None = None,
) -> None:
    """As `Nodes.settled`, and until an operator is `quiet` at the same time."""
    await nodes._settling.wait(namespaces, timeout, quiet)  # noqa: SLF001


def add_rule(nodes: Nodes, rule: PodRule) -> Simulation:
    kubelet = nodes._kubelet  # noqa: SLF001
    if len(kubelet.config.rules) >= MOST_RULES:
        raise UsageError(f"there can be at most {MOST_RULES} rules for pods: remove some")
    kubelet.follow([*kubelet.config.rules, rule])
    return Simulation(lambda: kubelet.follow([r for r in kubelet.config.rules if r is not rule]))


def checkpoint(nodes: Nodes) -> Callable[[], None]:
    """Returns a function that puts the rules and the nodes back as they are now."""
    api, kubelet = nodes._api, nodes._kubelet  # noqa: SLF001
    rules, before = kubelet.config.rules, _simulated(api)

    def restore() -> None:
        if kubelet.config.rules != rules:
            kubelet.follow(rules)
        kubelet.ask("forget-commands")
        now = _simulated(api)
        for name in now.keys() - before.keys():
            nodes.remove(name)
        for name, node in before.items():
            if now.get(name) != node:
                metadata = {k: v for k, v in node["metadata"].items() if k in _KEPT_METADATA}
                restored = node | {"metadata": metadata}
                with suppress(NotFound):
                    api.call("PUT", f"{_NODES}/{name}", restored)
                    api.call("PUT", f"{_NODES}/{name}/status", restored)
                    continue
                api.call("POST", _NODES, restored)

    return restore


def _simulated(api: LoopbackServer) -> dict[str, Json]:
    found = filter(node_objects.is_simulated, api.call("GET", _NODES)["items"])
    return {node["metadata"]["name"]: node for node in found}
