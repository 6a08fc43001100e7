"""Where this caulk came from, as its installer recorded it (PEP 610).

caulk is on no package index, so a project that asked for it by name alone would get whatever a
stranger has published under that name.
"""

import importlib.metadata
from pathlib import Path
from typing import NamedTuple
from urllib.parse import SplitResult, quote, urlsplit
from urllib.request import url2pathname

import msgspec

PLACEHOLDER = "file:///path/to/caulk"


class Origin(NamedTuple):
    url: str
    """What follows ``caulk @`` in a requirement. It holds no credentials, spaces or quotes."""
    caveat: str = ""
    """Why it may not install as it stands."""


class _VcsInfo(msgspec.Struct):
    vcs: str
    commit_id: str


class _DirectUrl(msgspec.Struct):
    url: str
    vcs_info: _VcsInfo | None = None
    subdirectory: str = ""


def installed() -> Origin:
    try:
        return from_record(importlib.metadata.distribution("caulk").read_text("direct_url.json"))
    except importlib.metadata.PackageNotFoundError:
        return from_record(None)


def from_record(text: str | None) -> Origin:
    """`text` is that of ``direct_url.json``, which only an install from a path or URL has."""
    try:
        record = msgspec.json.decode(text or "", type=_DirectUrl)
        parts = urlsplit(record.url)
    except (msgspec.DecodeError, ValueError):
        return Origin(
            PLACEHOLDER,
            f"nothing records where this caulk came from: replace {PLACEHOLDER} with its "
            "folder, wheel or git URL in pyproject.toml, Dockerfile and README.md",
        )
    if revision := record.vcs_info:
        host = _host(parts) or "localhost"  # older pips refuse `caulk @ git+file:///`
        url = f"{revision.vcs}+{parts.scheme}://{host}{parts.path}@{revision.commit_id}"
    else:
        url = f"{parts.scheme}://{_host(parts)}{parts.path}"
    url = quote(url, safe="/:@+%[]")
    if record.subdirectory:
        url += f"#subdirectory={quote(record.subdirectory)}"
    return Origin(url, _caveat(parts))


def _host(parts: SplitResult) -> str:
    """The host, with the user name only for SSH. Over HTTP even a lone user name may be a token."""
    host = parts.netloc.rpartition("@")[2]
    return f"{parts.username}@{host}" if parts.scheme == "ssh" and parts.username else host


def _caveat(parts: SplitResult) -> str:
    if parts.scheme == "file" and not (path := Path(url2pathname(parts.path))).exists():
        return f"caulk came from {path}, which is gone: put it back, or edit pyproject.toml"
    if parts.query or _host(parts) != parts.netloc:
        return "caulk's URL may have held credentials, which are left out: give pip its own"
    return ""
