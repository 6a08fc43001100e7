"""`caulk manifests`"""

import re
import ssl
from pathlib import Path

import click

from caulk.cli.flags import image_flag, namespace_flag, selector_flag
from caulk.cli.loading import load_operator
from caulk.formats.yaml import dump_all
from caulk.runtime.manifests.installation import installation
from caulk.runtime.spec.checks import check_name
from caulk.runtime.spec.settings import Settings

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_PARTS = ("crds", "rbac", "deployment", "webhooks")
_CERTIFICATE = re.compile(r"-----BEGIN CERTIFICATE-----[\w\s+/=]+-----END CERTIFICATE-----", re.A)


@click.command("manifests")
@click.argument("file", type=click.Path(readable=False))
@image_flag
@click.option("--only", type=click.Choice(_PARTS), help="Print just these.")
@click.option("--install-namespace", metavar="NAME", help="Where it runs. [OPERATOR-system]")
@namespace_flag
@selector_flag
@click.option("--no-cert-manager", is_flag=True, help="Leave the webhooks' certificate to you.")
@click.option("--ca-bundle", type=_FILE, help="The same, and trust the authorities in this file.")
def command(
    file: str,
    image: str | None,
    only: str | None,
    install_namespace: str | None,
    namespaces: list[str],
    selector: str | None,
    no_cert_manager: bool,
    ca_bundle: Path | None,
) -> None:
    """Print what the operator in FILE needs in a cluster: CRDs, RBAC, webhooks and a Deployment.

    FILE may also be package.module:app.
    """
    if image is None and (selector or only == "deployment"):
        raise click.UsageError("--selector and --only deployment need an --image to deploy")
    settings = Settings(namespaces=namespaces, selector=selector)
    authority = _certificates(ca_bundle) if ca_bundle else b"" if no_cert_manager else None
    app = load_operator(file)
    home = check_name("a namespace", install_namespace or f"{app.name[:56]}-system")
    parts = installation(app, settings, home, image=image, authority=authority)
    chosen = [obj for name, objects in parts.items() if only in (None, name) for obj in objects]
    click.echo(dump_all(chosen), nl=False)


def _certificates(file: Path) -> bytes:
    """Reads only the certificates, since the file may hold a private key too."""
    text = file.read_text(errors="replace")
    found = "".join(f"{each}\n" for each in _CERTIFICATE.findall(text))
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=found)
    except (ValueError, ssl.SSLError):
        raise click.UsageError(f"{file} does not hold certificates in PEM format") from None
    return found.encode()
