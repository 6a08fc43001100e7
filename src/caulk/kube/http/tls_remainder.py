"""Recovering the last data of a TLS connection that the peer has closed."""

import ssl
from contextlib import suppress


def remainder(tls: ssl.SSLObject | None) -> bytes:
    """Returns what has arrived but was never handed to the protocol.

    When the peer closes while reading is paused or behind, uvloop drops the records that it has not
    yet decrypted. They are still in the TLS object. This matters after an upgrade, where a server
    sends its last bytes and closes at once.
    """
    data = bytearray()
    with suppress(ssl.SSLError):
        while tls and (more := tls.read(64 * 1024)):
            data += more
    return bytes(data)
