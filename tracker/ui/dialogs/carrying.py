"""The dialog between two fights: what carries over, chores, and the next name."""

from tracker.core.state import PARTY, Combatant
from tracker.core.text import Line, Span, line
from tracker.core.views import Chore
from tracker.fight.handover import survivors
from tracker.ui.dialogs.command_form import CommandForm
from tracker.ui.dialogs.files import name_after
from tracker.ui.screens.fight_view import FightView
from tracker.ui.toolkit.editor import Editor
from tracker.ui.toolkit.layer import MOVES
from tracker.ui.toolkit.layout import clickable, fit, joined, widest, width_of, wrap
from tracker.ui.toolkit.reader import Reader
from tracker.ui.toolkit.stack import KEY_TOKEN, Hints

_WIDEST_NAME = 16


class NextFight(Reader):
    """Shows what the party carries over, and asks for the next fight's name.

    Until a name is typed, a digit opens one of the game's chores, such as a rest. A
    chore is logged in the present fight.
    """

    def __init__(self, screen: FightView) -> None:
        super().__init__(screen.stack, "What carries over", self._party)
        self.screen = screen
        self.editor = Editor(name_after(screen), selected=True)
        self._drawn_at = screen.fight.head

    @property
    def field(self) -> Editor:
        return self.editor

    def _chores(self) -> dict[str, Chore]:
        if self.editor.text != self.editor.selected:
            return {}
        chores = self.screen.system.chores(self.screen.state)
        return {str(number): chore for number, chore in enumerate(chores, 1)}

    # Keys

    def key(self, key: str) -> None:
        if chore := self._chores().get(key):
            spec = self.screen.commands[chore.verb]
            self.stack.push(CommandForm(self.screen, spec, chore.args))
        elif key == "enter":
            self._carry_on()
        elif key == "escape" or key in MOVES:
            super().key(key)
        else:
            self.edit(key)

    def _carry_on(self) -> None:
        fight = self.screen.fight
        name = self.editor.text.strip()
        path, _ = self.stack.saves.create(name, None, [str(fight.path)])
        told = f"The party carries on from {fight.title}, which is kept."
        self.screen.open_fight(path).tell(told)

    # Drawing

    def _facts(self, who: Combatant) -> list[Line]:
        facts = [Span(who.status, "bad")] if who.status != "ok" else []
        facts += self.screen.system.carried(who.sheet)
        facts += [Span(held.name, "warn") for held in who.conditions]
        facts += [Span(str(counter), "accent") for counter in who.counters]
        return [(fact,) for fact in facts]

    def _party(self, width: int) -> list[Line]:
        system = self.screen.system
        party = survivors(system, self.screen.state)
        names = min(_WIDEST_NAME, widest(who.name for who in party))
        health = widest(system.headline(who.sheet) for who in party)
        rows: list[Line] = []
        for who in party:
            name = fit(line(Span(who.name, f"{who.ink} strong")), names)
            lead = line(*name, "  ", system.headline(who.sheet).ljust(health), "  ")
            margin = width_of(lead)
            facts = joined(self._facts(who), ", ")
            first, *more = wrap(facts, max(_WIDEST_NAME, width - margin)) or [()]
            rows += [(*lead, *first), *(line(" " * margin, *row) for row in more)]
        return [*rows, *self._left_behind()]

    def _left_behind(self) -> list[Line]:
        party = [who for who in self.screen.state.fighters() if who.side == PARTY]
        dead = [who.name for who in party if who.status == "dead"]
        timed = [held.name for who in party for held in who.conditions if held.anchor]
        sentences = []
        if len(dead) == len(party):
            sentences.append("Nobody of the party is left.")
        if dead:
            sentences.append(f"Left behind, dead: {', '.join(dead)}.")
        if timed:
            sentences.append(f"Ends here: {', '.join(dict.fromkeys(timed))}.")
        rows = [line(Span(sentence, "dim")) for sentence in sentences]
        return [(), *rows] if rows else []

    def body(self, width: int, height: int) -> list[Line]:
        if self._drawn_at != self.screen.fight.head:
            self._drawn_at = self.screen.fight.head
            self.rewrap()
        return super().body(width, height)

    def footer(self, width: int) -> list[Line]:
        chores = [
            clickable(line(Span(key, "key"), f" {chore.name}"), KEY_TOKEN + key)
            for key, chore in self._chores().items()
        ]
        label = line(Span("The next fight's name", "key"), ": ")
        typed = (*label, *self.editor.shown(width - width_of(label) - 1))
        offered = line(Span("First: ", "dim"), *joined(chores, "  "))
        return [offered if chores else (), typed]

    def hints(self) -> Hints:
        hints = [hint for hint in super().hints() if hint[0] != "space"]
        return [("enter", "carries the party on"), *hints]
