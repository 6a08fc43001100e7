"""The flags and variables of provider-argocd, so that a DeploymentRuntimeConfig can stay."""

import functools
import re
from collections.abc import Callable
from typing import Any

import click

from caulk.cli.flags import Duration, GoCommand
from caulk.cli.running import RunPlan

UPSTREAMS_ELECTION = {
    "leader_election_id": "crossplane-leader-election-provider-argocd",
    "lease_duration": 60,
    "renew_deadline": 50,
}
"""With the same Lease, the two providers take turns while one replaces the other."""

_PREFIX = "CROSSPLANE_ARGOCD_PROVIDER"
"""Its flags without a variable of their own get one from the name of its program."""

_FLAGS = (
    click.option(
        "--poll",
        type=Duration(),
        default="1m",
        envvar=f"{_PREFIX}_POLL",
        help="Between looks at a resource. [1m]",
    ),
    click.option(
        "--leader-election/--no-leader-election",
        default=None,
        envvar="LEADER_ELECTION",
        help="As --leader-elect, but on provider-argocd's Lease.",
    ),
    click.option(
        "--max-reconcile-rate",
        type=click.IntRange(1),
        envvar=f"{_PREFIX}_MAX_RECONCILE_RATE",
        metavar="NUMBER",
        help="The most resources of one kind that are reconciled at once.",
    ),
    click.option(
        "--enable-management-policies/--no-enable-management-policies",
        default=True,
        envvar="ENABLE_MANAGEMENT_POLICIES",
        help='If off, any managementPolicies but ["*"] are refused. [true]',
    ),
    click.option(
        "--poll-state-metric",
        type=Duration(),
        default="5s",
        envvar=f"{_PREFIX}_POLL_STATE_METRIC",
        help="Between counts of the resources, for metrics. [5s]",
    ),
    click.option(
        "--sync",
        "-s",
        type=Duration(),
        envvar=f"{_PREFIX}_SYNC",
        expose_value=False,
        help="Has no effect, as in provider-argocd: see --poll.",
    ),
    click.option(
        "--enable-changelogs/--no-enable-changelogs", envvar="ENABLE_CHANGE_LOGS", hidden=True
    ),
    click.option("--changelogs-socket-path", hidden=True, expose_value=False),
)


class ProviderCommand(GoCommand):
    """Explains ``-l``, which is a selector here and turns on leader election in provider-argocd."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        next(each for each in self.params if "--debug" in each.opts).envvar = f"{_PREFIX}_DEBUG"

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        difference = "-l is short for --selector here. For provider-argocd's, use --leader-election"
        for argument, following in zip(args, [*args[1:], "-"], strict=False):
            if re.fullmatch("-d?l", argument) and following.startswith("-"):
                raise click.UsageError(f"{argument} has no labels after it. {difference}", ctx)
            if argument == "-ld":
                click.echo(f"Warning: -ld selects by the label d. {difference}.", err=True)
        return super().parse_args(ctx, args)


def upstreams_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Goes below `run_flags`, to whose settings it adds the election."""

    @functools.wraps(command)
    def with_election(
        plan: RunPlan, leader_election: bool | None, enable_changelogs: bool, **given: Any
    ) -> None:
        if enable_changelogs:
            raise click.UsageError(
                "caulk sends no change logs: drop --enable-changelogs and ENABLE_CHANGE_LOGS"
            )
        if leader_election and plan.settings.setdefault("leader_elect", True):
            _use_upstreams_lease(plan.settings)
        command(plan=plan, **given)

    for flag in reversed(_FLAGS):
        with_election = flag(with_election)
    return with_election


def _use_upstreams_lease(settings: dict[str, Any]) -> None:
    defaults = dict(UPSTREAMS_ELECTION)
    if settings.get("selector") or settings.get("namespaces"):
        del defaults["leader_election_id"]  # Each shard needs a Lease of its own.
    if settings.keys() & {"lease_duration", "renew_deadline"}:
        del defaults["lease_duration"], defaults["renew_deadline"]
    settings.update(defaults | settings)
