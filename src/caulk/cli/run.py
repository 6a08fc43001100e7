"""`caulk run`"""

import functools
import shlex
import sys

import click

from caulk.cli.configuring import ConfigurableCommand, configuration
from caulk.cli.loading import load_operator
from caulk.cli.running import RunPlan, provide_helm, run_flags
from caulk.kube.errors import UnknownKind
from caulk.runtime.api.operator import Operator
from caulk.runtime.spec.operator import operator_spec


@click.command("run", cls=ConfigurableCommand)
@click.argument("file", type=click.Path(readable=False))
@run_flags
def command(file: str, plan: RunPlan) -> None:
    """Run the operator called `app` in FILE, which may also be package.module:app.

    The operator's own flags follow FILE, and `caulk run FILE --help` lists them.
    """

    @functools.cache
    def load() -> Operator:
        app = load_operator(file)
        plan.settings["config"] = configuration(app, click.get_current_context())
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
        crds = f"caulk manifests {shlex.quote(file)} --only crds"
        raise UnknownKind(f"{error}, with\n  {crds} | kubectl apply --server-side -f -") from None
