"""The project that ``caulk helm new`` writes."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from caulk.cli.scaffold.chart_rules import CRD, allow_kinds, granting_rules, guessed_plurals
from caulk.cli.scaffold.chart_survey import RELEASE, ChartSurvey, survey
from caulk.cli.scaffold.chart_values import sample_values
from caulk.cli.scaffold.files import render
from caulk.cli.scaffold.names import ProjectNames, names_for
from caulk.cli.scaffold.origin import Origin
from caulk.formats import yaml
from caulk.helm.operator.app import HelmOptions, build
from caulk.helm.operator.watches import WatchEntry
from caulk.helm.process.program import HelmProgram
from caulk.helm.source import ChartSource, chart_files
from caulk.kube.codec import Json
from caulk.kube.errors import UsageError
from caulk.kube.kinds import Kind, is_wildcard, resource_of
from caulk.runtime.manifests.installation import installation
from caulk.runtime.spec.settings import Settings


class ChartProject(NamedTuple):
    names: ProjectNames
    files: dict[str, str | bytes]
    warnings: list[str]


def chart_project(
    chart: Path,
    api: str,
    kind_name: str | None,
    values_files: Sequence[Path],
    helm: HelmProgram,
    origin: Origin,
) -> ChartProject:
    source = ChartSource.read(chart)
    names = names_for(re.sub(r"[^a-z0-9]+", "-", source.name.lower()), kind_name)
    kind = Kind(api, names.kind)
    if "." not in kind.group or is_wildcard(kind):
        raise UsageError(f"--api needs a group with a dot, as in example.com/v1, not {api!r}")
    files = dict(chart_files(source.path))
    defaults = yaml.load(files.get("values.yaml", b""), source=f"{chart}/values.yaml")
    values = sample_values(values_files, defaults)
    found = survey(source, files, values, helm)
    rbac, deployment = _installation(source, found, kind, names, helm)

    place = f"helm-charts/{source.name}"
    watch = {"group": kind.group, "version": kind.version, "kind": kind.kind, "chart": place}
    words = {**names._asdict(), "caulk": origin.url}
    hint = f"# The spec holds the values that differ from {place}/values.yaml.\n"
    project: dict[str, str | bytes] = {
        "watches.yaml": yaml.dump_all([[watch]]),
        "sample.yaml": hint + yaml.dump_all([kind(RELEASE, spec=values)]),
        # kubectl applies a folder's files in alphabetical order.
        "config/crd.yaml": yaml.dump_all([definition(kind)]),
        "config/rbac.yaml": yaml.dump_all(rbac),
        "config/workload.yaml": yaml.dump_all(deployment),
        "README.md": render("README.helm.md", words),
        "Dockerfile": render("Dockerfile.helm", words),
        ".gitignore": "wheels/\n",
        **{f"{place}/{name}": content for name, content in files.items()},
    }
    return ChartProject(names, project, list(_warnings(found)))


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
    return CRD(f"{resource_of(kind)}.{kind.group}", spec=spec)


def _installation(
    source: ChartSource, chart: ChartSurvey, kind: Kind, names: ProjectNames, helm: HelmProgram
) -> tuple[list[Json], list[Json]]:
    app = build([WatchEntry(kind=kind, chart=source.path)], helm.path, HelmOptions())
    app.allow(kind, "update", subresource="finalizers")
    allow_kinds(app, chart)
    namespace = f"{names.distribution}-system"
    parts = installation(app, Settings(), namespace, image=names.distribution)

    rules = next(each for each in parts["rbac"] if each["kind"] == "ClusterRole")["rules"]
    for rule in granting_rules(chart):
        if rule not in rules:
            rules.append(rule)
    pod = parts["deployment"][0]["spec"]["template"]["spec"]
    pod["containers"][0]["args"].append("--metrics-secure")
    return parts["rbac"], parts["deployment"]


def _warnings(chart: ChartSurvey) -> Iterator[str]:
    if chart.refusal:
        rules = (
            "may lack rules" if chart.rendered else "has only the kinds that templates spell out"
        )
        yield (
            f"sample.yaml will not install as it is, and config/rbac.yaml {rules}. "
            f"Start again with --values FILE, giving what the chart needs:\n{chart.refusal}"
        )
    if guessed := guessed_plurals(chart):
        yield (
            f"the chart has no CRD for {', '.join(guessed)}, so config/rbac.yaml guesses their "
            "names. `kubectl api-resources` shows the real ones"
        )
    if any(
        {"bind", "escalate"} & set(rule.get("verbs") or ()) and not rule.get("resourceNames")
        for rule in granting_rules(chart)
    ):
        yield (
            "the chart's roles need `bind` or `escalate` on any role, so config/rbac.yaml lets "
            "the operator give itself any permission"
        )
