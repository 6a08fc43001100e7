"""A class's Go templates.

Each evaluation starts Helm, and results are remembered by template and data. So a template is
given only the data that it mentions, and clusters that agree on that share one evaluation.
"""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from caulk.clusters.api.base import Json
from caulk.clusters.api.refusal import SpecRefusal, unsupported
from caulk.formats import go_template
from caulk.formats.errors import FormatError

_TEXT = r'"(?:[^"\\]|\\.)*+"|`[^`]*+`|\'(?:[^\'\\]|\\.)*+\'|/\*.*?\*/'
_QUOTED = re.compile(_TEXT, re.DOTALL)
_ACTION = re.compile(rf"\{{\{{((?:{_TEXT}|[^}}])*+)\}}\}}", re.DOTALL)
_FIELDS = re.compile(r"(?:\.[^\W\d]\w*)+")
_WHOLE = re.compile(r"(?<![\w)])\.(?!\w)|\$(?![\w.])")
_FUNCTION = re.compile(r"(?<![\w.$])[A-Za-z]\w*")
_UNREPEATABLE = frozenset(
    """ago bcrypt date dateInZone dateModify date_in_zone date_modify encryptAES env expandenv genCA
    genCAWithKey genPrivateKey genSelfSignedCert genSelfSignedCertWithKey genSignedCert
    genSignedCertWithKey getHostByName htmlDate htmlDateInZone htpasswd now randAlpha randAlphaNum
    randAscii randBytes randInt randNumeric shuffle uuidv4""".split()  # noqa: SIM905
)
_HELMS_OWN = frozenset(
    """fromJsonArray fromToml fromYaml fromYamlArray include lookup mustToYaml required toToml
    toYaml toYamlPretty tpl""".split()  # noqa: SIM905
)


@dataclass(frozen=True, slots=True)
class Renderer:
    helm: Path | None

    def render(self, text: str, data: Json, path: str) -> str:
        """Evaluates a template. This blocks while Helm runs."""
        if "{{" not in text:
            return text
        if self.helm is None:
            raise SpecRefusal(path, "Go templates need Helm: put it on PATH, or pass --helm")
        try:
            return go_template.render(text, mentioned(text, data), helm=self.helm)
        except FormatError as error:
            raise SpecRefusal(path, str(error)) from None


def check_functions(text: str, path: str) -> None:
    used = set(_FUNCTION.findall(_code(text)))
    for name in sorted(used & _UNREPEATABLE):
        raise unsupported(path, f"the function {name}, whose result is not repeatable")
    for name in sorted(used & _HELMS_OWN):
        raise unsupported(path, f"the function {name}, which is Helm's and not Sprig's")


def mentioned(text: str, data: Json) -> Json:
    """The parts of `data` that a template can reach. With a bare dot or ``$`` that is all."""
    if _WHOLE.search(code := _code(text)):
        return data
    kept: Json = _along([each.split(".")[1:] for each in _FIELDS.findall(code)], data)
    return kept


def _along(chains: list[list[str]], value: Any) -> Any:
    if not isinstance(value, dict) or not all(chains):
        return value
    return {
        key: _along(rest, item)
        for key, item in value.items()
        if (rest := [chain[1:] for chain in chains if chain[0] == key])
    }


def _code(text: str) -> str:
    return " ".join(_QUOTED.sub(" ", action) for action in _ACTION.findall(text))
