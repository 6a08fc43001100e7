"""A cluster's certificate authority, and its administrator's kubeconfig."""

import base64
from datetime import timedelta

import caulk
from caulk.clusters.api import keys
from caulk.clusters.api.base import Object, Secret
from caulk.clusters.api.cluster import Cluster
from caulk.clusters.api.machines import KubeadmControlPlane
from caulk.clusters.api.names import digest
from caulk.clusters.api.refusal import SpecRefusal
from caulk.formats.yaml import dump_all

_LIFETIME = timedelta(days=3650)


def secret(name: str, cluster: str, data: dict[str, bytes], **annotations: str) -> Secret:
    labels = {keys.CLUSTER_NAME: cluster}
    metadata = caulk.ObjectMeta(name=name, labels=labels, annotations=annotations)
    return Secret(metadata=metadata, type="cluster.x-k8s.io/secret", data=data)


def authority_in(saved: Secret) -> caulk.Authority:
    try:
        return caulk.Authority.load(saved.data.get("tls.crt", b""), saved.data.get("tls.key", b""))
    except caulk.ConfigError as error:
        raise SpecRefusal(f"Secret {saved.name}", str(error)) from None


async def keep_authority(
    plane: KubeadmControlPlane, cluster: Cluster, ctx: caulk.Context
) -> Secret:
    """Creates the authority if it is missing.

    A user's own is kept as it is, even after the cluster.
    """
    name = f"{cluster.name}-ca"
    if (saved := await ctx.get(Secret, name)) is None:
        new = caulk.Authority("kubernetes").identity
        data = {"tls.crt": new.certificate, "tls.key": new.key}
        return await ctx.create(secret(name, cluster.name, data))
    if saved.owner(KubeadmControlPlane) and not plane.owns(saved):
        why = f"Secret {name} belongs to an earlier control plane"
        ctx.condition("Available", False, "NameTaken", why)
        raise caulk.Wait(why)
    if plane.controls(saved) and saved.metadata.labels.get(keys.MAKER) != plane.metadata.uid:
        # The authority comes last, so that a pass which fails midway is repeated.
        for purpose in ("etcd", "proxy", "sa", "ca"):
            if each := await ctx.get(Secret, f"{cluster.name}-{purpose}"):
                await claim(each, plane, ctx)
    return saved


async def claim(saved: Secret, owner: Object, ctx: caulk.Context) -> None:
    """Makes a child of a Secret that the owner controls, after a handover or a move."""
    if owner.controls(saved):
        metadata = caulk.ObjectMeta(name=saved.name, labels=saved.metadata.labels)
        same = Secret(metadata=metadata, type=saved.type, data=saved.data)
        await ctx.create(same, adopt=owner.controls)


async def keep_kubeconfig(
    plane: KubeadmControlPlane, cluster: Cluster, authority: Secret, ctx: caulk.Context
) -> None:
    """Issues the kubeconfig, and issues it again only for a new endpoint or authority.

    One from Cluster API is replaced too, since it expires within a year.
    """

    def is_ours(found: Secret) -> bool:
        return plane.owns(found) or cluster.owns(found)

    name, endpoint = f"{cluster.name}-kubeconfig", cluster.spec.control_plane_endpoint
    if not endpoint.port:
        raise caulk.Wait(f"Cluster {cluster.name} has no endpoint")
    revision = digest(endpoint, authority.data.get("tls.crt"))
    saved = await ctx.get(Secret, name)
    if saved is None or saved.metadata.annotations.get(keys.REVISION) != revision:
        server = f"https://{endpoint.host}:{endpoint.port}"
        data = {"value": _kubeconfig(cluster.name, server, authority_in(authority))}
        await ctx.apply(
            secret(name, cluster.name, data, **{keys.REVISION: revision}),
            adopt=is_ours if saved and is_ours(saved) else False,
        )
    else:
        await claim(saved, plane, ctx)


def _kubeconfig(name: str, server: str, authority: caulk.Authority) -> bytes:
    def encoded(pem: bytes) -> str:
        return base64.b64encode(pem).decode()

    admin = authority.client("kubernetes-admin", ["system:masters"], lifetime=_LIFETIME)
    user, context = f"{name}-admin", f"{name}-admin@{name}"
    cluster = {"server": server, "certificate-authority-data": encoded(authority.certificate)}
    login = {
        "client-certificate-data": encoded(admin.certificate),
        "client-key-data": encoded(admin.key),
    }
    document = {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": name, "cluster": cluster}],
        "users": [{"name": user, "user": login}],
        "contexts": [{"name": context, "context": {"cluster": name, "user": user}}],
        "current-context": context,
    }
    return dump_all([document]).encode()
