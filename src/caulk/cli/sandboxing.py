"""For ``--sandbox``: starts a control plane, and points every client in the process at it."""

import shlex
from collections.abc import Awaitable, Callable, Sequence
from contextlib import ExitStack, closing
from typing import Any

import click

from caulk.runtime.api.operator import Operator
from caulk.runtime.manifests import definitions
from caulk.runtime.spec.settings import Settings
from caulk.sandbox.control_plane import ControlPlane
from caulk.sandbox.nodes.nodes import settle
from caulk.sandbox.redirect import Redirect
from caulk.testing.webhooks import LocalWebhooks


class Sandbox:
    """A control plane that lasts as long as `stack`.

    It starts only when it is needed, so that a mistake in the operator is reported first.
    """

    def __init__(self, stack: ExitStack, nodes: int) -> None:
        self._nodes = nodes
        self._stack = stack
        self._crds: Sequence[dict[str, Any]] = ()
        self._redirect = stack.enter_context(closing(Redirect(self._start)))
        stack.enter_context(self._redirect.applied(start_on_use=True))

    def prepare(
        self,
        app: Operator,
        crds: Sequence[dict[str, Any]],
        settings: dict[str, Any],
        *,
        hint: bool,
    ) -> LocalWebhooks:
        """Installs the operator's CRDs and `crds`, and points `settings` at the control plane."""
        self._crds = [*definitions(app), *crds]
        control_plane = self._redirect.start()
        control_plane.install(self._crds)
        webhooks = LocalWebhooks(app, control_plane, Settings(**settings))
        # The CRDs are installed again, now that they can name the conversion webhook's address.
        control_plane.install(webhooks.definitions)
        settings.update(webhooks.settings, kubeconfig=control_plane.kubeconfig)
        if hint:
            path = shlex.quote(str(control_plane.kubeconfig))
            click.echo(f"To look at it from another terminal: export KUBECONFIG={path}", err=True)
        return webhooks

    async def settle(self, quiet: Callable[[float], Awaitable[None]], timeout: float) -> None:
        """Waits until the operator is `quiet` and the workloads on the nodes have settled."""
        await settle(self._redirect.start().nodes, (), timeout, quiet)

    def _start(self) -> ControlPlane:
        click.echo("Starting etcd, kube-apiserver and kube-controller-manager", err=True)
        return self._stack.enter_context(ControlPlane(crds=self._crds, nodes=self._nodes))
