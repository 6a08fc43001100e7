"""Room for a fleet's sockets."""

from caulk.runtime.descriptors import raise_limit

__all__ = ["raise_limit"]
