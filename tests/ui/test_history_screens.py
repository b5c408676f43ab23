from tests.support.facts import about
from tests.support.keys import Keys
from tests.support.screen import playing, showing, starting
from tracker.ui.screens.fight import FightScreen
from tracker.ui.screens.replay import ReplayScreen

FIGHT = (
    "add Orc hp=5 init=15",
    "add Meg hp=20 init=10 side=party",
    "wear Meg vest 3",
    "start",
    "attack Orc Meg hit=10 dmg=3 soak=2",
    "next",
    "attack Meg Orc hit=15 dmg=1",
    "next",
    "attack Orc Meg hit=15 dmg=3 soak=2",
    "wear Meg pad 0",
    "attack Orc Meg hit=20 dmg=3 soak=2",
    "damage Orc 9",
)


async def test_wait_meg_had_a_shield(saves, new_fight):
    async with playing(saves, new_fight(*FIGHT).path) as gm:
        await gm.press("l", "k" * 7, "i", "wear meg lid shield", "<enter>")
        assert "Meg: HP 17/20 → HP 18/20, AC 10 → 11" in gm.text
        await gm.press("<tab>")
        assert "5 now Orc misses Meg" in gm.text
        assert about(gm.fight, "Meg")["hp"] == 17
        await gm.press("<enter>")
        assert about(gm.fight, "Meg")["hp"] == 18
        assert "[inserted]" in gm.text
        await gm.press("u")
        assert about(gm.fight, "Meg")["hp"] == 17


async def test_amending_asks_for_each_roll_that_no_longer_fits(saves, new_fight):
    async with playing(saves, new_fight(*FIGHT).path) as gm:
        await gm.press("l", "k" * 7, "<enter>", "<tab>", "<tab>", "1", "<enter>")
        for entry in (9, 11):
            assert f"Entry {entry}" in gm.footer
            assert "Armor Die, d4" in gm.footer
            await gm.press("3", "<enter>")
        await gm.press("<enter>")
        assert (about(gm.fight, "Meg")["hp"], about(gm.fight, "Meg")["armor_die"]) == (
            18,
            "d4",
        )
        assert "[amended]" in gm.text


async def test_voiding_can_be_cancelled(saves, new_fight):
    fight = new_fight(*FIGHT)
    before = fight.path.read_bytes()
    async with playing(saves, fight.path) as gm:
        await gm.press("l", "v", "<escape>")
        assert fight.path.read_bytes() == before
        await gm.press("v", "<enter>")
        assert "[void]" in gm.text


async def test_replay_moves_every_way_and_never_writes(saves, new_fight):
    path = new_fight(*FIGHT).path
    before = path.read_bytes()
    steps = [
        ("<right>", 5),
        ("n", 6),
        ("r", 8),
        ("N", 6),
        ("R", 4),
        ("c", 11),
        ("d", 12),
        ("X", 11),
        ("<left>", 10),
        ("<end>", 12),
        ("g7\r", 7),
        ("forc\r", 7),
        ("<right>", 8),
        ("<right>", 9),
        ("<right>", 11),
    ]
    async with showing(
        saves, lambda stack: ReplayScreen(stack, path, play=FightScreen)
    ) as gm:
        for keys, entry in steps:
            await gm.press(keys.rstrip("\r"), *["<enter>"] * keys.count("\r"))
            assert f"Entry {entry} " in gm.footer, keys
        await gm.press("<home>")
        assert "The start" in gm.footer
        await gm.press("+++ ")
        await gm.wait_for("Entry 12 ")
        assert "paused at 10/s" in gm.footer
    assert path.read_bytes() == before


async def test_a_wide_replay_shows_an_opponent_before_any_attack(saves, new_fight):
    path = new_fight(*FIGHT).path
    async with showing(
        saves, lambda stack: ReplayScreen(stack, path), size=(160, 48)
    ) as gm:
        assert "Entry 4 " in gm.footer
        assert all(
            heading in gm.rows[1] for heading in ("Orc", "HP 5/5", "Meg", "HP 20/20")
        )


async def test_branching_from_the_start_screens_replay(saves, new_fight):
    path = new_fight(*FIGHT, name="bridge").path
    before = path.read_bytes()
    async with starting(saves) as gm:
        assert all(
            fact in gm.rows[2] for fact in ("bridge", "Umerica", "the party won", "Meg")
        )
        await gm.press("r", "<right>", "b", "<enter>", "n")
        assert (
            gm.fight.title,
            about(gm.fight, "Meg")["hp"],
            gm.fight.state.active,
        ) == ("bridge-what-if", 19, "meg")
    assert path.read_bytes() == before


async def test_the_start_screen_offers_to_recover_a_damaged_fight(saves, new_fight):
    path = new_fight(*FIGHT, name="bridge").path
    damaged = bytearray(path.read_bytes())
    damaged[-5] ^= 1
    path.write_bytes(damaged)
    async with starting(saves) as gm:
        await gm.press("<enter>")
        assert "after entry 11" in " ".join(gm.text.split())
        await gm.press("<enter>")
        assert (gm.fight.title, len(gm.fight.timeline)) == ("bridge-recovered", 11)
    assert path.read_bytes() == damaged


async def test_a_correction_says_what_changed_and_keeps_the_rest_a_key_away(
    saves, new_fight
):
    blows = ["damage Orc 1"] * 12
    fight = new_fight("add Orc hp=30 init=5", "start", *blows)
    async with playing(saves, fight.path) as gm:
        await gm.press(":amend 3 amount=6", "<enter>")
        assert "Orc: HP 18/30 → HP 13/30" in gm.text
        assert "Later entries that change: 11" in gm.text
        assert "4 was" not in gm.text
        await gm.press("<tab>")
        assert "4 was" in gm.text
        await gm.press("<enter>")
        assert gm.fight.state.combatants["orc"].sheet.hp == 13


def test_the_end_of_a_replay_says_who_won(saves, new_fight):
    gm = Keys(saves, new_fight(*FIGHT).path).press("R", "<end>")
    assert "the party won" in gm.rows[0]
    assert "won" not in gm.press("<left>").rows[0]


def test_a_jump_shows_the_fall_in_a_long_entry_and_its_victim(saves, new_fight):
    cast = ("add Meg hp=99 side=party init=9", "add Rat count=20 hp=9 init=1")
    fight = new_fight(*cast, "set r2 hp=1", "start", "damage Rat 2", *["next"] * 20)
    gm = Keys(saves, fight.path).press("R", "d")
    assert "r2 Rat" in gm.rows[1]
    assert "✗ r2 dies" in gm.text
    gm.stack.tick()
    axis = next(row for row in gm.press("<end>").rows if row.startswith("│ Round"))
    assert [mark for mark in axis if mark in "1✗"] == ["1", "✗"]
