"""The names in a new project, all derived from the one that its author gives."""

import keyword
import re
from typing import NamedTuple

from caulk.kube.errors import UsageError

LONGEST = 40
"""Leaves room for the suffixes that namespaces, labels and CRDs add."""

# Kubernetes' clients treat the first two as wrappers of other objects, and the operator's file
# already uses the other names.
_TAKEN = ("List", "Status", "Annotated", "ConfigMap")


class ProjectNames(NamedTuple):
    operator: str
    kind: str
    distribution: str
    module: str
    """The module's name has a suffix, so that it hides no module such as ``queue`` or ``redis``."""


def names_for(name: str, kind: str | None = None) -> ProjectNames:
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", name) or len(name) > LONGEST:
        raise UsageError(
            f"{name!r} cannot name a project: use up to {LONGEST} lower-case letters, digits and "
            "single '-', starting with a letter, as in backup or dns-record"
        )
    subject = re.sub(r"-(operator|controller)$", "", name)
    if kind is None:
        kind = "".join(word.capitalize() for word in subject.split("-"))
    if not re.fullmatch(r"[A-Z][A-Za-z0-9]*", kind) or len(kind) > LONGEST:
        raise UsageError(
            f"{kind!r} cannot name a kind: use up to {LONGEST} letters and digits, "
            "starting with a capital, as in Backup or DNSRecord"
        )
    if keyword.iskeyword(kind) or kind in _TAKEN:
        raise UsageError(f"a kind cannot be called {kind}, which is taken: give another --kind")
    distribution = f"{subject}-operator"
    return ProjectNames(name, kind, distribution, distribution.replace("-", "_"))
