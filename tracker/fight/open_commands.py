"""JOINED: say what this module is."""

from tracker.core.asks import Answer
from tracker.core.errors import Refusal
from tracker.engine.claims import same_player
from tracker.fight import draft_runner
from tracker.fight.draft_runner import is_late
from tracker.fight.drafts import THE_GM, Draft, waiting_for
from tracker.fight.fight import Fight
from tracker.fight.invocation import makes_entry

# JOINED fight.called_off: What to say of a command that has ended with no entry.


def _for_player(draft: Draft, player: str) -> str:
    """It gives no reason, which may be a secret."""
    if same_player(player, draft.player):
        return "Your command was called off, and nothing came of it."
    if same_player(player, draft.asked_of):
        return "That roll was called off, and nothing came of it."
    return ""


def notice_for_gm(fight: Fight, draft: Draft) -> str:
    """Says why a command has become impossible. Empty if it is still possible."""
    try:
        draft_runner.attempt(fight, draft, preview=True)
    except Refusal as refusal:
        whose = f"{draft.player}'s " if draft.player else ""
        return f'Called off {whose}"{draft.words}": {refusal}.'
    return ""


def notice_of(fight: Fight, gone: Draft, player: str) -> str:
    """Nothing, if it was carried out or does not concern this person."""
    fight.refresh()
    if fight.finished(gone) or not makes_entry(fight.spec_of(gone.request)):
        return ""
    return _for_player(gone, player) if player else notice_for_gm(fight, gone)


# JOINED fight.open_commands: The half-answered commands that one person knows of: their
# own, and the table's.


class OpenCommands:
    def __init__(self, fight: Fight, player: str) -> None:
        self.fight = fight
        self.player = player
        self.private: list[Draft] = []  # paused by the GM, and no player's concern
        self.shared: list[Draft] = []
        self.changes = 0  # goes up whenever `shared` differs
        self.called_off: dict[str, str] = {}  # what is yet to be said of each, by id
        self._content = b""
        # Of each shared command that this person paused: its ask, and the text typed.
        self._set_aside: dict[str, Answer | None] = {}
        self._typed: dict[tuple[str, Answer | None], str] = {}
        self._checked = fight.head  # when `private` was last looked over
        self.refresh()
        unfinished = [] if player else fight.unfinished()
        self.private = self._still_private(unfinished)
        # The ids in the draft file that are this session's to drop.
        self._kept = {each.id for each in unfinished}
        self._end_lost_blows()

    @property
    def waiting_for(self) -> str:
        return waiting_for(self.shared)

    def find(self, identity: str) -> Draft | None:
        return next((each for each in self.shared if each.id == identity), None)

    def may_answer(self, draft: Draft) -> bool:
        return not self.player or same_player(self.player, draft.asked_of)

    def began(self, draft: Draft) -> bool:
        return self.player.casefold() == draft.player.casefold()

    def answerable(self) -> list[Draft]:
        return [*self.private, *filter(self.may_answer, self.shared)]

    def words(self, draft: Draft) -> str:
        if self.player:
            return draft.words if self.began(draft) else "a question for you"
        if draft.shared:
            return f"waiting for {draft.asked_of or THE_GM}: {draft.words}"
        return draft.words

    def news(self) -> list[Draft]:
        """The shared commands whose question should come up on this person's screen."""
        return [each for each in self.shared if self._is_news(each)]

    def _is_news(self, draft: Draft) -> bool:
        if not self.may_answer(draft):
            return False
        if draft.id not in self._set_aside:
            return True
        # A GM who has left it to the players is called back only for the GM's part.
        is_theirs = bool(self.player) or not draft.asked_of
        return is_theirs and self._set_aside[draft.id] != draft.asked

    def set_aside(self, draft: Draft, typed: str = "") -> None:
        if draft.shared:
            self._set_aside[draft.id] = draft.asked
            self._typed[draft.id, draft.asked] = typed
        else:
            draft.typed = typed
            self.private.append(draft)

    def take_up(self, draft: Draft) -> str:
        """Gives what had been typed of its next answer."""
        self.private = [each for each in self.private if each is not draft]
        self._set_aside.pop(draft.id, None)
        typed = self._typed.pop((draft.id, draft.asked), draft.typed)
        draft.typed = ""
        return typed

    def keep(self, draft: Draft) -> None:
        """Puts the command that is being answered where a crash cannot lose it."""
        if draft.shared:
            self.fight.shared_drafts.put(draft)
            self._load()
        else:
            self.keep_private(draft)

    def keep_private(self, *current: Draft) -> None:
        """Writes the GM's paused commands, and `current`, to the draft file.

        What the GM's other terminals keep there stays.
        """
        if self.player:
            return
        own = [*self.private, *current]
        ids = {each.id for each in own}
        known = ids | self._kept
        others = [each for each in self.fight.unfinished() if each.id not in known]
        self.fight.draft_file.keep([*others, *own])
        self._kept = ids

    def take_over(self, original: "OpenCommands") -> None:
        """Call it while the fight is locked."""
        self.private = list(original.private)
        self._set_aside = dict(original._set_aside)
        self._typed = dict(original._typed)
        self.keep_private()
        for draft in original.shared:
            self.keep(draft)

    def refresh(self) -> None:
        fight = self.fight
        self._load()
        self.private = self._still_private(self.private)
        if self._checked != fight.head:
            self._checked = fight.head
            self._end_lost_blows()
        stale = (draft_runner.is_stale(fight, each) for each in self.shared)
        if any(stale) and not fight.read_only:
            with fight.locked():
                self.settle()

    def _still_private(self, drafts: list[Draft]) -> list[Draft]:
        """Leaves out what another terminal has finished, or has put to a player."""
        unshared = (each for each in drafts if not self.find(each.id))
        return [each for each in unshared if not self.fight.finished(each)]

    def _end_lost_blows(self) -> None:
        """Ends each paused blow whose target has left the fight, and notes why."""
        for draft in list(self.private):
            if is_late(self.fight, draft) and (why := notice_for_gm(self.fight, draft)):
                self.called_off[draft.id] = why
                self.take_up(draft)

    def tell_called_off(self) -> str:
        """The notices, once. An ended blow stays in the draft file until it is told."""
        notices = " ".join(self.called_off.values())
        if self._kept & self.called_off.keys():
            others = self.fight.unfinished()
            kept = [each for each in others if each.id not in self.called_off]
            self.fight.draft_file.keep(kept)
        self.called_off.clear()
        return notices

    def settle(self) -> None:
        """Call it while the fight is locked."""
        draft_runner.settle(self.fight)
        self._load()

    def _load(self) -> None:
        content = self.fight.shared_drafts.content()
        if content != self._content:
            self._content = content
            earlier = self.shared
            self.shared = self.fight.shared_drafts.read(content)
            self.changes += 1
            for draft in earlier:
                if not self.find(draft.id):
                    self._note_end(draft)

    def _note_end(self, draft: Draft) -> None:
        if notice := notice_of(self.fight, draft, self.player):
            self.called_off[draft.id] = notice
