"""Splits an attack into single blows, so that their questions can be open together.

`attack mutants meg,rook` becomes `attack m1 meg`, `attack m2 rook` and so on. The whole
attack is played once to find each blow's target and dice. A blow that must ask someone
is left there, and the next blow is rolled.
"""

from collections import Counter
from copy import copy
from dataclasses import replace
from typing import Any, NamedTuple

from tracker.core.asks import Amount, Answer, Ask, Choose, Need, Occurrence, Roll
from tracker.core.combat import added_key
from tracker.core.commands import Args, Command
from tracker.core.routines import PICK_ANSWER, weapon_due
from tracker.core.scene import Rule, Scene
from tracker.engine.answer_book import AnswerBook, Pending, Sources, rolled
from tracker.engine.driver import default_reply, run_rule

_LEFT_OPEN = object()  # the reply to an ask that has no answer yet
_OF_THE_WHOLE = ("attackers", "targets", "pick", "nth", "nth_received")


class Blow(NamedTuple):
    attacker: str
    target: str
    command: Command
    answers: list[Answer]  # numbered as for a single attack: `soak`, never `soak#2`


def single_blows(scene: Scene[Any], command: Command, sources: Sources) -> list[Blow]:
    return _Splitter(scene, command, sources).play()


class _Splitter:
    def __init__(self, scene: Scene[Any], command: Command, sources: Sources) -> None:
        self._attack = scene.system.attack
        system = copy(scene.system)
        system.attack = self._strike  # type: ignore[method-assign]
        self._book = AnswerBook(replace(scene, system=system), command, sources)
        self._known = [*sources.recorded, *sources.given]
        self._blows: list[Blow] = []
        self._asking: object = None  # the latest step of the game's `attack`
        # Within the current blow, for each combatant: the rule's own `Occurrence`s, as
        # for two weapons, and how often each key has been asked.
        self._parts = Counter[str]()
        self._asked = Counter[tuple[str, str]]()

    def play(self) -> list[Blow]:
        book = self._book
        run_rule(book.scene, book.command, self._reply_to, book.events)
        return self._blows

    def _reply_to(self, need: Need) -> Any:
        if not isinstance(need, Roll | Choose | Amount):
            if isinstance(need, Occurrence) and need is self._asking:
                self._parts[need.who] += 1
            return self._book.reply_to(need)
        before = len(self._book.used)
        try:
            reply = self._book.answer(need)
        except Pending as pending:
            if need is self._asking:
                return _LEFT_OPEN
            return self._stand_in(need, pending.blank)
        key = need.who, need.key
        self._asked[key] = max(self._parts[need.who], self._asked[key] + 1)
        if self._blows and need.key not in PICK_ANSWER:
            self._blows[-1].answers.extend(
                each._replace(nth=self._asked[key]) for each in self._book.used[before:]
            )
        return reply

    def _stand_in(self, ask: Ask, blank: Answer) -> Any:
        """Answers an ask between two blows, such as the roll for a random target."""
        if isinstance(ask, Roll):
            return ask.read(rolled(ask, blank, self._book.sources.seed).value)
        return default_reply(ask)

    def _strike(
        self, scene: Scene[Any], attacker: str, target: str, args: Args
    ) -> Rule[None]:
        """Stands in for the game's `attack`, and ends it at its first open question."""
        nth = args.get("nth", 1)
        blow = Blow(attacker, target, _alone(scene, attacker, target, args), [])
        self._blows.append(blow)
        self._parts.clear()
        self._asked.clear()
        blow.answers.extend(
            each._replace(key=added_key(attacker, 1))
            for each in self._known
            if each.key == added_key(attacker, nth)
        )
        rule = self._attack(scene, attacker, target, args)
        reply = None
        while reply is not _LEFT_OPEN:
            try:
                self._asking = step = rule.send(reply)
            except StopIteration:
                return
            reply = yield step
        blow.answers[:0] = self._typed_ahead(blow, nth, args.get("nth_received", 1))

    def _typed_ahead(self, blow: Blow, nth: int, received: int) -> list[Answer]:
        """The answers for the rest of an open blow, such as a critical's `dmg=3`."""
        used = {(each.who, each.key) for each in blow.answers}
        ahead = []
        for answer in self._known:
            owners = [
                who
                for who, place in ((blow.attacker, nth), (blow.target, received))
                if answer.who in ("", who) and answer.nth == place
            ]
            is_spent = any((who, answer.key) in used for who in owners)
            if owners and not is_spent and answer.source != "recalled":
                who = owners[0] if len(owners) == 1 else ""
                ahead.append(answer._replace(who=who, nth=1))
        return ahead


def _alone(scene: Scene[Any], attacker: str, target: str, args: Args) -> Command:
    """One blow as a command. A later blow of a routine names its weapon."""
    own = {
        name: value
        for name, value in args.items()
        if name not in _OF_THE_WHOLE and value is not None
    }
    if (nth := args.get("nth", 1)) > 1 and scene.sheet(attacker).weapon_names:
        own.setdefault("with", weapon_due(scene.state, attacker, nth))
    return Command("attack", {"attackers": [attacker], "targets": [target], **own})
