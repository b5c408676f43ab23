"""`tracker host` and its SSH server. A player gets a seat, and never a shell."""

import asyncio
import math
import time
from collections import Counter
from collections.abc import Callable
from contextlib import AsyncExitStack, closing, suppress
from functools import partial
from threading import Event

import asyncssh

from tracker.core.errors import Refusal
from tracker.hosting.addresses import Address, listening_on
from tracker.hosting.admission import Admission, Caller, Limits
from tracker.hosting.invitations import NOBODY, Invitation, login_of, valid_invitations
from tracker.hosting.seat_process import LOCALE_NAMES, Channel, SeatProcess
from tracker.hosting.table import Attendee, Follower, Presence, table_folder
from tracker.operating_system.processes import python_command
from tracker.operating_system.terminals import HAS_PSEUDO_TERMINALS
from tracker.store.disk import make_folder, write_new

_LONGEST_NAME = 256
_FAREWELL_SECONDS = 0.5
_WINDOW_BYTES = 64 * 1024  # the most that is held of what a client has sent
_KEYS_AND_CODES_OFFERED = 32  # ssh offers all of an agent's keys before the code
_CLOSING_SECONDS = 1.0


def _invitation_for(username: str) -> Invitation:
    return valid_invitations().get(login_of(username[:_LONGEST_NAME]), NOBODY)


class _Connection(Caller, asyncssh.SSHServer):
    """One client's connection: logging in, and being dropped with a reason.

    asyncssh refuses whatever is not overridden here, including all forwarding.
    """

    def __init__(self, admission: Admission) -> None:
        super().__init__(admission)
        self.is_dropped = False
        self.farewells: list[Callable[[str], None]] = []  # each ends one session
        self._tries = 0
        self._matched: dict[str, Invitation] = {}  # by the name that was given

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._ssh = conn
        conn.set_extra_info(caller=self)
        self._note_all_that_is_heard(conn)
        self.arrive(conn.get_extra_info("peername"))

    def _note_all_that_is_heard(self, protocol: asyncio.Protocol) -> None:
        """Keeps `last_heard` current. asyncssh does not report answered keep-alives."""
        receive = protocol.data_received

        def data_received(data: bytes) -> None:
            self.last_heard = time.monotonic()
            receive(data)

        vars(protocol)["data_received"] = data_received

    def connection_lost(self, exc: Exception | None) -> None:
        self.leave()
        self._end_sessions("")

    def _end_sessions(self, why: str) -> None:
        self.is_dropped = True
        for farewell in self.farewells[:]:
            farewell(why)

    def drop(self, why: str) -> None:
        if self.is_dropped:
            return
        disconnect = partial(self._ssh.disconnect, asyncssh.DISC_BY_APPLICATION, why)
        has_sessions = bool(self.farewells)
        self._end_sessions(why)
        if has_sessions:
            asyncio.get_running_loop().call_later(_FAREWELL_SECONDS, disconnect)
        else:
            disconnect()

    # Logging in. Every name is offered both methods, which hides who is invited.

    def begin_auth(self, username: str) -> bool:
        self.has_spoken = True
        return True

    def password_auth_supported(self) -> bool:
        return True

    def public_key_auth_supported(self) -> bool:
        return True

    async def validate_password(self, username: str, password: str) -> bool:
        # Count before waiting, since a client can send passwords without a pause.
        self._tries += 1
        tries_left = self.admission.limits.tries - self._tries
        if tries_left >= 0:
            await asyncio.sleep(self.admission.delay_for(self.address))
            invitation = _invitation_for(username)
            if invitation.accepts(password) and not self.is_dropped:
                self._matched[username] = invitation
                return True
        self.admission.note_failure(self.address)
        if tries_left <= 0:
            self.drop("Too many tries.")
        return False

    def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        """Checks a key. A wrong one costs no try, since ssh offers all that it has."""
        invitation = _invitation_for(username)
        offered = key.export_public_key().split()[:2]
        if offered != invitation.public_key.encode().split():
            return False
        self._matched = {username: invitation}
        return True

    def auth_completed(self) -> None:
        invitation = self._matched.get(self._ssh.get_extra_info("username"))
        if invitation:
            self.log_in(invitation)
        else:
            self.drop("Permission denied.")


def host_key() -> asyncssh.SSHKey:
    """Returns the host's key, which is made once so that clients recognise the host."""
    path = table_folder() / "host_key"
    if not path.exists():
        make_folder(path.parent)
        key = asyncssh.generate_private_key("ssh-ed25519")
        write_new(path, [key.export_private_key()])
    try:
        return asyncssh.read_private_key(path)
    except ValueError:
        raise Refusal(f"{path} is damaged: delete it, and a new one is made") from None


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
        self,
        address: Address,
        stop: Event,
        announce: Callable[[Attendee], object],
        web: Address | None = None,
    ) -> None:
        """Serves until `stop` is set. Calls `announce` once the ports are open."""
        key = host_key()
        async with AsyncExitStack() as stack:
            server = stack.enter_context(closing(await self._listen(address, key)))
            listen = address._replace(port=server.get_port())
            me = Attendee("host", listen=str(listen), fingerprint=key.get_fingerprint())
            if web:
                from tracker.hosting.web.server import serving_pages  # loads aiohttp

                pages = serving_pages(web, self._admission)
                me = me._replace(web=str(await stack.enter_async_context(pages)))
            stack.enter_context(closing(Presence(me)))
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
        with listening_on(address) as where:
            return await asyncssh.listen(
                **where,
                config=None,
                server_factory=lambda: _Connection(self._admission),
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
                max_startups=None,  # `Admission` limits connections instead
                max_auth_tries=_KEYS_AND_CODES_OFFERED,
                login_timeout=0,  # `_Connection` keeps the time, and says why it ends
                keepalive_interval=self._limits.keep_alive,
                keepalive_count_max=unanswered,
            )

    def _drop_the_revoked(self) -> None:
        invited = valid_invitations()
        for connection in self._admission.seated:
            if invited.get(connection.login) != connection.invitation:
                connection.drop("The GM has ended or replaced your invitation.")

    def _is_forgotten(self) -> bool:
        """Whether `--until-idle` applies: no GM and no player for the idle time."""
        if not self._table.gm_away or self._admission.seated:
            self._last_busy = time.monotonic()
        idle_for = time.monotonic() - self._last_busy
        return self._ends_when_idle and idle_for > self._limits.idle_time

    # Sessions

    def _objection(self, connection: _Connection, channel: Channel) -> str:
        """Returns why this SSH session is refused, or "" if it may have a seat."""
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
        connection: _Connection = channel.get_extra_info("caller")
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
            # The command line holds nothing that the client sent.
            player = connection.invitation.player
            await seat.run(python_command("tracker", "join", f"--as={player}"))
        finally:
            closed.cancel()
            self._sessions[connection.login] -= 1
            connection.farewells.remove(seat.end)
