"""Heuristics that tell from a key's name or a value's form whether the value is a credential."""

import enum
import re
from collections.abc import Mapping
from typing import Any


class KeyClass(enum.Enum):
    """What the name of a key says about its value."""

    CREDENTIAL = enum.auto()
    """The value is a credential, whatever it looks like."""
    UNKNOWN = enum.auto()
    """The name does not decide it, so the value's form must."""
    PUBLIC = enum.auto()
    """The value is not a credential, though it may contain one, as a URL may."""


_NAME_WORDS = re.compile(r"[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+")
_CREDENTIAL_WORD = re.compile(
    r"\w*(password|passwd|passphrase|passcode|pwd|secret|token|credential)s?"
    r"|(?!(by|com|sur|over|under|tres)pass)\w*pass|pw|creds?"
)
# These mean a credential only at the end of a name: `api-key`, but not `key-prefix`.
_CREDENTIAL_ENDING = re.compile(
    r"(?!(mon|don|tur|turn|hoc|joc|whis|hot|val|pub|public)key)\w*keys?"
    r"|(master|basic|proxy)?auth|authorization|bearer|cookie|jwt|otp|pepper|pin|psk|salt|sig|signature"
)
_KEY_OF_ANOTHER_SORT = re.compile(
    r"annotation|cache|config|foreign|idempotency|label|map|message|object|partition"
    r"|primary|project|range|routing|row|selector|shard|sharding|sort|topology|user|username"
)
_PASSWORD = re.compile(r"\w*(password|passwd|pwd)s?")
_PASSWORD_OF = re.compile(r"account|cluster|database|db|host|login|registry|server|user")
_FORMAT_WORD = re.compile(r"b|base|data|enc|hash|hex|json|pem|plain|raw|string|text|txt|value")
_PUBLIC_WORD = re.compile(
    r"(\w*(name|host|user|mode|path|file|dir|url|uri)|port|address|addr|server|endpoint|domain|ip"
    r"|database|db|schema|keyspace|table|collection|topic|queue|bucket|namespace|cluster|context"
    r"|region|zone|location|project|account|tenant|org|organization|realm|role|group|login|email"
    r"|id|uid|uuid|arn|type|kind|class|provider|driver|engine|protocol|scheme|method|mechanism"
    r"|store|backend|manager|profile|lifetime|age|period|duration"
    r"|algorithm|format|policy|source|issuer|audience|scope|header|prefix|suffix|ref|selector"
    r"|image|repository|registry|tag|version|revision|commit|branch|digest|checksum|sha|fingerprint"
    r"|enabled|required|length|size|count|ttl|timeout|time|mtime|interval|expiry|expiration"
    r"|ca|crt|cert|certificate|authority|pub|pubkey|publickey)(e?s)?"
)
_TYPES_OF_ONE_CREDENTIAL = ("helm.sh/release.v1", "kubernetes.io/ssh-auth")
_SAYS_NOTHING = re.compile(r"|.|value|data|content|contents|payload|text|string|latest", re.I)


def classify_key(name: str, *, nested: bool = False) -> KeyClass:
    """Classifies a key by whole words, so that `keyspace` is not taken for `key`.

    In a `nested` document, such as a chart's values, a bare `key` mostly names a label or a field.
    """
    words = [word.lower() for word in _NAME_WORDS.findall(name[-200:])]
    while len(words) > 1 and _FORMAT_WORD.fullmatch(words[-1]):
        words.pop()
    if not words:
        return KeyClass.UNKNOWN
    *earlier, last = words
    mentions = any(map(_CREDENTIAL_WORD.fullmatch, words))
    # A secret ID is the password of a Vault AppRole.
    if words[-2:] == ["secret", "id"]:
        return KeyClass.CREDENTIAL
    if words[-2:] == ["public", "key"] or words[0] in ("max", "min", "num"):
        return KeyClass.PUBLIC
    password = any(map(_PASSWORD.fullmatch, earlier))
    if password and (_PASSWORD_OF.fullmatch(last) or (last == "file" and not nested)):
        return KeyClass.CREDENTIAL
    if _PUBLIC_WORD.fullmatch(last):
        doubtful = mentions or any(map(_CREDENTIAL_ENDING.fullmatch, words))
        return KeyClass.UNKNOWN if doubtful else KeyClass.PUBLIC
    # Keys such as `existingSecret` and `imagePullSecrets` hold only the name of a Secret.
    if "existing" in earlier or words[-2:] == ["pull", "secrets"]:
        return KeyClass.UNKNOWN
    if last in ("key", "keys"):
        if earlier and (password or _KEY_OF_ANOTHER_SORT.fullmatch(earlier[-1])):
            return KeyClass.UNKNOWN
        if nested and not earlier:
            return KeyClass.UNKNOWN
    return (
        KeyClass.CREDENTIAL if mentions or _CREDENTIAL_ENDING.fullmatch(last) else KeyClass.UNKNOWN
    )


