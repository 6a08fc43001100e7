"""Installs with the real py-rattler, from a channel in a folder."""

import functools
import hashlib
import io
import json
import subprocess
import sys
import tarfile
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from caulk.kube.errors import UsageError
from caulk.sandbox import download, programs
from caulk.sandbox.errors import NotInstalled
from caulk.sandbox.loopback import HOST, free_port
from caulk.sandbox.pinned_helm import fetch_helm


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


def stock(folder: Path, releases: dict[str, list[str]]) -> None:
    """Makes these all that the channel has."""
    binaries = {
        "etcd": ["etcd"],
        "kubernetes-server": [
            "kube-apiserver",
            "kube-controller-manager",
            "kube-scheduler",
            "kubeadm",
        ],
        "kubernetes-client": ["kubectl"],
        "kubernetes-helm": ["helm"],
    }
    packages: dict[str, object] = {}
    for name, versions in releases.items():
        for version in versions:
            packages |= publish(folder, name, version, *binaries[name])
    (folder / "repodata.json").write_text(json.dumps({"packages": packages}))


@pytest.fixture(autouse=True)
def channel(tmp_path, monkeypatch) -> Path:
    """Also makes this a machine with none of the programs."""
    folder = tmp_path / "channel" / str(download.PLATFORM)
    folder.mkdir(parents=True)
    releases = {
        "kubernetes-server": ["1.29.4", "1.34.3", "1.34.4", "1.35.0"],
        "kubernetes-client": ["1.34.3"],
        "etcd": ["3.4.16", "3.7.4", "3.8.0"],
        "kubernetes-helm": ["3.19.0", "3.19.1", "4.2.0", "4.3.0"],
    }
    stock(folder, releases)
    monkeypatch.setattr(download, "CHANNEL", folder.parent.as_uri())
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path / "path"))
    monkeypatch.setenv("KUBEBUILDER_ASSETS", str(tmp_path / "assets"))
    return folder


