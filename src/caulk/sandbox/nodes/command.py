"""The record of a command that a client asked a simulated pod to run."""

import msgspec


class Command(msgspec.Struct, frozen=True):
    namespace: str
    pod: str
    container: str
    command: list[str]
    stdin: bytes
    exit_code: int
    """The code that the client was given, which is 127 if no rule had an answer."""