def classify_in_secret(secret: Mapping[str, Any], key: str) -> KeyClass:
    """Classifies a Secret's key. For a generic one like `value`, the type or name may decide."""
    own, type, metadata = classify_key(key), str(secret.get("type")), secret.get("metadata")
    if own is KeyClass.UNKNOWN and type in _TYPES_OF_ONE_CREDENTIAL:
        return KeyClass.CREDENTIAL
    if _is_generic_key(key):
        name = metadata.get("name") if isinstance(metadata, Mapping) else ""
        if KeyClass.CREDENTIAL in (classify_key(type.rpartition("/")[2]), classify_key(str(name))):
            return KeyClass.CREDENTIAL
    return own


def _is_generic_key(name: str) -> bool:
    """Whether a key is as generic as `value`, so that only its container describes it."""
    return bool(_SAYS_NOTHING.fullmatch(name))


ISSUED_TOKEN = re.compile(
    r"""(?<![A-Za-z0-9]) (?:
        (?<![_-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*                  # a JSON Web Token
      | (?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|[sr]k_live_|sk-|hv[sb]\.|AIza)[\w-]{20,}
      | A[KS]IA[A-Z0-9]{16}                                         # AWS
      | \$(?:2[abxy]|apr1|argon2id?|[156])\$[\w$./=,+]{16,}         # a password's hash
      | (?<=hooks\.slack\.com/)[\w/]{20,}
    )""",
    re.VERBOSE | re.ASCII,
)
"""Credentials whose issuers give them a recognisable form."""

_KEYWORD = re.compile(
    r"true|false|yes|no|on|off|null|none|(en|dis)abled|required|optional"
    r"|anonymous|basic|bearer|ldap|oauth2?|oidc|saml",
    re.IGNORECASE,
)
_HOST = re.compile(r"([a-z0-9-]{1,63}\.){2,10}[a-z]{2,12}(:\d{1,5})?")
_SEPARATORS = re.compile(r"[-_./:,@=*]+")
_PHRASE = re.compile(r"[A-Za-z]++([-_][A-Za-z]++){3,}")
_SHORT_OR_NUMBERED = re.compile(
    r"[A-Z]?[a-z0-9]{,5}(?<!\w{6})|[A-Z0-9]{,5}|[A-Z]?[a-z]{,4}[a-z]\d|\d{1,5}([A-Za-z]{1,3}|%)"
    r"|v\d+(alpha|beta)\d+|(\d+[hms])+|sha\d+"
)
_REFERENCE = re.compile(r"\$\{[A-Z_]+\}|\$\([A-Z_]+\)|\$[A-Z]+_[A-Z_]+|\{\{ [^\n{}]* \}\}")
_CAMEL_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_CONSONANT_RUN = re.compile(r"[^aeiouy]{6}", re.IGNORECASE)
_CHANGES_OF_CASE = re.compile(r"[a-z](?=[A-Z])|[A-Z](?=[A-Z][a-z])|\d(?=[A-Z][a-z]|[a-z][A-Z])")
_LONG_RUN = re.compile(r"[A-Za-z0-9+]{16,}")
_LONGEST_ORDINARY = 253


def is_keyword(value: str) -> bool:
    """Whether a value only turns something on or names a method, as in ``auth: basic``."""
    return bool(_KEYWORD.fullmatch(value))


def is_reference(value: str) -> bool:
    """Whether a setting in a file only says where its value is: in a variable, or another file."""
    path = value.startswith("/") and value.count("/") > 1 and is_ordinary(value)
    return path or bool(_REFERENCE.fullmatch(value))


def is_ordinary(value: str) -> bool:
    """Whether it looks like a word, a small number, a quantity, a name, a host or a path.

    Several words in a row may be a passphrase, and a word with digits may be a password.
    """
    if len(value) > _LONGEST_ORDINARY or _PHRASE.fullmatch(value):
        return False
    return bool(_HOST.fullmatch(value)) or all(map(_is_word, _SEPARATORS.split(value)))


def is_random(value: str) -> bool:
    """Whether it looks like one long generated string."""
    if _HOST.fullmatch(value) or not re.fullmatch(r"[\w+/=.~-]+", value, re.ASCII):
        return False
    if len(value) >= 16 and len(_CHANGES_OF_CASE.findall(value)) >= len(value) / 5:
        return not is_ordinary(value)
    return any(not (run.isdigit() or _is_word(run)) for run in _LONG_RUN.findall(value))


def _is_word(part: str) -> bool:
    if _SHORT_OR_NUMBERED.fullmatch(part):
        return True
    if not part.isalpha():
        return False
    words = _CAMEL_WORDS.findall(part)
    even = len(part) >= 3.5 * len(words) and all(len(word) <= 31 for word in words)
    return even and not any(map(_CONSONANT_RUN.search, words))
