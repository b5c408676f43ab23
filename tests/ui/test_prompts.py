"""What a hurried GM types at the prompts, and what changes under them."""

import pytest

from tests.support.keys import Keys
from tests.support.terminal import unix_only
from tracker.fight import Fight
from tracker.ui.toolkit import stack as stack_module

MEG = (
    "add Meg side=party hp=20 init=15 armor=d4",
    "weapon meg pipe bonus=+2 damage=1d20",
)
RATS = (*MEG, "add Rat count=5 hp=30 init=10", "start")
DUEL = (
    "add Cy side=party attack=Le init=3",
    "weapon Cy sabre rank=Ap",
    "add Bandit count=2 attack=Le init=1",
    "weapon Bandit club rank=Ap",
    "start",
)


@pytest.fixture
def play(saves, new_fight):
    """Gives the GM's keys, and the same fight in another terminal."""
    opened = []

    def make(*commands, size=(80, 24), **options):
        other = new_fight(*commands, **options)
        opened.append(Keys(saves, other.path, size))
        return opened[-1], other

    yield make
    for gm in opened:
        gm.stack.quit()


# Numbers


@pytest.mark.parametrize("typed", ["1d6", "1.5", "1+2", "1x2", "1/2", "1?2", "1n2"])
def test_no_character_is_dropped_from_a_roll(play, typed):
    gm, _ = play(*RATS)
    before = gm.entries
    gm.press("a", "<enter>", "17", "<enter>", typed, "<enter>")
    assert gm.entries == before
    assert typed in gm.footer
    assert "✗" in gm.footer
    gm.press("4", "<enter>")
    assert gm.screen.state.combatants["r1"].sheet.hp == 26


def test_dice_typed_for_damage_are_rolled(play):
    gm, _ = play(*RATS)
    gm.press("jd1d4", "<enter>")
    assert 26 <= gm.screen.state.combatants["r1"].sheet.hp <= 29


def test_dice_typed_for_extra_damage_are_rolled(play):
    gm, _ = play(*RATS)
    gm.press("a", "<enter>", "20", "<enter>")
    for _ in range(4):
        if "extra damage" not in gm.footer:
            gm.press("1", "<enter>")
    gm.press("1d4", "<enter>")
    assert gm.screen.session.question.ask.dice.name == "d4"
    gm.press("3", "<enter>")
    assert "Meg rolls damage" in gm.footer
    assert "extra 1d4 · rolled 3" in gm.footer
    gm.press("1", "<enter>")
    assert gm.screen.state.combatants["r1"].sheet.hp == 30 - 1 - 3


def test_dice_are_not_two_faces(play):
    gm, _ = play(*DUEL, system="five-by-five")
    gm.press("a", "<enter>", "2d6", "<enter>")
    assert "2d6" in gm.footer.partition(":")[2]
    assert not gm.screen.session.question.answered


def test_the_enter_after_a_roll_that_went_on_by_itself_does_nothing(play):
    gm, _ = play(*DUEL, system="five-by-five")
    asked = gm.press("a", "<enter>", "23").screen.session.question
    assert asked.answered[0].value == "2,3"
    assert gm.press("<enter>").screen.session.question is asked
    assert gm.press("<enter>").screen.session.question is not asked


def test_a_later_enter_is_meant(play, monkeypatch):
    monkeypatch.setattr(stack_module, "_HABIT_SECONDS", 0)
    gm, _ = play(*DUEL, system="five-by-five")
    asked = gm.press("a", "<enter>", "23").screen.session.question
    assert gm.press("<enter>").screen.session.question is not asked


def test_pasted_faces_wait_for_enter(play):
    gm, _ = play(*DUEL, system="five-by-five")
    gm.press("a", "<enter>").stack.paste("23\n")
    assert not gm.screen.session.question.answered
    assert gm.press("<enter>").screen.session.question.answered[0].value == "2,3"


