"""All that differs between Linux, macOS and Windows. Failures are plain OSErrors."""

# The type checker leaves out another system's code only in a branch of its own.
# ruff: noqa: RET505, RET506

import errno
import getpass
import os
import re
import select
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from tracker.lean_import import import_without

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop, StreamReader, StreamWriter

WINDOWS = sys.platform == "win32"
HAS_PSEUDO_TERMINALS = not WINDOWS
# A Windows console shows terminal codes as text until Textual has set it up.
PAINTS_WITHOUT_TEXTUAL = not WINDOWS
OWN_GROUP = None if WINDOWS else 0  # as a new process's `process_group`

if sys.platform == "win32":
    import msvcrt

    # Without O_BINARY, Windows rewrites line ends and stops reading at Ctrl+Z.
    RAW_BYTES = os.O_BINARY
    NO_LINKS = 0
    STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGBREAK)
    DETACHED = 0x08000000  # CREATE_NO_WINDOW: a console of its own, which nobody closes
else:
    import fcntl
    import grp
    import pwd
    import resource
    import termios

    # Without O_NONBLOCK, opening what turns out to be a pipe would wait for ever.
    RAW_BYTES = os.O_NONBLOCK
    NO_LINKS = os.O_NOFOLLOW
    STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
    DETACHED = 0  # a new session does it

_RETRY_SECONDS = 0.001
_READER_PATIENCE = 2.0
_REPLACER_PATIENCE = 0.1
_HANG_UP_CHECK_SECONDS = 0.5
_BYTE_NOBODY_READS = 2**30
# Many terminals with 256 colours do not say so in TERM, so this names the others.
_FEW_COLOURS = re.compile(
    r"(ansi|cons25|dumb|linux|rxvt|screen|tmux|vt\d+|xterm)|.*-(8|16)?color"
)
_NOT_IN_WINDOWS_NAMES = re.compile(r'[<>:"/\\|?*]')
_WINDOWS_DEVICES = re.compile(r"(?i)(con|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\..*)?")

_Result = TypeVar("_Result")


# Accounts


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


# Files


def file_name_fault(name: str) -> str:
    """Why this system cannot give a file that name, if it cannot."""
    if not WINDOWS:
        return ""
    forbidden = _NOT_IN_WINDOWS_NAMES.search(name)
    if forbidden:
        return f"Windows does not allow {forbidden[0]} in a file's name"
    if _WINDOWS_DEVICES.fullmatch(name):
        return "Windows keeps that name for a device"
    return ""


def sync(descriptor: int) -> None:
    """Returns once what was written is on the disk."""
    if sys.platform == "darwin":
        # There fsync stops at the drive's cache. Not every file system can do better.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def sync_folder(folder: Path) -> None:
    """Makes a new name outlast a power cut, where the system can promise that."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            sync(descriptor)
        finally:
            os.close(descriptor)


def _once_free(use: Callable[[], _Result], patience: float) -> _Result:
    """On Windows, reading a file and replacing or removing it shut each other out."""
    deadline = time.monotonic() + patience
    while True:
        try:
            return use()
        except PermissionError:
            if not WINDOWS or time.monotonic() > deadline:
                raise
            time.sleep(_RETRY_SECONDS)


def replace(new: str | Path, old: str | Path, folder: int | None = None) -> None:
    _once_free(
        lambda: os.replace(new, old, src_dir_fd=folder, dst_dir_fd=folder),
        _READER_PATIENCE,
    )


def remove(path: Path) -> None:
    _once_free(lambda: path.unlink(missing_ok=True), _READER_PATIENCE)


def read_replaceable(path: Path, limit: int = -1) -> bytes:
    """Reads a file that another program may be replacing at this moment."""
    flags = os.O_RDONLY | RAW_BYTES
    descriptor = _once_free(lambda: os.open(path, flags), _REPLACER_PATIENCE)
    try:
        with open(descriptor, "rb", closefd=False) as file:
            return file.read(limit) or b""
    finally:
        os.close(descriptor)


def let_all_read(descriptor: int) -> None:
    """On Windows a file has its folder's permissions already."""
    if sys.platform != "win32":
        os.fchmod(descriptor, 0o644)


