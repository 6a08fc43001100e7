"""Calling a user's function about one object, under the same guards as a pass."""

import inspect
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from caulk.kube.client import before_opening
from caulk.kube.kinds import SECRET, Kind
from caulk.kube.wire import Document
from caulk.runtime.guards.clients import refuse_client
from caulk.runtime.guards.guards import Guards
from caulk.runtime.spec.webhooks import Webhook, name_of
from caulk.runtime.state.handle import PassHandle, current_pass

log = logging.getLogger("caulk.webhooks")

LONGEST_MESSAGE = 4096


class WebhookCall:
    """One call of a webhook's function.

    Inside `installed`, logs name the object and hide a Secret's values.
    """

    def __init__(self, guards: Guards, webhook: Webhook, kind: Kind, *versions: Document) -> None:
        self.name = name_of(webhook.function)
        self.handle = PassHandle(webhook.path.lstrip("/"), kind.kind, versions[0].meta.key)
        if kind == SECRET:
            self.handle.secrets.bodies += [each.body for each in versions]
        self._guards = guards
        self._function = webhook.function

    @contextmanager
    def installed(self) -> Iterator[None]:
        about, opening = current_pass.set(self.handle), before_opening.set(self._refuse_client)
        try:
            yield
        finally:
            before_opening.reset(opening)
            current_pass.reset(about)
            self.handle.end()

    async def __call__(self, *arguments: object) -> Any:
        with self._guards.around(f"webhook {self.name}", self._function):
            result = self._function(*arguments)
            return await result if inspect.isawaitable(result) else result

    def shown(self, text: str) -> str:
        """Returns the text without secrets, and cut to a length that is fit to send back."""
        return self.handle.secrets.hide(text)[:LONGEST_MESSAGE].encode(errors="replace").decode()

    def failed(self, error: Exception) -> str:
        """Logs a bug. The reply that it returns only points to the log, as anybody may call."""
        message = f"webhook {self.name} failed with {type(error).__name__} on {self.handle}"
        log.error("%s", message, extra={"traceback": self.handle.secrets.traceback(error)})
        return f"{message}; the operator's log says more"

    def _refuse_client(self) -> None:
        name, findings = f"webhook {self.name}", self._guards.findings
        refuse_client(findings, self.handle, name, self._function, "use app.client")
