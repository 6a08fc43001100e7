"""The project that ``caulk helm new`` writes."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from caulk.cli.scaffold.files import render
from caulk.cli.scaffold.names import ProjectNames, names_for
from caulk.cli.scaffold.origin import Origin
from caulk.formats import yaml
from caulk.formats.errors import FormatError
from caulk.helm import manifest
from caulk.helm.library import VERBS
from caulk.helm.operator.app import HelmOptions, build
from caulk.helm.operator.watches import WatchEntry
from caulk.helm.process.program import HelmProgram
from caulk.helm.source import ChartSource, chart_files
from caulk.kube.codec import Json
from caulk.kube.errors import UsageError
from caulk.kube.kinds import Kind, is_wildcard, resource_of
from caulk.runtime.manifests.installation import installation
from caulk.runtime.spec.settings import Settings

_CRD = Kind("apiextensions.k8s.io/v1", "CustomResourceDefinition")
_LITERAL_KIND = re.compile(
    rb"^apiVersion: *((?:[a-z0-9.-]+/)?v\w+)\s*\nkind: *([A-Z]\w+)\s*$", re.MULTILINE
)


def chart_project(
    chart: Path, api: str, kind_name: str | None, helm: HelmProgram, origin: Origin
) -> tuple[ProjectNames, dict[str, str | bytes]]:
    source = ChartSource.read(chart)
    names = names_for(re.sub(r"[^a-z0-9]+", "-", source.name.lower()), kind_name)
    kind = Kind(api, names.kind)
    if "." not in kind.group or is_wildcard(kind):
        raise UsageError(f"--api needs a group with a dot, as in example.com/v1, not {api!r}")
    files = dict(chart_files(source.path))
    if outside := next(
        (f for f in files if f.startswith("/") or ".." in PurePosixPath(f).parts), None
    ):
        raise FormatError(f"chart {chart} holds a file that lies outside it: {outside}")
    place = f"helm-charts/{source.name}"
    rbac, deployment = _installation(source, files, kind, names, helm)
    watch = {"group": kind.group, "version": kind.version, "kind": kind.kind, "chart": place}
    defaults = yaml.load(files.get("values.yaml", b""), source=f"{chart}/values.yaml")
    values = {**names._asdict(), "caulk": origin.url}
    return names, {
        "watches.yaml": yaml.dump_all([[watch]]),
        "sample.yaml": yaml.dump_all([kind("sample", spec=defaults or {})]),
        # kubectl applies a folder's files in alphabetical order.
        "config/crd.yaml": yaml.dump_all([definition(kind)]),
        "config/rbac.yaml": yaml.dump_all(rbac),
        "config/workload.yaml": yaml.dump_all(deployment),
        "README.md": render("README.helm.md", values),
        "Dockerfile": render("Dockerfile.helm", values),
        ".gitignore": "wheels/\n",
        **{f"{place}/{name}": content for name, content in files.items()},
    }


def definition(kind: Kind) -> Json:
    anything = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    schema = {"type": "object", "properties": {"spec": anything, "status": anything}}
    deployed = '.status.conditions[?(@.type=="Deployed")].status'
    version = {
        "name": kind.version,
        "served": True,
        "storage": True,
        "subresources": {"status": {}},
        "schema": {"openAPIV3Schema": schema},
        "additionalPrinterColumns": [
            {"name": "Deployed", "type": "string", "jsonPath": deployed},
            {"name": "Age", "type": "date", "jsonPath": ".metadata.creationTimestamp"},
        ],
    }
    names = {"kind": kind.kind, "plural": resource_of(kind), "singular": kind.kind.lower()}
    spec = {"group": kind.group, "scope": "Namespaced", "names": names, "versions": [version]}
    return _CRD(f"{resource_of(kind)}.{kind.group}", spec=spec)


def _installation(
    source: ChartSource, files: dict[str, bytes], kind: Kind, names: ProjectNames, helm: HelmProgram
) -> tuple[list[Json], list[Json]]:
    """The rules cover what the default values make, and other kinds that templates spell out."""
    try:
        text = helm.output("template", "--include-crds", "--", "sample", str(source.path))
    except FormatError as error:
        raise FormatError(f"chart {source.name} does not render by default: {error}") from None
    rendered = list(manifest.objects(manifest.read(text)))
    app = build([WatchEntry(kind=kind, chart=source.path)], helm.path, HelmOptions())
    app.allow(kind, "update", subresource="finalizers")
    for each in {each for each, _ in rendered}.union(_spelt_out(files)):
        app.allow(each, *VERBS)
    namespace = f"{names.distribution}-system"
    parts = installation(app, Settings(), namespace, image=names.distribution)

    role = next(each for each in parts["rbac"] if each["kind"] == "ClusterRole")
    # RBAC lets the operator grant only those permissions that it holds itself.
    for each, body in rendered:
        if each.group == "rbac.authorization.k8s.io":
            role["rules"] += [rule for rule in body.get("rules") or () if rule not in role["rules"]]
    pod = parts["deployment"][0]["spec"]["template"]["spec"]
    pod["containers"][0]["args"].append("--metrics-secure")
    return parts["rbac"], parts["deployment"]


def _spelt_out(files: dict[str, bytes]) -> Iterator[Kind]:
    for name, content in files.items():
        for api_version, kind in _LITERAL_KIND.findall(content) if "templates/" in name else ():
            if kind != b"List":
                yield Kind(api_version.decode(), kind.decode())