class HeldFolder:
    """A folder reached through no symbolic link, which on Unix none can later replace.

    Reach a file in it as `os.open(folder.entry(name), dir_fd=folder.descriptor)`.
    """

    def __init__(self, path: Path) -> None:
        self._path = path.absolute()
        self.descriptor: int | None = None
        if sys.platform == "win32":
            self._path.stat()
            if any(step.is_symlink() for step in (self._path, *self._path.parents)):
                raise OSError(errno.ELOOP, "It is behind a symbolic link")
            return
        flags = getattr(os, "O_PATH", os.O_RDONLY) | os.O_DIRECTORY | NO_LINKS
        descriptor = os.open("/", flags)
        for part in self._path.parts[1:]:
            outer = descriptor
            try:
                descriptor = os.open(part, flags, dir_fd=outer)
            finally:
                os.close(outer)
        self.descriptor = descriptor

    def entry(self, name: str) -> str | Path:
        return self._path / name if self.descriptor is None else name

    def close(self) -> None:
        if self.descriptor is not None:
            os.close(self.descriptor)
            self.descriptor = None


# Locks. Importing portalocker takes a tenth of the start-up, so it waits until needed.


def prepare_locks() -> None:
    import_without("portalocker", unused="portalocker.redis")  # half a megabyte


@contextmanager
def lock(path: Path, *, patience: float, shared: bool = False) -> Iterator[None]:
    """Locks an existing file. Raises TimeoutError if another holds it for too long."""
    import portalocker

    flags = portalocker.LockFlags
    if WINDOWS:
        # A lock there is mandatory, so one on the file itself would stop its readers.
        held = portalocker.Lock(path.with_name(f".{path.name}.lock"), "ab")
    elif shared:
        held = portalocker.Lock(path, "rb", flags=flags.SHARED | flags.NON_BLOCKING)
    else:
        held = portalocker.Lock(path, "rb+")
    try:
        held.acquire(timeout=patience, check_interval=_RETRY_SECONDS)
    except portalocker.AlreadyLocked:
        raise TimeoutError from None
    except portalocker.LockException:
        raise OSError(errno.ENOLCK, os.strerror(errno.ENOLCK)) from None
    try:
        yield
    finally:
        held.release()


def _try_lock(descriptor: int, *, shared: bool) -> bool:
    """Not portalocker's, which on Windows would keep the file from being read."""
    try:
        if sys.platform == "win32":
            os.lseek(descriptor, _BYTE_NOBODY_READS, os.SEEK_SET)
            try:
                msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
            finally:
                os.lseek(descriptor, 0, os.SEEK_SET)
        else:
            kind = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
            fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


def hold(descriptor: int) -> None:
    """Marks a new file as in use, until it is closed or this process ends."""
    _try_lock(descriptor, shared=False)


def is_held(descriptor: int) -> bool:
    """Whether a living process holds the file. Close the descriptor straight after."""
    return not _try_lock(descriptor, shared=True)


# Processes


def peak_memory() -> int:
    """The most that this process has held, in bytes."""
    if sys.platform == "win32":
        import ctypes

        # PROCESS_MEMORY_COUNTERS: two 32-bit fields, then PeakWorkingSetSize.
        counters = (ctypes.c_uint64 * 9)()
        this_process = ctypes.c_void_p(-1)
        ctypes.windll.psapi.GetProcessMemoryInfo(
            this_process, counters, ctypes.sizeof(counters)
        )
        return int(counters[1])
    else:
        unit = 1 if sys.platform == "darwin" else 1024
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    # Windows can wait for no more than 61 processes at once.
    return min(os.cpu_count() or 1, 61)


def become_background_worker() -> None:
    """A key on the screen comes first, and Ctrl+C is the parent's to handle."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(5)


def give_way(process: int) -> None:
    """Has a process that has just started wait whenever the GM's screen has work."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, process, os.nice(0) + 5)


@contextmanager
def starting_workers() -> Iterator[None]:
    """On Unix, processes started meanwhile are deaf to Ctrl+C from the first."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    # Starting the resource tracker unblocks the signal, so it goes first.
    resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


# Networks


def network_addresses() -> list[str]:
    """This machine's IPv4 addresses, asked of nobody else. The likeliest is first."""
    import socket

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


# Terminals


def lacks_256_colours(term: str) -> bool:
    return bool(_FEW_COLOURS.fullmatch(term.lower()))


