"""What `managementPolicies`, `deletionPolicy` and the pause annotation allow."""

from caulk.kube.errors import ConfigError
from caulk.managed.models import Resource

PAUSED = "crossplane.io/paused"

_ALL = frozenset({"Observe", "Create", "Update", "Delete", "LateInitialize"})


def is_paused(resource: Resource) -> bool:
    asked = resource.metadata.annotations.get(PAUSED) == "true"
    return asked or not resource.spec.management_policies


def allowed(resource: Resource, *, enabled: bool) -> frozenset[str]:
    """A list of actions overrides `deletionPolicy`, which counts only under ``["*"]``."""
    listed = frozenset[str](resource.spec.management_policies)
    if listed == {"*"}:
        return _ALL - {"Delete"} if resource.spec.deletion_policy == "Orphan" else _ALL
    if not enabled:
        raise ConfigError(
            f"managementPolicies is {sorted(listed)}, but this provider runs without management "
            'policies: enable them, or give "*" alone'
        )
    if "*" in listed or "Observe" not in listed:
        raise ConfigError(
            f"managementPolicies {sorted(listed)} is not supported: "
            'give "*" alone, or Observe and any other actions'
        )
    return listed
