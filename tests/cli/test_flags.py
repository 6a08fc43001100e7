import json

import click
import pytest
from click.testing import CliRunner

from caulk.cli.flags import GoCommand, operator_flags
from caulk.runtime.state import logs


@pytest.fixture
def parse(monkeypatch):
    """Gives the settings and the logging that a command line asks for, or its complaint."""
    logging = {}
    monkeypatch.setattr(logs, "configure", lambda *asked: logging.update(logs=asked))

    @click.command(cls=GoCommand)
    @operator_flags
    def command(settings):
        click.echo(json.dumps({**settings, **logging}))

    def parse(line):
        result = CliRunner().invoke(command, line, catch_exceptions=False)
        return json.loads(result.stdout) if result.exit_code == 0 else result.stderr

    return parse


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("", {}),
        ("-leader-elect", {"leader_elect": True}),
        ("--leader-elect=True -metrics-secure=0", {"leader_elect": True, "metrics_secure": False}),
        ("-metrics-bind-address :8443", {"metrics_address": ":8443"}),
        ("--leader-elect-lease-duration=1m30s", {"lease_duration": 90}),
        ("-n=a -n b --namespace 'c, d' --namespace=", {"namespaces": ["a", "b", "c", "d"]}),
        ("--webhook-port=9444", {"webhook_address": ":9444"}),
        ("-webhook-port -1", {"webhook_address": "0"}),
        ("--webhook-port 0", {}),
        ("-metrics-addr=:80", {"metrics_address": ":80"}),
        ("--enable-leader-election", {"leader_elect": True}),
        ("--enable-leader-election=false", {"leader_elect": False}),
        ("-l=tier=web", {"selector": "tier=web"}),
        ("--zap-log-level=2 --zap-encoder=console", {"logs": ["debug", "text"]}),
        ("--zap-devel=false --zap-time-encoding=iso8601 --enable-http2=false", {}),
        ("--standalone -A --verbose --log-format=json", {"logs": ["debug", "json"]}),
        ("--quiet", {"logs": ["warning", None]}),
        ("--liveness=http://[::1]:8080/healthz", {"health_probe_address": "[::1]:8080"}),
    ],
)
def test_flags_are_read_as_go_and_kopf_read_them(parse, line, expected):
    assert parse(line) == {"namespaces": [], "logs": ["info", None], **expected}


def test_every_flag_of_a_kubebuilder_project_is_accepted(parse, tmp_path):
    """Those of its main.go, of controller-runtime's logger, and of its client."""
    line = (
        "--metrics-bind-address=:8443 --health-probe-bind-address=:8081 --leader-elect "
        "--metrics-secure=true --enable-http2=false --webhook-port=9443 --kubeconfig=k "
        f"--webhook-cert-path={tmp_path} --webhook-cert-name=w.crt --webhook-cert-key=w.key "
        f"--metrics-cert-path={tmp_path} --metrics-cert-name=m.crt --metrics-cert-key=m.key "
        "--zap-devel --zap-encoder=json --zap-log-level=info --zap-stacktrace-level=panic "
        "--zap-time-encoding=epoch"
    )
    settings = parse(line)
    assert (settings["webhook_address"], settings["webhook_cert_key"]) == (":9443", "w.key")


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("--leader-elect=maybe", "--leader-elect is true or false, not 'maybe'"),
        ("--shutdown-grace=5", "'5' is not a duration such as 90s"),
        ("--shutdown-grace=-5s", "'-5s' is negative"),
        ("--log-level=loud", "debug, info, warning or error, not 'loud'"),
        ("--liveness=http://[x/healthz", "a URL such as http://0.0.0.0:8080/healthz"),
        ("--liveness=http://localhost:8080/alive", "a URL such as http://0.0.0.0:8080/healthz"),
        ("-A -n a", "--namespace or --all-namespaces, not both"),
        ("--webhook-port=70000", "70000 is not in the range"),
        ("--webhook-port=1 --webhook-bind-address=:2", "or --webhook-port, not both"),
        ("--leader-elect -enable-leader-election", "older name --enable-leader-election, not both"),
        ("--peering=default", "kopf's --peering: use --leader-elect"),
    ],
)
def test_a_wrong_flag_is_explained(parse, line, complaint):
    assert complaint in parse(line)
