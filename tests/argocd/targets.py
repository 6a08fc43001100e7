"""What Argo CD itself dials: clusters and Git repositories. One loopback server is all of them."""

import asyncio
import subprocess

from aiohttp import web

PAGE = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: page\n"
FOLDERS = ("app", "charts/podinfo", "resources/cm")


def make_repository(folder):
    for each in FOLDERS:
        (folder / each).mkdir(parents=True)
        (folder / each / "page.yaml").write_text(PAGE)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "Begin"]):
        subprocess.run(["git", *command], cwd=folder, check=True, capture_output=True)
    return folder


def targets(repository):
    """Any path is a cluster, and a copy of this repository."""

    async def upload_pack(*flags, given=b""):
        command = ["git", "upload-pack", "--stateless-rpc", *flags, repository]
        git = await asyncio.to_thread(subprocess.run, command, input=given, capture_output=True)
        return git.stdout

    async def answer(request):
        if request.path.endswith("/info/refs"):
            body = b"001e# service=git-upload-pack\n0000" + await upload_pack("--advertise-refs")
            return web.Response(body=body, content_type=_git("advertisement"))
        if request.path.endswith("/git-upload-pack"):
            body = await upload_pack(given=await request.read())
            return web.Response(body=body, content_type=_git("result"))
        if request.path.endswith("/version"):
            return web.json_response({"major": "1", "minor": "34", "gitVersion": "v1.34.0"})
        if request.path.endswith("/apis"):
            return web.json_response({"kind": "APIGroupList", "groups": []})
        if request.path.endswith("/api"):
            return web.json_response({"kind": "APIVersions", "versions": []})
        return web.Response(status=404)

    return answer


def _git(part):
    return f"application/x-git-upload-pack-{part}"
