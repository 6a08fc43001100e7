"""The text in which Helm keeps a release's objects."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from caulk.formats import yaml
from caulk.kube.codec import Json
from caulk.kube.errors import UsageError
from caulk.kube.kinds import SECRET, Kind, is_wildcard

_BEFORE_SEPARATOR = re.compile(r"^(?=---(?:\s|$))", re.MULTILINE)


def read(text: str | bytes) -> list[Any]:
    return yaml.load_all(text, source="the rendered chart")


def write(documents: Iterable[Any]) -> str:
    """Writes JSON, which Helm's splitting and trimming cannot alter.

    Helm refuses an empty text, so an empty manifest is written as a comment.
    """
    return "".join(f"---\n{yaml.dump_json(each, indent=2)}\n" for each in documents) or "# empty\n"


def objects(documents: Iterable[Any]) -> Iterator[tuple[Kind, Json]]:
    """Yields each object, and expands lists. Anything else is left for Helm to refuse."""
    for each in documents:
        if not isinstance(each, dict):
            continue
        if str(each.get("kind")).endswith("List") and isinstance(each.get("items"), list):
            yield from objects(each["items"])
        elif _has_metadata(each) and (kind := _kind_of(each)):
            yield kind, each


def without_secrets(text: str) -> str:
    """The same text, less each document that holds a Secret."""
    return "".join(
        part
        for part in _BEFORE_SEPARATOR.split(text)
        if "Secret" not in part or all(kind != SECRET for kind, _ in objects(read(part)))
    )


def _has_metadata(obj: Json) -> bool:
    metadata = obj.get("metadata")
    return isinstance(metadata, dict) and all(
        isinstance(metadata.get(part) or {}, dict) for part in ("labels", "annotations")
    )


def _kind_of(obj: Json) -> Kind | None:
    try:
        kind = Kind(obj.get("apiVersion", ""), obj.get("kind", ""))
    except UsageError:
        return None
    return None if is_wildcard(kind) else kind
