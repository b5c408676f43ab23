"""JOINED: say what this module is."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from tracker.core.commands import CommandSpec
from tracker.core.errors import Refusal, listing
from tracker.core.house_rules import rolls_are_open
from tracker.core.text import Line, Span, line
from tracker.fight import Question, Reply, Session, Step
from tracker.fight.drafts import THE_GM
from tracker.fight.saves import Saves
from tracker.fight.seats.rights import acts_for_someone
from tracker.fight.seats.seat import WAITING_FOR_THE_GM, for_a_player
from tracker.files.settings import default_settings, load_settings
from tracker.hosting.seating import Seating
from tracker.ui import actions
from tracker.ui.actions import seat_actions
from tracker.ui.dialogs import seat_menus
from tracker.ui.prompts.quick import QuickPrompt
from tracker.ui.screens.base import PlayersScreen
from tracker.ui.screens.seat_view import SeatView
from tracker.ui.toolkit.bindings import Action, key_name
from tracker.ui.toolkit.layout import box, padded, title, wrap, wrap_all
from tracker.ui.toolkit.reader import Reader
from tracker.ui.toolkit.stack import QUICK_TICK, Hints, LayerStack, is_text
from tracker.ui.widgets.arrangement import header

# JOINED ui.screens.seat: A player's screen: its keys, what it says to press, and when
# it calls them.


# The command that each `do_` method gives. An action with no method is a command.
_VERBS = {
    "attack": "attack",
    "attack_group": "attack",
    "burn": "burn",
    "burn_some": "burn",
    "condition": "effect",
    "delay": "delay",
    "next": "next",
}
_MOST_FOOTER_ROWS = 3


def _press(key: str, effect: str) -> Line:
    return (Span(key_name(key), "key"), Span(f" {effect}  ", "dim"))


class SeatScreen(SeatView):
    help_title = "Your seat"
    footer_rows = 1

    def __init__(self, stack: LayerStack, session: Session) -> None:
        session.fight.usual_rolling = stack.settings.rolling
        try:
            session.fight.scene()
        except Refusal:
            session.fight.tables = {}  # the GM's screen says what is wrong with them
        super().__init__(stack, session)
        self._called_for: tuple[int, list[str]] = (0, [])  # the round, and who is up
        self._had_news = False

    @cached_property
    def actions(self) -> tuple[Action, ...]:
        return tuple(filter(self._is_in_the_game, seat_actions(self.system)))

    def _is_in_the_game(self, action: Action) -> bool:
        gives_command = action.name in _VERBS or not hasattr(self, f"do_{action.name}")
        return not gives_command or self._spec_of(action.name) is not None

    def _spec_of(self, action: str) -> CommandSpec | None:
        return self.commands.get(_VERBS.get(action, action))

    # Calling the player

    def tick(self) -> bool:
        self.session.refresh()
        changed = self.settle()
        has_news = self.session.has_news
        if has_news and isinstance(self.stack.top, Reader):
            self.stack.close_above(self)
            changed = True
        self._call(has_news)
        return self.take_incoming() or changed

    def _call(self, has_news: bool) -> None:
        """Rings when a turn or a question comes, and keeps the window's title true."""
        up = self.up
        last_round, were_up = self._called_for
        is_new_turn = up and (self.state.round != last_round or up[0] not in were_up)
        if is_new_turn or (has_news and not self._had_news):
            self.stack.on_bell()
        self._called_for = (self.state.round, up)
        self._had_news = has_news
        title = f"{self._view.title}: {self.session.player}"
        if self.session.question or self.session.paused:
            title = f"Your roll! {title}"
        elif up:
            title = f"Your turn! {title}"
        self.stack.set_title(title)

    def show(self, step: Step) -> None:
        """The log and the header tell of all else."""
        if isinstance(step, Reply) and step.state is None:
            rows = step.rows
            self.stack.push(Reader(self.stack, step.verb.title(), lambda _: rows))
        elif isinstance(step, Question):
            super().show(step)

    # Keys

    def act(self, name: str) -> None:
        """What would be refused is refused before anything is asked for."""
        spec = self._spec_of(name)
        if spec and acts_for_someone(spec):
            self.need_someone()
        if spec and spec.seat == "turn":
            self._need_turn()
        super().act(name)

    def _need_turn(self) -> None:
        if not self.state.round:
            raise Refusal("the fight has not started: wait for the GM")
        if not self.up:
            waits = self._holder_of_turn()
            raise Refusal(WAITING_FOR_THE_GM if waits else "it is not your turn")
        if self.chosen not in self.up:
            self.chosen = self.up[0]

    def move(self, rows: int) -> None:
        super().move(rows)
        self.is_browsing = True
        self._choose_pointed()

    def click(self, token: str) -> None:
        super().click(token)
        self._choose_pointed()

    def _choose_pointed(self) -> None:
        if self.stack.top is self and self.roster.cursor in self.own:
            self.chosen = self.roster.cursor

    def do_next_own(self) -> None:
        at = self.own.index(self.need_someone())
        self.is_browsing = False
        self.chosen = self.own[(at + 1) % len(self.own)]

    def do_attack(self) -> None:
        self.aim(self.ready()[:1] or [self.chosen])

    def do_attack_group(self) -> None:
        ready = self.ready()
        marked = [label for label in ready if label in self.roster.marks]
        self.aim(marked or ready or [self.chosen])

    def do_next(self) -> None:
        self.run("next")

    def do_delay(self) -> None:
        self.stack.push(QuickPrompt(self, self.commands["delay"], targets=[]))

    def do_burn(self) -> None:
        if rolls_are_open(self.state):
            self.run("burn")
        else:
            self.do_burn_some()

    def do_burn_some(self) -> None:
        spec = self.commands["burn"]
        if not rolls_are_open(self.state):
            words = f"how much {self.system.burnable}: it is spent, enough or not"
            points = replace(spec.params[0], required=True, help=words)
            spec = replace(spec, params=(points,))
        self.stack.push(QuickPrompt(self, spec))

    def do_condition(self) -> None:
        self.stack.push(seat_menus.preset_picker(self))

    def do_menu(self) -> None:
        self.stack.push(seat_menus.command_picker(self))

    def do_log(self) -> None:
        self.stack.push(seat_menus.LogReader(self))

    def do_sheet(self) -> None:
        if self.session.paused:
            self.take(self.session.resume)
        else:
            self.stack.push(seat_menus.SheetReader(self))

    def reference(self) -> list[Line]:
        return seat_menus.seat_reference(self)

    # What to press

    def footer(self, width: int) -> list[Line]:
        rows = filter(None, (self.message, self._offer(), self._advice()))
        return wrap_all(rows, width)[-_MOST_FOOTER_ROWS:]

    def _offer(self) -> Line:
        if not self.may_burn or self.session.paused:
            return ()
        points = self.system.burnable
        if self.offer:
            points = f"{self.offer.value} {points}"
        return _press(self.key_of("burn"), f"spends {points} on your last roll")

    def _advice(self) -> Line:
        session = self.session
        if session.paused:
            resumes = _press(self.key_of("sheet"), "takes it up")
            return line(Span("Your roll waits  ", "warn strong"), *resumes)
        if not self.own:
            return line(Span("You have no combatant, so you watch.", "dim"))
        turn = self._turn_words()
        if awaited := session.waiting_for or self._holder_of_turn():
            return line(*turn, Span(f"Waiting for {awaited}.", "warn"))
        return turn

    def _holder_of_turn(self) -> str:
        """The next in sight is shown as up while someone hidden has the turn."""
        is_early = self.state.active in self.own and not self.up
        return THE_GM if is_early else ""

    def _turn_words(self) -> Line:
        ready = self.ready()
        if not ready and self.session.seat.may_pass:
            return _press(self.key_of("next"), "ends your turn")
        if not ready:
            return ()
        names = (self.state.combatants[label].short_name for label in ready)
        return line(Span("Your turn", "marked"), f" {listing(names, 3)}  ")

    def _is_of_use(self, action: Action) -> bool:
        if action.name == "next_own":
            return len(self.own) > 1
        if action.name == "next":
            return self.session.seat.may_pass
        spec = self._spec_of(action.name)
        if spec is None or not acts_for_someone(spec):
            return True
        return bool(self.up if spec.seat == "turn" else self.own)

    def hints(self) -> Hints:
        keyed = (action for action in self.actions if action.keys)
        useful = {action.keys[0] for action in keyed if self._is_of_use(action)}
        return [(key, hint) for key, hint in super().hints() if key in useful]


