"""Objects whose apply is refused because of a field that the intent does not mention."""

from typing import Any, NamedTuple

import pytest

import caulk
from caulk.cli.scaffold.chart_project import definition
from tests.support import ConfigMap, Deployment, Service

DaemonSet = caulk.Kind("apps/v1", "DaemonSet")
StatefulSet = caulk.Kind("apps/v1", "StatefulSet")
PodDisruptionBudget = caulk.Kind("policy/v1", "PodDisruptionBudget")
Backup = caulk.Kind("blockers.tests.caulk.dev/v1", "Backup")

POD = "/spec/template/spec"
MAIN = f"{POD}/containers/0"
MAIN_NAME = "spec.template.spec.containers[name=main]"
FIELD = {"fieldRef": {"fieldPath": "metadata.name"}}


@pytest.fixture(scope="session")
def backups(control_plane):
    text, number = {"type": "string"}, {"type": "integer"}

    def record(**properties):
        return {"type": "object", "properties": properties}

    def keyed(*keys, **properties):
        marks = {"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": list(keys)}
        item = record(**properties) | {"required": ["name"]}
        return {"type": "array", "items": item, **marks}

    places = ("s3", "gcs", "disk")
    spec = record(
        target=record(**dict.fromkeys(places, record(bucket=text)), note=text)
        | {"oneOf": [{"required": [each]} for each in places]},
        once={"type": "boolean"},
        schedule=text,
        timeZone=text,
        region=text,
        locked={"type": "boolean"},
        size=number,
        note=text,
        readers=keyed("name", name=text) | {"maxItems": 3},
        hooks=keyed("name", "phase", name=text, phase=text | {"default": "pre"}, run=text),
        tags={"type": "array", "items": text, "x-kubernetes-list-type": "set"},
    )
    rules = [
        "!has(self.once) || !(has(self.schedule) || has(self.timeZone))",
        "!has(oldSelf.region) || has(self.region)",
        "!has(self.locked) || self.size == oldSelf.size",
    ]
    spec["x-kubernetes-validations"] = [{"rule": each} for each in rules]
    crd = definition(Backup)
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"] = spec
    control_plane.install([crd])


def workload(kind=Deployment, *, main=None, pod=None, **spec):
    containers = [{"name": "main", "image": "a", **(main or {})}]
    template = {
        "metadata": {"labels": {"a": "b"}},
        "spec": {"containers": containers, **(pod or {})},
    }
    return kind("x", spec={"selector": {"matchLabels": {"a": "b"}}, "template": template, **spec})


def service(*ports, **spec):
    return Service("x", spec={"ports": list(ports or [{"name": "http", "port": 80}]), **spec})


def backup(**spec):
    return Backup("x", spec=spec)


def put(path, value):
    return {"op": "add", "path": path, "value": value}


def drop(path):
    return {"op": "remove", "path": path}


def volumes(*names):
    return {"volumes": [{"name": each, "emptyDir": {}} for each in names]}


def mounts(*names):
    return {"volumeMounts": [{"name": each, "mountPath": f"/{each}"} for each in names]}


class Case(NamedTuple):
    first: dict[str, Any]
    edit: list[dict[str, Any]]
    """A JSON Patch by somebody else."""
    then: dict[str, Any] | None
    """The next intent, if it differs."""
    removed: str
    stays: dict[str, Any]
    """By JSON Pointer: what others set, and the values that the intent wants."""


