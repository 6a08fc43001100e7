"""Writes the folder from which Docker builds a provider's image, and Crossplane its package."""

import json
import shlex
from collections.abc import Sequence
from pathlib import Path

import click

from caulk import managed
from caulk.cli.packaging.rights import ungranted_rules
from caulk.cli.packaging.source import ProviderSource
from caulk.cli.scaffold import files, origin
from caulk.formats.yaml import dump_all
from caulk.kube.errors import UsageError
from caulk.kube.wire import Key
from caulk.runtime.api import Operator
from caulk.runtime.manifests import WebhookTarget, configurations, definitions
from caulk.runtime.spec.operator import operator_spec

_METRICS = ("--metrics-bind-address=:8080", "--metrics-secure=false")
"""Crossplane gives no arguments, and tells Prometheus to scrape this port without TLS."""
_WEBHOOKS = ("--webhook-cert-path=/tls/server",)
"""Crossplane mounts a certificate here, and its Service leads to caulk's default port."""


def write_package(
    folder: Path, app: Operator, command: Sequence[str], source: ProviderSource | None = None
) -> None:
    """`command` runs the provider. One that is not part of caulk has a `source`."""
    operator = operator_spec(app)
    if not any(issubclass(model, managed.Resource) for model in operator.defined):
        raise UsageError(f"operator {app.name} is no provider: it manages no managed.Resource")
    caulk = origin.installed()
    steps = _steps(app.name, caulk.url)
    entry_point = [*command, *_METRICS, *(_WEBHOOKS if operator.webhooks else ())]
    written: dict[str, str | bytes] = {**_manifests(app)}
    code = ""
    if source:
        written["source.tar"] = source.archive
        written["requirements.txt"] = "".join(f"{each}\n" for each in source.requirements)
        check = json.dumps(["caulk", "manifests", source.target, "--only=rbac"])
        code = files.render("provider-source", {"check": check})
    values = {"steps": "\n".join(f"#   {each}" for each in steps), "source": code}
    values["entry_point"] = json.dumps(entry_point)
    written["Dockerfile"] = files.render("Dockerfile.provider", values)
    files.write(folder, written)

    for name in written:
        click.echo(folder / name)
    if source:
        click.echo(f"\nsource.tar holds {', '.join(source.files)}.", err=True)
    steps.insert(0, f"cd {shlex.quote(str(folder))}")
    click.echo("\n  ".join(["\nTo build and publish the package:", *steps]), err=True)
    if caulk.caveat:
        click.echo(f"\nWarning: {caulk.caveat}", err=True)
    if rules := ungranted_rules(app):
        warning = "\nWarning: Crossplane does not grant these. Bind them to its service account:"
        click.echo("\n  ".join([warning, *map(json.dumps, rules)]), err=True)


def _manifests(app: Operator) -> dict[str, str]:
    # Without the capability safe-start, Crossplane 2 installs every CRD, as the provider needs.
    metadata = {
        "apiVersion": "meta.pkg.crossplane.io/v1",
        "kind": "Provider",
        "metadata": {"name": app.name},
    }
    # Crossplane puts its own Service and authority in place of this one.
    target = WebhookTarget(Key("crossplane-system", app.name))
    found = {"crossplane.yaml": [metadata]}
    found |= {f"crds/{crd['metadata']['name']}.yaml": [crd] for crd in definitions(app, target)}
    spared = ("kube-system", "crossplane-system")
    if webhooks := configurations(app, target, app.name, namespaces=(), spared=spared):
        found["webhooks.yaml"] = webhooks
    return {name: dump_all(objects) for name, objects in found.items()}


def _steps(name: str, caulk: str) -> list[str]:
    return [
        f"pip wheel --no-deps --wheel-dir wheels 'caulk @ {caulk}'",
        f"docker build --tag {name} .",
        f"crossplane xpkg build --embed-runtime-image {name} --package-file {name}.xpkg",
        f"crossplane xpkg push --package-files {name}.xpkg REGISTRY/{name}:VERSION",
    ]
