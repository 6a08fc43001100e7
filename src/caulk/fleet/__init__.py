"""Remote clusters: found, kept connected, used inside passes, and forgotten completely.

The names here are public. The modules behind them are not.
"""

from caulk.fleet.attachment import Attachment
from caulk.fleet.cluster import Cluster
from caulk.fleet.fleet import Fleet
from caulk.fleet.health import Health, Probes
from caulk.fleet.routing import Connecting
from caulk.fleet.sources.cluster_api import ClusterAPI
from caulk.fleet.sources.contexts import Contexts
from caulk.fleet.sources.secrets import Secrets
from caulk.fleet.sources.source import Roster, Source

__all__ = [
    "Attachment",
    "Cluster",
    "ClusterAPI",
    "Connecting",
    "Contexts",
    "Fleet",
    "Health",
    "Probes",
    "Roster",
    "Secrets",
    "Source",
]
