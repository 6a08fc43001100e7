"""Finding the credentials among a Secret's values, and inside those that are URLs or files."""

import base64
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple
from urllib.parse import unquote

from caulk.formats import yaml
from caulk.formats.errors import FormatError
from caulk.kube.secret_heuristics import (
    ISSUED_TOKEN,
    KeyClass,
    classify_key,
    is_keyword,
    is_ordinary,
    is_random,
    is_reference,
)

DEEPEST = 4
"""How deeply files within files are searched. Anything deeper is hidden whole."""
LARGEST_PARSED = 256 * 1024
"""A larger file is only searched line by line."""

_PEM = re.compile(r"-----BEGIN ([A-Z0-9 ]{1,40})-----((?:[^-]|-(?!----))*+)-----END \1-----")
_ENCODED_PEM = base64.b64encode(b"-----BEGIN")[:12].decode()
_BINARY = re.compile("[\0-\x08]")
_URL = re.compile(r"[\w:+.-]{1,40}://\S*")
_LOGIN = re.compile(
    r"""://(?P<user>[^\s:/@"']{0,256}+)
            (?: :(?!\d{1,5}/)(?P<password>(?:(?!://)[^\s"]){1,512}) )?@
      | (?:\A(?!mailto:|jdbc:)[\w.-]{1,64}+:(?!//)|:(?:thin|oci):\w{1,64}+/)
            (?P<dsn>[^\s"]{1,128})@(?!sha256:)
      | (?<![\w.-])[\w.-]{1,64}+:(?!//)(?P<go>[^\s"]{1,128})@(?:tcp|unix)\(""",
    re.VERBOSE,
)
_SETTING = re.compile(
    r"""(?<![\w.-])(?P<name>[\w.-]{2,100}+)
        (?= ["']?(?P<sign>[ \t]*+(?:=>|:=|[:=>])[ \t]*+|[ \t]++)
            (?: "(?P<double>(?:[^"\\\n]|\\.){1,512}+)" | '(?P<single>[^'\n]{1,512}+)'
              | (?:(?i:bearer|basic|token)[ ])?(?P<bare>[^\s;&,<"'{\[][^\s;&,<"']{0,511}+)
                (?P<rest>[^\n]{0,128}+) ) )""",
    re.VERBOSE,
)
_ASSIGNMENT = re.compile(r"(?:export )?([\w.-]{1,100}+) *+(?:=|: ) *+([^\s=]++)")
_MAYBE_YAML = re.compile(r"\A[\[{]|^- \{|^[\w\"'./ -]{1,100}+:\s", re.MULTILINE)
_UNNAMED_PASSWORD = re.compile(
    r"""(?i:identified\ (?:with\ \w+\ )?by)\ '([^'\n]{1,512})'    # SQL
      | ^user\ [^>\n]{1,128}\ >(\S+)                             # a Redis ACL
      | ^"[^"\n]{1,128}"\ +"([^"\n]{1,512})"\s*$                 # PgBouncer's list of users
    """,
    re.VERBOSE | re.MULTILINE,
)
_COMMENT = re.compile(r"^[ \t]*+(#|//|;)[^\r\n]*", re.MULTILINE)
_WORTH_NAMING = re.compile(r"pass|pw|secret|token|cred|key|auth|cookie|jwt|pin|psk|s[ai]", re.I)
_RUN = re.compile(r"(?<![\w+=-])[\w+-]{16,}+=*+(?!\.[a-z])", re.ASCII)
_RUN_TOGETHER = re.compile(r"[a-z]{12,}")
"""As a Secret's whole value, this is more often a passphrase than one long word."""
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_BASE64 = re.compile(r"[A-Za-z0-9+/]++=*")
_LONGEST_TOKEN = 1024
_LONG_LINE = 16
_MOST_VALUES = 10_000


class Found(NamedTuple):
    """A piece of text that must be hidden."""

    text: str
    certain: bool
    """Whether it is known to be a credential. If not, it is just not known to be harmless."""


