import base64
import json
import os
import traceback
from pathlib import Path

import pytest

from caulk.kube.errors import ConfigError
from caulk.kube.login.config import Config, ExecPlugin, Impersonation
from caulk.kube.login.kubeconfig import load_config
from caulk.kube.login.kubeconfig_document import Kubeconfig

SECRET = "hunter2"
V1 = "client.authentication.k8s.io/v1"

WRITTEN = """\
apiVersion: v1
kind: Config
current-context: main
preferences: {}
contexts:
- name: main
  context: {cluster: main, user: main, namespace: shop}
clusters:
- name: main
  cluster:
    server: https://rancher.test/k8s/clusters/c-1
    certificate-authority-data: |
      Y2Eg
      cGVt
    tls-server-name: kubernetes
    proxy-url: socks5://ann:hunter2@proxy.test
users:
- name: main
  user:
    token: hunter2
    as: bob
    as-groups: [dev, ops]
    exec: null
"""


def document(cluster=(), user=(), name="main", **top):
    return {
        "current-context": name,
        "contexts": [{"name": name, "context": {"cluster": name, "user": name}}],
        "clusters": [{"name": name, "cluster": {"server": f"https://{name}", **dict(cluster)}}],
        "users": [{"name": name, "user": dict(user)}],
        **top,
    }


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))
    return path


@pytest.fixture(autouse=True)
def nothing_configured(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("KUBECONFIG", "KUBERNETES_SERVICE_HOST", "KUBERNETES_SERVICE_PORT"):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize(
    "content",
    [WRITTEN.encode(), WRITTEN.replace("\n", "\r\n").encode("utf-8-sig"), WRITTEN.encode("utf-16")],
    ids=["clean", "notepad", "powershell"],
)
def test_a_kubeconfig_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "config").write_bytes(content)
    assert load_config(tmp_path / "config") == Config(
        server="https://rancher.test/k8s/clusters/c-1",
        namespace="shop",
        certificate_authority=b"ca pem",
        tls_server_name="kubernetes",
        proxy_url="socks5://ann:hunter2@proxy.test",
        token="hunter2",
        impersonation=Impersonation(user="bob", groups=("dev", "ops")),
    )


def test_sources_are_tried_in_order(tmp_path, monkeypatch):
    def server(*args, **options):
        return load_config(*args, **options, service_account=tmp_path / "account").server

    with pytest.raises(ConfigError, match="pass --kubeconfig or set KUBECONFIG"):
        server()
    monkeypatch.setenv("KUBERNETES_SERVICE_HOST", "fd00::1")
    monkeypatch.setenv("KUBERNETES_SERVICE_PORT", "443")
    with pytest.raises(ConfigError, match="automountServiceAccountToken"):
        server()
    save(tmp_path / ".kube/config", document(name="home"))
    assert server() == "https://home"
    save(tmp_path / "account/token", "token")
    assert server() == "https://[fd00::1]:443"
    assert server(context="home") == "https://home"
    monkeypatch.setenv("KUBECONFIG", str(save(tmp_path / "listed", document(name="listed"))))
    assert server() == "https://listed"
    save(tmp_path / "named", document(name="named"))
    assert server("~/named") == "https://named"


@pytest.fixture
def in_pod(tmp_path, monkeypatch):
    """Loads a document as the named kubeconfig, in a pod of the namespace "own"."""
    monkeypatch.setenv("KUBERNETES_SERVICE_HOST", "pod.test")
    monkeypatch.setenv("KUBERNETES_SERVICE_PORT", "443")
    save(tmp_path / "account/token", "token")
    save(tmp_path / "account/namespace", "own")
    return lambda content, **options: load_config(
        save(tmp_path / "config", content), service_account=tmp_path / "account", **options
    )


def only_context(**fields):
    return {"current-context": "c", "contexts": [{"name": "c", "context": fields}]}


