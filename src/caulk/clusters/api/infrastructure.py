"""The kinds of Cluster API's development provider."""

from functools import lru_cache
from typing import Any, NamedTuple

import caulk
from caulk.clusters.api.base import (
    INFRASTRUCTURE,
    ApiEndpoint,
    Json,
    Object,
    ObjectStatus,
    Part,
    Template,
)
from caulk.clusters.api.refusal import SpecRefusal, unsupported
from caulk.formats.duration import parse_duration

_seconds = lru_cache(maxsize=64)(parse_duration)


class StartupStage(NamedTuple):
    """Of a host's start."""

    seconds: float
    jitter: float


class Backend(Part):
    in_memory: Json | None = None
    docker: Json | None = None

    def check(self, path: str = "spec.backend") -> None:
        """Checks the backend. As in upstream, one that names nothing means Docker."""
        if self.in_memory is None or self.docker is not None:
            raise unsupported(path, "the Docker backend, only inMemory")

    def stages(self, path: str = "spec.backend") -> list[StartupStage]:
        """The start-up stages of the VM, the Node, etcd and the API server."""
        return [_stage(self.in_memory, name, path) for name in ("vm", "node", "etcd", "apiServer")]


def _stage(given: Any, name: str, backend: str) -> StartupStage:
    def wrong(why: str) -> SpecRefusal:
        return SpecRefusal(f"{backend}.inMemory.{name}.provisioning", why)

    try:
        given = (given or {}).get(name, {}).get("provisioning", {})
        duration, jitter = given.get("startupDuration", "0s"), given.get("startupJitter")
        stage = StartupStage(_seconds(duration), float(jitter or 0))
    except (AttributeError, TypeError):
        raise wrong('must be such as {startupDuration: 10s, startupJitter: "0.2"}') from None
    except ValueError as error:
        raise wrong(str(error)) from None
    if stage.seconds < 0 or not 0 <= stage.jitter <= 100:
        raise wrong("a duration cannot be negative, and jitter is from 0 to 100")
    return stage


class DevInitialization(Part):
    provisioned: bool = False


class DevStatus(ObjectStatus):
    initialization: DevInitialization = caulk.field(default_factory=DevInitialization)


class DevClusterSpec(Part):
    backend: Backend = caulk.field(default_factory=Backend)
    control_plane_endpoint: ApiEndpoint = caulk.field(default_factory=ApiEndpoint)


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
