"""Runs inside the Python program under test, and answers questions about it on a Unix socket.

Python imports this at start because its folder is first on PYTHONPATH. It must work with the
standard library of Python 3.8, and cost nothing until it is asked, for every Python process that
the operator starts gets one too.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import _socket
import _thread
import gc
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    import ast
    from types import FrameType
    from typing import Any

    Frame = tuple[str, str, int]
    Counts = list[tuple[tuple[Frame, ...], int]]

DEPTH = 24
MOST_DIALLERS = 256
FRAMEWORKS = {"caulk", "kopf"}
"""Programs that run an operator which their command line names."""
TLS_BUFFER = 256 * 1024
"""What uvloop, and asyncio from Python 3.11, give each TLS connection to read into."""


class Probe:
    """Each public method is a query that soak can send. Stacks have their innermost frame first."""

    def __init__(self) -> None:
        self._loops: list[Any] = []
        self._hooked = False
        self._diallers: dict[tuple[str, tuple[Frame, ...]], int] | None = None

    def attach(self) -> None:
        """Freezes the objects left by start-up, so that later garbage collections are quick."""
        self._find_loops()
        gc.collect()
        gc.freeze()

    def tasks(self) -> Counts:
        if not any(loop.is_running() for loop in self._loops):
            self._find_loops()
        tasks = [task for loop in self._loops for task in sys.modules["asyncio"].all_tasks(loop)]
        return _counted([_awaits(task.get_coro()) for task in tasks])

    def threads(self) -> Counts:
        frames = sys._current_frames()  # noqa: SLF001 (Python documents this function)
        del frames[_thread.get_ident()]
        return _counted([_calls(frame) for frame in frames.values()])

    def heap(self) -> int:
        """The bytes that were allocated since the first such query and are still alive.

        The buffers of open TLS connections are left out. Sockets are counted exactly, and a pool
        that opens or closes one would drown any other change here.
        """
        import tracemalloc

        if not tracemalloc.is_tracing():
            self._trace(1)
        gc.collect()
        buffers = sum(map(_has_tls_buffer, gc.get_objects()))
        return tracemalloc.get_traced_memory()[0] - buffers * TLS_BUFFER

    def trace_deeply(self) -> None:
        self._trace(DEPTH)

    def trace_cheaply(self) -> None:
        self._trace(1)

    def allocations(self) -> Counts:
        import tracemalloc

        gc.collect()
        return [
            (tuple(("", f.filename, f.lineno) for f in reversed(each.traceback)), each.size)
            for each in tracemalloc.take_snapshot().statistics("traceback")[:2000]
            if all(f.filename != __file__ for f in each.traceback)
        ]

    def full_names(self, frames: list[Frame]) -> list[str]:
        """Names each frame's module and function. tracemalloc records only files and lines."""
        unnamed = {file for function, file, _ in frames if not function}
        spans = {file: _functions(_parsed(file)) for file in unnamed}
        names = []
        for function, file, line in frames:
            around = [name for name, first, last in spans.get(file, ()) if first <= line <= last]
            names.append(f"{_module(file)}.{function or (around[-1] if around else '<module>')}")
        return names

    def own_packages(self) -> list[str]:
        """The top-level packages that are the operator, even if they are in site-packages."""
        main = sys.modules["__main__"]
        if main.__spec__:
            started = {main.__spec__.name.partition(".")[0]}
        else:
            started = _launched_by(getattr(main, "__file__", ""))
        if started & FRAMEWORKS:
            for argument in sys.argv[1:]:
                name = argument.rpartition("=")[2].partition(":")[0]
                if name.endswith(".py"):
                    started |= {_module(name).partition(".")[0], *_launched_by(name)}
                elif name in sys.modules:
                    started.add(name.partition(".")[0])
        return sorted(started - FRAMEWORKS)

    def note_diallers(self) -> None:
        self._diallers = {}
        if not self._hooked:
            self._hooked = True
            sys.addaudithook(self._audit)

    def diallers(self) -> list[tuple[str, tuple[Frame, ...], int]]:
        """The stacks that have connected to each port since `note_diallers`."""
        noted, self._diallers = self._diallers or {}, None
        return [(port, stack, count) for (port, stack), count in list(noted.items())]

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        noted = self._diallers
        if event == "socket.connect" and noted is not None and isinstance(arguments[1], tuple):
            caller = sys._getframe().f_back  # noqa: SLF001 (Python documents this function)
            key = str(arguments[1][1]), _calls(caller)
            if key in noted or len(noted) < MOST_DIALLERS:
                noted[key] = noted.get(key, 0) + 1

    def _trace(self, depth: int) -> None:
        import tracemalloc

        tracemalloc.stop()
        gc.collect()
        gc.freeze()  # Freezing makes `get_objects` return only objects that are traced.
        tracemalloc.start(depth)

    def _find_loops(self) -> None:
        if loop := getattr(sys.modules.get("asyncio"), "AbstractEventLoop", None):
            # `isinstance` is avoided, because it would run the code of lazy proxies.
            found = [each for each in gc.get_objects() if issubclass(type(each), loop)]
            self._loops += [each for each in found if each not in self._loops]


