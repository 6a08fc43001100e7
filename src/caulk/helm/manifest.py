"""The text in which Helm keeps a release's objects."""

import asyncio
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from caulk.formats import yaml
from caulk.kube.codec import Json
from caulk.kube.errors import UsageError
from caulk.kube.kinds import SECRET, Kind, is_wildcard

S = TypeVar("S", str, bytes)
T = TypeVar("T")

LARGE = 32 * 1024
"""An object of this many characters is not indented, and such a text is read in a thread."""

_BEFORE_SEPARATOR = re.compile(r"^(?=---(?:\s|$))", re.MULTILINE)


def read(text: str | bytes) -> list[Any]:
    parts: list[str | bytes] = [text]
    if isinstance(text, str) and text.startswith("---\n{"):
        # Without the separators, what `write` made is read as JSON, which is many times faster.
        parts = [part.removeprefix("---\n") for part in _BEFORE_SEPARATOR.split(text)]
    return [each for part in parts for each in yaml.load_all(part, source="the rendered chart")]


async def off_loop(parse: Callable[[S], T], text: S) -> T:
    """Calls a function of this module without holding up the event loop."""
    return parse(text) if len(text) < LARGE else await asyncio.to_thread(parse, text)


def write(documents: Iterable[Any]) -> str:
    """Writes JSON, which Helm's splitting and trimming cannot alter.

    Helm refuses an empty text, so an empty manifest is written as a comment.
    """
    return "".join(f"---\n{_json(each)}\n" for each in documents) or "# empty\n"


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


def _json(document: Any) -> str:
    """Indenting triples the size of a CRD, whose schema is deep."""
    compact = yaml.dump_json(document)
    return yaml.dump_json(document, indent=2) if len(compact) < LARGE else compact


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
