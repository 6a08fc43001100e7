"""Asking the server what this client may do, and what a 403 says about a namespace."""

import asyncio
import enum
from collections.abc import Awaitable, Collection, Iterable
from contextlib import suppress
from typing import NamedTuple, TypeVar

import msgspec

from caulk.kube.api import Api
from caulk.kube.errors import Forbidden, NotFound
from caulk.kube.kinds import Kind
from caulk.kube.wire import Key, parse

T = TypeVar("T")

_NAMESPACE = Kind("v1", "Namespace")
_NO_NAMESPACE = "-"
"""A rules review must name a namespace. No namespace can have this name, so a review of it shows
only what ClusterRoleBindings grant.
"""


class Permission(NamedTuple):
    group: str
    resource: str
    """A plural, such as ``pods`` or ``pods/status``."""
    namespace: str
    """Empty for the whole cluster."""
    verb: str


class Existence(enum.Enum):
    """What a client can tell of a namespace in which it has been refused."""

    EXISTS = enum.auto()
    DELETED = enum.auto()
    """The namespace is gone, or is being deleted with everything in it."""
    UNKNOWN = enum.auto()
    """The namespace binds no role to the client, which is also how a deleted one looks."""


class _Rule(msgspec.Struct, rename="camel"):
    verbs: list[str] | None = None
    api_groups: list[str] | None = None
    resources: list[str] | None = None
    resource_names: list[str] | None = None

    def grants(self, wanted: Permission) -> bool:
        subresource = wanted.resource.partition("/")[2]
        resources = {"*", wanted.resource, *([f"*/{subresource}"] if subresource else [])}
        return not (
            self.resource_names
            or {"*", wanted.verb}.isdisjoint(self.verbs or ())
            or {"*", wanted.group}.isdisjoint(self.api_groups or ())
            or resources.isdisjoint(self.resources or ())
        )


class _Verdict(msgspec.Struct, rename="camel"):
    """The status of either kind of review."""

    allowed: bool = False
    resource_rules: list[_Rule] | None = None
    incomplete: bool = False
    """Whether some authorizer, such as a webhook, cannot list its rules and may allow more."""
    evaluation_error: str = ""

    def grants(self, wanted: Permission) -> bool:
        return any(rule.grants(wanted) for rule in self.resource_rules or ())


class _Review(msgspec.Struct):
    status: _Verdict


_review = msgspec.json.Decoder(_Review)


async def denied(api: Api, wanted: Collection[Permission]) -> set[Permission]:
    """Returns the permissions among `wanted` that the client lacks.

    This takes one rules review for the cluster, and one for each namespace that needs more than the
    cluster grants. Permissions are reviewed one by one only where the rules are incomplete. Raises
    `Forbidden` or `NotFound` if the server allows no reviews.
    """
    rules = {"": await _rules_if_allowed(api, _NO_NAMESPACE)}
    lacking = [each for each in wanted if not rules[""].grants(each)]
    namespaces = list({each.namespace for each in lacking} - {""})
    rules.update(
        zip(namespaces, await _all(_rules_if_allowed(api, n) for n in namespaces), strict=True)
    )
    lacking = [each for each in lacking if not rules[each.namespace].grants(each)]
    doubtful = {each for each in lacking if rules[each.namespace].incomplete}
    # What is allowed in the whole cluster need not be asked about in each namespace.
    everywhere = await _allowed(api, {each._replace(namespace="") for each in doubtful})
    allowed = {each for each in doubtful if each._replace(namespace="") in everywhere}
    allowed |= await _allowed(api, {each for each in doubtful - allowed if each.namespace})
    return set(lacking) - allowed


async def existence_of(api: Api, namespace: str) -> Existence:
    """Finds out whether a namespace exists, after a request in it was forbidden.

    The server authorizes a request before it looks for the namespace, and deleting a namespace
    deletes its Roles. So without the right to get Namespaces, the only evidence is a RoleBinding
    that is still there: it adds rules to those of the cluster, or an error if its Role is missing.
    """
    with suppress(Forbidden):
        found = await api.get(_NAMESPACE, Key("", namespace))
        return Existence.EXISTS if found and not found.meta.deleting else Existence.DELETED
    inside, outside = await _all(_rules(api, each) for each in (namespace, _NO_NAMESPACE))
    more_rules = len(inside.resource_rules or ()) > len(outside.resource_rules or ())
    more_errors = len(inside.evaluation_error) > len(outside.evaluation_error)
    return Existence.EXISTS if more_rules or more_errors else Existence.UNKNOWN


def attributes(group: str, resource: str, namespace: str, verb: str) -> dict[str, str]:
    """The ``resourceAttributes`` of an access review."""
    plural, _, subresource = resource.partition("/")
    return {
        "group": group,
        "resource": plural,
        "subresource": subresource,
        "namespace": namespace,
        "verb": verb,
    }


async def _rules(api: Api, namespace: str) -> _Verdict:
    return await _ask(api, "selfsubjectrulesreviews", {"namespace": namespace})


async def _rules_if_allowed(api: Api, namespace: str) -> _Verdict:
    try:
        return await _rules(api, namespace)
    except (Forbidden, NotFound):
        return _Verdict(incomplete=True)


async def _allowed(api: Api, wanted: Collection[Permission]) -> set[Permission]:
    verdicts = await _all(
        _ask(api, "selfsubjectaccessreviews", {"resourceAttributes": attributes(*each)})
        for each in wanted
    )
    return {each for each, verdict in zip(wanted, verdicts, strict=True) if verdict.allowed}


async def _ask(api: Api, reviews: str, spec: object) -> _Verdict:
    path, body = f"/apis/authorization.k8s.io/v1/{reviews}", msgspec.json.encode({"spec": spec})
    reply = await api.transport.request("POST", path, body=body, repeatable=True)
    return parse(_review, reply.body).status


async def _all(requests: Iterable[Awaitable[T]]) -> list[T]:
    """Runs requests concurrently. The first failure cancels the others, and is raised as is."""
    tasks = [asyncio.ensure_future(each) for each in requests]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
