"""An operator's own configuration: a `Model` whose fields come from flags and the environment."""

import os
from collections.abc import Mapping, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from datetime import timedelta
from pathlib import PurePath
from typing import Any

import msgspec

from caulk.formats.duration import parse_duration
from caulk.formats.errors import FormatError
from caulk.formats.yaml import load
from caulk.kube.errors import UsageError
from caulk.kube.hints import Hint, unwrap
from caulk.kube.models import Model
from caulk.kube.secrecy import hide, spell
from caulk.kube.secret_heuristics import KeyClass, classify_key
from caulk.kube.secret_search import Found, search


@dataclass(frozen=True, slots=True)
class ConfigField:
    info: msgspec.structs.FieldInfo
    flag: str
    variable: str

    @property
    def hint(self) -> Hint:
        """The field's type, without the `None` of an optional one."""
        return next(h for h in unwrap(self.info.type).choices() if h.bare is not type(None))

    @property
    def is_list(self) -> bool:
        return _is_list(self.hint)

    def credentials(self, value: object) -> set[Found]:
        found = search(_builtins(value), classify_key(self.info.name))
        return {each for each in found if each.certain}

    def parse(self, texts: Sequence[str], source: str) -> Any:
        """Reads the texts of a flag or a variable. Of several, all but a list take the last."""
        try:
            if self.is_list:
                item = unwrap(self.hint.args[0] if self.hint.args else str)
                parts = [part.strip() for text in texts for part in text.split(",")]
                value = [_from_text(part, item) for part in parts if part]
            else:
                value = _from_text(texts[-1], self.hint)
        except FormatError as error:
            raise self._refusal(source, error, texts) from None
        return self.check(value, source, strict=False)

    def check(self, value: object, source: str, *, strict: bool = True) -> Any:
        try:
            return msgspec.convert(value, self.info.type, strict=strict, dec_hook=_path)
        except msgspec.ValidationError as error:
            raise self._refusal(source, error, value) from None

    def _refusal(self, source: str, error: Exception, value: object) -> UsageError:
        if classify_key(self.info.name) is KeyClass.CREDENTIAL and isinstance(error, FormatError):
            # A parser quotes pieces of its input, which no search for the whole value would find.
            return UsageError(f"{source} is not a valid {self.hint}")
        reason = hide(str(error), spell(self.credentials(value)))
        return UsageError(f"{source} is not a valid {self.hint}: {reason}")


class OperatorConfigSpec:
    def __init__(self, operator: str, model: type[Model]) -> None:
        if not (isinstance(model, type) and issubclass(model, Model)):
            raise UsageError("config= takes a class that derives from caulk.Model")
        self.model = model
        self.fields = [
            ConfigField(
                info,
                "--" + info.name.strip("_").replace("_", "-").lower(),
                f"{operator}_{info.name.strip('_')}".replace("-", "_").upper(),
            )
            for info in msgspec.structs.fields(model)
        ]

    def resolve(self, given: object) -> Model:
        """Builds the configuration. A mapping gives some fields, and the environment the others."""
        if isinstance(given, self.model):
            given = msgspec.structs.asdict(given)
        if not isinstance(given := {} if given is None else given, Mapping):
            raise UsageError(f"config= is a {self.model.__name__}, or a dict of its fields")
        if unknown := given.keys() - {each.info.name for each in self.fields}:
            raise UsageError(f"{self.model.__name__} has no field {min(unknown)!r}")
        values = {}
        for field in self.fields:
            name, text = field.info.name, os.environ.get(field.variable)
            if name in given:
                values[name] = field.check(given[name], f"config.{name}")
            elif text:
                values[name] = field.parse([text], field.variable)
            elif field.info.required:
                raise UsageError(f"{name} is not configured: give {field.flag} or {field.variable}")
        try:
            return self.model(**values)
        except (TypeError, ValueError) as error:  # The model's own `__post_init__` may raise these.
            reason = hide(str(error), spell(self._credentials(values)))
            raise UsageError(f"the configuration is not valid: {reason}") from None

    def as_secret(self, config: Model) -> bytes | None:
        """The configuration's credentials, if it has any, as the JSON of a Secret."""
        found = self._credentials(msgspec.structs.asdict(config))
        data = {f"{number}-password": each.text for number, each in enumerate(found)}
        return msgspec.json.encode({"stringData": data}) if data else None

    def _credentials(self, values: Mapping[str, object]) -> set[Found]:
        return {each for f in self.fields for each in f.credentials(values.get(f.info.name))}


def _is_list(hint: Hint) -> bool:
    if not hint.subclasses((list, tuple, AbstractSet)):
        return False
    return not any(_is_structured(unwrap(each)) for each in hint.args[:1])


def _is_structured(hint: Hint) -> bool:
    return hint.subclasses((Mapping, msgspec.Struct, list, tuple, AbstractSet))


def _from_text(text: str, hint: Hint) -> Any:
    if hint.bare is timedelta:
        return timedelta(seconds=parse_duration(text))
    if hint.bare is bytes:
        return os.fsencode(text)
    return load(text, source="the value") if _is_structured(hint) else text


def _path(wanted: type, value: object) -> object:
    if issubclass(wanted, PurePath) and isinstance(value, str | PurePath):
        return wanted(value)
    return value


def _builtins(value: object) -> Any:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return msgspec.to_builtins(value, enc_hook=str)
