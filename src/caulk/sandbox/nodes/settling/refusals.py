"""Workloads whose pods the API server has refused, and whether it still would.

A controller tries again after a back-off, and nothing wakes it when a quota is raised or a service
account is made. A dry run tells whether that next try is worth waiting for.
"""

import re

from caulk.kube.client import Client
from caulk.kube.codec import Json
from caulk.kube.errors import ApiError
from caulk.kube.kinds import EVENT
from caulk.kube.readiness import condition
from caulk.sandbox.nodes.settling.snapshot import uid_of

_BY_ADMISSION = re.compile(r"is forbidden|webhook")
_OF_A_CLAIM = re.compile(r"create (Claim|PVC) ")


async def refusals(client: Client, workload: Json) -> list[str]:
    """The messages with which a workload's pods were refused. Most controllers use an Event."""
    events = await client.list(
        EVENT,
        namespace=workload["metadata"]["namespace"],
        fields=f"reason=FailedCreate,involvedObject.uid={uid_of(workload)}",
    )
    messages = [event.get("message", "") for event in events]
    if (failure := condition(workload, "ReplicaFailure")).get("reason") == "FailedCreate":
        messages.append(failure.get("message", ""))
    return messages


async def is_lifted(client: Client, workload: Json, messages: list[str]) -> bool:
    """Whether a pod would be admitted now. A dry run says nothing of other causes of refusal."""
    if "template" not in workload["spec"] or not all(
        _BY_ADMISSION.search(each) and not _OF_A_CLAIM.search(each) for each in messages
    ):
        return False
    path = f"/api/v1/namespaces/{workload['metadata']['namespace']}/pods"
    try:
        await client.request("POST", path, _pod_of(workload), query={"dryRun": "All"})
    except ApiError:
        return False
    return True


def _pod_of(workload: Json) -> Json:
    template, name = workload["spec"]["template"], workload["metadata"]["name"]
    volumes = {each["name"]: each for each in template["spec"].get("volumes", ())}
    for claim in workload["spec"].get("volumeClaimTemplates", ()):
        volume = claim["metadata"]["name"]
        source = {"claimName": f"{volume}-{name}-0"}
        volumes[volume] = {"name": volume, "persistentVolumeClaim": source}
    given = template.get("metadata", {})
    metadata = {key: given[key] for key in ("labels", "annotations") if key in given}
    return {
        "metadata": metadata | {"generateName": f"{name}-"},
        "spec": template["spec"] | {"volumes": list(volumes.values())},
    }
