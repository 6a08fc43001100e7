"""What a provider needs beyond the role that Crossplane's RBAC manager grants it."""

from caulk.kube.codec import Json
from caulk.kube.kinds import resource_of
from caulk.managed.models import Usage
from caulk.runtime.api import Operator
from caulk.runtime.manifests import definitions, rbac
from caulk.runtime.spec.operator import operator_spec
from caulk.runtime.spec.settings import Settings

_ANY_VERB = {
    ("", "secrets"),
    ("", "configmaps"),
    ("", "events"),
    ("coordination.k8s.io", "leases"),
}
_ON_OWN_KINDS = {"get", "list", "watch", "create", "update", "patch"}


def ungranted_rules(app: Operator) -> list[Json]:
    own = {(crd["spec"]["group"], crd["spec"]["names"]["plural"]) for crd in definitions(app)}
    # Garbage collection deletes usages, although a kind that is owned is declared as deletable.
    usages = {
        (model.__kind__.group, resource_of(model.__kind__))
        for model in operator_spec(app).defined
        if issubclass(model, Usage)
    }

    def is_granted(group: str, resource: str, verb: str) -> bool:
        plural, _, subresource = resource.partition("/")
        if (group, resource) in _ANY_VERB or (group, resource) in usages:
            return True
        verbs = {"": _ON_OWN_KINDS, "status": _ON_OWN_KINDS, "finalizers": {"update"}}
        return (group, plural) in own and verb in verbs.get(subresource, ())

    return [
        {"apiGroups": [group], "resources": [resource], "verbs": verbs}
        for role in rbac(app, Settings(), app.name, "default")
        for rule in role.get("rules", ())
        for group in rule["apiGroups"]
        for resource in rule["resources"]
        if (verbs := [verb for verb in rule["verbs"] if not is_granted(group, resource, verb)])
    ]
