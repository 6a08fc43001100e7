"""The operator, and what whoever runs it may configure."""

from datetime import timedelta

import caulk


class Config(caulk.Model):
    password_lifetime: timedelta = timedelta(days=90)
    """How long a role keeps a password."""
    host: str = "{name}-0.{name}.{namespace}.svc"
    """Where a Server's primary is reached."""
    port: int = 5432
    """The port at that host."""
    port_forward: bool = False
    """Reach primaries through the API server instead, as from outside the cluster."""

    def __post_init__(self) -> None:
        if self.password_lifetime < timedelta(seconds=1):
            raise ValueError("password_lifetime must be a second or more")


app = caulk.Operator("postgres", config=Config)
