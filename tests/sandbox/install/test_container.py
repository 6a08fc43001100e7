"""A command gets what its container would get."""

import base64
import json
import sys

import pytest

from caulk import Kind
from caulk.formats.manifests import parse_manifests
from caulk.kube.errors import UsageError
from caulk.sandbox import install
from caulk.sandbox.control_plane import ControlPlane
from caulk.sandbox.install.installation import StandInFailed
from caulk.sandbox.install.readiness import NotReady
from caulk.sandbox.operator_process import Ended
from caulk.sandbox.proxy import Proxy
from tests.sandbox.install.support import SPECIMENS, answers, ask, inside, inspector, running, same

SECRET = Kind("v1", "Secret")
READ_ONLY = "Read-only file system"
MISSING = "No such file or directory"


def installation(namespace, *replacements):
    text = (SPECIMENS / "inspector.yaml").read_text()
    for old, new in (("namespace: inspector", f"namespace: {namespace}"), *replacements):
        assert old in text
        text = text.replace(old, new)
    return parse_manifests(text, "inspector.yaml")


@inside
async def test_without_nodes_it_does_not_wait_for_roles_that_nothing_aggregates():
    with ControlPlane() as bare:
        async with (
            Proxy(bare) as proxy,
            install.Installation(proxy, installation("bare"), inspector()) as it,
        ):
            await it.start()
            same(await ask("os.environ['NAMESPACE']"), "bare")


@inside
async def test_it_gets_the_containers_arguments_and_environment():
    async with running(installation("variables"), inspector()) as it:
        (pod,) = await it.client.list(Kind("v1", "Pod"), namespace="variables")
        service = await it.client.get(Kind("v1", "Service"), "front-door", namespace="variables")
        expected = {
            "NAMESPACE": "variables",
            "POD": pod["metadata"]["name"],
            "HOSTNAME": pod["metadata"]["name"],
            "NODE": "node-1",
            "IP": "127.0.0.1",
            "CORES": "2",
            "MIB": "1024",
            "PASSWORD": "first-password",
            "ABSENT": None,
            "GREETING": "inspector at level 2",
            "FRONT_DOOR_PORT": f"tcp://{service['spec']['clusterIP']}:80",
            "FRONT_DOOR_SERVICE_PORT_WEB": "80",
            "KUBECONFIG": None,
        }
        found = await ask("dict(os.environ)")
        same({name: found.get(name) for name in expected}, expected)
        arguments = ["--from-command", "--namespace=variables", "$(NAMESPACE)", "$(UNKNOWN)"]
        same(await ask("sys.argv[2:]"), arguments)
        same(await ask("[os.getuid(), socket.gethostname()]"), [1234, expected["POD"]])
        same(await ask("connect(('front-door.variables.svc', 80))"), "connected")
        assert "These containers of its pod are not run: prepare, kube-rbac-proxy." in it.notes


@inside
async def test_volumes_are_at_their_paths_and_follow_their_sources():
    async with running(installation("volumes"), inspector()) as it:
        same(await ask("read('/etc/login/password')"), "first-password")
        same(await ask("os.stat('/etc/login/user').st_mode & 0o777"), 0o400)
        same(await ask("read('/config.yaml')"), "a: 1")
        same(await ask("read('/usr/share/inspector/deep/name')"), "ada")
        assert 'app="inspector"' in await ask("read('/usr/share/inspector/labels')")
        claims = (await ask("read('/usr/share/inspector/token')")).split(".")[1]
        same(json.loads(base64.urlsafe_b64decode(f"{claims}=="))["aud"], ["vault"])
        same(await ask("os.listdir('/machine')"), [])
        for path in ("/etc/login/new", "/config.yaml", "/new", "/usr/new"):
            same(await ask(f"Path('{path}').write_text('a')"), READ_ONLY)
        same(await ask("Path('/tmp/kept').write_text('a')"), 1)

        first = await ask("os.readlink('/etc/login/..data')")
        change = {"stringData": {"password": "second", "otp": "1"}}
        await it.client.patch(SECRET("login", namespace="volumes"), change)
        await it.client.create(SECRET("later", namespace="volumes", stringData={"a": "b"}))
        await answers("read('/etc/login/otp')", "1")
        await answers("read('/tmp/later/a')", "b")
        same(await ask("read('/etc/login/password')"), "second")
        assert first not in await ask("os.listdir('/etc/login')")
        await it.client.delete(SECRET("later", namespace="volumes"))
        await answers("read('/tmp/later/a')", MISSING)

        it.operator.process.kill()
        await it.start()
        same(await ask("[read('/tmp/kept'), os.environ['PASSWORD']]"), ["a", "second"])


