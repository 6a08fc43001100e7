"""The three kinds that users write, and the ones of Kubernetes that the operator uses."""

from typing import Annotated, Literal

import caulk

API = "postgres.example.com/v1"

Claim = caulk.Kind("v1", "PersistentVolumeClaim")
ConfigMap = caulk.Kind("v1", "ConfigMap")
Pod = caulk.Kind("v1", "Pod")
Service = caulk.Kind("v1", "Service")
StatefulSet = caulk.Kind("apps/v1", "StatefulSet")

FIXED = caulk.Rule("self == oldSelf", message="cannot be changed")


class Secret(caulk.Resource, api="v1"):
    data: dict[str, bytes] = {}


class ServerSpec(caulk.Model):
    image: str = "postgres:18"
    """An image that starts as the official one does. Keep to one major version."""
    replicas: Annotated[int, caulk.Meta(ge=1, le=9), caulk.Column("Replicas")] = 1
    """The first is the primary, and the others are its standbys."""
    storage: Annotated[
        int, caulk.Meta(ge=1, le=1000), caulk.Rule("self >= oldSelf", message="can only grow")
    ] = 1
    """The size of each replica's volume, in GiB."""
    settings: dict[str, str] = {}
    """Entries for postgresql.conf. A change restarts the replicas, one at a time."""
    deletion_policy: Literal["Retain", "Delete"] = "Retain"
    """What happens to the volumes and the superuser's password when this object is deleted."""


class ServerStatus(caulk.Model):
    replicas: int = 0
    """How many replicas are ready."""


class Server(
    caulk.Resource,
    api=API,
    define=True,
    scale=caulk.Scale(),
    rules=[
        caulk.Rule(
            "self.metadata.name.matches('^[a-z][-a-z0-9]{0,39}$')",
            message="the name becomes a host name: use up to 40 letters, digits and dashes",
        )
    ],
):
    """A PostgreSQL primary and its standbys."""

    spec: ServerSpec
    status: ServerStatus


class OnServer(caulk.Model):
    server: Annotated[str, caulk.Meta(min_length=1), FIXED, caulk.Column("Server")]
    """The name of a Server in this namespace."""
    name: Annotated[str, FIXED] = ""
    """The name in PostgreSQL, which may be any text of up to 63 bytes. By default, the object's."""


class RoleSpec(OnServer):
    password_version: int = 1
    """Change it to rotate the password now."""


class RoleStatus(caulk.Model):
    secret: Annotated[str, caulk.Column("Secret")] = ""
    """The name of the Secret that has the host, port, username and password."""


class LoginRole(caulk.Resource, api=API, define=True):
    """A role that can log in, with a password that is rotated."""

    spec: RoleSpec
    status: RoleStatus


class DatabaseSpec(OnServer):
    owner: Annotated[str, caulk.Meta(min_length=1), caulk.Column("Owner")]
    """The name of a LoginRole in this namespace."""
    deletion_policy: Literal["Retain", "Delete"] = "Retain"
    """What happens to the database and its data when this object is deleted."""


class Database(caulk.Resource, api=API, define=True):
    """A database on a Server."""

    spec: DatabaseSpec
