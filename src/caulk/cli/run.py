"""`caulk run`"""

import functools
import shlex
import sys
from pathlib import Path

import click

from caulk.cli.flags import GoCommand
from caulk.cli.loading import load_operator
from caulk.cli.running import RunPlan, provide_helm, run_flags
from caulk.kube.errors import UnknownKind
from caulk.runtime.api.operator import Operator
from caulk.runtime.spec.operator import operator_spec


@click.command("run", cls=GoCommand)
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@run_flags
def command(file: Path, plan: RunPlan) -> None:
    """Run the operator called `app` in FILE."""

    @functools.cache
    def load() -> Operator:
        app = load_operator(file)
        if plan.sandbox and "caulk.helm" in sys.modules:
            provide_helm(fetch=True)
        return app

    try:
        plan.run(load)
    except UnknownKind as error:
        if not any(
            each.defines_kind and str(each.kind) in str(error)
            for each in operator_spec(load()).controllers
        ):
            raise
        crds = f"caulk manifests {shlex.quote(str(file))} --only crds"
        raise UnknownKind(f"{error}, with\n  {crds} | kubectl apply --server-side -f -") from None
