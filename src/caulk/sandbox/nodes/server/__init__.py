"""The simulated kubelet's HTTPS server, to which the API server forwards pods' streams.

The API server passes SPDY and WebSocket of version 4 through unchanged. It turns the newer
WebSocket protocols that kubectl speaks into SPDY.
"""

from caulk.sandbox.nodes.server.commands import PodCommands
from caulk.sandbox.nodes.server.routes import serving

__all__ = ["PodCommands", "serving"]
