"""Catching up a whole campaign from the GM's screen, asking for any new roll."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from tracker.core.errors import Refusal
from tracker.core.text import Line, line
from tracker.fight import Fight, Preview, Question, Reply, Step
from tracker.fight.campaign import Campaigns, behind_words
from tracker.fight.carrying import Progress, catch_up
from tracker.fight.correcting import CATCH_UP
from tracker.ui.dialogs.correction import what_changes
from tracker.ui.prompts.ask import AskPrompt
from tracker.ui.screens.fight_view import FightView
from tracker.ui.toolkit.dialog import On, warning
from tracker.ui.toolkit.layout import title
from tracker.ui.toolkit.reader import Reader
from tracker.ui.toolkit.stack import LayerStack

_OFFER = (
    "Catching up brings the party in afresh, and works out the later entries again on "
    "their own dice. One undo in a fight takes it back there."
)


class _Visit(FightView):
    """Shows another fight while it asks for rolls. The players stay where they are."""

    def __init__(
        self, stack: LayerStack, path: Path, done: Callable[[Reply], None]
    ) -> None:
        super().__init__(stack, Fight(path))
        self._done = done
        self._reply: Reply | None = None

    def show(self, step: Step) -> None:
        if isinstance(step, Question):
            self.stack.push(AskPrompt(self, step))
        elif isinstance(step, Preview):
            self.take(self.session.confirm)
        elif isinstance(step, Reply):
            self._reply = step

    def tick(self) -> bool:
        return self.after_input()

    def after_input(self) -> bool:
        if self.stack.top is not self:
            return False
        if self.session.paused[-1:] == [CATCH_UP]:
            self.session.discard()
        self.close()
        if self._reply:
            self._done(self._reply)
        return True


def _behind_around(path: Path, folder: Path) -> list[str]:
    """The names of the campaign's fights that are behind. Refuses if there are none."""
    campaigns = Campaigns(path.parent, folder)
    this = campaigns.summary(path)
    linked = [*campaigns.leading_to(this)[:-1], *campaigns.onward(this)]
    behind = [each.name for each in linked if campaigns.is_behind(each)]
    if not behind:
        raise Refusal(campaigns.gap(this) or "no fight of this campaign is behind")
    return behind


def _catch_up_around(path: Path, folder: Path) -> list[Progress]:
    campaigns = Campaigns(path.parent, folder)
    first = next(iter(campaigns.behind_up_to(path)), campaigns.summary(path))
    return list(catch_up(campaigns, first, "usual"))


class CatchingUp(Reader):
    """Names the fights that are behind. Enter catches them up, and reports."""

    def __init__(self, screen: FightView) -> None:
        super().__init__(screen.stack, "Catching up")
        self.screen = screen
        self._place = (screen.fight.path, self.stack.saves.folder)
        self._caught_up: list[Progress] = []
        looking = partial(_behind_around, *self._place)
        self.load(looking, self._offer, "Looking for fights that are behind…")

    def _offer(self, behind: list[str]) -> None:
        news = warning(f"The party has changed, so {behind_words(behind)}.")
        self.turn_to(lambda _: [news, (), line(_OFFER)])
        self.extras = [On("enter", self._go_on, "catches up")]

    def _go_on(self) -> None:
        self.extras = []
        self.load(partial(_catch_up_around, *self._place), self._report)

    def _report(self, found: list[Progress]) -> None:
        self._caught_up += [step for step in found if step.reply]
        told = [*(step for step in found if step.obstacle), *self._caught_up]
        self.turn_to(lambda _: [row for step in told for row in _told(step)])
        self.screen.behind.look_soon()
        self.screen.session.refresh()
        if asking := next((step for step in found if step.asks), None):
            ask = partial(self._ask, asking)
            self.extras = [On("enter", ask, f"asks in {asking.fight.name}")]
            if self.stack.top is self:
                ask()

    def _ask(self, step: Progress) -> None:
        def done(reply: Reply) -> None:
            self._caught_up.append(Progress(step.fight, reply))
            self._go_on()

        self.stack.push(_Visit(self.stack, step.fight.path, done)).run(CATCH_UP)


def _told(step: Progress) -> list[Line]:
    if not step.reply:
        return [warning(f"{step.fight.name} is still behind: {step.obstacle}."), ()]
    return [title(f"{step.fight.name} has caught up"), *what_changes(step.reply), ()]
