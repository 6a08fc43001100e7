import ssl

import pytest

import caulk
from caulk.argocd import kubeconfigs
from caulk.kube.certificates import Authority
from caulk.sandbox.loopback import free_port
from caulk.testing import eventually
from tests.argocd.front import Front, serving
from tests.argocd.support import Application, Cluster, Project, Repository
from tests.managed.support import FINALIZER, events, gone, put_secret, ready, troubled


@pytest.fixture
async def tls_address(argo):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    Authority().server("127.0.0.1").load_into(context)
    async with serving(argo.front.handle, context) as address:
        yield address


async def test_a_wrong_setting_shows_its_cause_until_it_is_mended(
    argo, operate, kube, tls_address, caplog
):
    await argo.start(operate)
    project = await argo.make(Project, {})
    for phrase, wrong in {
        "cannot talk to 127.0.0.1": {"serverAddr": f"127.0.0.1:{free_port()}"},
        "no scheme or path": {"serverAddr": f"http://{argo.address}"},
        "401": {"token": "not-the-token"},
        "one token": {"token": "not-the-token\nX-Other: header"},
        "set plainText": {"plainText": False},
        "not trusted": {"serverAddr": tls_address, "plainText": False},
        "check plainText": {"serverAddr": tls_address},
        "200 with text/html": {"grpcWebRootPath": "elsewhere"},
        "AzureWorkloadIdentity is not": {"credentials": {"source": "AzureWorkloadIdentity"}},
        "None is not": {"credentials": {"source": "None"}},
    }.items():
        await argo.configure(**wrong)
        seen = await troubled(kube, project, phrase)
        told = str([seen, await events(kube, project), caplog.text])
        assert argo.token not in told and "not-the-token" not in told

    argo.front.root = "/argo"
    await argo.configure(
        serverAddr=tls_address, plainText=False, insecure=True, grpcWebRootPath="/argo/"
    )
    await ready(kube, project)
    await eventually(lambda: argo.front.open_connections == 1)


async def test_doubt_is_never_absence(argo, operate, kube, both_generations):
    await argo.start(operate)
    made = [
        await ready(kube, await argo.make(kind, given))
        for kind, given in {
            Cluster: argo.cluster(),
            Repository: {"repo": f"{argo.target}/r.git"},
            Project: {},
            Application: argo.deployment(deleteCascade=False),
        }.items()
    ]
    await put_secret(kube, "token-default", argo.powerless_token)
    for each in made:
        await troubled(kube, each, "permission denied")
        await kube.delete(each)

    for number, (phrase, answer) in enumerate(
        {
            "404 with text/html": (404, "<h1>Not Found</h1>"),
            "403 with text/html": (403, "<h1>Forbidden</h1>"),
            "404: Not Found": (404, {"code": 5, "message": "Not Found"}),
            "JSON that is not Argo CD's": (200, {}),
        }.items()
    ):
        argo.front.answer_all(*answer)
        await put_secret(kube, "token-default", f"token-{number}")  # which ends the back-off
        for each in made:
            assert FINALIZER in (await troubled(kube, each, phrase))["metadata"]["finalizers"]

    argo.front.intercept = None
    await put_secret(kube, "token-default", argo.token)
    for each in made:
        await gone(kube, each)
    assert sum(each.startswith("DELETE") for each in argo.front.writes) == 4


async def test_a_hanging_server_holds_up_no_other(argo, operate, kube):
    await argo.start(operate)
    (stuck := Front(None)).hang()
    async with serving(stuck.handle) as address:
        await argo.configure("stuck", serverAddr=address)
        for number in range(30):
            await argo.make(Project, {}, f"-{number}", providerConfigRef={"name": "stuck"})
        await eventually(lambda: len(stuck.calls) == 8)
        await ready(kube, await argo.make(Project, {}))
        assert len(stuck.calls) == len(stuck.transports) == 8


async def test_a_hang_shows_in_every_resource(argo, operate, kube):
    await argo.start(operate, timeout=2)
    argo.front.hang()
    for each in [await argo.make(Project, {}, f"-{number}") for number in range(12)]:
        await troubled(kube, each, "has not answered")


async def test_a_field_that_argo_cd_drops_is_reported_and_not_sent_again(argo, operate, kube):
    await argo.start(operate)

    async def drop(call):
        (call.body or {}).get("project", {}).get("spec", {}).pop("novelty", None)

    argo.front.intercept = drop
    await troubled(kube, await argo.make(Project, {"novelty": {"size": 1}}), "novelty.size")
    await argo.polls(1)
    assert argo.front.writes == ["POST projects", "PUT projects"]


async def test_no_part_of_an_echoed_credential_is_shown(argo, operate, kube, caplog):
    await argo.start(operate)

    async def echo(call):
        body = call.body and call.body.get("config", call.body)
        return body and (400, {"code": 3, "message": f"bad: {body['password']}."})

    argo.front.intercept = echo
    url, long = f"{argo.target}/r.git", await put_secret(kube, "long", "s3cr3t" * 1000)
    marked = await put_secret(kube, "marked", "\ufeffs3cr3t\r\n")
    for name, (kind, given) in {
        "long": (Repository, {"repo": url, "passwordRef": long}),
        "marked": (Repository, {"repo": url, "passwordRef": marked}),
        "inline": (Repository, {"repo": url, "password": "s3cr3t"}),
        "cluster": (Cluster, argo.cluster(config={"password": "s3cr3t"})),
    }.items():
        seen = await troubled(kube, await argo.make(kind, given, name), "bad: [secret].")
        assert "s3cr3t" not in str([seen["status"], await events(kube, seen), caplog.text])


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("token: s3cr3t: [", "is not a kubeconfig"),
        ("clusters: s3cr3t", "is not a kubeconfig"),
        ("{clusters: [], current-context: s3cr3t}", "has no current context"),
        ("{clusters: [{name: c}], contexts: [{name: x}]}", "has no server"),
        (
            "{clusters: [{name: c, cluster: {server: 'https://a:s3cr3t@b'}}],"
            " contexts: [{name: x}]}",
            "has a login in its server's URL",
        ),
        (
            "{clusters: [{name: c, cluster: {server: s, certificate-authority: /s3cr3t}}],"
            " contexts: [{name: x}]}",
            "names a file in certificate-authority",
        ),
    ],
)
def test_a_wrong_kubeconfig_is_refused_without_being_quoted(text, phrase):
    with pytest.raises(caulk.ConfigError, match=phrase) as error:
        kubeconfigs.read(text.encode())
    assert "s3cr3t" not in str(error.value)
