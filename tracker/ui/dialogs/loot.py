"""The pile that the fallen left, dealt out to the party a piece at a time."""

from functools import partial

from tracker.core.commands import Command
from tracker.core.gear_lists import (
    Spoil,
    as_gear,
    companions,
    outlook,
    shares_packs,
    spoils,
)
from tracker.core.items import COUNTERS, find
from tracker.core.state import Combatant
from tracker.core.text import Line, Span, line, paragraphs
from tracker.core.views import LOOT_PILE, Chore
from tracker.ui.dialogs.command_form import CommandForm
from tracker.ui.screens.fight_view import FightView
from tracker.ui.toolkit.dialog import (
    LIST_MOVES,
    SIDEWAYS,
    TABS,
    Dialog,
    Keys,
    On,
    steps,
)
from tracker.ui.toolkit.layout import fit, padded, widest, wrap_all
from tracker.ui.toolkit.picker import RowList

_WIDEST_NAME = 16


class LootPile(Dialog):
    """Lists the loot above the party, with what the chosen thing would do for each."""

    has_field = False

    def __init__(self, screen: FightView) -> None:
        super().__init__(screen.stack)
        self.screen = screen
        self.things = RowList()
        self.takers = RowList()
        self.packs = False  # whether things go into the pack

    def _heaps(self) -> list[list[Spoil]]:
        """The pile, with armor first and like things together."""
        heaps: dict[object, list[Spoil]] = {}
        for spoil in spoils(self.screen.state):
            heaps.setdefault((spoil.owner.kind, repr(spoil.held)), []).append(spoil)
        places = [*self.screen.system.sheet_type.portable, "pack", COUNTERS]
        self.things.move(0, len(heaps))

        def rank(heap: list[Spoil]) -> tuple[int, str, str, str]:
            owner, _, (place, thing) = heap[0]
            return places.index(place), owner.kind, thing.name, repr(thing)

        return sorted(heaps.values(), key=rank)

    def _gift(self, spoil: Spoil, taker: Combatant) -> Command:
        args = {"who": spoil.owner.label, "piece": spoil.name, "to": taker.label}
        if spoil.held.place == COUNTERS:
            return Command("give", {**args, "count": spoil.held.thing.value})
        return Command("give", {**args, "pack": self.packs})

    def _deal(self, at: int) -> None:
        heaps = self._heaps()
        party = companions(self.screen.state)
        if not heaps or at >= len(party):
            return
        self.takers.at = at
        spoil = heaps[self.things.at][0]
        gift = self._gift(spoil, party[at])
        if gift.args.get("count", 1) > 1:
            form = CommandForm(self.screen, self.screen.commands["give"], gift.args)
            form.go_to("count")
            self.stack.push(form)
        else:
            self.screen.run(gift)

    def _give_all(self) -> None:
        fallen = {spoil.owner.label: 1 for spoil in spoils(self.screen.state)}
        args = {"who": list(fallen) or None, "pack": self.packs}
        self.stack.push(CommandForm(self.screen, self.screen.commands["loot"], args))

    def _switch_packs(self) -> None:
        self.packs = not self.packs

    def keys(self) -> Keys:
        party = companions(self.screen.state)
        yield On("1-9", None, "gives it")
        yield from steps({str(at + 1): at for at in range(9)}, self._deal)
        yield On("enter", partial(self._deal, self.takers.at))
        next_thing = partial(self.things.move, count=len(self._heaps()))
        yield from steps(LIST_MOVES, next_thing, "next thing")
        yield from steps(SIDEWAYS | TABS, partial(self.takers.move, count=len(party)))
        yield On("p", self._switch_packs, "to use" if self.packs else "to packs")
        if "loot" in self.screen.commands:
            yield On("L", self._give_all, "all to one")
        yield On("u", partial(self.screen.run, "undo"), "undo")
        yield On("U", partial(self.screen.run, "redo"))
        yield On("q", self.close)

    def cancel_hint(self) -> str:
        return "done"

    def _heap_row(self, heap: list[Spoil]) -> Line:
        owner, _, (place, thing) = heap[0]
        row = line(Span("#   ", "dim"), str(thing))
        if place != COUNTERS:
            row = as_gear(self.screen.system, owner, thing).row
        many = f" ×{len(heap)}" if len(heap) > 1 else ""
        return line(*row, Span(many, "strong"), Span(f"  from {owner.kind}", "dim"))

    def _would_do(self, spoil: Spoil, taker: Combatant) -> str:
        place, thing = spoil.held
        if place == COUNTERS:
            return f"has {find(taker.counters, thing.name) or f'no {thing.name}'}"
        if self.packs:
            packed = ", ".join(each.name for each in taker.sheet.packed)
            return f"packed: {packed or 'nothing'}"
        screen = self.screen
        gift = self._gift(spoil, taker)
        if does := outlook(screen.system, screen.state, gift, taker.label):
            return does
        if taker.sheet.place_for(thing) != "weapons":
            return "no number changes"
        return f"has {', '.join(taker.sheet.weapon_names) or 'no weapon'}"

    def floating_height(self, width: int, most: int) -> int:
        return most

    def body(self, width: int, height: int) -> list[Line]:
        heaps = self._heaps()
        party = companions(self.screen.state)
        if not heaps or not party:
            rows = [line(Span(" Nothing is left to deal out.", "dim"))]
            return self.things.draw(rows, "Loot", width, height)
        names = min(_WIDEST_NAME, widest(who.name for who in party))
        takers = [
            line(
                Span(f"{number} " if number < 10 else "  ", "key"),
                *fit(line(Span(who.name, f"{who.ink} strong")), names),
                f"  {self._would_do(heaps[self.things.at][0], who)}",
            )
            for number, who in enumerate(party, 1)
        ]
        self.takers.move(0, len(party))
        below = min(len(party) + 2, height // 2)
        pile = padded(map(self._heap_row, heaps))
        question = "Into whose pack?" if self.packs else "Who takes it?"
        return [
            *self.things.draw(pile, "Loot", width, height - below),
            *self.takers.draw(padded(takers), question, width, below),
        ]

    def footer(self, width: int) -> list[Line]:
        timeline = self.screen.fight.timeline
        last = timeline.entry(len(timeline)) if len(timeline) else None
        if last and last.command.verb in ("give", "loot"):
            return wrap_all(paragraphs(last.sentences), width)[-2:]
        return []


def chores_of(screen: FightView) -> list[Chore]:
    """The game's chores, and in any game the loot pile if there is one."""
    chores = screen.system.chores(screen.state)
    has_pile = spoils(screen.state) and shares_packs(screen.system)
    return [*chores, LOOT_PILE] if has_pile and LOOT_PILE not in chores else chores


def open_chore(screen: FightView, chore: Chore) -> None:
    """Opens the loot pile or a chore's form, or runs a chore that needs no form."""
    spec = screen.commands[chore.verb]
    if chore == LOOT_PILE:
        screen.stack.push(LootPile(screen))
    elif spec.then:
        screen.run(Command(chore.verb, chore.args))
    else:
        screen.stack.push(CommandForm(screen, spec, chore.args))
