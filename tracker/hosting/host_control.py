"""Finds, starts and stops the host's process, without importing asyncssh."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress

from tracker.core.errors import Refusal
from tracker.hosting.addresses import (
    USUAL_PORT,
    USUAL_WEB_PORT,
    Address,
    players_address,
    read_site,
)
from tracker.hosting.table import (
    Attendee,
    present,
    read_table,
    table_folder,
    write_table,
)
from tracker.operating_system.processes import DETACHED
from tracker.store.disk import make_folder

_PORTS_TRIED = 20
_SECONDS_TO_STOP = 3


def running_host() -> Attendee | None:
    return next(iter(present("host")), None)


def listening_address() -> Address:
    """Returns the address of the running host, or else of the last one that ran."""
    host = running_host()
    listen = host.listen if host else read_table().listen
    return Address.read(listen) if listen else Address()


def address_for_players() -> Address:
    return players_address(listening_address(), read_table().public_address)


def web_address() -> Address:
    """Returns where the page is served, or was last, or else where it would be."""
    host = running_host()
    web = (host.web if host else "") or read_table().web
    return Address.read(web) if web else Address(port=USUAL_WEB_PORT)


def site_for_players() -> str:
    """Returns the page's address, such as `http://192.168.1.20:8222`."""
    stored = read_table()
    address = players_address(web_address())
    if stored.public_address:
        address = address._replace(host=Address.read(stored.public_address).host)
    return stored.public_site or f"http://{address}"


def set_public_site(text: str) -> None:
    write_table(read_table()._replace(public_site=read_site(text) if text else ""))


def set_public_address(text: str) -> None:
    """Stores the address to give to players. Empty text restores this machine's."""
    if text:
        Address.read(text)
    write_table(read_table()._replace(public_address=text))


def free_port(*, web: bool = False) -> int:
    """Returns a free port: the last one used if possible, as invitations name it."""
    wanted = (web_address() if web else listening_address()).port
    usual = USUAL_WEB_PORT if web else USUAL_PORT
    for port in (wanted, *range(usual, usual + _PORTS_TRIED)):
        with suppress(OSError), socket.create_server(Address(port=port)):
            return port
    return wanted


def stop_hosting() -> bool:
    """Asks every running host to stop. Returns False if there was none."""
    write_table(read_table()._replace(hosting=False))
    hosts = present("host")
    for host in hosts:
        with suppress(OSError):
            os.kill(host.process, signal.SIGTERM)
    return bool(hosts)


def await_no_host() -> None:
    """Waits a few seconds for the host to end, so that its port is free again."""
    deadline = time.monotonic() + _SECONDS_TO_STOP
    while present("host") and time.monotonic() < deadline:
        time.sleep(0.02)


class BackgroundHost:
    """A `tracker host` process that outlives the GM's screen.

    If the GM's own connection drops, the players keep their seats.
    """

    def __init__(self, listen: str, web: str) -> None:
        make_folder(table_folder())
        self._errors = table_folder() / "host.log"
        command = [sys.executable, "-P", "-m", "tracker", "host", "--until-idle"]
        try:
            self._errors.touch(mode=0o600)
            with self._errors.open("wb") as errors:
                self._process = subprocess.Popen(
                    [*command, f"--listen={listen}", f"--web={web}"],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=errors,
                    start_new_session=True,
                    creationflags=DETACHED,
                )
        except OSError as error:
            raise Refusal(f"cannot start the host: {error.strerror}") from None

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def stop(self) -> None:
        self._process.terminate()

    def complaint(self) -> str:
        """Returns the error with which the host exited, or "" if it has not failed."""
        if self._process.poll() != 1:
            return ""
        said = self._errors.read_text("utf-8", errors="replace").splitlines()
        return said[-1].removeprefix("tracker: ") if said else ""
