import http.client
import json
import socket
import ssl
import stat
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any

import pytest
from yarl import URL

from caulk import Kind
from caulk.kube.errors import Expired, Forbidden, NotFound, Unauthorized, Unreachable, UsageError
from caulk.sandbox import loopback, programs
from caulk.sandbox.control_plane import ControlPlane
from caulk.sandbox.errors import SandboxError
from caulk.sandbox.loopback import HOST, LoopbackServer
from tests.sandbox.support import (
    LOOPBACK,
    eventually,
    listening_addresses,
    login,
    processes_naming,
)

CORE = "/api/v1/namespaces/default"


def crd(kind: str, **names: object) -> dict[str, Any]:
    plural = f"{kind.lower()}s"
    schema = {"openAPIV3Schema": {"type": "object"}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.sandbox.test"},
        "spec": {
            "group": "sandbox.test",
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural, **names},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        },
    }


def endpoint(kubeconfig) -> LoopbackServer:
    url, trust, token = login(kubeconfig)
    return LoopbackServer(URL(url).port, trust, token)


def assert_children_are_collected(api: LoopbackServer, kind: str) -> None:
    owners = f"/apis/sandbox.test/v1/namespaces/default/{kind.lower()}s"
    identity = {"apiVersion": "sandbox.test/v1", "kind": kind}
    owner = api.call("POST", owners, identity | {"metadata": {"name": "owner"}})
    reference = identity | {"name": "owner", "uid": owner["metadata"]["uid"]}
    child = {"metadata": {"name": "child", "ownerReferences": [reference]}}
    api.call("POST", f"{CORE}/configmaps", child)
    # In the foreground, the owner goes only if the collector is already watching its kind.
    api.call("DELETE", f"{owners}/owner", {"propagationPolicy": "Foreground"})
    eventually(lambda: not api.answers(f"{owners}/owner"), timeout=15)
    with pytest.raises(NotFound):
        api.call("GET", f"{CORE}/configmaps/child")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A user's home, whose kubeconfig and kuberc would break any program that read them."""
    home = tmp_path_factory.mktemp("home")
    (home / ".kube").mkdir()
    for name in ("config", "kuberc"):
        (home / ".kube" / name).write_text("{broken")
    return home


@pytest.fixture(scope="module")
def plane(home) -> Iterator[ControlPlane]:
    """Our own, to restart and compact, started under every awkward condition at once."""
    plane = ControlPlane(crds=[crd("Early")], api_server_flags=["--watch-cache=false"])
    programs.find_all("etcd", "kube-apiserver")  # a download would wait for the silent proxy below
    with pytest.MonkeyPatch.context() as patch, socket.create_server((HOST, 0)) as squatter:
        taken = squatter.getsockname()[1]
        ports = iter([taken, loopback.free_port(), taken])
        free_port = loopback.free_port
        patch.setattr(loopback, "free_port", lambda: next(ports, None) or free_port())
        patch.setenv("XDG_CACHE_HOME", str(programs.cache_folder().parents[1]))
        patch.setenv("HOME", str(home))
        patch.setenv("KUBECONFIG", str(home / ".kube/config"))
        patch.setenv("HTTPS_PROXY", f"http://{HOST}:{taken}")
        patch.setenv("ETCD_DATA_DIR", str(home / "etcd"))
        with ThreadPoolExecutor(1) as short_lived_thread:
            short_lived_thread.submit(plane.__enter__).result()
        try:
            assert next(ports, None) is None
            yield plane
        finally:
            plane.__exit__()
    assert not plane.directory.exists()
    assert not processes_naming(plane.directory)


@pytest.fixture
def api(plane) -> LoopbackServer:
    return endpoint(plane.kubeconfig)


def test_only_loopback_is_bound(plane):
    bound = {name: listening_addresses(pid) for name, pid in plane.pids.items()}
    assert bound["kube-apiserver"] == [(LOOPBACK, URL(plane.url).port)]
    assert [address for address, _ in bound["etcd"]] == [LOOPBACK, LOOPBACK]
    assert bound["kube-controller-manager"] == []


@pytest.mark.parametrize("token", [None, "guess"])
@pytest.mark.parametrize("path", ["/version", "/api/v1/secrets"])
def test_the_api_server_refuses_strangers(api, token, path):
    with pytest.raises(Unauthorized):
        LoopbackServer(api.port, api.tls, token).call("GET", path)


def test_the_api_server_knows_its_authoritys_clients(plane, api):
    tls = plane.authority.trust()
    plane.authority.client("ada", ["engineers"]).load_into(tls)
    review = LoopbackServer(api.port, tls).call(
        "POST", "/apis/authentication.k8s.io/v1/selfsubjectreviews", {}
    )
    assert review["status"]["userInfo"]["username"] == "ada"
    assert "engineers" in review["status"]["userInfo"]["groups"]


def test_etcd_opens_only_to_its_own_certificate(plane):
    def trust():
        return ssl.create_default_context(cafile=plane.directory / "etcd-ca.crt")

    anonymous, admin, own = trust(), trust(), trust()
    plane.authority.client("admin", ["system:masters"]).load_into(admin)
    own.load_cert_chain(plane.directory / "etcd.crt", plane.directory / "etcd.key")
    for _, port in listening_addresses(plane.pids["etcd"]):
        assert LoopbackServer(port, own).answers("/version")
        for stranger in (anonymous, admin):
            with pytest.raises(Unreachable):
                LoopbackServer(port, stranger).call("GET", "/version")
        with closing(http.client.HTTPConnection(HOST, port, timeout=30)) as plain:
            plain.request("GET", "/version")
            with pytest.raises((ConnectionError, http.client.BadStatusLine)):
                plain.getresponse()


