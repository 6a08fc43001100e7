"""Filling in templates, and writing a project whole or not at all."""

from collections.abc import Mapping
from contextlib import ExitStack
from importlib import resources
from pathlib import Path
from string import Template

from caulk.kube.errors import UsageError


def render(template: str, values: Mapping[str, str]) -> str:
    source = resources.files(__package__) / "templates" / f"{template}.tmpl"
    return Template(source.read_text("utf-8")).substitute(values)


def write(folder: Path, files: Mapping[str, str | bytes]) -> None:
    """`files` is the content of each by its path in `folder`, which must be new or empty."""
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise UsageError(f"{folder} exists and is not an empty folder: choose another name")
        with ExitStack() as undo:
            for name, content in files.items():
                _create(folder / name, content, undo)
            undo.pop_all()
    except OSError as error:
        raise UsageError(f"cannot write {error.filename or folder}: {error.strerror}") from None


def _create(file: Path, content: str | bytes, undo: ExitStack) -> None:
    for folder in reversed(file.parents):
        if not folder.exists():
            folder.mkdir()
            undo.callback(folder.rmdir)
    with file.open("xb") as stream:
        undo.callback(file.unlink)
        stream.write(content.encode() if isinstance(content, str) else content)
