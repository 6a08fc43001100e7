"""`caulk soak` and `caulk soak compare`"""

import logging
import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import click
from click.shell_completion import CompletionItem

from caulk.cli.flags import Duration
from caulk.cli.reporting import reporting
from caulk.formats.manifests import read_manifests
from caulk.sandbox import install
from caulk.soak.journal import Progress
from caulk.soak.plan import SoakPlan
from caulk.soak.report import comparison, model
from caulk.soak.run import soak
from caulk.soak.scenario import Scenario, read_scenario
from caulk.soak.signals.web import address
from caulk.soak.stopping import Stop


@click.command()
@click.argument("before", type=click.Path(path_type=Path))
@click.argument("after", type=click.Path(path_type=Path))
def compare(before: Path, after: Path) -> None:
    """Set two reports from --json side by side. Exits as the second run did."""
    old, new = model.load(before), model.load(after)
    click.echo(comparison.render(old, new))
    raise SystemExit(model.EXIT_STATUS[new.verdict])


class _WithCompare(click.Command):
    """Handles ``compare`` by hand, as a click group would take COMMAND for a subcommand."""

    def make_context(
        self,
        info_name: str | None,
        args: list[str],
        parent: click.Context | None = None,
        **extra: Any,
    ) -> click.Context:
        if args[:1] == ["compare"]:
            return compare.make_context(f"{info_name} compare", args[1:], parent, **extra)
        return super().make_context(info_name, args, parent, **extra)


def _complete(ctx: click.Context, param: click.Parameter, begun: str) -> list[CompletionItem]:
    if not any(ctx.params.values()) and "compare".startswith(begun):
        return [CompletionItem("compare")]
    return [CompletionItem(begun, type="file")]


@click.command(
    "soak",
    cls=_WithCompare,
    context_settings={"allow_interspersed_args": False},
    epilog="To see what a fix has changed: caulk soak compare BEFORE.json AFTER.json",
)
@click.option(
    "--install",
    "installation",
    type=click.Path(readable=False),
    metavar="PATH",
    help="Manifests, a Kustomize folder or a chart. COMMAND runs confined, in place of the image.",
)
@click.option(
    "--values",
    type=click.Path(readable=False),
    multiple=True,
    metavar="FILE",
    help="Values for that chart. May be repeated.",
)
@click.option("--deployment", metavar="NAME", help="The operator's, if it installs several.")
@click.option(
    "--apply",
    "files",
    type=click.Path(readable=False),
    multiple=True,
    metavar="FILE",
    help="CRDs, and whatever else must exist. May be repeated.",
)
@click.option(
    "--sample",
    "samples",
    type=click.Path(readable=False),
    multiple=True,
    required=True,
    metavar="FILE",
    help="Objects for the operator to work on. May be repeated.",
)
@click.option(
    "--scenario",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Edits, status to fake, an allow-list and more.",
)
@click.option("--metrics", metavar="URL", help="By default looked for on the operator's ports.")
@click.option("--pprof", metavar="URL", help="Likewise.")
@click.option("--quick", is_flag=True, help="Only exact signals, and so not memory.")
@click.option("--timeout", type=Duration(), help="Stop after this long, and report so far.")
@click.argument(
    "operator", nargs=-1, required=True, metavar="-- COMMAND...", shell_complete=_complete
)
@reporting
def command(
    installation: str | None,
    values: Sequence[str],
    deployment: str | None,
    files: Sequence[str],
    samples: Sequence[str],
    scenario: Path | None,
    metrics: str | None,
    pprof: str | None,
    quick: bool,
    timeout: float | None,
    operator: Sequence[str],
    stop: Stop,
    show: Callable[[Progress], None],
) -> model.Report:
    """Find leaks in any operator.

    It runs COMMAND against a private control plane, gives it work and faults, and names what
    keeps growing. Exits with 0 for clean, 1 for a leak and 3 for inconclusive.
    """
    logging.getLogger("caulk").setLevel(logging.ERROR)
    # Reading can block, since a file may be standard input, so a signal must interrupt it.
    if installation is None and (values or deployment):
        raise click.UsageError("--values and --deployment need --install")
    if installation == "":
        raise click.UsageError("--install is empty: give it a file or a folder")
    with stop.by_exception():
        plan = SoakPlan(
            command=operator,
            manifests=[manifest for each in files for manifest in read_manifests(each)],
            samples=[manifest for each in samples for manifest in read_manifests(each)],
            scenario=read_scenario(scenario) if scenario else Scenario(),
            metrics=address(metrics) if metrics else None,
            pprof=address(pprof) if pprof else None,
            quick=quick,
            timeout=timeout or math.inf,
            installation=install.read_installation(installation, values) if installation else (),
            deployment=deployment or "",
        )
        if installation:
            install.enter()

    def show_if_possible(progress: Progress) -> None:
        with suppress(OSError):  # the terminal may be gone
            show(progress)

    return soak(plan, stop, show_if_possible)
