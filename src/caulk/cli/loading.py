"""Importing the user's operator file."""

import importlib.machinery
import importlib.util
import sys
import traceback
from pathlib import Path

from caulk.kube.errors import Error, UsageError
from caulk.runtime.operator import Operator


def load_operator(path: Path) -> Operator:
    """The file's ``app``. Its folder becomes importable, as when Python runs a script."""
    path = path.absolute()
    # A file called operator.py must not stand in for the standard library's.
    taken = path.stem in sys.modules or path.stem in sys.stdlib_module_names
    name = path.stem if path.stem.isidentifier() and not taken else "__operator__"
    loader = importlib.machinery.SourceFileLoader(name, str(path))
    spec = importlib.util.spec_from_file_location(name, path, loader=loader)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    sys.path.append(str(path.parent))
    try:
        loader.exec_module(module)
    except (Exception, SystemExit) as error:
        raise UsageError(f"cannot load {path.name}: {_explain(error, path)}") from None

    if isinstance(app := getattr(module, "app", None), Operator):
        return app
    if others := [key for key, value in vars(module).items() if isinstance(value, Operator)]:
        raise UsageError(f"{path.name} has no `app`: rename `{others[0]}` to that")
    if hasattr(module, "app"):
        raise UsageError(f"`app` in {path.name} is a {type(app).__name__}, not a caulk.Operator")
    raise UsageError(f'{path.name} has no `app`: add app = caulk.Operator("name")')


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
