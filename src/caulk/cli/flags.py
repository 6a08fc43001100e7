"""The flags of every command that runs an operator.

They are controller-runtime's, so that a Deployment can keep its arguments, with kopf's most
common ones as hidden synonyms.
"""

import functools
import re
from collections.abc import Callable
from dataclasses import fields
from typing import Any, Literal

import click

from caulk.formats.duration import parse_duration
from caulk.formats.errors import FormatError
from caulk.runtime.spec.settings import Settings
from caulk.runtime.state import logs

_TRUE, _FALSE = ("1", "t", "true"), ("0", "f", "false")

_FOLDER = click.Path(file_okay=False)

INSTEAD_OF_KOPFS = {
    **dict.fromkeys(("--peering", "-P", "--priority", "-p", "--dev"), "use --leader-elect"),
    **dict.fromkeys(("--module", "-m"), "import it from the operator's file"),
    **dict.fromkeys(("--log-refkey", "--log-prefix", "--no-log-prefix"), "drop it"),
}

ALIASES = {
    "--metrics-addr": "--metrics-bind-address",
    "--enable-leader-election": "--leader-elect",
}
"""The names that older releases of kubebuilder and operator-sdk gave two flags."""


class GoCommand(click.Command):
    """Also reads flags as Go does: ``-name``, ``-n=value`` and ``--switch=false``."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = {name: each for each in self.get_params(ctx) for name in each.opts}
        options |= {old: options[new] for old, new in ALIASES.items() if new in options}
        kept, names = [], set()
        for argument in args:
            name, equals, value = argument.partition("=")
            name = f"-{name}" if f"-{name}" in options else name
            names.add(name)
            option = options.get(name)
            name = ALIASES.get(name, name)
            if not isinstance(option, click.Option):
                if instead := INSTEAD_OF_KOPFS.get(name):
                    raise click.UsageError(f"caulk has nothing like kopf's {name}: {instead}", ctx)
                kept.append(argument)
            elif not equals:
                kept.append(name)
            elif not option.is_flag:
                kept += [name, value]
            elif value.lower() in _TRUE + _FALSE:
                kept += [name] if value.lower() in _TRUE else option.secondary_opts
            else:
                raise click.UsageError(f"{name} is true or false, not {value!r}", ctx)
        for old, new in ALIASES.items():
            if {old, new} <= names:
                raise click.UsageError(f"give {new} or its older name {old}, not both", ctx)
        return super().parse_args(ctx, kept)


class Duration(click.ParamType[float]):
    name = "duration"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        try:
            seconds = parse_duration(value)
        except FormatError as error:
            self.fail(str(error), param, ctx)
        if seconds < 0:
            self.fail(f"{value!r} is negative", param, ctx)
        return seconds


def _flag(*names: str, help: str | None = None, **options: Any) -> Callable[[Any], Any]:
    """Unless given, a flag is `None`, which leaves the default to `Settings`."""
    return click.option(*names, help=help, hidden=help is None, **{"default": None, **options})


namespace_flag = click.option(
    "-n",
    "--namespace",
    "namespaces",
    multiple=True,
    metavar="NAME",
    callback=lambda ctx, param, given: " ".join(given).replace(",", " ").split(),
    help="Watch only this namespace. May be repeated.",
)
image_flag = click.option(
    "--image",
    metavar="IMAGE",
    callback=lambda ctx, param, given: _image(given),
    help="Also print a Deployment that runs this image.",
)
helm_flag = _flag(
    "--helm",
    type=click.Path(readable=False),
    metavar="PROGRAM",
    help="Helm 3 or 4. By default from PATH, or else caulk's cache.",
)
selector_flag = _flag(
    "-l", "--selector", metavar="LABELS", help="Reconcile only objects that match."
)

_FLAGS = (
    _flag(
        "--kubeconfig",
        type=click.Path(readable=False),
        metavar="FILE",
        help="By default KUBECONFIG, in-cluster, ~/.kube/config.",
    ),
    _flag("--context", metavar="NAME", help="The kubeconfig's context to use."),
    namespace_flag,
    selector_flag,
    _flag("--leader-elect/--no-leader-elect", help="Run passes on one replica at a time."),
    _flag("--leader-election-id", metavar="NAME", help="The Lease. By default, one per shard."),
    _flag("--leader-election-namespace", metavar="NAME", help="By default the operator's own."),
    _flag("--leader-elect-lease-duration", "lease_duration", type=Duration(), help="[15s]"),
    _flag("--leader-elect-renew-deadline", "renew_deadline", type=Duration(), help="[10s]"),
    _flag("--leader-elect-retry-period", "retry_period", type=Duration(), help="[2s]"),
    _flag(
        "--health-probe-bind-address",
        "health_probe_address",
        metavar="ADDRESS",
        help="For /healthz and /readyz; 0 is off. [:8081]",
    ),
    _flag("--metrics-bind-address", "metrics_address", metavar="ADDRESS", help="For /metrics. [0]"),
    _flag("--metrics-secure/--no-metrics-secure", help="TLS, and only for callers allowed. [true]"),
    _flag(
        "--metrics-cert-path",
        type=_FOLDER,
        metavar="FOLDER",
        help="By default, a self-signed certificate.",
    ),
    _flag("--metrics-cert-name"),
    _flag("--metrics-cert-key"),
    _flag("--webhook-bind-address", "webhook_address", metavar="ADDRESS", help="[:9443]"),
    _flag("--webhook-port", type=click.IntRange(-1, 65535)),
    _flag("--webhook-cert-path", type=_FOLDER, metavar="FOLDER", help="Holds tls.crt and tls.key."),
    _flag("--webhook-cert-name"),
    _flag("--webhook-cert-key"),
    _flag(
        "--debug-bind-address",
        "debug_address",
        metavar="ADDRESS",
        help="For /debug/; on loopback unless it names a host. [0]",
    ),
    _flag("--shutdown-grace", type=Duration(), help="For passes to finish. [25s]"),
    _flag("--check-permissions/--no-check-permissions", help="Before starting. [true]"),
    _flag("--guards/--no-guards", help="Report leaks in passes. [true]"),
    _flag(
        "--log-level",
        "--zap-log-level",
        metavar="LEVEL",
        help="debug, info, warning or error. [info]",
    ),
    _flag(
        "--log-format",
        "--zap-encoder",
        type=click.Choice(["json", "text", "console", "plain", "full"]),
        metavar="FORMAT",
        help="json or text. By default, text on a terminal.",
    ),
    _flag("--zap-devel", "--verbose", "--debug", "-v", "-d", "verbose", is_flag=True),
    _flag("--quiet", "-q", is_flag=True),
    _flag("--all-namespaces", "-A", is_flag=True),
    _flag("--liveness", "-L"),
    # These flags are accepted for compatibility, and have no effect.
    _flag("--zap-stacktrace-level", "--zap-time-encoding", expose_value=False),
    _flag("--enable-http2", "--standalone", is_flag=True, expose_value=False),
)


def operator_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Sets up logging, and passes the `Settings` fields that were given as the dict `settings`."""

    @functools.wraps(command)
    def with_settings(**given: Any) -> None:
        verbose, quiet = given.pop("verbose"), given.pop("quiet")
        level = given.pop("log_level") or ("debug" if verbose else "warning" if quiet else "info")
        logs.configure(_level(level), _style(given.pop("log_format")))
        if given.pop("all_namespaces") and given["namespaces"]:
            raise click.UsageError("give --namespace or --all-namespaces, not both")
        if liveness := given.pop("liveness"):
            given["health_probe_address"] = _liveness(liveness)
        if (port := given.pop("webhook_port")) is not None:
            if given["webhook_address"] is not None:
                raise click.UsageError("give --webhook-bind-address or --webhook-port, not both")
            # As in controller-runtime, -1 turns the server off and 0 means the default.
            given["webhook_address"] = {-1: "0", 0: None}.get(port, f":{port}")
        chosen = {each.name: given.pop(each.name, None) for each in fields(Settings)}
        command(settings={k: v for k, v in chosen.items() if v is not None}, **given)

    for flag in reversed(_FLAGS):
        with_settings = flag(with_settings)
    return with_settings


