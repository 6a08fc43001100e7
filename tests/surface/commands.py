"""The commands and their flags, as lines, each with the default that takes effect."""

import dataclasses
from unittest import mock

import click

from caulk.cli import helm, soak
from caulk.cli.flags import ALIASES
from caulk.cli.main import main
from caulk.cli.running import RunPlan
from caulk.clusters.scale import runner
from caulk.formats.duration import parse_duration
from caulk.runtime.spec.settings import Settings

_OPTIONS = {"caulk helm run": helm.HelmOptions, "caulk clusters scale": runner.ScaleOptions}


def found():
    return dict(_commands("caulk", main)) | {"caulk soak compare": soak.compare}


def lines():
    common = _flags("caulk run", found()["caulk run"])
    for name, command in sorted(found().items()):
        arguments = [each for each in command.params if isinstance(each, click.Argument)]
        yield " ".join([name, *map(_argument, arguments)])
        flags = _flags(name, command)
        if name != "caulk run" and common.keys() <= flags.keys():
            yield f"{name}  takes the flags of caulk run"
            flags = {flag: text for flag, text in flags.items() if text != common.get(flag)}
        yield from (f"{name} {flag}{text}" for flag, text in sorted(flags.items()))
    yield from (f"caulk helm run {old}  is {new}" for old, new in ALIASES.items())


def _commands(name, command):
    yield name, command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for each in command.list_commands(context):
            yield from _commands(f"{name} {each}", command.get_command(context, each))


def _argument(argument):
    if argument.metavar:
        return argument.metavar
    text = _choices(argument) or argument.name.upper()
    return (text if argument.required else f"[{text}]") + "..." * (argument.nargs != 1)


def _flags(name, command):
    defaults, flags = _defaults(name, command), {}
    for option in (each for each in command.params if isinstance(each, click.Option)):
        default = option.to_info_dict()["default"]
        default = defaults.get(option.name) if default is None else default
        main_name = next(each for each in option.opts if each.startswith("--"))
        text = "" if option.is_flag else f" {_choices(option) or _sort(option)}"
        text += "..." * option.multiple + "  required" * option.required
        if default not in (None, ()) and (default is not False or option.secondary_opts):
            text += f"  default {_value(option, default)}"
        if not option.expose_value and not option.is_eager:
            flags |= dict.fromkeys(option.opts, f"{text}  ignored")
            continue
        flags[main_name] = text
        flags |= {each: f"  is {main_name}" for each in option.opts if each != main_name}
        flags |= dict.fromkeys(option.secondary_opts, f"  undoes {main_name}")
    return flags


def _value(option, value):
    if option.type.name != "duration":
        return value
    return f"{parse_duration(value) if isinstance(value, str) else value:g}s"


def _choices(parameter):
    return "|".join(getattr(parameter.type, "choices", ()))


def _sort(option):
    if isinstance(option.type, click.types.IntParamType):
        return "NUMBER"
    return "DURATION" if option.type.name == "duration" else "TEXT"


def _defaults(name, command):
    """Most flags leave their default to whatever they configure."""
    defaults = dataclasses.asdict(_OPTIONS[name]()) if name in _OPTIONS else {}
    if any(each.name == "leader_elect" for each in command.params):
        defaults |= dataclasses.asdict(Settings(**_settings(name, command)))
    return defaults


def _settings(name, command):
    """Those with which it would run its operator, given no flags."""
    absent = mock.DEFAULT
    with (
        mock.patch.object(RunPlan, "run", autospec=True) as run,
        mock.patch.multiple(helm, HelmProgram=absent, read_watches=absent, build=absent),
        mock.patch("caulk.cli.run.load_operator"),
        mock.patch("caulk.runtime.process.descriptors.raise_limit"),
        mock.patch("caulk.runtime.state.logs.configure"),
        mock.patch.dict("os.environ", WATCH_NAMESPACE="", OPERATOR_NAME=""),
    ):
        command.main([__file__] if name == "caulk run" else [], name, standalone_mode=False)
    return run.call_args.args[0].settings
