"""An operator's service account, and its roles."""

from collections.abc import Iterable, Iterator

from caulk.kube.codec import Json
from caulk.kube.scopes import is_namespaced
from caulk.runtime.operator import Operator
from caulk.runtime.permissions import Need, needs
from caulk.runtime.settings import Settings

_RBAC = "rbac.authorization.k8s.io"
_VERBS = ("get", "list", "watch", "create", "update", "patch", "delete")


def rbac(operator: Operator, settings: Settings, account: str, namespace: str) -> list[Json]:
    """A service account with the least that lets the operator run with these settings."""
    by_namespace: dict[str, list[Need]] = {}
    for need in needs(operator, settings, namespace):
        for where in need.namespaces(settings.namespaces, namespaced=is_namespaced(need.kind)):
            by_namespace.setdefault(where, []).append(need)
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


def _rules(wanted: Iterable[Need]) -> Iterator[Json]:
    verbs: dict[tuple[str, str], set[str]] = {}
    for need in wanted:
        resource = f"{need.kind._resource}/{need.subresource}".rstrip("/")
        verbs.setdefault((need.kind.group, resource), set()).update(need.verbs)
    resources: dict[tuple[str, tuple[str, ...]], list[str]] = {}
    for (group, resource), allowed in sorted(verbs.items()):
        ordered = (*(verb for verb in _VERBS if verb in allowed), *sorted(allowed - {*_VERBS}))
        resources.setdefault((group, ordered), []).append(resource)
    for (group, ordered), names in resources.items():
        yield {"apiGroups": [group], "resources": names, "verbs": list(ordered)}
