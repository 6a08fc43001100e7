"""`caulk models`"""

import click

from caulk.formats.errors import FormatError
from caulk.formats.manifests import read_manifests
from caulk.kube.schemas.codegen.classes import module_source
from caulk.kube.schemas.codegen.reading import Crd, read_crd


@click.command("models")
@click.argument("crd", nargs=-1, required=True, type=click.Path(readable=False))
@click.option("--all-versions", is_flag=True, help="Every served version, not only the stored one.")
def command(crd: tuple[str, ...], all_versions: bool) -> None:
    """Print typed classes for the kinds that CRDs define.

    Each CRD is a file, a folder, or - for standard input. Other objects in them are skipped.
    """
    found: dict[tuple[str, str], tuple[str, Crd]] = {}
    for path in crd:
        manifests = [
            m for m in read_manifests(path) if m.object["kind"] == "CustomResourceDefinition"
        ]
        if not manifests:
            name = "standard input" if path == "-" else path
            raise FormatError(f"{name}: holds no CustomResourceDefinition")
        for manifest in manifests:
            new = read_crd(manifest)
            origin, old = found.setdefault((new.group, new.names.kind), (manifest.origin, new))
            if old != new:
                raise FormatError(
                    f"{manifest.origin}: {new.names.kind} is defined differently in {origin}"
                )
    source = module_source([each for _, each in found.values()], all_versions=all_versions)
    click.echo(source.encode(), nl=False)  # Python reads source as UTF-8, whatever the locale.
