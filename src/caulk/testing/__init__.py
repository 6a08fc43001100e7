"""pytest fixtures for operators. Installing caulk makes them available; these are their types."""

from caulk.sandbox.control_plane import ControlPlane
from caulk.sandbox.errors import SandboxError
from caulk.sandbox.nodes.command import Command
from caulk.sandbox.nodes.nodes import Nodes, Simulation
from caulk.sandbox.proxy import Fault, Proxy, Request
from caulk.testing.running import Operate, Running
from caulk.testing.waiting import eventually

__all__ = [
    "Command",
    "ControlPlane",
    "Fault",
    "Nodes",
    "Operate",
    "Proxy",
    "Request",
    "Running",
    "SandboxError",
    "Simulation",
    "eventually",
]
