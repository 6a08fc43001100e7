"""Each step of the tutorial, with its commands run as they are written."""

import asyncio
import re
import shlex
import signal

import pytest

from caulk.formats.manifests import read_manifests
from caulk.sandbox.programs import find
from caulk.testing import eventually
from tests.cli.commands import caulk, ended, started
from tests.docs.blocks import ROOT, Block

PAGE = (ROOT / "docs/quickstart.md").read_text()
FIRST = Block("quickstart", "class Greeting(")
CHILDREN = Block("quickstart", "owns=[ConfigMap])")
WORKLOAD = Block("quickstart", "owns=[ConfigMap, Deployment])")
TEST = Block("quickstart", "import pytest")


def commands(heading):
    """Returns the commands of a step, each as its words and the output that the page shows."""
    step = PAGE.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    console = "".join(re.findall(r"```console\n(.*?)```", step, re.DOTALL))
    pairs = (each.split("\n", 1) for each in re.split(r"^\$ ", console, flags=re.MULTILINE)[1:])
    return [(shlex.split(line), shown) for line, shown in pairs]


def stable(output):
    """Returns the lines in order, without the hashes in names and without ages."""
    return sorted(re.sub(r"-[a-z2-7]{8}\b| +[\dms]+s$|[├└]", "", output, flags=re.M).splitlines())


@pytest.fixture
def save(tmp_path, monkeypatch):
    """Returns a function that saves the reader's files, with a block as the operator's end."""
    monkeypatch.chdir(tmp_path)

    def save(block):
        kinds = "" if block is FIRST else FIRST.text.partition("app =")[0]
        (tmp_path / "greetings.py").write_text(kinds + block.text)
        [sample] = re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL)
        (tmp_path / "greeting.yaml").write_text(sample)

    return save


@pytest.mark.parametrize(
    ("heading", "block"),
    [("Define a kind", FIRST), ("Make children", CHILDREN), ("Run a workload", WORKLOAD)],
)
async def test_a_step_prints_what_the_page_shows(heading, block, save):
    save(block)
    [(words, shown)] = commands(heading)
    result = await caulk(*words[1:])
    assert (result.status, stable(result.out)) == (0, stable(shown)), result.err
    assert ("Hello, ada and grace" in result.err) == (block is FIRST)


async def test_kubectl_sees_children_repaired_and_pruned(save, tmp_path):
    save(CHILDREN)
    (run, _), *looks = commands("Watch it work")
    assert looks

    async def prints(words, shown):
        kubectl = await asyncio.create_subprocess_exec(
            *(find("kubectl"), "--kubeconfig", kubeconfig, "--cache-dir", tmp_path, *words[1:]),
            stdout=asyncio.subprocess.PIPE,
        )
        return stable((await kubectl.communicate())[0].decode()) == stable(shown)

    async with started(*run[1:]) as operator:
        async for line in operator.stderr:
            if b"export KUBECONFIG=" in line:
                break
        kubeconfig = line.decode().split("export KUBECONFIG=")[1].strip()
        for look in looks:
            if look[0][1] == "get":
                await eventually(lambda look=look: prints(*look))
            else:
                assert await prints(*look), look
        operator.send_signal(signal.SIGINT)
        assert (await ended(operator)).status == 0


async def test_the_readers_test_passes(save, operate, kube, tmp_path, monkeypatch):
    save(CHILDREN)
    monkeypatch.syspath_prepend(tmp_path)
    await (await TEST.run()).test_a_name_that_is_dropped_loses_its_config_map(operate, kube)


async def test_the_manifests_have_the_crd_the_permissions_and_the_deployment(save, tmp_path):
    save(WORKLOAD)
    [(words, _)] = commands("Ship it")
    result = await caulk(*words[1 : words.index(">")])
    (file := tmp_path / words[-1]).write_text(result.out)
    kinds = {each.object["kind"] for each in read_manifests(str(file))}
    assert kinds >= {"CustomResourceDefinition", "ClusterRole", "Deployment"}, result.err
