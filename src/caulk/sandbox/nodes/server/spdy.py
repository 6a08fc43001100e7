"""The server's side of SPDY/3.1, as far as Kubernetes uses it.

Python has no maintained library for it. Kubernetes' own does no flow control, and opens streams
only from the client, so this needs five kinds of frame.
"""

import asyncio
import struct
import zlib
from collections.abc import Iterator
from functools import partial

from caulk.sandbox.nodes.server.exchange import HttpExchange, Refusal
from caulk.sandbox.nodes.server.streams import Stream

UPGRADE = "SPDY/3.1"

_CONTROL = 0x8003_0000
"""The first word of a control frame of version 3, without the frame's type."""
_SYN_STREAM, _SYN_REPLY, _RST_STREAM, _PING = (_CONTROL | each for each in (1, 2, 3, 6))
_FIN = 1
_WORD = struct.Struct(">I")
_HEAD = struct.Struct(">II")

# The protocol fixes the dictionary with which headers are compressed.
_DICTIONARY_WORDS = (
    b"options,head,post,put,delete,trace,accept,accept-charset,accept-encoding,accept-language,"
    b"accept-ranges,age,allow,authorization,cache-control,connection,content-base,"
    b"content-encoding,content-language,content-length,content-location,content-md5,content-range,"
    b"content-type,date,etag,expect,expires,from,host,if-match,if-modified-since,if-none-match,"
    b"if-range,if-unmodified-since,last-modified,location,max-forwards,pragma,proxy-authenticate,"
    b"proxy-authorization,range,referer,retry-after,server,te,trailer,transfer-encoding,upgrade,"
    b"user-agent,vary,via,warning,www-authenticate,method,get,status,200 OK,version,HTTP/1.1,url,"
    b"public,set-cookie,keep-alive,origin"
).split(b",")
_DICTIONARY = b"".join(_WORD.pack(len(word)) + word for word in _DICTIONARY_WORDS) + (
    b"100101201202205206300302303304305306307402405406407408409410411412413414415416417502504505"
    b"203 Non-Authoritative Information204 No Content301 Moved Permanently400 Bad Request"
    b"401 Unauthorized403 Forbidden404 Not Found500 Internal Server Error501 Not Implemented"
    b"503 Service UnavailableJan Feb Mar Apr May Jun Jul Aug Sept Oct Nov Dec 00:00:00 "
    b"Mon, Tue, Wed, Thu, Fri, Sat, Sun, GMTchunked,text/html,image/png,image/jpg,image/gif,"
    b"application/xml,application/xhtml+xml,text/plain,text/javascript,publicprivatemax-age="
    b"gzip,deflate,sdchcharset=utf-8charset=iso-8859-1,utf-,*,enq=0."
)


class SpdyConnection:
    def __init__(self, exchange: HttpExchange, protocol: str) -> None:
        """Accepts the upgrade, if the client offers this protocol."""
        if protocol not in (offered := exchange.header("x-stream-protocol-version")):
            raise Refusal(403, f"a simulated kubelet speaks {protocol}, and none of {offered}")
        exchange.switch(UPGRADE, [("X-Stream-Protocol-Version", protocol)])
        self._reader, self._writer = exchange.reader, exchange.writer
        self._inflater = zlib.decompressobj(zdict=_DICTIONARY)
        self._deflater = zlib.compressobj(zdict=_DICTIONARY)
        self._sending: dict[int, Stream] = {}
        """The streams on which the client may still send, by their numbers."""
        self._opened: asyncio.Queue[tuple[dict[str, str], Stream]] = asyncio.Queue()

    async def accept(self) -> tuple[dict[str, str], Stream]:
        """The next stream that the client opens, with its headers, whose names are lower-case."""
        return await self._opened.get()

    async def receive(self) -> None:
        """Reads frames until the client closes the connection."""
        while True:
            try:
                kind, rest = _HEAD.unpack(await self._reader.readexactly(_HEAD.size))
                payload = await self._reader.readexactly(rest & 0xFF_FFFF)
            except asyncio.IncompleteReadError:
                return
            last = bool(rest >> 24 & _FIN)
            if kind == _SYN_STREAM:
                await self._deliver(self._open(payload), b"", last=last)
            elif kind == _RST_STREAM:
                await self._deliver(_WORD.unpack_from(payload)[0], b"", last=True)
            elif kind == _PING:
                self._frame(_PING, payload)
            else:  # A data frame begins with its stream's number, which no control frame can match.
                await self._deliver(kind, payload, last=last)

    def _open(self, payload: bytes) -> int:
        (number,) = _WORD.unpack_from(payload)
        texts = _texts(self._inflater.decompress(payload[10:]))
        self._sending[number] = stream = Stream(partial(self._send, number))
        no_headers = self._deflater.compress(_WORD.pack(0))
        no_headers += self._deflater.flush(zlib.Z_SYNC_FLUSH)
        self._frame(_SYN_REPLY, _WORD.pack(number) + no_headers)
        self._opened.put_nowait((dict(zip(texts, texts, strict=True)), stream))
        return int(number)

    async def _deliver(self, number: int, data: bytes, *, last: bool) -> None:
        if stream := self._sending.get(number):
            if data:
                await stream.deliver(data)
            if last:
                del self._sending[number]
                await stream.deliver(b"")

    async def _send(self, number: int, data: bytes) -> None:
        self._frame(number, data, 0 if data else _FIN)
        await self._writer.drain()

    def _frame(self, kind: int, payload: bytes, flags: int = 0) -> None:
        if self._writer.is_closing():
            raise ConnectionResetError
        self._writer.write(_HEAD.pack(kind, flags << 24 | len(payload)) + payload)


def _texts(block: bytes) -> Iterator[str]:
    """Yields the names and values of a header block in turn. Each follows its length."""
    position = _WORD.size
    while position < len(block):
        start = position + _WORD.size
        position = start + _WORD.unpack_from(block, position)[0]
        yield block[start:position].decode(errors="replace")