def show_defaults(command: click.Command, **defaults: str) -> None:
    """Corrects the help of shared flags for a command that gives them other defaults."""
    for option in command.params:
        if isinstance(option, click.Option) and option.help and option.name in defaults:
            option.help = f"{option.help.rpartition(' [')[0]} [{defaults[option.name]}]"


def _image(name: str | None) -> str | None:
    if name is not None and not re.fullmatch(r"\S+", name):
        raise click.UsageError(f"{name!r} is not an image such as example.com/operator:1.0")
    return name


def _level(name: str) -> str:
    # A number is a verbosity level, as in zap.
    if name.isdecimal():
        return "debug" if int(name) else "info"
    level = {"warn": "warning", "panic": "critical"}.get(name.lower(), name.lower())
    if level not in ("debug", "info", "warning", "error", "critical"):
        raise click.UsageError(f"the log level is debug, info, warning or error, not {name!r}")
    return level


def _style(name: str | None) -> Literal["json", "text"] | None:
    return None if name is None else "json" if name == "json" else "text"


def _liveness(url: str) -> str:
    if not (match := re.fullmatch(r"http://([^/]*:\d+)/(healthz|readyz)", url)):
        raise click.UsageError("--liveness is a URL such as http://0.0.0.0:8080/healthz")
    return match[1]
