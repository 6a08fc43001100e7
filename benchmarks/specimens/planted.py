"""The specimens, and what the soak tester must say of each leak that can be planted in them."""

import os
import re
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NamedTuple

HERE = Path(__file__).parent
FILES = ["--apply", str(HERE / "crd.yaml"), "--sample", str(HERE / "sample.yaml")]
PYTHON = [sys.executable, str(HERE / "python" / "specimen.py")]


class Answer(NamedTuple):
    kinds: str
    culprit: str
    """The expected finding. Its kind and its culprit are both regular expressions."""

    def among(self, findings: Sequence[dict[str, Any]], severity: str = "leak") -> bool:
        """Looks also at what a finding of another kind explains, as a watch its goroutines."""
        return any(
            re.fullmatch(self.kinds, each["kind"])
            and re.search(self.culprit, each["culprit"])
            and found["severity"] == ("warning" if each["kind"] == "unrelated-memory" else severity)
            for found in findings
            for each in (found, *(r for r in found["repeats"] if r["kind"] != found["kind"]))
        )


def answers(language: str, backend: str) -> dict[str, Answer]:
    go = language == "go"
    child = r"^ConfigMap made by POST /api/v1/namespaces/team-a/configmaps$"
    return {
        "connection": Answer("connections", f"^{re.escape(backend.removeprefix('http://'))}$"),
        "crd-watch": Answer("watches", r"^(list|watch) \*\.soak\.caulk\.dev, whose CRD is gone$"),
        "discovery": Answer("discovery", "^GET /apis?$"),
        "finalizer": Answer("stuck-finalizer", "^specimen.example.com/cleanup on Widget when its"),
        "heap": Answer("heap", r"^main\.render " if go else _line("return bytearray(")),
        "orphan": Answer("orphans", child),
        "random-child": Answer("duplicates", child),
        "remote-cache": Answer(
            "heap",
            r"k8s\.io/api/rbac/v1|k8s\.io/apimachinery|\.connect "
            if go
            else _line("return await reply.json()"),
        ),
        "remote-watch": Answer("watches", "^watch clusterroles.* in removed clusters$"),
        "series": Answer("metric-series", r"^widget_size\{widget\}$"),
        "subprocess": Answer("subprocesses", r"^true \(ended"),
        "swelling": Answer("swelling", r"^Widget status\.history$"),
        "task": Answer("goroutines" if go else "tasks", r"^(main|specimen)\.monitor "),
        "unfiltered": Answer("unrelated-memory", "^watch /api/v1/configmaps$"),
        "update": Answer("endless-writes", r"widgets.*/status, changing status\.checkedAt$"),
    }


def _line(code: str) -> str:
    lines = Path(PYTHON[1]).read_text().splitlines()
    [number] = [number for number, line in enumerate(lines, 1) if code in line]
    return rf"^specimen\.\S+ \(python/specimen\.py:{number}\)$"


def switches(leaks: Sequence[str]) -> list[str]:
    return [f"--leak={leak}" for leak in leaks]


def build_go(folder: Path) -> list[str] | None:
    """The command that runs the Go specimen, or `None` without Go."""
    if not shutil.which("go"):
        return None
    cores = f"-p={os.cpu_count()}"  # whatever GOMAXPROCS the tests give their control planes
    build = ["go", "build", cores, "-o", folder / "specimen", "."]
    subprocess.run(build, cwd=HERE / "go", check=True)
    return [str(folder / "specimen")]


class _Agreeable(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self) -> None:
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.send_response(200)
        self.send_header("Content-Length", "0")
        self.end_headers()

    do_PUT = do_DELETE = do_GET

    def log_message(self, *_: object) -> None:
        pass


class _Backend(ThreadingHTTPServer):
    def handle_error(self, *_: object) -> None:
        """Ignores errors, because the server's clients are killed in the middle of requests."""


@contextmanager
def backend() -> Iterator[str]:
    """The URL of an outside service, which answers 200 to everything and closes no connection."""
    with _Backend(("127.0.0.1", 0), _Agreeable) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
