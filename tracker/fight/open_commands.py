"""The half-answered commands of a fight: keeping them, and moving them on.

A draft is private while only the GM must answer it. Once it concerns a player it is
shared: it lies beside the save, where that player and the GM can both answer it.

A draft runs again from the top after each answer, so it is checked against the latest
state each time. Only a blow that has been rolled lands whatever has happened since.

A group's attack that the GM leaves to the players becomes one shared draft for each
blow. Those at different targets are open side by side, and those at one target queue.
"""

import os
from contextlib import suppress

from tracker.core.asks import BLIND, Answer
from tracker.core.commands import Command
from tracker.core.errors import Refusal
from tracker.engine.answer_book import Pending
from tracker.engine.claims import claim, same_player, withdrawal
from tracker.engine.corrections import OWN
from tracker.engine.late_blows import aims_in, can_land_late
from tracker.fight.commands import makes_entry
from tracker.fight.drafts import THE_GM, Draft, Rolled, is_queued
from tracker.fight.fight import Fight
from tracker.fight.reply import Reply
from tracker.fight.seats.seat import Seat


class OpenCommands:
    """The open drafts as one session knows them. `player` is empty for the GM."""

    def __init__(self, fight: Fight, player: str) -> None:
        self.fight = fight
        self.player = player
        self.private: list[Draft] = []  # paused by the GM, and no player's concern
        self.shared: list[Draft] = []
        self.changes = 0  # goes up whenever `shared` differs
        self._called_off: dict[str, str] = {}  # notices yet to be told, by draft id
        self._content = b""
        # For each shared draft that this person paused: its ask, and the text typed.
        self._set_aside: dict[str, tuple[Answer | None, str]] = {}
        self._checked = fight.head  # the head when `private` was last checked
        self.refresh()
        unfinished = [] if player else fight.unfinished()
        self.private = self._still_private(unfinished)
        # The ids in the draft file that are this session's to drop.
        self._kept = {each.id for each in unfinished}
        self._end_lost_blows()

    def find(self, identity: str) -> Draft | None:
        return next((each for each in self.shared if each.id == identity), None)

    def may_answer(self, draft: Draft) -> bool:
        if is_queued(draft, self.shared):
            return False
        return not self.player or same_player(self.player, draft.asked_of)

    def began(self, draft: Draft) -> bool:
        """Whether this session's person gave the draft's command."""
        return self.player.casefold() == draft.player.casefold()

    def words(self, draft: Draft) -> str:
        """A draft as the list of paused commands names it."""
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
        # A GM who has paused it is called back only when no player can answer.
        is_called_back = bool(self.player) or not draft.asked_of
        return is_called_back and self._set_aside[draft.id][0] != draft.asked

    # Moving drafts on

    def advance(self, draft: Draft) -> Pending | Reply:
        """Runs a draft to its next ask, or writes its entry. Call it while `locked`."""
        fight = self.fight
        stop = fight.run(draft, preview=draft.shared)
        if isinstance(stop, Pending):
            note_stop(fight, draft, stop)
            if draft.rolling == "post" and _can_split(draft):
                self.split(draft)
            elif draft.shared or draft.player or draft.asked_of:
                self._share(draft)
            return stop
        if not draft.shared:
            return stop
        # The last answer is stored before the entry is written. If this process dies in
        # between, or before the draft is removed, `run_stale` elsewhere finishes it.
        draft.complete = True
        draft.last_number = fight.last_number
        fight.shared_drafts.put(draft)
        done = fight.run(draft)
        with suppress(Refusal):
            fight.shared_drafts.remove(draft)
        return done

    def split(self, draft: Draft) -> None:
        """Replaces an attack with a shared draft for each blow. Call it while `locked`.

        All are stored in one write, and `run_stale` lands those that ask nothing.
        """
        fight = self.fight
        head = draft.rolled.head if draft.rolled else fight.head
        blows = []
        for blow in fight.blows_of(draft):
            own = Draft(
                request=blow.command,
                command=blow.command,
                blow=(blow.attacker, blow.target),
                id=os.urandom(8).hex(),
                shared=True,
                **draft.model_dump(include={"by", "rolling", "usual", "rolled_for"}),
            )
            own.remember(OWN, blow.answers)
            # A player's own blow counts from their first die, and any other from now.
            if own.has_dice() or not fight.state.anyone(blow.attacker).player:
                own.rolled = Rolled(head=head)
            blows.append(own)
        # The blow that was being asked keeps the id, so a seat keeps its prompt.
        for own in blows:
            if isinstance(fight.run(own, preview=True), Pending):
                own.id = draft.id
                break
        fight.shared_drafts.remove(draft, *blows)
        draft.shared = True
        self.run_stale()

    def leave_to_players(self, draft: Draft) -> None:
        """Opens the questions of all an attack's blows, and sets them aside."""
        if self.player or not draft.asked_of:
            return
        # An attack that cannot be split stays whole, and asks one question at a time.
        with suppress(Refusal), self.fight.locked():
            self.run_stale()
            now = self.find(draft.id)
            if now and _can_split(now) and len(self.fight.blows_of(now)) > 1:
                self.split(now)
                self.keep_private()
        for each in self.shared:
            if each.blow and each.asked_of:
                self.set_aside(each, self.take_up(each))

    def _share(self, draft: Draft) -> None:
        """Puts a draft beside the save. If that fails, the GM's own stays private."""
        try:
            self.fight.shared_drafts.put(draft.model_copy(update={"shared": True}))
        except Refusal:
            if draft.shared or draft.player:
                raise
        else:
            draft.shared = True

    def _is_stale(self, draft: Draft) -> bool:
        is_due = draft.blow and not draft.asked and not is_queued(draft, self.shared)
        return draft.complete or draft.checked != self.fight.head or bool(is_due)

    def run_stale(self) -> None:
        """Runs each shared draft again on the latest state. Call it while `locked`.

        A draft that has become impossible, as when its target has left, is removed.
        """
        fight = self.fight
        head = None
        while head != fight.head:  # a blow that lands may waste an earlier draft
            head = fight.head
            for draft in fight.shared_drafts.load():
                self._load()
                if draft.complete and fight.finished(draft):
                    fight.shared_drafts.remove(draft)
                elif self._is_stale(draft):
                    self._run_again(draft)
        self._load()

    def _run_again(self, draft: Draft) -> None:
        fight = self.fight
        try:
            stop = fight.run(draft, preview=True)
        except Refusal:
            fight.shared_drafts.remove(draft)
            return
        if isinstance(stop, Reply) and self._must_wait(draft, stop):
            draft.asked = None
            draft.checked = fight.head
            fight.shared_drafts.put(draft)
        else:
            self.advance(draft)

    def _must_wait(self, draft: Draft, reply: Reply) -> bool:
        """Whether a blow that asks nothing must wait its turn. A miss need not."""
        if not (draft.blow and reply.state and is_queued(draft, self.shared)):
            return False
        target = draft.blow[1]
        return reply.state.anyone(target) != self.fight.state.anyone(target)

    # Going back, pausing and giving up

    def go_back(self, draft: Draft) -> tuple[Answer, Pending]:
        """Removes a draft's last answer. Returns it, and the ask that is open again.

        The GM may take back anything. A player may take back only what they typed, and
        the log says so, since the next question may have told them whether they hit.
        """
        trial = draft.model_copy(deep=True)
        drafted = trial.answers.setdefault(draft.asked_in, [])
        now = self.fight.stop_of(draft)
        # A choice with one option is never asked, so going back goes past it.
        for answer in reversed(now.answered) if now else ():
            if self.player:
                if now and answer.address in now.automatic:
                    continue  # such as a hidden effect's die
                _refuse_unless_typed(answer, self.player)
            if answer not in drafted:
                continue
            drafted.remove(answer)
            trial.asked = answer
            stop = self.fight.stop_of(trial)
            if not stop or stop.blank.address != answer.address:
                continue
            if self.player:
                if answer.source != "typed":
                    break
                drafted.append(withdrawal(answer, drafted))
            draft.answers = trial.answers
            note_stop(self.fight, draft, stop)
            self._keep(draft)
            return answer, stop
        raise Refusal("there is nothing to go back to: Esc leaves it")

    def abandon(self, draft: Draft) -> None:
        """Ends a shared draft with no entry. Call it while `locked`.

        What a player had typed is logged as taken back.
        """
        if self.player:
            if not self.began(draft):
                raise Refusal("only the GM can call that off: answer it")
            seat = Seat(self.fight, self.player)
            answers = seat.to_player.answers(draft.known_answers)
            for answer in answers:
                _refuse_unless_typed(answer, self.player)
            if claims := ", ".join(claim(answer) for answer in answers if answer.by):
                text = f"I take back {draft.words[:200]} ({claims[:200]})"
                said = Command("say", {"text": text})
                self.fight.run(Draft(request=said, player=self.player))
        self.fight.shared_drafts.remove(draft)
        self.run_stale()
        self._called_off.pop(draft.id, None)

    def set_aside(self, draft: Draft, typed: str = "") -> None:
        if draft.shared:
            self._set_aside[draft.id] = (draft.asked, typed)
        else:
            draft.typed = typed
            self.private.append(draft)

    def take_up(self, draft: Draft) -> str:
        """Ends a draft's pause, and returns what had been typed of its next answer."""
        self.private = [each for each in self.private if each is not draft]
        asked, typed = self._set_aside.pop(draft.id, (draft.asked, draft.typed))
        draft.typed = ""
        return typed if asked == draft.asked else ""

    # Keeping drafts, and following what others do to them

    def _keep(self, draft: Draft) -> None:
        """Puts the command that is being answered where a crash cannot lose it."""
        if draft.shared:
            self.fight.shared_drafts.put(draft)
            self._load()
        else:
            self.keep_private(draft)

    def keep_private(self, *current: Draft) -> None:
        """Writes the GM's paused commands, and `current`, to the draft file.

        Drafts that the GM's other terminals keep in the file stay there.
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
        """Copies another session's drafts to this fight. Call it while `locked`."""
        self.private = list(original.private)
        self._set_aside = dict(original._set_aside)
        self.keep_private()
        for draft in original.shared:
            self._keep(draft)

    def refresh(self) -> None:
        fight = self.fight
        self._load()
        self.private = self._still_private(self.private)
        if self._checked != fight.head:
            self._checked = fight.head
            self._end_lost_blows()
        if any(map(self._is_stale, self.shared)) and not fight.read_only:
            with fight.locked():
                self.run_stale()

    def _still_private(self, drafts: list[Draft]) -> list[Draft]:
        """The drafts that no other terminal has finished, or put to a player."""
        unshared = (each for each in drafts if not self.find(each.id))
        return [each for each in unshared if not self.fight.finished(each)]

    def _end_lost_blows(self) -> None:
        """Ends each paused blow whose target has left the fight, and notes why."""
        for draft in list(self.private):
            if self.fight.is_late(draft) and self._note_if_impossible(draft):
                self.take_up(draft)

    def tell_called_off(self) -> str:
        """Returns the notices of commands that ended with no entry, and forgets them.

        An ended blow stays in the draft file until then, so a restart loses no notice.
        """
        notices = " ".join(self._called_off.values())
        if self._kept & self._called_off.keys():
            others = self.fight.unfinished()
            kept = [each for each in others if each.id not in self._called_off]
            self.fight.draft_file.keep(kept)
        self._called_off.clear()
        return notices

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

    def _note_end(self, gone: Draft) -> None:
        """Keeps a notice of a shared draft that has gone, unless it was logged.

        A player's notice gives no reason, which may be secret.
        """
        fight = self.fight
        fight.refresh()
        if fight.finished(gone) or not makes_entry(fight.spec_of(gone.request)):
            return
        if not self.player:
            self._note_if_impossible(gone)
        elif self.began(gone) or same_player(self.player, gone.asked_of):
            what = "Your command" if self.began(gone) else "That roll"
            self._called_off[gone.id] = (
                f"{what} was called off, and nothing came of it."
            )

    def _note_if_impossible(self, draft: Draft) -> bool:
        """Keeps a notice for the GM if a command is now refused, and says if it is."""
        try:
            self.fight.run(draft, preview=True)
        except Refusal as why:
            whose = f"{draft.player}'s " if draft.player else ""
            self._called_off[draft.id] = f'Called off {whose}"{draft.words}": {why}.'
            return True
        return False


