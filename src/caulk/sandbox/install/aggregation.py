"""Waits for aggregated ClusterRoles, which have no rules until a controller has filled them in."""

import asyncio
import time

from caulk.kube.client import Client
from caulk.kube.codec import Json
from caulk.kube.kinds import Kind
from caulk.kube.selectors import LabelSelector
from caulk.sandbox.errors import SandboxError

CLUSTER_ROLE = Kind("rbac.authorization.k8s.io/v1", "ClusterRole")

_TIMEOUT = 120


async def until_aggregated(client: Client) -> None:
    deadline = time.monotonic() + _TIMEOUT
    while names := incomplete(await client.list(CLUSTER_ROLE)):
        if time.monotonic() > deadline:
            raise SandboxError(f"the ClusterRole {names[0]} was not aggregated in {_TIMEOUT} s")
        await asyncio.sleep(0.05)


def incomplete(roles: list[Json]) -> list[str]:
    """The names of the roles that lack a rule of some role that they select."""

    def lacks_rules(role: Json) -> bool:
        given = role.get("aggregationRule", {}).get("clusterRoleSelectors") or ()
        return any(
            rule not in (role.get("rules") or ())
            for selector in map(LabelSelector.of, given)
            for other in roles
            if selector.matches(other["metadata"].get("labels", {}))
            for rule in other.get("rules") or ()
        )

    return [role["metadata"]["name"] for role in roles if lacks_rules(role)]
