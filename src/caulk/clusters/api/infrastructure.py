"""The kinds of Cluster API's development provider."""

import caulk
from caulk.clusters.api.base import INFRASTRUCTURE, Endpoint, Json, Object, Part, Status, Template
from caulk.clusters.api.refusal import unsupported


class Backend(Part):
    in_memory: Json | None = None
    docker: Json | None = None

    def check(self, path: str = "spec.backend") -> None:
        """As upstream, it means Docker if it names none."""
        if self.in_memory is None or self.docker is not None:
            raise unsupported(path, "the Docker backend, only inMemory")


class Initialization(Part):
    provisioned: bool = False


class DevStatus(Status):
    initialization: Initialization = caulk.field(default_factory=Initialization)


class DevClusterSpec(Part):
    backend: Backend = caulk.field(default_factory=Backend)
    control_plane_endpoint: Endpoint = caulk.field(default_factory=Endpoint)


class DevCluster(Object, api=INFRASTRUCTURE):
    """A simulated cluster's endpoint."""

    spec: DevClusterSpec = caulk.field(default_factory=DevClusterSpec)
    status: DevStatus


class DevMachineSpec(Part):
    backend: Backend = caulk.field(default_factory=Backend)
    provider_id: str | None = caulk.field(name="providerID", default=None)


class DevMachine(Object, api=INFRASTRUCTURE):
    """A simulated host."""

    spec: DevMachineSpec = caulk.field(default_factory=DevMachineSpec)
    status: DevStatus


class DevClusterTemplate(Template, api=INFRASTRUCTURE):
    """What a class makes each DevCluster from."""


class DevMachineTemplate(Template, api=INFRASTRUCTURE):
    """What each DevMachine is made from."""
