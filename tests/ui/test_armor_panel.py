"""The panels: what they show, and what stays in view when they are short."""

import pytest

from tests.support.keys import Keys
from tracker.core.text import plain
from tracker.reports.post import post_of
from tracker.ui.toolkit.layout import to_ascii
from tracker.ui.widgets.panel import Panels

MEG = (
    "add Meg hp=15 ref=2 luck=14 agility=16 side=party",
    "weapon Meg pipe bonus=2 damage=1d6+1",
    "wear Meg vest 3",
    "wear Meg card 1 feeble",
    "wear Meg helm 1 impervious",
    "wear Meg lid ablative",
    "wear Meg pads ablative",
    "wear Meg hubcap shield",
)
ANN = (
    "add Ann attack=Ad defend=Ap side=party",
    "weapon Ann sword rank=Jo",
    "add Bob armor=Ad",
)


def panel(fight, label="meg", size=(30, 30), against=""):
    frame = Panels(fight.system).one(fight.state, (label, against), size)
    rows = (" ".join(plain(row)[1:-1].split()) for row in frame[1:-1])
    return [row for row in rows if row.strip("─")]


def test_each_kind_of_piece_has_its_mark_and_the_next_to_break_an_arrow(new_fight):
    rows = panel(new_fight(*MEG))
    assert rows[:7] == [
        "Armor Die d3 d4 d5 d6 [d7]",
        "■■■ vest",
        "▨ card breaks on 1–2",
        "▣ helm impervious",
        "◖ hubcap +1 AC",
        "◆◆ lid←, pads ablative",
        "AC 13 Fumble d8 Check -5",
    ]
    assert len({to_ascii(row[0]) for row in rows[1:6]} - {"?"}) == 5


def test_the_arrow_follows_a_standing_order(new_fight):
    fight = new_fight(*MEG, "orders Meg hubcap")
    assert [row for row in panel(fight) if "←" in row] == ["◖ hubcap← +1 AC"]
    fight.do("corrode Meg")
    assert "✗ hubcap destroyed" in panel(fight)


def test_lost_steps_are_hollow_and_the_destroyed_share_a_row(new_fight):
    losses = (f"corrode Meg lose={name}" for name in ("card", "lid", "vest"))
    fight = new_fight(*MEG, *losses)
    rows = panel(fight)
    assert rows[:2] == ["Armor d3 d4 [d5] □d6 □d7", "■■□ vest"]
    assert "✗ 2 destroyed: card, lid" in rows
    (post,) = post_of(fight).parts("discord")
    assert "(vest 2/3, helm 1/1, pads, hubcap, 2 pieces destroyed)" in post


def test_a_long_chain_keeps_the_armor_die_in_view(new_fight):
    fight = new_fight("add Meg hp=9", "wear Meg hull 12 natural", *["corrode Meg"] * 5)
    assert panel(fight)[0] == "Armor …d8 [d10] □d12 □d14…"


def test_a_whole_sheet_has_the_scores_and_the_arithmetic(new_fight):
    assert panel(new_fight(*MEG), size=(70, 30))[-5:] == [
        "Agi 16",
        "AC 13 = 10 +2 Ref +1 shield",
        "Armor d7: step 5 = 3 vest +1 card +1 helm",
        "Fumble d8: step 6 = 5 armor -1 +1 ablatives +1 shield",
        "Check -5 = 1 - 6 steps",
    ]


@pytest.mark.parametrize("height", range(9, 20))
def test_the_weapon_luck_effects_and_powers_outlast_the_armor(new_fight, height):
    straps = (f"wear Meg strap{number} 1" for number in range(5))
    extras = ("effect Meg bless attack=1", "power Meg shout", "note Meg Owes a debt.")
    text = "\n".join(panel(new_fight(*MEG, *straps, *extras), size=(30, height)))
    for words in ("bless", "shout ready", "[d16]", "AC 13", "» pipe +2", "Luck 14"):
        assert words in text
    assert "■■■" in text


def test_the_chart_is_whole_at_80_columns_with_the_target_marked(saves, new_fight):
    gm = Keys(saves, new_fight(*ANN, system="five-by-five").path)
    assert "  Un No Ap Jo Ad Ex Ma Gr El Wo Le │" in gm.text
    assert "  4* 3* 2* 0*[20]15 12 10  8  6  5 │" in gm.text


def test_ranks_are_shown_as_effects_leave_them(new_fight):
    effect = "effect Ann rage shift=1 defend_shift=-1 dmg_shift=1"
    fight = new_fight(*ANN, effect, system="five-by-five")
    rows = panel(fight, "ann", (40, 30), "bob")
    assert "Attack Ex 6↑ Defend No 2↓" in rows
    assert "5* 4* 3* 2*[20]20 15 12 10 8 6" in rows


def test_a_wide_window_fills_its_spare_room_with_more_sheets(saves, new_fight):
    party = (f"add {name} hp=5 side=party init=9" for name in ("Ada", "Bo", "Cy"))
    fight = new_fight(*party, "add Rat count=2 hp=2 init=1", "start", system="plain")
    gm = Keys(saves, fight.path, (140, 40))
    for _ in range(5):  # the cursor moves none of them
        tops = [row[60:66] for row in gm.press("j").rows[:24] if row[60] == "╭"]
        assert tops == ["╭ Ada ", "╭ Bo ─", "╭ Cy ─"]
