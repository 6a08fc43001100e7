"""The RBAC rules that an operator needs, derived from what it declares."""

from collections.abc import Iterator

from caulk.kube.kinds import EVENT, LEASE, POD, Kind
from caulk.kube.scopes import is_namespaced
from caulk.runtime.spec.controller import ControllerSpec
from caulk.runtime.spec.operator import OperatorSpec
from caulk.runtime.spec.rbac_rule import RbacRule
from caulk.runtime.spec.settings import Address, Settings

LEASE_VERBS = ("get", "create", "update")

_READ = ("get", "list", "watch")
# A WebSocket begins with a GET. Newer servers demand `create` for it as well, as SPDY always did.
_POD_RULES = {
    "exec": RbacRule(POD, ("get", "create"), "exec"),
    "port_forward": RbacRule(POD, ("get", "create"), "portforward"),
    "logs": RbacRule(POD, ("get",), "log"),
    "evict": RbacRule(POD, ("create",), "eviction"),
}
_METRICS_REVIEWS = (
    Kind("authentication.k8s.io/v1", "TokenReview", scope="Cluster"),
    Kind("authorization.k8s.io/v1", "SubjectAccessReview", scope="Cluster"),
)


def rules_of(
    operator: OperatorSpec, settings: Settings, own_namespace: str, *, optional: bool = True
) -> Iterator[RbacRule]:
    """Yields every rule. `own_namespace` is the namespace that the operator runs in.

    Without `optional`, the rules of optional controllers are left out.
    """
    for controller in operator.controllers:
        if optional or not controller.starts_with:
            yield from controller_rules(controller)
    yield from operator.extra_rules
    if settings.leader_elect:
        namespace = settings.leader_election_namespace or own_namespace
        # Existing roles often allow only one Lease by name, which the start-up check would take for
        # a missing rule.
        yield RbacRule(LEASE, LEASE_VERBS, certain=False, namespace=namespace)
    if settings.metrics_secure and Address.parse(settings.metrics_address):
        for review in _METRICS_REVIEWS:
            yield RbacRule(review, ("create",), certain=False)


def controller_rules(controller: ControllerSpec) -> Iterator[RbacRule]:
    kind, declared, defines = controller.kind, controller.declared, controller.defines_kind
    yield RbacRule(kind, _READ)
    if defines or controller.finalize or declared.owns:
        yield RbacRule(kind, ("patch",), certain=controller.finalize is not None)
    if defines or "status" in getattr(controller.model, "__struct_fields__", ["status"]):
        yield RbacRule(kind, ("patch",), "status", certain=defines, own_status=True)
        # A CRD may lack the status subresource, and only a server can tell whether it does.
        if not is_built_in(kind):
            yield RbacRule(kind, ("patch",), certain=False)
    if declared.owns:  # Some servers require this rule from anybody who sets blockOwnerDeletion.
        yield RbacRule(kind, ("update",), "finalizers", certain=False)
    for each in declared.owns:
        yield RbacRule(each, (*_READ, "create", "patch"))
        yield RbacRule(each, ("delete",), certain=False)
    for each in (*declared.reads, *(watch.kind for watch in declared.watches)):
        yield RbacRule(each, _READ)
    for each in declared.edits:
        yield RbacRule(each, ("get", "patch", "delete"), certain=False)
    for each, subresource in declared.subresources:
        yield RbacRule(each, ("get",), certain=False)
        verbs = ("get", "patch") if subresource == "scale" else ("patch",)
        yield RbacRule(each, verbs, subresource, certain=False)
    if declared.pods:  # Each of these verbs asks the server whether it is still the same pod.
        yield RbacRule(POD, ("get",))
        yield from (_POD_RULES[verb] for verb in declared.pods)
    yield RbacRule(EVENT, ("create", "patch"), certain=False)
    # Events about a cluster-scoped object are stored in the default namespace.
    if not is_namespaced(kind):
        yield RbacRule(EVENT, ("create", "patch"), certain=False, namespace="default")


def is_built_in(kind: Kind) -> bool:
    """Whether Kubernetes itself defines the kind, in which case any status is a subresource."""
    return "." not in kind.group or kind.group.endswith(".k8s.io")
