"""Asks for the roll or choice at which a command stopped."""

import re
from collections.abc import Callable

from tracker.core.asks import DECLINE, Amount, Choose, Roll
from tracker.core.errors import BadAnswer, Refusal
from tracker.core.text import Line, Span, line
from tracker.fight import Question, Step
from tracker.ui.editor import Editor
from tracker.ui.layer import Hints
from tracker.ui.layout import clickable, wrap
from tracker.ui.screens.fight_view import FightLayer, FightView, Focus
from tracker.ui.stack import KEY_TOKEN


class AskPrompt(FightLayer):
    """Draws the session's question, and feeds it the answer."""

    def __init__(self, screen: FightView, question: Question) -> None:
        super().__init__(screen)
        self.session = screen.session
        self.editor = Editor(question.typed)
        self._refused = False  # then the next character starts afresh
        self._show(question)

    def _show(self, question: Question) -> None:
        self.question = question
        ask = question.ask
        self.highlighted = ask.default if isinstance(ask, Choose) else ""
        subject = question.target or ask.who
        if subject in self.screen.state.combatants:
            self.screen.roster.point(subject)

    def focus(self) -> Focus:
        question = self.question
        if question.entry or self.screen.roster.cursor not in question.state.combatants:
            return Focus(question.attacker, question.target)
        return Focus(
            question.attacker, question.target, state=question.state, said=question.said
        )

    def fight_changed(self) -> None:
        notice = self.session.recheck()
        question = self.session.question
        if question is None:
            self.close()
            self.screen.tell(notice)
            return
        if question.blank != self.question.blank:
            self.editor.set("")
        self._show(question)
        self.error = notice

    def _go_on(self, move: Callable[[], Step]) -> None:
        self._refused = True
        self.screen.take(move)
        self.close()

    def _answer(self, text: str) -> None:
        self._go_on(lambda: self.session.answer(text))

    def _typed(self) -> str:
        text = self.editor.text.strip()
        return (
            re.sub(r"[ ,]+", ",", text) if isinstance(self.question.ask, Roll) else text
        )

    def _meant(self) -> str:
        """The answer that Enter gives. An option may be given by its number."""
        ask = self.question.ask
        text = self._typed()
        if not isinstance(ask, Choose):
            return text
        numbered = {str(number): name for number, name in enumerate(ask.options, 1)}
        return numbered.get(text, text or self.highlighted)

    def _back(self) -> None:
        question = self.session.back()
        self._show(question)
        self.editor.set("")
        self.error = f"that was {question.taken_back}: type another, or go on"

    def _pause(self) -> None:
        self.close()
        self.session.pause(self.editor.text)

    def key(self, key: str) -> None:
        ask, editor = self.question.ask, self.editor
        if self._refused and len(key) == 1:
            editor.set("")
        self._refused = False
        if key == "enter":
            self._answer(self._meant())
        elif key == "escape":
            self._pause()
        elif key == "left" and not editor.text:
            self._back()
        elif key == "?":
            self.screen.do_help()
        elif isinstance(ask, Choose):
            self._choose(ask, key)
        elif key == "r":
            self._go_on(lambda: self.session.roll_the_rest(self._meant()))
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
        who = self.question.state.combatants.get(label)
        return (
            Span(who.short_name, f"{who.side} strong")
            if who
            else Span(label or "The GM", "strong")
        )

    def _context(self) -> Line:
        question = self.question
        spans = line(
            Span(f"Entry {question.entry} · ", "warn") if question.entry else ""
        )
        if question.target:
            spans += line(
                self._name(question.attacker), " → ", self._name(question.target)
            )
            weapons = question.state.combatants[question.attacker].sheet.weapon_names
            weapon = question.command.args.get("with") or next(iter(weapons), "")
            spans += line(f" · {weapon}" if weapon else "")
        else:
            spans += line(
                Span(self.fight.system.commands[question.command.verb].help, "dim")
            )
        theirs = [
            a
            for a in question.answered
            if not question.is_volley or a.who == question.attacker
        ]
        for answer in theirs[-4:]:
            whose = "" if question.target or not answer.who else f"{answer.who} "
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
        ask, who = self.question.ask, self._name(self.question.ask.who)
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
        ask = self.question.ask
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
