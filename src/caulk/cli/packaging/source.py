"""The code of a user's provider, as it goes into the image."""

import io
import re
import sys
import tarfile
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from caulk.cli.loading import load_module
from caulk.kube.errors import UsageError
from caulk.kube.limits import MIB
from caulk.runtime.api import Operator

LARGEST_SOURCE = 100 * MIB


class ProviderSource(NamedTuple):
    target: str
    """What `caulk run` is given in the image."""
    files: list[str]
    archive: bytes
    """The files as a tar archive, since Crossplane would take a loose YAML file for a manifest."""
    requirements: list[str]


def load_provider(target: str) -> tuple[Operator, ProviderSource]:
    """Takes the provider's file or package, and what it imports from the same folder."""
    before = set(sys.modules)
    app, module, attribute = load_module(target)
    file = Path(module.__file__ or "")
    if module.__package__ or (module.__spec__ and module.__spec__.name == target.split(":")[0]):
        where = module.__name__
        root = file.parents[where.count(".") + (file.name == "__init__.py")]
    else:
        where, root = f"./{file.name}", file.parent
    tops = {file.relative_to(root).parts[0]}
    for name in sys.modules.keys() - before:
        imported, top = Path(getattr(sys.modules[name], "__file__", None) or ""), name.split(".")[0]
        if imported.is_relative_to(root / top) or imported == root / f"{top}.py":
            tops.add(imported.relative_to(root).parts[0])
    files = sorted(each for top in tops - {"caulk"} for each in _files_under(root / top))
    names = [each.relative_to(root).as_posix() for each in files]
    archive = _archive(dict(zip(names, files, strict=True)))
    return app, ProviderSource(f"{where}:{attribute}", names, archive, _requirements(root))


def _files_under(top: Path) -> Iterator[Path]:
    """Hidden files are left out, since they tend to hold credentials."""
    for each in (top, *top.rglob("*")):
        parts = each.relative_to(top).parts
        if each.is_file() and not any(part.startswith((".", "__pycache__")) for part in parts):
            yield each


def _archive(files: dict[str, Path]) -> bytes:
    buffer = io.BytesIO()
    try:
        if sum(each.stat().st_size for each in files.values()) > LARGEST_SOURCE:
            raise UsageError(f"the provider's code is larger than {LARGEST_SOURCE // MIB} MiB")
        with tarfile.open(fileobj=buffer, mode="w") as archive:
            for name, file in files.items():
                content, entry = file.read_bytes(), tarfile.TarInfo(name)
                entry.size = len(content)
                archive.addfile(entry, io.BytesIO(content))
    except OSError as error:
        raise UsageError(f"cannot read {error.filename}: {error.strerror}") from None
    return buffer.getvalue()


def _requirements(root: Path) -> list[str]:
    """The project's dependencies other than caulk, whose wheel the image gets instead."""
    project = (root.parent if root.name == "src" else root) / "pyproject.toml"
    if not project.exists():
        return []
    try:
        settings = tomllib.loads(project.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise UsageError(f"cannot read {project}: {error}") from None
    match settings:
        case {"project": {"dependencies": list(listed)}}:
            return [each for each in map(str, listed) if not re.match(r"(?i)caulk(?![\w.-])", each)]
    return []
