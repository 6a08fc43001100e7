"""`caulk completion`"""

import click
from click.shell_completion import get_completion_class


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def command(ctx: click.Context, shell: str) -> None:
    """Print the script that completes commands and flags in a shell.

    \b
    In ~/.bashrc or ~/.zshrc:       eval "$(caulk completion bash)"
    In fish's config.fish:          caulk completion fish | source
    """
    completion = get_completion_class(shell)
    assert completion
    click.echo(completion(ctx.find_root().command, {}, "caulk", "_CAULK_COMPLETE").source())
