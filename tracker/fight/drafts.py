"""`Draft`, a command with its answers so far, and the two files that keep drafts.

Drafts are not in the save. `DraftFile` keeps the GM's private ones in the GM's own
folder, and `SharedDrafts` keeps those that concern a player beside the save. Both files
are JSON lists of `Draft`, and those of earlier releases must still load.
"""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from itertools import takewhile
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from tracker.core.asks import Answer, Ask
from tracker.core.combat import added_key
from tracker.core.commands import Command
from tracker.core.errors import Refusal
from tracker.core.state import SIDES, Rolling, Side, State
from tracker.core.values import Frozen
from tracker.engine.answer_book import Policy, Verdict, ask_who_rolls, never_ask
from tracker.engine.claims import plays
from tracker.engine.corrections import OWN
from tracker.files.places import drafts_folder, paths_in_1_0
from tracker.operating_system.files import read_replaceable, remove, replace_bytes
from tracker.store.codec import StoredAnswer
from tracker.store.disk import replace_file
from tracker.store.tree import node_of

# Who is asked for a command's dice and choices:
#   usual       whoever rolls their own dice
#   ask         everyone
#   post        only players, and an attack that asks them is split into its blows
#   auto        nobody: dice are rolled, and choices take their default
#   unattended  nobody, and a correction rolls no dice for later entries (`Fight.do`)
RollingMode = Literal["usual", "ask", "post", "auto", "unattended"]


class Rolled(Frozen):
    """When a draft's first die was thrown, and whom its blows were aimed at."""

    head: int
    aims: list[tuple[str, str]] = []  # attacker and target, of each blow rolled so far


class Draft(BaseModel):
    """A command on its way to the log: the request, who made it, and its answers.

    `Fight.run` takes one. Only `request` is needed, as in `Draft(request="next")`.
    """

    model_config = ConfigDict(defer_build=True)

    request: str | Command
    seen: int | None = None  # the head that its author's screen showed
    # By entry number, with 0 for the command itself.
    answers: dict[int, list[StoredAnswer]] = {}
    rolling: RollingMode = "usual"
    typed: str = ""  # the start of the next answer, if it was paused
    # The parsed command, and the last entry number before it. After a crash these tell
    # whether its entry was written.
    command: Command | None = None
    last_number: int = 0

    id: str = ""
    by: str = ""  # the GM's account
    player: str = ""  # whose seat it came from; empty for the GM
    usual: dict[Side, Rolling] | None = None  # who rolls, on the screen that began it
    rolled_for: list[str] = []  # the players who let the program roll the rest
    # Where it stopped when the head was `checked`: the ask, its entry, and its player.
    checked: int = 0
    asked: StoredAnswer | None = None
    asked_in: int = 0
    asked_of: str = ""
    shared: bool = False  # kept beside the save, for every screen
    complete: bool = False  # every answer is in, and the entry may have been written
    rolled: Rolled | None = None  # a rolled blow lands even if the fight moves on
    # The attacker and target, if this is one blow of an attack that was left to the
    # players. It lands after the earlier blows at that target.
    blow: tuple[str, str] | None = None
    # In a seat's command, the addresses of the rolls that nobody is asked for, such as
    # a hidden effect's die. The player may not know of them, so they bind nobody.
    automatic: frozenset[str] = frozenset()

    def policy(self, usual: dict[Side, Rolling]) -> Policy:
        """Decides who is asked. `usual` says which sides roll their own dice.

        A player rolls their own dice on any side, unless `rolls` says otherwise.
        """
        if self.rolling == "unattended":
            return never_ask
        for_players = ask_who_rolls(dict.fromkeys(SIDES, "ask"))
        for_others = ask_who_rolls(self.usual or usual)

        def policy(state: State, ask: Ask) -> Verdict:
            who = state.combatants.get(ask.who)
            if self.asked and (self.asked.who, self.asked.key) == (ask.who, ask.key):
                return "prompt"
            if self.rolling == "auto" or any(plays(x, who) for x in self.rolled_for):
                return "default"
            if self.rolling == "ask":
                return "prompt"
            if who and who.player:
                return for_players(state, ask)
            return "default" if self.rolling == "post" else for_others(state, ask)

        return policy

    @property
    def words(self) -> str:
        if self.blow:
            return " ".join(("attack", *self.blow))
        return self.request if isinstance(self.request, str) else self.request.verb

    @property
    def signature(self) -> Answer | None:
        """An answer that marks the entry of a `blow`, or of a private, rolled draft.

        Without it, `Fight.finished` could take a command just like it for this one.
        """
        if self.rolled and self.id and (self.blow or not self.shared):
            return Answer("draft", self.id, source="recalled")
        return None

    @property
    def own_answers(self) -> list[Answer]:
        """The answers for the command's own entry, with the signature if it has one."""
        answers = self.answers.get(OWN, [])
        return [*answers, self.signature] if self.signature else list(answers)

    @property
    def known_answers(self) -> list[Answer]:
        """The answers for every entry, less the `automatic` rolls."""
        answers = (each for kept in self.answers.values() for each in kept)
        return [each for each in answers if each.address not in self.automatic]

    def has_dice(self, more: Iterable[Answer] = ()) -> bool:
        """Whether a die was thrown for the command, counting `more` answers too."""
        answers = (*self.answers.get(OWN, ()), *more)
        known = (each for each in answers if each.address not in self.automatic)
        return any(each.die and each.source != "default" for each in known)

    def add_extras(self, blank: Answer, extras: dict[str, Any]) -> None:
        """Adds values for the `extras` of the roll that `blank` would answer."""
        key = added_key(blank.who, blank.nth)
        earlier = self.answers.get(self.asked_in, ())
        known = next((each.value for each in earlier if each.key == key), "{}")
        added = Answer(key, json.dumps(json.loads(known) | extras), source="recalled")
        self.remember(self.asked_in, [added])

    def remember(self, entry: int, answers: Iterable[Answer]) -> None:
        """Adds answers for an entry. A new one replaces an old one to the same ask."""
        known = (*self.answers.get(entry, ()), *answers)
        self.answers[entry] = list({each.address: each for each in known}.values())


