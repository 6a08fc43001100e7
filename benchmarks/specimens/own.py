"""How to soak caulk's own operators."""

import shlex
import subprocess
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from benchmarks.harness.soaking import CAULK
from caulk import Kind
from caulk.formats.manifests import read_manifests
from caulk.formats.yaml import dump_all
from caulk.sandbox import programs
from tests.argocd import support as argocd
from tests.argocd.front import Front, serving, standing_in
from tests.argocd.stand_in import TOKEN, StandIn
from tests.examples import postgresql
from tests.managed.mail import MailService

EXAMPLES = Path(__file__).parents[2] / "examples"
SERVING = [
    "--health-probe-bind-address=0",
    "--metrics-bind-address=127.0.0.1:0",
    "--metrics-secure=false",
]

REMOTE = {
    "apiVersion": "v1",
    "kind": "Secret",
    "metadata": {"name": "prod", "labels": {"example.com/cluster": "true", "tier": "prod"}},
    "stringData": {"kubeconfig": "{kubeconfig}"},
}

Json = dict[str, Any]


@asynccontextmanager
async def operators(folder: Path, backend: str) -> AsyncIterator[dict[str, list[str]]]:
    """The arguments of `caulk soak` for each, while the outside services that they need run."""

    def arguments(name: str, objects: list[Json], command: list[str], scenario: Json) -> list[str]:
        """The last object is the sample."""
        files = {"apply": objects[:-1], "sample": objects[-1:], "scenario": [scenario]}
        for flag, documents in files.items():
            (folder / f"{name}-{flag}.yaml").write_text(dump_all(documents))
        return [*(f"--{flag}={folder}/{name}-{flag}.yaml" for flag in files), "--", *command]

    def example(name: str, objects: Sequence[Json] = (), **scenario: Any) -> list[str]:
        program = str(EXAMPLES / f"{name}.py")
        objects = objects or _objects(EXAMPLES / f"{name}.yaml")
        if name == "buckets":
            objects[0]["stringData"]["url"] = backend
        crds = _printed(folder, "manifests", program, "--only=crds") if name != "mirror" else []
        command = ["env", path, *CAULK, "run", program, *SERVING, "--webhook-bind-address=0"]
        return arguments(name, [*crds, *objects], command, scenario)

    def clusters(soaked: str, beside: str) -> list[str]:
        """The two operators need each other, so a shell starts the other one first."""
        objects = _printed(folder, "clusters", "manifests", "--only=crds")
        objects += _objects(EXAMPLES / "clusters.yaml")
        for each in objects:
            if each["kind"] == "DevMachineTemplate":
                each["spec"]["template"]["spec"]["backend"]["inMemory"] = {}  # starts at once
        other = shlex.join([*CAULK, "clusters", beside, "--health-probe-bind-address=0"])
        shell = ["sh", "-c", f'env -u PYTHONPATH {other} & exec "$@"', "sh"]
        command = ["env", path, *shell, *CAULK, "clusters", soaked, *SERVING]
        return arguments(f"clusters-{soaked}", objects, command, {"objects": 1})

    def postgres(port: int) -> list[str]:
        """One real PostgreSQL stands for every Server's primary."""
        package, crds = EXAMPLES / "postgres", folder / "postgres-crds.yaml"
        crds.write_text(dump_all(_printed(folder, "manifests", str(package), "--only=crds")))
        files = [f"--{flag}={package}/{flag}.yaml" for flag in ("sample", "scenario")]
        command = [*CAULK, "run", str(package), *SERVING, "--host=127.0.0.1", f"--port={port}"]
        return [f"--apply={crds}", *files, "--", *command]

    helm = EXAMPLES / "helm"
    path = f"PATH={programs.find('helm').parent}:/usr/bin:/bin"
    found = {
        "caulk clusters run": clusters("run", "provider"),
        "caulk clusters provider": clusters("provider", "run"),
        "website": example("website", nodes=1),
        "caulk helm": arguments(
            "helm",
            _objects(helm / "config"),
            ["env", "-C", str(helm), path, *CAULK, "helm", "run", *SERVING],
            {},
        ),
        "addon": example("addon", cluster=[REMOTE], edits=[{"patch": {"spec": {"image": "b"}}}]),
        "buckets": example("buckets"),
        "mirror": example("mirror", edits=[{"patch": {"data": {"colour": "plum"}}}]),
        "schedule": example("schedule", _objects(EXAMPLES / "schedule.yaml")[-1:]),
        "welcome": example("welcome"),
    }
    front, mail = Front(standing_in(StandIn(recent=True))), MailService()
    async with serving(front.handle) as address, serving(mail.handle) as mail_address:
        found["mailboxes"] = example("mailboxes", _mailbox(mail_address, mail.token))
        objects = _printed(folder, "argocd", "manifests", "--only=crds") + _argocd(address)
        command = [*CAULK, "argocd", "run", "--poll=2s", *SERVING]
        found["caulk argocd"] = arguments("argocd", objects, command, {})
        with postgresql.running(superuser="trust") as server:
            yield found | {"postgres": postgres(server.port)}


def _argocd(address: str) -> list[Json]:
    token = {"namespace": "default", "name": "argocd", "key": "token"}
    login = {"source": "Secret", "secretRef": token}
    spec = {"serverAddr": address, "plainText": True, "credentials": login}
    project = argocd.ANYWHERE | {"description": "A project to soak"}
    return [
        Kind("v1", "Secret")("argocd", stringData={"token": TOKEN}),
        argocd.ProviderConfig("default", spec=spec),
        argocd.Project("shop", spec={"forProvider": project}),
    ]


def _mailbox(address: str, token: str) -> list[Json]:
    secret, api = {"namespace": "default", "name": "mail"}, "mail.example.com/v1"
    login = {"source": "Secret", "secretRef": secret | {"key": "token"}}
    spec = {"url": f"http://{address}", "credentials": login}
    box = {"address": "ann@example.com", "passwordRef": secret | {"key": "password"}, "quota": 50}
    return [
        Kind("v1", "Secret")("mail", stringData={"token": token, "password": "hunter22"}),
        Kind(api, "ProviderConfig")("default", spec=spec),
        Kind(api, "Mailbox")("ann", spec={"forProvider": box}),
    ]


def _objects(path: Path) -> list[Json]:
    return [manifest.object for manifest in read_manifests(path)]


def _printed(folder: Path, *command: str) -> list[Json]:
    with (folder / "printed.yaml").open("w") as file:
        subprocess.run([*CAULK, *command], stdout=file, check=True)
    return _objects(folder / "printed.yaml")
