"""Copies of the user's sample objects, under fresh names or their own."""

import itertools
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from caulk.kube.codec import Json
from caulk.kube.kinds import Kind

POKE = "soak.caulk.dev/poke"
UNRELATED = "soak.caulk.dev/unrelated"

_KEPT_METADATA = ("name", "namespace", "labels", "annotations")
_NEVER_NAMES = ("apiVersion", "kind", "namespace")
_serials = itertools.count(1)

FieldPath = tuple[str | int, ...]


@dataclass(frozen=True, slots=True)
class SampleCopy:
    obj: Json
    """The object as it was created."""
    sample: int
    """Which of the samples it is a copy of."""

    @property
    def uid(self) -> str:
        return str(self.obj["metadata"]["uid"])

    def precedes(self, other: Json) -> bool:
        """Whether another object was made after it. A timestamp tells only the second."""
        ours, theirs = self.obj["metadata"], other["metadata"]
        later = int(theirs["resourceVersion"]) > int(ours["resourceVersion"])
        return later and theirs["creationTimestamp"] >= ours["creationTimestamp"]


def fresh_prefix() -> str:
    """A unique prefix. A suffix would break names that match by suffix, as Cluster API's do."""
    return f"s{next(_serials)}-"


def kind_of(obj: Json) -> Kind:
    return Kind(obj["apiVersion"], obj["kind"])


def copy(
    objects: Sequence[Json],
    shared: Collection[str] = (),
    *,
    children: Collection[str] = (),
    rename: bool = True,
) -> list[Json]:
    """Renames the objects, and their references to each other.

    Any value that is the name of one counts as a reference, unless it is also among the `shared`
    names of objects that are not copied. The names that the objects choose for their `children`
    are renamed too, or all copies would claim the same child.
    """
    prefix = fresh_prefix() if rename else ""
    names = {each["metadata"]["name"] for each in objects}.union(children).difference(shared)

    def renamed(value: Any) -> Any:
        match value:
            case dict():
                return {k: v if k in _NEVER_NAMES else renamed(v) for k, v in value.items()}
            case list():
                return [renamed(each) for each in value]
        return prefix + value if isinstance(value, str) and value in names else value

    copies = []
    for each in objects:
        metadata = {k: v for k, v in renamed(each["metadata"]).items() if k in _KEPT_METADATA}
        metadata["name"] = prefix + each["metadata"]["name"]
        copies.append(renamed(each) | {"metadata": metadata})
        copies[-1].pop("status", None)
    return copies


def moved(obj: Json, namespace: str) -> Json:
    return obj | {"metadata": obj["metadata"] | {"namespace": namespace}}


def field_naming(child: Json, sample: Json) -> str | None:
    """The field of a sample's spec that chose a child's name, as `spec.secretName` does."""
    name, metadata = child["metadata"]["name"], sample["metadata"]
    for path, value in leaves(sample.get("spec"), ("spec",)):
        if value == name and str(path[-1]).lower().endswith("name"):
            field = ".".join(step for step in path if isinstance(step, str))
            # A child that has the sample's name may have it from the metadata.
            if name != metadata["name"] or child["kind"].lower() in field.lower():
                return f"{sample['kind']} {field}"
    return None


def leaves(
    value: Any, path: FieldPath = (), *, into_lists: bool = True
) -> Iterator[tuple[FieldPath, Any]]:
    if isinstance(value, dict) or (into_lists and isinstance(value, list)):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, (*path, step), into_lists=into_lists)
    else:
        yield path, value
