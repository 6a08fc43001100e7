"""An operator under test: run as it would be in production, and searched for leaks afterwards."""

import asyncio
import functools
import gc
import logging
import weakref
from contextlib import AsyncExitStack, suppress
from typing import Any

from caulk.kube.authorization import attributes
from caulk.kube.client import Client, api_of
from caulk.kube.codec import Json
from caulk.kube.errors import ApiError, UnknownKind
from caulk.runtime import manifests
from caulk.runtime.api.operator import Operator
from caulk.runtime.process.launch import Launch
from caulk.runtime.spec.faces import unwrap
from caulk.runtime.spec.operator import operator_spec
from caulk.runtime.spec.settings import Settings
from caulk.sandbox.control_plane import ControlPlane, nodes_of
from caulk.sandbox.nodes.nodes import Nodes, settle
from caulk.sandbox.proxy import Proxy
from caulk.testing.unseen import Unseen
from caulk.testing.waiting import eventually
from caulk.testing.webhooks import LocalWebhooks

_RELEASE_PAUSES = (0, 0.1, 0.5, 2)
"""Pauses in which the loop and its threads can release work that has just ended."""


class Running:
    """An operator that `Operate` has started."""

    def __init__(
        self, app: Operator, settings: Settings, admin: Client, nodes: Nodes | None = None
    ) -> None:
        self.app = app
        self.settings = settings
        self._admin = admin
        self._nodes = nodes
        self._stack = AsyncExitStack()
        self._launch: Launch | None = None
        self._leaks: list[str] = []
        self._inner = Unseen()

    @property
    def addresses(self) -> dict[str, str]:
        """``host:port`` of each of its servers: "health", "metrics", "debug" and "webhook"."""
        listening = self._launch.run.addresses if self._launch else {}
        return {
            name: f"[{host}]:{port}" if ":" in host else f"{host or '127.0.0.1'}:{port}"
            for name, (host, port) in listening.items()
        }

    async def start(self) -> None:
        """Starts it again after `stop`, remembering nothing, as a new process would."""
        async with AsyncExitStack() as stack:
            launch = Launch(self.app, self.settings)
            self._inner.listen_to(launch.run.mistakes)
            await stack.enter_async_context(launch)
            await launch.synced()
            self._launch, self._stack = launch, stack.pop_all()

    async def stop(self) -> None:
        """Stops it gracefully, and raises the error that ended it, if one did."""
        if self._launch is None:
            return
        findings = self._launch.run.guards.findings
        held = self._launch.run.weak_references()
        self._launch = None
        try:
            await self._stack.aclose()
        finally:
            self._leaks += [finding.message for finding in findings.found.values()]
        for pause in _RELEASE_PAUSES:
            await asyncio.sleep(pause)
            if not (kept := _still_held(held)):
                break
        self._leaks += kept

    async def quiet(self, *, timeout: float = 30) -> None:
        """Waits until it has seen the cluster as it is, and has nothing left to do.

        With nodes, the workloads in the namespaces that it watches must have settled too.
        """
        __tracebackhide__ = True
        quiet = functools.partial(unwrap(self.app).running.quiet, self._admin)
        if self._nodes:
            await settle(self._nodes, self.settings.namespaces, timeout, quiet)
        else:
            await quiet(timeout)

    def errors(self) -> list[str]:
        """Returns the unexpected exceptions of passes and daemons since the last call, each once.

        Those that a test never asks for become a warning.
        """
        return self._inner.take_errors()

    async def leaks(self) -> list[str]:
        """Stops it and returns what it leaked, which then does not fail the test."""
        await self.stop()
        leaks, self._leaks = self._leaks, []
        return leaks


def _still_held(held: dict[str, list[weakref.ref[Any]]]) -> list[str]:
    # pytest keeps every log record, and a record's exception keeps the pass that raised it.
    for handler in logging.getLogger().handlers:
        for record in getattr(handler, "records", ()):
            if record.exc_info:
                record.exc_text = logging.Formatter().formatException(record.exc_info)
                record.exc_info = None
    gc.collect()
    return [
        f"{what} is still in memory after the operator stopped: keep nothing from a pass for later"
        for what, references in held.items()
        if any(reference() is not None for reference in references)
    ]


