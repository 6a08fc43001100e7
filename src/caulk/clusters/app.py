"""The operator behind ``caulk clusters run``."""

from pathlib import Path

import caulk
from caulk.clusters.core import bootstrap, control_plane, deployment, machine_set
from caulk.clusters.core.cluster import Clusters
from caulk.clusters.core.machine import Machines
from caulk.clusters.topology import classes
from caulk.clusters.topology.controller import Topologies
from caulk.clusters.topology.templates import Renderer
from caulk.fleet import ClusterAPI, Fleet


def build(helm: Path | None = None) -> caulk.Operator:
    """Helm evaluates Go templates. Without it, a class that has any is refused."""
    app = caulk.Operator("clusters")
    fleet = Fleet(app, ClusterAPI())
    classes.declare(app)
    Topologies(app, Renderer(helm))
    Clusters(app, fleet)
    control_plane.declare(app)
    deployment.declare(app)
    machine_set.declare(app)
    Machines(app, fleet)
    bootstrap.declare(app)
    return app