def _can_split(draft: Draft) -> bool:
    is_attack = draft.command is not None and draft.command.verb == "attack"
    return is_attack and not (draft.blow or draft.player)


def note_stop(fight: Fight, draft: Draft, pending: Pending) -> None:
    """Notes in a draft where it stopped, and who must answer.

    The dice that the program rolled on the way are kept, so nothing is rolled twice.
    """
    if draft.player:
        draft.automatic = pending.automatic
    is_rolled = (draft.blow and draft.rolled) or draft.has_dice(pending.answered)
    if is_rolled and can_land_late(fight.spec_of(draft.request)):
        earlier = fight.when_rolled(draft)
        head = earlier.head if earlier else fight.head
        draft.rolled = Rolled(head=head, aims=aims_in(pending))
    else:
        draft.rolled = None
    draft.remember(pending.entry, pending.answered)
    draft.command = pending.command
    draft.last_number = fight.last_number
    draft.checked = fight.head
    draft.asked = pending.blank
    draft.asked_in = pending.entry
    draft.complete = False
    who = pending.state.combatants.get(pending.ask.who)
    draft.asked_of = who.player if who else ""
    if not pending.ask.who:
        draft.asked_of = draft.player


def _refuse_unless_typed(answer: Answer, player: str) -> None:
    """Refuses to let a player take back an answer that they did not type."""
    if answer.source == "rolled":
        raise Refusal("the program has rolled, and that roll stands")
    if answer.source == BLIND:
        raise Refusal("those points are spent, and that stands")
    if answer.source == "typed" and not same_player(player, answer.by):
        raise Refusal("someone else has answered, and that answer stands")
