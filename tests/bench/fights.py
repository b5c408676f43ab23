"""The fights that are measured."""

from random import Random

from tracker.fight import Fight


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


def long_fight(saves, combatants, entries):
    """Half are armored characters, and the rest come in mobs of five. Nobody dies."""
    path, _ = saves.create(f"c{combatants}-e{entries}", "umerica", seed=1)
    with Fight(path) as fight:
        for number in range(combatants // 2):
            fight.do(f"add Hero{number} hp=9000 ref=1 luck=10 side=party")
        for _ in range(combatants // 10):
            fight.do("add Mutant count=5 hp=9000 armor=d5")
        setup = (
            "weapon all axe bonus=+2 damage=1d8",
            "wear party vest 3",
            "wear party helm 1 impervious",
            "wear party lid shield",
            "rolls party auto",
            "start",
        )
        for command in setup:
            fight.do(command)
        commands = blows(list(fight.state.combatants))
        while len(fight.timeline) < entries:
            fight.do(next(commands))
    return path


def five_a_side(saves, system):
    path, _ = saves.create(f"five-{system}", system, seed=1)
    with Fight(path) as fight:
        for name, side in (("Hero", "party"), ("Mutant", "foes")):
            if system == "umerica":
                fight.do(f"add {name} count=5 hp=12 ref=1 side={side}")
                fight.do(f"wear {name} vest 2")
                fight.do(f"wear {name} cap 1")
                fight.do(f"weapon {name} axe bonus=+2 damage=1d8")
            else:
                fight.do(f"add {name} count=5 attack=Ad defend=Ap armor=Jo side={side}")
                fight.do(f"weapon {name} axe rank=Jo")
    return path
