import pytest

from tests.support.facts import about
from tests.support.keys import Keys
from tests.support.seats import SeatKeys

CAST = (
    "add Ogre hp=30 init=20",
    "add Ada hp=30 init=18 side=party",
    "add Bo hp=30 init=15 side=party",
    "start",
)
BREATH = "power Ogre breath damage=8 save=reflex dc=13 half recharge=5"


@pytest.fixture
def screen(new_fight, saves):
    opened = []

    def make(*commands):
        opened.append(Keys(saves, new_fight(*CAST, *commands).path))
        return opened[-1]

    yield make
    for keys in opened:
        keys.stack.quit()


def test_a_fight_without_powers_shows_nothing_of_them(screen):
    assert "power" not in screen().text


def test_one_key_uses_a_power_and_the_sheet_shows_it_spent(screen):
    keys = screen(BREATH)
    assert "breath ready" in keys.text
    assert "x power" in keys.footer
    keys.press("x", "party", "<enter>", "13", "<enter>", "2", "<enter>")
    assert [about(keys.screen.fight, name)["hp"] for name in ("Ada", "Bo")] == [26, 22]
    assert "breath spent" in keys.press("<home>", "<enter>").text
    keys.press("<escape>")
    assert "spent until a d6 shows 5+" in keys.press("x", "<enter>").text


def test_the_gear_editor_gives_a_power(screen):
    keys = screen().press("wp", "roar", "<tab>", "2d6", "<enter>")
    (power,) = about(keys.screen.fight, "Ogre")["powers"]
    assert (power["name"], power["damage"]) == ("roar", "2d6")


def test_the_gear_editor_keeps_the_targets_of_a_power_that_it_edits(screen):
    keys = screen(f"{BREATH} targets=3").press("we", "9", "<enter>")
    (power,) = about(keys.screen.fight, "Ogre")["powers"]
    assert (power["damage"], power["targets"]) == ("9", 3)


@pytest.mark.parametrize(
    "typed, numbers",
    [
        ("bless +1d4 10 conc", {"attack": "1d4", "concentration": "ogre"}),
        ("webbed -2 save=fort dc=12", {"attack": -2, "save": "fortitude", "dc": 12}),
    ],
)
def test_the_effect_prompt_takes_dice_saves_and_concentration(screen, typed, numbers):
    keys = screen().press("c", typed, "<enter>")
    assert about(keys.screen.fight, "Ogre")["conditions"][0]["numbers"] == numbers


def test_a_seat_uses_its_own_power_with_the_same_key(new_fight, saves):
    flare = ("set Ada player=ann", "power Ada flare damage=7 uses=1", "next")
    fight = new_fight(*CAST, BREATH, *flare)
    seat = SeatKeys(saves, fight.path, "ann").press("x", "<enter>")
    words = seat.words
    seat.stack.quit()
    seat.seating.close()
    fight.refresh()
    assert about(fight, "Ogre")["hp"] == 23
    assert "flare spent" in words
    assert "breath" not in words
