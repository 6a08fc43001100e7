"""Downloads the one build of Helm that a digest names, so that an image holds no other."""

import asyncio
import hashlib
import re
import shutil
import tempfile
from pathlib import Path

import rattler
from rattler.networking import Client
from rattler.package_streaming import download_to_path, extract

from caulk.kube.errors import UsageError
from caulk.sandbox import download
from caulk.sandbox.errors import NotInstalled
from caulk.sandbox.packages import package_of, parse

DIGESTS = {"linux-64": "fe3c66055645592d83f85603ad03392cb1df5fa205786f6b3dd5e8548009a899"}
"""The SHA-256 of the tested release's package by platform, from conda-forge's index."""

_HELM = package_of("helm")


def fetch_helm(file: Path, sha256: str | None) -> None:
    if sha256 and not re.fullmatch(r"[0-9a-fA-F]{64}", sha256):
        raise UsageError(f"a SHA-256 digest is 64 hexadecimal digits, not {sha256!r:.80}")
    digest = (sha256 or DIGESTS.get(str(download.PLATFORM), "")).lower()
    with tempfile.TemporaryDirectory() as scratch:
        try:
            package = asyncio.run(_download(digest, Path(scratch)))
        except NotInstalled:
            raise
        except Exception as error:  # rattler's exceptions have no common base
            raise NotInstalled(
                f"cannot download Helm from {download.CHANNEL}: {error}".strip()
            ) from error
        with package.open("rb") as stream:
            if (found := hashlib.file_digest(stream, "sha256").hexdigest()) != digest:
                raise NotInstalled(f"{package.name} has the SHA-256 {found}, and not {digest}")
        extract(package, Path(scratch, "unpacked"))
        try:
            shutil.copyfile(Path(scratch, "unpacked", "bin", "helm"), file)
            file.chmod(0o755)
        except OSError as error:
            raise UsageError(f"cannot write {file}: {error.strerror}") from None


async def _download(digest: str, folder: Path) -> Path:
    gateway = rattler.Gateway(cache_dir=folder / "index")
    found = await gateway.query(
        [download.CHANNEL], [download.PLATFORM], [_HELM.name], recursive=False
    )
    records = {each.sha256.hex(): each for source in found for each in source if each.sha256}
    if (record := records.get(digest)) is None:
        versions = {sha256: parse(str(each.version)) for sha256, each in records.items()}
        best = _HELM.choose(versions.values())
        offers = (f"\n  {k}  {records[k].file_name}" for k, v in versions.items() if v == best)
        cause = (
            f"{download.CHANNEL} has no Helm with that digest"
            if digest
            else "caulk has no digest of Helm"
        )
        raise NotInstalled(
            f"{cause} for {download.PLATFORM}. Give --sha256, or the build argument HELM_SHA256, "
            f"the digest of a package {_HELM.name} of conda-forge.{''.join(offers)}"
        )
    await download_to_path(Client(), record.url, package := folder / Path(record.file_name).name)
    return package