def test_each_shot_of_a_volley_shows_its_own_dice(play):
    gm, _ = play(*RATS)
    gm.press("ar1,r2,r3", "<enter>", "17", "<enter>", "4", "<enter>")
    assert "Meg → r2 · pipe\n" in "\n".join(map(str.rstrip, gm.rows))
    gm.press("18", "<enter>")
    assert "pipe · hit 18 " in gm.footer
    assert "17" not in gm.footer


def test_earlier_answers_are_named_in_a_gms_words(play):
    gm, _ = play(*MEG, "add Rat hp=30 init=10", "wear rat hide 2", "start")
    gm.press("a!", "<enter>", "20", "<enter>", "<enter>")
    assert "hit 20 · piece that a critical damages: hide" in gm.footer


# Targets


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("1-3", "Meg → r1, r2, r3 · pipe"),
        ("r2-r3", "Meg → r2, r3 · pipe"),
        ("2-", "Meg → r2 · pipe · shift -1"),
        ("+2", "Meg → r2 · pipe · shift +1"),
        ("1+2", "Meg → ? · pipe"),
    ],
)
def test_a_sign_within_a_target_is_part_of_it(play, typed, shown):
    gm, _ = play(*RATS)
    assert gm.press("a", typed).rows[-3].strip() == shown


@pytest.mark.parametrize("opens", ["a", "/"])
def test_paste_works_wherever_text_does(play, opens):
    gm, _ = play(*RATS)
    gm.press(opens).stack.paste("\x1b[1mr4\x1b[0m\n")
    assert gm.screen.roster.cursor == "r4"


@pytest.mark.parametrize("key", ["a", "g"])
def test_the_hidden_are_never_a_default_target(play, key):
    party = "add Peasant side=party count=2 hp=3 init=15"
    gm, _ = play(party, "add Boss hp=9 init=12 hidden", "add Orc hp=5 init=1", "start")
    assert "→ Orc " in gm.press(key).footer
    assert "→ Boss " in gm.press("boss").footer


def test_the_morale_key_offers_those_whom_the_reminder_named(play):
    gm, _ = play(*RATS, "damage r1 30")
    assert "Morale all 4, r2, r3, r4, r5:" in gm.press("m").footer
    assert "Morale Meg:" in gm.press("<enter>", "m").footer


def test_one_who_attacks_from_hiding_can_be_revealed(play):
    gm, _ = play(*MEG, "add Boss hp=9 init=20 hidden", "start")
    gm.press("a!", "<enter>", "2", "<enter>")
    assert "H reveals Boss" in gm.footer
    combatants = gm.press("H").screen.state.combatants
    assert not combatants["boss"].hidden
    assert not combatants["meg"].hidden
    assert "reveals" not in gm.footer


def test_the_header_says_that_a_group_has_acted(play):
    gm, other = play(*RATS, "next")
    other.do("attack Rat meg")
    gm.stack.tick()
    assert "Rat group has acted, then Meg" in gm.rows[0]


def test_the_gist_counts_wounds_as_the_list_does(play):
    gm, _ = play(*DUEL, "next", system="five-by-five")
    gm.press(":attack Bandit cy b1.hit=2,3 b2.hit=5,5 defend=no dealt=1", "<enter>")
    while gm.screen.session.question:
        gm.press("r")
    assert "Hurt: Cy 1/4." in gm.footer


# The wheel, and narrow screens


def test_the_wheel_scrolls_what_is_under_it(play):
    gm, _ = play(*RATS, *(f"log gust {number}" for number in range(9)))
    cursor = gm.screen.roster.cursor
    before = gm.press(":heal").rows
    gm.stack.wheel(-1, 18)
    assert gm.rows[15:20] == before[14:19]
    assert gm.screen.roster.cursor == cursor
    gm.stack.wheel(1, 4)
    assert gm.screen.roster.cursor != cursor
    assert ":heal" in gm.footer


def test_the_wheel_scrolls_a_long_sheet_as_far_as_it_goes(play):
    gm, _ = play(*RATS, *(f"weapon meg club{number}" for number in range(12)))
    assert "▲" not in gm.text
    for _ in range(40):
        gm.stack.wheel(1, 4, 70)
    assert "▲" in gm.text
    assert "▼" not in gm.text
    assert gm.screen.roster.cursor == "meg"
    gm.stack.wheel(-1, 4, 70)
    assert "▼1" in gm.text


