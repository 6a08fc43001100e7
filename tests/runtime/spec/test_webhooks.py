import subprocess
import sys

import pytest
from lightkube.resources.apps_v1 import Deployment

import caulk
from caulk.runtime.manifests import definitions
from caulk.runtime.spec.operator import operator_spec
from examples.schedule import OldSchedule, Schedule
from tests.support import Pod, Widget


def judge(obj, request): ...


def convert(obj): ...


def test_paths_are_controller_runtimes():
    app = caulk.Operator("a")
    app.validate(Schedule)(judge)
    app.default(Deployment)(judge)
    app.default(Pod)(judge)
    app.convert(OldSchedule, Schedule)(convert)
    assert [each.path for each in operator_spec(app).webhooks] == [
        "/validate-example-com-v1-schedule",
        "/mutate-apps-v1-deployment",
        "/mutate--v1-pod",
        "/convert",
    ]


@pytest.mark.parametrize(
    ("declare", "complaint"),
    [
        (lambda app: app.validate(caulk.Kind("*", "*"))(judge), "for one kind"),
        (lambda app: app.validate(Pod)(convert), r"def convert\(obj, request\)"),
        (lambda app: app.validate(Pod, operations="CREATE")(judge), "operations= is a list"),
        (lambda app: app.default(Pod, operations=["DELETE"])(judge), "operations= is a list"),
        (lambda app: app.default(Pod, failure_policy="ignore")(judge), '"Fail" or "Ignore"'),
        (lambda app: app.validate(judge), "is not a kind"),
        (lambda app: [app.validate(Pod)(judge) for _ in "ab"], "judge validates Pod .* already"),
        (lambda app: [app.convert(Schedule, OldSchedule)(convert) for _ in "ab"], "already"),
        (lambda app: app.convert(Schedule, Widget)(convert), "not two versions of one kind"),
        (lambda app: app.convert(Schedule, Schedule)(convert), "not two versions of one kind"),
        (lambda app: app.convert(Pod, Pod)(convert), "define=True"),
    ],
)
def test_a_wrong_declaration_says_what_is_wrong(declare, complaint):
    with pytest.raises(caulk.UsageError, match=complaint):
        declare(caulk.Operator("a"))


async def test_a_missing_route_or_certificate_stops_the_start(control_plane, tmp_path):
    app = caulk.Operator("a")
    app.convert(OldSchedule, Schedule)(convert)
    settings = caulk.Settings(
        kubeconfig=control_plane.kubeconfig,
        webhook_address="127.0.0.1:0",
        webhook_cert_path=tmp_path,
    )
    missing = r"nothing converts Schedule \(example.com/v1\) to v1alpha1"
    with pytest.raises(caulk.UsageError, match=missing):
        definitions(app)
    with pytest.raises(caulk.UsageError, match=missing):
        await app.running(settings).__aenter__()
    app.convert(Schedule, OldSchedule)(convert)
    with pytest.raises(caulk.ConfigError, match=r"tls\.crt.*--webhook-cert-path"):
        await app.running(settings).__aenter__()


def test_declaring_webhooks_imports_nothing_heavy():
    code = "import sys, examples.schedule; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "caulk.runtime.spec.webhooks" in modules
    assert not {"aiohttp.web", "cryptography", "caulk.kube.schemas"}.intersection(modules)
