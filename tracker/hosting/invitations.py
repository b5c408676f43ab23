"""Who may take a seat: by a password (a code) or a public key, and by a link."""

import hashlib
import json
import re
import secrets
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from tracker.core.errors import Inaccessible, Refusal, Unknown, quoted
from tracker.core.values import read_name
from tracker.hosting.table import table_folder
from tracker.operating_system.files import lock, read_replaceable
from tracker.store.disk import make_folder, replace_file

# Sixteen digits are 53 bits, and can be read aloud in any language.
_CODE_GROUPS = 4
_GROUP_DIGITS = 4
_LINK_BYTES = 16
_HASH_ROUNDS = 10_000
_LOCK_PATIENCE_SECONDS = 5.0


class Invitation(NamedTuple):
    """One player's way in: the hashes of a code and a link, or else a public key."""

    player: str
    salt: str = ""
    code_hash: str = ""
    public_key: str = ""  # in OpenSSH's form, without a comment
    link_hash: str = ""  # empty in an invitation made by release 1.1
    watches: bool = False  # the link shows the players' view, and there is no code

    @property
    def login(self) -> str:
        return login_of(self.player)

    def accepts(self, code: str) -> bool:
        return secrets.compare_digest(_hashed(code, self.salt), self.code_hash)


# Stands in for an unknown name. It rejects every code, as slowly as a real invitation.
NOBODY = Invitation(player="")


class Issued(NamedTuple):
    """A new invitation, with the secrets of which it keeps only hashes."""

    invitation: Invitation
    code: str = ""
    link_secret: str = ""


def login_of(name: str) -> str:
    """Turns a player's name into a shell-safe SSH user name: `Zoë B.` is `zoe-b`."""
    letters = unicodedata.normalize("NFKD", name).casefold()
    plain = "".join(each for each in letters if not unicodedata.combining(each))
    return "-".join(re.findall(r"\w+", unicodedata.normalize("NFKC", plain)))


def _hashed(code: str, salt: str) -> str:
    """Hashes a code, ignoring its spaces and dashes."""
    typed = re.sub(r"\W", "", code).encode()
    return hashlib.pbkdf2_hmac("sha256", typed, salt.encode(), _HASH_ROUNDS).hex()


def _link_hash(secret: str) -> str:
    """Needs no salt and no slowness, since the secret is 128 random bits."""
    return hashlib.sha256(secret.encode()).hexdigest()


def _new_code() -> str:
    groups = (secrets.randbelow(10**_GROUP_DIGITS) for _ in range(_CODE_GROUPS))
    return "-".join(f"{group:0{_GROUP_DIGITS}}" for group in groups)


def _invitations_file() -> Path:
    return table_folder() / "invitations.json"


def read_invitations() -> dict[str, Invitation]:
    """Returns every invitation, by its login."""
    path = _invitations_file()
    try:
        stored = json.loads(read_replaceable(path))
        invited = [Invitation(**fields) for fields in stored]
        return {invitation.login: invitation for invitation in invited}
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise Inaccessible("read", path, error.strerror) from None
    except (ValueError, TypeError):
        raise Refusal(f"{path} is damaged: delete it and invite again") from None


def valid_invitations() -> dict[str, Invitation]:
    """The invitations that a host honours: none while their file cannot be read."""
    with suppress(Refusal):
        return read_invitations()
    return {}


def invitation_with(link_secret: str) -> Invitation:
    """Finds whose link this is. Returns `NOBODY` if it is nobody's."""
    wanted = _link_hash(link_secret)
    for invitation in valid_invitations().values():
        if secrets.compare_digest(wanted, invitation.link_hash):
            return invitation
    return NOBODY


@contextmanager
def _changing() -> Iterator[dict[str, Invitation]]:
    """Yields the invitations under a lock, and stores them when the block ends."""
    make_folder(table_folder())
    lock_file = table_folder() / "invitations.lock"
    with lock(lock_file, patience=_LOCK_PATIENCE_SECONDS):
        invited = read_invitations()
        yield invited
        stored = [invitation._asdict() for invitation in invited.values()]
        replace_file(_invitations_file(), json.dumps(stored))


def _store(invitation: Invitation) -> None:
    login = invitation.login
    if not login:
        raise Refusal("a player's name needs a letter or a digit")
    with _changing() as invited:
        other = invited.get(login, invitation).player
        if other.casefold() != invitation.player.casefold():
            raise Refusal(
                f"{quoted(other)} logs in as {login} already: "
                "choose another name, or revoke that one"
            )
        invited[login] = invitation


def invite(player: str, *, watches: bool = False) -> Issued:
    """Invites a player afresh, with a code and a link. A watcher gets only a link."""
    secret = secrets.token_urlsafe(_LINK_BYTES)
    code = "" if watches else _new_code()
    salt = secrets.token_hex(16)
    invitation = Invitation(
        read_name(player),
        salt=salt,
        code_hash=_hashed(code, salt) if code else "",
        link_hash=_link_hash(secret),
        watches=watches,
    )
    _store(invitation)
    return Issued(invitation, code, secret)


def invite_by_key(player: str, text: str) -> Invitation:
    """Invites a player afresh, by the text of their public key file."""
    import asyncssh

    if "PRIVATE KEY" in text or "Private-Lines" in text:
        raise Refusal("that is a private key: ask for the one that ends in .pub")
    try:
        key = asyncssh.import_public_key(text.strip().encode())
    except ValueError:
        raise Refusal("that is not an SSH public key, like id_ed25519.pub") from None
    key.set_comment(None)
    public_key = key.export_public_key().decode().strip()
    invitation = Invitation(read_name(player), public_key=public_key)
    _store(invitation)
    return invitation


def revoke(player: str) -> Invitation:
    with _changing() as invited:
        login = login_of(player)
        if login not in invited:
            raise Unknown("invited player", player, invited)
        return invited.pop(login)
