import pytest

from tests.support.facts import about, order
from tests.support.screen import playing, starting
from tracker.core.sides import winner

PAIR = (
    "add Meg hp=9 side=party init=9 luck=10",
    "weapon Meg pipe bonus=+2 damage=1d6",
    "weapon Meg sling damage=2d4",
    "wear Meg vest 2",
    "wear Meg lid shield",
    "add Orc hp=9 init=5 ac=12",
    "start",
)


@pytest.mark.parametrize("system", ["umerica", "five-by-five", "plain"])
@pytest.mark.parametrize("size", [(80, 24), (120, 40)])
async def test_the_demo_plays_to_its_end(saves, example, system, size):
    async with playing(saves, example(system), size) as gm:
        for _ in range(3000):
            if winner(gm.fight.state):
                break
            await gm.press(
                "<enter>" if gm.prompting else "a" if gm.stack.top.ready() else "n"
            )
        await gm.press("E")
        assert (
            "The party won" if winner(gm.fight.state) == "party" else "The party fell"
        ) in gm.text
        await gm.press("<end>")
        assert " dropped " in gm.text


async def test_an_umerica_fight_is_built_and_won_without_the_command_language(saves):
    async with starting(saves) as gm:
        await gm.press("n", "bridge", "<enter>")
        assert "Nobody is in this fight yet" in gm.text
        await gm.press(
            "+", "Zoë [/] [d20]", "<tab>", "<tab>", "<right>", "<tab>", "9", "<enter>"
        )
        await gm.press("w", "a", "tire vest", "<enter>", "3")
        assert "Armor Die d3 d4 [d5]" in gm.text
        assert "Fumble d4  Check -1" in gm.text
        assert "Soaks 3.0 a hit" in gm.text
        assert not about(gm.fight, "zoë")["pieces"]
        await gm.press(
            "<enter>", "w", "pipe", "<tab>", "2", "<tab>", "1d6", "<enter>", "<escape>"
        )
        await gm.press("+", "Ghoul", "<tab>", "<tab>", "foes", "<tab>", "5", "<enter>")
        await gm.press("n", "20", "<enter>")
        assert "Zoë [/] [d20] is up" in gm.rows[0]
        await gm.press("a", "<enter>", "12")
        assert "+2 = 14 vs AC 10" in gm.footer
        await gm.press("<enter>", "5", "<enter>")
        assert (
            "Zoë [/] [d20] hits Ghoul for 5. ✗ Ghoul dies.  12+2 = 14 vs AC 10"
            in gm.text
        )
        assert "the party won" in gm.rows[0]


async def test_a_five_by_five_fight_by_typed_dice(saves, new_fight):
    adds = (
        "add Ann attack=Ad defend=Ap side=party karma=1",
        "weapon Ann sword rank=Jo",
        "add Bob armor=Jo attack=Le",
    )
    async with playing(saves, new_fight(*adds, system="five-by-five").path) as gm:
        assert "3* 2*[0*]20 15" in gm.text
        await gm.press("n", "61", "a", "<enter>", "23")
        assert "1 Karma would hit" in gm.text
        await gm.press("b", "61", "n", "a", "!", "<enter>", "12")
        assert "Ann may roll Defend" in gm.footer
        await gm.press("13", "n", "a", "<enter>", "15", "12")
        assert (about(gm.fight, "Bob")["status"], about(gm.fight, "Ann")["wounds"]) == (
            "out",
            0,
        )


async def test_the_defender_chooses_inline(saves, new_fight):
    async with playing(saves, new_fight(*PAIR).path) as gm:
        await gm.press("s", "5", "<enter>", "9", "<enter>")
        assert "cannot be rolled on a d4" in gm.footer
        assert "d4: 9" in gm.footer
        await gm.press("<backspace>", "1", "<enter>")
        assert "1 vest  2→1, Armor d4→d3" in gm.footer
        assert "2 lid   shield, AC 11→10" in gm.footer
        await gm.press("2")
        assert (about(gm.fight, "Meg")["hp"], about(gm.fight, "Meg")["ac"]) == (5, 10)


