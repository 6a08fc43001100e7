"""`caulk clusters run`, `control-plane`, `provider`, `manifests` and `scale`"""

import shutil
import signal
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click
import msgspec

from caulk.cli import applying
from caulk.cli.flags import Duration, GoCommand, helm_flag, namespace_flag
from caulk.cli.nodes_flag import nodes_flag
from caulk.cli.running import RunPlan, provide_helm, run_flags
from caulk.clusters.api import definitions
from caulk.clusters.api.base import VERSION, Json
from caulk.clusters.api.cluster import Cluster
from caulk.formats.manifests import read_manifests
from caulk.formats.yaml import dump_all
from caulk.runtime.spec.checks import check_name
from caulk.runtime.spec.settings import Settings

MOST_CLUSTERS = 5000

_crds_flag = click.option(
    "--crds",
    type=click.Path(readable=False),
    metavar="PATH",
    help="Cluster API's own CRDs, in place of caulk's: a file or a folder.",
)

_PROGRAM = click.Path(dir_okay=False, path_type=Path)


@click.group("clusters")
def command() -> None:
    """Run Cluster API topologies on simulated machines."""


@command.command("run", cls=GoCommand)
@helm_flag
@run_flags
def run(helm: str | None, plan: RunPlan) -> None:
    """Run the controllers, from ClusterClass down to Machine. Never beside Cluster API's own."""
    from caulk.clusters.app import build

    if not helm:
        # Only a class with Go templates needs Helm.
        provide_helm(fetch=plan.sandbox)
    if not (found := shutil.which(helm or "helm")) and helm:
        raise click.UsageError(f"--helm: {helm} is not a program")
    app = build(Path(found).absolute() if found else None)
    plan.run(app, crds=definitions.own() if plan.sandbox else ())


@command.command("control-plane", cls=GoCommand)
@run_flags
def control_plane(plan: RunPlan) -> None:
    """Simulate KubeadmControlPlanes beside Cluster API's own core and bootstrap controllers."""
    from caulk.clusters.app import build_control_plane

    plan.run(build_control_plane(), crds=definitions.own() if plan.sandbox else ())


@command.command("provider", cls=GoCommand)
@run_flags
def provider(plan: RunPlan) -> None:
    """Simulate DevMachines, and serve each DevCluster's Nodes on loopback."""
    from caulk.clusters.provider.app import build
    from caulk.runtime.process.descriptors import raise_limit

    raise_limit()
    plan.run(build(), crds=definitions.own() if plan.sandbox else ())


