"""Every way to log in, against a real API server."""

import base64
import json
import uuid
from dataclasses import replace

import pytest
from yarl import URL

from caulk.kube.errors import ConfigError, NotFound, Unauthorized, Unreachable
from caulk.kube.login.config import ExecPlugin, Impersonation
from caulk.kube.login.credentials import (
    CERTIFICATE_FILE_INTERVAL,
    TOKEN_FILE_INTERVAL,
    CredentialProvider,
)
from caulk.kube.login.kubeconfig import load_config
from tests.kube.peers import Clock, opened

CONFIG_MAPS = "/api/v1/namespaces/default/configmaps"
ACCOUNT = "system:serviceaccount:default:"


@pytest.fixture(scope="module")
def admin(control_plane):
    return load_config(control_plane.kubeconfig)


@pytest.fixture(scope="module")
def nobody(admin):
    return replace(admin, token=None)


@pytest.fixture(scope="module")
def tokens(control_plane):
    return {name: control_plane.token_for(name, "default") for name in ("first", "second")}


async def user_info(transport):
    path = "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    reply = await transport.request("POST", path, body=b"{}")
    return json.loads(reply.body)["status"]["userInfo"]


async def who(transport):
    return (await user_info(transport))["username"].removeprefix(ACCOUNT)


async def test_a_client_certificate_given_as_data_logs_in(control_plane, nobody):
    ann = control_plane.authority.client("ann")
    config = replace(nobody, client_certificate=ann.certificate, client_key=ann.key)
    async with opened(config) as transport:
        assert await who(transport) == "ann"


async def test_certificate_files_rotate_and_half_a_rotation_is_ignored(
    control_plane, nobody, tmp_path, caplog
):
    ann, bob = control_plane.authority.client("ann"), control_plane.authority.client("bob")
    certificate, key, clock = tmp_path / "tls.crt", tmp_path / "tls.key", Clock()
    certificate.write_bytes(ann.certificate)
    key.write_bytes(ann.key)
    config = replace(nobody, client_certificate=certificate, client_key=key)
    async with opened(config, clock) as transport:
        certificate.write_bytes(bob.certificate)
        clock.now += CERTIFICATE_FILE_INTERVAL
        assert await who(transport) == "ann"
        assert "Keeping the last good certificates" in caplog.text
        key.write_bytes(bob.key)
        assert await who(transport) == "ann"
        clock.now += CERTIFICATE_FILE_INTERVAL
        assert await who(transport) == "bob"


async def test_a_pod_logs_in_and_follows_its_token(control_plane, tokens, tmp_path, monkeypatch):
    (tmp_path / "ca.crt").write_bytes(control_plane.authority.certificate)
    (tmp_path / "namespace").write_text("shop\n")
    (tmp_path / "token").write_text(tokens["first"])
    monkeypatch.delenv("KUBECONFIG", raising=False)
    monkeypatch.setenv("KUBERNETES_SERVICE_HOST", URL(control_plane.url).host)
    monkeypatch.setenv("KUBERNETES_SERVICE_PORT", str(URL(control_plane.url).port))
    config, clock = load_config(service_account=tmp_path), Clock()
    assert config.namespace == "shop"
    async with opened(config, clock) as transport:
        (tmp_path / "token").write_text(f"{tokens['second']}\r\n", encoding="utf-16")
        assert await who(transport) == "first"
        clock.now += TOKEN_FILE_INTERVAL
        assert await who(transport) == "second"
        for spoil in (lambda token: token.write_text(""), lambda token: token.unlink()):
            spoil(tmp_path / "token")
            clock.now += TOKEN_FILE_INTERVAL
            assert await who(transport) == "second"


async def test_a_token_file_beats_a_token_and_is_reread_on_401(admin, tokens, tmp_path):
    file, seen = tmp_path / "token", []
    file.write_text("revoked")
    async with opened(replace(admin, token_file=file)) as transport:
        transport.on_reply = lambda _, status: seen.append(status)
        with pytest.raises(Unauthorized):
            await who(transport)
        file.write_text(tokens["first"])
        assert await who(transport) == "first"
    assert seen == [401, 401, 201]


async def test_a_stream_rereads_its_token_on_401(admin, tmp_path):
    file = tmp_path / "token"
    file.write_text("revoked")
    async with opened(replace(admin, token_file=file)) as transport:
        file.write_text(admin.token)
        query = {"watch": "true", "resourceVersion": "0"}
        async with transport.stream("/api/v1/namespaces", query=query, deadline=30) as lines:
            assert json.loads(await anext(lines))["type"] == "ADDED"
        assert transport.statistics().requests == 2