async def test_weapon_shift_total_and_going_back(saves, new_fight):
    async with playing(saves, new_fight(*PAIR).path) as gm:
        await gm.press("a", "<tab>", "+]", "<enter>")
        assert "d24" in gm.footer
        await gm.press("20", "<enter>", "<left>", "=13", "<enter>", "1 2", "<enter>")
        await gm.press("l")
        assert "with sling on a d24 (shift +1): 12+1 mod = 13 vs AC 12, 3" in gm.text


async def test_an_automatic_roll_can_be_overridden(saves, new_fight):
    async with playing(saves, new_fight(*PAIR).path) as gm:
        await gm.press(":", "attack Orc Meg hit=15", "<enter>", "<left>")
        assert "Orc rolls damage" in gm.footer
        await gm.press("3", "<enter>", "2", "<enter>")
        assert about(gm.fight, "Meg")["hp"] == 8


async def test_escape_loses_no_typed_roll_even_across_a_restart(saves, new_fight):
    path = new_fight(*PAIR).path
    async with playing(saves, path) as gm:
        await gm.press("a", "<enter>", "17", "<enter>", "4", "<escape>")
        assert "Paused" in gm.footer
    async with playing(saves, path) as gm:
        await gm.wait_for("hit 17")
        await gm.press("<enter>")
        assert about(gm.fight, "Orc")["hp"] == 5
    async with playing(saves, path) as gm:
        assert not gm.prompting
        assert "Paused" not in gm.footer


async def test_marks_conditions_notes_and_order(saves, new_fight):
    async with playing(saves, new_fight(*PAIR).path) as gm:
        await gm.press(" j ", "c", "pro", "<tab>", "2", "<enter>")
        assert gm.text.count("prone 2") == 3
        await gm.press("c", "-prone", "<enter>", "i", "limps", "<enter>", "H", "[")
        orc = about(gm.fight, "Orc")
        assert (orc["conditions"], orc["notes"], orc["hidden"], order(gm.fight)) == (
            [],
            ["limps"],
            True,
            ["orc", "meg"],
        )
        await gm.press("u")
        assert "Undid" in gm.footer
        assert "Orc moves before Meg" in gm.footer


async def test_the_command_line_completes_remembers_and_keeps_a_mistake(
    saves, new_fight
):
    async with playing(saves, new_fight(*PAIR).path) as gm:
        await gm.press(
            ":", "dam", "<tab>", "o", "<tab>", "2", "<enter>", ":", "<up>", "<enter>"
        )
        assert about(gm.fight, "Orc")["hp"] == 5
        await gm.press(":", "hael Orc 1", "<enter>")
        assert "did you mean heal?" in gm.footer
        assert ":hael Orc 1" in gm.footer


async def test_editing_sends_only_what_changed(saves, new_fight):
    async with playing(saves, new_fight(*PAIR).path) as gm:
        await gm.press("e", "4", "<enter>")
        assert gm.fight.timeline.entry(8).command.args == {
            "targets": ["meg"],
            "hp": "4",
        }


async def test_handing_over_armor_is_previewed(saves, new_fight):
    async with playing(saves, new_fight(*PAIR).path) as gm:
        await gm.press("w", "g", "orc")
        assert "Armor Die d3 [d4]" in gm.text
        assert "Fumble d3  Check 0" in gm.text
        assert not about(gm.fight, "Orc")["pieces"]
        await gm.press("<enter>")
        assert about(gm.fight, "Orc")["armor_die"] == "d4"


async def test_the_palette_reaches_commands_without_a_key(saves, new_fight):
    async with playing(saves, new_fight(*PAIR).path) as gm:
        await gm.press(
            "<ctrl+p>",
            "corrode",
            "<enter>",
            "<enter>",
            "<enter>",
            "W",
            "<enter>",
            "a",
            "<enter>",
        )
        assert about(gm.fight, "Meg")["armor_die"] == "d3"
        assert not gm.prompting


