"""A real sshd on a loopback port, with throwaway keys, accounts and install."""

import grp
import os
import pwd
import secrets
import shutil
import socket
import subprocess
import sysconfig
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.support.terminal import Terminal, eventually, need

CHECKOUT = Path(__file__).parents[2]
SSHD = "/usr/sbin/sshd"
PYTHON = "/usr/bin/python3"
_SETTINGS = """\
ListenAddress 127.0.0.1:{port}
HostKey {folder}/host
PidFile none
AllowUsers {gm} {guest}
AuthenticationMethods publickey
UsePAM no
StrictModes no
SetEnv PATH={folder}/bin:/usr/bin:/bin LANG=C.UTF-8
"""


def run(*command):
    done = subprocess.run(
        [*map(str, command)], capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def administer(tool, *arguments):
    """Account tools give up when another holds the lock on the password file."""
    eventually(
        lambda: (
            subprocess.run([f"/usr/sbin/{tool}", *map(str, arguments)]).returncode == 0
        ),
        patience=10,
    )


class Server:
    """`gm` and `guest` are accounts with no group in common. `group` is a free name."""

    def __init__(self, folder):
        self.folder = folder
        self.program = folder / "bin" / "tracker"
        self.gm, self.guest, self.group = (
            f"{role}{secrets.token_hex(3)}" for role in ("gm", "guest", "gms")
        )
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]

    def install(self):
        """Copies, since the checkout and its Python may be in a private home."""
        venv = self.folder / "venv"
        run(PYTHON, "-m", "venv", "--without-pip", venv)
        (packages,) = venv.glob("lib/*/site-packages")
        junk = shutil.ignore_patterns("*.pth", "mypy*", "*pytest*", "pip*")
        ours = sysconfig.get_path("purelib")
        shutil.copytree(ours, packages, ignore=junk, dirs_exist_ok=True)
        shutil.copytree(CHECKOUT / "tracker", packages / "tracker", dirs_exist_ok=True)
        for shipped in ("themes", "saves"):
            shutil.copytree(
                CHECKOUT / shipped, packages / "tracker" / shipped, dirs_exist_ok=True
            )
        self.program.parent.mkdir()
        self.program.write_text(
            f"#!{venv}/bin/python -I\nimport sys\n"
            "from tracker.cli.main import main\nsys.exit(main())\n"
        )
        self.program.chmod(0o755)
        run("chmod", "-R", "a+rX", self.folder)

    def new_key(self, name):
        key = self.folder / name
        run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", name, "-f", key)
        return (self.folder / f"{name}.pub").read_text().strip()

    def home(self, user):
        return self.folder / "home" / user

    def authorize(self, user, line):
        with (self.home(user) / ".ssh" / "authorized_keys").open("a") as keys:
            print(line, file=keys)

    def add_account(self, user, undo):
        (self.home(user) / ".ssh").mkdir(parents=True)
        # A password of * matches nothing, yet does not lock the account against keys.
        account = ("-d", self.home(user), "-s", "/bin/sh", "-p", "*")
        administer("useradd", "-M", "-l", "-U", *account, user)
        undo.callback(administer, "userdel", user)
        undo.callback(eventually, lambda: not self.processes(user))
        self.authorize(user, self.new_key(user))
        run("chown", "-R", f"{user}:", self.home(user))
        run("chmod", "a+x", self.home(user).parent)

    def drop_group(self):
        if any(group.gr_name == self.group for group in grp.getgrall()):
            administer("groupdel", self.group)

    def processes(self, user):
        owner = pwd.getpwnam(user).pw_uid
        found = []
        for status in Path("/proc").glob("[0-9]*/status"):
            try:
                text = status.read_text()
            except OSError:
                continue
            if f"\nUid:\t{owner}\t" in text and "(zombie)" not in text:
                found.append(int(status.parent.name))
        return found

    def listen(self, undo):
        (self.folder / "known_hosts").write_text(
            f"[127.0.0.1]:{self.port} {self.new_key('host')}\n"
        )
        settings = self.folder / "sshd_config"
        settings.write_text(_SETTINGS.format(**vars(self)))
        # sshd insists on this folder, and its service would make it.
        Path("/run/sshd").mkdir(mode=0o755, exist_ok=True)
        log = self.folder / "sshd.log"
        log.touch()
        sshd = undo.enter_context(
            subprocess.Popen([SSHD, "-D", "-f", settings, "-E", log])
        )
        undo.callback(sshd.terminate)
        eventually(
            lambda: "Server listening" in log.read_text() or sshd.poll() is not None
        )
        assert sshd.poll() is None, log.read_text()

    def _client(self, user, key):
        options = (
            "BatchMode=yes",
            "IdentitiesOnly=yes",
            "IdentityAgent=none",
            "StrictHostKeyChecking=yes",
            f"UserKnownHostsFile={self.folder}/known_hosts",
            f"Port={self.port}",
            f"User={user}",
        )
        return [
            "ssh",
            "-F",
            "none",
            "-i",
            self.folder / (key or user),
            *(f"-o{option}" for option in options),
        ]

    def run(self, user, command, key=None, **options):
        client = [*self._client(user, key), "127.0.0.1", command]
        return subprocess.run(
            client,
            capture_output=True,
            text=True,
            timeout=120,
            **({"input": ""} | options),
        )

    def terminal(self, user, command, key=None):
        return Terminal(
            [*self._client(user, key), "-tt", "127.0.0.1", command], size=(100, 24)
        )


def _system_python_is_alike():
    if not os.path.exists(PYTHON):
        return False
    program = "import sysconfig; print(sysconfig.get_config_var('SOABI'))"
    return run(PYTHON, "-c", program).strip() == sysconfig.get_config_var("SOABI")


@contextmanager
def serving():
    need("root, to make accounts", os.getuid() == 0)
    need(
        "openssh-server and openssh-client",
        os.path.exists(SSHD) and shutil.which("ssh"),
    )
    need(f"{PYTHON} of the version that runs the tests", _system_python_is_alike())
    with ExitStack() as undo:
        folder = tempfile.TemporaryDirectory(prefix="tracker-", dir="/tmp")
        server = Server(Path(undo.enter_context(folder)))
        server.install()
        undo.callback(server.drop_group)
        for user in (server.gm, server.guest):
            server.add_account(user, undo)
        server.listen(undo)
        yield server
