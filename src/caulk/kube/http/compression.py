"""Unpacking a reply. The API server compresses those over 128 KiB, if it is asked to."""

from caulk.kube.http.failures import BadEncoding, TooLarge

_GZIP = 16 + 15
"""Expects a gzip header, and allows the largest window."""


def unpacked(body: bytes, encoding: str, limit: int) -> bytes:
    """Returns a body without its ``Content-Encoding``. Unpacking stops at the limit."""
    if not body or encoding.lower() == "identity":
        return body
    if encoding.lower() != "gzip":
        raise BadEncoding(f"its reply has the encoding {encoding!r:.40}, which was not asked for")
    # With Python's own zlib, unpacking is a quarter of the cost of a list. This takes half as long,
    # and is imported here since an operator with only short lists never needs it.
    from zlib_ng import zlib_ng

    unpacker = zlib_ng.decompressobj(_GZIP)
    try:
        content = unpacker.decompress(body, limit + 1)
    except zlib_ng.error:  # type: ignore[misc]  # Its stub declares an instance.
        raise BadEncoding("its reply is not valid gzip") from None
    if len(content) > limit:
        raise TooLarge("the unpacked reply", limit)
    if not unpacker.eof or unpacker.unused_data:
        raise BadEncoding("its reply is not one complete gzip stream")
    return content