def enable_line_editing() -> None:
    """Gives `input` editing and history, which a Windows console has by itself."""
    if sys.platform != "win32":
        import readline  # noqa: F401


def stream_encoding() -> str | None:
    """For the standard streams; None keeps the locale's.

    A Windows console takes UTF-8, but its pipes would get a code page of 256 letters.
    """
    return "utf-8" if WINDOWS else None


@contextmanager
def writing_to_a_pipe() -> Iterator[None]:
    """Raises BrokenPipeError if its reader has gone. Windows says "invalid" of that."""
    try:
        yield
    except OSError as error:
        if WINDOWS and error.errno == errno.EINVAL:
            raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None
        raise


def _keep_keys(terminal: int) -> None:
    """Keys typed before a program is ready reach it as they were typed, unechoed."""
    if sys.platform != "win32":
        modes = termios.tcgetattr(terminal)
        modes[0] &= ~(termios.ICRNL | termios.IXON)
        modes[3] &= ~(termios.ECHO | termios.ICANON | termios.IEXTEN | termios.ISIG)
        termios.tcsetattr(terminal, termios.TCSANOW, modes)


@contextmanager
def keeping_keys() -> Iterator[None]:
    """Does that to our own terminal, and leaves it as it was found."""
    if sys.platform == "win32":
        yield
    else:
        before = termios.tcgetattr(0)
        _keep_keys(0)
        try:
            yield
        finally:
            with suppress(termios.error):  # if it has hung up
                termios.tcsetattr(0, termios.TCSANOW, before)


def await_hang_up() -> None:
    """Returns once the terminal is gone. Windows ends the program itself."""
    if sys.platform != "win32":
        poller = select.poll()
        poller.register(0, select.POLLHUP)
        [(_, happened)] = poller.poll()
        # macOS cannot poll a device, and says POLLNVAL of a terminal that is well.
        if not happened & select.POLLNVAL:
            return
    while os.isatty(0):
        time.sleep(_HANG_UP_CHECK_SECONDS)


def on_continuing(loop: "AbstractEventLoop", resume: Callable[[], object]) -> None:
    """Lets Ctrl+Z stop the program, and calls `resume` when it goes on."""
    if sys.platform != "win32":
        signal.signal(signal.SIGTSTP, signal.SIG_DFL)
        loop.add_signal_handler(signal.SIGCONT, resume)


class PseudoTerminal:
    """A terminal for another program, where `HAS_PSEUDO_TERMINALS`."""

    program_side: int
    _own_side: int

    def __init__(self) -> None:
        self._closers: list[Callable[[], object]] = []
        self._unused: list[int] = []  # descriptors that no transport will close
        if sys.platform != "win32":
            self._own_side, self.program_side = os.openpty()
            self._unused = [self._own_side, self.program_side]
            _keep_keys(self.program_side)

    def resize(self, width: int, height: int, process: int = 0) -> None:
        if sys.platform != "win32":
            termios.tcsetwinsize(self._own_side, (height, width))
            if process:
                with suppress(ProcessLookupError):
                    os.kill(process, signal.SIGWINCH)

    async def streams(self) -> "tuple[StreamReader, StreamWriter]":
        """What the program draws, and its keys. Call it once the program has begun."""
        import asyncio

        self._unused.remove(self.program_side)
        os.close(self.program_side)
        loop = asyncio.get_running_loop()
        reader = asyncio.StreamReader()
        reading, _ = await loop.connect_read_pipe(
            lambda: asyncio.StreamReaderProtocol(reader),
            os.fdopen(os.dup(self._own_side), "rb", buffering=0),
        )
        writing, protocol = await loop.connect_write_pipe(
            lambda: asyncio.StreamReaderProtocol(asyncio.StreamReader()),
            os.fdopen(os.dup(self._own_side), "wb", buffering=0),
        )

        def drop_unread_keys() -> None:
            if not writing.is_closing() or writing.get_write_buffer_size():
                writing.abort()

        self._closers = [reading.close, drop_unread_keys]
        return reader, asyncio.StreamWriter(writing, protocol, None, loop)

    def close(self) -> None:
        for close in self._closers:
            close()
        while self._unused:
            os.close(self._unused.pop())
