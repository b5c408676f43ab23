"""Where the host listens, and what a player types to reach it."""

import ipaddress
import os
import re
import shlex
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple, Self

from tracker.core.errors import Refusal, quoted
from tracker.hosting.invitations import Invitation
from tracker.hosting.table import read_table, running_host, write_table
from tracker.operating_system.network import network_addresses
from tracker.operating_system.processes import python_command

USUAL_PORT = 2222
USUAL_WEB_PORT = 8222
_THIS_MACHINE = "127.0.0.1"
EVERY_NETWORK = "0.0.0.0"
EVERY_NETWORK_AND_IPV6 = "::"
_HIGHEST_PORT = 65535
_PORTS_TRIED = 20
_ADDRESS = re.compile(
    r"(\[(?P<ipv6>[0-9A-Fa-f:.]+)\]|(?P<name>\w[\w.-]{0,252}))(:(?P<port>\d{1,5}))?",
    re.ASCII,
)
_SITE = re.compile(
    r"(?P<scheme>https?://)?(?P<rest>(\[[0-9a-f:.]+\]|\w[\w.-]*)(:\d+)?(/[\w./~-]*)?)",
    re.ASCII | re.IGNORECASE,
)


class Address(NamedTuple):
    """A host and a port, such as `0.0.0.0:2222`."""

    host: str = _THIS_MACHINE
    port: int = USUAL_PORT

    @classmethod
    def read(cls, text: str, usual_port: int = USUAL_PORT) -> Self:
        """Parses `HOST:PORT`, `HOST`, or a bare port, which means this machine."""
        whole = text.strip()
        if whole.removeprefix(":").isdecimal():
            whole = f"{_THIS_MACHINE}:{whole.removeprefix(':')}"
        found = _ADDRESS.fullmatch(whole)
        if not found or int(found["port"] or 0) > _HIGHEST_PORT:
            raise Refusal(
                f"{quoted(text)} is not HOST:PORT, such as 0.0.0.0:2222 or [::]:2222"
            )
        host = found["ipv6"] or found["name"]
        if found["ipv6"] and not host.strip("0:."):
            host = EVERY_NETWORK_AND_IPV6  # however it was spelled
        return cls(host, int(found["port"] or usual_port))

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{host}:{self.port}"

    @property
    def is_this_machine_only(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"


@contextmanager
def listening_on(address: Address) -> Iterator[dict[str, Any]]:
    """Yields a server's arguments for `address`, and words a failure to listen.

    asyncio would make `[::]` IPv6 only, but invitations give an IPv4 address.
    """
    try:
        if address.host == EVERY_NETWORK_AND_IPV6 and socket.has_dualstack_ipv6():
            family = socket.AF_INET6
            both = socket.create_server(address, family=family, dualstack_ipv6=True)
            yield {"sock": both}
        else:
            yield address._asdict()
    except OSError as error:
        is_of_system = error.errno is not None and error.errno > 0
        cause = os.strerror(error.errno or 0) if is_of_system else error.strerror
        raise Refusal(f"cannot listen on {address}: {cause}") from None


def _own_address(*, ipv6: bool) -> str:
    """Returns the address at which other machines most likely reach this one."""
    # If the GM came in over SSH, the address that they used is known to work.
    for host in os.environ.get("SSH_CONNECTION", "").split()[2:3]:
        if (ipv6 or ":" not in host) and not Address(host).is_this_machine_only:
            return host
    return next(iter(network_addresses()), _THIS_MACHINE)


def players_address(listen: Address, public: str = "") -> Address:
    """Returns the address that players connect to when the host is on `listen`.

    `public` overrides it. The GM sets one when the host is behind a router or a tunnel.
    """
    if public:
        return Address.read(public, listen.port)
    if listen.host in (EVERY_NETWORK, EVERY_NETWORK_AND_IPV6):
        return Address(_own_address(ipv6=":" in listen.host), listen.port)
    return listen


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
    write_table(read_table()._replace(public_site=_read_site(text) if text else ""))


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


def _read_site(text: str) -> str:
    """Parses the page's public address, such as `https://table.example.org`."""
    found = _SITE.fullmatch(text.strip())
    if not found:
        raise Refusal(f"{quoted(text)} is not an address like https://example.org")
    return f"{(found['scheme'] or 'http://').lower()}{found['rest'].rstrip('/')}"


def link_to(site: str, secret: str) -> str:
    return f"{site}/#{secret}"


def ssh_line(invitation: Invitation, address: Address) -> str:
    return f"ssh -p {address.port} {invitation.login}@{address.host}"


def authorized_keys_line(invitation: Invitation) -> str:
    """Returns a line for `authorized_keys` that lets this key do nothing but join.

    sshd hands the command to a shell, so the command is quoted for one.
    """
    player = invitation.player
    seat = [f"--as={player}"] if player.startswith("-") else ["--as", player]
    command = shlex.join(python_command("tracker", "join", *seat))
    escaped = command.replace('"', '\\"')
    return f'restrict,pty,command="{escaped}" {invitation.public_key}'
