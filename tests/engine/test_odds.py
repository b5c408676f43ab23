from itertools import product

import icepool
import pytest

from tracker.engine.odds import OddsCache, loadout_of, odds_of
from tracker.fight.queries import attack_command

CHAIN = (0, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 24, 30)
TARGETS = (0, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20)
RANKS = ("Un", "No", "Ap", "Jo", "Ad", "Ex", "Ma", "Gr", "El", "Wo", "Le")


def assert_matches(fight, outcomes, hp):
    """`outcomes` is an icepool die of (hit, damage, armor lost)."""
    hit, damage, armor = (outcomes.marginals[index] for index in range(3))
    odds = fight.do("odds A B").data["odds"]
    expected = [hit.mean(), damage.mean(), (damage >= hp).mean(), armor.mean()]
    assert [
        odds[key] for key in ("hit", "damage", "drop", "armor_loss")
    ] == pytest.approx(list(map(float, expected)))
    assert odds["distribution"] == pytest.approx(
        {n: float(damage.probability(n)) for n in damage.outcomes()}
    )
    assert odds["exact"]


@pytest.mark.parametrize(
    ("steps", "material", "deed"),
    list(product((0, 1, 3, 7), ("", "feeble", "impervious", "ablative"), (0, 4))),
)
def test_umerica_agrees_with_icepool(new_fight, steps, material, deed):
    fight = new_fight(
        f"add A hp=1 threat=19 deed={f'd{deed}' if deed else 'none'}",
        "add B hp=6 ac=14",
    )
    fight.do("weapon A axe bonus=+2 damage=2d4-3")
    if steps:
        fight.do(f"wear B hide {steps} natural {material.replace('ablative', '')}")
    if material == "ablative":
        fight.do("wear B pad ablative")
    breakable = bool(steps) and material != "impervious"

    def attack(face, deed_face, rolled):
        if face == 1 or (face < 20 and face + 2 + deed_face < 14):
            return (0, 0, 0)
        critical, amount = face >= 19, max(1, rolled - 3 + deed_face)
        sides = CHAIN[steps - (critical and breakable and material != "ablative")]
        worst = 2 if material == "feeble" else 1
        soak = icepool.d(sides) if sides else icepool.Die([0])
        return soak.map(
            lambda s: (
                1,
                max(0, amount - s),
                int(breakable and (critical or 0 < s <= worst)),
            )
        )

    assert_matches(
        fight,
        icepool.map(
            attack, icepool.d20, icepool.d(deed) if deed else 0, 2 @ icepool.d4
        ),
        6,
    )


@pytest.mark.parametrize(
    ("attack", "weapon", "armor", "board"),
    list(product((0, 4, 10), (0, 5), (0, 5, 9), (0, 1))),
)
def test_five_by_five_agrees_with_icepool(new_fight, attack, weapon, armor, board):
    style = "sword-and-board" if board else "normal"
    adds = (
        f"add A attack={RANKS[attack]}",
        f"add B armor={RANKS[armor]} defend=Jo out_at=2 style={style}",
    )
    fight = new_fight(
        *adds, f"weapon A axe rank={RANKS[weapon]}", system="five-by-five"
    )

    def roll(number):
        """0 for a failure, 1 for a success and 2 for a critical."""

        def grade(first, second):
            value = (first % 6) * (second % 6)
            return 0 if first == second or value > number else 1 + (value == number > 0)

        return icepool.map(grade, icepool.d6, icepool.d6)

    def outcome(hit, defense, damage):
        return (
            int(hit > 0),
            hit - 1 + (weapon >= armor) + damage if hit and not defense else 0,
            0,
        )

    rolls = (
        roll(TARGETS[attack]),
        roll(4) if board else 0,
        roll(TARGETS[weapon - armor]),
    )
    assert_matches(fight, icepool.map(outcome, *rolls), 2)


