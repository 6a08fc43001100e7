"""What is known of a chart without running Helm."""

import gzip
import hashlib
import os
import re
import tarfile
import tempfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from caulk.formats import yaml
from caulk.formats.errors import FormatError
from caulk.helm import dependencies
from caulk.kube.selectors import is_label_key

LARGEST = 100 * 1024 * 1024
"""The most bytes in a chart, which is Helm's own limit."""

_LOOKUP = re.compile(rb"\blookup\s+[\"$.(]")


@dataclass(frozen=True, slots=True)
class ChartSource:
    path: Path
    name: str
    digest: str
    """A digest of every file's name and content."""
    looks_up: bool
    asks_capabilities: bool
    missing: frozenset[str]
    """The dependencies that it declares, and does not hold."""

    @classmethod
    def read(cls, given: str | os.PathLike[str]) -> "ChartSource":
        """Reads a chart from a folder or an archive. Raises `FormatError`."""
        path, digest = Path(given).absolute(), hashlib.sha256()
        name, size, looks_up, asks = None, 0, False, False
        declared, vendored = set[str](), set[str]()
        try:
            for file, content in chart_files(path):
                if (size := size + len(content)) > LARGEST:
                    raise FormatError(f"chart {given} is larger than {LARGEST >> 20} MiB")
                digest.update(os.fsencode(f"{file}\0{len(content)}\0") + content)
                if file == "Chart.yaml":
                    name = _name_in(content, f"{given}/{file}")
                declared |= dependencies.declared(file, content)
                vendored |= dependencies.vendored(file, content)
                if file.startswith("charts/") and file.endswith(".tgz"):
                    content = gzip.decompress(content)
                looks_up |= _LOOKUP.search(content) is not None
                asks |= b".Capabilities" in content
        except (OSError, EOFError, tarfile.TarError, zlib.error) as error:
            cause = getattr(error, "strerror", None) or "it holds or is a broken archive"
            raise FormatError(f"cannot read chart {given}: {cause}") from None
        if name is None:
            raise FormatError(f"{given} is not a chart: it has no Chart.yaml")
        return cls(path, name, digest.hexdigest(), looks_up, asks, frozenset(declared - vendored))

    def runnable(self, folder: Path) -> Path:
        """The chart as Helm's command line accepts it. If that takes a copy, it is in `folder`."""
        if not self.missing:
            return self.path
        if not (copy := folder / self.digest).exists():
            partial = Path(tempfile.mkdtemp(dir=folder))
            dependencies.write_with_placeholders(chart_files(self.path), self.missing, partial)
            partial.rename(copy)
        return copy


def chart_files(path: Path) -> Iterator[tuple[str, bytes]]:
    """Each file's path within the chart, and its content."""
    if path.is_dir():
        for folder, folders, files in os.walk(path, followlinks=True):
            # A mounted ConfigMap keeps a second copy under a name that changes with each pod.
            folders[:] = sorted(f for f in folders if f != ".git" and not f.startswith(".."))
            for file in (Path(folder, name) for name in sorted(files)):
                if file.is_file():
                    with file.open("rb") as stream:
                        yield file.relative_to(path).as_posix(), stream.read(LARGEST + 1)
        return
    with tarfile.open(path, "r:gz") as archive:
        for member in archive:
            if member.isfile() and (content := archive.extractfile(member)):
                yield member.name.partition("/")[2], content.read(LARGEST + 1)


def _name_in(content: bytes, source: str) -> str:
    metadata = yaml.load(content, source=source)
    name = metadata.get("name") if isinstance(metadata, dict) else None
    if not isinstance(name, str) or "/" in name or not is_label_key(name):
        raise FormatError(f"{source}: name must be up to 63 letters, digits, '-', '_' and '.'")
    if metadata.get("type") == "library":
        raise FormatError(f"{source}: a library chart cannot be installed")
    return name
