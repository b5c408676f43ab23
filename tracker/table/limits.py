"""What the host allows. Times are in seconds."""

from typing import NamedTuple


class Limits(NamedTuple):
    tries: int = 3
    login_time: float = 120.0  # long enough to check the fingerprint and fetch the code
    connections: int = 32
    waiting_per_address: int = 10  # connections that have not logged in
    sessions_per_player: int = 32

    # An address that keeps failing waits longer for each verdict, up to a limit.
    free_failures: int = 3
    first_delay: float = 0.5
    longest_delay: float = 4.0
    failures_remembered_for: float = 600.0

    keys_a_second: int = 150  # on a seat's screen
    bytes_a_second: int = 32_000  # in line mode
    keep_alive: float = 15.0  # how often a quiet client is asked for a sign of life
    silence: float = 600.0  # a client that gives none for so long is let go
    look_every: float = 0.5  # for revoked invitations, and for where the table is
    idle_time: float = 2 * 3600.0  # then a host that a screen started ends by itself