def test_merging_paths_changes_no_figure(new_fight, monkeypatch):
    fight = new_fight(
        "add A hp=1 deed=d3 luck=9",
        "add B hp=4",
        "wear B box 1 feeble",
        "wear B belt 2 special soak=1",
    )
    command = attack_command({"who": "a", "target": "b"})
    merged = odds_of(fight.scene(), command)
    monkeypatch.setattr("tracker.engine.odds.Merge", None)  # no step is one now
    walked = odds_of(fight.scene(), command)
    assert merged[:4] == pytest.approx(walked[:4])
    assert merged.distribution == pytest.approx(walked.distribution)


def test_too_many_dice_are_sampled_and_it_says_so(new_fight):
    reply = new_fight("add A hp=1", "weapon A bomb damage=20d1000", "add B hp=9").do(
        "odds A B"
    )
    assert not reply.data["odds"]["exact"]
    assert "sampled" in reply.text[0]
    assert reply.data["odds"]["damage"] == pytest.approx(0.55 * 20 * 500.5, rel=0.06)


@pytest.mark.parametrize(
    ("pieces", "soak", "hits"),
    [
        (["vest 3"], 3, 5),
        (["vest 3", "pad 0"], 3, 10),
        (["box 2 feeble"], 2.5, 2),
        (["alloy 1 impervious"], 2, None),
    ],
)
def test_what_a_loadout_buys(new_fight, pieces, soak, hits):
    loadout = loadout_of(
        new_fight("add A hp=5", *(f"wear A {piece}" for piece in pieces)).scene(), "a"
    )
    assert (loadout.soak, loadout.hits) == pytest.approx((soak, hits))


@pytest.mark.parametrize(
    "change",
    [
        "set B ac=5",
        "weapon A axe bonus=+5",
        "rule armor=classic",
        "attack A B hit=2",  # the second action has a smaller die
        "effect A bless attack=+3",
        "effect B soft against=+3",
        "effect B tough takes=half",
        "set B temp_hp=3",
    ],
)
def test_cached_odds_never_outlive_a_change(new_fight, change):
    fight = new_fight(
        "add A hp=1 act=1d20+1d14 init=9",
        "weapon A axe damage=1d8",
        "add B hp=4 armor=d4 init=1",
        "start",
    )
    attack = attack_command({"who": "a", "target": "b"})
    cache = OddsCache()
    cache.work_out(fight.scene(), attack)
    before = cache.known(fight.scene(), attack)
    assert before == odds_of(fight.scene(), attack)
    fight.do(change)
    assert odds_of(fight.scene(), attack) != before
    assert not cache.knows(fight.scene(), attack)


def test_cached_odds_are_for_one_attack_with_its_options(new_fight):
    scene = new_fight("add A hp=1", "add B hp=4").scene()
    cache = OddsCache()
    cache.work_out(scene, attack_command({"who": "a", "target": "b"}))
    assert not cache.knows(scene, attack_command({"who": "b", "target": "a"}))
    assert not cache.knows(scene, attack_command({"who": "a", "target": "b", "mod": 1}))


@pytest.mark.parametrize(
    ("changes", "dice", "needs", "scale", "health"),
    [
        (["effect A bless attack=+2 damage=+1"], icepool.d8 + 1, 8, 1, 5),
        (["effect B walled ac=+3"], icepool.d8, 13, 1, 5),
        (["effect B tough takes=half"], icepool.d8, 10, 0.5, 5),
        (["effect B dry takes=double from=fire"], icepool.d8, 10, 1, 5),
        (
            ["effect B dry takes=double from=fire", "weapon A axe type=fire"],
            icepool.d8,
            10,
            2,
            5,
        ),
        (["set B temp_hp=2"], icepool.d8, 10, 1, 7),
        (["weapon A axe damage=3d6kh2"], icepool.d6.highest(3, 2), 10, 1, 5),
        (["weapon A axe damage=2d8kl1"], icepool.d8.lowest(2), 10, 1, 5),
    ],
)
def test_effects_and_kept_dice_count(new_fight, changes, dice, needs, scale, health):
    fight = new_fight("add A hp=1", "weapon A axe damage=1d8", "add B hp=5", *changes)

    def attack(face, rolled):
        return (1, int(rolled * scale), 0) if face >= needs else (0, 0, 0)

    assert_matches(fight, icepool.map(attack, icepool.d20, dice), health)
