"""The `caulk` command. Each subcommand is imported only when it is asked for."""

import importlib
from typing import Any

import click

from caulk.formats.errors import FormatError
from caulk.kube.errors import ConfigError, Error, UsageError

COMMANDS = (
    "argocd",
    "clusters",
    "completion",
    "diagnose",
    "helm",
    "manifests",
    "models",
    "new",
    "package",
    "run",
    "sandbox",
    "soak",
)


class _WrongInput(click.ClickException):
    exit_code = 2


class _LazyCommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"caulk.cli.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (ConfigError, FormatError, UsageError) as error:
            raise _WrongInput(str(error)) from None
        except Error as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=_LazyCommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="caulk", prog_name="caulk")
def main() -> None:
    """Run Kubernetes operators that don't leak."""
