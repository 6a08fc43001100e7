import re
import shutil
import subprocess

import click
import pytest

from tests.cli.commands import CAULK, caulk
from tests.surface import commands


@pytest.mark.skipif(not shutil.which("bash"), reason="there is no bash")
@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("caulk sa", "sandbox"),
        ("caulk soak c", "compare"),
        ("caulk helm ru", "run"),
        ("caulk run --sand", "--sandbox"),
    ],
)
def test_bash_completes_commands_and_flags(line, offered):
    script = f"""
        eval "$('{CAULK}' completion bash)"
        COMP_WORDS=({line}) COMP_CWORD={line.count(" ")}
        _caulk_completion '{CAULK}'
        echo "${{COMPREPLY[@]}}"
    """
    assert subprocess.check_output(["bash", "-c", script], text=True).split() == [offered]


@pytest.mark.parametrize(("flag", "sort"), [("--apply", "file"), ("--webhook-cert-path", "dir")])
async def test_paths_are_left_to_the_shell(flag, sort):
    asked = {"COMP_WORDS": f"caulk run {flag} exa", "COMP_CWORD": "3"}
    assert (await caulk(_CAULK_COMPLETE="bash_complete", **asked)).out == f"{sort},exa\n"


def test_whatever_names_a_file_is_completed_as_one():
    missed = [
        f"{name} {each.name}"
        for name, command in commands.found().items()
        for each in command.params
        if re.search("FILE|FOLDER|PATH|PROGRAM", each.make_metavar(click.Context(command)))
        and not isinstance(each.type, (click.Path, click.File))
    ]
    assert missed == []
