"""What must be in a cluster for an operator to run there."""

from caulk.runtime.manifests.roles import rbac
from caulk.runtime.manifests.webhooks import Reach, configurations, definitions

__all__ = ["Reach", "configurations", "definitions", "rbac"]
