"""Chooses what a container sees of this machine, which stands in for its image.

Nothing is visible unless it is listed here, so a credential in an unforeseen place stays hidden.
"""

import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from caulk.sandbox import programs

_SYSTEM = ("usr", "bin", "sbin", "lib*", "opt", "nix/store", "home/linuxbrew/.linuxbrew")
_SETTINGS = (
    *("alternatives", "ld.so.*", "ld-musl-*", "localtime", "os-release", "mime.types"),
    *("protocols", "services", "python3*", "java*", "crypto-policies", "ca-certificates"),
    *("ssl/certs", "ssl/cert.pem", "ssl/openssl.cnf", "pki/ca-trust", "pki/tls/cert*"),
)
_DEVICES = ("null", "zero", "full", "random", "urandom")
_STREAMS = {"fd": "", "stdin": "/0", "stdout": "/1", "stderr": "/2"}
_CREDENTIAL_FILES = (".kube", ".aws", ".azure", ".git", ".env", ".env.*", ".envrc", "*kubeconfig")
"""What projects keep at their top, and a container must not see."""
_CREDENTIAL_VARIABLES = re.compile(
    r"KUBECONFIG|CLOUDSDK_CONFIG|(AWS|AZURE|GOOGLE)_\w*(FILE|PATH|CREDENTIALS|CONFIG_DIR)"
)
_FOLDERS = ("CLOUDSDK_CONFIG", "CONFIG_DIR")
_HOME_CREDENTIALS = (".kube", ".aws", ".azure", ".config/gcloud", ".ssh", ".docker/config.json")
"""These stay hidden even if a command names them."""
_PYTHON = re.compile(r"(python|pypy)[\d.]*t?")
_ASK_PYTHON = """
import sys
sys.path[:] = filter(None, sys.path)  # The project's operator.py must not be imported.
import importlib.metadata, json, os, urllib.parse, urllib.request
paths = [sys.executable, *sys.path]
for prefix in (sys.prefix, sys.base_prefix):
    paths += [os.path.join(prefix, each) for each in ("bin", "lib", "lib64", "pyvenv.cfg")]
for package in importlib.metadata.distributions():
    origin = json.loads(package.read_text("direct_url.json") or "{}")
    if origin.get("dir_info", {}).get("editable"):
        paths.append(urllib.request.url2pathname(urllib.parse.urlparse(origin["url"]).path))
print(json.dumps(paths))
"""


class Mount(NamedTuple):
    """One step of `launcher.py` in building a container's root."""

    how: Literal["folder", "link", "memory", "overlay", "bind"]
    target: str
    source: str = ""
    read_only: bool = False
    within: str = ""
    """The volume that the source belongs to, and must not lead out of."""


