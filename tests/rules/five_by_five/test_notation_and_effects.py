import pytest

from tests.support.facts import about, said
from tracker.core.commands import Command
from tracker.core.errors import Refusal

DUEL = ("add Ann attack=Ad side=party", "add Bob defend=Ap out_at=20")


@pytest.fixture
def duel(new_fight):
    return lambda *commands: new_fight(*DUEL, *commands, system="five-by-five")


def weapons(fight, who="Ann"):
    return [(each["name"], each["rank"]) for each in about(fight, who)["weapons"]]


@pytest.mark.parametrize(
    "typed",
    [
        '"billy club (ApW)"',
        '"billy club(apw)"',
        '"billy club" (ApW)',
        '"billy club" Ap',
        '"billy club" apprentice',
        '"billy club" rank=(ApW)',
    ],
)
def test_a_weapon_in_the_sources_notation(duel, typed):
    assert weapons(duel(f"weapon Ann {typed}")) == [("billy club", "Ap")]


def test_the_rest_of_a_name_does_not_pass_for_a_rank(duel):
    with pytest.raises(Refusal, match="double quotes"):
        duel("weapon Ann great maul")
    assert weapons(duel('weapon Ann "axe (left)"')) == [("axe (left)", "Un")]


@pytest.mark.parametrize(
    "command",
    ["armor Bob (JoA)", 'armor Bob "Mail (JoA)"', 'set Bob armor="Mail (JoA)"'],
)
def test_armor_in_the_sources_notation(duel, command):
    assert about(duel(command), "Bob")["armor"] == "Jo"


def test_a_file_may_use_the_notation(duel):
    fields = {"name": "Cy", "weapons": ["axe (MaW)", {"name": "bow (NoW)"}]}
    fight = duel(Command("import", {"combatants": [fields]}))
    assert weapons(fight, "Cy") == [("axe", "Ma"), ("bow", "No")]


def test_a_weapon_that_release_1_stored_keeps_its_name(duel):
    fight = duel()
    stored = Command("weapon", {"targets": ["ann"], "name": "club (ApW)"})
    fight.do(fight.system.upgrade_command(1, stored))
    assert weapons(fight) == [("club (ApW)", "Un")]


@pytest.mark.parametrize(
    ("typed", "read"),
    [("23", "2×3"), ("01", "0×1"), ("61", "0×1"), ("0,1", "0×1"), ("06", "double 6s")],
)
def test_two_digits_are_two_faces(duel, typed, read):
    assert read in said(duel().do(f"attack Ann Bob hit={typed}"))


@pytest.mark.parametrize("typed", ["27", "123", "5"])
def test_other_digits_are_refused(duel, typed):
    with pytest.raises(Refusal, match="hit"):
        duel(f"attack Ann Bob hit={typed}")


@pytest.mark.parametrize(
    ("effect", "answers", "arithmetic"),
    [
        ("Ann aided", "hit=23", "crits Bob: 2×3 = 6 vs Ex 6 (+1 aided)"),
        ("Ann aided", "hit=24 shift=+1", "vs Ma 8 (+1 aided)"),
        ("Bob wary defend_shift=+2", "hit=12 defend=14", "vs Ad 5 (+2 wary)"),
        ("Ann keen dmg_shift=+2", "hit=12 dmg=12", "vs 3 (+2 keen): 2 wounds"),
        ("Ann hex shift=-1 hidden", "hit=15", "misses Bob: 1×5 = 5 vs Ad 5, Jo 4 with"),
    ],
)
def test_effects_move_ranks_and_are_named(duel, effect, answers, arithmetic):
    assert arithmetic in said(duel(f"effect {effect}").do(f"attack Ann Bob {answers}"))


def test_wounds_are_scaled_by_a_weapons_type(duel):
    fight = duel("weapon Ann brand type=fire", "effect Bob dry takes=double from=fire")
    fight.do("attack Ann Bob hit=12 dmg=12")
    assert about(fight, "Bob")["wounds"] == 2


@pytest.mark.parametrize(
    ("sheet", "defends"),
    [
        ("defends=ask", False),
        ("defends=ask style=sword-and-board", True),
        ("defends=always", True),
        ("defends=never style=sword-and-board", False),
    ],
)
def test_who_defends_unasked(duel, sheet, defends):
    reply = duel(f"set Bob {sheet}").do("attack Ann Bob hit=12")
    assert ("Bob does not defend." not in said(reply)) == defends


def test_an_answer_overrules_the_sheet(duel):
    assert "defends" in said(
        duel("set Bob defends=never").do("attack Ann Bob hit=12 defend=12")
    )
    fight = duel("set Bob defends=always")
    assert "does not defend" in said(fight.do("attack Ann Bob hit=12 defend=no"))


def test_the_log_says_when_no_defense_is_left(duel):
    reply = duel("set Bob defenses_left=0").do("attack Ann Bob hit=12")
    assert "Bob does not defend, having no defense left." in said(reply)


def test_the_librarys_duelist_defends(duel):
    assert about(duel("recruit Duelist"), "Duelist")["defends"] == "always"
