"""Sets up an operator that runs from its installation files, for ``caulk soak --install``."""

import shlex
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path

from caulk.sandbox.install import Installation, Program
from caulk.sandbox.install.rights import MissingRule
from caulk.sandbox.proxy import Proxy, Request
from caulk.soak.journal import Journal
from caulk.soak.plan import SoakPlan
from caulk.soak.report.model import SoakFinding


def circumstances(installation: Installation) -> list[str]:
    """What may explain why an operator did not start."""
    return [
        f"It was run as: {shlex.join(installation.operator.command)}",
        *(f"Its service account lacks the rule {each}." for each in installation.missing_rules),
        *(
            f"Its pod's container {each} was not run: if it is needed, add it to `stand_ins`."
            for each in installation.not_run
        ),
    ]


@asynccontextmanager
async def installed(
    plan: SoakPlan, proxy: Proxy, journal: Journal, probes: Path, variables: Mapping[str, str]
) -> AsyncIterator[Installation]:
    """Applies the installation and starts the stand-ins, but not the operator."""

    def report(missing: MissingRule, request: Request) -> None:
        pod = installation.operator.pod
        assert pod
        journal.found(
            SoakFinding(
                kind="forbidden",
                severity="warning",
                phase=journal.phase,
                signal="rights",
                culprit=str(missing),
                evidence=[
                    f"{request.method} {request.path} was answered with 403, "
                    f"for the ServiceAccount {pod.namespace}/{pod.account}."
                ],
            )
        )

    assert plan.installation
    journal.step("applying the installation")
    installation = Installation(
        proxy,
        plan.installation,
        Program(plan.command, deployment=plan.deployment, env=variables, paths=plan.scenario.paths),
        stand_ins=plan.stand_ins,
        extra=plan.manifests,
        shared=[probes],
        note=journal.note,
    )
    installation.on_missing_rule = report
    async with installation:
        journal.secrets.update(installation.tokens)
        yield installation
