"""The worst ordinary fight at 80×24: four players of four, and twelve mutants."""

from contextlib import asynccontextmanager
from pathlib import Path

from tests.support.facts import about, order
from tests.support.screen import playing

PLAYERS = {
    "Kim": "Ann Bo Cy Di",
    "Lee": "Ed Flo Gus Hal",
    "Max": "Ivy Jo Kit Lou",
    "Sam": "Ned Oz Pat Rex",
}
GENERATED = (Path(__file__).parent.parent / "samples" / "zero-level.txt").read_text(
    "utf-8"
)


@asynccontextmanager
async def within(gm, budget):
    before, entries = gm.keystrokes, gm.fight.head
    yield
    assert not gm.prompting, gm.text
    assert gm.fight.head != entries, gm.text
    assert gm.keystrokes - before <= budget


def funnel(new_fight):
    adds = [
        f"add {n} hp=12 luck=12 side=party group={p}"
        for p, names in PLAYERS.items()
        for n in names.split()
    ]
    gear = (
        "weapon party club damage=1d4",
        "wear party pot 2",
        "weapon Mutant claw damage=1d4",
    )
    return new_fight(*adds, "add Mutant count=12 hp=60 ac=11 init=10", *gear)


async def test_three_rounds_within_the_keystroke_budgets(saves, new_fight):
    async with playing(saves, funnel(new_fight).path) as gm:
        await gm.press(
            "n", "18", "<enter>", "15", "<enter>", "12", "<enter>", "3", "<enter>"
        )
        for number in (1, 2, 3):
            for player in ("Kim", "Lee", "Max", "Mutant", "Sam"):
                assert (
                    gm.fight.state.round,
                    gm.fight.state.combatants[gm.fight.state.active].group,
                ) == (
                    number,
                    player,
                )
                assert not set("▲▼") & set("".join(row[:50] for row in gm.rows)), (
                    "the list must not scroll"
                )
                await (mutants_turn(gm) if player == "Mutant" else players_turn(gm))
                async with within(gm, 1):
                    await gm.press("n")
        assert gm.fight.state.round == 4
        for key in "uU":
            async with within(gm, 1):
                await gm.press(key)
        for key in "dh":
            async with within(gm, 3):
                await gm.press(key, "1", "<enter>")
        await gm.press("/", "m5", "<enter>")
        async with within(gm, 3):
            await gm.press("s", "7", "<enter>")
        assert about(gm.fight, "m5")["hp"] == 53


async def players_turn(gm):
    async with within(gm, 12):  # typed dice, at the longest label
        await gm.press("a", "m12", "<enter>", "17", "<enter>", "1", "<enter>")
    async with within(gm, 5):  # rolled dice, at a new target
        await gm.press("a", "11", "<enter>", "r")
    async with within(gm, 12):
        await gm.press("a", "m3", "<enter>", "=19", "<enter>", "2", "<enter>")
    await gm.press("a", "<enter>", "10", "<enter>")
    assert "1 Luck would hit" in gm.text
    await gm.press("b")
    assert "rolls damage" in gm.footer
    await gm.press("1", "<enter>")


async def mutants_turn(gm):
    await gm.press("g", "<enter>")
    while gm.prompting:
        assert "Armor Die" in gm.footer or "armor to lose" in gm.footer, (
            "only the players are asked"
        )
        await gm.press("3", "<enter>")
    assert "12 attacks" in gm.footer


async def test_six_library_monsters_in_twelve_keystrokes(saves, new_fight):
    async with playing(saves, new_fight().path) as gm:
        async with within(gm, 12):
            await gm.press("+", "6 mutant", "<enter>")
        assert order(gm.fight) == ["m1", "m2", "m3", "m4", "m5", "m6"]
        assert len({about(gm.fight, label)["hp"] for label in order(gm.fight)}) > 1


async def test_from_pasted_text_to_round_one(saves, new_fight):
    async with playing(saves, new_fight().path) as gm:
        await gm.paste(GENERATED * 8)
        assert "Import 16 combatants?" in gm.text
        await gm.press("<enter>")
        for player, names in PLAYERS.items():
            for at, name in enumerate(names.split()):
                await gm.press(name + ("" if at else f",{player}"), "<enter>")
        await gm.paste(
            "Mutants (12): Init +1; Atk claw +1 melee (1d4); AC 11; HD 1d6; "
            "SV Fort +0, Ref +1, Will +0"
        )
        await gm.press("<enter>", "n", "r")
        assert (
            gm.fight.state.round,
            len(order(gm.fight)),
            about(gm.fight, "Rex")["group"],
        ) == (1, 28, "Sam")
        assert gm.keystrokes < 100
        await gm.press("uuu")
        assert not order(gm.fight)


async def test_keeping_and_equipping_from_the_library(saves, new_fight):
    async with playing(
        saves, new_fight("add Snark hp=7", "wear Snark zither 2", "damage Snark 3").path
    ) as gm:
        await gm.press(
            "K",
            "<enter>",
            "w",
            "K",
            "<enter>",
            "+",
            "zither",
            "<enter>",
            "<enter>",
            "<escape>",
        )
        await gm.press("+", "snark", "<enter>")
        assert about(gm.fight, "snark")["armor_die"] == "d6"
        assert (
            about(gm.fight, "snark2")["hp"],
            about(gm.fight, "snark2")["armor_die"],
        ) == (7, "d4")
