"""`tracker host`: seats over SSH, with no shell behind them."""

import asyncio
import math
import os
import socket
import sys
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing, suppress
from threading import Event
from typing import Any

import asyncssh

from tracker.core.errors import Refusal
from tracker.fight.saves import write_new
from tracker.files.places import make_folder
from tracker.operating_system.pseudo_terminal import HAS_PSEUDO_TERMINALS
from tracker.table.addresses import EVERY_NETWORK_AND_IPV6, Address
from tracker.table.admission import Admission
from tracker.table.client_terminal import LOCALE_NAMES
from tracker.table.connection import Connection
from tracker.table.following import Follower
from tracker.table.invitations import read_invitations
from tracker.table.limits import Limits
from tracker.table.presence import Attendee, Presence
from tracker.table.record import table_folder
from tracker.table.seat_process import Channel, SeatProcess

_WINDOW_BYTES = 64 * 1024  # the most that is held of what a client has sent
_KEYS_AND_CODES_OFFERED = 32  # ssh offers all of an agent's keys before the code
_CLOSING_SECONDS = 1.0


def host_key() -> asyncssh.SSHKey:
    """Made once, so that the players' ssh knows the host again."""
    path = table_folder() / "host_key"
    if not path.exists():
        make_folder(path.parent)
        key = asyncssh.generate_private_key("ssh-ed25519")
        write_new(path, [key.export_private_key()])
    try:
        return asyncssh.read_private_key(path)
    except ValueError:
        raise Refusal(f"{path} is damaged: delete it, and a new one is made") from None


def _where_to_listen(address: Address) -> dict[str, Any]:
    """`[::]` takes IPv4 too, as invitations assume. asyncio would make it IPv6 only."""
    if address.host == EVERY_NETWORK_AND_IPV6 and socket.has_dualstack_ipv6():
        both = socket.create_server(
            address, family=socket.AF_INET6, dualstack_ipv6=True
        )
        return {"sock": both}
    return address._asdict()


class Host:
    """Seats each invited player at whichever fight the table is at."""

    def __init__(self, limits: Limits, *, ends_when_idle: bool = False) -> None:
        self._limits = limits
        self._ends_when_idle = ends_when_idle
        self._table = Follower()
        self._admission = Admission(limits)
        self._sessions = Counter[str]()  # by login
        self._last_busy = time.monotonic()

    async def serve(
        self, address: Address, stop: Event, announce: Callable[[Attendee], object]
    ) -> None:
        key = host_key()
        server = await self._listen(address, key)
        listen = address._replace(port=server.get_port())
        me = Attendee("host", listen=str(listen), fingerprint=key.get_fingerprint())
        with closing(Presence(me)), closing(server):
            announce(me)
            while not (stop.is_set() or self._is_forgotten()):
                await asyncio.sleep(self._limits.look_every)
                self._table.look()
                self._drop_the_revoked()
                self._admission.drop_the_replaced()
        if self._admission.callers:
            for caller in self._admission.callers[:]:
                caller.drop("The GM has stopped hosting.")
            await asyncio.sleep(_CLOSING_SECONDS)

    async def _listen(
        self, address: Address, key: asyncssh.SSHKey
    ) -> asyncssh.SSHAcceptor:
        unanswered = math.ceil(self._limits.silence / self._limits.keep_alive)
        try:
            return await asyncssh.listen(
                **_where_to_listen(address),
                config=None,
                server_factory=lambda: Connection(self._admission),
                server_host_keys=[key],
                server_version="tracker",
                process_factory=self._seat,
                encoding=None,
                line_editor=False,
                window=_WINDOW_BYTES,
                allow_pty=HAS_PSEUDO_TERMINALS,
                accept_env=LOCALE_NAMES,
                agent_forwarding=False,
                x11_forwarding=False,
                kbdint_auth=False,
                gss_host=None,
                compression_algs=["none"],
                max_startups=None,  # it turns newcomers away: see `Admission`
                max_auth_tries=_KEYS_AND_CODES_OFFERED,
                login_timeout=0,  # `Connection` keeps the time, and says why it ends
                keepalive_interval=self._limits.keep_alive,
                keepalive_count_max=unanswered,
            )
        except OSError as error:
            is_of_system = error.errno is not None and error.errno > 0
            cause = os.strerror(error.errno or 0) if is_of_system else error.strerror
            raise Refusal(f"cannot listen on {address}: {cause}") from None

    def _connections(self) -> list[Connection]:
        callers = self._admission.callers
        return [each for each in callers if isinstance(each, Connection) and each.login]

    def _drop_the_revoked(self) -> None:
        try:
            invited = read_invitations()
        except Refusal:
            invited = {}
        for connection in self._connections():
            if invited.get(connection.login) != connection.invitation:
                connection.drop("The GM has ended or replaced your invitation.")

    def _is_forgotten(self) -> bool:
        if not self._table.gm_away or self._connections():
            self._last_busy = time.monotonic()
        idle_for = time.monotonic() - self._last_busy
        return self._ends_when_idle and idle_for > self._limits.idle_time

    # Sessions

    def _seat_command(self, connection: Connection) -> list[str]:
        """It holds nothing that the client sent: the name is the GM's spelling."""
        command = [sys.executable, "-P", "-m", "tracker", "join"]
        return [*command, f"--as={connection.invitation.player}"]

    def _objection(self, connection: Connection, channel: Channel) -> str:
        if connection.is_dropped:
            return "this connection has ended"
        if channel.subsystem:
            return "this is a seat at a table, and it transfers no files"
        if len((channel.command or "").splitlines()) > 1:
            return "give ssh one command, or give the lines on its standard input"
        if self._sessions[connection.login] >= self._limits.sessions_per_player:
            return "you have too many sessions open: close one"
        return ""

    async def _seat(self, channel: Channel) -> None:
        connection: Connection = channel.get_extra_info("caller")
        if objection := self._objection(connection, channel):
            with suppress(OSError):
                channel.stderr.write(f"tracker: {objection}\n".encode())
            channel.exit(1)
            return
        seat = SeatProcess(channel, self._limits)
        connection.farewells.append(seat.end)
        self._sessions[connection.login] += 1
        closed = asyncio.create_task(channel.wait_closed())
        closed.add_done_callback(lambda _: seat.end())
        try:
            await seat.run(self._seat_command(connection))
        finally:
            closed.cancel()
            self._sessions[connection.login] -= 1
            connection.farewells.remove(seat.end)
