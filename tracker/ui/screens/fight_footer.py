"""The rows under the GM's panes: the last result, and what to press now."""

from tracker.core.combat import ways_to_pick
from tracker.core.errors import listing
from tracker.core.sides import winner
from tracker.core.state import Combatant
from tracker.core.text import Line, Span, line, plural
from tracker.engine.offers import usual_offer
from tracker.fight.campaign import behind_words
from tracker.fight.rows import cells_of
from tracker.ui.actions import key_words
from tracker.ui.dialogs.palette import has_several_open
from tracker.ui.prompts.burn import offer_words
from tracker.ui.screens.fight_view import FightView
from tracker.ui.toolkit.layout import clip, wrap

_MOST_ENTRIES_BACK = 20  # to look for a reminder


def fight_footer(screen: FightView, width: int) -> list[Line]:
    """The screen's message in a row or two, and below it what to press now."""
    rows = wrap(screen.message, width) if screen.message else []
    if len(rows) > 2:
        cut_short = (*rows[1], Span(" "), *rows[2], Span(" " * width))
        rows = [rows[0], clip(cut_short, width)]
    return [
        *rows,
        *filter(None, (_paused_words(screen), _behind_words(screen), _advice(screen))),
    ]


# The last result


def tally(screen: FightView) -> Line:
    """Sums up a volley as "5 attacks, 2 hits", since it may not fit the log."""
    facts = screen.last_facts()

    def count(kind: str) -> int:
        return sum(fact.amount for fact in facts if fact.kind == kind)

    def struck(kind: str) -> list[Combatant]:
        labels = dict.fromkeys(fact.who for fact in facts if fact.kind == kind)
        return [screen.state.anyone(label) for label in labels]

    if count("attack") < 2:
        return ()
    gist = line(f"{plural(count('attack'), 'attack')}, {plural(count('hit'), 'hit')}.")
    if fallen := [who.short_name for who in struck("down")]:
        gist += line(Span(f" Down: {listing(fallen)}.", "bad"))
    standing = [who for who in struck("damage") if who.status == "ok"]
    if hurt := [f"{who.short_name} {_health(screen, who)}" for who in standing]:
        gist += line(Span(f" Hurt: {listing(hurt)}.", "warn"))
    if stripped := [who.short_name for who in struck("armor")]:
        gist += line(f" Armor lost: {listing(stripped)}.")
    return gist


def _health(screen: FightView, who: Combatant) -> str:
    """The figure that the list shows. One game counts what is left, another wounds."""
    cell = cells_of(screen.system, screen.state, who)[0]
    words = "".join(span.text for span in cell).split()
    return " ".join(word for word in words if any(map(str.isalnum, word)))


# What the latest entries call for


def hidden_attackers(screen: FightView) -> list[str]:
    """The hidden combatants who have just attacked, whom the hide key reveals.

    The list is empty once the GM marks or points at someone who was not involved.
    """
    state = screen.state
    attacks = [fact for fact in screen.last_facts() if fact.kind == "attack"]
    attackers = {fact.by for fact in attacks}
    involved = {*attackers, *(fact.who for fact in attacks)}
    if screen.roster.marks or screen.roster.cursor not in involved:
        return []
    hidden = (who.label for who in state.in_order() if who.hidden)
    return [label for label in hidden if label in attackers]


def due_for(screen: FightView, verb: str) -> list[str]:
    """The combatants whom a recent reminder named for a command, such as `morale`.

    The list is empty if the GM has marked anyone, or points at another of their side.
    """
    state = screen.state
    named = _reminded(screen, verb)
    due = [who for who in state.in_order() if who.label in named and who.status == "ok"]
    if not due or screen.roster.marks:
        return []
    pointed = state.combatants[screen.roster.cursor]
    picked = pointed.label not in (*named, state.active) and pointed.status == "ok"
    if picked and pointed.side == due[0].side:
        return []
    return [who.label for who in due]


