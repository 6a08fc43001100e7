"""An Addon runs an agent in every cluster that it selects, and counts their Nodes.

caulk run examples/addon.py --sandbox --apply examples/addon.yaml --once

A cluster is a kubeconfig Secret in the Addon's namespace:

kubectl create secret generic prod-1 --from-file=kubeconfig=prod-1.yaml
kubectl label secret prod-1 example.com/cluster=true tier=prod
"""

import asyncio

import caulk
import caulk.fleet

DaemonSet = caulk.Kind("apps/v1", "DaemonSet")
Node = caulk.Kind("v1", "Node")


class AddonSpec(caulk.Model):
    image: str
    """The agent to run on every Node."""
    cluster_labels: dict[str, str] = {}
    """Selects clusters by the labels of their Secrets. By default, all."""


class Installation(caulk.Model):
    cluster: str
    nodes: int | None = None
    problem: str = ""


class AddonStatus(caulk.Model):
    clusters: list[Installation] = []
    conditions: list[caulk.Condition] = []


class Addon(caulk.Resource, api="example.com/v1", define=True):
    """An agent for a fleet of clusters."""

    spec: AddonSpec
    status: AddonStatus


app = caulk.Operator("addons")
addons = app.controller(Addon)
fleet = caulk.fleet.Fleet(app, caulk.fleet.Secrets(labels={"example.com/cluster": "true"}))
remote = fleet.attach(addons, owns=[DaemonSet], watches=[caulk.Watch(Node)])


@addons.reconcile
async def reconcile(addon: Addon, ctx: caulk.Context) -> None:
    clusters = remote.clusters(ctx, labels=addon.spec.cluster_labels)
    reports = await asyncio.gather(*(install(addon, ctx, each) for each in clusters))
    # Until a cluster is connected, as after a restart, what was last said of it stands.
    last = {each.cluster: each for each in addon.status.clusters}
    current = (new or last.get(each.name) for each, new in zip(clusters, reports, strict=True))
    addon.status.clusters = [each for each in current if each]
    await remote.prune(ctx)  # from the clusters that it no longer selects
    if failed := [each for each in addon.status.clusters if each.problem]:
        raise caulk.Wait(f"not installed in {len(failed)} of {len(clusters)} clusters")
    if None in reports:
        raise caulk.fleet.Connecting("some clusters are being connected")


async def install(
    addon: Addon, ctx: caulk.Context, cluster: caulk.fleet.Cluster
) -> Installation | None:
    labels = {"example.com/addon": ctx.name()}
    pod = {"containers": [{"name": "agent", "image": addon.spec.image}]}
    spec = {
        "selector": {"matchLabels": labels},
        "template": {"metadata": {"labels": labels}, "spec": pod},
    }
    try:
        there = await remote(ctx, cluster)
        await there.apply(DaemonSet(ctx.name(), namespace="kube-system", spec=spec))
        return Installation(cluster=cluster.name, nodes=len(await there.list(Node)))
    except caulk.fleet.Connecting:
        return None
    except (caulk.Wait, caulk.Error) as problem:  # one cluster must not hold up the others
        return Installation(cluster=cluster.name, problem=str(problem))