# JOINED ui.screens.lobby: A player's place at the table: a fight's screen, or a wait
# for the first fight.


def seat_stack(
    saves: Saves, theme: str | None = None, ascii_only: bool | None = None
) -> LayerStack:
    """The account's settings are the GM's. Only who rolls concerns a player."""
    settings = default_settings()
    with suppress(Refusal):
        settings = settings.but(rolls=load_settings().rolls)
    return LayerStack(saves, theme, ascii_only, settings)


class Lobby(PlayersScreen):
    """It stays at the bottom of the stack, and puts each fight's screen above it."""

    table = actions.LOBBY
    footer_rows = 0

    def __init__(self, stack: LayerStack, seating: Seating) -> None:
        super().__init__(stack)
        stack.tick_seconds = QUICK_TICK
        stack.explain = for_a_player
        self.seating = seating
        self.seat: SeatScreen | None = None

    def tick(self) -> bool:
        changed = self.seating.refresh()
        session = self.seating.session
        if session and not (self.seat and self.seat.session is session):
            if self.stack.top.field:
                self.stack.stray_keys.expect_late(is_text, begun=True)
            self.stack.close_above(self)
            self.seat = self.stack.push(SeatScreen(self.stack, session))
            changed = True
        if self.seat:
            self.seat.gm_away = self.seating.gm_away
        return changed

    def header(self, width: int) -> Line:
        name = line(Span(self.seating.player, "party"))
        return header("tracker", "", (), name, width)

    def body(self, width: int, height: int) -> list[Line]:
        words = line("You are seated. The fight appears here when the GM shows one.")
        return box(padded(wrap(words, width - 4)), width, height, title("No fight yet"))
