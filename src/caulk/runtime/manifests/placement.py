"""The names by which the objects of one installation refer to each other."""

from typing import NamedTuple

from caulk.kube.codec import Json


class Placement(NamedTuple):
    operator: str
    namespace: str

    @property
    def labels(self) -> dict[str, str]:
        """The labels of the installation's objects, by which its pods are selected too."""
        return {"app.kubernetes.io/name": self.operator}

    @property
    def cluster_name(self) -> str:
        """The name of cluster-scoped objects.

        It has the namespace, so installations never clash.
        """
        return f"{self.operator}.{self.namespace}"

    def name(self, part: str) -> str:
        """Returns a name that is valid for a Service: up to 63 characters, the first a letter."""
        stem = self.operator if self.operator[0].isalpha() else f"x{self.operator}"
        return f"{stem[: 62 - len(part)]}-{part}"

    def object(self, api_version: str, kind: str, name: str, spec: Json) -> Json:
        metadata = {"name": name, "namespace": self.namespace, "labels": self.labels}
        return {"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec}

    def service(self, part: str, port: int, target: int, **spec: bool) -> Json:
        ports = [{"name": "https", "port": port, "targetPort": target}]
        said = {"selector": self.labels, "ports": ports, **spec}
        return self.object("v1", "Service", self.name(part), said)
