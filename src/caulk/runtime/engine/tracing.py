"""Explains one controller's passes. It exists only at debug level, or with a debug server."""

import time
from collections import deque
from functools import partial

from caulk.kube.kinds import Kind
from caulk.kube.timestamps import timestamp
from caulk.kube.wire import Document, Key
from caulk.runtime.engine.passes import Pass
from caulk.runtime.spec.outcomes import Outcome
from caulk.runtime.state.handle import PassHandle
from caulk.runtime.state.logs import PassLog
from caulk.runtime.state.pass_records import MOST_LISTED, PassRecord, describe_write
from caulk.runtime.state.queue import Queue
from caulk.runtime.verbs.pass_scope import PassScope


class PassTracing:
    def __init__(self, queue: Queue[Key], records: deque[PassRecord] | None) -> None:
        self._causes: dict[Key, list[str]] = {}
        self._records = records
        queue.causes = self._causes

    async def run(self, work: Pass, scope: PassScope) -> Outcome:
        handle = scope.handle
        causes = self._causes.pop(handle.key, None) or [_timer(scope)]
        record = PassRecord(handle.controller, str(handle), timestamp(), causes)
        if self._records is not None:
            self._records.append(record)
        handle.on_write = partial(_wrote, handle, record)
        PassLog(handle).debug("Pass begins: %s", "; ".join(causes))
        outcome = await work.run()
        record.result = outcome.result.name.lower()
        record.seconds = round(time.monotonic() - scope.began, 4)
        return outcome


def _timer(scope: PassScope) -> str:
    """The cause of a pass that no change has woken."""
    state = scope.state
    if state.failures:
        return "a retry after an error"
    if state.waits:
        return "a retry after Wait"
    return "a timer, from every= or ctx.again"


def _wrote(
    handle: PassHandle,
    record: PassRecord,
    kind: Kind,
    key: Key,
    cluster: str,
    before: Document | None,
    after: Document | None,
) -> None:
    text = handle.secrets.hide(describe_write(kind, key, cluster, before, after))
    PassLog(handle).debug("%s", text)
    if len(record.writes) < MOST_LISTED:
        record.writes.append(text)
    else:
        record.more_writes += 1