def search(value: Any, named: KeyClass, depth: int = 0) -> Iterator[Found]:
    """Yields what must be hidden in a value or any JSON. `named` is the class of its key.

    `depth` is 0 for a Secret's own value, and counts the files that any other lies within.
    """
    if isinstance(value, Mapping):
        yield from _in_mapping(value, named, depth)
    elif isinstance(value, list | tuple):
        for before, item in zip((None, *value), value, strict=False):
            flag = before if isinstance(before, str) and before.startswith("--") else ""
            yield from search(
                item, classify_key(flag) if flag and "=" not in flag else named, depth
            )
    elif isinstance(value, str):
        text = value.removeprefix("\ufeff").strip()
        if text and not is_keyword(text) and not (depth and is_reference(text)):
            yield from _in_text(text, named, depth)
    elif named is KeyClass.CREDENTIAL and not isinstance(value, bool | None):
        yield Found(str(value), True)


def _in_mapping(mapping: Mapping[Any, Any], named: KeyClass, depth: int) -> Iterator[Found]:
    for key, value in mapping.items():
        # As in a container's env, where the name of a value stands beside it.
        name = mapping.get("name", key) if key == "value" else key
        own = classify_key(str(name), nested=True)
        inherits = own is KeyClass.UNKNOWN and named is KeyClass.CREDENTIAL and name != "key"
        if isinstance(value, Mapping):
            # A section such as `auth` holds mixed values, but `passwords` holds only credentials.
            plain = re.search(r"(passwords?|tokens?|secrets)$", str(name), re.IGNORECASE)
            own = own if plain else KeyClass.UNKNOWN
        elif inherits:
            own = named
        yield from search(value, own, depth)


def _in_text(text: str, named: KeyClass, depth: int) -> Iterator[Found]:
    if depth > DEEPEST or _BINARY.search(text):
        yield Found(text, True)
        return
    if "\ufffd" in text:  # it is not UTF-8, but the ASCII in it can still be searched
        yield Found(text, True)
    rest = _PEM.sub("", text).strip()
    for block in _PEM.finditer(text):
        if not re.search("CERTIFICATE|PUBLIC|PARAMETERS|CRL", block[1]):
            lines = [line for line in block[2].split() if len(line) >= _LONG_LINE]
            yield from (Found(each, True) for each in (block[0], *lines))
    if named is KeyClass.CREDENTIAL:
        yield Found(text, True)
    if not rest:
        return
    if (named is KeyClass.CREDENTIAL or text.startswith(_ENCODED_PEM)) and (
        inner := _decoded(text)
    ):
        if found := list(search(inner, named, depth + 1)):
            yield from (Found(text, True), *found)
        return

    # Long base64 is most likely an archive, in which there is no text to search.
    if len(text) > _LONGEST_TOKEN and _BASE64.fullmatch(text):
        if named is KeyClass.UNKNOWN:
            yield Found(text, True)
        return

    yield from (Found(token, True) for token in ISSUED_TOKEN.findall(rest))
    if named is KeyClass.CREDENTIAL and text.isalnum():
        return  # Most passwords are one word, in which the searches below can find no parts.
    yield from (Found("".join(groups), True) for groups in _UNNAMED_PASSWORD.findall(rest))
    settings = [*_logins(rest), *_settings(rest)]
    yield from settings
    if (document := _parsed(rest)) is not None:
        yield from search(document, KeyClass.UNKNOWN, depth + 1)
    elif "\n" in rest or "=" in rest.rstrip("=") or " " in rest or "://" in rest:
        yield from (Found(run, False) for run in _RUN.findall(rest) if is_random(run))

    if _URL.fullmatch(text):
        yield from _capability_url(text)

    if named is KeyClass.CREDENTIAL and document is None and not settings:
        yield from _fields(rest)
    elif named is KeyClass.UNKNOWN and not (_URL.fullmatch(text) or is_ordinary(text)):
        yield Found(text, is_random(text))
        if document is None:
            yield from _lines(rest, depth)
    elif named is KeyClass.UNKNOWN and not depth and _RUN_TOGETHER.fullmatch(text):
        yield Found(text, False)


