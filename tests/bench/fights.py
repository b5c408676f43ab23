"""The fights that are measured, made through the documented Python API."""

import shutil
from functools import cached_property
from itertools import chain, islice
from random import Random

from tracker.fight import Fight
from tracker.fight.saves import Saves


def blows(labels, seed=0):
    """Yields attacks and turns for ever, with the odd repair or condition."""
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
    """Yields a fight between armored characters and mobs of five. Nobody dies."""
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


def campaign(saves, fights, entries):
    """Makes fights that follow each other, five against five, and returns the first."""
    first = last = long_fight(saves, combatants=10, entries=entries)
    foes = (
        "add Mutant count=5 hp=9000 armor=d5",
        "weapon foes axe damage=1d8",
        "start",
    )
    for number in range(1, fights):
        last, _ = saves.create(f"fight-{number}", None, [str(last)], seed=number)
        _played(last, islice(chain(foes, blows(labels(10), number)), entries - 1))
    return first


def five_a_side_commands(system):
    """Yields the simulator's fight. Its targets hold only for these commands."""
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
    """Makes each fight on first use. Parts share them, so play only on a `copy`."""

    def __init__(self, folder):
        self.folder = folder
        self.saves = Saves(folder)

    def copy(self, path):
        return shutil.copy(path, self.saves.path(self.saves.unused_name("copy")))

    @cached_property
    def long(self):
        return long_fight(self.saves, combatants=30, entries=10_000)

    @cached_property
    def crowded(self):
        return long_fight(self.saves, combatants=300, entries=3_000)

    @cached_property
    def campaign(self):
        """The first of 50 fights of 300 entries, in a folder of their own."""
        return campaign(Saves(self.folder / "campaign"), fights=50, entries=300)

    def five_a_side(self, system):
        """Makes a new fight of five against five."""
        name = self.saves.unused_name(f"five-{system}")
        path, _ = self.saves.create(name, system, seed=1)
        return _played(path, five_a_side_commands(system))
