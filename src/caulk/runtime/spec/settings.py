"""Where and how an operator runs. ``caulk run`` has a flag for each field but `limits`."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from caulk.kube.errors import UsageError
from caulk.kube.limits import Limits
from caulk.kube.selectors import Labels, LabelSelector
from caulk.runtime.spec.checks import check_name, check_seconds

StrPath: TypeAlias = str | os.PathLike[str]


@dataclass(frozen=True, kw_only=True, slots=True)
class Settings:
    """Times are in seconds. An address is ``host:port`` or ``:port``, and `None` turns it off."""

    kubeconfig: StrPath | None = None
    """The kubeconfig file.

    By default ``KUBECONFIG`` is used, then the pod's service account, then ``~/.kube/config``.
    """
    context: str | None = None
    namespaces: Sequence[str] = ()
    """The namespaces to watch. By default, all."""
    selector: Labels = None
    """Reconcile only objects with these labels. What passes read and own is not affected."""
    shutdown_grace: float = 25
    """How long passes may take to finish at shutdown, within the 30 s that a pod gets."""
    check_permissions: bool = True
    """Ask the server about the rules before starting, rather than find out in a pass."""
    guards: bool = True
    limits: Limits = Limits()  # noqa: RUF009 (immutable)

    leader_elect: bool = False
    leader_election_id: str | None = None
    """The Lease's name. By default the operator's, with a hash of any selector and namespaces."""
    leader_election_namespace: str | None = None
    """The Lease's namespace. By default, that of the pod or of the kubeconfig."""
    lease_duration: float = 15
    renew_deadline: float = 10
    retry_period: float = 2

    health_probe_address: str | None = None
    metrics_address: str | None = None
    metrics_secure: bool = True
    """Serve metrics over TLS, to callers whom the cluster authenticates and authorizes."""
    metrics_cert_path: StrPath | None = None
    """The folder of the metrics certificate. Without one, a self-signed certificate is used."""
    metrics_cert_name: str = "tls.crt"
    metrics_cert_key: str = "tls.key"
    debug_address: str | None = None
    """The debug server listens on loopback, unless this address names a host."""

    webhook_address: str | None = ":9443"
    """The webhook server's address, which is used only if the operator has webhooks."""
    webhook_cert_path: StrPath | None = None
    """The folder of the webhooks' certificate.

    By default it is ``k8s-webhook-server/serving-certs`` in the temporary folder.
    """
    webhook_cert_name: str = "tls.crt"
    webhook_cert_key: str = "tls.key"

    config: object = field(default=None, repr=False)
    """The operator's own configuration: an instance of its model, or a dict of some fields."""

    def __post_init__(self) -> None:
        if isinstance(self.namespaces, str):
            raise UsageError("namespaces= takes a list: put brackets around it")
        names = sorted({check_name("a namespace", name) for name in self.namespaces})
        object.__setattr__(self, "namespaces", tuple(names))
        LabelSelector.of(self.selector)
        check_seconds("the shutdown grace", self.shutdown_grace, zero=True)
        check_seconds("the retry period", self.retry_period)
        if not self.retry_period < self.renew_deadline < self.lease_duration:
            raise UsageError(
                "the retry period must be shorter than the renew deadline, "
                "and that shorter than the lease duration"
            )
        if self.leader_election_namespace:
            check_name("a namespace", self.leader_election_namespace)
        lease = self.leader_election_id
        if lease and not re.fullmatch(r"[a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?", lease):
            raise UsageError(
                f"{lease!r} cannot name a Lease: use lower-case letters, digits, - and ."
            )
        for name in ("health_probe", "metrics", "debug", "webhook"):
            Address.parse(getattr(self, f"{name}_address"))


class Address(NamedTuple):
    host: str
    """An empty host means every interface."""
    port: int
    """Port 0 means any free port."""

    @classmethod
    def parse(cls, text: str | None) -> "Address | None":
        """Parses an address as controller-runtime does: ``0`` and an empty string mean off."""
        if text in (None, "", "0"):
            return None
        match = re.fullmatch(r"(?:\[([0-9a-fA-F:.]+)\]|([-\w.]*)):([0-9]{1,5})", str(text))
        if match is None or int(match[3]) > 65535:
            raise UsageError(f"{text!r} is not an address such as :8080 or 127.0.0.1:8080, nor 0")
        return cls(match[1] or match[2], int(match[3]))
