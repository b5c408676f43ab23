"""Who is running the program, and the groups that a fight may be shared with."""

# The type checker leaves out another system's code only in a branch of its own.
# ruff: noqa: RET506

import getpass
import os
import sys
from pathlib import Path

if sys.platform != "win32":
    import grp
    import pwd


def user_name() -> str:
    if sys.platform == "win32":
        try:
            return getpass.getuser()
        except (ImportError, OSError):  # the environment names nobody
            return "unknown"
    else:
        # `getpass` believes the environment, and on a shared server the log must not.
        try:
            return pwd.getpwuid(os.getuid()).pw_name
        except KeyError:
            return str(os.getuid())


def find_group(name: str | None, folder: Path) -> str:
    """The named group or else the folder's. Raises KeyError if there is none."""
    if sys.platform == "win32":
        raise KeyError(name)
    elif name:
        return grp.getgrnam(name).gr_name
    else:
        return grp.getgrgid(folder.stat().st_gid).gr_name
