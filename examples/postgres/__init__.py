"""PostgreSQL servers, with their roles and databases. README.md says where to start reading."""

from . import databases, roles, servers
from .program import app

__all__ = ["app", "databases", "roles", "servers"]
