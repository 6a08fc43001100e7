"""A command to run in the sandbox, and the container of the installation that it stands for."""

import os
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from caulk.formats.manifests import Manifest
from caulk.kube.codec import Json
from caulk.kube.errors import UsageError
from caulk.sandbox.install.filesystem import PlacedPath, source_of

_DEFAULT_CONTAINER = "kubectl.kubernetes.io/default-container"


@dataclass(frozen=True)
class Program:
    command: Sequence[str]
    deployment: str = field(default="", kw_only=True)
    """The Deployment whose image the command replaces. An operator's is by default the only one."""
    container: str = field(default="", kw_only=True)
    env: Mapping[str, str] = field(default_factory=dict, kw_only=True)
    """Variables beyond the container's own."""
    paths: Sequence[str | Path | PlacedPath] = field(default=(), kw_only=True)
    """Further files and folders of this machine that it may read."""
    port: int | None = field(default=None, kw_only=True)
    """It is ready only once it listens here."""
    hosts: Sequence[str] = field(default=(), kw_only=True)
    """Host names by which the other programs reach it."""

    def __post_init__(self) -> None:
        if not self.command or "\0" in self.command[0] or not shutil.which(self.command[0]):
            name = self.command[0] if self.command else "an empty command"
            raise UsageError(f"cannot run {name}: there is no such program")
        texts = [*self.command, *self.env, *self.env.values()]
        if any("\0" in each for each in texts) or any(not n or "=" in n for n in self.env):
            raise UsageError(
                f"cannot run {self.command[0]}: an argument or a variable holds a zero byte, "
                "or a variable's name is empty or holds ="
            )
        for path in map(source_of, self.paths):
            if "\0" in str(path) or not os.access(os.path.expanduser(path), os.R_OK):  # noqa: PTH111 (it does not raise)
                raise UsageError(f"`paths` names {path}, which does not exist or cannot be read")


def find_deployment(manifests: Sequence[Manifest], name: str = "") -> Manifest:
    """The Deployment called `name` or ``namespace/name``, or else the only one."""
    every = {
        f"{namespace_of(each.object)}/{each.object['metadata']['name']}": each
        for each in manifests
        if (each.object["apiVersion"], each.object["kind"]) == ("apps/v1", "Deployment")
    }
    if not every:
        kinds = ", ".join(dict.fromkeys(each.object["kind"] for each in manifests))
        raise UsageError(
            f"the installation has no Deployment, only {kinds}: "
            "give the files that deploy the operator, or use --apply"
        )
    found = [key for key in every if name in ("", key, key.partition("/")[2])]
    if len(found) == 1:
        return every[found[0]]
    names = [key.partition("/")[2] for key in every]
    choices = ", ".join(names if len(set(names)) == len(names) else every)
    if found:
        raise UsageError(
            f"the installation has several Deployments: choose with --deployment among {choices}"
        )
    raise UsageError(f"the installation has no Deployment {name}, only {choices}")


def find_container(pod: Json, name: str = "") -> Json:
    """The container of this name, or else the one that is most likely to be the operator."""
    main = {each["name"]: each for each in pod["spec"]["containers"]}
    every: dict[str, Json] = main | {c["name"]: c for c in pod["spec"].get("initContainers", ())}
    if name and name not in every:
        raise UsageError(f"the Deployment has no container {name}, only {', '.join(every)}")
    default = pod["metadata"].get("annotations", {}).get(_DEFAULT_CONTAINER)
    own = [each for each in main if not each.endswith("rbac-proxy")]
    likely = (default, "manager", "operator", *own, *main)
    return every[name or next(each for each in likely if each in main)]


def namespace_of(obj: Json) -> str:
    return obj["metadata"].get("namespace") or "default"