async def test_a_missing_token_file_is_reported_on_opening(nobody, control_plane, tmp_path):
    with pytest.raises(ConfigError, match=f"{control_plane.kubeconfig}.* token file {tmp_path}/a"):
        async with opened(replace(nobody, token_file=tmp_path / "a")):
            pass


async def test_a_plugin_is_run_again_on_401_and_may_give_a_certificate(
    control_plane, nobody, tokens, tmp_path
):
    def grant(**status):
        output.write_text(json.dumps({"apiVersion": plugin.api_version, "status": status}))

    output, clock = tmp_path / "output", Clock()
    plugin = ExecPlugin(command="cat", args=[str(output)])
    ann = control_plane.authority.client("ann")
    grant(token="revoked")
    async with opened(replace(nobody, exec_plugin=plugin), clock) as transport:
        grant(
            clientCertificateData=ann.certificate.decode(),
            clientKeyData=ann.key.decode(),
            expirationTimestamp="2100-01-01T00:00:00Z",
        )
        assert await who(transport) == "ann"
        grant(token=tokens["first"])
        clock.now += CERTIFICATE_FILE_INTERVAL
        assert await who(transport) == "ann"
        clock.now += 1e10
        assert await who(transport) == "first"


async def test_impersonation_reaches_the_server(admin):
    extra = {"example.com/a b": ["x", "y"]}
    other = Impersonation(user="zoë", uid="7", groups=["dev", "ops"], extra=extra)
    async with opened(replace(admin, impersonation=other)) as transport:
        assert await user_info(transport) == {
            "username": "zoë",
            "uid": "7",
            "groups": ["dev", "ops", "system:authenticated"],
            "extra": extra,
        }


async def test_a_password_is_sent_as_basic_authentication(nobody):
    # Kubernetes has dropped it, but gateways in front of it have not.
    identity = await CredentialProvider(replace(nobody, username="ann", password="p:w")).current()
    assert identity.headers == (
        ("Authorization", f"Basic {base64.b64encode(b'ann:p:w').decode()}"),
    )


async def test_tls_server_name_replaces_the_verified_name(admin):
    async with opened(replace(admin, tls_server_name="localhost")) as transport:
        assert (await transport.request("GET", "/version")).status == 200
    async with opened(replace(admin, tls_server_name="elsewhere.test")) as transport:
        with pytest.raises(Unreachable, match=r"not valid for 'elsewhere\.test'"):
            await transport.request("GET", "/version")


async def test_an_unchanged_etag_gives_304(admin):
    accept = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList"
    async with opened(admin) as transport:
        first = await transport.request("GET", "/api", accept=accept)
        second = await transport.request("GET", "/api", accept=accept, etag=first.etag)
    assert "APIGroupDiscoveryList" in first.content_type
    assert (second.status, second.body) == (304, b"")


async def test_a_refusal_is_typed_and_a_warning_is_logged_once(admin, caplog):
    body = b'{"metadata": {"name": "warned"}, "colour": 1}'
    async with opened(admin) as transport:
        for _ in range(2):
            await transport.request("POST", CONFIG_MAPS, query={"dryRun": "All"}, body=body)
        with pytest.raises(NotFound, match='"warned" not found'):
            await transport.request("GET", f"{CONFIG_MAPS}/warned")
    assert caplog.messages == ['The API server warns: unknown field "colour"']


async def test_the_largest_config_map_arrives_as_one_line(admin):
    name, text = f"large-{uuid.uuid4()}", "\x85\u2028\r\n" + "<&" * 500_000
    body = json.dumps({"metadata": {"name": name}, "data": {"k": text}})
    selector = {"fieldSelector": f"metadata.name={name}"}
    async with opened(admin) as transport:
        listed = json.loads((await transport.request("GET", CONFIG_MAPS, query=selector)).body)
        since = {"watch": "true", "resourceVersion": listed["metadata"]["resourceVersion"]}
        async with transport.stream(CONFIG_MAPS, query=selector | since, deadline=30) as lines:
            await transport.request("POST", CONFIG_MAPS, body=body.encode())
            line = await anext(lines)
        await transport.request("DELETE", f"{CONFIG_MAPS}/{name}")
    assert len(line) > 6_000_000
    assert "\x85".encode() in line
    assert json.loads(line)["object"]["data"]["k"] == text
