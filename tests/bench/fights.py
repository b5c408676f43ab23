"""The fights that are measured."""

import shutil
from functools import cached_property
from itertools import chain, islice
from random import Random

from tracker.fight import Fight
from tracker.fight.saves import Saves

GAMES = {"umerica": "Umerica", "five-by-five": "Five by Five"}
FIVE_EFFECTS = (
    "effect all bless attack=+1 saves=+1 rounds=500",
    "effect all cover",
    "effect all burning",
    "effect all regrowth mend=2",
    "effect all curse ac=-1 damage=-1 hidden",
)


def blows(labels, seed=0):
    """For ever: an attack, the next turn, and now and then a repair or a condition."""
    rng = Random(seed)
    party = [label for label in labels if not label.startswith("m")]
    foes = [label for label in labels if label.startswith("m")]
    while True:
        hero = rng.choice(party)
        mutant = rng.choice(foes)
        yield rng.choice([f"attack {hero} {mutant}", f"attack {mutant} {hero}"])
        yield "next"
        if rng.random() < 0.2:
            yield rng.choice(
                [f"refit {hero} vest rating=3", f"condition {mutant} prone rounds=2"]
            )


def labels(combatants):
    half = combatants // 2
    heroes = [f"hero{number}" for number in range(half)]
    return heroes + [f"m{number + 1}" for number in range(half)]


def long_commands(combatants, entries):
    """Half are armored characters, and the rest come in mobs of five. Nobody dies."""
    hero = "add Hero{} hp=9000 ref=1 luck=10 side=party"
    setup = (
        *map(hero.format, range(combatants // 2)),
        *["add Mutant count=5 hp=9000 armor=d5"] * (combatants // 10),
        "weapon all axe bonus=+2 damage=1d8",
        "wear party vest 3",
        "wear party helm 1 impervious",
        "wear party lid shield",
        "rolls party auto",
        "start",
    )
    return islice(chain(setup, blows(labels(combatants))), entries)


def long_fight(saves, combatants, entries):
    path, _ = saves.create(f"c{combatants}-e{entries}", "umerica", seed=1)
    return _played(path, long_commands(combatants, entries))


def five_a_side_commands(system):
    """Keep them as they are: releases are compared by these fights."""
    for name, side in (("Hero", "party"), ("Mutant", "foes")):
        if system == "umerica":
            yield f"add {name} count=5 hp=12 ref=1 side={side}"
            yield f"wear {name} vest 2"
            yield f"wear {name} cap 1"
            yield f"weapon {name} axe bonus=+2 damage=1d8"
        else:
            yield f"add {name} count=5 attack=Ad defend=Ap armor=Jo side={side}"
            yield f"weapon {name} axe rank=Jo"


def _played(path, commands):
    with Fight(path) as fight:
        for command in commands:
            fight.do(command)
    return path


class Fights:
    """Each is made when it is first wanted. Change only a `copy` of one."""

    def __init__(self, folder):
        self.saves = Saves(folder)

    def copy(self, path):
        return shutil.copy(path, self.saves.path(self.saves.unused_name("copy")))

    @cached_property
    def short(self):
        return long_fight(self.saves, combatants=30, entries=300)

    @cached_property
    def long(self):
        return long_fight(self.saves, combatants=30, entries=10_000)

    @cached_property
    def huge(self):
        return long_fight(self.saves, combatants=30, entries=100_000)

    @cached_property
    def crowded(self):
        return long_fight(self.saves, combatants=300, entries=300)

    @cached_property
    def long_and_crowded(self):
        return long_fight(self.saves, combatants=300, entries=3_000)

    @cached_property
    def affected(self):
        return _played(self.copy(self.short), FIVE_EFFECTS)

    def five_a_side(self, system):
        """A new one each time."""
        name = self.saves.unused_name(f"five-{system}")
        path, _ = self.saves.create(name, system, seed=1)
        return _played(path, five_a_side_commands(system))
