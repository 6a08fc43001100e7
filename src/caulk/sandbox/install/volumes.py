"""A pod's volumes, as folders that are kept up to date in the way that the kubelet keeps them."""

import shutil
import tempfile
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import NamedTuple

from caulk.kube.codec import Json
from caulk.sandbox.install.downward import downward_value
from caulk.sandbox.install.filesystem import Mount
from caulk.sandbox.install.references import CONFIG_MAP, SECRET, References, missing_key

SERVICE_ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount"

_ROOT_AUTHORITY = "kube-root-ca.crt"
_LOGIN = {
    "name": "caulk-api-access",
    "projected": {
        "sources": [
            {"serviceAccountToken": {"path": "token"}},
            {"configMap": {"name": _ROOT_AUTHORITY}},
            {
                "downwardAPI": {
                    "items": [
                        {"path": "namespace", "fieldRef": {"fieldPath": "metadata.namespace"}}
                    ]
                }
            },
        ]
    },
}
_FILLED = ("secret", "configMap", "downwardAPI", "projected")
_DATA = "..data"


class _File(NamedTuple):
    content: bytes
    mode: int


class Volumes:
    """The volumes of one pod, which its containers share."""

    def __init__(
        self,
        folder: Path,
        references: References,
        authority: bytes,
        token: Callable[[str], Awaitable[str]],
        note: Callable[[str], None],
    ) -> None:
        self._folder, self._references, self._note = folder, references, note
        self._authority, self._token = authority, token
        self._written: dict[str, dict[str, _File]] = {}

    async def mounts(
        self, pod: Json, container: Json, expand: Callable[[str], str], *, login: bool
    ) -> list[Mount]:
        """Brings the container's volumes up to date, and says where they go."""
        volumes = {each["name"]: each for each in (*pod["spec"].get("volumes", ()), _LOGIN)}
        wanted = {str(Path("/", m["mountPath"])): m for m in container.get("volumeMounts", ())}
        if login:
            wanted.setdefault(SERVICE_ACCOUNT, {"name": _LOGIN["name"]})
        mounts = []
        for target, each in wanted.items():
            volume, folder = volumes[each["name"]], self._folder / each["name"]
            folder.mkdir(parents=True, exist_ok=True)
            kind = next((key for key in volume if key != "name"), "emptyDir")
            if kind in _FILLED:
                self._write(folder, await self._files(pod, container, volume, kind))
            elif kind != "emptyDir":
                self._note(f"The {kind} volume {volume['name']} is an empty folder here.")
            source = folder / (each.get("subPath") or expand(each.get("subPathExpr", "")))
            if not source.exists() and source.resolve().is_relative_to(folder.resolve()):
                source.mkdir(parents=True)
            read_only = kind in _FILLED or each.get("readOnly", False)
            mounts.append(Mount("bind", target, str(source), read_only, within=str(folder)))
        return mounts

    async def _files(self, pod: Json, container: Json, volume: Json, kind: str) -> dict[str, _File]:
        mode, user = volume[kind].get("defaultMode", 0o644), f"the volume {volume['name']}"
        sources = volume[kind].get("sources") or () if kind == "projected" else [volume]
        files = {}
        for source in sources:
            if token := source.get("serviceAccountToken"):
                granted = await self._token(token.get("audience", ""))
                files[token["path"]] = _File(granted.encode(), mode)
            for item in source.get("downwardAPI", {}).get("items", ()):
                value = downward_value(pod, container, item)
                files[item["path"]] = _File(value.encode(), item.get("mode", mode))
            for field, of in (("secret", SECRET), ("configMap", CONFIG_MAP)):
                if (named := source.get(field)) is None:
                    continue
                if (of, named.get("name")) == (CONFIG_MAP, _ROOT_AUTHORITY):
                    data = {"ca.crt": self._authority}  # Without nodes, nothing publishes it.
                else:
                    data = await self._references.data(
                        of, pod["metadata"]["namespace"], named, user
                    )
                for item in named.get("items") or [{"key": key, "path": key} for key in data]:
                    if item["key"] in data:
                        files[item["path"]] = _File(data[item["key"]], item.get("mode", mode))
                    elif not named.get("optional"):
                        raise missing_key(of, named, item["key"], user)
        return files

    def _write(self, folder: Path, files: dict[str, _File]) -> None:
        """Changes all files at once, by turning the link ``..data``. Programs watch for that."""
        if (before := self._written.get(folder.name)) == files:
            return
        version = Path(tempfile.mkdtemp(prefix="..", dir=folder))
        for name, file in files.items():
            (version / name).parent.mkdir(parents=True, exist_ok=True)
            (version / name).write_bytes(file.content)
            (version / name).chmod(file.mode)
        earlier = (folder / _DATA).resolve() if before is not None else None
        (folder / f"{_DATA}_tmp").symlink_to(version.name)
        (folder / f"{_DATA}_tmp").replace(folder / _DATA)
        old, new = ({Path(name).parts[0] for name in each} for each in (before or (), files))
        for name in new - old:
            if not (folder / name).exists():  # Otherwise it is another volume's mount point.
                (folder / name).symlink_to(Path(_DATA, name))
        for name in old - new:
            if (folder / name).is_symlink():
                (folder / name).unlink()
        if earlier:
            shutil.rmtree(earlier)
        self._written[folder.name] = files
