"""The host's limits: which connections get room, and how failed logins are slowed.

A full host makes room by dropping a connection of whoever has the most. If it turned
newcomers away instead, idle connections could keep a player out, and behind a tunnel
everyone shares one address.
"""

import asyncio
import time
from abc import ABC, abstractmethod
from collections import Counter
from typing import NamedTuple

from tracker.hosting.invitations import NOBODY, Invitation


class Limits(NamedTuple):
    """What the host allows. Times are in seconds."""

    tries: int = 3
    login_time: float = 120.0  # long enough to check the fingerprint and fetch the code
    connections: int = 32
    waiting_per_address: int = 10  # connections that have not logged in
    sessions_per_player: int = 32

    # After the free failures, an address waits twice as long for each password check.
    free_failures: int = 3
    first_delay: float = 0.5
    longest_delay: float = 4.0
    failures_remembered_for: float = 600.0

    keys_a_second: int = 150  # on a seat's screen, or taps on its page
    bytes_a_second: int = 32_000  # in line mode, and from a page
    keep_alive: float = 15.0  # how often a quiet client is asked for a sign of life
    silence: float = 600.0  # a client that gives none for so long is let go
    look_every: float = 0.5  # for revoked invitations, and for where the table is
    idle_time: float = 2 * 3600.0  # a host that a screen started ends after this


_ADDRESSES_REMEMBERED = 4096
_KEEP_ALIVES_TO_BE_SILENT = 2


class Caller(ABC):
    """One connection, by SSH or from a browser, which `admission` counts."""

    def __init__(self, admission: "Admission") -> None:
        self.admission = admission
        self.address = ""
        self.invitation = NOBODY
        self.login = ""  # empty until the client has logged in
        self.has_spoken = False  # whether the client has begun to log in
        self.last_heard = time.monotonic()

    @abstractmethod
    def drop(self, why: str) -> None:
        """Ends the connection, and tells the client `why` if it can."""

    def arrive(self, peer: tuple[str, ...] | None) -> None:
        self.address = peer[0] if peer else ""
        self._login_timer = asyncio.get_running_loop().call_later(
            self.admission.limits.login_time,
            self.drop,
            "Logging in took too long: connect again.",
        )
        self.admission.arrive(self)

    def log_in(self, invitation: Invitation) -> None:
        self._login_timer.cancel()
        self.invitation = invitation
        self.login = invitation.login
        self.admission.log_in(self)

    def leave(self) -> None:
        self._login_timer.cancel()
        self.admission.leave(self)


class _Failures(NamedTuple):
    times: int
    latest: float


class Admission:
    """Keeps the open connections within the `Limits`, and counts failed logins."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.callers: list[Caller] = []  # the oldest first
        self._failures: dict[str, _Failures] = {}

    @property
    def seated(self) -> list[Caller]:
        return [caller for caller in self.callers if caller.login]

    def arrive(self, newcomer: Caller) -> None:
        """Adds a new connection, and drops a waiting one if there are too many.

        Even when every connection is a logged-in player, one more may try to log in.
        """
        waiting = [caller for caller in self.callers if not caller.login]
        neighbours = [each for each in waiting if each.address == newcomer.address]
        if len(neighbours) >= self.limits.waiting_per_address:
            self._drop_idlest(neighbours)
        elif waiting and len(self.callers) >= self.limits.connections:
            self._drop_idlest(waiting)
        self.callers.append(newcomer)

    def _drop_idlest(self, waiting: list[Caller]) -> None:
        crowd = Counter(caller.address for caller in waiting)
        idlest = min(waiting, key=lambda each: (-crowd[each.address], each.has_spoken))
        self._drop(idlest, "Too many connections are waiting to log in.")

    def log_in(self, newcomer: Caller) -> None:
        """Drops a connection if this login puts the host over its limit.

        The player with the most connections loses their oldest. If the newcomer has as
        many, the newcomer is dropped.
        """
        self.drop_the_replaced()
        seated = self.seated
        if len(seated) <= self.limits.connections:
            return
        held = Counter(caller.login for caller in seated)
        oldest = max(seated, key=lambda caller: held[caller.login])
        is_owed_room = held[newcomer.login] < held[oldest.login]
        unseated = oldest if is_owed_room else newcomer
        self._drop(unseated, "The table is full.")

    def drop_the_replaced(self) -> None:
        """Drops each silent connection whose player has made a newer one."""
        silence = _KEEP_ALIVES_TO_BE_SILENT * self.limits.keep_alive
        newest = {caller.login: caller for caller in self.callers}
        for caller in self.seated:
            is_silent = time.monotonic() - caller.last_heard > silence
            if is_silent and caller is not newest[caller.login]:
                self._drop(caller, "You have logged in again elsewhere.")

    def _drop(self, caller: Caller, why: str) -> None:
        self.leave(caller)
        caller.drop(why)

    def leave(self, caller: Caller) -> None:
        if caller in self.callers:
            self.callers.remove(caller)

    # Failures

    def _recent_failures(self, address: str) -> int:
        failures = self._failures.get(address)
        since = time.monotonic() - self.limits.failures_remembered_for
        return failures.times if failures and failures.latest > since else 0

    def note_failure(self, address: str) -> None:
        times = self._recent_failures(address) + 1
        self._failures.pop(address, None)
        self._failures[address] = _Failures(times, time.monotonic())
        if len(self._failures) > _ADDRESSES_REMEMBERED:
            del self._failures[next(iter(self._failures))]

    def delay_for(self, address: str) -> float:
        """Returns the seconds to wait before checking a password from `address`.

        A right password waits as long as a wrong one, so the delay gives nothing away.
        """
        limits = self.limits
        excess = self._recent_failures(address) - limits.free_failures
        if excess < 0:
            return 0.0
        return min(limits.longest_delay, limits.first_delay * 2.0 ** min(excess, 20))