def _has_tls_buffer(candidate: Any) -> bool:
    if type(candidate).__name__ not in ("TCPTransport", "_SelectorSocketTransport"):
        return False
    protocol = type(candidate.get_protocol())
    tls = protocol.__name__ == "SSLProtocol" and hasattr(protocol, "get_buffer")
    return tls and not candidate.is_closing()


def _module(file: str) -> str:
    """The name under which a file is imported, or for a script its own name."""
    file = os.path.abspath(file) if file.endswith(".py") else file  # noqa: PTH100
    folders = (f"{os.path.abspath(each)}/" for each in sys.path)  # noqa: PTH100
    inside = [file[len(folder) :] for folder in folders if file.startswith(folder)]
    path = min(inside, key=len, default=file.rpartition("/")[2])
    return path.rsplit(".py", 1)[0].replace("/__init__", "").replace("/", ".")


def _parsed(file: str) -> ast.AST | None:
    import ast

    try:
        with open(file, "rb") as source:  # noqa: PTH123
            return ast.parse(source.read())
    except (OSError, SyntaxError, ValueError):
        return None


def _functions(node: ast.AST | None, prefix: str = "") -> list[tuple[str, int, int]]:
    """The qualified name, first line and last line of each function and class, outer ones first."""
    import ast

    spans = []
    for child in ast.iter_child_nodes(node) if node else ():
        if isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            name = prefix + child.name
            spans.append((name, child.lineno, child.end_lineno or child.lineno))
            spans += _functions(
                child, name + ("." if isinstance(child, ast.ClassDef) else ".<locals>.")
            )
        elif not isinstance(child, ast.expr):
            spans += _functions(child, prefix)
    return spans


def _launched_by(script: str) -> set[str]:
    """What a script imports, if it defines nothing and so only starts something, as pip's do."""
    import ast

    tree = _parsed(script)
    if not tree or _functions(tree):
        return set()
    modules = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            modules += [each.name for each in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules.append(node.module or "")
    return {module.partition(".")[0] for module in modules}


def _frame(frame: FrameType) -> Frame:
    code = frame.f_code
    return getattr(code, "co_qualname", code.co_name), code.co_filename, frame.f_lineno or 0


def _calls(frame: FrameType | None) -> tuple[Frame, ...]:
    stack = []
    while frame:
        stack.append(_frame(frame))
        frame = frame.f_back
    return tuple(stack)


def _awaits(coroutine: Any) -> tuple[Frame, ...]:
    stack = []
    while frame := getattr(coroutine, "cr_frame", None) or getattr(coroutine, "gi_frame", None):
        stack.append(_frame(frame))
        coroutine = getattr(coroutine, "cr_await", None) or getattr(coroutine, "gi_yieldfrom", None)
    return tuple(reversed(stack))


def _counted(stacks: list[tuple[Frame, ...]]) -> Counts:
    from collections import Counter

    return list(Counter(stacks).items())


def _serve(listener: _socket.socket) -> None:
    # Signals must go to the program's own threads, and not to the probe's.
    _signal.pthread_sigmask(_signal.SIG_BLOCK, _signal.valid_signals())
    probe = Probe()
    while True:
        # The public `accept` is in the module `socket`, whose import would slow every process.
        descriptor, _ = listener._accept()  # type: ignore[attr-defined]  # noqa: SLF001
        _answer(probe, descriptor)


def _answer(probe: Probe, descriptor: int) -> None:
    import contextlib
    import json

    with contextlib.suppress(OSError), open(descriptor, "rb") as line:
        try:
            question, *given = line.readline().decode().split(maxsplit=1)
            reply = {"answer": getattr(probe, question)(*map(json.loads, given))}
        except Exception as error:
            reply = {"error": repr(error)}
        with open(descriptor, "wb", closefd=False) as back:
            back.write(json.dumps(reply).encode())


def _listen(folder: str) -> None:
    path = f"{folder}/{os.getpid()}"
    listener = _socket.socket(_socket.AF_UNIX)
    try:
        if os.access(path, os.F_OK):  # This process was another Python before an exec.
            os.unlink(path)  # noqa: PTH108
        listener.bind(path)
        listener.listen()
    except OSError:
        listener.close()
    else:
        _thread.start_new_thread(_serve, (listener,))


def _run_the_one_that_this_hides() -> None:
    here = __file__.rpartition("/")[0]
    sys.path[:] = [each for each in sys.path if each != here]
    ours = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = ours
    sys.modules["_caulk_probe"] = ours


if __name__ == "sitecustomize":
    if "CAULK_PROBES" in os.environ:
        _listen(os.environ["CAULK_PROBES"])
    _run_the_one_that_this_hides()
