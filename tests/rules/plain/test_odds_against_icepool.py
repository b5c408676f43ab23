from itertools import product

import pytest
from icepool import Die, d, highest, lowest

from tracker.core.commands import Command
from tracker.engine.odds import odds_of

D20 = {"": d(20), "adv": highest(d(20), d(20)), "dis": lowest(d(20), d(20))}
DAMAGE = {"1d8": d(8), "2d6kh1": highest(d(6), d(6))}


@pytest.mark.parametrize(
    ("edge", "dice", "ac"), list(product(D20, DAMAGE, [None, 14, 30]))
)
def test_the_odds_agree_with_icepool(new_fight, edge, dice, ac):
    fight = new_fight(
        "add Ada hp=9",
        f"weapon Ada sword bonus=+4 damage={dice}+2 type=fire",
        f"add Bo hp=3 temp_hp=1 armor=1 ac={ac}",
        "effect Bo damp takes=half from=fire",
        system="plain",
    )

    def lands(face):
        return ac is None or face == 20 or (face > 1 and face + 4 >= ac)

    def taken(face):
        if not lands(face):
            return Die([0])
        times = 2 if ac and face == 20 else 1
        return (times @ DAMAGE[dice] + 2 - 1) // 2

    expected = D20[edge].map(taken)
    args = {"attackers": ["ada"], "targets": ["bo"]} | ({edge: True} if edge else {})
    odds = odds_of(fight.scene(), Command("attack", args))
    assert odds.exact
    assert odds.hit == pytest.approx(float(D20[edge].map(lands).probability(True)))
    assert odds.drop == pytest.approx(float(expected.probability(">=", 4)))
    assert odds.distribution == pytest.approx(
        {amount: float(expected.probability(amount)) for amount in expected}
    )
