"""The committed lists of what is public. `python -m tests.surface.pins` adds what is new."""

import sys
from pathlib import Path

from tests.surface import commands, interfaces, names

LISTS = {
    "names.txt": names.lines,
    "commands.txt": commands.lines,
    "interfaces.txt": interfaces.lines,
}

_HEADER = """\
# Public, and so for good. Each line that a release has had must stay true.
# To add what is new: python -m tests.surface.pins
"""


def pinned(file):
    text = Path(__file__).with_name(file).read_text(encoding="utf-8")
    return [line for line in text.splitlines() if line and not line.startswith("#")]


def broken(file, pins, present):
    """What to tell whoever has made a pinned line untrue. Empty if nobody has."""
    return _listed(
        f"These lines of tests/surface/{file} are no longer true, so programs that use them would "
        "break. Put them back. Only a line that no release has had may be deleted from that file.",
        [line for line in pins if line not in present],
    )


def unpinned(file, pins, present):
    return _listed(
        f"These are public, but not in tests/surface/{file}. If they are to stay for good, put "
        "them in the docs and run `python -m tests.surface.pins`. If not, make them private.",
        [line for line in present if line not in pins],
    )


def _listed(advice, lines):
    return "\n  ".join([advice, *lines]) if lines else ""


def main():
    for file, lines in LISTS.items():
        present = list(lines())
        if complaint := broken(file, pinned(file), present):
            sys.exit(complaint)
        text = _HEADER + "".join(f"\n{line}" for line in present) + "\n"
        Path(__file__).with_name(file).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
