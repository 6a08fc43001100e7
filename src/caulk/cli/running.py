"""What the commands that run an operator share: ``--sandbox``, ``--apply`` and ``--once``."""

import functools
import os
import signal
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

import click

from caulk.cli import applying
from caulk.cli.flags import Duration, operator_flags
from caulk.cli.nodes_flag import nodes_flag
from caulk.formats.manifests import read_manifests
from caulk.kube.client import Client
from caulk.kube.errors import Error
from caulk.kube.kinds import Kind
from caulk.kube.wire import Key
from caulk.runtime.api.operator import Operator
from caulk.runtime.process import launch
from caulk.runtime.process.inventory import InventoryItem, inventory
from caulk.runtime.spec.settings import Settings

if TYPE_CHECKING:
    from caulk.testing.webhooks import LocalWebhooks


_FLAGS = (
    click.option(
        "--sandbox", is_flag=True, help="On a private control plane, with the CRDs installed."
    ),
    nodes_flag,
    click.option(
        "--apply",
        "files",
        type=click.Path(readable=False),
        multiple=True,
        metavar="FILE",
        help="Apply these manifests first.",
    ),
    click.option("--once", is_flag=True, help="Stop when all is quiet, and print what was made."),
    click.option("--dry-run", is_flag=True, help="Print what one pass each would write, and stop."),
    click.option("--timeout", type=Duration(), default="5m", help="For --once and --dry-run. [5m]"),
)


@dataclass(frozen=True, slots=True)
class RunPlan:
    """Where an operator is to run, and until when."""

    sandbox: bool
    nodes: int
    files: Sequence[str]
    once: bool
    dry_run: bool
    timeout: float
    settings: dict[str, Any]

    @property
    def deployed(self) -> bool:
        """Whether the operator runs for real.

        One that is being tried out opens no port unless asked.
        """
        return not (self.sandbox or self.once or self.dry_run)

    def run(
        self, app: Operator | Callable[[], Operator], *, crds: Sequence[dict[str, Any]] = ()
    ) -> None:
        """Runs the operator. A sandbox also gets `crds`, which the operator does not define.

        Give a function for an operator that is yet to be imported, so that any client which it
        makes on import finds the sandbox.
        """
        if self.dry_run:
            from caulk.cli.dry_run import dry_run

            dry_run(app, self.settings, self.timeout)
            return
        manifests = [manifest for each in self.files for manifest in read_manifests(each)]
        applying.check(manifests)
        made: list[InventoryItem] = []
        states: dict[tuple[Kind, Key], str] = {}
        webhooks: LocalWebhooks | None = None

        async def prepare(client: Client) -> None:
            if webhooks:
                await webhooks.register(client)
            await applying.apply_all(client, manifests)

        async def until_quiet(running: launch.Launch) -> None:
            quiet = functools.partial(running.quiet, running.run.client)
            try:
                if sandbox and self.nodes:
                    await sandbox.settle(quiet, self.timeout)
                else:
                    await quiet(self.timeout)
            except TimeoutError as error:
                raise Error(str(error)) from None
            made.extend(inventory(running.run))
            if self.nodes:
                from caulk.sandbox.nodes.summary import summarize

                for child in (each for item in made for each in item.children):
                    states[child] = await summarize(running.run.client, *child)

        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with ExitStack() as stack:
            sandbox = None
            if self.sandbox:
                from caulk.cli.sandboxing import Sandbox

                sandbox = Sandbox(stack, self.nodes)
            operator = app if isinstance(app, Operator) else app()
            if sandbox:
                given = [*crds, *(m.object for m in manifests if m.object["kind"] == applying.CRD)]
                webhooks = sandbox.prepare(operator, given, self.settings, hint=not self.once)
            until = until_quiet if self.once else None
            launch.main(operator, Settings(**self.settings), prepare=prepare, until=until)
        if self.once:
            _print(made, states)
            if any(item.failed for item in made):
                raise SystemExit(1)


def run_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Adds `operator_flags` and those for trying an operator out, and passes them as `plan`."""

    @functools.wraps(command)
    def with_plan(**given: Any) -> None:
        plan = RunPlan(**{each.name: given.pop(each.name) for each in fields(RunPlan)})
        if plan.sandbox and plan.settings.keys() & {"kubeconfig", "context"}:
            raise click.UsageError(
                "--sandbox has a cluster of its own: drop --kubeconfig and --context"
            )
        if plan.nodes and not plan.sandbox:
            raise click.UsageError("only a sandbox can be given nodes: add --sandbox")
        if plan.dry_run and (plan.sandbox or plan.files):
            raise click.UsageError(
                "--dry-run looks at a cluster as it is, and writes nothing: "
                "drop --sandbox and --apply"
            )
        if plan.deployed:
            plan.settings.setdefault("health_probe_address", ":8081")
        Settings(**plan.settings)  # wrong input is refused before anything is started
        command(plan=plan, **given)

    decorated = operator_flags(with_plan)
    for flag in reversed(_FLAGS):
        decorated = flag(decorated)
    return decorated


def provide_helm(*, fetch: bool) -> None:
    """Puts the sandbox's Helm on ``PATH``, unless there is one."""
    import shutil

    if shutil.which("helm"):
        return
    from caulk.sandbox import programs

    if helm := programs.find("helm") if fetch else programs.cached("helm"):
        os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), str(helm.parent)])


def _print(made: Sequence[InventoryItem], states: Mapping[tuple[Kind, Key], str]) -> None:
    if not made:
        click.echo("There was nothing to reconcile.", err=True)
    for item in made:
        state = "failed" if item.failed else "waiting" if item.last_problem else "reconciled"
        trouble = f": {' '.join(item.last_problem.split())}" if item.last_problem else ""
        click.echo(f"{item.kind.kind} {item.key}  {state}{trouble}")
        for number, (kind, key) in enumerate(item.children, 1):
            branch = "└─" if number == len(item.children) else "├─"
            click.echo(f"{branch} {kind.kind} {key}  {states.get((kind, key), '')}".rstrip())