@inside
async def test_it_has_its_accounts_rights_through_the_proxy_and_a_403_names_the_rule():
    async with running(installation("rights"), inspector()) as it:
        own = "f\"/api/v1/namespaces/{read(ACCOUNT / 'namespace')}/pods/{os.environ['POD']}\""
        same(await ask(f"api({own})"), 200)
        same(await ask(f"api({own}, host='kubernetes.default.svc')"), 200)
        same([(r.verb, r.resource) for r in it.proxy.requests], 2 * [("get", "pods")])
        same(it.missing_rules, [])

        role = {
            "metadata": {"name": "more"},
            "rules": [{"apiGroups": ["apps"], "resources": ["deployments"], "verbs": ["get"]}],
        }
        for call in (
            "api('/api/v1/namespaces/rights/pods/a/log')",
            "api('/api/v1/namespaces/rights/pods/b/log')",
            "api('/apis/batch/v1/jobs', accept='application/vnd.kubernetes.protobuf')",
            "api('/metrics')",
            f"api('/apis/rbac.authorization.k8s.io/v1/namespaces/rights/roles', {role})",
        ):
            same(await ask(call), 403)
        expected = [
            '{apiGroups: [""], resources: ["pods/log"], verbs: ["get"]} in the namespace rights',
            '{apiGroups: ["batch"], resources: ["jobs"], verbs: ["list"]} in a ClusterRole',
            '{nonResourceURLs: ["/metrics"], verbs: ["get"]} in a ClusterRole',
            '{apiGroups: ["apps"], resources: ["deployments"], verbs: ["get"]} '
            "in the namespace rights",
        ]
        same([str(each) for each in it.missing_rules], expected)


@inside
async def test_a_deployment_without_replicas_or_a_mounted_token_can_be_given_a_kubeconfig():
    manifests = installation(
        "idle",
        ("  selector: {matchLabels", "  replicas: 0\n  selector: {matchLabels"),
        ("serviceAccountName:", "automountServiceAccountToken: false\n      serviceAccountName:"),
    )
    operator = install.Program([*inspector().command, "{kubeconfig}"])
    async with running(manifests, operator) as it:
        same(await ask("ACCOUNT.exists()"), False)
        config = json.loads(await ask("read(sys.argv[2])"))
        same(config["clusters"][0]["cluster"]["server"], it.proxy.url)
        assert config["users"][0]["user"]["token"] in it.tokens


@inside
async def test_a_sub_path_cannot_be_turned_into_a_link_out_of_its_volume():
    mount = "{name: machine, mountPath: /machine}"
    manifests = installation("linked", (mount, "{name: scratch, mountPath: /in, subPath: in}"))
    async with running(manifests, inspector()) as it:
        await ask(f"[os.rename('/tmp/in', '/tmp/old'), os.symlink('{SPECIMENS}', '/tmp/in')]")
        it.operator.process.kill()
        with pytest.raises(Ended):
            await it.start()
        assert "/in: its subPath leads out of the volume" in it.operator.process.output


@inside
async def test_stand_ins_start_first_and_an_init_container_is_restarted_until_it_succeeds():
    fails_once = "test -e /scratch/tried || { touch /scratch/tried; exit 1; }; echo prepared"
    manifests = installation("beside", ("echo prepared", fails_once))
    stand_ins = [
        inspector(5432, port=5432, hosts=["db.example.com"], env={"ROLE": "database"}),
        install.Program(["sh", "-c"], deployment="inspector", container="prepare"),
    ]
    async with running(manifests, inspector(), stand_ins=stand_ins) as it:
        assert "The init container prepare ended with status 1, and was restarted." in it.notes
        same(await ask("connect(('db.example.com', 5432))"), "connected")
        same(await ask("[os.environ['ROLE'], ACCOUNT.exists()]", 5432), ["database", False])
        same(await ask("read('/tmp/note')"), "prepared\n")


@inside
async def test_what_keeps_a_container_from_starting_is_named():
    async def refused(kind, message, *replacements, operator=None, **more):
        manifests = installation(f"wrong-{next(names)}", *replacements)
        with pytest.raises(kind, match=message):
            async with running(manifests, operator or inspector(), **more):
                pass

    names = iter("abcdefghij")
    await refused(
        UsageError,
        "the volume login needs the Secret wrong-a/other, .* give the object to --apply",
        ("secretName: login", "secretName: other"),
    )
    await refused(
        UsageError,
        "the variable PASSWORD needs the key pin, which the Secret login does not have",
        ("key: password", "key: pin"),
    )
    await refused(
        UsageError,
        "runs as the ServiceAccount wrong-c/other, which the installation does not have",
        ("serviceAccountName: inspector", "serviceAccountName: other"),
    )
    await refused(
        UsageError,
        "the Deployment inspector gets no pod: .*no PriorityClass with name vital",
        ("serviceAccountName:", "priorityClassName: vital\n      serviceAccountName:"),
    )
    await refused(
        UsageError, r"inspector.yaml:\d+: .*mountPath", ("mountPath: /machine", "mountPath: /tmp")
    )
    await refused(
        NotReady,
        "not ready after 0.2 s: its probe of /readyz on port 8081 gets no answer",
        operator=install.Program([sys.executable, "-c", "import signal; signal.pause()"]),
        patience=0.2,
    )
    await refused(
        StandInFailed,
        "the stand-in sh ended with status 4. Its last output:\nno disk",
        stand_ins=[install.Program(["sh", "-c", "echo no disk; exit 4"], port=5432)],
    )
    await refused(
        StandInFailed,
        "the stand-in sh ended with status 5. Its last output:\ntry\ntry\ntry$",
        ("echo prepared > /scratch/note", "echo try >> /scratch/note; cat /scratch/note; exit 5"),
        stand_ins=[install.Program(["sh", "-c"], deployment="inspector", container="prepare")],
    )
