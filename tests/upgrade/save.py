"""`python -m tests.upgrade.save` saves what this version stores, for later ones to meet."""

import functools
import sys
from datetime import timedelta
from importlib.metadata import version
from unittest import mock

import uvloop

from caulk.formats.yaml import dump_all, load
from caulk.kube import certificates
from tests.upgrade.backup import restored
from tests.upgrade.scenes import CRDS, HERE, PASSWORD, SCENES, staged

RELEASES = sorted(
    (each.name for each in HERE.glob("saved/*")), key=lambda name: [*map(int, name.split("."))]
)

_HEADER = """\
# Made by caulk {version}, through `python -m tests.upgrade.save`. Never edit it.
# Its keys, tokens and passwords were made for it, and open nothing.
"""
_AGES = timedelta(days=365 * 50)


@functools.cache
def _read(file):
    return load(file.read_bytes(), source=file.name)


def saved(release, scene):
    return _read(HERE / "saved" / release / f"{scene.name}.yaml")


def scenes_of(release):
    return [x for x in SCENES if RELEASES.index(x.first_release) <= RELEASES.index(release)]


def marks(objects):
    """The keys of their labels and annotations, their finalizers and their field managers."""
    found = set()
    for metadata in (obj["metadata"] for obj in objects):
        found.update(*(metadata.get(part, ()) for part in ("labels", "annotations", "finalizers")))
        found.update(each["manager"] for each in metadata.get("managedFields", ()))
    return found


async def play(scene, plane):
    async with staged(scene, plane) as played:
        async with played.running():
            await played.begin()
            await played.quiet()
        return {"objects": [*(await played.objects()).values()], "outside": played.outside}


def main():
    folder = HERE / "saved" / version("caulk")
    if folder.exists():
        sys.exit(f"{folder} exists. Delete it first, unless that version has been released.")
    draft = certificates.Authority._draft
    with (
        restored([PASSWORD], CRDS) as plane,
        # Saved certificates must hold whenever the tests are run.
        mock.patch.object(certificates, "_CLOCK_SKEW", _AGES),
        mock.patch.object(certificates.Authority, "_draft", lambda *a: draft(*a[:-1], _AGES)),
    ):
        saved = {scene.name: uvloop.run(play(scene, plane)) for scene in SCENES}
    folder.mkdir(parents=True)
    for name, document in saved.items():
        text = _HEADER.format(version=folder.name) + dump_all([document])
        (folder / f"{name}.yaml").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
