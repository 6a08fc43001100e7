"""Noticing that a cluster is the one in which the operator's Pod runs.

It is then reached at its in-cluster address, which outlasts a load balancer that the operator may
itself be replacing. Only the address and the authority change. The credentials stay those of the
cluster's kubeconfig, so a server that lies about the Pod gains nothing.
"""

import os
from dataclasses import dataclass, replace
from typing import Self

from caulk.kube.discovery import Endpoint
from caulk.kube.errors import Error
from caulk.kube.http.transport import Transport
from caulk.kube.limits import Limits
from caulk.kube.login import kubeconfig
from caulk.kube.login.config import Config
from caulk.kube.wire import meta_of

_PODS = Endpoint("/api/v1", "pods", namespaced=True, has_status=True)
_VARIABLES = (
    "POD_NAMESPACE",
    "POD_NAME",
    "POD_UID",
    "KUBERNETES_SERVICE_HOST",
    "KUBERNETES_SERVICE_PORT",
)


@dataclass(frozen=True, slots=True)
class Host:
    """The cluster in which the operator's Pod runs."""

    server: str
    pod_path: str
    pod_uid: str

    @classmethod
    def from_environment(cls) -> Self | None:
        namespace, name, uid, host, port = said = [os.environ.get(each, "") for each in _VARIABLES]
        if not all(said):
            return None
        return cls(kubeconfig.service_url(host, port), _PODS.path(namespace, name), uid)

    def reroute(self, config: Config) -> Config:
        return replace(
            config,
            server=self.server,
            certificate_authority=kubeconfig.SERVICE_ACCOUNT / "ca.crt",
            insecure_skip_tls_verify=False,
            tls_server_name=None,
            proxy_url=None,
        )

    async def is_reached_by(self, outside: Transport, limits: Limits, user_agent: str) -> bool:
        """Whether that transport leads to the cluster of the operator's Pod.

        The Pod must be readable at both addresses, because the credentials may be valid only at a
        gateway in front of the cluster.
        """
        try:
            if not await self._shows_pod(outside):
                return False
            inside = Transport(self.reroute(outside.config), limits, user_agent=user_agent)
            try:
                await inside.open()
                return await self._shows_pod(inside)
            finally:
                await inside.close()
        except Error:
            return False

    async def _shows_pod(self, transport: Transport) -> bool:
        reply = await transport.request("GET", self.pod_path)
        return meta_of(reply.body).uid == self.pod_uid