BLOCKED = {
    "a Deployment's default strategy": Case(
        workload(),
        [put("/spec/minReadySeconds", 9)],
        workload(strategy={"type": "Recreate"}),
        "spec.strategy.rollingUpdate",
        {"/spec/strategy": {"type": "Recreate"}, "/spec/minReadySeconds": 9},
    ),
    "a strategy that was set by hand": Case(
        workload(),
        [put("/spec/strategy", {"type": "Recreate"})],
        workload(strategy={"rollingUpdate": {"maxSurge": 3}}),
        "spec.strategy.type",
        {"/spec/strategy/type": "RollingUpdate", "/spec/strategy/rollingUpdate/maxSurge": 3},
    ),
    "a DaemonSet's default limit": Case(
        workload(DaemonSet),
        [put("/spec/updateStrategy/rollingUpdate", {"maxSurge": 1, "maxUnavailable": 0})],
        workload(DaemonSet, updateStrategy={"rollingUpdate": {"maxUnavailable": 2}}),
        "spec.updateStrategy.rollingUpdate.maxSurge",
        {"/spec/updateStrategy/rollingUpdate": {"maxSurge": 0, "maxUnavailable": 2}},
    ),
    "a StatefulSet's default strategy": Case(
        workload(StatefulSet),
        [put("/spec/replicas", 4)],
        workload(StatefulSet, updateStrategy={"type": "OnDelete"}),
        "spec.updateStrategy.rollingUpdate",
        {"/spec/updateStrategy": {"type": "OnDelete"}, "/spec/replicas": 4},
    ),
    "a Service's port that was renumbered": Case(
        service(),
        [put("/spec/ports/0/port", 81), put("/spec/ports/0", {"name": "theirs", "port": 90})],
        None,
        "spec.ports[name=http,port=81]",
        {"/spec/ports/0/name": "theirs", "/spec/ports/1/port": 80},
    ),
    "a Service's port with another protocol": Case(
        service(),
        [put("/spec/ports/0/protocol", "UDP")],
        None,
        "spec.ports[name=http,port=80]",
        {"/spec/ports/0/protocol": "TCP"},
    ),
    "a renumbered port that was given a node port": Case(
        service(type="LoadBalancer"),
        [put("/spec/ports/0/port", 81), put("/spec/ports/0/nodePort", 30011)],
        None,
        "spec.ports[name=http,port=81]",
        {"/spec/ports/0/port": 80, "/spec/ports/0/nodePort": 30011},
    ),
    "a renumbered port that holds our node port, which the server answers with 500": Case(
        service({"name": "http", "port": 80, "nodePort": 30012}, type="NodePort"),
        [put("/spec/ports/0/port", 81)],
        None,
        "spec.ports[name=http,port=81]",
        {"/spec/ports/0/port": 80, "/spec/ports/0/nodePort": 30012},
    ),
    "another port's claim to our node port": Case(
        service(type="NodePort"),
        [put("/spec/ports/-", {"name": "theirs", "port": 90, "nodePort": 30013})],
        service({"name": "http", "port": 80, "nodePort": 30013}, type="NodePort"),
        "spec.ports[name=theirs,port=90].nodePort",
        {"/spec/ports/0/nodePort": 30013, "/spec/ports/1/port": 90},
    ),
    "a disruption budget's other limit": Case(
        PodDisruptionBudget("x", spec={"minAvailable": 1}),
        [put("/spec", {"maxUnavailable": 1})],
        None,
        "spec.maxUnavailable",
        {"/spec": {"minAvailable": 1}},
    ),
    "a load balancer's settings": Case(
        service(),
        [put("/spec/type", "LoadBalancer"), put("/spec/loadBalancerSourceRanges", ["10.0.0.0/8"])],
        service(type="ClusterIP"),
        "spec.loadBalancerSourceRanges",
        {"/spec/type": "ClusterIP"},
    ),
    "a container's port that was renumbered": Case(
        workload(main={"ports": [{"name": "http", "containerPort": 80}]}),
        [put(f"{MAIN}/ports/0/containerPort", 81)],
        None,
        f"{MAIN_NAME}.ports[name=http,containerPort=81].name",
        {f"{MAIN}/ports/1": {"name": "http", "containerPort": 80, "protocol": "TCP"}},
    ),
    "valueFrom against our value": Case(
        workload(main={"env": [{"name": "A", "value": "1"}]}),
        [put(f"{MAIN}/env", [{"name": "A", "valueFrom": FIELD}, {"name": "B", "value": "2"}])],
        None,
        f"{MAIN_NAME}.env[name=A].valueFrom",
        {f"{MAIN}/env": [{"name": "A", "value": "1"}, {"name": "B", "value": "2"}]},
    ),
    "values against our valueFrom": Case(
        workload(),
        [put(f"{MAIN}/env", [{"name": each, "value": "1"} for each in "ABC"])],
        workload(main={"env": [{"name": each, "valueFrom": FIELD} for each in "AC"]}),
        f"{MAIN_NAME}.env[name=A].value, {MAIN_NAME}.env[name=C].value",
        {f"{MAIN}/env/1": {"name": "B", "value": "1"}},
    ),
    "another probe handler": Case(
        workload(main={"livenessProbe": {"tcpSocket": {"port": 80}}}),
        [put(f"{MAIN}/livenessProbe", {"exec": {"command": ["true"]}, "periodSeconds": 7})],
        None,
        f"{MAIN_NAME}.livenessProbe.exec",
        {f"{MAIN}/livenessProbe/periodSeconds": 7, f"{MAIN}/livenessProbe/tcpSocket/port": 80},
    ),
    "the rest of a probe that we dropped": Case(
        workload(main={"livenessProbe": {"tcpSocket": {"port": 80}}}),
        [put(f"{MAIN}/livenessProbe/periodSeconds", 7)],
        workload(),
        f"{MAIN_NAME}.livenessProbe",
        {},
    ),
    "another volume source": Case(
        workload(pod=volumes("v")),
        [drop(f"{POD}/volumes/0/emptyDir"), put(f"{POD}/volumes/0/secret", {"secretName": "s"})],
        None,
        "spec.template.spec.volumes[name=v].secret",
        {f"{POD}/volumes": volumes("v")["volumes"]},
    ),
    "a sidecar's mount of a volume that we dropped": Case(
        workload(main=mounts("old"), pod=volumes("old", "new")),
        [put(f"{POD}/containers/-", {"name": "sidecar", "image": "s", **mounts("old", "new")})],
        workload(pod=volumes("new")),
        "spec.template.spec.containers[name=sidecar].volumeMounts[name=old,mountPath=/old]",
        {f"{POD}/containers/1/volumeMounts": mounts("new")["volumeMounts"]},
    ),
    "a sidecar's host port, with the server blaming ours": Case(
        workload(),
        [put(MAIN, {"name": "s", "image": "s", "ports": [{"containerPort": 1, "hostPort": 80}]})],
        workload(main={"ports": [{"containerPort": 2, "hostPort": 80}]}),
        "spec.template.spec.containers[name=s].ports[containerPort=1].hostPort",
        {f"{MAIN}/ports/0/containerPort": 1, f"{POD}/containers/1/ports/0/hostPort": 80},
    ),
    "a limit below our request": Case(
        workload(),
        [put(f"{MAIN}/resources", {"limits": {"cpu": "1", "memory": "1Gi"}})],
        workload(main={"resources": {"requests": {"cpu": "2"}}}),
        f"{MAIN_NAME}.resources.limits.cpu",
        {f"{MAIN}/resources": {"limits": {"memory": "1Gi"}, "requests": {"cpu": "2"}}},
    ),
    "a key that moved to binaryData": Case(
        ConfigMap("x", data={"a.txt": "1"}),
        [drop("/data"), put("/binaryData", {"a.txt": "AA==", "b.bin": "AA=="})],
        None,
        "binaryData.a.txt",
        {"/data": {"a.txt": "1"}, "/binaryData": {"b.bin": "AA=="}},
    ),
    "a custom kind's oneOf": Case(
        backup(target={"s3": {"bucket": "a"}}),
        [put("/spec/target", {"gcs": {"bucket": "b"}, "note": "theirs"}), put("/spec/region", "r")],
        None,
        "spec.target.gcs",
        {"/spec": {"target": {"s3": {"bucket": "a"}, "note": "theirs"}, "region": "r"}},
    ),
    "a CEL rule that two fields break, beside one that may not go": Case(
        backup(size=1),
        [put(f"/spec/{each}", "x") for each in ("schedule", "note", "region", "timeZone")],
        backup(once=True),
        "spec.schedule, spec.timeZone",
        {"/spec": {"once": True, "note": "x", "region": "x"}},
    ),
}

