"""A post for play by post: the players' news, then the fight as it stands."""

from collections.abc import Callable
from typing import NamedTuple

from tracker.core.conditions import rounds_left
from tracker.core.effects import describe
from tracker.core.state import Combatant, Condition, State
from tracker.core.text import plural
from tracker.core.turns import up_next
from tracker.engine.timeline import Timeline
from tracker.fight.fight import Fight
from tracker.fight.open_save import Moment
from tracker.fight.player_filter import PlayerFilter
from tracker.fight.rows import titled
from tracker.reports.post_formats import FORMATS, Item, Section, written
from tracker.reports.post_news import news_of


class Post(NamedTuple):
    sections: list[Section]
    reaches: Moment  # what to mark once it is sent, whatever has been played since

    def parts(self, format: str) -> list[str]:
        return written(self.sections, FORMATS[format])


def post_of(fight: Fight, *, since: int | None = None, back: int = 0) -> Post:
    """`since` is a position to tell the play from. `back` passes over so many marks."""
    return post_maker(fight, since=since, back=back)()


def post_maker(
    fight: Fight, *, since: int | None = None, back: int = 0
) -> Callable[[], Post]:
    """It makes the post of this moment, though later and in another thread."""
    log = fight.log_as_it_stands(one_pass=True)
    posted = fight.last_posted(back)
    moment = fight.moment

    def make() -> Post:
        now = PlayerFilter(fight.system, log)
        then = PlayerFilter(fight.system, Timeline(log.history, posted, one_pass=True))
        news = news_of(then, now, since)
        sections = [*news.play, _standing(now)]
        if news.corrections:
            heading = "Corrections to earlier posts"
            sections.insert(0, Section(heading, news.corrections))
        return Post(sections, moment)

    return make


def _standing(player: PlayerFilter) -> Section:
    state = player.state
    order = [_line(player, who) for who in state.in_order()]
    if not order:
        return Section("", [], closing="Nobody is in the fight.")
    heading = f"Order in round {state.round}" if state.round else "In the fight"
    return Section(heading, [order], closing=_whose_turn(state))


def _whose_turn(state: State) -> str:
    if not state.round:
        return "The fight has not started."
    words = []
    active = state.combatants.get(state.active or "")
    if active and active.status == "ok":
        words.append(f"{active.short_name} is up.")
    following = up_next(state)
    if following and following != state.active:
        words.append(f"{state.combatants[following].short_name} is next.")
    return " ".join(words)


def _line(player: PlayerFilter, who: Combatant) -> Item:
    """`Meg: HP 4/9, AC 12, tire vest 2/3; prone (1 round)`."""
    state = player.state
    facts = [player.health(who)]
    if player.is_open(who):
        if who.status != "ok":
            facts.append(who.status)
        if not who.beyond_reach:
            facts += player.system.at_a_glance(state, who)
    facts += map(str, who.counters)
    effects = [_effect(player, held) for held in who.conditions]
    clauses = [", ".join(filter(None, facts)), *effects]
    text = "; ".join(filter(None, clauses))
    return Item(text, lead=f"{titled(who)}:" if text else titled(who))


def _effect(player: PlayerFilter, held: Condition) -> str:
    details = [describe(dict(held.numbers), player.system)]
    if left := rounds_left(player.state, held):
        details.append(f"{plural(left, 'round')} left")
    detail = ", ".join(filter(None, details))
    return f"{held.name} ({detail})" if detail else held.name