def _capability_url(url: str) -> Iterator[Found]:
    """The path of a URL that is its own password, as the webhook of a chat service is.

    A UUID in the path may be such a password, or merely the name of a tenant.
    """
    path = url.partition("://")[2].partition("/")[2].partition("?")[0]
    if any(map(is_random, _RUN.findall(path))):
        yield Found(path, True)
    elif _UUID.search(path):
        yield Found(path, False)


def _lines(text: str, depth: int) -> Iterator[Found]:
    """Searches a file of unknown format, and yields each line that is not a harmless setting."""
    for line in map(str.strip, _COMMENT.sub("", text).splitlines()):
        if setting := _ASSIGNMENT.fullmatch(line):
            yield from search(setting[2].strip("\"'"), classify_key(setting[1]), depth + 1)
        elif len(line) >= _LONG_LINE and not is_ordinary(line):
            yield Found(line, False)


def _logins(text: str) -> Iterator[Found]:
    """The passwords in URLs, and in data source names such as ``user:password@host``."""
    for match in _LOGIN.finditer(text) if "@" in text else ():
        user, password = match["user"] or "", match["password"] or match["dsn"] or match["go"]
        if password:
            # The last @ may belong to the path or the query instead.
            for each in (password, re.sub(r"@[^@/?]*[/?].*", "", password)):
                yield from (Found(each, True), Found(unquote(each), True))
        # Some URLs have a token in place of the user's name.
        if is_random(user):
            yield Found(user, True)


def _settings(text: str) -> Iterator[Found]:
    """``password=x`` and its like, in any of the syntaxes of configuration files and commands."""
    for line in _COMMENT.sub("", text).splitlines():
        for match in _SETTING.finditer(line) if _WORTH_NAMING.search(line) else ():
            name, bare = match["name"], match["bare"]
            if (
                classify_key(name, nested=bool(match.start()) or ":" in match["sign"])
                is not KeyClass.CREDENTIAL
            ):
                continue
            if bare is None:
                quoted = match["double"] or match["single"]
                values = [quoted, re.sub(r"\\(.)", r"\1", quoted)]
            elif match["sign"].isspace():
                # Prose has spaces too, so this must be a directive, a flag or a .netrc file.
                directive = line.rstrip("; \t").split() == [name, bare]
                netrc = line.lstrip().startswith(("machine ", "login ", "default "))
                values = [bare] if directive or netrc or name.startswith("--") else []
            elif line.endswith(("://", "${"), 0, match.start()):
                # The name is a URL's user or host, or a shell variable, and not a setting.
                values = []
            else:
                # It may end at a delimiter, or at a space, or at the end of the line.
                whole = bare + match["rest"]
                values = [bare, unquote(bare), whole.split()[0], whole]
            for value in dict.fromkeys(values):
                if not (is_keyword(value) or is_reference(value)):
                    yield Found(value.strip(), True)


def _fields(credential: str) -> Iterator[Found]:
    """Yields the parts of ``user:password``, ``a,b`` or ``Bearer token``, which may leak alone."""
    for line in map(str.strip, _COMMENT.sub("", credential).splitlines()):
        if "://" not in line and not re.search(r"\s[:=]|[:=]\s|^\[|^\w+=\w", line):
            last = line.rpartition(":")[2]
            parts = line, last, *line.split(","), re.sub(r"(?i)^(bearer|basic|token) ", "", line)
            yield from (Found(part.strip(), True) for part in parts)


def _decoded(text: str) -> str | None:
    """Decodes base64, or returns `None` unless the result is printable text."""
    try:
        inner = base64.b64decode(text, validate=True).decode("ascii")
    except ValueError:
        return None
    return inner if len(inner) > 4 and "".join(inner.split()).isprintable() else None


def _parsed(text: str) -> Any:
    """Parses JSON or YAML, or returns `None` unless the text holds a mapping or a list."""
    if len(text) > LARGEST_PARSED or not _MAYBE_YAML.search(text):
        return None
    try:
        documents = yaml.load_documents(text, source="a Secret", most_values=_MOST_VALUES)
    except FormatError:
        return None
    return [each.value for each in documents if isinstance(each.value, dict | list)] or None
