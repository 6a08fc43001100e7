"""CustomResourceDefinitions for the kinds that an operator defines."""

from collections.abc import Iterable

from caulk.kube.codec import Json
from caulk.kube.errors import UsageError
from caulk.kube.kinds import resource_of
from caulk.kube.models import Condition, Definition, Resource, empty_status
from caulk.kube.schemas.describe import describe
from caulk.kube.schemas.keywords import LIST_KEYS, LIST_TYPE, RULES

_RESERVED_DOMAINS = (".k8s.io", ".kubernetes.io")
_STANDARD_FIELDS = {"apiVersion": "string", "kind": "string", "metadata": "object"}
_READY = {
    "name": "Ready",
    "type": "string",
    "jsonPath": '.status.conditions[?(@.type=="Ready")].status',
}
_AGE = {"name": "Age", "type": "date", "jsonPath": ".metadata.creationTimestamp"}


def crds(resources: Iterable[type[Resource]]) -> list[Json]:
    """One CRD for each group and kind among the classes with ``define=True``, in their order.

    Classes that share a group and kind are its versions. Raises `UsageError`.
    """
    kinds: dict[tuple[str, str], dict[type[Resource], Definition]] = {}
    for resource in resources:
        if definition := getattr(resource, "__definition__", None):
            kind = resource.__kind__
            kinds.setdefault((kind.group, kind.kind), {})[resource] = definition
    found = [_crd(versions) for versions in kinds.values()]
    if name := _repeated(crd["metadata"]["name"] for crd in found):
        raise UsageError(f"two kinds are both called {name}; give one another plural=")
    return found


def _crd(versions: dict[type[Resource], Definition]) -> Json:
    stored = _stored_version(versions)
    kind = stored.__kind__
    if f".{kind.group}".endswith(_RESERVED_DOMAINS):
        raise UsageError(
            f"{stored.__name__}: the group {kind.group} is reserved for Kubernetes; "
            "use a domain of your own"
        )
    aliases = {
        "shortNames": [name for each in versions.values() for name in each.short_names],
        "categories": [name for each in versions.values() for name in each.categories],
    }
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{resource_of(kind)}.{kind.group}"},
        "spec": {
            "group": kind.group,
            "scope": kind.scope,
            "names": {
                "kind": kind.kind,
                "listKind": f"{kind.kind}List",
                "plural": resource_of(kind),
                "singular": kind.kind.lower(),
                **{key: list(dict.fromkeys(names)) for key, names in aliases.items() if names},
            },
            "versions": [_version(each, storage=each is stored) for each in versions],
        },
    }


def _stored_version(versions: dict[type[Resource], Definition]) -> type[Resource]:
    kinds = [resource.__kind__ for resource in versions]
    these = " and ".join(resource.__name__ for resource in versions)
    if version := _repeated(kind.version for kind in kinds):
        raise UsageError(
            f"{these} define {kinds[0].kind} {version} twice; keep one for each version"
        )
    if len({(resource_of(kind), kind.scope) for kind in kinds}) > 1:
        raise UsageError(f"{these} are versions of one kind, so they need one plural and scope")
    stored = [each for each in versions if versions[each].storage or len(versions) == 1]
    if len(stored) != 1:
        raise UsageError(f"{these} are versions of one kind, so exactly one needs storage=True")
    return stored[0]


def _version(resource: type[Resource], *, storage: bool) -> Json:
    described = describe(resource, skip=tuple(_STANDARD_FIELDS))
    schema = _root(resource.__name__, described.schema)
    if "status" in resource.__struct_fields__:
        # This raises if no empty status can be made, since a new object's first pass needs one.
        empty_status(resource)
    columns = [dict(_READY), *map(dict, resource.__columns__), *described.columns, dict(_AGE)]
    if heading := _repeated(column["name"].upper() for column in columns):
        raise UsageError(
            f"{resource.__name__} has two columns headed {heading}; rename one "
            "(every kind has Ready and Age already)"
        )
    return {
        "name": resource.__kind__.version,
        "served": True,
        "storage": storage,
        "subresources": {"status": {}, **_scale(resource, schema)},
        "additionalPrinterColumns": columns,
        "schema": {"openAPIV3Schema": schema},
    }


def _scale(resource: type[Resource], schema: Json) -> Json:
    """The server accepts any path here, and would fail only when an object is scaled."""
    if not (scale := resource.__definition__ and resource.__definition__.scale):
        return {}
    paths = {}
    for key, path, type_ in (
        ("specReplicasPath", scale.spec, "integer"),
        ("statusReplicasPath", scale.status, "integer"),
        ("labelSelectorPath", scale.selector, "string"),
    ):
        if path is None:
            continue
        field = schema
        for name in path.split("."):
            field = field.get("properties", {}).get(name, {})
        if field.get("type") != type_:
            raise UsageError(
                f"{resource.__name__} has no {type_} field {path}, which its Scale names "
                "(paths use the names on the wire, in camelCase)"
            )
        paths[key] = f".{path}"
    return {"scale": paths}


def _root(name: str, schema: Json) -> Json:
    declared = schema["properties"]
    required = [field for field in schema.pop("required", ()) if field != "status"]
    if "spec" in required and _may_be_empty(declared["spec"]):
        required.remove("spec")
        declared["spec"]["default"] = {}
    schema["properties"] = {
        **{field: {"type": type_} for field, type_ in _STANDARD_FIELDS.items()},
        **declared,
        "status": _status(name, declared.get("status", {})),
    }
    return schema | {"required": required} if required else schema


def _may_be_empty(spec: Json) -> bool:
    """Whether `{}` is certainly a valid spec.

    A spec with rules does not count: only the server can evaluate them, and it refuses a CRD whose
    default fails one.
    """
    return "properties" in spec and "required" not in spec and RULES not in spec


def _status(name: str, declared: Json) -> Json:
    if declared.get("type", "object") != "object" or "additionalProperties" in declared:
        raise UsageError(f"{name}.status must be a Model or dict[str, Any], to hold conditions")
    status = {
        "description": "What the operator last saw.",
        **_never_filled_in(declared),
        "type": "object",
    }
    properties = status.setdefault("properties", {})
    for field, (annotation, standard) in _standard_status().items():
        own = _never_filled_in(properties.get(field, standard))
        if _shape(own) != _shape(standard):
            raise UsageError(
                f"{name}.status.{field} is written by caulk; declare it as {annotation}, "
                "or leave it out"
            )
        properties[field] = standard | own
    return status


def _standard_status() -> dict[str, tuple[str, Json]]:
    return {
        "observedGeneration": (
            "int",
            {"description": "The generation that the operator last acted on.", "type": "integer"},
        ),
        "conditions": (
            "list[caulk.Condition]",
            {
                "description": "The aspects of the object's state, Ready among them.",
                "type": "array",
                "items": describe(Condition).schema,
                LIST_TYPE: "map",
                LIST_KEYS: ["type"],
            },
        ),
    }


def _never_filled_in(schema: Json) -> Json:
    return {key: value for key, value in schema.items() if key not in ("default", "nullable")}


def _shape(schema: Json) -> object:
    return schema.get("type"), schema.get("items")


def _repeated(names: Iterable[str]) -> str | None:
    seen: set[str] = set()
    for name in names:
        if name in seen:
            return name
        seen.add(name)
    return None