@pytest.mark.parametrize(
    ("content", "namespace"),
    [
        (only_context(namespace="shop"), "shop"),
        (only_context(namespace="default"), "default"),
        (only_context(namespace="shop", cluster="", user="") | {"clusters": None}, "shop"),
        (only_context(namespace="shop", cluster="local", user="local"), "shop"),
        (document() | only_context(namespace="shop"), "shop"),
        (only_context(), "own"),
    ],
)
def test_in_a_pod_a_kubeconfig_without_a_cluster_means_the_service_account(
    in_pod, tmp_path, monkeypatch, content, namespace
):
    config = in_pod(content)
    assert (config.server, config.namespace) == ("https://pod.test:443", namespace)
    assert config.token_file == tmp_path / "account/token"
    monkeypatch.setenv("KUBECONFIG", str(tmp_path / "config"))
    assert load_config(service_account=tmp_path / "account") == config
    (tmp_path / "account/token").unlink()
    with pytest.raises(ConfigError):
        in_pod(content)


def test_in_a_pod_the_named_context_decides(in_pod):
    content = document()
    content["contexts"].append({"name": "here", "context": {"namespace": "shop"}})
    assert in_pod(content).server == "https://main"
    assert in_pod(content, context="here").server == "https://pod.test:443"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "current-context is not set"),
        (document(**{"current-context": ""}), "current-context is not set"),
        (only_context() | {"current-context": "typo"}, "there is no context 'typo'"),
        (document() | only_context(cluster="typo"), "there is no cluster 'typo'"),
        (document({"server": ""}), "server is not set"),
        (document(user={"as": "bob"}) | only_context(user="main"), "there is no cluster ''"),
    ],
)
def test_in_a_pod_a_broken_kubeconfig_never_leads_to_the_pods_cluster(in_pod, content, message):
    with pytest.raises(ConfigError, match=message):
        in_pod(content)


def test_a_missing_source_never_leads_to_another_cluster(tmp_path, monkeypatch):
    save(tmp_path / ".kube/config", document())
    with pytest.raises(ConfigError, match=f"cannot read the kubeconfig {tmp_path}/typo: No such"):
        load_config(tmp_path / "typo")
    monkeypatch.setenv("KUBECONFIG", str(tmp_path / "typo"))
    with pytest.raises(ConfigError, match="no file in KUBECONFIG exists"):
        load_config()


def test_the_first_file_wins_each_name_whole_and_paths_follow_their_file(tmp_path, monkeypatch):
    first = {"users": [{"name": "main", "user": {"tokenFile": "token"}}], "clusters": None}
    second = document({"certificate-authority": "pki/ca.crt"}, {"as": "bob"})
    files = [
        tmp_path / "absent",
        save(tmp_path / "empty", ""),
        save(tmp_path / "a/config", first),
        save(tmp_path / "b/config", second),
        save(tmp_path / "c/config", document(name="later")),
    ]
    monkeypatch.setenv("KUBECONFIG", os.pathsep.join(["", *map(str, files)]))
    assert load_config() == Config(
        server="https://main",
        certificate_authority=tmp_path / "b/pki/ca.crt",
        token_file=tmp_path / "a/token",
    )
    assert load_config(context="later").server == "https://later"


@pytest.mark.parametrize(("command", "run"), [("aws", "aws"), ("./bin/login", "/kube/bin/login")])
def test_a_plugin_is_found_on_the_path_or_beside_its_file(command, run):
    plugin = {"apiVersion": V1, "command": command, "args": None, "env": [{"name": "A"}]}
    cluster = {"extensions": [{"name": "client.authentication.k8s.io/exec", "extension": [1]}]}
    text = json.dumps(document(cluster, {"exec": plugin}))
    config = Kubeconfig.parse(text, source="s", folder=Path("/kube")).config()
    assert config.exec_plugin == ExecPlugin(command=run, env={"A": ""}, cluster_config=[1])


@pytest.mark.parametrize(("insecure", "url"), [(True, "https://h:1"), (False, "http://h:1")])
def test_a_bare_address_is_https_if_anything_speaks_of_tls(insecure, url):
    text = json.dumps(document({"server": "h:1", "insecure-skip-tls-verify": insecure}))
    assert Kubeconfig.parse(text, source="s").config().server == url


def test_a_broken_entry_spoils_no_other(tmp_path):
    content = document()
    content["users"].append({"name": "old", "user": {"auth-provider": {"name": "gcp"}, "token": 1}})
    assert load_config(save(tmp_path / "config", content)).server == "https://main"


