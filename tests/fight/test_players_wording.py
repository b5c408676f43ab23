"""What is left of a sentence once its secrets are cut must still be true and whole."""

import pytest

from tracker.core.text import plain
from tracker.fight.players.filter import PlayerFilter

UMERICA = (
    "add Meg hp=20 side=party init=18",
    "wear Meg vest 3",
    "add Ogre hp=20 level=2 init=9",
    "weapon Ogre club damage=1d8",
    "start",
)


def heard(fight):
    (last, *_) = PlayerFilter(fight.system, fight.timeline).recent()
    return " ".join(map(plain, last))


@pytest.mark.parametrize(
    ("commands", "sentence"),
    [
        (
            ["attack Ogre Meg hit=15 dmg=6 soak=2"],
            "Ogre hits Meg, 4 damage after soak 2.",
        ),
        (
            ["attack Ogre Meg hit=15 dmg=2 soak=3"],
            "Ogre hits Meg, 0 damage after soak 3.",
        ),
        (["damage Ogre 20", "heal Ogre 3"], "Ogre heals. Ogre gets up."),
        (["effect Ogre bless attack=1", "clear Ogre bless"], "Ogre: bless ends."),
        (["effect Ogre prone", "clear Ogre prone"], "Ogre is no longer prone."),
        (
            ["effect Ogre acid hurt=2", "next"],
            "Ogre suffers from acid. Ogre takes damage. Ogre is up.",
        ),
        (["effect Meg ward ac=2 against=-1"], "Meg: ward (AC +2, to be hit -1)."),
    ],
)
def test_umerica(new_fight, commands, sentence):
    assert heard(new_fight(*UMERICA, *commands)) == sentence


@pytest.mark.parametrize(
    "commands",
    [
        (
            "weapon Ogre sting damage=1d4 save=fort dc=17",
            "attack Ogre Meg with=sting hit=15 dmg=4 soak=2 save=6",
        ),
        (
            "set Ogre caster=wizard",
            "spell Ogre rot level=1 damage=1d4 save=fort",
            "cast Ogre rot Meg roll=17 dmg=2 save=6",
        ),
    ],
)
def test_the_dc_that_a_foe_sets_is_secret(new_fight, commands):
    assert "Meg fails a Fortitude save: 6." in heard(new_fight(*UMERICA, *commands))


def test_a_damage_roll_is_not_called_damage(new_fight):
    fight = new_fight(
        "add Cy side=party attack=Ma",
        "add Bandit",
        "attack Cy Bandit hit=1,2 defend=no dmg=4,5",
        system="five-by-five",
    )
    assert "Damage roll 4×5 = 20." in heard(fight)
