"""Reads protobuf's wire format, for callers that know their fields' numbers."""

from collections.abc import Iterator

from caulk.formats.errors import FormatError


class ProtobufMessage:
    """The fields of one protobuf message, by number."""

    def __init__(self, data: memoryview) -> None:
        self._fields: dict[int, list[int | memoryview]] = {}
        at = 0
        while at < len(data):
            tag, at = _varint(data, at)
            value: int | memoryview
            match tag & 7:
                case 0:
                    value, at = _varint(data, at)
                case 1 | 2 | 5 as wire:
                    size, at = _varint(data, at) if wire == 2 else (8 if wire == 1 else 4, at)
                    value, at = data[at : at + size], at + size
                case _:
                    raise FormatError("it is not protobuf")
            if tag < 8 or at > len(data):
                raise FormatError("it is truncated, or not protobuf")
            self._fields.setdefault(tag >> 3, []).append(value)

    def parts(self, field: int) -> list[memoryview]:
        return [each for each in self._fields.get(field, ()) if not isinstance(each, int)]

    def messages(self, field: int) -> Iterator["ProtobufMessage"]:
        return map(ProtobufMessage, self.parts(field))

    def number(self, field: int) -> int:
        return (self.numbers(field) or [0])[-1]

    def numbers(self, field: int) -> list[int]:
        """The numbers in a repeated field, whether or not it is packed."""
        numbers = []
        for each in self._fields.get(field, ()):
            if isinstance(each, int):
                numbers.append(each)
                continue
            at = 0
            while at < len(each):
                number, at = _varint(each, at)
                numbers.append(number)
        return numbers


def _varint(data: memoryview, at: int) -> tuple[int, int]:
    number = shift = 0
    for byte in data[at : at + 10]:
        number |= (byte & 0x7F) << shift
        shift += 7
        if byte < 0x80:
            return number & (2**64 - 1), at + shift // 7
    raise FormatError("it is truncated, or not protobuf")