def test_the_wheel_aims_only_until_a_target_is_typed(play):
    gm, _ = play(*RATS)
    assert "→ r1" in gm.press("a").footer
    gm.stack.wheel(1, 4)
    assert "→ r2" in gm.footer
    gm.press("r4").stack.wheel(1, 4)
    assert "→ r4" in gm.footer


@pytest.mark.parametrize("keys", [["a"], ["a", "<enter>"], ["j j j j d"], [":"], ["/"]])
def test_what_is_typed_is_in_view_at_40_columns(play, keys):
    gm, _ = play(*RATS, size=(40, 14))
    assert "1234" in gm.press(*keys, "1234").footer


def test_completion_keeps_what_follows_the_caret(play):
    gm, _ = play(*RATS)
    gm.press(":hea3", "<left>", "<tab>", "meg ")
    assert ":heal meg 3" in gm.footer


def test_history_keeps_the_line_that_was_being_typed(play):
    gm, _ = play(*RATS)
    assert ":next" in gm.press(":next", "<enter>", ":hea", "<up>").footer
    assert ":hea " in gm.press("<down>").footer


# Changes under a prompt


@pytest.mark.parametrize("ticks", [True, False])
def test_a_target_who_is_removed_is_not_replaced(play, ticks):
    gm, other = play(*RATS)
    gm.press("a")
    other.do("remove r1")
    if ticks:
        gm.stack.tick()
    gm.press("<backspace>", "<enter>", "x", "<backspace>", "<enter>")
    assert "nobody to attack" in gm.footer


def test_the_prompt_of_an_attacker_who_is_removed_closes(play):
    gm, other = play(*RATS)
    gm.press("a")
    other.do("remove meg")
    gm.stack.tick()
    assert "has left the fight" in gm.footer


# The save itself


@pytest.mark.parametrize(
    ("mishap", "warning"),
    [
        pytest.param(
            lambda path, another: path.unlink(), "save deleted", marks=unix_only
        ),
        (lambda path, another: path.write_bytes(b""), "save emptied"),
        (lambda path, another: path.write_bytes(another), "save overwritten"),
    ],
)
def test_a_lost_save_is_copied_from_the_screen(play, new_fight, mishap, warning):
    another = new_fight(*["add Orc hp=5"] * 20, seed=2).path.read_bytes()
    gm, other = play(*RATS, "damage r1 7")
    shown = gm.screen.state
    mishap(other.path, another)
    gm.stack.tick()
    gm.press("jk").stack.tick()
    assert warning in gm.rows[0]
    assert "C copies" in gm.footer
    gm.press("C", "<enter>").stack.tick()
    assert gm.screen.state == shown
    assert gm.rows[0].endswith(" saved ")
    with Fight(gm.press("n").screen.fight.path) as copy:
        assert copy.path != other.path
        assert copy.state.active == "r1"


@pytest.mark.parametrize("player", ["none", "ann"])
def test_a_paused_command_goes_on_in_the_copy(play, player):
    gm, other = play(*RATS, f"set meg player={player}")
    gm.press("a", "<enter>", "17", "<enter>")
    other.path.write_bytes(b"")
    gm.press("4", "<enter>", "<escape>").stack.tick()
    gm.press("C", "<enter>").stack.tick()
    assert "hit 17" in gm.footer
    gm.press("<enter>")
    assert gm.screen.fight.path != other.path
    assert gm.screen.state.combatants["r1"].sheet.hp == 30 - 4


def test_the_prompts_name_the_weapon_that_a_routine_has_come_to(play):
    gm, _ = play(
        *RATS,
        "set Meg act=2d20",
        "weapon Meg fangs damage=1d4",
        "routine Meg pipe,fangs",
        "attack Meg r1 hit=2",
    )
    gm.press("a")
    assert "fangs" in "".join(gm.text.splitlines()[-3:])
    gm.press("<enter>")
    assert "r1 · fangs" in gm.text
