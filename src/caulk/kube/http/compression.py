"""Unpacking a reply. The API server compresses those over 128 KiB, if it is asked to."""

import zlib

from caulk.kube.http.failures import BadEncoding, TooLarge

_GZIP = 16 + zlib.MAX_WBITS


def unpacked(body: bytes, encoding: str, limit: int) -> bytes:
    """Returns a body without its ``Content-Encoding``. Unpacking stops at the limit."""
    if not body or encoding.lower() == "identity":
        return body
    if encoding.lower() != "gzip":
        raise BadEncoding(f"its reply has the encoding {encoding!r:.40}, which was not asked for")
    unpacker = zlib.decompressobj(_GZIP)
    try:
        content = unpacker.decompress(body, limit + 1)
    except zlib.error:
        raise BadEncoding("its reply is not valid gzip") from None
    if len(content) > limit:
        raise TooLarge("the unpacked reply", limit)
    if not unpacker.eof or unpacker.unused_data:
        raise BadEncoding("its reply is not one complete gzip stream")
    return content
