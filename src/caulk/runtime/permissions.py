"""The least that an operator must be allowed, as follows from what it declares."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from caulk.kube.api import Api, rule
from caulk.kube.authorization import Permission, attributes, denied
from caulk.kube.errors import Forbidden, NotFound
from caulk.kube.kinds import Kind
from caulk.kube.scopes import is_namespaced
from caulk.runtime import leadership
from caulk.runtime.controller import Controller
from caulk.runtime.events import EVENT
from caulk.runtime.settings import Address, Settings

if TYPE_CHECKING:
    from caulk.runtime.operator import Operator

__all__ = ["Need", "attributes", "check", "needs"]

log = logging.getLogger("caulk")

_READ = ("get", "list", "watch")
_METRICS_REVIEWS = (
    Kind("authentication.k8s.io/v1", "TokenReview", scope="Cluster"),
    Kind("authorization.k8s.io/v1", "SubjectAccessReview", scope="Cluster"),
)
_MOST_RULES_SHOWN = 40


class Need(NamedTuple):
    kind: Kind
    verbs: tuple[str, ...]
    subresource: str = ""
    certain: bool = True
    """Otherwise it depends on what passes do, and a role may well be narrower."""
    namespace: str | None = None
    """By default, wherever the operator watches."""
    own_status: bool = False
    """It is for the status of a controller's own objects, wherever the server keeps that."""

    def namespaces(self, watched: Sequence[str], *, namespaced: bool) -> Sequence[str]:
        """Where it must be granted. An empty name means the whole cluster."""
        if self.namespace is not None:
            return [self.namespace]
        return watched if watched and namespaced else [""]


def needs(operator: "Operator", settings: Settings, home: str) -> Iterator[Need]:
    """`home` is the namespace that the operator runs in."""
    for controller in operator._controllers:
        yield from _controller_needs(controller)
    yield from operator._allowances
    if settings.leader_elect:
        namespace = settings.leader_election_namespace or home
        # Existing roles often limit these to one Lease by name, which a check would not see.
        yield Need(leadership.LEASE, leadership.VERBS, certain=False, namespace=namespace)
    if settings.metrics_secure and Address.parse(settings.metrics_address):
        for review in _METRICS_REVIEWS:
            yield Need(review, ("create",), certain=False)


def _controller_needs(controller: Controller[Any]) -> Iterator[Need]:
    kind, declared, defines = controller.kind, controller._declared, controller._defines
    yield Need(kind, _READ)
    if defines or controller._finalizer or declared.owns:
        yield Need(kind, ("patch",), certain=controller._finalizer is not None)
    if defines or "status" in getattr(controller._model, "__struct_fields__", ["status"]):
        yield Need(kind, ("patch",), "status", certain=defines, own_status=True)
        if not _is_built_in(kind):  # its CRD may lack /status, which only a server can tell
            yield Need(kind, ("patch",), certain=False)
    if declared.owns:  # for blockOwnerDeletion, where the server enforces that
        yield Need(kind, ("update",), "finalizers", certain=False)
    for each in declared.owns:
        yield Need(each, (*_READ, "create", "patch"))
        yield Need(each, ("delete",), certain=False)
    for each in (*declared.reads, *(watch._kind for watch in declared.watches)):
        yield Need(each, _READ)
    for each in declared.edits:
        yield Need(each, ("get", "patch", "delete"), certain=False)
    yield Need(EVENT, ("create", "patch"), certain=False)
    if not is_namespaced(kind):  # whose Events go here
        yield Need(EVENT, ("create", "patch"), certain=False, namespace="default")


def _is_built_in(kind: Kind) -> bool:
    """Kubernetes' own kinds have /status if they have a status."""
    return "." not in kind.group or kind.group.endswith(".k8s.io")


async def check(
    api: Api, wanted: Iterator[Need], namespaces: Sequence[str], *, strict: bool = False
) -> None:
    """Names every missing rule before anything has been written.

    Raises `Forbidden` if no namespace could be served or, when `strict`, if any could not.
    """
    required: dict[Permission, Kind] = {}
    for_status: dict[Permission, Kind] = {}
    for need in wanted:
        if (kind := need.kind)._wildcard or not (need.certain or need.own_status):
            continue
        endpoint = await api.endpoint(kind)
        resource = f"{endpoint.plural}/{need.subresource}".rstrip("/")
        if need.own_status and not endpoint.has_status and not _is_built_in(kind):
            # Passes may never write a status, and a role that lacks this has always been accepted.
            resource, into = endpoint.plural, for_status
        elif need.certain:
            into = required
        else:
            continue
        for namespace in need.namespaces(namespaces, namespaced=endpoint.namespaced):
            into.update({Permission(kind.group, resource, namespace, v): kind for v in need.verbs})

    try:
        lacking = await denied(api, required | for_status)
    except (Forbidden, NotFound) as error:
        log.debug("Permissions cannot be checked in advance: %s", error)
        return
    missing = {each: kind for each, kind in required.items() if each in lacking}
    unusable = {each.namespace for each in missing}
    if unusable and (strict or "" in unusable or unusable >= {*namespaces}):
        raise Forbidden(
            403,
            "Forbidden",
            f"permission is missing. Grant these rules:{_rules(missing)}\n`caulk manifests` prints "
            "all that the operator needs. To start regardless, pass --no-check-permissions",
        )
    if unusable:
        log.error(
            "Permission is missing in %d of %d namespaces, and the others are served. If one has "
            "been deleted or is mistyped, correct --namespace. Otherwise grant these rules:%s",
            len(unusable),
            len(namespaces),
            _rules(missing),
        )
    lacking = {each for each in lacking if each.namespace not in unusable}
    if unwritable := {each: kind for each, kind in for_status.items() if each in lacking}:
        log.warning(
            "A kind without /status has its status written to the object itself. If passes set a "
            "status or a condition, grant these rules:%s",
            _rules(unwritable),
        )


def _rules(missing: Mapping[Permission, Kind]) -> str:
    verbs: dict[tuple[Kind, str, str], list[str]] = {}
    for each, kind in missing.items():
        verbs.setdefault((kind, each.resource, each.namespace), []).append(each.verb)
    by_namespace = sorted(verbs, key=lambda where: where[2])
    lines = [rule(verbs[where], *where) for where in by_namespace[:_MOST_RULES_SHOWN]]
    if rest := by_namespace[_MOST_RULES_SHOWN:]:
        lines.append(f"and {len(rest)} more, in {', '.join(sorted({each[2] for each in rest}))}")
    return "".join(f"\n  {line}" for line in lines)
