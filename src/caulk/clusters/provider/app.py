"""The operator behind ``caulk clusters provider``."""

import caulk
from caulk.clusters.provider import hosts
from caulk.clusters.provider.clusters import DevClusterReconciler


def build() -> caulk.Operator:
    app = caulk.Operator("clusters-provider")
    DevClusterReconciler(app)
    hosts.declare(app)
    return app