@command.command("manifests")
@click.option("--only", type=click.Choice(["crds", "rbac"]), help="Print just these.")
@_crds_flag
@click.option("--install-namespace", default="clusters-system", metavar="NAME", show_default=True)
@namespace_flag
def manifests(
    only: str | None, crds: str | None, install_namespace: str, namespaces: list[str]
) -> None:
    """Print the CRDs, and an account with its rules for the controllers and for the provider."""
    from caulk.clusters import app
    from caulk.clusters.provider import app as provider_app
    from caulk.runtime.manifests import rbac

    home = check_name("a namespace", install_namespace)
    objects = _definitions(crds) if only != "rbac" else []
    if only != "crds":
        settings = Settings(namespaces=namespaces, leader_elect=True)
        objects.append({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": home}})
        for operator in (app.build(), provider_app.build()):
            objects += rbac(operator, settings, operator.name, home)
    click.echo(dump_all(objects), nl=False)


@command.command("scale")
@click.option("--clusters", type=click.IntRange(1, MOST_CLUSTERS), help="[10]")
@click.option("--faults", is_flag=True, help="Lose replies, reject writes, drop references, kill.")
@click.option("--brief", is_flag=True, help="Leave out scaling and upgrading.")
@click.option("--seed", type=int, help="For the faults. [0]")
@click.option(
    "--json",
    "output",
    type=click.Path(dir_okay=False, readable=False, writable=True, allow_dash=True),
    help="Write the report here too.",
)
@_crds_flag
@click.option(
    "--kubeconfig",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Use this server, which has the CRDs, in place of a sandbox.",
)
@nodes_flag
@click.option(
    "--cluster-api",
    "source",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="SOURCE",
    help="Test Cluster API's own controllers, installed from this checkout, in place of caulk's.",
)
@click.option("--core", type=_PROGRAM, metavar="PROGRAM", help="Its core controller manager.")
@click.option(
    "--bootstrap", type=_PROGRAM, metavar="PROGRAM", help="Its kubeadm bootstrap manager."
)
@click.option("--startup", type=Duration(), help="How long a simulated VM takes to start. [10s]")
@click.option("--rest", type=Duration(), help="How long to count writes at rest. [30s]")
@click.option("--timeout", type=Duration(), help="For each phase. [30m]")
@click.option(
    "--stall",
    type=Duration(),
    help="Go on without the clusters that have not changed for so long. [2m with --cluster-api]",
)
@click.option("--grace", type=Duration(), help="For the last objects and sockets to go. [1m]")
def scale(
    *,
    output: str | None,
    crds: str | None,
    kubeconfig: Path | None,
    nodes: int,
    source: Path | None,
    core: Path | None,
    bootstrap: Path | None,
    **given: Any,
) -> None:
    """Create, scale, upgrade and delete clusters. Exits 1 on any duplicate or leftover."""
    from caulk.clusters.scale import runner
    from caulk.clusters.scale.cluster_api import ClusterApiRelease
    from caulk.clusters.scale.report import progress
    from caulk.kube import loop
    from caulk.sandbox import install
    from caulk.sandbox.control_plane import ControlPlane

    release = None
    if source and core and bootstrap:
        if kubeconfig or crds:
            raise click.UsageError(
                "--cluster-api installs its own CRDs in a sandbox: drop --kubeconfig and --crds"
            )
        release = given["cluster_api"] = ClusterApiRelease(source, core, bootstrap)
    elif source or core or bootstrap:
        raise click.UsageError("--cluster-api, --core and --bootstrap go together")
    options = runner.ScaleOptions(
        **{name: value for name, value in given.items() if value is not None}
    )
    if kubeconfig and (options.faults or crds or nodes):
        flags = "--nodes needs" if nodes else "--faults and --crds need"
        raise click.UsageError(f"{flags} the sandbox: drop --kubeconfig")
    if min(options.startup, options.rest, options.grace) < 0 or options.timeout <= options.rest:
        raise click.UsageError("no time can be negative, and --timeout must be longer than --rest")
    if options.stall is not None and options.stall <= 2 * options.startup:
        raise click.UsageError("--stall must be more than twice --startup, as a host takes so long")
    if output:
        _check_folder(output)
    if release:
        install.enter()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as stack:
        server: Path | ControlPlane
        if kubeconfig:
            server = kubeconfig
        else:
            sandbox = ControlPlane(
                crds=release.crds() if release else _definitions(crds), nodes=nodes
            )
            click.echo("Starting etcd, kube-apiserver and kube-controller-manager", err=True)
            server = stack.enter_context(sandbox)
        report = loop.run(runner.run(server, options, progress(options.clusters)))
    click.echo(report.text())
    if output:
        document = msgspec.to_builtins(report) | {"passed": report.passed}
        with click.open_file(output, "wb") as file:
            file.write(msgspec.json.format(msgspec.json.encode(document)) + b"\n")
    if not report.passed:
        raise SystemExit(1)


def _check_folder(output: str) -> None:
    """Checks only the folder, so that a run which makes no report leaves the file as it is."""
    try:
        if output != "-" and not Path(output).exists():
            tempfile.TemporaryFile(dir=Path(output).parent).close()
    except OSError as error:
        raise click.UsageError(f"--json: {output}: {error.strerror}") from None


def _definitions(path: str | None) -> list[Json]:
    if path is None:
        return definitions.own()
    found = {}
    for each in read_manifests(path):
        match each.object:
            case {
                "kind": applying.CRD,
                "spec": {"group": str(group), "names": {"kind": str(kind)}, "versions": [*all_]},
            } if f".{group}".endswith(f".{Cluster.__kind__.group}"):
                if any(isinstance(one, dict) and one.get("name") == VERSION for one in all_):
                    found[kind] = definitions.prepared(each.object)
    if missing := [kind.__name__ for kind in definitions.KINDS if kind.__name__ not in found]:
        raise click.UsageError(f"{path} has no CRD at {VERSION} for {', '.join(missing)}")
    found.setdefault("MachinePool", definitions.pools())
    return list(found.values())
