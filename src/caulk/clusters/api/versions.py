"""Kubernetes versions, in the order of semantic versioning."""

import re
from dataclasses import dataclass, field

from caulk.clusters.api.refusal import SpecRefusal

_NUMBER = r"(0|[1-9][0-9]{0,8})"
_WORDS = r"[0-9A-Za-z-]{1,64}(?:\.[0-9A-Za-z-]{1,64})*"
_VERSION = re.compile(rf"v?{_NUMBER}\.{_NUMBER}\.{_NUMBER}(?:-({_WORDS}))?(?:\+{_WORDS})?")


@dataclass(frozen=True, order=True, slots=True)
class KubernetesVersion:
    major: int
    minor: int
    patch: int
    released: bool
    prerelease: tuple[tuple[bool, int | str], ...]
    text: str = field(compare=False)
    """The version as text, with its leading ``v``."""

    @classmethod
    def parse(cls, text: str, path: str = "spec.version") -> "KubernetesVersion":
        if not (found := _VERSION.fullmatch(text)):
            raise SpecRefusal(path, f"{text[:80]!r} is not a version such as v1.34.0")
        words = found[4].split(".") if found[4] else []
        prerelease = tuple((False, int(w)) if w.isdigit() else (True, w) for w in words)
        major, minor, patch = map(int, found.groups()[:3])
        return cls(major, minor, patch, not words, prerelease, f"v{text.removeprefix('v')}")