def test_kubectl_works_and_leaves_the_users_files_alone(plane, home):
    manifest = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "by-kubectl"}}
    created = plane.kubectl("create", "-f", "-", "-o", "name", input=json.dumps(manifest))
    assert created == "configmap/by-kubectl\n"
    with pytest.raises(SandboxError, match=r'kubectl ended with status 1: .*"absent" not found'):
        plane.kubectl("get", "configmap", "absent")
    assert sorted(path.name for path in home.rglob("*")) == [".kube", "config", "kuberc"]


def test_every_file_is_private(plane):
    plane.kubeconfig_for("private", "default")
    # kubectl opens its cache of public discovery data to the group, but not the folders above.
    cached = set(plane.directory.glob("cache/*/**/*"))
    for path in {plane.directory, *plane.directory.rglob("*")} - cached:
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path


async def test_a_watch_from_no_version_starts_on_a_kind_that_others_have_overtaken(
    control_plane, kube
):
    await kube.create(Kind("v1", "ServiceAccount")("quiet"))
    await kube.create(Kind("v1", "ConfigMap")("later"))
    path = f"/api/v1/namespaces/{kube.namespace}/serviceaccounts?watch=true&timeoutSeconds=1"
    assert endpoint(control_plane.kubeconfig).call("GET", path)["type"] == "ADDED"


def test_pods_need_no_service_account(api):
    pod = {"metadata": {"name": "lone"}, "spec": {"containers": [{"name": "a", "image": "a"}]}}
    assert api.call("POST", f"{CORE}/pods", pod)["status"]["phase"] == "Pending"


def test_a_service_account_has_just_the_rights_it_is_given(plane, api):
    robot = endpoint(plane.kubeconfig_for("robot", "default"))
    with pytest.raises(Forbidden, match="system:serviceaccount:default:robot"):
        robot.call("GET", f"{CORE}/configmaps")

    rbac = "/apis/rbac.authorization.k8s.io/v1/namespaces/default"
    named = {"metadata": {"name": "robot"}}
    rule = {"apiGroups": [""], "resources": ["configmaps"], "verbs": ["list", "create"]}
    api.call("POST", f"{rbac}/roles", named | {"rules": [rule]})
    subjects = [{"kind": "ServiceAccount", "name": "robot"}]
    binding = {"roleRef": {"kind": "Role", "name": "robot"}, "subjects": subjects}
    api.call("POST", f"{rbac}/rolebindings", named | binding)
    again = endpoint(plane.kubeconfig_for("robot", "default"))
    eventually(lambda: robot.answers(f"{CORE}/configmaps") and again.answers(f"{CORE}/configmaps"))


def test_garbage_is_collected_for_crds_given_at_the_start(api):
    assert_children_are_collected(api, "Early")


def test_garbage_is_collected_at_once_for_a_new_crd(plane, api):
    plane.install([crd("Late")])
    assert_children_are_collected(api, "Late")


def test_an_unchanged_crd_restarts_nothing(plane):
    before = plane.pids
    plane.install([crd("Early")])
    plane.install([])
    assert plane.pids == before


def test_a_deleted_crd_can_be_installed_again(plane, api):
    api.call(
        "DELETE", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/earlys.sandbox.test"
    )
    plane.install([crd("Early")])
    assert_children_are_collected(api, "Early")


def test_bad_crds_are_named(plane):
    with pytest.raises(SandboxError, match=r'rivals.sandbox.test was refused: "earlys" is already'):
        plane.install([crd("Rival", shortNames=["earlys"])])
    with pytest.raises(UsageError, match="list of CustomResourceDefinitions"):
        plane.install(crd("Bare"))


def test_namespaces_finish_deleting(api):
    api.call("POST", "/api/v1/namespaces", {"metadata": {"name": "doomed"}})
    api.call("DELETE", "/api/v1/namespaces/doomed")
    eventually(lambda: not api.answers("/api/v1/namespaces/doomed"))


def test_compaction_expires_old_versions(plane, api):
    old = api.call("POST", f"{CORE}/configmaps", {"metadata": {"name": "old"}})["metadata"]
    api.call("DELETE", f"{CORE}/configmaps/old")
    past = f"{CORE}/configmaps?resourceVersion={old['resourceVersion']}&resourceVersionMatch=Exact"
    assert api.answers(past)
    assert plane.compact() > int(old["resourceVersion"])
    plane.compact()
    with pytest.raises(Expired):
        api.call("GET", past)


def test_the_api_server_returns_on_the_same_port_with_the_same_data(plane, api):
    kept = api.call("POST", f"{CORE}/configmaps", {"metadata": {"name": "kept"}})
    robot = endpoint(plane.kubeconfig_for("survivor", "default"))
    plane.stop_api_server()
    with pytest.raises(Unreachable):
        api.call("GET", "/version")
    plane.start_api_server()
    assert api.call("GET", f"{CORE}/configmaps/kept") == kept
    assert robot.answers("/version")
    assert_children_are_collected(api, "Early")


def test_a_program_that_dies_at_the_start_is_quoted(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    plane = ControlPlane(api_server_flags=["--no-such-flag"])
    with pytest.raises(SandboxError, match=r"(?s)kube-apiserver ended.*unknown flag: --no-such"):
        plane.__enter__()
    assert not list(tmp_path.iterdir())
    assert not processes_naming(tmp_path)
    with pytest.raises(UsageError, match="not running"):
        plane.kubectl("version")
