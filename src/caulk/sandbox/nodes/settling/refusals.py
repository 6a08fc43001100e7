"""Workloads whose pods the API server has refused, and whether it still would.

A controller tries again after a back-off, and nothing wakes it when a quota is raised or a service
account is made. A dry run tells whether that next try is worth waiting for.
"""

import re
from collections import defaultdict

from caulk.kube.client import Client
from caulk.kube.codec import Json
from caulk.kube.errors import ApiError
from caulk.kube.kinds import EVENT
from caulk.kube.readiness import condition
from caulk.sandbox.nodes.settling.snapshot import WORKLOADS, ClusterSnapshot, uid_of

_BY_ADMISSION = re.compile(r"is forbidden|webhook")
_OF_A_CLAIM = re.compile(r"create (Claim|PVC) ")


def refusals(snapshot: ClusterSnapshot) -> dict[str, list[str]]:
    """The messages with which each workload's pods were refused, by the workload's UID."""
    found = defaultdict(list)
    # Most controllers say so only in an Event.
    for event in snapshot[EVENT]:
        found[event["involvedObject"].get("uid")].append(event.get("message", ""))
    for obj in (each for kind in WORKLOADS for each in snapshot[kind]):
        if (failure := condition(obj, "ReplicaFailure")).get("reason") == "FailedCreate":
            found[uid_of(obj)].append(failure.get("message", ""))
    return dict(found)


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
