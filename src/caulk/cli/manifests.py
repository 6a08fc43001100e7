"""`caulk manifests`"""

from pathlib import Path

import click

from caulk.cli.flags import namespace_flag
from caulk.cli.loading import load_operator
from caulk.formats.yaml import dump_all
from caulk.runtime import manifests
from caulk.runtime.controller import check_name
from caulk.runtime.settings import Settings


@click.command("manifests")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--only", type=click.Choice(["crds", "rbac"]), help="Print just these.")
@click.option("--install-namespace", metavar="NAME", help="Where it runs. [OPERATOR-system]")
@namespace_flag
def command(
    file: Path, only: str | None, install_namespace: str | None, namespaces: list[str]
) -> None:
    """Print the CRDs and RBAC that the operator in FILE needs."""
    app = load_operator(file)
    home = check_name("a namespace", install_namespace or f"{app.name[:56]}-system")
    namespace = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": home}}
    parts = {
        "crds": manifests.definitions(app),
        "rbac": [namespace, *manifests.rbac(app, Settings(namespaces=namespaces), app.name, home)],
    }
    chosen = [obj for name, objects in parts.items() if only in (None, name) for obj in objects]
    click.echo(dump_all(chosen), nl=False)
