"""Writes Go's profile format, for tests that need no Go."""

import gzip


def varint(number):
    number &= 2**64 - 1
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def message(*fields):
    return b"".join(
        varint(n << 3) + varint(v)
        if isinstance(v, int)
        else varint(n << 3 | 2) + varint(len(v)) + v
        for n, v in fields
    )


def profile(stacks, measure="inuse_space", *, packed=True, zipped=True, taken=0, allocated=7):
    """Each stack is a tuple of functions' names, the innermost first."""
    names = sorted({name for stack in stacks for name in stack})
    strings = ["", "alloc_space", measure, "main.go", *names]

    def repeated(field, numbers):
        return (
            [(field, b"".join(map(varint, numbers)))] if packed else [(field, n) for n in numbers]
        )

    fields = [(1, message((1, 1))), (1, message((1, 2))), (9, taken * 10**9)]
    for stack, value in stacks.items():
        places = [names.index(name) + 1 for name in stack]
        fields.append((2, message(*repeated(1, places), *repeated(2, [allocated, value]))))
    for id, name in enumerate(names, 1):
        fields.append((4, message((1, id), (4, message((1, id), (2, 10))))))
        fields.append((5, message((1, id), (2, strings.index(name)), (4, 3))))
    data = message(*fields, *((6, each.encode()) for each in strings))
    return gzip.compress(data, mtime=0) if zipped else data
