"""The children that a Tenant can ask for, one for each way in which caulk ties a child to an owner.

The operator, the users and the model all read this table. It knows nothing of caulk.
"""

import base64
from dataclasses import dataclass

TENANT_LABEL = "model.caulk.dev/tenant"
ROLE_LABEL = "model.caulk.dev/role"
RUN_LABEL = "model.caulk.dev/run"


@dataclass(frozen=True)
class Role:
    name: str
    kind: str
    place: str
    """``near`` is the owner's namespace, and ``far`` another. ``cluster`` is for a cluster-scoped
    kind. The rest are remote clusters."""
    once: bool = False
    """It is made by `ctx.create` with a random content, where the others are applied."""
    fixed_name: bool = False
    """It is not named by `ctx.name`, and is always put with ``adopt=True``."""

    @property
    def near(self) -> bool:
        return self.place == "near"

    @property
    def remote(self) -> bool:
        return self.place in REMOTE_CLUSTERS

    @property
    def api_version(self) -> str:
        return "rbac.authorization.k8s.io/v1" if self.kind == "ClusterRole" else "v1"

    def namespace(self, run: str) -> str | None:
        return None if self.place == "cluster" else f"{run}-{self.place}"

    def build(self, run: str, tenant: str, name: str, content: str) -> dict:
        labels = {RUN_LABEL: run, TENANT_LABEL: tenant, ROLE_LABEL: self.name}
        metadata = {"name": name, "labels": labels}
        if namespace := self.namespace(run):
            metadata["namespace"] = namespace
        head = {"apiVersion": self.api_version, "kind": self.kind, "metadata": metadata}
        return head | self.holding(content)

    def holding(self, content: str) -> dict:
        """The fields in which an object of this kind holds a text."""
        if self.kind == "ClusterRole":
            rule = {"apiGroups": [""], "resources": ["pods"], "verbs": ["get"]}
            return {"rules": [{**rule, "resourceNames": [content]}]}
        if self.kind == "Secret":
            content = base64.b64encode(content.encode()).decode()
        return {"data": {"content": content}}

    def content(self, obj: dict) -> str:
        if self.kind == "ClusterRole":
            return obj["rules"][0]["resourceNames"][0]
        content = obj["data"]["content"]
        return base64.b64decode(content).decode() if self.kind == "Secret" else content


REMOTE_CLUSTERS = ("east", "west")

ROLES = {
    role.name: role
    for role in (
        Role("settings", "ConfigMap", "near"),
        Role("password", "Secret", "near", once=True),
        Role("volume", "ConfigMap", "near", fixed_name=True),
        Role("route", "ConfigMap", "far"),
        Role("token", "Secret", "far", once=True),
        Role("access", "ClusterRole", "cluster"),
        Role("east", "ConfigMap", "east"),
        Role("west", "ConfigMap", "west"),
    )
}
