"""Installs with the real py-rattler, from a channel in a folder."""

import hashlib
import io
import json
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from caulk.kube.errors import UsageError
from caulk.sandbox import download, programs
from caulk.sandbox.errors import NotInstalled
from caulk.sandbox.loopback import HOST, free_port


def publish(folder: Path, name: str, version: str, *binaries: str) -> dict[str, object]:
    index = {"name": name, "version": version, "build": "0", "build_number": 0, "depends": []}
    files = {f"bin/{binary}": f"{binary} {version}" for binary in binaries}
    files |= {"info/files": "\n".join(files), "info/index.json": json.dumps(index)}
    path = folder / f"{name}-{version}-0.tar.bz2"
    with tarfile.open(path, "w:bz2") as archive:
        for member, text in files.items():
            info = tarfile.TarInfo(member)
            info.size, info.mode = len(text), 0o755
            archive.addfile(info, io.BytesIO(text.encode()))
    return {path.name: index | {"sha256": hashlib.sha256(path.read_bytes()).hexdigest()}}


@pytest.fixture(autouse=True)
def channel(tmp_path, monkeypatch) -> Path:
    """Also makes this a machine with none of the programs."""
    folder = tmp_path / "channel" / "noarch"
    folder.mkdir(parents=True)
    server = "kube-apiserver", "kube-controller-manager", "kubeadm"
    packages = (
        publish(folder, "kubernetes-server", "1.34.3", *server)
        | publish(folder, "kubernetes-server", "1.35.0", *server)
        | publish(folder, "kubernetes-client", "1.34.3", "kubectl")
        | publish(folder, "etcd", "3.4.16", "etcd")
    )
    (folder / "repodata.json").write_text(json.dumps({"packages": packages}))
    monkeypatch.setattr(download, "CHANNEL", folder.parent.as_uri())
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path / "path"))
    monkeypatch.setenv("KUBEBUILDER_ASSETS", str(tmp_path / "assets"))
    return folder


def provide(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(mode=0o700)
    return path


def cached() -> list[str]:
    files = programs.cache_folder().rglob("*")
    return sorted(path.name for path in files if path.is_file() and path.name != "lock")


def test_assets_come_before_the_path(tmp_path):
    on_path = provide(tmp_path / "path/etcd")
    assert programs.find("etcd") == on_path
    asset = provide(tmp_path / "assets/etcd")
    assert programs.find("etcd") == asset
    assert not (tmp_path / "cache").exists()


async def test_only_what_is_missing_is_installed_and_only_once(tmp_path, capsys):
    provide(tmp_path / "path/etcd")
    paths = programs.find_all("etcd", "kube-apiserver")
    assert paths["kube-apiserver"].is_relative_to(tmp_path / "cache")
    assert paths["kube-apiserver"].read_text() == "kube-apiserver 1.34.3"
    assert cached() == ["kube-apiserver", "kube-controller-manager"]
    printed = capsys.readouterr()
    assert "Installing kubernetes-server" in printed.err
    assert printed.out == ""

    programs.find("kube-controller-manager")
    assert capsys.readouterr().err == ""


def test_an_interrupted_install_is_finished():
    programs.find("kube-controller-manager").unlink()
    provide(programs.cache_folder() / "staging/prefix/bin/kube-controller-manager")
    assert programs.find("kube-controller-manager").read_text() == "kube-controller-manager 1.34.3"
    assert cached() == ["kube-apiserver", "kube-controller-manager"]


def test_of_two_processes_one_installs():
    script = f"""
import sys
from caulk.sandbox import download, programs
download.CHANNEL = {download.CHANNEL!r}
print(flush=True)
sys.stdin.read()
print(programs.find("kubectl").read_text())
"""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with (
        subprocess.Popen([sys.executable, "-c", script], **pipes, text=True) as one,
        subprocess.Popen([sys.executable, "-c", script], **pipes, text=True) as other,
    ):
        for process in (one, other):
            process.stdout.readline()
        for process in (one, other):
            process.stdin.close()
        assert [process.stdout.read() for process in (one, other)] == ["kubectl 1.34.3\n"] * 2
        assert (one.stderr.read() + other.stderr.read()).count("Installing") == 1
    assert one.returncode == other.returncode == 0


def test_a_damaged_download_installs_nothing(channel):
    publish(channel, "etcd", "3.4.16", "etcd", "stowaway")
    with pytest.raises(NotInstalled, match="cannot install etcd"):
        programs.find("etcd")
    assert cached() == []


def test_no_network_says_what_else_to_do(monkeypatch):
    monkeypatch.setattr(download, "CHANNEL", f"http://{HOST}:{free_port()}/channel")
    with pytest.raises(NotInstalled, match=r"(?s)cannot install etcd.*KUBEBUILDER_ASSETS"):
        programs.find("etcd")


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.delitem(sys.modules, "caulk.sandbox.download")
    monkeypatch.setitem(sys.modules, "rattler", None)
    with pytest.raises(NotInstalled, match=r"rattler.*caulk\[sandbox\]"):
        programs.find("etcd")


def test_an_unusable_cache_is_named(tmp_path):
    (tmp_path / "cache").touch()
    with pytest.raises(NotInstalled, match="XDG_CACHE_HOME"):
        programs.find("etcd")


def test_an_unknown_program_is_refused():
    with pytest.raises(UsageError, match="no program called 'kubelet'"):
        programs.find("kubelet")


def test_nothing_heavy_is_imported_until_it_is_needed():
    script = "import sys, caulk.sandbox.control_plane; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "caulk.sandbox.programs" in imported
    assert not {"cryptography", "rattler", "rich"} & set(imported)
