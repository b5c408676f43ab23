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

from tracker.core.asks import BLIND, Amount, Answer
from tracker.core.commands import Command
from tracker.core.errors import BadAnswer, Refusal
from tracker.core.house_rules import rolls_are_open
from tracker.engine.answer_book import Pending
from tracker.engine.claims import claim, same_player, withdrawal
from tracker.engine.corrections import OWN
from tracker.engine.late_blows import aims_in, can_land_late
from tracker.fight.commands import makes_entry
from tracker.fight.drafts import THE_GM, Draft, Rolled, is_queued, waiting_for
from tracker.fight.fight import Fight
from tracker.fight.reply import Reply
from tracker.fight.seats.seat import Seat

_NOTHING = "there is nothing to go back to: Esc leaves it"


class OpenCommands:
    """The open drafts as one session knows them. `player` is empty for the GM."""

    def __init__(self, fight: Fight, player: str) -> None:
        self.fight = fight
        self.player = player
        self.private: list[Draft] = []  # paused by the GM, and no player's concern
        self.shared: list[Draft] = []
        self.changes = 0  # goes up whenever `shared` differs
        self.called_off: dict[str, str] = {}  # notices yet to be told, by draft id
        self._content = b""
        # For each shared draft that this person paused: its ask, and the text typed.
        self._set_aside: dict[str, Answer | None] = {}
        self._typed: dict[tuple[str, Answer | None], str] = {}
        self._checked = fight.head  # the head when `private` was last checked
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
        if is_queued(draft, self.shared):
            return False
        return not self.player or same_player(self.player, draft.asked_of)

    def began(self, draft: Draft) -> bool:
        """Whether this session's person gave the draft's command."""
        return self.player.casefold() == draft.player.casefold()

    def answerable(self) -> list[Draft]:
        return [*self.private, *filter(self.may_answer, self.shared)]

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
        return is_called_back and self._set_aside[draft.id] != draft.asked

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
        # between, or before the draft is removed, another one's `catch_up` finishes it.
        draft.complete = True
        draft.last_number = fight.last_number
        fight.shared_drafts.put(draft)
        done = fight.run(draft)
        with suppress(Refusal):
            fight.shared_drafts.remove(draft)
        return done

    def split(self, draft: Draft) -> None:
        """Replaces an attack with a shared draft for each blow. Call it while `locked`.

        The blows are stored in one write, and `catch_up` lands those that ask nothing.
        """
        fight = self.fight
        head = draft.rolled.head if draft.rolled else fight.head
        blows = []
        for blow in fight.blows_of(draft):
            aim = (blow.attacker, blow.target)
            own = Draft(request=blow.command, command=blow.command, blow=aim)
            own.remember(OWN, blow.answers)
            # A player's own blow counts from their first die, and any other from now.
            if own.has_dice() or not fight.state.anyone(blow.attacker).player:
                own.rolled = Rolled(head=head)
            kept = draft.model_dump(include={"by", "rolling", "usual", "rolled_for"})
            kept |= {"id": os.urandom(8).hex(), "shared": True}
            blows.append(own.model_copy(update=kept))
        # The blow that was being asked keeps the id, so a seat keeps its prompt.
        if asked := next(filter(self._asks, blows), None):
            asked.id = draft.id
        fight.shared_drafts.remove(draft, *blows)
        draft.shared = True
        self.catch_up()

    def _asks(self, draft: Draft) -> bool:
        return isinstance(self.fight.run(draft, preview=True), Pending)

    def leave_to_players(self, draft: Draft) -> None:
        """Opens the questions of all an attack's blows, and sets them aside."""
        if self.player or not draft.asked_of:
            return
        # An attack that cannot be split stays whole, and asks one question at a time.
        with suppress(Refusal), self.fight.locked():
            self.catch_up()
            now = self.find(draft.id)
            if now and _can_split(now) and len(self.fight.blows_of(now)) > 1:
                self.split(now)
                self.keep_private()
        for each in self.shared:
            if each.blow and each.asked_of:
                self._set_aside[each.id] = each.asked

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

    def catch_up(self) -> None:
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

    def set_aside(self, draft: Draft, typed: str = "") -> None:
        if draft.shared:
            self._set_aside[draft.id] = draft.asked
            self._typed[draft.id, draft.asked] = typed
        else:
            draft.typed = typed
            self.private.append(draft)

    def take_up(self, draft: Draft) -> str:
        """Ends a draft's pause, and returns what had been typed of its next answer."""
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
        if any(map(self._is_stale, self.shared)) and not fight.read_only:
            with fight.locked():
                self.catch_up()

    def _still_private(self, drafts: list[Draft]) -> list[Draft]:
        """The drafts that no other terminal has finished, or put to a player."""
        unshared = (each for each in drafts if not self.find(each.id))
        return [each for each in unshared if not self.fight.finished(each)]

    def _end_lost_blows(self) -> None:
        """Ends each paused blow whose target has left the fight, and notes why."""
        for draft in list(self.private):
            if self.fight.is_late(draft) and (
                why := _why_impossible(self.fight, draft)
            ):
                self.called_off[draft.id] = why
                self.take_up(draft)

    def tell_called_off(self) -> str:
        """Returns the notices of commands that ended with no entry, and forgets them.

        An ended blow stays in the draft file until then, so a restart loses no notice.
        """
        notices = " ".join(self.called_off.values())
        if self._kept & self.called_off.keys():
            others = self.fight.unfinished()
            kept = [each for each in others if each.id not in self.called_off]
            self.fight.draft_file.keep(kept)
        self.called_off.clear()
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

    def _note_end(self, draft: Draft) -> None:
        if notice := _end_notice(self.fight, draft, self.player):
            self.called_off[draft.id] = notice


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


