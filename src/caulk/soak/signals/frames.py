"""A frame of Go or Python, and whether its code is the operator's or a library's."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple, Self

_GO_STANDARD = re.compile(  # a module of the operator's need not have a dot in its name either
    r"(?!main\.)[^/]*$|(archive|compress|container|crypto|database|encoding|go|hash|html|internal"
    r"|io|log|math|mime|net|os|path|regexp|runtime|sync|text|unicode|vendor)/"
)
_GO_COMMON = re.compile(
    r"k8s\.io/(?!kubernetes/)|sigs\.k8s\.io/(controller-runtime|json|yaml|structured)|golang\.org/"
    r"|google\.golang\.org/|go\.uber\.org/|github\.com/(prometheus|go-logr|json-iterator|gogo)/"
)
"""Libraries that are known by name, for builds whose paths do not tell."""
_GO_PLUMBING = re.compile(r"(runtime|sync|net|bufio|io|crypto/tls)\.|internal/")
_GO_VERSIONED = re.compile(r"(?:^|/)([a-z0-9-]++(?:\.[a-z0-9-]++)++(?:/[^@]*+)?)@(v\d[^/]*+)/")
_GO_REPLACED = ("v0.0.0", "v0.0.0-00010101000000-000000000000")
"""The versions of a module that `go.mod` replaces with a folder of the same repository."""
_GO_PROJECT = re.compile(r"(github\.com|gitlab\.com|golang\.org)/[^/]+/[^/.]+|[^/]+(/[^/.]+)?")
_GENERATED = re.compile(r"/zz_generated|\.pb\.go$")
_PYTHON_STANDARD = re.compile(r"^<|/lib(64)?/python[\d.]+t?/(?!(site|dist)-packages/)")
_PYTHON_INSTALLED = re.compile(r"/(?:site|dist)-packages/(\w+)")
_PYTHON_FRAMEWORK = re.compile(r"(caulk|kopf)\.")

STANDARD = "the standard library"


class Frame(NamedTuple):
    function: str
    file: str = ""
    line: int = 0

    def __str__(self) -> str:
        if not self.file:
            return self.function
        place = f"{'/'.join(self.file.split('/')[-2:])}:{self.line}"
        return f"{self.function} ({place})" if self.function else place

    @property
    def is_go(self) -> bool:
        return self.file.endswith((".go", ".s")) or not self.file


class Ownership:
    """Tells the operator's frames from those of its libraries, by where their files are."""

    def __init__(self, own: Collection[str] = ()) -> None:
        """`own` has the files of Go's package `main`, or the operator's Python packages."""
        self._own = own
        self._distances: dict[Frame, int] = {}

    @classmethod
    def of_go(cls, stacks: Iterable[Iterable[Frame]]) -> Self:
        return cls({f.file for stack in stacks for f in stack if f.function.startswith("main.")})

    def library(self, frame: Frame) -> str:
        """Names the library that a frame is in, or returns "" for the operator's own code."""
        return self._go_library(frame) if frame.is_go else self._python_library(frame)

    def distance(self, frame: Frame) -> int:
        """Ranks a frame: 0 is the operator's code, 1 a library, 2 the standard one, 3 Go's I/O.

        Generated code ranks as a library, since the fault is in what calls it.
        """
        if frame not in self._distances:
            library = self.library(frame)
            if library == STANDARD:
                rank = 3 if frame.is_go and _GO_PLUMBING.match(frame.function) else 2
            else:
                rank = int(bool(library or _GENERATED.search(frame.file)))
            self._distances[frame] = rank
        return self._distances[frame]

    def _go_library(self, frame: Frame) -> str:
        # Type arguments may name other packages.
        if _GO_STANDARD.match(frame.function.partition("[")[0]):
            return STANDARD
        common = _GO_COMMON.match(frame.function)
        # Go keeps a dependency in a folder `module@version`, and says so with -trimpath too.
        if versioned := _GO_VERSIONED.search(_unescaped(frame.file)):
            module, version = versioned.groups()
            # The operator's own module has a version if it was built by `go install`.
            holds_main = any(
                f"{module}{end}" in _unescaped(file) for file in self._own for end in "/@"
            )
            return "" if holds_main or (version in _GO_REPLACED and not common) else module
        vendored = frame.file.partition("/vendor/")[2]
        project = _GO_PROJECT.match(vendored or frame.function)
        return project[0] if project and (vendored or common) else ""

    def _python_library(self, frame: Frame) -> str:
        if _PYTHON_STANDARD.search(frame.file):
            return STANDARD
        if framework := _PYTHON_FRAMEWORK.match(frame.function):
            return framework[1]
        installed = _PYTHON_INSTALLED.search(frame.file)
        return installed[1] if installed and installed[1] not in self._own else ""


def _unescaped(file: str) -> str:
    """A file's path within Go's module cache, which writes a capital as ``!`` and its letter."""
    return re.sub(r"!(\w)", lambda each: each[1].upper(), file.rpartition("/pkg/mod/")[2])
