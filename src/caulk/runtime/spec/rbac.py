"""The least that an operator must be allowed, as follows from what it declares."""

from collections.abc import Iterator

from caulk.kube.kinds import EVENT, LEASE, Kind
from caulk.kube.scopes import is_namespaced
from caulk.runtime.spec.controller import ControllerSpec
from caulk.runtime.spec.operator import OperatorSpec
from caulk.runtime.spec.rbac_rule import RbacRule
from caulk.runtime.spec.settings import Address, Settings

LEASE_VERBS = ("get", "create", "update")

_READ = ("get", "list", "watch")
_METRICS_REVIEWS = (
    Kind("authentication.k8s.io/v1", "TokenReview", scope="Cluster"),
    Kind("authorization.k8s.io/v1", "SubjectAccessReview", scope="Cluster"),
)


def rules_of(operator: OperatorSpec, settings: Settings, own_namespace: str) -> Iterator[RbacRule]:
    """`own_namespace` is the namespace that the operator runs in."""
    for controller in operator.controllers:
        yield from _controller_rules(controller)
    yield from operator.extra_rules
    if settings.leader_elect:
        namespace = settings.leader_election_namespace or own_namespace
        # Existing roles often limit these to one Lease by name, which a check would not see.
        yield RbacRule(LEASE, LEASE_VERBS, certain=False, namespace=namespace)
    if settings.metrics_secure and Address.parse(settings.metrics_address):
        for review in _METRICS_REVIEWS:
            yield RbacRule(review, ("create",), certain=False)


def _controller_rules(controller: ControllerSpec) -> Iterator[RbacRule]:
    kind, declared, defines = controller.kind, controller.declared, controller.defines_kind
    yield RbacRule(kind, _READ)
    if defines or controller.finalize or declared.owns:
        yield RbacRule(kind, ("patch",), certain=controller.finalize is not None)
    if defines or "status" in getattr(controller.model, "__struct_fields__", ["status"]):
        yield RbacRule(kind, ("patch",), "status", certain=defines, own_status=True)
        if not is_built_in(kind):  # its CRD may lack /status, which only a server can tell
            yield RbacRule(kind, ("patch",), certain=False)
    if declared.owns:  # for blockOwnerDeletion, where the server enforces that
        yield RbacRule(kind, ("update",), "finalizers", certain=False)
    for each in declared.owns:
        yield RbacRule(each, (*_READ, "create", "patch"))
        yield RbacRule(each, ("delete",), certain=False)
    for each in (*declared.reads, *(watch.kind for watch in declared.watches)):
        yield RbacRule(each, _READ)
    for each in declared.edits:
        yield RbacRule(each, ("get", "patch", "delete"), certain=False)
    yield RbacRule(EVENT, ("create", "patch"), certain=False)
    if not is_namespaced(kind):  # the Events of a cluster-scoped object go in default
        yield RbacRule(EVENT, ("create", "patch"), certain=False, namespace="default")


def is_built_in(kind: Kind) -> bool:
    """Kubernetes' own kinds have /status if they have a status."""
    return "." not in kind.group or kind.group.endswith(".k8s.io")
