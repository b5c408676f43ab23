"""Whatever random play reaches can be carried on, exported and kept, and is the same.

Commands are made from each game's own table of them, so a new command or field is
tried too, as soon as one of the words below is a value that it reads.
"""

from random import Random

import pytest

from tests.support.importing import read_import
from tests.support.random_play import SYSTEMS, random_add
from tracker.core.commands import Command
from tracker.core.concentration import apart_from_the_rest
from tracker.core.conditions import is_tended, rounds_left
from tracker.core.errors import Refusal
from tracker.core.scene import Scene
from tracker.core.state import State
from tracker.engine.answer_book import Sources
from tracker.engine.answers import resolve
from tracker.fight import Fight
from tracker.files.library import Library
from tracker.files.sheet_writing import is_passing
from tracker.reports.export import sheets_of

SEEDS = range(1)
COMMANDS = 500
CHECK_EVERY = 25  # accepted commands

NAMES = ["axe", "AXE", "bow", "Rat", "Rat 2", "ann", "prone", "burning", "club (Ap)"]
VALUES = [
    *("0", "1", "2", "3", "12", "+2", "-1", "none", "yes", "no", "1d6", "2d4+1", "d6"),
    *("2d20", "Ap", "Ma", "shield", "ablative", "fort", "wizard", "cleric", "hours"),
    *("strength", "stamina", "axe,bow", "bow,axe,axe", "fire", "sword-and-board"),
]
SIDES = ["party", "party", "foes", "cultists", "cult", "rat"]
TEXTS = ["a key", "[[gear]]", "x = TRUE", "\\ é 名", "[" * 13, ".a" * 13]
# Random play seldom makes someone who can cast.
OPENINGS = {
    "umerica": [
        "add Abbot count=3 side=party hp=40 level=3 luck=9 caster=cleric",
        "spell Abbot bow level=1 damage=1d4",
    ]
}


def reads(param, word):
    try:
        param.read(word)
    except Refusal:
        return False
    return True


def random_value(rng, state, param, given):
    if param.names:
        sides = ["party"] if param.names == "sides" else []
        return rng.choice([*state.combatants, *state.coming, *sides])
    if param.choices:
        return rng.choice(param.choices)
    if param.name == "side":
        return rng.choice(SIDES)
    if param.place == "rest":
        return rng.choice(TEXTS)
    if param.options and (options := param.options(state.with_reinforcements(), given)):
        return rng.choice(list(options))
    if param.name in ("name", "group", "player") and reads(param, "axe"):
        return rng.choice(NAMES)
    return rng.choice([word for word in VALUES if reads(param, word)] or NAMES)


def random_line(rng, state, spec):
    optional = [param for param in spec.params if not param.required]
    chosen = rng.sample(optional, min(len(optional), rng.randint(0, 3)))
    lasting = [param for param in optional if param.name in ("rounds", "side", "dc")]
    chosen += [param for param in lasting if rng.random() < 0.4]
    words, given = [spec.verb], {}
    for param in spec.params:
        if param.required or param in chosen:
            value = random_value(rng, state, param, given)
            given[param.name] = [value] if param.names not in ("", "one") else value
            spellings = {
                "position": f'"{value}"',
                "key": f'{param.name}="{value}"',
                "flag": param.name,
                "rest": value,
            }
            words.append(spellings[param.place])
    return " ".join(words)


def random_states(fight, seed, commands=COMMANDS):
    """Plays every command of the game at random, and pauses after every few."""
    rng = Random(seed)
    system = fight.system
    specs = [spec for spec in system.commands.values() if spec.verb != "import"]
    often = ["set"] * 5 + ["effect", "weapon", "next"] * 3
    specs += [system.commands[verb] for verb in often]
    accepted = 0
    for _ in range(commands):
        try:
            if sum(who.status == "ok" for who in fight.state.fighters()) < 3:
                fight.do(random_add(rng, system.name))
            else:
                spec = rng.choice(specs)
                if spec.verb in ("add", "marker") and len(fight.state.combatants) > 7:
                    spec = system.commands["remove"]
                fight.do(random_line(rng, fight.state, spec))
        except Refusal:
            continue
        accepted += 1
        if accepted % CHECK_EVERY == 0:
            yield fight.state
    assert accepted > commands / 3