_DRAFT_LIST = TypeAdapter(list[Draft], config=ConfigDict(defer_build=True))


def _draft_path(save: Path, created: int) -> Path:
    name = sha256(bytes(save) + str(created).encode()).hexdigest()[:32]
    return drafts_folder() / f"{name}.json"


class DraftFile:
    """The GM's private drafts. Errors are ignored, so that the game goes on."""

    def __init__(self, save: Path, created: int) -> None:
        self.path = _draft_path(save.resolve(), created)
        for old in paths_in_1_0(save):
            with suppress(OSError):
                _draft_path(old, created).rename(self.path)

    def load(self) -> list[Draft]:
        """The stored drafts, oldest first."""
        try:
            content = self.path.read_bytes()
            # Releases 1.0 and 1.1 kept one draft, and no list.
            listed = b"[%b]" % content if content.startswith(b"{") else content
            drafts = _DRAFT_LIST.validate_json(listed)
        except (OSError, ValidationError):
            return []
        for draft in drafts:
            # Release 1.0 wrote no `id`, and named the head by its record.
            if "id" not in draft.model_fields_set and draft.seen is not None:
                draft.seen = node_of(draft.seen)
        return drafts

    def keep(self, drafts: list[Draft]) -> None:
        with suppress(Refusal, OSError):
            if drafts:
                replace_file(self.path, _DRAFT_LIST.dump_json(drafts).decode())
            else:
                self.path.unlink()


THE_GM = "the GM"
_MAX_BYTES = 16 * 2**20


def waiting_for(drafts: list[Draft]) -> str:
    """Who must answer the drafts, such as "ann, the GM"."""
    asking = (each for each in drafts if each.asked or not each.blow)
    return ", ".join(dict.fromkeys(each.asked_of or THE_GM for each in asking))


def is_queued(draft: Draft, drafts: list[Draft]) -> bool:
    """Whether a blow waits for an earlier one of `drafts` at the same target."""
    if not draft.blow:
        return False
    earlier = takewhile(lambda each: each.id != draft.id, drafts)
    return any(each.blow and each.blow[1] == draft.blow[1] for each in earlier)


class SharedDrafts:
    """The drafts that concern a player, in one file beside the save.

    Every session reads the file. It is written only under the save's lock, and has the
    save's group and permissions.
    """

    def __init__(self, save: Path, created: int) -> None:
        self._save = save.resolve()
        name = sha256(os.fsencode(self._save.name) + str(created).encode()).hexdigest()
        self.path = self._save.with_name(f".questions-{name[:16]}")

    def content(self) -> bytes:
        """The file's bytes, which are cheap to compare with the last ones read."""
        with suppress(OSError):
            if self.path.is_file():
                return read_replaceable(self.path, _MAX_BYTES)
        return b""

    def load(self) -> list[Draft]:
        return self.read(self.content())

    def read(self, content: bytes) -> list[Draft]:
        """The drafts in the file's `content`, oldest first."""
        try:
            return _DRAFT_LIST.validate_json(content) if content else []
        except ValidationError:
            return []

    def put(self, draft: Draft) -> None:
        known = {each.id: each for each in self.load()}
        self._write(list((known | {draft.id: draft}).values()))

    def remove(self, draft: Draft, *successors: Draft) -> None:
        """Takes a draft out, and adds its `successors` in the same write."""
        others = [each for each in self.load() if each.id != draft.id]
        self._write([*others, *successors])

    def _write(self, drafts: list[Draft]) -> None:
        try:
            if drafts:
                content = _DRAFT_LIST.dump_json(drafts)
                replace_bytes(self.path, content, access_of=self._save)
            else:
                remove(self.path)
        except OSError as error:
            raise Refusal(
                f"a question cannot be kept beside the save: {error.strerror}"
            ) from None
