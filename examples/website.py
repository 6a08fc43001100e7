"""A Website becomes a Deployment, a Service and a ConfigMap.

caulk run examples/website.py --sandbox --nodes 1 --apply examples/website.yaml --once
"""

from typing import Annotated

import caulk

ConfigMap = caulk.Kind("v1", "ConfigMap")
Deployment = caulk.Kind("apps/v1", "Deployment")
Service = caulk.Kind("v1", "Service")


class WebsiteSpec(caulk.Model):
    html: str
    """The front page."""
    replicas: Annotated[int, caulk.Meta(ge=0, le=20), caulk.Column("Replicas")] = 1
    """How many servers to run."""
    image: str = "nginxinc/nginx-unprivileged:1.29-alpine"
    """A web server that listens on port 8080."""


class WebsiteStatus(caulk.Model):
    url: Annotated[str, caulk.Column("URL")] = ""
    """Where to reach it inside the cluster."""
    available: Annotated[int, caulk.Column("Available")] = 0
    """How many servers are up."""


class Website(caulk.Resource, api="example.com/v1", define=True, short_names=["site"]):
    """A static page, and the servers that serve it."""

    spec: WebsiteSpec
    status: WebsiteStatus


app = caulk.Operator("websites")
websites = app.controller(Website, owns=[ConfigMap, Deployment, Service])


@websites.reconcile
async def reconcile(site: Website, ctx: caulk.Context) -> None:
    name = ctx.name()
    labels = {"example.com/website": name}
    server = {
        "name": "server",
        "image": site.spec.image,
        "readinessProbe": {"httpGet": {"path": "/", "port": 8080}},
        "volumeMounts": [{"name": "pages", "mountPath": "/usr/share/nginx/html"}],
    }
    pod = {"containers": [server], "volumes": [{"name": "pages", "configMap": {"name": name}}]}

    await ctx.apply(ConfigMap(name, data={"index.html": site.spec.html}))
    await ctx.apply(
        Service(name, spec={"selector": labels, "ports": [{"port": 80, "targetPort": 8080}]})
    )
    deployment = await ctx.apply(
        Deployment(
            name,
            spec={
                "replicas": site.spec.replicas,
                "selector": {"matchLabels": labels},
                "template": {"metadata": {"labels": labels}, "spec": pod},
            },
        )
    )

    site.status.url = f"http://{name}.{site.metadata.namespace}.svc"
    site.status.available = deployment["status"].get("availableReplicas", 0)
    ctx.require_ready(deployment)