def condition_from_now(state, bearer, held):
    """A condition with its time counted from now, since rounds start again."""
    seen = held.model_dump(exclude={"ends", "acts_until"})
    seen["rounds"] = rounds_left(state, held)
    if held.anchor and held.anchor not in state.combatants:
        seen["anchor"] = bearer
    if held.acts_until:
        first = state.round + (not state.round or is_tended(state, bearer))
        if first <= held.acts_until:
            seen["times"] = held.acts_until - first + 1
        else:
            spent = ("hurt", "mend", "type")
            seen["numbers"] = tuple(n for n in held.numbers if n[0] not in spent)
    return seen


def whole(state, combatants):
    return [
        who.model_dump(exclude={"arrival", "initiative_borrowed"})
        | {
            "conditions": [
                condition_from_now(state, who.label, c) for c in who.conditions
            ]
        }
        for who in sorted(combatants, key=lambda who: who.arrival)
    ]


def everyone(state):
    state = state.with_reinforcements()
    return whole(state, state.combatants.values())


def arrived(system, command, rules=None):
    scene = Scene(system, State(rules=rules or {}))
    resolve(scene, command, Sources())
    return scene.state


def check_toml(fight):
    state, system = fight.state, fight.system
    text = sheets_of(fight, None)
    again = arrived(system, read_import(system, State(), [("export", text)]).command)
    assert everyone(again) == everyone(state)
    assert (again.rules, again.rolls) == (state.rules, state.rolls)


def check_carrying(fight, saves):
    state, system = fight.state, fight.system
    party = [
        who.but(
            initiative=None,
            arrives=None,
            sheet=system.rested(who.sheet),
            conditions=tuple(held for held in who.conditions if not held.anchor),
        )
        for who in state.with_reinforcements().combatants.values()
        if who.side == "party" and who.status != "dead"
    ]
    party = list(apart_from_the_rest(state, party))
    if party:
        path, _ = saves.create(saves.unused_name("next"), None, [str(fight.path)])
        with Fight(path) as carried:
            assert everyone(carried.state) == whole(state, party)
            assert carried.state.rules == state.rules
            assert carried.state.rolls == state.rolls


def check_library(fight, who):
    """The recruit is the same creature, but unhurt and with no place in a fight."""
    system = fight.system
    fight.do(f"keep {who.label} replace")
    fields = Library(system).find(who.kind, creatures=True).fields
    state = arrived(system, Command("import", {"combatants": [fields]}))
    (again,) = state.combatants.values()
    assert again.status == "ok"
    assert system.fresh(again.sheet) == system.fresh(who.sheet)
    assert again.model_dump(include={"name", "side", "player", "rolls", "notes"}) == {
        "name": who.kind,
        **who.model_dump(include={"side", "player", "rolls", "notes"}),
    }
    lasting = [held for held in who.conditions if not is_passing(system, held)]
    assert list(again.conditions) == lasting
    assert [(c.name, c.max) for c in again.counters] == [
        (c.name, c.max) for c in who.counters
    ]
    for gear in system.gear(who):
        if gear.kind:
            fight.do(
                Command("keep", {"who": who.label, "item": gear.name, "replace": True})
            )


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("system", SYSTEMS)
def test_nothing_is_lost_on_any_way_out_of_a_fight(system, seed, new_fight, saves):
    fight = new_fight(*OPENINGS.get(system, ()), system=system, seed=seed)
    rng = Random(seed)
    for state in random_states(fight, seed):
        check_toml(fight)
        check_carrying(fight, saves)
        if fighters := list(state.fighters()):
            check_library(fight, rng.choice(fighters))
