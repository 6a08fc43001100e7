"""Log records that say which object they are about, and never what its Secrets hold."""

import json
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache
from typing import Any, Literal

from caulk.runtime.state.handle import PassHandle, current_pass
from caulk.runtime.state.secrets import SeenSecrets

_STANDARD = {*vars(logging.makeLogRecord({})), "message", "asctime", "taskName", "object"}
_always_hidden: dict[int, SeenSecrets] = {}


@contextmanager
def hiding(secrets: SeenSecrets) -> Iterator[None]:
    """Has `Formatter` hide these in every record during the block, in a pass or not."""
    _always_hidden[id(secrets)] = secrets
    try:
        yield
    finally:
        del _always_hidden[id(secrets)]


def _about(handle: PassHandle) -> dict[str, str]:
    where = {"namespace": handle.key.namespace} if handle.key.namespace else {}
    return {"controller": handle.controller, "kind": handle.kind, **where, "name": handle.key.name}


@cache
def logger_of(controller: str) -> logging.Logger:
    logger = logging.getLogger(f"caulk.controller.{controller}")
    logger.addFilter(_restore_traceback)
    return logger


class PassLog(logging.LoggerAdapter[logging.Logger]):
    """A pass's logger. It hides secrets before it makes a record, so no handler ever sees them."""

    def __init__(self, handle: PassHandle) -> None:
        super().__init__(logger_of(handle.controller))
        self._handle = handle

    def log(self, level: int, msg: object, *args: object, **options: Any) -> None:
        if not self.isEnabledFor(level):
            return
        secrets = self._handle.secrets
        extra = {**(options.pop("extra", None) or {})}
        if secrets:
            msg = logging.LogRecord("", level, "", 0, msg, args, None).getMessage()
            msg, args = secrets.hide(msg), ()
            for name, value in extra.items():
                if (hidden := secrets.hide(str(value))) != str(value):
                    extra[name] = hidden
            if error := _exception(options.pop("exc_info", None)):
                extra["_traceback"] = secrets.traceback(error)
        extra["object"] = _about(self._handle)
        options["stacklevel"] = options.get("stacklevel", 1) + 1
        self.logger.log(level, msg, *args, extra=extra, **options)


def _restore_traceback(record: logging.LogRecord) -> bool:
    """Puts a cleaned traceback where every formatter looks for one."""
    record.exc_text = vars(record).pop("_traceback", record.exc_text)
    return True


def _exception(exc_info: Any) -> BaseException | None:
    if isinstance(exc_info, tuple):
        exc_info = exc_info[1]
    if not exc_info or isinstance(exc_info, BaseException):
        return exc_info or None
    return sys.exception()


class Formatter(logging.Formatter):
    """Formats a record as one line of JSON with controller-runtime's keys, or as text for a person.

    Inside a pass, it names the object and hides secrets for every library's logger, as `PassLog`
    does for the pass's own.
    """

    def __init__(self, style: Literal["json", "text"]) -> None:
        super().__init__()
        self._json = style == "json"

    def format(self, record: logging.LogRecord) -> str:
        handle = current_pass.get()
        about = getattr(record, "object", None)
        if not isinstance(about, dict):
            about = _about(handle) if handle else {}
        fields = {name: value for name, value in vars(record).items() if name not in _STANDARD}
        fields["msg"] = record.getMessage()
        if record.exc_info and record.exc_info[1]:
            fields["traceback"] = self.formatException(record.exc_info)
        elif record.exc_text:
            fields["traceback"] = record.exc_text
        if record.stack_info:
            fields["stack"] = record.stack_info
        for secrets in filter(None, (handle.secrets if handle else None, *_always_hidden.values())):
            for name, value in fields.items():
                if (hidden := secrets.hide(str(value))) != str(value):
                    fields[name] = hidden

        moment = datetime.fromtimestamp(record.created, UTC)
        if self._json:
            stamp = moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
            head = {"ts": stamp, "level": record.levelname.lower(), "logger": record.name}
            return json.dumps({**head, "msg": None, **about, **fields}, default=str, skipkeys=True)

        name = "/".join(about[part] for part in ("namespace", "name") if part in about)
        subject = f"{about.get('kind')} {name}: " if name else ""
        blocks = [str(fields.pop(name)) for name in ("traceback", "stack") if name in fields]
        line = f"{moment.astimezone():%H:%M:%S} {record.levelname:7} {subject}{fields.pop('msg')}"
        line += "".join(f" {name}={value}" for name, value in fields.items())
        # Further lines are indented, so that text from an object cannot pass for a record.
        return "\n    ".join("\n".join([line, *blocks]).splitlines())


def configure(level: str = "info", style: Literal["json", "text"] | None = None) -> None:
    """Sends logs to standard error, as text on a terminal, unless logging is already set up."""
    handler = logging.StreamHandler()
    handler.setFormatter(Formatter(style or ("text" if sys.stderr.isatty() else "json")))
    logging.basicConfig(handlers=[handler], level=max(logging.INFO, _level(level)))
    logging.captureWarnings(True)
    # Other libraries' debug output holds request bodies and headers.
    logging.getLogger("caulk").setLevel(_level(level))


def _level(name: str) -> int:
    return logging.getLevelNamesMapping()[name.upper()]
