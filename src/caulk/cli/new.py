"""`caulk new`"""

import shlex
from pathlib import Path

import click

from caulk.cli.scaffold import files, origin
from caulk.cli.scaffold.names import names_for
from caulk.cli.scaffold.starter import starter


@click.command("new")
@click.argument("folder", metavar="NAME")
@click.option("--kind", metavar="KIND", help="The kind that it defines. [NAME in CamelCase]")
def command(folder: str, kind: str | None) -> None:
    """Start a project: an operator, its test and a Dockerfile.

    NAME is a new or empty folder, named for one of what the operator looks after: backup, or
    dns-record.
    """
    names = names_for(Path(folder).absolute().name if folder else "", kind)
    caulk = origin.installed()
    project = starter(names, caulk)
    files.write(Path(folder), project)

    for name in project:
        click.echo(Path(folder, name))
    click.echo(
        f"\nThe operator defines the kind {names.kind}. To test it:\n"
        f"  cd {shlex.quote(folder)}\n"
        "  python3 -m venv .venv && . .venv/bin/activate\n"
        "  pip install --editable '.[test]' && pytest",
        err=True,
    )
    if caulk.caveat:
        click.echo(f"\nWarning: {caulk.caveat}", err=True)
