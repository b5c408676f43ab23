"""The gist of a group's attack, which may be longer than the log is tall."""

from collections.abc import Sequence

from tracker.core.errors import listing
from tracker.core.events import Fact
from tracker.core.state import Combatant
from tracker.core.text import Line, Span, line, plural
from tracker.fight.rows import cells_of
from tracker.ui.screens.play import PlayScreen


def tally(screen: PlayScreen, facts: Sequence[Fact]) -> Line:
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


def _health(screen: PlayScreen, who: Combatant) -> str:
    """The list's own figure: one game counts what is left, another what is lost."""
    cell = cells_of(screen.system, screen.state, who)[0]
    words = "".join(span.text for span in cell).split()
    return " ".join(word for word in words if any(map(str.isalnum, word)))
