"""``--nodes``, and a scenario's ``nodes`` and ``pods``."""

import json

import pytest

from caulk.soak.phase_order import PHASES
from tests.cli.commands import CAULK, WEBSITE, caulk, write

SAMPLE = "{apiVersion: example.com/v1, kind: Shop, metadata: {name: corner}, spec: {size: 1}}"
SHOPS = """
import caulk
from tests.sandbox.nodes.objects import Deployment, Job, StatefulSet, container, job, workload

class ShopSpec(caulk.Model):
    size: int

class Shop(caulk.Resource, api="example.com/v1", define=True):
    spec: ShopSpec

app = caulk.Operator("shops")

@app.controller(Shop, owns=[Deployment, Job, StatefulSet]).reconcile
async def reconcile(shop, ctx):
    migration = await ctx.apply(job(name := shop.metadata.name))
    if not migration["status"].get("succeeded"):
        raise caulk.Wait("the migration is running")
    await ctx.apply(workload(Deployment, name, replicas=2))
    needy = container(envFrom=[{"secretRef": {"name": "login"}}])
    await ctx.apply(workload(StatefulSet, f"{name}-db", {"containers": [needy]}))
"""
ROOT = str(WEBSITE.parents[1])


def files(tmp_path):
    source = f"import sys; sys.path.append({ROOT!r})\n{SHOPS}"
    return write(tmp_path / "shops.py", source), write(tmp_path / "shop.yaml", SAMPLE)


async def test_once_waits_for_workloads_and_shows_their_readiness(tmp_path):
    operator, sample = files(tmp_path)
    result = await caulk("run", operator, "--sandbox", "--nodes=2", "--apply", sample, "--once")
    assert result.status == 0, result.err
    head, *children = result.out.splitlines()
    assert head == "Shop default/corner  reconciled"
    assert sorted(each[3:] for each in children) == [
        "Deployment default/corner  2/2 ready",
        "Job default/corner  complete",
        "StatefulSet default/corner-db  0/1 ready: Pod corner-db-0: "
        'CreateContainerConfigError: secret "login" not found',
    ]


async def test_nodes_need_a_sandbox():
    (await caulk("run", WEBSITE, "--nodes", 1)).refused(2, "add --sandbox")
    (await caulk("sandbox", "--nodes", 1001)).refused(2, "from 0 to 1000 nodes")


@pytest.mark.long
async def test_a_scenario_says_how_pods_behave(tmp_path):
    operator, sample = files(tmp_path)
    crd = write(tmp_path / "crd.yaml", (await caulk("manifests", operator, "--only=crds")).out)
    source = operator.read_text().replace('get("succeeded")', 'get("failed")')
    write(operator, source + "    print('past the wait', file=open('reached', 'w'))\n")
    scenario = {"skip": list(PHASES), "pods": [{"image": "web", "exit_code": 3}]}
    flags = ["--scenario", write(tmp_path / "s.json", json.dumps(scenario)), "--apply", crd]
    command = [CAULK, "run", operator, "--health-probe-bind-address=0"]
    result = await caulk(
        "soak", "--quick", *flags, "--sample", sample, "--", *command, cwd=tmp_path
    )
    assert (tmp_path / "reached").exists(), result.out + result.err