def unless_too_few(fight: Fight, draft: Draft, points: Answer) -> Answer:
    """A player's answer of points, such as Luck, as it is to be stored.

    Under secret rolls the points are spent even if they are too few. Under open rolls
    only a hidden effect can make them too few. The answer then becomes 0, because a
    refusal would give the effect away.
    """
    stop = fight.run(draft, preview=True)
    if not isinstance(stop, Pending) or not isinstance(stop.ask, Amount):
        return points
    if stop.ask.what_in_secret and not rolls_are_open(stop.state):
        is_spent = stop.ask.blind.read(points.value)
        return points._replace(source=BLIND) if is_spent else points
    try:
        stop.ask.read(points.value)
    except BadAnswer:
        return points._replace(value="0")
    return points


# Going back, and giving up


def _answered(fight: Fight, draft: Draft, player: str) -> list[Answer]:
    """The answers that a draft has used so far, in the order of asking.

    A player's list lacks the rolls that nobody is asked for, such as a hidden effect's.
    """
    stop = fight.run(draft, preview=True)
    if not isinstance(stop, Pending):
        return []
    unknown = stop.automatic if player else ()
    return [each for each in stop.answered if each.address not in unknown]


def _refuse_unless_typed(answer: Answer, player: str) -> None:
    if answer.source == "rolled":
        raise Refusal("the program has rolled, and that roll stands")
    if answer.source == BLIND:
        raise Refusal("those points are spent, and that stands")
    if answer.source == "typed" and not same_player(player, answer.by):
        raise Refusal("someone else has answered, and that answer stands")


def go_back(fight: Fight, draft: Draft, player: str) -> tuple[Answer, Pending]:
    """Removes a draft's last answer. Returns it, and the ask that is open again.

    The GM may take back anything. A player may take back only what they typed, and the
    log says so, since the next question may have told them whether the blow hit.
    """
    entry = draft.asked_in
    trial = draft.model_copy(deep=True)
    drafted = trial.answers.setdefault(entry, [])
    # A choice with one option is never asked, so going back goes past it.
    for answer in reversed(_answered(fight, draft, player)):
        if player:
            _refuse_unless_typed(answer, player)
        if answer not in drafted:
            continue
        drafted.remove(answer)
        trial.asked = answer
        stop = fight.run(trial, preview=True)
        if isinstance(stop, Pending) and stop.blank.address == answer.address:
            if player and answer.source != "typed":
                raise Refusal(_NOTHING)
            if player:
                drafted.append(withdrawal(answer, drafted))
            draft.answers = trial.answers
            note_stop(fight, draft, stop)
            return answer, stop
    raise Refusal(_NOTHING)


def abandon(fight: Fight, draft: Draft, player: str) -> None:
    """Ends a shared draft with no entry. Call it while `locked`."""
    if player and not same_player(player, draft.player):
        raise Refusal("only the GM can call that off: answer it")
    answers = draft.known_answers
    if player:
        answers = Seat(fight, player).to_player.answers(answers)
        for answer in answers:
            _refuse_unless_typed(answer, player)
    claims = ", ".join(claim(answer) for answer in answers if answer.by)
    if player and claims:
        text = f"I take back {draft.words[:200]} ({claims[:200]})"
        said = Draft(request=Command("say", {"text": text}), player=player)
        fight.run(said)
    fight.shared_drafts.remove(draft)


# What to say of a command that ended with no entry


def _players_notice(draft: Draft, player: str) -> str:
    """Tells a player that a command ended. It gives no reason, which may be secret."""
    if same_player(player, draft.player):
        return "Your command was called off, and nothing came of it."
    if same_player(player, draft.asked_of):
        return "That roll was called off, and nothing came of it."
    return ""


def _why_impossible(fight: Fight, draft: Draft) -> str:
    """Tells the GM why a command has become impossible. Empty if it still works."""
    try:
        fight.run(draft, preview=True)
    except Refusal as refusal:
        whose = f"{draft.player}'s " if draft.player else ""
        return f'Called off {whose}"{draft.words}": {refusal}.'
    return ""


def _end_notice(fight: Fight, gone: Draft, player: str) -> str:
    """The notice for a draft that has gone. Empty if it was logged, or is another's."""
    fight.refresh()
    if fight.finished(gone) or not makes_entry(fight.spec_of(gone.request)):
        return ""
    return _players_notice(gone, player) if player else _why_impossible(fight, gone)
