"""An amended entry ends as it would have if it had been played with those answers."""

from random import Random

import pytest

from tests.support.random_play import SYSTEMS, play_randomly
from tracker.core.dice import parse_dice
from tracker.core.errors import BadAnswer, Refusal
from tracker.language.words import quote

FIGHTS = 6
TRIALS = 14  # in each fight
# Everyone is frail, so that one die often decides who falls.
CASTS = {
    "umerica": (
        "add Meg hp=4 level=2 luck=9 side=party",
        "add Rook hp=5 level=0 luck=9 side=party armor=d4",
        "add Zed hp=7 level=1 side=party",
        "wear Zed vest 2",
        "wear Zed lid shield",
        "add Rat count=4 hp=3 act=2d20",
        "weapon rat bite bonus=4 damage=1d6",
    ),
    "five-by-five": (
        "add Meg attack=Ma defend=Ad out_at=2 karma=2 side=party",
        "add Rook attack=Ma out_at=1 side=party",
        "add Zed attack=El armor=Ap out_at=3 style=sword-and-board side=party",
        "add Rat count=4 attack=Ma out_at=1",
    ),
    "plain": (
        "add Meg hp=4 ac=9 side=party",
        "add Rook hp=5 ac=none armor=1 side=party",
        "add Zed hp=9 ac=11 temp_hp=2 side=party",
        "add Rat count=4 hp=3 ac=10 attacks=2",
        "weapon all bite damage=1d6",
    ),
}
FOR_EVERYONE = {
    "umerica": ("hit=15", "hit=15 dmg=3", "hit=8 luck=2", "soak=1", "pick=random"),
    "five-by-five": ("hit=1,2", "hit=1,2 dmg=1,3", "defend=yes", "defend=no"),
    "plain": ("hit=15", "hit=15 dmg=3", "dmg=5", "adv"),
}
OTHERS = {
    "umerica": ("save all ref 12 1d6 half", "strike party 1d6", "morale foes"),
    "five-by-five": ("check party resist",),
    "plain": ("save all 12 1d6 half", "strike party 1d6"),
}


def random_line(rng, fight):
    system = fight.system.name
    one, other = rng.sample(list(fight.state.combatants), 2)
    sides = ["foes party", "foes party", "party foes", f"foes {one}", f"{one} party"]
    attack = f"attack {rng.choice([*sides, f'{one} {other}'])}"
    with_dice = f"{attack} {rng.choice(FOR_EVERYONE[system])}"
    others = [*OTHERS[system], "damage all 1d4", "heal party 1d4", "start"]
    return rng.choice([attack, with_dice, with_dice, rng.choice(others)])


def last_entry(fight):
    return fight.timeline.entry(len(fight.timeline))


def rolls_of(entry):
    return [each for each in entry.answers if each.used and each.die]


def thrown_again(rng, roll):
    faces = parse_dice(roll.die).throw(rng.random)
    return {roll.address: ",".join(map(str, faces))}


def words(answers):
    return " ".join(f"{address}={quote(text)}" for address, text in answers.items())


def rolled_by_the_program(entry):
    rolls = rolls_of(entry)
    return {each.address: each.value for each in rolls if each.source == "rolled"}


def outcome(fight):
    entry = last_entry(fight)
    return fight.state, entry.sentences, entry.offers


def amended_and_played(rng, fight):
    """Both outcomes of a random command with a changed die, or None if it is refused.

    The fight is left as it was.
    """
    line = random_line(rng, fight)
    try:
        number = fight.do(line).entry
    except Refusal:
        return None
    rolls = rolls_of(last_entry(fight))
    changed = {}
    for roll in rng.sample(rolls[:6], min(2, len(rolls))):
        change = thrown_again(rng, roll)
        try:
            fight.do(f"amend {number} {words(change)} reroll")
        except Refusal:  # the first change gave this roll another die
            continue
        changed[roll.address] = change[roll.address]
    amended = outcome(fight)
    used = {each.address for each in rolls_of(last_entry(fight))}
    dice = {address: text for address, text in changed.items() if address in used}
    dice = dice | rolled_by_the_program(last_entry(fight))
    for _ in range(1 + len(changed)):
        fight.do("undo")
    try:
        fight.do(f"{line} {words(dice)}")
    except BadAnswer as refusal:
        # `luck=2` now reaches someone who has none. A correction passes that over.
        assert "luck=2" in str(refusal)
        return None
    played = outcome(fight)
    fight.do("undo")
    return amended, played, f"{line}, amended with {words(changed)}"


@pytest.mark.parametrize("system", SYSTEMS)
def test_an_amended_entry_ends_as_if_played_with_those_dice(new_fight, system):
    compared = 0
    for seed in range(FIGHTS):
        rng = Random(seed)
        fight = new_fight(*CASTS[system], system=system, seed=seed)
        list(play_randomly(fight, seed, commands=3 * seed, history=False))
        for _ in range(TRIALS):
            if trial := amended_and_played(rng, fight):
                amended, played, what = trial
                assert amended == played, f"seed {seed}: {what}"
                compared += 1
    assert compared > FIGHTS * TRIALS // 2


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_later_group_attack_ends_as_if_played_after_the_change(new_fight, system):
    for seed in range(FIGHTS * 3):
        rng = Random(seed)
        fight = new_fight(*CASTS[system], "log here", system=system, seed=seed)
        number = last_entry(fight).number
        for_rats = [each for each in FOR_EVERYONE[system] if "luck" not in each]
        line = f"attack foes meg,rook,zed {rng.choice(for_rats)}"
        victim = rng.choice(["meg", "rook", "zed"])
        change = rng.choice([f"damage {victim} 1", f"damage {victim} 4", "heal zed 1"])
        fight.do(line)
        fight.do(f"insert {number} {change} reroll")
        corrected = outcome(fight)
        dice = words(rolled_by_the_program(last_entry(fight)))
        for command in ("undo", "undo", change, f"{line} {dice}"):
            fight.do(command)
        assert corrected == outcome(fight), f"seed {seed}: {change}, then {line}"
