"""Moving through a campaign: carrying the party on, and catching later fights up."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from tracker.core.errors import Refusal, listing
from tracker.core.state import PARTY, Combatant
from tracker.core.text import Line, Span, joined, line
from tracker.core.views import Chore
from tracker.fight import Fight, Preview, Question, Reply, Step
from tracker.fight.campaign import Campaigns, Summary, behind_words, survivors
from tracker.fight.carrying import Progress, carry, catch_up, open_questions
from tracker.fight.correcting import CATCH_UP
from tracker.ui.dialogs.correction import what_changes
from tracker.ui.dialogs.files import name_after
from tracker.ui.dialogs.loot import chores_of, open_chore
from tracker.ui.prompts.ask import AskPrompt
from tracker.ui.screens.fight_view import FightView
from tracker.ui.toolkit.background import Background
from tracker.ui.toolkit.dialog import ARROWS, PAGES, Keys, On, dim, steps, warning
from tracker.ui.toolkit.layout import (
    clickable,
    fit,
    restyled,
    title,
    widest,
    width_of,
    wrap,
)
from tracker.ui.toolkit.picker import has_every_word
from tracker.ui.toolkit.reader import Reader
from tracker.ui.toolkit.stack import KEY_TOKEN, LayerStack

_WIDEST_NAME = 16
_MOST_FIGHTS_SHOWN = 4
_FIGHT_TOKEN = "fight:"
_OFFER = (
    "Catching up brings the party in afresh, and works out the later entries again on "
    "their own dice. One undo in a fight takes it back there."
)


def _destinations(campaigns: Campaigns, path: Path) -> list[Summary]:
    """The fights that follow this one already, and then this game's prepared ones."""
    this = campaigns.summary(path)
    later = [fight for fight in campaigns.later(this) if not fight.problem]
    linked = {fight.path for fight in (*campaigns.leading_to(this), *later)}
    prepared = [
        fight
        for fight in campaigns.fights
        if (fight.stage, fight.system) == ("prepared", this.system)
        and fight.path not in linked
    ]
    return later + sorted(prepared, key=lambda fight: (bool(fight.link), fight.name))


class NextFight(Reader):
    """Shows what the party carries over, and asks where it goes.

    Up and Down choose between a new fight and the prepared ones. Typing names the new
    fight, and narrows the others. Until a name is typed, a digit opens one of the
    game's chores, such as a rest. A chore is logged in the present fight.
    """

    centred = False
    has_field = True

    def __init__(self, screen: FightView) -> None:
        super().__init__(screen.stack, "What carries over", self._party)
        self.screen = screen
        self.editor.set(name_after(screen), selected=True)
        self._at = 0  # the new fight, or else one of `_offered`, from 1
        self._fights: list[Summary] = []
        self._identity = screen.fight.identity
        campaigns = Campaigns.around(screen.fight, self.stack.saves.folder)
        self._finding = Background(self.stack)  # typing does not wait for it
        job = partial(_destinations, campaigns, screen.fight.path)
        self._finding.start(job, self._fights.extend)
        self.tick()

    def tick(self) -> bool:
        return self._finding.tick()

    def fight_changed(self) -> None:
        self.rewrap()

    @property
    def _typed(self) -> str:
        return "" if self.editor.is_untouched else self.editor.text.strip()

    def _offered(self) -> list[Summary]:
        return [each for each in self._fights if has_every_word(each.name, self._typed)]

    def edited(self) -> None:
        self._at = 0

    def _chores(self) -> dict[str, Chore]:
        chores = chores_of(self.screen) if self.editor.is_untouched else []
        return {str(number): chore for number, chore in enumerate(chores, 1)}

    # Keys

    def keys(self) -> Keys:
        for key, chore in self._chores().items():
            yield On(key, partial(self._open, chore))
        yield On("enter", self._carry_on, "carries the party on")
        scrolls = "scrolls" if self.scrolls else ""
        yield from steps(ARROWS, self._step, "chooses" if self._fights else scrolls)
        yield from steps(PAGES, self.scroll, scrolls if self._fights else "")

    def _open(self, chore: Chore) -> None:
        open_chore(self.screen, chore)
        self.rewrap()

    def _step(self, step: int) -> None:
        self._finding.finish()
        if self._fights:
            self._at = (self._at + step) % (len(self._offered()) + 1)
        else:
            self.scroll(step)

    def click(self, token: str) -> None:
        if token.startswith(_FIGHT_TOKEN):
            self._at = int(token.removeprefix(_FIGHT_TOKEN))
            self._carry_on()

    def _chosen(self) -> Summary | None:
        if self._at:
            return self._offered()[self._at - 1]
        if not self._typed:
            return None
        self._finding.finish()
        return next((each for each in self._fights if each.name == self._typed), None)

    def _carry_on(self) -> None:
        fight = self.screen.fight
        chosen = self._chosen()
        told = f"The party carries on from {fight.title}, which is kept."
        if chosen is None:
            name = self.editor.text.strip()
            path, _ = self.stack.saves.create(name, None, [str(fight.path)])
        elif chosen.link and chosen.link.identity == self._identity:
            path = chosen.path
            told = f"The party came here from {fight.title} before."
        else:
            path = chosen.path
            with Fight(path) as prepared:
                carry(fight, prepared)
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
        rows = [
            line(Span(words, "warn")) for words in open_questions(self.screen.fight)
        ]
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

    def footer(self, width: int) -> list[Line]:
        chores = [
            clickable(line(Span(key, "key"), f" {chore.name}"), KEY_TOKEN + key)
            for key, chore in self._chores().items()
        ]
        typed = self.field_row(line(Span("A new fight's name", "key"), ": "), width - 2)
        offered = dim("First: ") + joined(chores, "  ")
        return [offered if chores else (), *self._choices(typed, width)]

    def _choices(self, new: Line, width: int) -> list[Line]:
        """The row of the new fight, and below it a few of the others."""
        fights = self._offered()
        if not fights:
            return [new]
        names = min(width // 3, widest(fight.name for fight in fights))
        first = max(0, self._at - _MOST_FIGHTS_SHOWN)
        shown = fights[first : first + _MOST_FIGHTS_SHOWN]
        rows = [line("  " if self._at else "> ", *new)]
        for at, fight in enumerate(shown, first + 1):
            about = f"  {fight.progress}: {listing(fight.foes, 3) or 'no foes'}"
            if fight.link:
                about += f" · has the party of {fight.link.name}"
            row = fit(line(Span(fight.name, "strong")), names) + dim(about)
            row = fit(line("> " if at == self._at else "  ", *row), width)
            row = restyled(row, "cursor") if at == self._at else row
            rows.append(clickable(row, f"{_FIGHT_TOKEN}{at}"))
        if more := len(fights) - len(shown):
            rows.append(line(Span(f"  and {more} more: type part of a name", "dim")))
        return rows


# Catching up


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


def _behind_around(campaigns: Campaigns, path: Path) -> list[str]:
    """The names of the campaign's fights that are behind. Refuses if there are none."""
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
        campaigns = Campaigns.around(screen.fight, self.stack.saves.folder)
        looking = partial(_behind_around, campaigns, screen.fight.path)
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
