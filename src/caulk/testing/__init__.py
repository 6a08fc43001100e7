"""pytest fixtures for operators. Installing caulk makes them available; these are their types."""

from caulk.sandbox.control_plane import ControlPlane
from caulk.sandbox.proxy import Proxy
from caulk.testing.running import Operate, Running
from caulk.testing.waiting import eventually

__all__ = ["ControlPlane", "Operate", "Proxy", "Running", "eventually"]