class PlacedPath(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A file or folder of this machine, and the path at which the image has it."""

    source: str
    target: str

    def __post_init__(self) -> None:
        parts = Path(self.target).parts
        if parts[:1] != ("/",) or len(parts) < 2 or ".." in parts or "\0" in self.target:
            raise ValueError(f"the target {self.target!r} must be an absolute path, such as /crds")
        if parts[1] in ("proc", "sys", "dev"):
            raise ValueError(f"the target {self.target} lies in /{parts[1]}, which is the kernel's")


def source_of(path: str | Path | PlacedPath) -> str | Path:
    return path.source if isinstance(path, PlacedPath) else path


class Image:
    """The system's programs and libraries, the current folder, and what a command names."""

    def __init__(self, command: Sequence[str], paths: Sequence[str | Path | PlacedPath]) -> None:
        self.executable = Path(shutil.which(command[0]) or command[0]).absolute()
        if _PYTHON.fullmatch(self.executable.name) and (asked := _python_paths(self.executable)):
            self.executable = asked[0]  # It may have been a shim, as pyenv's are.
        tools = [path.parent for name in ("helm", "kubectl") if (path := programs.cached(name))]
        folders = [self.executable.parent, *map(Path, os.get_exec_path()), *tools]
        self.search_path = [*dict.fromkeys(each for each in folders if each.is_absolute())]
        sources = {each: Path(source_of(each)).expanduser().absolute() for each in paths}
        self._projects = [Path.cwd(), *sources.values()]
        self._placed = {
            Path(each.target): source.resolve()
            for each, source in sources.items()
            if isinstance(each, PlacedPath)
        }
        self._system = [path for pattern in _SYSTEM for path in Path("/").glob(pattern)]
        self._wanted = [
            *self._system,
            *(path for pattern in _SETTINGS for path in Path("/etc").glob(pattern)),
            *self.search_path[1:],
            *self._projects,
            *(path for word in (str(self.executable), *command[1:]) for path in _needs(word)),
        ]

    def mounts(self, own: Sequence[Mount]) -> list[Mount]:
        """All the steps that build the root, with the container's `own` mounts over the image."""
        links: dict[Path, str] = {}
        home = Path.home().resolve()
        resolved = {_resolve(each, links) for each in self._wanted if os.access(each, os.R_OK)}
        credentials = set(self._credentials(home))
        hidden = {home, Path(tempfile.gettempdir()).resolve(), *credentials}
        # A folder that holds the home folder is too much to show, whoever asks for it.
        shown = {each for each in resolved if each in self._system or each not in home.parents}
        shown = {each for each in shown if credentials.isdisjoint(each.parents)}
        system_links = {path: text for path, text in links.items() if len(path.parts) == 2}
        # A volume hides what the image has at its path.
        placed = {
            target: source
            for target, source in self._placed.items()
            if source in shown - hidden
            and not any(target.is_relative_to(each.target) for each in own if each.source)
        }
        for target in (*(Path(each.target) for each in own), *placed):
            hidden.add(target.resolve() if Path(*target.parts[:2]) in system_links else target)
        shown -= hidden

        def is_covered(path: Path) -> bool:
            return next((p in shown for p in path.parents if p in shown or p in hidden), False)

        split = {parent for each in (*hidden, *_mount_points()) for parent in each.parents}
        steps = [*_kernel_files(), *own]
        for path in shown:
            steps += () if is_covered(path) else _show(path, hidden, split)
        others = {*placed, *links, *(Path(each.target) for each in steps)}
        for target, source in placed.items():
            steps += _place(source, target, credentials, others)
        taken = {each.target for each in steps}
        steps += (
            Mount("link", str(path), text)
            for path, text in links.items()
            if not is_covered(path) and str(path) not in taken
        )
        return sorted(steps, key=lambda each: (len(Path(each.target).parts), each.how == "bind"))

    def _credentials(self, home: Path) -> Iterator[Path]:
        yield from ((home / each).resolve() for each in _HOME_CREDENTIALS)
        for name, value in os.environ.items():
            if _CREDENTIAL_VARIABLES.fullmatch(name):
                named = (Path(each).resolve() for each in value.split(os.pathsep) if each)
                yield from (each for each in named if each.is_file() or name.endswith(_FOLDERS))
        for project in filter(Path.is_dir, self._projects):
            for pattern in _CREDENTIAL_FILES:
                # A folder of source code may well be called kubeconfig.
                found = (p for p in project.glob(pattern) if p.is_file() or p.name == pattern)
                yield from (p.resolve() for p in found if not (p / "pyvenv.cfg").exists())


def _kernel_files() -> Iterator[Mount]:
    yield from (Mount("bind", each, each, read_only=True) for each in ("/proc", "/sys"))
    yield from (Mount("bind", f"/dev/{name}", f"/dev/{name}") for name in _DEVICES)
    yield from (Mount("link", f"/dev/{name}", f"/proc/self/fd{n}") for name, n in _STREAMS.items())
    yield from (Mount("folder", each) for each in ("/tmp", "/run", "/var/tmp"))
    yield Mount("link", "/var/run", "/run")
    yield Mount("memory", "/dev/shm")


def _show(path: Path, hidden: Collection[Path], split: Collection[Path]) -> Iterator[Mount]:
    """Shows a folder whole, or entry by entry if something in it is hidden or mounted."""
    if path in hidden or not os.access(path, os.R_OK, follow_symlinks=False):
        return
    if path.is_symlink():
        yield Mount("link", str(path), str(path.readlink()))
    elif path.is_file():
        yield Mount("bind", str(path), str(path), read_only=True)
    elif path.is_dir() and path in split:
        yield Mount("folder", str(path))
        for entry in path.iterdir():
            yield from _show(entry, hidden, split)
    elif path.is_dir() and os.access(path, os.X_OK):
        yield Mount("overlay", str(path), str(path))


def _place(
    source: Path, target: Path, credentials: Collection[Path], others: Collection[Path]
) -> Iterator[Mount]:
    """Shows a file or folder at another path, and leaves room in it for the `others` there."""
    inside = (source / each.relative_to(target) for each in others if target in each.parents)
    hidden = {*credentials, *inside}
    split = {parent for each in (*hidden, *_mount_points()) for parent in each.parents}
    for step in _show(source, hidden, split):
        yield step._replace(target=str(target / Path(step.target).relative_to(source)))


def _resolve(path: Path, links: dict[Path, str]) -> Path:
    """Resolves a path that exists, and adds each link on the way to `links`."""
    real = Path("/")
    for part in path.parts[1:]:
        real = real.parent if part == ".." else real / part
        if real.is_symlink():
            links[real] = str(real.readlink())
            real = _resolve(real.parent / links[real], links)
    return real


def _mount_points() -> Iterator[Path]:
    """An overlay cannot be made of a folder that has mounts inside it."""
    for line in Path("/proc/self/mountinfo").read_bytes().splitlines():
        plain = re.sub(rb"\\([0-7]{3})", lambda code: bytes([int(code[1], 8)]), line.split()[4])
        yield Path(os.fsdecode(plain))


def _needs(word: str) -> Iterator[Path]:
    """The files that a word of a command names, and what those need in order to run."""
    value = word.partition("=")[2] if word.startswith("-") else word
    if value and os.access(value, os.R_OK):
        yield (named := Path(value).absolute())
        if named.suffix == ".py":
            yield named.parent
    if not (found := shutil.which(word)):
        return
    interpreters = []
    with suppress(OSError), Path(found).open("rb") as file:
        if (first := file.readline(512)).startswith(b"#!"):
            # pip names the interpreter on a later line if its path is long or has a space.
            beside = str(Path(found).resolve().with_name("python"))
            words = os.fsdecode(first[2:]).split()
            interpreters = [*words, beside] if words == ["/bin/sh"] else words
    for program in (
        Path(each).absolute() for each in map(shutil.which, [word, *interpreters]) if each
    ):
        yield program
        if ((prefix := program.resolve().parent.parent) / "conda-meta").is_dir():
            yield prefix
        if _PYTHON.fullmatch(program.name):
            yield from _python_paths(program)


def _python_paths(python: Path) -> list[Path]:
    """The real interpreter first, and then everything that it imports from."""
    try:
        said = subprocess.run(
            [python, "-c", _ASK_PYTHON], stdin=subprocess.DEVNULL, capture_output=True, timeout=60
        )
        return [Path(each).absolute() for each in json.loads(said.stdout)]
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return []  # It will fail in the container too, and say why.