def _reminded(screen: FightView, verb: str) -> set[str]:
    """The labels in the latest reminder of a command that has not been given since."""
    timeline = screen.fight.timeline
    oldest = max(0, len(timeline) - _MOST_ENTRIES_BACK)
    for position in range(len(timeline), oldest, -1):
        entry = timeline.entry(position)
        if entry.command.verb == verb:
            break
        reminders = (fact for fact in entry.facts if fact.kind == "due")
        if named := {fact.who for fact in reminders if fact.what == verb}:
            return named
    return set()


# What to press


def _press(screen: FightView, **effects: str) -> Line:
    """Names the keys of actions: `next="starts"` gives "n starts"."""
    keys = (key_words(screen.key_of(name), effect) for name, effect in effects.items())
    return sum(keys, ())


def _paused_words(screen: FightView) -> Line:
    if not screen.session.paused:
        return ()
    count = len(screen.session.paused)
    enter = f"lists all {count}" if has_several_open(screen) else "resumes"
    keys = _press(screen, sheet=enter) + key_words("x", "discards")
    return line(Span("Paused  ", "warn"), *keys, screen.session.paused[-1])


def _behind_words(screen: FightView) -> Line:
    found = screen.behind.found
    if not (found.so_far or found.later):
        return ()
    words = Span(f"{behind_words(found.so_far + found.later)}  ", "warn")
    return line(words, *_press(screen, catch_up="catches up"))


def simulation_words(screen: FightView) -> Line:
    simulation = screen.simulation
    if not simulation:
        return ()
    if simulation.running:
        return (*_press(screen, simulate="simulating"), *simulation.progress())
    return _press(screen, simulate="shows the finished simulation")


def _advice(screen: FightView) -> Line:
    """The most pressing thing that the GM can do now."""
    return (
        _offer_to_copy(screen)
        or (_offer_to_burn(screen) + _offer_to_reveal(screen))
        or _marks(screen)
        or simulation_words(screen)
        or _next_step(screen)
    )


def _offer_to_copy(screen: FightView) -> Line:
    if not screen.trouble:
        return ()
    copies = _press(screen, copy="copies what is on the screen, and goes on there")
    return line(Span("Not being saved  ", "bad strong"), *copies)


def _offer_to_reveal(screen: FightView) -> Line:
    combatants = screen.state.combatants
    names = [combatants[label].short_name for label in hidden_attackers(screen)]
    if not names:
        return ()
    return _press(screen, hide=f"reveals {listing(names, 3)} to the players")


def _offer_to_burn(screen: FightView) -> Line:
    timeline = screen.fight.timeline
    if not len(timeline):
        return ()
    entry = timeline.entry(len(timeline))
    offer = usual_offer(entry)
    if not offer or offer.who not in screen.state.combatants:
        return ()
    words = offer_words(screen, entry, offer)
    if screen.state.round and winner(screen.state):
        return _press(screen, next_fight="next fight", summary="summary", burn=words)
    other = "other choices" if len(entry.offers) > 1 else "another amount"
    return _press(screen, burn=words, burn_some=other)


def _marks(screen: FightView) -> Line:
    if not screen.roster.marks:
        return ()
    count = Span(f"{len(screen.roster.marks)} marked  ", "accent")
    return line(count, *key_words("escape", "clears"))


def _next_step(screen: FightView) -> Line:
    state = screen.state
    if not state.combatants:
        return ()
    if not state.round:
        return _press(
            screen,
            next="rolls initiative and starts",
            add="adds",
            gear="armor and weapons",
            edit="edits",
        )
    if winner(state):
        return _press(
            screen, summary="summary", next_fight="next fight", replay="replay"
        )
    ready = screen.ready()
    if ready and ready[0] != state.active:
        attacks = f"{state.combatants[ready[0]].short_name} attacks"
        return _press(screen, attack=attacks, attack_group="the rest attack")
    if len(ready) > 1:
        return _press(
            screen, attack_group="the whole group attacks", next_group="passes it by"
        )
    left = state.actions_left(ready[0]) if ready else 0
    if left > 1 and ways_to_pick(screen.system):
        return _press(screen, attack="one attack", attack_group=f"all {left}")
    if ready or screen.message:
        return ()
    return _press(screen, next="passes the turn")
