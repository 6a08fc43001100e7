"""The objects that must be in a cluster for an operator to run there."""

from caulk.runtime.manifests.roles import rbac
from caulk.runtime.manifests.webhooks import WebhookTarget, configurations, definitions

__all__ = ["WebhookTarget", "configurations", "definitions", "rbac"]
