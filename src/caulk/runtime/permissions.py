"""The least that an operator must be allowed, as follows from what it declares."""

import logging
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from caulk.kube.api import Api, rule
from caulk.kube.errors import Forbidden, NotFound
from caulk.kube.kinds import Kind
from caulk.runtime import leadership
from caulk.runtime.controller import Controller
from caulk.runtime.events import EVENT
from caulk.runtime.settings import Address, Settings

if TYPE_CHECKING:
    from caulk.runtime.operator import Operator

log = logging.getLogger("caulk")

_READ = ("get", "list", "watch")
_METRICS_REVIEWS = (
    Kind("authentication.k8s.io/v1", "TokenReview", scope="Cluster"),
    Kind("authorization.k8s.io/v1", "SubjectAccessReview", scope="Cluster"),
)
_REVIEWS = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews"


class Need(NamedTuple):
    kind: Kind
    verbs: tuple[str, ...]
    subresource: str = ""
    certain: bool = True
    """Otherwise it depends on what passes do, and a role may well be narrower."""
    namespace: str | None = None
    """By default, wherever the operator watches."""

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
        yield Need(kind, ("patch",), "status", certain=defines)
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
    if kind.scope == "Cluster":  # whose Events go here
        yield Need(EVENT, ("create", "patch"), certain=False, namespace="default")


async def check(api: Api, wanted: Iterator[Need], namespaces: Sequence[str]) -> None:
    """Raises `Forbidden`, naming every missing rule, before anything has been written."""
    questions: dict[tuple[Kind, str, str, str], None] = {}
    for need in wanted:
        if need.certain and not (kind := need.kind)._wildcard:
            endpoint = await api.endpoint(kind)
            resource = f"{endpoint.plural}/{need.subresource}".rstrip("/")
            for namespace in need.namespaces(namespaces, namespaced=endpoint.namespaced):
                questions.update(dict.fromkeys((kind, resource, namespace, v) for v in need.verbs))

    missing: dict[tuple[Kind, str, str], list[str]] = {}
    try:
        for kind, resource, namespace, verb in questions:
            if not await _allowed(api, kind, resource, namespace, verb):
                missing.setdefault((kind, resource, namespace), []).append(verb)
    except (Forbidden, NotFound) as error:
        log.debug("Permissions cannot be checked in advance: %s", error)
    if missing:
        rules = "".join(f"\n  {rule(verbs, *where)}" for where, verbs in missing.items())
        raise Forbidden(
            403,
            "Forbidden",
            f"permission is missing. Grant these rules:{rules}\n`caulk manifests` prints all that "
            "the operator needs. To start regardless, pass --no-check-permissions",
        )


def attributes(group: str, resource: str, namespace: str, verb: str) -> dict[str, str]:
    """What an access review asks about."""
    plural, _, subresource = resource.partition("/")
    return {
        "group": group,
        "resource": plural,
        "subresource": subresource,
        "namespace": namespace,
        "verb": verb,
    }


async def _allowed(api: Api, kind: Kind, resource: str, namespace: str, verb: str) -> bool:
    question = {"resourceAttributes": attributes(kind.group, resource, namespace, verb)}
    review = msgspec.json.encode({"spec": question})
    reply = await api.transport.request("POST", _REVIEWS, body=review, repeatable=True)
    return bool(msgspec.json.decode(reply.body)["status"]["allowed"])
