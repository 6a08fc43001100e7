"""An operator's service account, and its roles."""

from collections.abc import Iterable, Iterator

from caulk.kube.codec import Json
from caulk.kube.kinds import resource_of
from caulk.kube.scopes import is_namespaced
from caulk.runtime.spec.operator import App, operator_spec
from caulk.runtime.spec.rbac import rules_of
from caulk.runtime.spec.rbac_rule import RbacRule
from caulk.runtime.spec.settings import Settings

_RBAC = "rbac.authorization.k8s.io"
_VERBS = ("get", "list", "watch", "create", "update", "patch", "delete")


def rbac(app: App, settings: Settings, account: str, namespace: str) -> list[Json]:
    """Returns a service account and the least roles that the operator needs with these settings."""
    by_namespace: dict[str, list[RbacRule]] = {}
    for rule in rules_of(operator_spec(app), settings, namespace):
        for where in rule.namespaces(settings.namespaces, namespaced=is_namespaced(rule.kind)):
            by_namespace.setdefault(where, []).append(rule)
    objects: list[Json] = [
        {
            "apiVersion": "v1",
            "kind": "ServiceAccount",
            "metadata": {"name": account, "namespace": namespace},
        }
    ]
    for where, wanted in sorted(by_namespace.items()):
        kind = "Role" if where else "ClusterRole"
        # Roles are named for the account's namespace too, so that two installations never clash.
        name = account if where == namespace else f"{namespace}:{account}"
        metadata = {"name": name, "namespace": where} if where else {"name": name}
        head = {"apiVersion": f"{_RBAC}/v1", "kind": kind, "metadata": metadata}
        objects.append({**head, "rules": list(_rules(wanted))})
        objects.append(
            {
                **head,
                "kind": f"{kind}Binding",
                "roleRef": {"apiGroup": _RBAC, "kind": kind, "name": name},
                "subjects": [{"kind": "ServiceAccount", "name": account, "namespace": namespace}],
            }
        )
    return objects


def _rules(wanted: Iterable[RbacRule]) -> Iterator[Json]:
    verbs: dict[tuple[str, str], set[str]] = {}
    for rule in wanted:
        resource = f"{resource_of(rule.kind)}/{rule.subresource}".rstrip("/")
        verbs.setdefault((rule.kind.group, resource), set()).update(rule.verbs)
    resources: dict[tuple[str, tuple[str, ...]], list[str]] = {}
    for (group, resource), allowed in sorted(verbs.items()):
        ordered = (*(verb for verb in _VERBS if verb in allowed), *sorted(allowed - {*_VERBS}))
        resources.setdefault((group, ordered), []).append(resource)
    for (group, ordered), names in resources.items():
        yield {"apiGroups": [group], "resources": names, "verbs": list(ordered)}
