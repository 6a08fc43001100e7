"""One command, with the environment, files and login of the container that it stands for."""

import functools
import json
import os
import site
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from caulk.kube.codec import Json
from caulk.sandbox import kubeconfigs, operator_process
from caulk.sandbox.install import launcher, probes, variables
from caulk.sandbox.install.filesystem import Image, Mount
from caulk.sandbox.install.pods import Pod
from caulk.sandbox.install.program import Program, find_container
from caulk.sandbox.install.references import References
from caulk.sandbox.kubeconfigs import PLACEHOLDER
from caulk.sandbox.operator_process import OperatorProcess

_USER = 65532
_HOME = "/home/nonroot"
_KUBECONFIG_PATH = "/run/caulk/kubeconfig"
_LISTS = {"PATH": os.pathsep, "PYTHONPATH": os.pathsep, "GODEBUG": ","}
"""Variables whose values from this machine and from the container are joined."""


class Container:
    """Its `process` can be killed and started again, and then gets a fresh root folder."""

    def __init__(
        self, program: Program, pod: Pod | None, folder: Path, shared: Sequence[Mount]
    ) -> None:
        self.program, self.pod = program, pod
        self.spec: Json = find_container(pod.object, program.container) if pod else {}
        self.command = list(program.command)
        """The whole command line, once `prepare` has added the container's arguments."""
        self._folder, self._shared = folder, shared
        self._image = Image(program.command, program.paths)
        (folder / "root").mkdir(parents=True)
        self._launch = folder / "launch.json"
        start = [sys.executable, "-I", "-S", launcher.__file__, str(self._launch)]
        self.process = OperatorProcess(start, {})

    @property
    def runs_to_completion(self) -> bool:
        """Whether it stands for an init container that is no sidecar."""
        initial = self.pod.object["spec"].get("initContainers", ()) if self.pod else ()
        named = any(each["name"] == self.spec["name"] for each in initial)
        return named and self.spec.get("restartPolicy") != "Always"

    @property
    def ports(self) -> set[int]:
        """The ports that it says it listens on."""
        declared = {each["containerPort"] for each in self.spec.get("ports", ())}
        return declared | probes.ports_of(self.spec) | {*filter(None, [self.program.port])}

    async def prepare(
        self, references: References, services: Mapping[str, str], server: str, authority: bytes
    ) -> None:
        """Updates the volumes, and writes down how the process is to be started next."""
        own: dict[str, str] = {}
        mounts = list(self._shared)
        command = [str(self._image.executable), *self.program.command[1:]]
        hostname, security = self._image.executable.name, self.spec.get("securityContext", {})
        if pod := self.pod:
            await pod.refresh()
            own = await variables.environment_of(pod.object, self.spec, references, services)
            expand = functools.partial(variables.expand, environment=own)
            login = await pod.wants_login()
            mounts += await pod.volumes.mounts(pod.object, self.spec, expand, login=login)
            if any(PLACEHOLDER in word for word in command):
                content = kubeconfigs.kubeconfig(
                    server, authority, await pod.token(), pod.namespace
                )
                mounts.append(self._file(_KUBECONFIG_PATH, content))
                command = [word.replace(PLACEHOLDER, _KUBECONFIG_PATH) for word in command]
            command += variables.arguments_of(self.spec, own)
            hostname = pod.object["spec"].get("hostname") or pod.object["metadata"]["name"]
            security = pod.object["spec"].get("securityContext", {}) | security
        hostname, user = hostname[:63].rstrip("-."), security.get("runAsUser") or _USER
        mounts = [*self._system_files(user), *mounts]
        # A volume takes the place of one of our own files.
        mounts = list({each.target: each for each in mounts}.values())
        self.command = [self.program.command[0], *command[1:]]
        launch = {
            "command": command,
            "environment": self._environment(own, hostname),
            "inherited": [operator_process.MARK],
            "hostname": hostname,
            "user": user,
            "root": str(self._folder / "root"),
            "mounts": [each._asdict() for each in self._image.mounts(mounts)],
            "read_only_root": security.get("readOnlyRootFilesystem", False),
            "folder": self._working_folder(mounts),
        }
        (draft := self._launch.with_suffix(".new")).write_text(json.dumps(launch))
        draft.replace(self._launch)

    def _environment(self, own: Mapping[str, str], hostname: str) -> dict[str, str]:
        image = {
            "PATH": os.pathsep.join(map(str, self._image.search_path)),
            "HOME": _HOME,
            "HOSTNAME": hostname,
            "PYTHONUNBUFFERED": "1",
            "PYTHONUSERBASE": site.getuserbase(),
            **{name: os.environ[name] for name in ("PYTHONPATH",) if name in os.environ},
        }
        layers = (image, own, self.program.env)
        found = {name: value for layer in layers for name, value in layer.items()}
        for name, separator in _LISTS.items():
            if values := [each[name] for each in (self.program.env, image, own) if each.get(name)]:
                found[name] = separator.join(dict.fromkeys(separator.join(values).split(separator)))
        return found

    def _working_folder(self, mounts: Sequence[Mount]) -> str:
        """A `workingDir` counts only if it is in a volume, since the image is not here."""
        wanted = self.spec.get("workingDir")
        in_volume = wanted and any(
            Path(wanted).is_relative_to(m.target) for m in mounts if m.within
        )
        return str(wanted if in_volume else Path.cwd())

    def _system_files(self, user: int) -> list[Mount]:
        files = {
            "/etc/passwd": f"nonroot:x:{user}:{user}::{_HOME}:/bin/sh\n",
            "/etc/group": f"nonroot:x:{user}:\n",
            "/etc/nsswitch.conf": "passwd: files\ngroup: files\nhosts: files\n",
            "/etc/resolv.conf": "",
        }
        return [Mount("folder", _HOME), *(self._file(k, v.encode()) for k, v in files.items())]

    def _file(self, target: str, content: bytes) -> Mount:
        source = self._folder / Path(target).name
        with suppress(FileExistsError), source.open("xb") as file:
            file.write(content)
        return Mount("bind", target, str(source), read_only=True)
