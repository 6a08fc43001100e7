"""`caulk helm run` and `caulk helm new`"""

import os
import shlex
from pathlib import Path
from typing import Any

import click

from caulk.cli.flags import Duration, GoCommand, helm_flag, show_defaults
from caulk.cli.running import RunPlan, provide_helm, run_flags
from caulk.helm.operator.app import HelmOptions, build
from caulk.helm.operator.watches import read_watches
from caulk.helm.process.program import HelmProgram


@click.group("helm")
def command() -> None:
    """Make an operator of Helm charts."""


@command.command("run", cls=GoCommand)
@click.option(
    "--watches-file",
    type=click.Path(readable=False, path_type=Path),
    default="./watches.yaml",
    metavar="FILE",
    help="[./watches.yaml]",
)
@helm_flag
@click.option("--reconcile-period", "period", type=Duration(), help="0 is never. [1m]")
@click.option(
    "--max-concurrent-reconciles", "workers", type=click.IntRange(1), help="For each kind. [16]"
)
@click.option(
    "--max-helm-processes", "processes", type=click.IntRange(1), help="At work at once. [2]"
)
@click.option("--max-backoff", type=Duration(), help="Between tries of what failed. [1000s]")
@click.option("--hook-timeout", type=Duration(), help="For each hook; 0 is no limit. [5m]")
@click.option(
    "--parse-override-values",
    "parse_overrides",
    is_flag=True,
    help="Read commas, braces and backslashes in overrides as --set does.",
)
@click.option(
    "--suppress-override-values",
    "suppress_overrides",
    is_flag=True,
    help="Keep the values of overrides out of events.",
)
@click.option("--metrics-require-rbac", is_flag=True, hidden=True)
@run_flags
def run(
    watches_file: Path,
    helm: str | None,
    metrics_require_rbac: bool,
    parse_overrides: bool,
    plan: RunPlan,
    **options: Any,
) -> None:
    """Keep a release for each custom resource that a watches.yaml names.

    It stands in for operator-sdk's `helm-operator run`, and so reads WATCH_NAMESPACE and
    OPERATOR_NAME, and by default serves metrics on :8080 without TLS.
    """
    settings = plan.settings
    if not settings.setdefault("metrics_secure", False) and metrics_require_rbac:
        raise click.UsageError("--metrics-require-rbac needs --metrics-secure")
    if plan.deployed:
        settings.setdefault("metrics_address", ":8080")
    if not settings.get("namespaces"):
        settings["namespaces"] = os.environ.get("WATCH_NAMESPACE", "").replace(",", " ").split()
    if not settings.get("leader_election_id"):
        settings["leader_election_id"] = os.environ.get("OPERATOR_NAME") or None
    if not helm:
        provide_helm(fetch=plan.sandbox)
    program = HelmProgram.find(helm)
    given = HelmOptions(**{name: value for name, value in options.items() if value is not None})
    entries = read_watches(
        watches_file, program, parse_overrides=parse_overrides, suppress=given.suppress_overrides
    )
    plan.run(build(entries, program.path, given))


show_defaults(run, metrics_address=":8080", metrics_secure="false")


@command.command("new")
@click.argument("chart", type=click.Path(readable=False, path_type=Path))
@click.argument("folder", type=click.Path(readable=False, path_type=Path), required=False)
@click.option("--kind", metavar="KIND", help="[the chart's name in CamelCase]")
@click.option(
    "--api", default="charts.example.com/v1alpha1", metavar="GROUP/VERSION", show_default=True
)
@click.option(
    "--values",
    "-f",
    multiple=True,
    type=click.Path(readable=False, path_type=Path),
    metavar="FILE",
    help="Values for the sample and its rules. Later files win.",
)
@helm_flag
def new(
    chart: Path,
    folder: Path | None,
    kind: str | None,
    api: str,
    values: tuple[Path, ...],
    helm: str | None,
) -> None:
    """Start a project around CHART, which is a folder or an archive.

    FOLDER must be new or empty, and is by default NAME-operator.
    """
    from caulk.cli.scaffold import files, origin
    from caulk.cli.scaffold.chart_project import chart_project

    if not chart.exists():
        raise click.UsageError(
            f"there is no chart at {chart}. `helm pull` fetches one from a repository"
        )
    if not helm:
        provide_helm(fetch=True)
    caulk = origin.installed()
    program = HelmProgram.find(helm)
    names, project, warnings = chart_project(chart, api, kind, values, program, caulk)
    files.write(folder := folder or Path(names.distribution), project)

    for name in dict.fromkeys("/".join(name.split("/")[:2]) for name in project):
        click.echo(folder / name)
    click.echo(
        f"\nEach {names.kind} becomes a release. To try it:\n"
        f"  cd {shlex.quote(str(folder))}\n"
        "  caulk helm run --sandbox --apply config/crd.yaml --apply sample.yaml --once",
        err=True,
    )
    for warning in filter(None, [*warnings, caulk.caveat]):
        click.echo(f"\nWarning: {warning}", err=True)


@command.command("fetch")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--sha256",
    metavar="DIGEST",
    help="Of conda-forge's package kubernetes-helm. [that of the tested Helm 3, on amd64 Linux]",
)
def fetch(file: Path, sha256: str | None) -> None:
    """Download Helm to FILE, checked against a digest, as for an image."""
    from caulk.sandbox.errors import needs_extra

    with needs_extra():
        from caulk.sandbox.pinned_helm import fetch_helm

    fetch_helm(file, sha256)
