"""The flags that an operator's ``config=`` adds to `caulk run`.

They are known only once the operator has been imported, and with ``--sandbox`` that must wait until
other clients have been redirected. So they are set aside first, and read later.
"""

import enum
from collections.abc import Sequence
from datetime import timedelta
from typing import TYPE_CHECKING, Any, Literal

import click

from caulk.cli.flags import ALIASES, INSTEAD_OF_KOPFS, GoCommand
from caulk.cli.loading import load_operator
from caulk.kube.errors import UsageError
from caulk.runtime.api.operator import Operator
from caulk.runtime.spec.operator import operator_spec

if TYPE_CHECKING:
    from caulk.runtime.spec.config import ConfigField, OperatorConfigSpec

_SET_ASIDE, _TARGET = "caulk.config_flags", "caulk.target"


class ConfigurableCommand(GoCommand):
    """Sets aside whatever follows the operator's name and is not one of the command's own flags."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        own = _own_flags(self, ctx)
        kept, aside, remaining = list[str](), list[str](), iter(args)
        for argument in remaining:
            name, equals, _ = argument.partition("=")
            name = f"-{name}" if f"-{name}" in own else name
            if name not in own and not name.startswith("--") and name[:2] in own:
                name, equals = name[:2], name[2:]  # This is a short flag such as -nshop.
            if name in own:
                kept.append(argument)
                if own[name] and not equals and (value := next(remaining, None)) is not None:
                    kept.append(value)
            elif _TARGET in ctx.meta:
                aside.append(argument)
            else:
                kept.append(argument)
                if not argument.startswith("-"):
                    ctx.meta[_TARGET] = argument
        ctx.meta[_SET_ASIDE] = aside
        return super().parse_args(ctx, kept)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if _TARGET not in ctx.meta:
            return
        app = load_operator(ctx.meta[_TARGET])
        if config := operator_spec(app).config:
            _refuse_clashes(config, ctx)
            with formatter.section(f"Configuration of {app.name}"):
                formatter.write_dl([_help(config, each) for each in config.fields])


def configuration(app: Operator, ctx: click.Context) -> object:
    """Reads the flags that were set aside, and the environment."""
    config = operator_spec(app).config
    fields = config.fields if config else []
    if config:
        _refuse_clashes(config, ctx)
    given = _read(ctx.meta.get(_SET_ASIDE, ()), {each.flag: each for each in fields}, ctx)
    values = {f.info.name: f.parse(given[f.flag], f.flag) for f in fields if f.flag in given}
    return config.resolve(values) if config else None


def _read(
    arguments: Sequence[str], fields: "dict[str, ConfigField]", ctx: click.Context
) -> dict[str, list[str]]:
    """Gives the texts of each flag. No error quotes a value, which may be a credential."""
    switches = {flag for flag, field in fields.items() if field.hint.bare is bool}
    given, remaining = dict[str, list[str]](), iter(arguments)
    for argument in remaining:
        name, equals, value = argument.partition("=")
        name = f"-{name}" if f"-{name}" in fields else name
        if not name.startswith("-"):
            raise click.UsageError("there is an extra argument, which no flag precedes", ctx)
        if name not in fields:
            if equals or (name := name.replace("--no-", "--", 1)) not in switches:
                known = [*fields, *_own_flags(ctx.command, ctx)]
                raise click.NoSuchOption(argument.partition("=")[0], possibilities=known, ctx=ctx)
            value = "false"
        elif name in switches and not equals:
            value = "true"
        elif not equals:
            if (following := next(remaining, None)) is None or following.startswith("--"):
                raise click.UsageError(f"{name} needs a value, as in {name}=VALUE", ctx)
            value = following
        given.setdefault(name, []).append(value)
    return given


def _own_flags(command: click.Command, ctx: click.Context) -> dict[str, bool]:
    """Every name that the command gives a meaning, and whether a value follows it."""
    own = {
        name: not each.is_flag
        for each in command.get_params(ctx)
        if isinstance(each, click.Option)
        for name in (*each.opts, *each.secondary_opts)
    }
    return (
        own
        | {old: own[new] for old, new in ALIASES.items()}
        | dict.fromkeys(INSTEAD_OF_KOPFS, False)
    )


def _refuse_clashes(config: "OperatorConfigSpec", ctx: click.Context) -> None:
    own = _own_flags(ctx.command, ctx)
    for field in config.fields:
        if field.flag in own or field.flag[1:] in own:
            raise UsageError(
                f"{config.model.__name__}.{field.info.name} would be {field.flag}, which is one of "
                "caulk's own flags: rename the field"
            )


def _help(config: "OperatorConfigSpec", field: "ConfigField") -> tuple[str, str]:
    from caulk.kube.schemas.docstrings import field_docs

    info, hint = field.info, field.hint
    default = info.default_factory() if callable(info.default_factory) else info.default
    notes = [field.variable]
    if info.required:
        notes.append("required")
    elif default not in (None, "", [], {}) and not field.credentials(default):
        notes.append(f"default: {_shown(default)}")
    if hint.bare is bool:
        usage = f"{field.flag} / --no-{field.flag[2:]}"
    elif hint.origin is Literal or hint.subclasses(enum.Enum):
        usage = f"{field.flag} {'|'.join(map(_shown, hint.args or hint.bare))}"
    else:
        words = {int: "NUMBER", float: "NUMBER", timedelta: "DURATION"}
        usage = f"{field.flag} {words.get(hint.origin, 'VALUE')}{',...' * field.is_list}"
    text = " ".join(field_docs(config.model).get(info.name, "").split())
    return usage, f"{text} [{'; '.join(notes)}]".lstrip()


def _shown(value: Any) -> str:
    if isinstance(value, list | tuple | set | frozenset):
        return ",".join(map(_shown, value))
    if isinstance(value, timedelta):
        return f"{value.total_seconds():g}s"
    if isinstance(value, enum.Enum):
        return str(value.value)
    return str(value).lower() if isinstance(value, bool) else str(value)
