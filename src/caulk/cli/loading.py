"""Importing the user's operator file."""

import importlib.machinery
import importlib.util
import sys
import traceback
from pathlib import Path

from caulk.kube.errors import Error, UsageError
from caulk.runtime.api.operator import Operator
from caulk.runtime.process.launch import being_imported


def load_operator(path: Path) -> Operator:
    """Returns the file's ``app``. Its folder becomes importable, as when Python runs a script."""
    path = path.absolute()
    source, name = _source(path), _module_name(path)
    loader = importlib.machinery.SourceFileLoader(name, str(path))
    spec = importlib.util.spec_from_file_location(name, path, loader=loader)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    sys.path.append(str(path.parent))
    reset = being_imported.set(True)
    try:
        # The source is compiled directly, so that no .pyc file is written, as for a script.
        exec(loader.source_to_code(source, path), vars(module))
    except (Exception, SystemExit) as error:
        raise UsageError(f"cannot load {path.name}: {_explain(error, path)}") from None
    finally:
        being_imported.reset(reset)

    if isinstance(app := getattr(module, "app", None), Operator):
        return app
    if others := [key for key, value in vars(module).items() if isinstance(value, Operator)]:
        raise UsageError(f"{path.name} has no `app`: rename `{others[0]}` to that")
    if hasattr(module, "app"):
        found = type(app).__name__
        raise UsageError(f"`app` in {path.name} is of type {found}, not a caulk.Operator")
    raise UsageError(f'{path.name} has no `app`: add app = caulk.Operator("name")')


def _source(path: Path) -> bytes:
    if path.suffix.lower() in (".yaml", ".yml", ".json"):
        raise UsageError(f"{path.name} is not an operator's Python file: manifests follow --apply")
    try:
        source = path.read_bytes()
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    if (at := source.find(0)) >= 0:
        line = source.count(b"\n", 0, at) + 1
        raise UsageError(f"{path}:{line}: holds a null byte, as UTF-16 does; save it as UTF-8")
    return source


def _module_name(path: Path) -> str:
    """Picks a module name, so that operator.py or redis.py does not hide the real module."""
    name = path.stem
    if not name.isidentifier() or name in sys.modules:
        return "__operator__"
    other = importlib.util.find_spec(name)
    return name if other is None or other.origin == str(path) else "__operator__"


def _explain(error: BaseException, path: Path) -> str:
    if isinstance(error, SyntaxError) and error.filename:
        return f"{error.filename}:{error.lineno}: {error.msg}"
    frames = traceback.extract_tb(error.__traceback__)
    own = [
        frame
        for frame in frames
        if Path(frame.filename).is_relative_to(path.parent)
        and "site-packages" not in frame.filename
        and not Path(frame.filename).is_relative_to(Path(__file__).parents[1])
    ]
    where = f"{own[-1].filename}:{own[-1].lineno}: " if own else ""
    what = str(error) if isinstance(error, Error) else f"{type(error).__name__}: {error}"
    if isinstance(error, ModuleNotFoundError):
        what += f"; install it for {sys.executable}"
    return where + what
