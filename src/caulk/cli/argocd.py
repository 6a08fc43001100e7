"""`caulk argocd run` and `caulk argocd manifests`"""

import click

from caulk.argocd.app import build
from caulk.cli.flags import Duration, GoCommand
from caulk.cli.running import RunPlan, run_flags
from caulk.formats.yaml import dump_all
from caulk.runtime.manifests import definitions, rbac
from caulk.runtime.manifests.workload import deployed
from caulk.runtime.spec.checks import check_name
from caulk.runtime.spec.settings import Settings


@click.group("argocd")
def command() -> None:
    """Manage Argo CD from Kubernetes objects."""


@command.command("run", cls=GoCommand)
@click.option("--poll", type=Duration(), default="1m", help="Between looks at a resource. [1m]")
@click.option("--poll-jitter", type=Duration(), help="Either way. [a tenth of --poll]")
@click.option("--call-timeout", type=Duration(), default="1m", help="For Argo CD to answer. [1m]")
@run_flags
def run(poll: float, poll_jitter: float | None, call_timeout: float, plan: RunPlan) -> None:
    """Keep Argo CD's clusters, repositories, projects, tokens and applications as objects say.

    It stands in for Crossplane's provider-argocd, which must not run at the same time.
    """
    for flag, seconds in (("--poll", poll), ("--call-timeout", call_timeout)):
        if not seconds:
            raise click.UsageError(f"{flag} must be more than zero")
    plan.run(build(poll=poll, jitter=poll_jitter, timeout=call_timeout))


@command.command("manifests")
@click.option("--only", type=click.Choice(["crds", "rbac"]), help="Print just these.")
@click.option(
    "--install-namespace",
    default="provider-argocd-system",
    metavar="NAME",
    help="Where it runs. [provider-argocd-system]",
)
def manifests(only: str | None, install_namespace: str) -> None:
    """Print the provider's CRDs and RBAC."""
    app, home = build(), check_name("a namespace", install_namespace)
    namespace = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": home}}
    parts = {
        "crds": definitions(app),
        "rbac": [namespace, *rbac(app, deployed(Settings()), app.name, home)],
    }
    chosen = [obj for name, objects in parts.items() if only in (None, name) for obj in objects]
    click.echo(dump_all(chosen), nl=False)