async def test_help_follows_the_focus(saves, new_fight):
    async with playing(saves, new_fight(*PAIR).path) as gm:
        await gm.press("?", "<tab>")
        assert "Umerica in brief" in gm.text
        await gm.press("<escape>", "l", "?")
        assert "Strike this entry" in gm.text


async def test_the_mouse(saves, new_fight):
    async with playing(saves, new_fight(*PAIR).path) as gm:
        await gm.click("  5  Orc")
        await gm.click("d damage")
        await gm.press("2", "<enter>")
        assert about(gm.fight, "Orc")["hp"] == 7


async def test_odds_on_the_panel_as_a_chart_and_simulated(saves, new_fight):
    async with playing(saves, new_fight(*PAIR).path) as gm:
        await gm.wait_for("meg → orc: hits 55%")
        await gm.press("o")
        await gm.wait_for("0  45% █")
        await gm.press("<escape>", "S", "<pagedown>", "300", "<enter>", "<escape>", "n")
        assert gm.fight.state.active == "orc"
        await gm.wait_for("finished simulation")
        await gm.press("S")
        assert "95% interval" in gm.text


async def test_a_copy_and_the_next_fight(saves, new_fight):
    fight = new_fight(*PAIR, "strike Meg 3 soak=1", "set Meg luck=7", name="bridge")
    before = fight.path.read_bytes()
    async with playing(saves, fight.path) as gm:
        await gm.press("C", "<enter>", "F", "<enter>")
        meg = about(gm.fight, "Meg")
        assert (gm.fight.title, order(gm.fight), gm.fight.state.round) == (
            "bridge-2",
            ["meg"],
            0,
        )
        assert (meg["hp"], meg["luck"], meg["armor_die"], meg["initiative"]) == (
            7,
            7,
            "d3",
            None,
        )
    assert fight.path.read_bytes() == saves.path("bridge-copy").read_bytes() == before


async def test_a_recap_is_written_to_a_file(saves, new_fight, tmp_path):
    async with playing(saves, new_fight(*PAIR).path) as gm:
        await gm.press("E", "w", str(tmp_path / "recap"), "<enter>")
    assert "## Survivors" in (tmp_path / "recap.md").read_text()


async def test_a_refused_roll_is_typed_over_and_a_second_attack_is_flagged(
    saves, new_fight
):
    async with playing(saves, new_fight(*PAIR).path) as gm:
        await gm.press(
            "a",
            "<enter>",
            "21",
            "<enter>",
            "9",
            "<enter>",
            "B",
            "3",
            "<enter>",
            "2",
            "<enter>",
        )
        assert (about(gm.fight, "Meg")["luck"], about(gm.fight, "Orc")["hp"]) == (7, 7)
        await gm.press("a")
        assert "has already acted" in gm.footer


async def test_files_are_imported_installed_and_shared_from_the_palette(
    saves, new_fight, tmp_path
):
    (tmp_path / "imp.txt").write_text(
        "Imp: Init +1; Atk nip +0 melee (1d3); AC 11; hp 2"
    )
    (tmp_path / "tables.toml").write_text('[fumble]\n"0+" = "Oops."')
    async with playing(saves, new_fight(*PAIR).path) as gm:
        await gm.press(
            "P",
            "import file",
            "<enter>",
            str(tmp_path / "imp.txt"),
            "<enter>",
            "<enter>",
        )
        await gm.press(
            "P", "tables", "<enter>", str(tmp_path / "tables.toml"), "<enter>"
        )
        await gm.press("P", "share", "<enter>", str(tmp_path / "feed"), "<enter>")
        await gm.press("a", "<enter>", "1", "<enter>", "<enter>")
        assert "Oops." in gm.text
    assert "Imp" in (tmp_path / "feed").read_text("utf-8")
