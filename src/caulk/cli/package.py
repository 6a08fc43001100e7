"""`caulk package`"""

from pathlib import Path

import click

from caulk.cli.packaging.package import write_package
from caulk.cli.packaging.source import load_provider


@click.command("package")
@click.argument("file", type=click.Path(readable=False))
@click.argument("folder", type=click.Path(readable=False, path_type=Path))
def command(file: str, folder: Path) -> None:
    """Write a Crossplane package of the provider in FILE: metadata, CRDs and a Dockerfile.

    FILE may also be package.module:app. FOLDER must be new or empty.
    """
    app, source = load_provider(file)
    write_package(folder, app, ["caulk", "run", source.target], source)
