"""Freshly named copies of the user's sample objects, and a harmless way to change them."""

import functools
import itertools
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from caulk.kube.codec import Json
from caulk.kube.kinds import Kind

POKE = "soak.caulk.dev/poke"
UNRELATED = "soak.caulk.dev/unrelated"

_KEPT_METADATA = ("name", "namespace", "labels", "annotations")
_NEVER_NAMES = ("apiVersion", "kind", "namespace")
_COUNTS = ("replicas", "size", "count")
_serials = itertools.count(1)


def fresh_prefix() -> str:
    """A unique prefix. A suffix would break names that match by suffix, as Cluster API's do."""
    return f"s{next(_serials)}-"


def kind_of(obj: Json) -> Kind:
    return Kind(obj["apiVersion"], obj["kind"])


def copy(objects: Sequence[Json], shared: Collection[str] = ()) -> list[Json]:
    """Renames the objects, and their references to each other.

    Any value that is the name of one counts as a reference, unless it is also among the `shared`
    names of objects that are not copied.
    """
    prefix = fresh_prefix()
    names = {each["metadata"]["name"] for each in objects}.difference(shared)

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


def guess_edits(sample: Json) -> Iterator[Json]:
    """Merge patches that change one value, those least likely to break anything first."""
    leaves = list(_leaves({key: sample[key] for key in ("spec", "data") if key in sample}, ()))
    numbers = [(path, value + 1) for path, value in leaves if type(value) is int]
    numbers.sort(key=lambda leaf: leaf[0][-1] not in _COUNTS)
    # Text with a space is unlikely to name something that must exist.
    prose = [(path, f"{value} ") for path, value in leaves if type(value) is str and " " in value]
    for path, value in numbers + prose:
        yield functools.reduce(lambda inner, key: {key: inner}, path[-2::-1], {path[-1]: value})


def undoing(patch: Json, original: Json) -> Json:
    """The merge patch that takes `patch` back."""
    return {
        key: undoing(value, original[key])
        if isinstance(value, dict) and isinstance(original.get(key), dict)
        else original.get(key)
        for key, value in patch.items()
    }


def paths_in(patch: Json) -> list[str]:
    return [".".join(path) for path, _ in _leaves(patch, ())]


def _leaves(value: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _leaves(inner, (*path, key))
    else:
        yield path, value
