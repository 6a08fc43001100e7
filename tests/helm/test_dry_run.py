"""``caulk helm run --dry-run`` shows what Helm would do, and stores nothing."""

from tests.helm.support import Kit, both_helms, hook, job
from tests.support import ConfigMap, Secret
from tests.takeover.support import below, dry_run


@both_helms
async def test_an_install_an_upgrade_a_repair_and_an_uninstall(rig, kube, proxy):
    await rig.start()
    await rig.create("upgraded", objects=[ConfigMap("dropped")], numbers=[1])
    for name in ("repaired", "deleted"):
        await rig.create(name)
    await rig.running.stop()
    await kube.patch(Kit("upgraded"), {"spec": {"text": "new", "objects": None, "numbers": None}})
    await kube.patch(ConfigMap("repaired"), {"data": {"text": "edited"}})
    await kube.delete(Kit("deleted"))
    objects = [Secret("login", stringData={"password": "swordfish"}), hook(job("j"), "pre-install")]
    await kube.create(Kit("installed", spec={"objects": objects}))

    flags = "--watches-file", rig.write_watches(), "--helm", rig.program.path, "-n", kube.namespace
    ended = await dry_run(kube, proxy, "helm", "run", *flags, kinds=[Kit])

    assert ended.status == 0, ended.out
    installed = below(ended, "Kit installed  stopped: Helm would install")
    assert {"create ConfigMap installed", "+ data.password: [secret]"} <= {*installed}
    assert "the chart has the hook Job j, for pre-install" in installed
    assert "swordfish" not in ended.out + ended.err
    assert "delete ConfigMap dropped" in below(ended, "Kit upgraded  stopped: Helm would upgrade")
    assert below(ended, "change ConfigMap upgraded") == [
        '- data.numbers: "[1]"',
        '~ data.text: "default" -> "new"',
    ]
    assert below(ended, "change ConfigMap repaired") == ['~ data.text: "edited" -> "default"']
    assert "test had changed data.text" in ended.err
    assert "delete ConfigMap deleted" in below(ended, "Kit deleted  reconciled")
