"""Holds every pod through a view of three fields. Counts them or, when told to, walks them all."""

import time
import zlib

from widget import Widget

import caulk


class PodSpec(caulk.Model):
    node_name: str = ""


class PodStatus(caulk.Model):
    phase: str = ""
    pod_ip: str = caulk.field(name="podIP", default="")


class Pod(caulk.Resource, api="v1"):
    spec: PodSpec
    status: PodStatus


app = caulk.Operator("widgets")
widgets = app.controller(Widget, watches=[Pod], tolerate=["blocking"])


@widgets.reconcile
async def reconcile(widget: Widget, ctx: caulk.Context) -> None:
    began = time.thread_time()
    pods = await ctx.list(Pod, namespace="*")
    if widget.spec.message == "count":
        widget.status.found = str(len(pods))
    else:
        total = 0
        for pod in pods:
            fields = pod.spec.node_name + pod.status.phase + pod.status.pod_ip
            total += zlib.crc32(fields.encode())
        widget.status.found = f"{total} {time.thread_time() - began}"
    widget.status.message = widget.spec.message
