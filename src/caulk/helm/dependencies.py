"""Running a chart that declares dependencies which its ``charts/`` folder does not hold.

Helm's command line refuses such a chart even if they are disabled. So it is given a copy with a
placeholder for each. Helm drops one that is disabled, and one that is enabled fails to render:
going on without it would delete its objects.
"""

import io
import tarfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from caulk.formats import yaml
from caulk.formats.errors import FormatError

LISTS = ("Chart.yaml", "requirements.yaml")
"""The files that declare dependencies."""

_VERSION = "0.0.0"
_REFUSAL = (
    '{{ fail (printf "the dependency %s is enabled, but is not in the charts/ folder: '
    'disable it, or run helm dependency build" .Chart.Name) }}'
)


def declared(file: str, content: bytes) -> set[str]:
    """The names of the dependencies that a file of the chart declares."""
    found = _entries(yaml.load(content, source=file)) if file in LISTS else []
    return {each["name"] for each in found}


def vendored(file: str, content: bytes) -> set[str]:
    """The name of the dependency, if the file is a subchart's Chart.yaml or its archive."""
    match file.split("/"):
        case ["charts", name, *_] if name.startswith(("_", ".")):
            return set()
        case ["charts", _, "Chart.yaml"]:
            metadata = yaml.load(content, source=file)
            return {str(metadata.get("name"))} if isinstance(metadata, dict) else set()
        case ["charts", name] if name.endswith(".tgz"):
            with tarfile.open(fileobj=io.BytesIO(content), mode="r:gz") as archive:
                for member in archive:
                    is_own = member.name.partition("/")[2] == "Chart.yaml"
                    if is_own and (stream := archive.extractfile(member)):
                        return vendored("charts/archive/Chart.yaml", stream.read())
    return set()


def write_with_placeholders(
    files: Iterable[tuple[str, bytes]], missing: frozenset[str], folder: Path
) -> None:
    def write(file: str, content: bytes) -> None:
        if file.startswith("/") or ".." in file.split("/"):
            raise FormatError(f"the chart's file {file} lies outside it")
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_bytes(content)

    for file, content in files:
        if missing & declared(file, content):
            listing = yaml.load(content, source=file)
            for each in _entries(listing):
                if each["name"] in missing:
                    each["version"] = _VERSION
            content = yaml.dump_json(listing).encode()
        write(file, content)
    for number, name in enumerate(sorted(missing)):
        metadata = {"apiVersion": "v2", "name": name, "version": _VERSION}
        write(f"charts/missing-{number}/Chart.yaml", yaml.dump_json(metadata).encode())
        write(f"charts/missing-{number}/templates/missing.yaml", _REFUSAL.encode())


def _entries(listing: Any) -> list[dict[str, Any]]:
    """Anything malformed is left for Helm to refuse."""
    found = listing.get("dependencies") if isinstance(listing, dict) else None
    return [
        each
        for each in (found if isinstance(found, list) else ())
        if isinstance(each, dict) and isinstance(each.get("name"), str)
    ]
