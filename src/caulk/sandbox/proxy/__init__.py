"""A proxy in front of the sandbox's API server, which records requests and injects faults."""

from caulk.sandbox.proxy.faults import Fault
from caulk.sandbox.proxy.proxy import Proxy
from caulk.sandbox.proxy.requests import Request

__all__ = ["Fault", "Proxy", "Request"]
