"""The operators behind ``caulk clusters run`` and ``control-plane``."""

from pathlib import Path

import caulk
from caulk.clusters.core import bootstrap, control_plane, deployment, machine_set
from caulk.clusters.core.cluster import ClusterReconciler
from caulk.clusters.core.machine import MachineReconciler
from caulk.clusters.topology import classes
from caulk.clusters.topology.controller import TopologyReconciler
from caulk.clusters.topology.templates import Renderer
from caulk.fleet import ClusterAPI, Fleet

_NAME = "clusters"


def build(helm: Path | None = None) -> caulk.Operator:
    """Helm evaluates Go templates. Without it, a class that has any is refused."""
    app = caulk.Operator(_NAME)
    fleet = Fleet(app, ClusterAPI())
    classes.declare(app)
    TopologyReconciler(app, Renderer(helm))
    ClusterReconciler(app, fleet)
    control_plane.declare(app)
    deployment.declare(app)
    machine_set.declare(app)
    MachineReconciler(app, fleet)
    bootstrap.declare(app)
    return app


def build_control_plane() -> caulk.Operator:
    """Only the simulated control plane, to run beside Cluster API's core and bootstrap controllers.

    It has the name of the whole, so that each keeps the other's Machines and they share one Lease.
    """
    app = caulk.Operator(_NAME)
    control_plane.declare(app, kubeadm=True)
    return app