def provide(path: Path, says: str = "etcd Version: 3.4.30") -> Path:
    """A program that only tells its version."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\necho '{says}'\n")
    path.chmod(0o700)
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


def test_the_tested_releases_are_installed_though_there_are_newer_ones():
    paths = [*programs.find_all("etcd", "kube-apiserver", "helm").values()]
    paths += [programs.find_series("helm", "4"), programs.find_series("kube-apiserver", "1.29")]
    paths += [programs.find("kube-apiserver"), programs.find("helm")]
    versions = [path.read_text().split()[1] for path in paths]
    assert versions == ["3.4.16", "1.34.3", "3.19.0", "4.2.0", "1.29.4", "1.34.3", "3.19.0"]


def test_a_platform_without_the_tested_releases_gets_the_nearest_and_is_told(channel, capsys):
    """conda-forge has much this for Arm Linux."""
    servers = ["1.24.3", "1.25.3", "1.37.0", "1.37.3", "1.38.0"]
    stock(channel, {"etcd": ["3.6.9", "3.7.2", "3.7.3", "3.8.0"], "kubernetes-server": servers})
    paths = programs.find_all("etcd", "kube-apiserver")
    assert [path.read_text() for path in paths.values()] == ["etcd 3.7.3", "kube-apiserver 1.37.3"]
    [warning] = [line for line in capsys.readouterr().err.splitlines() if "tested" in line]
    assert f"no kubernetes-server 1.34.3 for {download.PLATFORM}. This is 1.37.3" in warning

    assert programs.find_all("etcd", "kube-apiserver") == paths
    assert capsys.readouterr().err == ""


def test_a_platform_with_nothing_usable_is_told_what_to_do(channel):
    stock(channel, {"kubernetes-server": ["1.23.6"], "kubernetes-helm": ["4.2.0"]})
    for program in ("kube-apiserver", "helm"):
        with pytest.raises(NotInstalled, match=f"{download.PLATFORM}.*put {program}.*_ASSETS"):
            programs.find(program)


def test_what_an_earlier_caulk_installed_may_be_any_release_and_is_not_used():
    provide(programs.cache_folder() / "etcd-3/etcd")
    assert programs.find("etcd").read_text() == "etcd 3.4.16"


@pytest.mark.parametrize("says", ["etcd Version: 3.5.21", "etcd Version: 3.3.25", "nothing"])
def test_an_untested_release_on_the_path_is_passed_over(tmp_path, capsys, says):
    on_path = provide(tmp_path / "path/etcd", says)
    assert programs.find("etcd").read_text() == "etcd 3.4.16"
    assert f"set KUBEBUILDER_ASSETS={on_path.parent}" in capsys.readouterr().err


def test_an_untested_release_on_the_path_serves_if_nothing_can_be_installed(
    tmp_path, channel, capsys
):
    stock(channel, {})
    on_path = provide(tmp_path / "path/etcd", "etcd Version: 3.5.21")
    assert programs.find("etcd") == on_path
    assert f"Using {on_path}, a release that caulk has not been tested" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("program", "says", "complaint"),
    [
        ("kube-apiserver", "Kubernetes v1.28.15", r"version 1\.28\.15, .* needs 1\.29 or later"),
        ("etcd", "etcd Version: 3.3.25", r"version 3\.3\.25, .* needs 3\.4 or later"),
    ],
)
def test_a_release_too_old_to_work_is_named(tmp_path, program, says, complaint):
    provide(tmp_path / "assets" / program, says)
    with pytest.raises(NotInstalled, match=complaint):
        programs.find(program)


@pytest.mark.parametrize("says", ["Kubernetes v1.29.0", "Kubernetes v0.0.0-master+$Format:%H$"])
def test_any_other_release_in_the_assets_is_used(tmp_path, says):
    asset = provide(tmp_path / "assets/kube-apiserver", says)
    assert programs.find("kube-apiserver") == asset


async def test_only_what_is_missing_is_installed_and_only_once(tmp_path, capsys):
    provide(tmp_path / "path/etcd")
    paths = programs.find_all("etcd", "kube-apiserver")
    assert paths["kube-apiserver"].is_relative_to(tmp_path / "cache")
    assert paths["kube-apiserver"].read_text() == "kube-apiserver 1.34.3"
    assert cached() == ["kube-apiserver", "kube-controller-manager", "kube-scheduler"]
    printed = capsys.readouterr()
    assert "Installing kubernetes-server" in printed.err
    assert printed.out == ""

    programs.find("kube-controller-manager")
    assert capsys.readouterr().err == ""


def test_an_interrupted_install_is_finished():
    programs.find("kube-controller-manager").unlink()
    provide(programs.cache_folder() / "staging/prefix/bin/kube-controller-manager")
    assert programs.find("kube-controller-manager").read_text() == "kube-controller-manager 1.34.3"
    assert cached() == ["kube-apiserver", "kube-controller-manager", "kube-scheduler"]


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
    assert not {"cryptography", "psutil", "rattler", "rich"} & set(imported)


@pytest.fixture
def served(channel, monkeypatch):
    """rattler downloads a single package only over HTTP."""
    files = functools.partial(SimpleHTTPRequestHandler, directory=channel.parent)
    with ThreadingHTTPServer((HOST, 0), files) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setattr(download, "CHANNEL", f"http://{HOST}:{server.server_port}")
        yield
        server.shutdown()


def digest_of(package: Path) -> str:
    return hashlib.sha256(package.read_bytes()).hexdigest()


@pytest.mark.usefixtures("served")
def test_helm_for_an_image_is_the_build_that_its_digest_names(channel, tmp_path):
    fetch_helm(tmp_path / "helm", digest_of(channel / "kubernetes-helm-4.2.0-0.tar.bz2"))
    assert (tmp_path / "helm").read_text() == "helm 4.2.0"
    assert (tmp_path / "helm").stat().st_mode & 0o777 == 0o755


def test_helm_for_an_image_is_refused_if_the_channel_has_another_build(channel, tmp_path):
    with pytest.raises(NotInstalled, match="--sha256") as refusal:
        fetch_helm(tmp_path / "helm", None)
    assert digest_of(channel / "kubernetes-helm-3.19.0-0.tar.bz2") in str(refusal.value)
    assert not (tmp_path / "helm").exists()


@pytest.mark.usefixtures("served")
def test_helm_for_an_image_is_refused_if_its_bytes_are_not_those_of_the_index(channel, tmp_path):
    digest = digest_of(channel / "kubernetes-helm-3.19.0-0.tar.bz2")
    publish(channel, "kubernetes-helm", "3.19.0", "helm", "more")
    with pytest.raises(NotInstalled, match=f"and not {digest}"):
        fetch_helm(tmp_path / "helm", digest)
    assert not (tmp_path / "helm").exists()
