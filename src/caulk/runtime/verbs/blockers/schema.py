"""How the lists and maps of a kind merge, as the server's OpenAPI document says."""

from typing import Any

import msgspec

from caulk.kube.api import Api
from caulk.kube.errors import Forbidden, NotFound
from caulk.kube.kinds import Kind
from caulk.kube.wire import parse


class _Node(msgspec.Struct):
    ref: str = msgspec.field(default="", name="$ref")
    all_of: "list[_Node]" = msgspec.field(default=[], name="allOf")
    properties: "dict[str, _Node]" = {}
    others: "_Node | bool" = msgspec.field(default=False, name="additionalProperties")
    items: "_Node | None" = None
    default: Any = None
    list_type: str = msgspec.field(default="", name="x-kubernetes-list-type")
    list_keys: list[str] = msgspec.field(default=[], name="x-kubernetes-list-map-keys")
    map_type: str = msgspec.field(default="", name="x-kubernetes-map-type")
    patch_strategy: str = msgspec.field(default="", name="x-kubernetes-patch-strategy")
    patch_key: str = msgspec.field(default="", name="x-kubernetes-patch-merge-key")
    keeps_unknown: bool = msgspec.field(default=False, name="x-kubernetes-preserve-unknown-fields")
    kinds: list[dict[str, str]] = msgspec.field(default=[], name="x-kubernetes-group-version-kind")


class _Components(msgspec.Struct):
    schemas: dict[str, msgspec.Raw] = {}


class _OpenApi(msgspec.Struct):
    components: _Components


_node = msgspec.json.Decoder(_Node)
_open_api = msgspec.json.Decoder(_OpenApi)
_UNDESCRIBED = _Node()


class MergeSchema:
    """The schema of one value. Where nothing is described, maps merge and lists are replaced."""

    def __init__(self, node: _Node, definitions: dict[str, msgspec.Raw]) -> None:
        self._node = self.resolved = node
        self._definitions = definitions
        self.name = ""
        """The name of the definition that this schema refers to, if it refers to one."""
        # A reference is wrapped in allOf when the field that holds it has something to add.
        if ref := node.ref or (node.all_of[0].ref if node.all_of else ""):
            self.name = ref.rpartition("/")[2]
            self.resolved = parse(_node, definitions[self.name])

    def field(self, name: str) -> "MergeSchema":
        node = self.resolved.properties.get(name)
        return MergeSchema(node, self._definitions) if node else self.others

    @property
    def others(self) -> "MergeSchema":
        """The schema of the fields that are not named."""
        others = self.resolved.others if isinstance(self.resolved.others, _Node) else _UNDESCRIBED
        return MergeSchema(others, self._definitions)

    def declares(self, name: str) -> bool:
        return name in self.resolved.properties

    @property
    def item(self) -> "MergeSchema":
        return MergeSchema(self.resolved.items or _UNDESCRIBED, self._definitions)

    @property
    def is_atomic_map(self) -> bool:
        return (self._node.map_type or self.resolved.map_type) == "atomic"

    @property
    def keys(self) -> dict[str, Any] | None:
        """The fields that tell a list's items apart, each with its default.

        A set has none, and a list that is replaced whole gives `None`.
        """
        node, item = self.resolved, self.item.resolved
        if node.list_type in ("map", "set"):
            names = node.list_keys
        elif not node.list_type and "merge" in node.patch_strategy:
            names = [node.patch_key] if node.patch_key else []
        else:
            return None
        return {name: item.properties.get(name, _UNDESCRIBED).default for name in names}


async def fetch_schema(api: Api, kind: Kind) -> MergeSchema | None:
    """Fetches a kind's schema. Returns `None` if none is published, as just after a CRD is made."""
    prefix = (await api.endpoint(kind)).prefix
    try:
        reply = await api.transport.request("GET", f"/openapi/v3{prefix}")
    except (Forbidden, NotFound):
        return None
    definitions = parse(_open_api, reply.body).components.schemas
    identity = {"group": kind.group, "version": kind.version, "kind": kind.kind}
    for name, raw in definitions.items():
        if name.endswith(f".{kind.kind}") and identity in (node := parse(_node, raw)).kinds:
            return MergeSchema(node, definitions)
    return None
