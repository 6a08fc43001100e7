"""Reads protobuf's wire format, for callers that know their fields' numbers."""

from collections.abc import Iterator

from caulk.formats.errors import FormatError

_64_BITS = 2**64 - 1
_CUT = "it is truncated, or not protobuf"


class ProtobufMessage:
    """The fields of one protobuf message, by number."""

    def __init__(self, data: memoryview) -> None:
        self._fields: dict[int, list[int | memoryview]] = {}
        at, end = 0, len(data)
        while at < end:
            # Most numbers have one byte, and a call for each would slow a heap profile much.
            tag, at = (data[at], at + 1) if data[at] < 0x80 else _varint(data, at)
            value: int | memoryview
            match tag & 7:
                case 0 | 2 as wire:
                    short = at < end and data[at] < 0x80
                    number, at = (data[at], at + 1) if short else _varint(data, at)
                    value, at = (data[at : at + number], at + number) if wire else (number, at)
                case 1 | 5 as wire:
                    size = 8 if wire == 1 else 4
                    value, at = data[at : at + size], at + size
                case _:
                    raise FormatError("it is not protobuf")
            if tag < 8 or at > end:
                raise FormatError(_CUT)
            self._fields.setdefault(tag >> 3, []).append(value)

    def parts(self, field: int) -> list[memoryview]:
        return [each for each in self._fields.get(field, ()) if not isinstance(each, int)]

    def messages(self, field: int) -> Iterator["ProtobufMessage"]:
        return map(ProtobufMessage, self.parts(field))

    def number(self, field: int) -> int:
        last = self._fields.get(field, (0,))[-1]
        return last if isinstance(last, int) else (self.numbers(field) or [0])[-1]

    def numbers(self, field: int) -> list[int]:
        """The numbers in a repeated field, whether or not it is packed."""
        numbers = []
        for each in self._fields.get(field, ()):
            if isinstance(each, int):
                numbers.append(each)
                continue
            number = shift = 0
            for byte in each:
                if byte < 0x80:
                    numbers.append((number | byte << shift) & _64_BITS if shift else byte)
                    number = shift = 0
                elif shift < 63:
                    number, shift = number | (byte & 0x7F) << shift, shift + 7
                else:
                    break
            if shift:
                raise FormatError(_CUT)
        return numbers


def _varint(data: memoryview, at: int) -> tuple[int, int]:
    number = shift = 0
    for byte in data[at : at + 10]:
        number |= (byte & 0x7F) << shift
        shift += 7
        if byte < 0x80:
            return number & _64_BITS, at + shift // 7
    raise FormatError(_CUT)
