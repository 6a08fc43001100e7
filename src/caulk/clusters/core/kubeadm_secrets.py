"""The further Secrets that Cluster API's own bootstrap controller needs of a control plane.

Without them it makes bootstrap data for the first control-plane Machine, but for no later one.
"""

from cryptography import x509
from cryptography.hazmat.primitives import serialization

import caulk
from caulk.clusters.api.base import Secret
from caulk.clusters.api.cluster import Cluster
from caulk.clusters.api.contract import is_paused, owning
from caulk.clusters.api.machines import KubeadmControlPlane
from caulk.clusters.core.credentials import secret

_PURPOSES = {"etcd": "etcd-ca", "proxy": "front-proxy-ca", "sa": "service-accounts"}


async def keep(plane: KubeadmControlPlane, ctx: caulk.Context) -> None:
    """Creates those that are missing. No simulated host reads them, so any that exist will do."""
    cluster = await owning(Cluster, plane, ctx)
    if not cluster or cluster.deleting or plane.deleting or is_paused(plane, cluster):
        return
    for purpose, subject in _PURPOSES.items():
        if await ctx.get(Secret, name := f"{cluster.name}-{purpose}") is None:
            new = caulk.Authority(subject).identity
            public = _public_key(new.certificate) if purpose == "sa" else new.certificate
            await ctx.create(secret(name, cluster.name, {"tls.crt": public, "tls.key": new.key}))


def _public_key(certificate: bytes) -> bytes:
    key = x509.load_pem_x509_certificate(certificate).public_key()
    form = serialization.PublicFormat.SubjectPublicKeyInfo
    return key.public_bytes(serialization.Encoding.PEM, form)
