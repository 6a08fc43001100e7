"""ProviderConfig: where an Argo CD is, and how to log in."""

from typing import Annotated

import caulk
from caulk import managed


class ProviderConfigSpec(managed.ConfigSpec):
    server_addr: Annotated[str, caulk.Column("Server")]
    """The host and port of argocd-server."""
    plain_text: bool | None = None
    """Use HTTP without TLS."""
    insecure: bool | None = None
    """Accept any certificate."""
    grpc_web: bool | None = None
    """Has no effect: the REST API is used."""
    grpc_web_root_path: str | None = None
    """The server's --rootpath."""

    def server_identity(self) -> object:
        address = self.server_addr.lower().removesuffix(":80" if self.plain_text else ":443")
        return address, (self.grpc_web_root_path or "").strip("/")


class ProviderConfig(
    managed.Config,
    api="argocd.crossplane.io/v1alpha1",
    scope="Cluster",
    define=True,
    categories=["crossplane", "provider", "argocd"],
):
    """An Argo CD server, and the token for it."""

    spec: ProviderConfigSpec
