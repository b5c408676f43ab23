"""One SSH connection to the host, from its first byte to its last."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import asyncssh

from tracker.core.errors import Refusal
from tracker.table.admission import Admission
from tracker.table.invitations import Invitation, login_of, read_invitations

# It accepts nothing, and takes as long over it as a real one.
_NOBODY = Invitation(player="")
_LONGEST_NAME = 256
_FAREWELL_SECONDS = 0.5


def _invitation_for(username: str) -> Invitation:
    with suppress(Refusal):
        return read_invitations().get(login_of(username[:_LONGEST_NAME]), _NOBODY)
    return _NOBODY


class Connection(asyncssh.SSHServer):
    """What is not overridden here is refused, as all forwarding is."""

    def __init__(self, admission: Admission) -> None:
        self.address = ""
        self.login = ""
        self.has_spoken = False
        self.last_heard = time.monotonic()
        self.invitation = _NOBODY
        self.is_dropped = False
        self.farewells: list[Callable[[str], None]] = []  # each ends one session
        self._admission = admission
        self._tries = 0
        self._matched: dict[str, Invitation] = {}  # by the name that was given

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._ssh = conn
        self.address = (conn.get_extra_info("peername") or [""])[0]
        conn.set_extra_info(caller=self)
        self._note_all_that_is_heard(conn)
        self._login_timer = asyncio.get_running_loop().call_later(
            self._admission.limits.login_time,
            self.drop,
            "Logging in took too long: connect again.",
        )
        self._admission.arrive(self)

    def _note_all_that_is_heard(self, protocol: asyncio.Protocol) -> None:
        """asyncssh does not say when a keep-alive is answered, so input is timed."""
        receive = protocol.data_received

        def data_received(data: bytes) -> None:
            self.last_heard = time.monotonic()
            receive(data)

        vars(protocol)["data_received"] = data_received

    def connection_lost(self, exc: Exception | None) -> None:
        self._login_timer.cancel()
        self._admission.leave(self)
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

    # Logging in. Every name is offered the same ways, so that none can be told apart.

    def begin_auth(self, username: str) -> bool:
        self.has_spoken = True
        return True

    def password_auth_supported(self) -> bool:
        return True

    def public_key_auth_supported(self) -> bool:
        return True

    async def validate_password(self, username: str, password: str) -> bool:
        # Counted first, since a client can send the next without waiting for this.
        self._tries += 1
        tries_left = self._admission.limits.tries - self._tries
        if tries_left >= 0:
            await asyncio.sleep(self._admission.delay_for(self.address))
            invitation = _invitation_for(username)
            if invitation.accepts(password) and not self.is_dropped:
                self._matched[username] = invitation
                return True
        self._admission.note_failure(self.address)
        if tries_left <= 0:
            self.drop("Too many tries.")
        return False

    def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        """A wrong key is no try: ssh offers every key that it has before the code."""
        invitation = _invitation_for(username)
        offered = key.export_public_key().split()[:2]
        if offered != invitation.public_key.encode().split():
            return False
        self._matched = {username: invitation}
        return True

    def auth_completed(self) -> None:
        self.invitation = self._matched.get(
            self._ssh.get_extra_info("username"), _NOBODY
        )
        if self.invitation is _NOBODY:
            self.drop("Permission denied.")
            return
        self._login_timer.cancel()
        self.login = self.invitation.login
        self._admission.log_in(self)