class Operate:
    """The ``operate`` fixture."""

    def __init__(self, control_plane: ControlPlane, proxy: Proxy, admin: Client) -> None:
        self._inner = StartedOperators(control_plane, proxy, admin)

    async def __call__(self, app: Operator, *, admin: bool = False, **settings: Any) -> Running:
        """Installs the operator's CRDs and webhooks, starts it, and waits for its caches to fill.

        It reaches the cluster through the ``proxy``, and has only the permissions that ``caulk
        manifests`` would give it, unless it is `admin`. `settings` are fields of `Settings`; by
        default it watches the test's namespace alone, and ``namespaces=[]`` means all.
        """
        return await self._inner.start(app, admin, settings)


class StartedOperators:
    """The operators that one test has started, and what was installed for them."""

    def __init__(self, control_plane: ControlPlane, proxy: Proxy, admin: Client) -> None:
        self._control_plane = control_plane
        self._proxy = proxy
        self._admin = admin
        self._started: list[Running] = []
        self.unseen: list[Unseen] = []
        self._granted: list[Json] = []
        self._webhooks: list[LocalWebhooks] = []

    async def start(self, app: Operator, admin: bool, settings: dict[str, Any]) -> Running:
        namespace = self._admin.namespace
        settings.setdefault("namespaces", [namespace])
        settings.setdefault("leader_election_namespace", namespace)
        settings.setdefault("shutdown_grace", 5)
        webhooks = LocalWebhooks(app, self._control_plane, Settings(**settings))
        self._webhooks.append(webhooks)
        settings.update(webhooks.settings)
        if webhooks.definitions:
            await asyncio.to_thread(self._control_plane.install, webhooks.definitions)
        if admin:
            settings.setdefault("kubeconfig", self._proxy.kubeconfig)
        else:
            await self._grant(app, Settings(**settings))
            kubeconfig = await asyncio.to_thread(self._proxy.kubeconfig_for, app.name, namespace)
            settings.setdefault("kubeconfig", kubeconfig)
        await webhooks.register(self._admin)
        running = Running(app, Settings(**settings), self._admin, nodes_of(self._control_plane))
        self._started.append(running)
        self.unseen.append(unwrap(running))
        await running.start()
        return running

    async def finish(self) -> list[str]:
        """Stops every operator, removes what would disturb later tests, and returns the leaks."""
        started, self._started, leaks = self._started, [], []

        async def stop(running: Running) -> None:
            leaks.extend(await running.leaks())

        async with AsyncExitStack() as stack:
            stack.push_async_callback(self._clear, [running.app for running in started])
            while self._webhooks:
                stack.push_async_callback(self._webhooks.pop().remove, self._admin)
            for running in started:
                stack.push_async_callback(stop, running)
        return leaks

    async def _grant(self, app: Operator, settings: Settings) -> None:
        objects = manifests.rbac(app, settings, app.name, self._admin.namespace)
        self._granted += [await self._admin.apply(obj) for obj in objects]
        user = f"system:serviceaccount:{self._admin.namespace}:{app.name}"
        for role in (obj for obj in objects if obj.get("rules")):
            rule = role["rules"][-1]
            question = attributes(
                rule["apiGroups"][0],
                rule["resources"][0],
                role["metadata"].get("namespace", ""),
                rule["verbs"][0],
            )
            await eventually(lambda question=question: self._may(user, question))  # type: ignore[misc]

    async def _may(self, user: str, attributes: Json) -> bool:
        review = {"spec": {"user": user, "resourceAttributes": attributes}}
        path = "/apis/authorization.k8s.io/v1/subjectaccessreviews"
        return bool((await self._admin.request("POST", path, review))["status"]["allowed"])

    async def _clear(self, apps: list[Operator]) -> None:
        """Deletes the operators' objects and cluster-wide roles, since a later test may see them.

        Finalizers are removed first, because no operator is left to release them.
        """
        for controller in (
            controller for app in apps for controller in operator_spec(app).controllers
        ):
            with suppress(ApiError, UnknownKind):
                endpoint = await api_of(self._admin).endpoint(controller.kind)
                if not (endpoint.namespaced or controller.defines_kind):
                    # Cluster-scoped built-in kinds, such as Nodes, are not the test's own.
                    continue
                everywhere = "*" if controller.defines_kind else None
                for obj in await self._admin.list(controller.kind, namespace=everywhere):
                    with suppress(ApiError):
                        if obj["metadata"].get("finalizers"):
                            await self._admin.patch(obj, {"metadata": {"finalizers": None}})
                        await self._admin.delete(obj)
        while self._granted:
            if "namespace" not in (obj := self._granted.pop())["metadata"]:
                await self._admin.delete(obj)
