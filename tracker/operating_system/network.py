"""The addresses at which players may reach this machine."""

# mypy skips another system's code only inside an `if` or `else` on `sys.platform`.
# ruff: noqa: RET505

import socket
import sys
from contextlib import suppress

if sys.platform != "win32":
    import fcntl


def network_addresses() -> list[str]:
    """This machine's IPv4 addresses, the likeliest first. No server is asked."""
    if sys.platform == "win32":
        with suppress(OSError):
            return socket.gethostbyname_ex(socket.gethostname())[2]
        return []
    else:
        get_address = 0x8915 if sys.platform == "linux" else 0xC0206921  # SIOCGIFADDR
        names = [name for _, name in socket.if_nameindex() if not name.startswith("lo")]
        addresses = []
        with socket.socket(type=socket.SOCK_DGRAM) as asking:
            # Ethernet and Wi-Fi come before bridges and tunnels.
            for name in sorted(names, key=lambda name: name[0] not in "ew"):
                with suppress(OSError):
                    request = name.encode().ljust(40, b"\0")
                    answer = fcntl.ioctl(asking, get_address, request)
                    addresses.append(socket.inet_ntoa(answer[20:24]))
        return addresses
