"""The post-renderer that Helm starts: it passes the manifest to the operator, and the answer back.

The operator has discovery and a YAML reader in memory already. This runs as a script under
``python -I -S``, and imports only what is built in. Its argument is an inherited socket, on which
each message follows its length in eight bytes.
"""

import sys

if __name__ == "__main__":
    descriptor, rendered = int(sys.argv[-1]), sys.stdin.buffer.read()
    with open(descriptor, "wb", closefd=False) as question:
        question.write(len(rendered).to_bytes(8) + rendered)
    with open(descriptor, "rb") as answer:
        length = int.from_bytes(answer.read(8))
        marked = answer.read(length)
    if not length or len(marked) < length:
        sys.exit("the operator did not answer")
    sys.stdout.buffer.write(marked)