BROKEN = [
    ("", "current-context is not set: add one under `contexts`"),
    (SECRET, "is not a kubeconfig"),
    (f"users:\n- user:\n    token: {SECRET}: x\n", ":3: not valid YAML"),
    ({"kind": "Secret"}, "this is a Secret"),
    (document(users={"token": SECRET}), "Expected `array`, got `object` - at `users`"),
    (document(**{"current-context": "mian"}), "no context 'mian': choose one of 'main'"),
    (document(users=[]), "context 'main': there is no user 'main'"),
    (document(users=[{"name": "a"}, {"name": "a"}]), "user 'a' is defined twice"),
    (document({"server": None}), "cluster 'main': server is not set"),
    (document({"server": f"https://ann:{SECRET}@h"}), "cluster 'main': server holds a login"),
    (document({"server": f"https://h?token={SECRET}"}), "server has a ? or # part"),
    (document({"server": "https://h:port"}), "server is not a valid URL"),
    (document({"server": "https://a b"}), "server is not a valid URL"),
    (document({"server": "https://a..b"}), "server is not a valid URL"),
    (document({"proxy-url": f"ftp://ann:{SECRET}@h"}), "proxy-url is not a valid URL"),
    (document({"tls-server-name": "https://h"}), "tls-server-name is not a host name"),
    (document({"certificate-authority": "a", "certificate-authority-data": "YQ=="}), "both set"),
    (document({"certificate-authority": "a", "insecure-skip-tls-verify": True}), "both set"),
    (document(user={"client-key-data": f"-{SECRET}"}), "client-key-data is not base64"),
    (document(user={"client-key": f"-----BEGIN\n{SECRET}"}), "client-key is not a file's name"),
    (document(user={"client-certificate": "a"}), "client-certificate and client-key go together"),
    (document(user={"token": 123}), "at `token`: put the value in quotes"),
    (document(user={"token": SECRET, "username": "ann"}), "user 'main': a token and a username"),
    (document(user={"as-groups": ["dev"]}), "add `as`"),
    (document(user={"as": "bob\r\nX: y"}), "control character"),
    (document(user={"auth-provider": {"name": "oidc", "config": {"id-token": SECRET}}}), "'oidc'"),
    (document(user={"exec": {"apiVersion": V1}}), "exec.command is not set"),
    (document(user={"exec": {"apiVersion": f"{V1}alpha1", "command": "a"}}), "exec.apiVersion"),
]


@pytest.mark.parametrize(("content", "complaint"), BROKEN, ids=[each[1] for each in BROKEN])
def test_a_broken_kubeconfig_is_explained_without_its_secrets(tmp_path, content, complaint):
    path = save(tmp_path / "config", content)
    with pytest.raises(ConfigError) as caught:
        load_config(path)
    assert str(caught.value).startswith(str(path))
    assert complaint in str(caught.value)
    assert SECRET not in "".join(traceback.format_exception(caught.value))


def test_an_endless_file_is_refused():
    with pytest.raises(ConfigError, match="over 16 MiB"):
        load_config("/dev/zero")


@pytest.mark.parametrize(
    "content",
    [
        document({"certificate-authority": "/ca.crt"}),
        document(user={"tokenFile": "/token"}),
        document(user={"client-certificate": "/a", "client-key-data": "YQ=="}),
        document(user={"client-certificate-data": "YQ==", "client-key": "/a"}),
        document(user={"token": "a", "exec": {"apiVersion": V1, "command": "true"}}),
    ],
)
def test_an_untrusted_kubeconfig_names_no_file_and_runs_no_program(content):
    with pytest.raises(ConfigError, match="not allowed here"):
        Kubeconfig.parse(json.dumps(content), source="Secret a/b").config()


def test_printing_shows_no_credentials():
    encoded = base64.b64encode(SECRET.encode()).decode()
    user = {
        "password": SECRET,
        "client-certificate-data": encoded,
        "client-key-data": encoded,
        "exec": {"apiVersion": V1, "command": "a", "args": [SECRET]},
    }
    for text in (WRITTEN, json.dumps(document(user=user))):
        parsed = Kubeconfig.parse(text, source="s", folder=Path())
        printed = repr(parsed) + repr(parsed.config())
        assert SECRET not in printed
        assert encoded not in printed
