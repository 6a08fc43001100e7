"""The permissions that it takes to install a chart.

An account can make a role only if it holds all that the role grants or may ``escalate``. It can
bind a role only if it holds all that or may ``bind`` the role.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from caulk.cli.scaffold.chart_survey import RELEASE, ChartSurvey
from caulk.helm.library import VERBS
from caulk.kube.codec import Json
from caulk.kube.kinds import POD, Kind, resource_of
from caulk.runtime.api import Operator
from caulk.runtime.spec.rbac import is_built_in

CRD = Kind("apiextensions.k8s.io/v1", "CustomResourceDefinition")
_RBAC = "rbac.authorization.k8s.io"


def allow_kinds(app: Operator, chart: ChartSurvey) -> None:
    """Lets the operator manage the kinds that the chart makes, and read those that Helm reads."""
    plurals = _plurals(chart)

    def allow(kind: Kind, *verbs: str) -> None:
        app.allow(replace(kind, plural=plurals.get((kind.group, kind.kind))), *verbs)

    for kind in chart.spelt_out.union(kind for kind, _ in chart.objects):
        allow(kind, *VERBS)
    for kind in chart.looked_up:
        allow(kind, "get", "list")
    for _, body in chart.objects:
        if _at(body, "metadata", "annotations", "helm.sh/hook-output-log-policy"):
            app.allow(POD, "list")
            app.allow(POD, "get", subresource="log")
        # The author of an admission policy must be able to read its parameters.
        if isinstance(parameters := _at(body, "spec", "paramKind"), dict):
            allow(Kind(parameters.get("apiVersion", ""), parameters.get("kind", "")), "get")


def granting_rules(chart: ChartSurvey) -> Iterator[Json]:
    """Yields the rules that it takes to make the chart's roles and bindings."""
    objects = [(kind.kind, body) for kind, body in chart.objects if kind.group == _RBAC]
    held = {}
    for kind, body in objects:
        for rule in body.get("rules") or ():
            if isinstance(rule, dict):
                yield _for_any_release(rule)
        if body.get("aggregationRule") is not None:
            # A request to create has no name, so this cannot be limited to one role.
            yield {"apiGroups": [_RBAC], "resources": ["clusterroles"], "verbs": ["escalate"]}
        elif kind in ("Role", "ClusterRole"):
            held[_role(kind, _at(body, "metadata", "name"), body)] = body
    for _, body in objects:
        kind, name = _at(body, "roleRef", "kind"), _at(body, "roleRef", "name")
        role = held.get(_role(kind, name, body))
        if kind and name and not (role and _precedes(role, body)):
            rule = {"apiGroups": [_RBAC], "resources": [f"{kind.lower()}s"], "verbs": ["bind"]}
            yield _for_any_release({**rule, "resourceNames": [name]})


def guessed_plurals(chart: ChartSurvey) -> list[str]:
    """The resources of the rendered kinds that neither Kubernetes nor the chart defines."""
    plurals = _plurals(chart)
    return sorted(
        {
            f"{resource_of(kind)}.{kind.group}"
            for kind, _ in chart.objects
            if not is_built_in(kind) and (kind.group, kind.kind) not in plurals
        }
    )


def _role(kind: str, name: str, user: Json) -> tuple[str, str, str]:
    """Identifies the role that `user` is, or binds."""
    return kind, name, (_at(user, "metadata", "namespace") or RELEASE) if kind == "Role" else ""


def _precedes(role: Json, binding: Json) -> bool:
    """Whether the role exists whenever Helm makes the binding."""
    role_events, events = _hook_events(role), _hook_events(binding)
    if not role_events:
        return not events & {"pre-install", "pre-upgrade", "pre-rollback", "post-delete"}
    return bool(events) and events <= role_events and _hook_order(role) <= _hook_order(binding)


def _hook_events(body: Json) -> set[str]:
    events = _at(body, "metadata", "annotations", "helm.sh/hook") or ""
    return set(str(events).replace(",", " ").split())


def _hook_order(body: Json) -> tuple[int, str]:
    """Helm runs hooks by weight, and then by name."""
    weight = str(_at(body, "metadata", "annotations", "helm.sh/hook-weight"))
    number = int(weight) if re.fullmatch(r"[-+]?\d+", weight) else 0
    return number, str(_at(body, "metadata", "name"))


def _for_any_release(rule: Json) -> Json:
    """Drops the names of a rule if they follow the release's, since RBAC has no patterns."""
    varies = any(RELEASE in str(name) for name in rule.get("resourceNames") or ())
    return {key: value for key, value in rule.items() if not (varies and key == "resourceNames")}


def _plurals(chart: ChartSurvey) -> dict[tuple[str, str], str]:
    specs = (body.get("spec") for kind, body in chart.objects if kind == CRD)
    return {
        (_at(spec, "group"), _at(spec, "names", "kind")): _at(spec, "names", "plural")
        for spec in specs
    }


def _at(value: Any, *path: str) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value
