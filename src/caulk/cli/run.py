"""`caulk run`"""

import shlex
import signal
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from caulk.cli import applying
from caulk.cli.flags import Duration, GoCommand, operator_flags
from caulk.cli.loading import load_operator
from caulk.formats.manifests import Manifest, read_manifests
from caulk.kube.client import Client
from caulk.kube.errors import Error, UnknownKind
from caulk.runtime import launch
from caulk.runtime.inventory import Item, inventory
from caulk.runtime.operator import Operator
from caulk.runtime.settings import Settings

if TYPE_CHECKING:
    from caulk.testing.webhooks import LocalWebhooks


@click.command("run", cls=GoCommand)
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--sandbox", is_flag=True, help="On a private control plane, with the CRDs installed."
)
@click.option(
    "--apply", "files", multiple=True, metavar="FILE", help="Apply these manifests first."
)
@click.option("--once", is_flag=True, help="Stop when all is quiet, and print what was made.")
@click.option("--timeout", type=Duration(), default="5m", help="For --once. [5m]")
@operator_flags
def command(
    file: Path,
    sandbox: bool,
    files: Sequence[str],
    once: bool,
    timeout: float,
    settings: dict[str, Any],
) -> None:
    """Run the operator called `app` in FILE."""
    if sandbox and settings.keys() & {"kubeconfig", "context"}:
        raise click.UsageError(
            "--sandbox has a cluster of its own: drop --kubeconfig and --context"
        )
    if not (sandbox or once):
        settings.setdefault("health_probe_address", ":8081")
    Settings(**settings)  # wrong input is refused before anything is started
    app = load_operator(file)
    manifests = [manifest for each in files for manifest in read_manifests(each)]
    applying.check(manifests)
    made: list[Item] = []
    webhooks: LocalWebhooks | None = None

    async def prepare(client: Client) -> None:
        if webhooks:
            await webhooks.register(client)
        await applying.apply_all(client, manifests)

    async def until_quiet(running: launch.Launch) -> None:
        try:
            await running.quiet(running.run.client, timeout)
        except TimeoutError as error:
            raise Error(str(error)) from None
        made.extend(inventory(running.run))

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as stack:
        if sandbox:
            webhooks = _start_sandbox(stack, app, manifests, settings, hint=not once)
        try:
            until = until_quiet if once else None
            launch.main(app, Settings(**settings), prepare=prepare, until=until)
        except UnknownKind as error:
            if not any(each.defines and str(each.kind) in str(error) for each in app.controllers):
                raise
            fix = f"caulk manifests {shlex.quote(str(file))} --only crds | kubectl apply -f -"
            raise UnknownKind(f"{error}, with\n  {fix}") from None
    if once:
        _print(made)
        if any(item.failed for item in made):
            raise SystemExit(1)


def _start_sandbox(
    stack: ExitStack,
    app: Operator,
    manifests: Sequence[Manifest],
    settings: dict[str, Any],
    *,
    hint: bool,
) -> "LocalWebhooks":
    """Starts a control plane, and points `settings` at it."""
    from caulk.runtime.manifests import definitions
    from caulk.sandbox.control_plane import ControlPlane
    from caulk.testing.webhooks import LocalWebhooks

    given = [each.object for each in manifests if each.object["kind"] == applying.CRD]
    crds = [*definitions(app), *given]
    click.echo("Starting etcd, kube-apiserver and kube-controller-manager", err=True)
    control_plane = stack.enter_context(ControlPlane(crds=crds))
    webhooks = LocalWebhooks(app, control_plane, Settings(**settings))
    control_plane.install(webhooks.definitions)  # now that they can say where to convert
    settings.update(webhooks.settings, kubeconfig=control_plane.kubeconfig)
    if hint:
        path = shlex.quote(str(control_plane.kubeconfig))
        click.echo(f"To look at it from another terminal: export KUBECONFIG={path}", err=True)
    return webhooks


def _print(made: Sequence[Item]) -> None:
    if not made:
        click.echo("There was nothing to reconcile.", err=True)
    for item in made:
        state = "failed" if item.failed else "waiting" if item.trouble else "reconciled"
        trouble = f": {' '.join(item.trouble.split())}" if item.trouble else ""
        click.echo(f"{item.kind.kind} {item.key}  {state}{trouble}")
        for number, (kind, key) in enumerate(item.children, 1):
            click.echo(f"{'└─' if number == len(item.children) else '├─'} {kind.kind} {key}")
