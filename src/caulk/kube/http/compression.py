"""Unpacking replies.

If it is asked to, the API server compresses those over 128 KiB, and since 1.37 streaming lists too.
"""

from collections.abc import Awaitable, Callable
from typing import Any

from caulk.kube.http.failures import BadEncoding, TooLarge

_GZIP = 16 + 15
"""Expects a gzip header, and allows the largest window."""
_PIECE = 64 * 1024


def is_packed(encoding: str) -> bool:
    """Takes a reply's ``Content-Encoding``."""
    if encoding.lower() not in ("identity", "gzip"):
        raise BadEncoding(f"its reply has the encoding {encoding!r:.40}, which was not asked for")
    return encoding.lower() == "gzip"


def unpacked(body: bytes, encoding: str, limit: int) -> bytes:
    """Returns a body without its ``Content-Encoding``. Unpacking stops at the limit."""
    if not (body and is_packed(encoding)):
        return body
    member, content = _unpack(None, body, limit + 1)
    if len(content) > limit:
        raise TooLarge("the unpacked reply", limit)
    if not member.eof or member.unused_data:
        raise BadEncoding("its reply is not one complete gzip stream")
    return content


class UnpackedStream:
    """Unpacks a stream a piece at a time. The server ends a gzip member whenever it flushes."""

    def __init__(self, read: Callable[[], Awaitable[bytes]]) -> None:
        self._read = read
        self._packed = b""
        self._member: Any = None

    async def read(self) -> bytes:
        """Returns the next piece, or empty bytes at the stream's end."""
        while True:
            if piece := self._take():
                return piece
            self._packed = self._packed or await self._read()
            if not self._packed:
                return b""

    def _take(self) -> bytes:
        if not (self._packed or self._member):
            return b""
        member, piece = _unpack(self._member, self._packed, _PIECE)
        self._member = None if member.eof else member
        self._packed = member.unused_data if member.eof else member.unconsumed_tail
        return piece


def _unpack(member: Any, packed: bytes, most: int) -> tuple[Any, bytes]:
    """Goes on with a gzip member, or begins one. Returns its decompressor and what that gave."""
    # With Python's own zlib, unpacking is a quarter of the cost of a list. This takes half as long,
    # and is imported here since an operator with only short lists never needs it.
    from zlib_ng import zlib_ng

    member = member or zlib_ng.decompressobj(_GZIP)
    try:
        return member, member.decompress(packed, most)
    except zlib_ng.error:  # type: ignore[misc]  # Its stub declares an instance.
        raise BadEncoding("its reply is not valid gzip") from None
