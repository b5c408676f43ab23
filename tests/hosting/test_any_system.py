"""Hosting as it works on every system, with asyncssh's client and no pty."""

import asyncio
from threading import Event

import asyncssh
import pytest

from tracker.hosting.addresses import Address
from tracker.hosting.admission import Limits
from tracker.hosting.invitations import invite
from tracker.hosting.ssh_host import Host
from tracker.hosting.table import bring_table_to, running_host
from tracker.operating_system.terminals import HAS_PSEUDO_TERMINALS


async def test_line_mode_is_served(ambush):
    code = invite("ann").code
    stop = Event()
    announced = asyncio.Queue()
    bring_table_to(ambush.path)
    host = Host(Limits(look_every=0.05))
    serving = asyncio.create_task(
        host.serve(Address(port=0), stop, announced.put_nowait)
    )
    listen = Address.read((await asyncio.wait_for(announced.get(), 60)).listen)
    assert running_host().listen == str(listen)
    alone = {"config": None, "known_hosts": None, "client_keys": None, "gss_host": None}
    async with asyncssh.connect(*listen, username="ann", password=code, **alone) as ssh:
        done = await ssh.run(
            input="attack meg orc hit=17 dmg=4\nsay café\n", timeout=90
        )
        assert (done.exit_status, done.stderr) == (0, "")
        assert "Meg hits Orc" in done.stdout and done.stdout.endswith("café\n")
        if not HAS_PSEUDO_TERMINALS:
            with pytest.raises(asyncssh.ChannelOpenError):
                await ssh.run(term_type="xterm")
    stop.set()
    await serving
    assert running_host() is None
