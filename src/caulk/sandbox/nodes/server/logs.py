"""A container's log, as the rules give it. Every line is dated at the container's start."""

from datetime import UTC, datetime, timedelta

from caulk.kube.codec import Json
from caulk.sandbox.nodes.pods import Pods
from caulk.sandbox.nodes.server.containers import is_running, status_of
from caulk.sandbox.nodes.server.exchange import HttpExchange, Refusal
from caulk.sandbox.nodes.server.streams import while_connected


async def serve_logs(exchange: HttpExchange, pods: Pods, pod: Json, container: str) -> None:
    query, previous = exchange.url.query, exchange.flag("previous")
    started = _start_of_run(pod, container, previous=previous)
    text = pods.behaviour(pod, container).logs
    lines = _lines(text) if started >= _since(exchange) else []
    if "tailLines" in query:
        lines = lines[max(len(lines) - int(query["tailLines"]), 0) :]
    log = _Log(exchange)
    exchange.begin(200)
    await log.write(lines, started)
    if exchange.flag("follow") and not previous:
        async with while_connected(exchange.reader.read(), linger=False):
            await _follow(log, pods, pod, container, text)
    exchange.end()


class _Log:
    """Writes lines in the form that the request asks for."""

    def __init__(self, exchange: HttpExchange) -> None:
        self._exchange = exchange
        limit = exchange.url.query.get("limitBytes")
        self.room = None if limit is None else int(limit)

    async def write(self, lines: list[str], time: datetime) -> None:
        stamp = f"{time:%Y-%m-%dT%H:%M:%S.%f}000Z " if self._exchange.flag("timestamps") else ""
        data = "".join(stamp + line for line in lines).encode()[: self.room]
        if self.room is not None:
            self.room -= len(data)
        await self._exchange.write(data)


async def _follow(log: _Log, pods: Pods, first: Json, container: str, sent: str) -> None:
    """Sends what later rules add to the log, until this run of the container ends."""
    metadata, restarts = first["metadata"], status_of(first, container).get("restartCount")
    while log.room != 0:
        pod = pods.get(metadata["namespace"], metadata["name"])
        if pod is None or pod["metadata"]["uid"] != metadata["uid"]:
            return
        status, text = status_of(pod, container), pods.behaviour(pod, container).logs
        if text != sent:
            await log.write(_lines(text.removeprefix(sent)), datetime.now(UTC))
            sent = text
        elif is_running(status) and status.get("restartCount") == restarts:
            await pods.changed()
        else:
            return


def _start_of_run(pod: Json, container: str, *, previous: bool) -> datetime:
    """When the run whose log is wanted began. Refuses as a kubelet does if there is no such run."""
    status = status_of(pod, container)
    state, last = status.get("state", {}), status.get("lastState", {}).get("terminated")
    which = f'container "{container}" in pod "{pod["metadata"]["name"]}"'
    if run := last if previous else state.get("running") or state.get("terminated") or last:
        return datetime.fromisoformat(run.get("startedAt") or pod["metadata"]["creationTimestamp"])
    if previous:
        raise Refusal(400, f"previous terminated {which} not found")
    reason = state.get("waiting", {}).get("reason", "ContainerCreating")
    raise Refusal(400, f"{which} is waiting to start: {reason}")


def _since(exchange: HttpExchange) -> datetime:
    query = exchange.url.query
    if "sinceSeconds" in query:
        now = datetime.now(UTC)
        return now - timedelta(seconds=min(int(query["sinceSeconds"]), now.timestamp()))
    return datetime.fromisoformat(query.get("sinceTime", "1970-01-01T00:00:00Z"))


def _lines(text: str) -> list[str]:
    """Splits only at line feeds, which `str.splitlines` does not."""
    *whole, rest = text.split("\n")
    return [f"{line}\n" for line in whole] + ([rest] if rest else [])
