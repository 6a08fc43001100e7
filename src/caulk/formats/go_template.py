"""Go templates with Sprig's functions, evaluated by Helm: Python has no maintained engine."""

import base64
import hashlib
import re
import subprocess
import sys
import tempfile
import threading
from collections import OrderedDict
from pathlib import Path
from typing import Any

from caulk.formats.errors import FormatError
from caulk.formats.yaml import dump_json

REMEMBERED = 8 * 1024 * 1024
"""The bytes of results that are cached: some 30,000 short ones, for thousands of clusters."""
LONGEST = 64 * 1024
"""The most characters in a template and its data, and the most bytes in its result."""
SECONDS = 30

_OVERHEAD = 200
_CHART = "apiVersion: v2\nname: template\nversion: 1.0.0\n"
_TEMPLATE = 'result: "{{ tpl .Values.text .Values.data | b64enc }}"\n'
_RESULT = re.compile(rb'^result: "(.*)"$', re.MULTILINE)
_OUR_FRAMES = re.compile(r".*\bgotpl:[\d:]+\s*", re.DOTALL)


class _Results:
    """A thread-safe cache of recently used results, keyed by a digest of template and data."""

    def __init__(self) -> None:
        self._results = OrderedDict[bytes, str]()
        self._size = 0
        self._lock = threading.Lock()

    def get(self, key: bytes) -> str | None:
        with self._lock:
            if key in self._results:
                self._results.move_to_end(key)
            return self._results.get(key)

    def put(self, key: bytes, result: str) -> None:
        with self._lock:
            if key not in self._results:
                self._results[key] = result
                self._size += sys.getsizeof(result) + _OVERHEAD
            while self._size > REMEMBERED:
                self._size -= sys.getsizeof(self._results.popitem(last=False)[1]) + _OVERHEAD


_results = _Results()


def render(text: str, data: Any = None, *, helm: Path) -> str:
    """Renders a template with Helm.

    This blocks for a tenth of a second, unless the result is cached or the text has no action.
    """
    if "{{" not in text:
        return text
    values = dump_json({"text": text, "data": {} if data is None else data})
    if len(values) > LONGEST:
        raise FormatError(f"a template and its data are limited to {LONGEST:,} characters")
    key = hashlib.sha256(f"{helm}\0{values}".encode(errors="replace")).digest()
    if (result := _results.get(key)) is None:
        _results.put(key, result := _evaluate(helm, values))
    return result


def _evaluate(helm: Path, values: str) -> str:
    with tempfile.TemporaryDirectory(prefix="caulk-template-") as folder:
        Path(folder, "templates").mkdir()
        Path(folder, "Chart.yaml").write_text(_CHART)
        Path(folder, "templates", "result.yaml").write_text(_TEMPLATE)
        try:
            # With an empty home and no other variables, Helm finds no plugins and no cluster.
            ended = subprocess.run(
                [helm, "template", folder, "--values=-"],
                input=values.encode(errors="replace"),
                capture_output=True,
                env={"HOME": folder},
                timeout=SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise FormatError(f"the template did not end within {SECONDS} s") from None
    if ended.returncode or not (found := _RESULT.search(ended.stdout)):
        said = _OUR_FRAMES.sub("", ended.stderr.decode(errors="replace")).partition("\n\nUse")[0]
        raise FormatError(f"not a valid Go template: {' '.join(said.split())}")
    if len(result := base64.b64decode(found[1])) > LONGEST:
        raise FormatError(f"the result of a template is limited to {LONGEST:,} bytes")
    return result.decode(errors="replace")
