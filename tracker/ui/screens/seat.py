"""A player's screen, put together from its parts, and the lobby that opens it.

`seat_view` draws the fight, and `seat_keys` lists the keys with their handlers.
"""

from contextlib import suppress
from functools import cached_property

from tracker.core.commands import CommandSpec
from tracker.core.errors import Refusal, listing
from tracker.core.text import Line, Span, line
from tracker.fight import Question, Reply, Session, Step
from tracker.fight.drafts import THE_GM
from tracker.fight.saves import Saves
from tracker.fight.seats.rights import waits_for_turn
from tracker.fight.seats.seat import WAITING_FOR_THE_GM, acts_for_someone, for_a_player
from tracker.files.settings import Settings, load_settings
from tracker.hosting.seating import Seating
from tracker.ui import actions
from tracker.ui.actions import key_words
from tracker.ui.dialogs.seat_menus import seat_reference
from tracker.ui.prompts.ask import AskPrompt
from tracker.ui.screens.base import PlayersScreen
from tracker.ui.screens.play_keys import handlers_of
from tracker.ui.screens.seat_keys import SEAT_KEYS, seat_actions
from tracker.ui.screens.seat_view import SeatView
from tracker.ui.toolkit.bindings import Action
from tracker.ui.toolkit.layout import box, padded, title, wrap, wrap_all
from tracker.ui.toolkit.reader import Reader
from tracker.ui.toolkit.stack import QUICK_TICK, Handlers, Hints, LayerStack, Topic
from tracker.ui.toolkit.stray_keys import is_text
from tracker.ui.widgets.arrangement import header

_MOST_FOOTER_ROWS = 3


class Caller:
    """Calls the player to their turn or roll, by the bell and the window's title."""

    def __init__(self, screen: SeatView) -> None:
        self._screen = screen
        self._round = 0
        self._were_up: list[str] = []
        self._had_news = False

    def call(self, has_news: bool) -> None:
        screen = self._screen
        session = screen.session
        up = screen.follower.up
        is_new_round = screen.state.round != self._round
        is_new_turn = up and (is_new_round or up[0] not in self._were_up)
        if is_new_turn or (has_news and not self._had_news):
            screen.stack.on_bell()
        self._round = screen.state.round
        self._were_up = up
        self._had_news = has_news
        words = f"{screen.follower.view.title}: {session.player}"
        if session.question or session.paused:
            words = f"Your roll! {words}"
        elif up:
            words = f"Your turn! {words}"
        screen.stack.title = words


class SeatScreen(SeatView):
    help_title = "Your seat"
    footer_rows = 1
    keys = SEAT_KEYS

    def __init__(self, stack: LayerStack, session: Session) -> None:
        session.fight.usual_rolling = stack.settings.rolling
        try:
            session.fight.scene()
        except Refusal:
            session.fight.tables = {}  # the GM's screen reports the bad roll table
        super().__init__(stack, session)
        self._caller = Caller(self)

    def tick(self) -> bool:
        self.session.refresh()
        changed = self.follower.follow_others()
        has_news = self.session.has_news
        if has_news and isinstance(self.stack.top, Reader):
            self.stack.close_above(self)
            changed = True
        self._caller.call(has_news)
        return self.open_incoming() or changed

    # Input

    @cached_property
    def actions(self) -> tuple[Action, ...]:
        return seat_actions(self)

    def handlers(self) -> Handlers:
        return handlers_of(self)

    def _command_of(self, action: str) -> CommandSpec | None:
        """The command that an action gives, if any: `effect` for `condition`."""
        verbs = {self.action_for(verb): verb for verb in self.commands}
        verbs |= {key.name: key.verb for key in self.keys}
        return self.commands.get(verbs.get(action, ""))

    def act(self, name: str) -> None:
        """Refuses a command that the player may not give now, before any prompt."""
        spec = self._command_of(name)
        if spec and acts_for_someone(spec):
            self.need_someone()
        if spec and waits_for_turn(spec, self.state):
            self._need_turn()
        super().act(name)

    def _need_turn(self) -> None:
        up = self.follower.up
        if not self.state.round:
            raise Refusal("the fight has not started: wait for the GM")
        if not up:
            waits = _gm_holds_turn(self)
            raise Refusal(WAITING_FOR_THE_GM if waits else "it is not your turn")
        if self.follower.chosen not in up:
            self.follower.chosen = up[0]

    # Output

    def show(self, step: Step) -> None:
        """Opens a query's reply or a question. The log and header show the rest."""
        if isinstance(step, Reply) and step.state is None:
            rows = step.rows
            self.stack.push(Reader(self.stack, step.verb.title(), lambda _: rows))
        elif isinstance(step, Question):
            self.stack.push(AskPrompt(self, step))

    def footer(self, width: int) -> list[Line]:
        rows = filter(None, (self.message, _offer(self), _advice(self)))
        return wrap_all(rows, width)[-_MOST_FOOTER_ROWS:]

    def hints(self) -> Hints:
        hinted = (action for action in self.actions if action.keys and action.hint)
        useful = {action.keys[0] for action in hinted if self._is_of_use(action)}
        return [(key, hint) for key, hint in super().hints() if key in useful]

    def _is_of_use(self, action: Action) -> bool:
        if action.name == "next_own":
            return len(self.own) > 1
        if action.name == "next":
            return self.session.seat.may_pass
        spec = self._command_of(action.name)
        if spec is None or not acts_for_someone(spec):
            return True
        return bool(self.follower.up if waits_for_turn(spec, self.state) else self.own)

    def reference(self) -> list[Topic]:
        return seat_reference(self)


# The footer's words


def _offer(screen: SeatView) -> Line:
    if not screen.follower.may_burn or screen.session.paused:
        return ()
    points = screen.system.burnable
    if offer := screen.follower.offer:
        points = f"{offer.value} {points}"
    return key_words(screen.key_of("burn"), f"spends {points} on your last roll")


def _advice(screen: SeatView) -> Line:
    session = screen.session
    if session.paused:
        resumes = key_words(screen.key_of("sheet"), "takes it up")
        return line(Span("Your roll waits  ", "warn strong"), *resumes)
    if not screen.own:
        return line(Span("You have no combatant, so you watch.", "dim"))
    turn = _turn_words(screen)
    if awaited := session.waiting_for or (THE_GM if _gm_holds_turn(screen) else ""):
        return line(*turn, Span(f"Waiting for {awaited}.", "warn"))
    return turn


def _gm_holds_turn(screen: SeatView) -> bool:
    """Whether a hidden combatant has the turn, while the player's is shown as up."""
    return screen.state.active in screen.own and not screen.follower.up


def _turn_words(screen: SeatView) -> Line:
    ready = screen.ready()
    if not ready and screen.session.seat.may_pass:
        return key_words(screen.key_of("next"), "ends your turn")
    if not ready:
        return ()
    names = (screen.state.combatants[label].short_name for label in ready)
    return line(Span("Your turn", "marked"), f" {listing(names, 3)}  ")


# The lobby


def seat_stack(
    saves: Saves, theme: str | None = None, ascii_only: bool | None = None
) -> LayerStack:
    """A layer stack for a player. Of the GM's settings it takes only who rolls."""
    settings = Settings()
    with suppress(Refusal):
        settings = settings.but(rolls=load_settings().rolls)
    return LayerStack(saves, theme, ascii_only, settings)


class Lobby(PlayersScreen):
    """Waits for the GM to show a fight, and opens each fight's seat above itself."""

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
