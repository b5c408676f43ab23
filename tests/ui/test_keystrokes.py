"""The most keystrokes that each common job may take, as journeys at 80×24."""

from contextlib import contextmanager

import pytest

from tests.support.keys import Keys

ENTER = "<enter>"
CAST = (
    "add Meg side=party hp=12 luck=12 level=1 stamina=13 agility=16 hit_die=d12",
    "weapon Meg axe bonus=1 damage=1d8",
    "add Zed side=party hp=20 level=3 caster=wizard spell_check=4 stamina=10",
    'spell Zed "magic shield"',
    "spell Zed fireball level=3 damage=3d6 save=reflex half",
    "add Ghoul count=12 hp=40 ac=12",
    "weapon Ghoul claw damage=1d4",
)


@pytest.fixture
def up(saves, new_fight):
    """Opens a fight on the turn of `who`."""

    def opened(who, *more):
        order = ("set all init=5", "set zed init=9", "set meg init=10")
        lines = (*CAST, *more, *order, f"set {who} init=20", "start")
        return Keys(saves, new_fight(*lines).path)

    return opened


@contextmanager
def within(gm, most):
    """The keys pressed inside must change the fight, and leave no prompt open."""
    keystrokes, head = gm.keystrokes, gm.screen.fight.head
    yield
    assert not gm.prompting, gm.text
    assert gm.screen.fight.head != head, gm.text
    assert gm.keystrokes - keystrokes <= most


def sheet(gm, label):
    return gm.screen.state.combatants[label].sheet


def last(gm):
    return gm.screen.fight.timeline.entry(gm.entries)


def test_next_turn_and_undo(up):
    gm = up("meg")
    with within(gm, 1):
        gm.press("n")
    assert gm.screen.state.active == "zed"
    with within(gm, 1):
        gm.press("u")
    assert gm.screen.state.active == "meg"


def test_burning_luck(up):
    gm = up("meg", "weapon Meg axe damage=3").press("a", ENTER, "9", ENTER)
    with within(gm, 1):
        gm.press("b")
    assert (sheet(gm, "meg").luck, sheet(gm, "g1").hp) == (10, 37)


def test_a_groups_attack(up):
    gm = up("ghoul", "set party hp=200 max_hp=200")
    with within(gm, 2):
        gm.press("g", ENTER)
    assert sum(answer.key == "hit" for answer in last(gm).answers) == 12


def test_an_attack_with_rolled_dice(up):
    gm = up("meg")
    with within(gm, 5):
        gm.press("a", "11", ENTER, "r")
    assert last(gm).command.args["targets"] == ["g11"]


def test_an_attack_with_typed_dice(up):
    gm = up("meg")
    with within(gm, 12):
        gm.press("a", "g12", ENTER, "17", ENTER, "6", ENTER)
    assert sheet(gm, "g12").hp == 34


def test_a_spell_check(up):
    gm = up("zed")
    assert "f cast" in gm.footer
    with within(gm, 6):
        gm.press("f", "1", ENTER, "15", ENTER)
    assert "casts magic shield: 15+4 = 19" in gm.text


def test_a_fireball_on_five_with_other_dice(up):
    gm = up("zed")
    with within(gm, 18):
        gm.press("f", "2", "1-5", ENTER, "18", ENTER)
        assert "fireball totals 22" in gm.footer
        assert "Enter keeps 3d6" in gm.footer
        gm.press("5d6", ENTER, "20", ENTER)
    assert {sheet(gm, f"g{n}").hp for n in range(1, 6)} <= {20, 30}
    assert sum(answer.key == "save" for answer in last(gm).answers) == 5


def test_a_timed_effect(up):
    gm = up("meg")
    with within(gm, 7):
        gm.press("c", "pro 2", ENTER)
    (held,) = gm.screen.state.combatants["meg"].conditions
    assert (held.name, held.ends) == ("prone", 3)


def test_walking_the_party_into_a_prepared_encounter(saves, new_fight):
    first = new_fight("add Meg hp=10 side=party", "damage meg 3", name="a")
    for name in ("bridge", "cave", "gate", "hall", "mine", "well"):
        new_fight("add Troll hp=20", name=name)
    gm = Keys(saves, first.path).press("F", "m", "<down>", ENTER)
    assert gm.keystrokes <= 4
    assert (gm.screen.fight.title, sheet(gm, "meg").hp) == ("mine", 7)
    assert not gm.prompting


def test_a_level_and_its_new_numbers(saves, new_fight):
    fallen = ("add Raider hp=1 armor=d4 init=1", "xp Meg 50")
    gm = Keys(saves, new_fight(*CAST[:2], *fallen).path)
    gm.press("F", "5", "7", ENTER, "1", "<tab>", "1", "<tab>", "2", "<tab>", "1", ENTER)
    assert gm.keystrokes <= 12
    meg = sheet(gm, "meg")
    assert (meg.level, meg.max_hp, meg.weapons[0].bonus) == (2, 20, 2)
    assert (meg.ref, meg.fort, meg.will) == (1, 2, 1)


def test_the_dead_are_offered_no_level(saves, new_fight):
    gm = Keys(saves, new_fight("add Raider hp=1", "damage Raider 99").path).press("^")
    assert not gm.prompting
    assert "Raider is dead, and gains no level" in gm.footer


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("12", "fails a check: 11"),
        ("ag 12", "passes an Agility check"),
        ("agi12", "passes an Agility check"),
    ],
)
def test_a_skill_check_against_a_dc(up, typed, told):
    gm = up("meg")
    with within(gm, 10):
        gm.press("t", typed, ENTER, "11", ENTER)
    assert last(gm).command.args["dc"] == 12
    assert told in gm.text


def test_a_trap_on_two(up):
    gm = up("meg")
    with within(gm, 16):
        gm.press(" ", "j", " ", "v", "ref 30 1d6", ENTER, "r")
    assert last(gm).command.args["targets"] == ["meg", "zed"]
    assert sheet(gm, "meg").hp < 12
    assert sheet(gm, "zed").hp < 20
