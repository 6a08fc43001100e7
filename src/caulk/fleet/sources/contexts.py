"""Clusters from the contexts of a kubeconfig file."""

import asyncio
import logging
import os
from pathlib import Path

from caulk.fleet.cluster import Cluster
from caulk.fleet.kubeconfigs import INVALID, Login, Unavailable
from caulk.fleet.sources.source import Roster, Source
from caulk.kube.errors import ConfigError
from caulk.kube.login.files import read_file
from caulk.kube.login.kubeconfig_document import Kubeconfig
from caulk.runtime.library import unwrap

log = logging.getLogger("caulk.fleet")

INTERVAL = 1.0


class Contexts(Source):
    """Each context of a file is a cluster, without a namespace. Changes are followed.

    The file is trusted as the operator's own is: it may name other files and run programs.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = Path(path).expanduser().absolute()

    async def follow(self, roster: Roster) -> None:
        known: dict[str, Login] = {}
        last = last_error = None
        while True:
            try:
                if (content := read_file(self._path, "kubeconfig")) != last:
                    last, logins = content, await asyncio.to_thread(self._parse, content)
                    for name in known.keys() - logins.keys():
                        roster.remove(name)
                    for name, login in logins.items():
                        unwrap(roster).put(Cluster(name), login)
                    known, last_error = logins, None
                    roster.complete()
            except ConfigError as error:
                if not known:
                    raise
                if last_error != (last_error := str(error)):
                    log.warning("Keeping the clusters as they were: %s", error)
            await asyncio.sleep(INTERVAL)

    def _parse(self, content: bytes) -> dict[str, Login]:
        document = Kubeconfig.parse(content, source=str(self._path), folder=self._path.parent)
        logins: dict[str, Login] = {}
        for name in (name for name in document.contexts if name and name.isprintable()):
            try:
                logins[name] = document.config(name)
            except ConfigError as error:
                logins[name] = Unavailable.of(INVALID, error)
        # A file that is read while it is half written may have no contexts.
        if not logins:
            raise ConfigError(f"{self._path} has no contexts")
        return logins
