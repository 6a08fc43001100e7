"""Checking at start-up that the operator has been granted the rules that it needs."""

import logging
from collections.abc import Iterator, Mapping, Sequence

from caulk.kube.api import Api, rule
from caulk.kube.authorization import Permission, denied
from caulk.kube.errors import Forbidden, NotFound
from caulk.kube.kinds import Kind, is_wildcard
from caulk.runtime.spec.rbac import is_built_in
from caulk.runtime.spec.rbac_rule import RbacRule

log = logging.getLogger("caulk")

_MOST_RULES_SHOWN = 40


async def check(
    api: Api, wanted: Iterator[RbacRule], namespaces: Sequence[str], *, strict: bool = False
) -> None:
    """Names every missing rule before anything has been written.

    Raises `Forbidden` if no namespace could be served or, when `strict`, if any could not.
    """
    required: dict[Permission, Kind] = {}
    for_status: dict[Permission, Kind] = {}
    for needed in wanted:
        if is_wildcard(kind := needed.kind) or not (needed.certain or needed.own_status):
            continue
        endpoint = await api.endpoint(kind)
        resource = f"{endpoint.plural}/{needed.subresource}".rstrip("/")
        if needed.own_status and not endpoint.has_status and not is_built_in(kind):
            # Passes may never write a status, and a role that lacks this has always been accepted.
            resource, into = endpoint.plural, for_status
        elif needed.certain:
            into = required
        else:
            continue
        for namespace in needed.namespaces(namespaces, namespaced=endpoint.namespaced):
            into.update(
                {Permission(kind.group, resource, namespace, v): kind for v in needed.verbs}
            )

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
