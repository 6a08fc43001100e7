"""Where and how an operator runs. Each field is also a flag of ``caulk run``."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from caulk.kube.errors import UsageError
from caulk.kube.limits import Limits
from caulk.kube.selectors import Labels, LabelSelector
from caulk.runtime.controller import check_name, check_seconds


@dataclass(frozen=True, kw_only=True, slots=True)
class Settings:
    kubeconfig: str | os.PathLike[str] | None = None
    """By default ``KUBECONFIG``, then the pod's service account, then ``~/.kube/config``."""
    context: str | None = None
    namespaces: Sequence[str] = ()
    """Watch only these. By default, all."""
    selector: Labels = None
    """Reconcile only objects with these labels. What passes read and own is not affected."""
    grace: float = 25
    """Seconds that passes get to finish at shutdown, within the 30 that a pod gets."""
    check_permissions: bool = True
    """Ask the server about every rule before starting, rather than find out in a pass."""
    limits: Limits = Limits()  # noqa: RUF009 (immutable)

    def __post_init__(self) -> None:
        if isinstance(self.namespaces, str):
            raise UsageError("namespaces= takes a list: put brackets around it")
        names = sorted({check_name("a namespace", name) for name in self.namespaces})
        object.__setattr__(self, "namespaces", tuple(names))
        LabelSelector.of(self.selector)
        check_seconds("grace", self.grace, zero=True)