HOPELESS = {
    "invalid by itself": (workload(), [], workload(replicas=-1), "must be greater than or equal"),
    "blocked, and invalid too": (
        workload(),
        [],
        workload(replicas=-1, strategy={"type": "Recreate"}),
        "must be greater than or equal",
    ),
    "an immutable field": (
        workload(StatefulSet),
        [],
        workload(StatefulSet, serviceName="other"),
        "updates to statefulset spec",
    ),
    "blocked, and immutable too": (
        workload(StatefulSet),
        [],
        workload(StatefulSet, serviceName="other", updateStrategy={"type": "OnDelete"}),
        "updates to statefulset spec",
    ),
    "a Service's address": (service(), [], service(clusterIP="None"), "spec.clusterIPs"),
    "a lock": (backup(size=1), [put("/spec/locked", True)], backup(size=2), "self.locked"),
    "a full list": (
        backup(readers=[{"name": "a"}]),
        [put("/spec/readers/-", {"name": each}) for each in "yz"],
        backup(readers=[{"name": "a"}, {"name": "b"}]),
        "at most 3",
    ),
    "too much data": (
        ConfigMap("x", data={"ours": ""}),
        [put("/data/theirs", "x" * 900_000)],
        ConfigMap("x", data={"ours": "x" * 200_000}),
        "Too long",
    ),
}
