"""Makes a simulation's `Plan` from saves: the party, the evening and the variants.

Impossible input is refused here, before any run. No save is written.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from tracker.core.errors import Refusal, quoted
from tracker.core.events import Removed
from tracker.core.state import PARTY, Combatant, State
from tracker.engine.answer_book import Sources
from tracker.engine.answers import resolve
from tracker.engine.simulation import Encounter, Plan, Variant, check_fight
from tracker.fight.campaign import walked_in
from tracker.fight.carrying import own_habits
from tracker.fight.commands import makes_entry
from tracker.fight.fight import Fight

MOST_FIGHTS = 20
MOST_VARIANTS = 20


def party_in(state: State) -> list[Combatant]:
    return [who for who in state.with_reinforcements().fighters() if who.side == PARTY]


def plan_for(
    fights: Sequence[Fight], party: Fight | None, tries: Sequence[str], seed: int
) -> Plan:
    """Plans `fights` in order. The party of the fight `party` walks into the first."""
    if len(fights) > MOST_FIGHTS or len(tries) > MOST_VARIANTS:
        raise Refusal(
            f"a simulation is limited to {MOST_FIGHTS} fights "
            f"and {MOST_VARIANTS} variants"
        )
    first, *later = fights
    state = first.state
    if party:
        state = _encounter(party, party.state, first, first.state).expected
    variants = tuple(_variant(first, state, text, seed) for text in tries)
    if not party_in(state) and (later or tries or len(state.sides()) <= 2):
        raise Refusal(
            f"nothing to simulate: {first.title} has no party. "
            "Add one, or take another fight's with --party"
        )
    check_fight(state)
    return Plan(
        system=type(first.system),
        state=state,
        seed=seed,
        name=first.title,
        party_from=party.title if party else "",
        later=tuple(_evening(first, state, later)),
        variants=variants,
        presets=dict(first.presets),
    )


@contextmanager
def _about(subject: str) -> Iterator[None]:
    """Begins any refusal with the fight or variant that caused it."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{subject}: {refusal}") from None


def _encounter(earlier: Fight, left: State, fight: Fight, prepared: State) -> Encounter:
    """The way into `fight`, for the party of `earlier` as that was `left`."""
    if earlier.system.name != fight.system.name:
        raise Refusal(
            f"{earlier.title} is a fight of {earlier.system.title}, and {fight.title} "
            f"is one of {fight.system.title}: a party cannot change games"
        )
    if prepared.round:
        raise Refusal(
            f"{fight.title} has started: a party walks only into a prepared fight"
        )
    if all(who.status == "dead" for who in party_in(left)):
        raise Refusal(f"nothing to simulate: {earlier.title} has no party alive")
    enter = partial(walked_in, prepared=prepared, own=own_habits(fight))
    with _about(fight.title):
        return Encounter(fight.title, enter, enter(fight.system, left))


def _evening(first: Fight, state: State, later: list[Fight]) -> Iterator[Encounter]:
    met: set[str] = set()
    for fight in later:
        # A later fight's own copy of a character must not bring the dead back.
        met.update(who.name.casefold() for who in party_in(state))
        prepared = fight.state
        for who in party_in(prepared):
            if who.name.casefold() in met:
                prepared = Removed(who=who.label).apply(prepared)
        encounter = _encounter(first, state, fight, prepared)
        state = encounter.expected
        with _about(fight.title):
            check_fight(state)
        yield encounter


def _variant(fight: Fight, state: State, text: str, seed: int) -> Variant:
    """Does a command on a copy of `state`. Its dice are rolled once, for all runs."""
    with _about(f"the variant {quoted(text)} is refused"):
        spec = fight.spec_of(text)
        if not makes_entry(spec):
            raise Refusal(f"{spec.verb} is no change to who fights, or how")
        command, given = fight.parse(text, state)
        scene = fight.scene()
        scene.state = state
        resolve(scene, command, Sources(given, seed=str(seed)))
        check_fight(scene.state)
    return Variant(text, scene.state)
