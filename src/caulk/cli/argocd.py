"""`caulk argocd run`, `caulk argocd manifests` and `caulk argocd package`"""

from pathlib import Path

import click

from caulk.argocd.app import build
from caulk.cli.argocd_flags import ProviderCommand, upstreams_flags
from caulk.cli.flags import Duration, image_flag
from caulk.cli.running import RunPlan, run_flags
from caulk.runtime.spec.checks import check_name
from caulk.runtime.spec.settings import Settings


@click.group("argocd")
def command() -> None:
    """Manage Argo CD from Kubernetes objects."""


@command.command("run", cls=ProviderCommand)
@click.option("--poll-jitter", type=Duration(), help="Either way. [a tenth of --poll]")
@click.option("--call-timeout", type=Duration(), default="1m", help="For Argo CD to answer. [1m]")
@run_flags
@upstreams_flags
def run(
    poll: float,
    poll_jitter: float | None,
    call_timeout: float,
    max_reconcile_rate: int | None,
    enable_management_policies: bool,
    poll_state_metric: float,
    plan: RunPlan,
) -> None:
    """Keep Argo CD's clusters, repositories, projects, tokens and applications as objects say.

    It stands in for Crossplane's provider-argocd, which must not run at the same time, and takes
    its flags and variables.
    """
    times = {"--poll": poll, "--call-timeout": call_timeout}
    for flag, seconds in (times | {"--poll-state-metric": poll_state_metric}).items():
        if not seconds:
            raise click.UsageError(f"{flag} must be more than zero")
    app = build(
        poll=poll,
        jitter=poll_jitter,
        timeout=call_timeout,
        workers=max_reconcile_rate,
        management_policies=enable_management_policies,
        state_metrics_interval=poll_state_metric,
    )
    plan.run(app)


@command.command("manifests")
@image_flag
@click.option("--only", type=click.Choice(["crds", "rbac"]), help="Print just these.")
@click.option(
    "--install-namespace",
    default="provider-argocd-system",
    metavar="NAME",
    help="Where it runs. [provider-argocd-system]",
)
def manifests(image: str | None, only: str | None, install_namespace: str) -> None:
    """Print what the provider needs without Crossplane: CRDs, RBAC and a Deployment."""
    from caulk.formats.yaml import dump_all
    from caulk.runtime.manifests.installation import installation
    from caulk.runtime.manifests.workload import deployed

    home = check_name("a namespace", install_namespace)
    parts = installation(build(), deployed(Settings()), home, image=image)
    chosen = [obj for name, objects in parts.items() if only in (None, name) for obj in objects]
    click.echo(dump_all(chosen), nl=False)


@command.command("package")
@click.argument("folder", type=click.Path(readable=False, path_type=Path))
def package(folder: Path) -> None:
    """Write a Crossplane package of the provider: metadata, CRDs and a Dockerfile.

    FOLDER must be new or empty.
    """
    from caulk.cli.packaging.package import write_package

    write_package(folder, build(), ["caulk", "argocd", "run"])
