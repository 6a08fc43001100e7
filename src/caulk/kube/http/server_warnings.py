"""Logging the server's `Warning` headers, about deprecations, unknown fields and admission."""

import logging
import re

_REMEMBERED = 256
_WARNING = re.compile(r'299 \S+ "((?:[^"\\]|\\.)*)"')
_ESCAPE = re.compile(r"\\(.)")

log = logging.getLogger("caulk.kube")


class ServerWarnings:
    """Logs each warning once. When full, it forgets the warning that was seen least recently."""

    def __init__(self) -> None:
        self._seen: dict[int, bool] = {}

    def note(self, header: str) -> None:
        # A proxy may have joined several headers into one.
        for quoted in _WARNING.findall(header):
            key = hash(quoted)
            if not self._seen.pop(key, False):
                log.warning("The API server warns: %s", _ESCAPE.sub(r"\1", quoted))
            self._seen[key] = True
            if len(self._seen) > _REMEMBERED:
                del self._seen[next(iter(self._seen))]
