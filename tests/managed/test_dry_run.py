"""A dry run never reaches the provider's server."""

from tests.cli.commands import EXAMPLES
from tests.managed.conftest import Mailbox
from tests.takeover.support import dry_run


async def test_a_pass_stops_before_it_connects(mail, kube, proxy):
    await (await mail.start()).stop()
    await mail.make()
    ended = await dry_run(kube, proxy, "run", EXAMPLES / "mailboxes.py", kinds=[Mailbox])
    assert "Mailbox ann  stopped: pool connect is not declared safe" in ended.out
    assert not mail.methods
