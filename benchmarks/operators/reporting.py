"""The one thing that these operators do for the harness: print a line of JSON on SIGUSR1."""

import asyncio
import json
import signal
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import caulk

MARK = "benchmark report: "

counts = Counter(passes=0)


def listen(details: Callable[[], dict[str, object]] = dict) -> None:
    def report() -> None:
        facts = {**counts, "lightkube": "lightkube" in sys.modules, **details()}
        print(MARK + json.dumps(facts), flush=True)

    asyncio.get_running_loop().add_signal_handler(signal.SIGUSR1, report)


def report_statistics(app: "caulk.Operator") -> None:
    @app.service
    async def reporter() -> None:
        listen(lambda: {"statistics": asdict(app.statistics())})
        await asyncio.Future()
