"""Asks for the roll or choice at which a command stopped."""

import re

from tracker.core.asks import DECLINE, Amount, Answer, Choose, Roll
from tracker.core.errors import BadAnswer, Refusal
from tracker.core.events import Fact
from tracker.core.text import Line, Span, line, paragraphs
from tracker.engine.answers import Pending, rolled
from tracker.fight import Draft
from tracker.ui.editor import Editor
from tracker.ui.layer import Hints
from tracker.ui.layout import clickable, wrap
from tracker.ui.screens.fight_view import FightLayer, FightView, Focus
from tracker.ui.stack import KEY_TOKEN


class AskPrompt(FightLayer):
    """The command runs again from the top after each answer, so it is always checked against the latest state."""

    def __init__(self, screen: FightView, draft: Draft, pending: Pending) -> None:
        super().__init__(screen)
        self.draft, self.editor = draft, Editor(draft.typed)
        self._refused = False  # then the next character starts afresh
        self._stop_at(pending)

    def _stop_at(self, pending: Pending) -> None:
        self.pending, self.draft.typed = pending, ""
        self.highlighted = (
            pending.ask.default if isinstance(pending.ask, Choose) else ""
        )
        attacks = [
            event
            for event in pending.events
            if isinstance(event, Fact) and event.kind == "attack"
        ]
        self.attacker, self.target = (
            (attacks[-1].by, attacks[-1].who) if attacks else (pending.ask.who, "")
        )
        self.is_volley = len(attacks) > 1
        if (subject := self.target or pending.ask.who) in self.fight.state.combatants:
            self.screen.roster.point(subject)
        self._remember(pending.answered)
        self.draft.command, self.draft.last_number = (
            pending.command,
            self.fight.save.journal.last_number,
        )
        self.fight.draft_file.keep(self.draft)

    def _remember(self, answers: list[Answer]) -> None:
        """Automatic rolls are kept too, so that nothing is rolled twice."""
        known = {
            answer.address: answer
            for answer in (*self.draft.answers.get(self.pending.entry, ()), *answers)
        }
        self.draft.answers[self.pending.entry] = list(known.values())

    def focus(self) -> Focus:
        pending = self.pending
        if pending.entry or self.screen.roster.cursor not in pending.state.combatants:
            return Focus(self.attacker, self.target)
        return Focus(
            self.attacker,
            self.target,
            state=pending.state,
            said=tuple(paragraphs(pending.sentences)),
        )

    def fight_changed(self) -> None:
        if self.fight.finished(self.draft):
            self.close()
            self.screen.tell("Another terminal finished that.")
            return
        try:
            self.fight.do(self.draft, preview=True)
        except Pending as pending:
            if pending.blank != self.pending.blank:
                self.editor.set("")
            self._stop_at(pending)
            self.error = "another terminal changed the fight, so this was checked again"
        except Refusal as refusal:
            self.error = f"another terminal changed the fight: {refusal}"
        else:
            self.error = "another terminal changed the fight, and no more rolls are needed: Enter finishes it"

    def _go_on(self) -> None:
        self.screen.attempt(self.draft)
        self.close()
        if not isinstance(self.stack.top, AskPrompt):
            self.screen.keep_paused()

    def _answer(self, text: str) -> None:
        self._refused = True
        self.pending.ask.read(text)
        self._remember([self.pending.blank._replace(value=text)])
        self._go_on()

    def _typed(self) -> str:
        text = self.editor.text.strip()
        return (
            re.sub(r"[ ,]+", ",", text) if isinstance(self.pending.ask, Roll) else text
        )

    def _enter(self) -> None:
        ask = self.pending.ask
        if text := self._typed():
            numbered = (
                list(ask.options)
                if isinstance(ask, Choose) and text.isdecimal()
                else []
            )
            self._answer(
                numbered[int(text) - 1]
                if 0 < len(text) < 4 and numbered and 0 < int(text) <= len(numbered)
                else text
            )
        elif isinstance(ask, Roll):
            self._remember(
                [
                    rolled(
                        ask,
                        self.pending.blank,
                        f"{self.fight.seed}:{self.pending.entry}",
                    )
                ]
            )
            self._go_on()
        else:
            self._answer(self.highlighted or ask.default)

    def _back(self) -> None:
        """Takes back the last answer, even an automatic one, and asks for it."""
        drafted = self.draft.answers.get(self.pending.entry, [])
        if not (mine := [a for a in self.pending.answered if a in drafted]):
            raise Refusal("there is nothing to go back to: Esc leaves it")
        rolling, self.draft.rolling = self.draft.rolling, "ask"
        try:
            # A choice with one option is never asked, so going back goes past it.
            for answer in reversed(mine):
                drafted.remove(answer)
                try:
                    self.fight.do(self.draft, preview=True)
                except Pending as pending:
                    if pending.blank != self.pending.blank:
                        self._stop_at(pending)
                        self.editor.set("")
                        self.error = f"that was {answer.value}: type another, or go on"
                        return
        finally:
            self.draft.rolling = rolling

    def _pause(self) -> None:
        self.close()
        self.draft.typed = self.editor.text
        if self.editor.text or any(self.draft.answers.values()):
            self.screen.paused.append(self.draft)
        self.screen.keep_paused()

    def key(self, key: str) -> None:
        ask, editor = self.pending.ask, self.editor
        if self._refused and len(key) == 1:
            editor.set("")
        self._refused = False
        if key == "enter":
            self._enter()
        elif key == "escape":
            self._pause()
        elif key == "left" and not editor.text:
            self._back()
        elif key == "?":
            self.screen.do_help()
        elif isinstance(ask, Choose):
            self._choose(ask, key)
        elif key == "r":
            self.draft.rolling = "auto"
            self._enter()
        elif key == "n" and isinstance(ask, Roll) and ask.optional:
            self._answer(DECLINE)
        elif len(key) == 1 and key not in "0123456789=, -":
            raise Refusal("type the number on the dice, or press Enter; Esc pauses")
        elif editor.key(key) and isinstance(ask, Roll) and ask.by_face:
            self._faces(ask)

    def _faces(self, ask: Roll) -> None:
        """Where every face is one digit, the last digit answers."""
        faces = re.findall("[0-9]", self.editor.text)
        if max(ask.dice.sides) < 10 and len(faces) == len(ask.dice.sides):
            self.editor.set("")
            self._answer(",".join(faces))

    def _choose(self, ask: Choose, key: str) -> None:
        options = list(ask.options)
        if key in ("tab", "down", "right", "up", "shift+tab"):
            step = -1 if key in ("up", "shift+tab") else 1
            self.highlighted = options[
                (options.index(self.highlighted) + step) % len(options)
            ]
        elif (
            key.isdecimal()
            and not self.editor.text
            and len(options) < 10
            and 0 < int(key) <= len(options)
        ):
            self._answer(options[int(key) - 1])
        else:
            self.editor.key(key)

    def paste(self, text: str) -> None:
        self.editor.insert(text)

    def _name(self, label: str) -> Span:
        who = self.pending.state.combatants.get(label)
        return (
            Span(who.short_name, f"{who.side} strong")
            if who
            else Span(label or "The GM", "strong")
        )

    def _context(self) -> Line:
        pending = self.pending
        spans = line(Span(f"Entry {pending.entry} · ", "warn") if pending.entry else "")
        if self.target:
            spans += line(self._name(self.attacker), " → ", self._name(self.target))
            weapons = pending.state.combatants[self.attacker].sheet.weapon_names
            weapon = pending.command.args.get("with") or next(iter(weapons), "")
            spans += line(f" · {weapon}" if weapon else "")
        else:
            spans += line(
                Span(self.fight.system.commands[pending.command.verb].help, "dim")
            )
        theirs = [
            a for a in pending.answered if not self.is_volley or a.who == self.attacker
        ]
        for answer in theirs[-4:]:
            whose = "" if self.target or not answer.who else f"{answer.who} "
            spans += line(
                Span(f" · {whose}{answer.key.replace('_', ' ')} ", "dim"), answer.value
            )
        return spans

    def _running_total(self, ask: Roll) -> str:
        try:
            shown = ask.read(self._typed())
        except BadAnswer:
            shown = None
        text = f"{ask.modifier:+}" if ask.modifier else ""
        if isinstance(shown, int) and ask.modifier:
            text = (
                f"face {shown}"
                if self.editor.text.startswith("=")
                else f"{text} = {shown + ask.modifier}"
            )
        return f" {text}" * bool(text) + f" vs {ask.goal}" * bool(ask.goal)

    def footer(self, width: int) -> list[Line]:
        ask, who = self.pending.ask, self._name(self.pending.ask.who)
        typed = self.editor.shown(30)
        if isinstance(ask, Roll):
            verb, total = (
                "may roll" if ask.optional else "rolls",
                Span(self._running_total(ask), "dim"),
            )
            question = line(
                who,
                f" {verb} {ask.what}, ",
                Span(ask.dice.name, "key"),
                ": ",
                *typed,
                total,
            )
        elif isinstance(ask, Amount):
            limits = (
                f" ({ask.least} to {ask.most})"
                if ask.most < 1_000 and ask.least < ask.most
                else ""
            )
            only = f" ({ask.least})" if ask.least == ask.most else ""
            question = line(who, f": {ask.what}{limits}{only}: ", *typed)
        else:
            question = line(
                who, f" picks {ask.what}: ", *(typed if self.editor.text else ())
            )
            for number, (name, effect) in enumerate(ask.options.items(), 1):
                style = "marked" if name == self.highlighted else ""
                # Hard spaces keep an option on one row.
                words = Span(f"{name} ({effect})".replace(" ", "\xa0"), style)
                option = line(" ", Span(f"{number}\xa0", "key"), words, " ")
                question += (
                    clickable(option, f"{KEY_TOKEN}{number}")
                    if len(ask.options) < 10
                    else option
                )
        return [self._context(), *wrap(question, width, 2)]

    def hints(self) -> Hints:
        ask = self.pending.ask
        if isinstance(ask, Choose):
            hints = [("enter", f"takes {self.highlighted[:24]}"), ("tab", "next")]
        elif isinstance(ask, Amount):
            hints = [("enter", "none" if not self.editor.text else "accepts")]
        else:
            hints = [("enter", "accepts" if self.editor.text else "rolls it")]
            hints += [("n", "no")] if ask.optional else []
            hints += [
                ("r", "rolls the rest"),
                *([] if ask.by_face else [("=", "a total")]),
            ]
        return [*hints, ("left", "back"), ("escape", "pause")]
