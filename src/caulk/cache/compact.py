"""Compression of cached objects, to about a tenth of their size.

Objects of one kind are much alike, so each is kept as JSON compressed against a dictionary that
is simply a few earlier ones. What is traded away is some microseconds on every read.

Decompressing with the wrong dictionary gives garbage and no error, so each entry refers to its own.
When a new dictionary is made, entries are recompressed with it a few at a time, and no third
dictionary is made until all of them have been.
"""

import weakref
from collections import deque
from collections.abc import Hashable, Iterable
from typing import TypeAlias

import msgspec
import zstandard

from caulk.kube.wire import Document, meta_of

Term: TypeAlias = tuple[Hashable, Hashable]
"""The name of an index, and a value under which that index lists an object."""

DICTIONARY_SIZE = 32 * 1024
WORTH_PACKING = 256 * 1024
"""A store with fewer bytes than this is not compressed, as the compressor would be larger."""

SMALL_VIEW = 1536
PLAIN_VIEWS = 6000
"""Objects that were reduced to a view of at most `SMALL_VIEW` bytes are not compressed while their
store has fewer than this many. That costs at most 9 MiB, and unpacking would add half to the time
of reading one.
"""

_LONGEST_SAMPLE = DICTIONARY_SIZE // 4
_SAMPLE_EVERY = 16
_WINDOW = 16 * _SAMPLE_EVERY
_WORSE = 1.3
_MOVES = 2

# These parameters suit a typical object, whereas the defaults would hold megabytes for each kind.
# Level 3 makes pods only 1% smaller, and takes 50% longer.
_PARAMETERS = zstandard.ZstdCompressionParameters.from_level(
    1,
    source_size=_LONGEST_SAMPLE,
    dict_size=DICTIONARY_SIZE,
    hash_log=14,
    write_content_size=True,
)


class Entry(msgspec.Struct, eq=False):
    """One version of one object."""

    version: str
    blob: bytes
    terms: tuple[Term, ...] = ()
    unpacker: zstandard.ZstdDecompressor | None = None
    packed: bool = False
    reported: bool = False
    """Whether it has already been reported that this version does not fit its model."""

    @property
    def body(self) -> bytes:
        return self.unpacker.decompress(self.blob) if self.unpacker else self.blob

    @property
    def document(self) -> Document:
        body = self.body
        return Document(meta_of(body), body)


class Packer:
    """Compresses the entries of one kind. Secrets are never sampled, and so never compressed."""

    def __init__(self, *, secret: bool = False, views: bool = False) -> None:
        self.stores: weakref.WeakSet[Iterable[Entry]] = weakref.WeakSet()
        self._secret = secret
        self._views = views
        self._compressor: zstandard.ZstdCompressor | None = None
        self._unpacker: zstandard.ZstdDecompressor | None = None
        self._samples: deque[bytes] = deque()
        self._to_move: list[Entry] = []
        self._count = self._raw = self._packed = 0
        self._rebuild_after = 0
        self._best = 1.0

    def pack(self, entry: Entry, *, among: int) -> None:
        """Compresses an entry that is about to join a store of `among` other entries."""
        if entry.packed:
            # The entry missed a change of dictionary if it was in no store at that time.
            if entry.unpacker is not self._unpacker:
                self._compress(entry, entry.body)
            return
        if self._views and among < PLAIN_VIEWS and len(entry.blob) <= SMALL_VIEW:
            entry.blob = _exact(entry.blob)
            return
        body, entry.packed = entry.blob, True
        # The dictionary is rebuilt before this entry is compressed. The entry is not in a store
        # yet, so a later rebuild would not find it to recompress it.
        if self._compressor is None:
            self._begin_if_worthwhile(body, among)
        elif self._count % _SAMPLE_EVERY == 0:
            self._sample(body)
            self._rebuild_if_worse()
        self._compress(entry, body)
        if self._to_move:
            self._move_some()
        self._count += 1
        self._raw += len(body)
        self._packed += len(entry.blob)

    def _begin_if_worthwhile(self, body: bytes, among: int) -> None:
        # The number of stores counts too, because many small clusters add up to a large size.
        size = max(among, len(self.stores) - 1) * len(body)
        if not self._secret and size >= WORTH_PACKING // 2:
            self._sample(body)
            if size >= WORTH_PACKING:
                self._rebuild()

    def _move_some(self) -> None:
        for entry in self._to_move[-_MOVES:]:
            self._compress(entry, entry.body)
        del self._to_move[-_MOVES:]

    def _compress(self, entry: Entry, body: bytes) -> None:
        entry.blob = _exact(self._compressor.compress(body) if self._compressor else body)
        entry.unpacker = self._unpacker

    def _sample(self, body: bytes) -> None:
        self._samples.append(body[:_LONGEST_SAMPLE])
        while sum(map(len, self._samples)) > DICTIONARY_SIZE:
            self._samples.popleft()

    def _rebuild_if_worse(self) -> None:
        """Makes a new dictionary if objects have come to compress worse than they did."""
        if self._count % _WINDOW:
            return
        ratio, self._raw, self._packed = self._packed / self._raw, 0, 0
        self._best = min(self._best, ratio)
        if ratio > _WORSE * self._best and self._count >= self._rebuild_after and not self._to_move:
            self._rebuild()

    def _rebuild(self) -> None:
        dictionary = zstandard.ZstdCompressionDict(
            b"".join(self._samples), dict_type=zstandard.DICT_TYPE_RAWCONTENT
        )
        dictionary.precompute_compress(compression_params=_PARAMETERS)
        self._compressor = zstandard.ZstdCompressor(
            dict_data=dictionary, compression_params=_PARAMETERS
        )
        self._unpacker = zstandard.ZstdDecompressor(dict_data=dictionary)
        self._to_move = [entry for store in self.stores for entry in store if entry.packed]
        self._count = self._raw = self._packed = 0
        # Waiting for this many writes keeps the cost of recompression constant for each write.
        self._rebuild_after = len(self._to_move)
        self._best = 1.0


def _exact(data: bytes) -> bytes:
    """Copies bytes to drop an encoder's spare capacity, which can be five times the data."""
    return bytes(memoryview(data))
