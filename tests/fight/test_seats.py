"""What a seat may do and see, in line mode and from Python."""

import json

import pytest

from tests.support.terminal import run_tracker
from tracker.core.commands import Command
from tracker.core.errors import Refusal
from tracker.fight import Session


def refusal(session, request):
    size = session.fight.path.stat().st_size
    with pytest.raises(Refusal) as refused:
        session.do(request)
    assert session.fight.path.stat().st_size == size
    return str(refused.value)


def said(session, request):
    return " ".join(session.do(request).text)


def sheet(fight, label):
    fight.refresh()
    return fight.state.combatants[label].sheet


@pytest.mark.parametrize(
    ("command", "why"),
    [
        ("odds Meg Orc", "only the GM"),
        ("void 3", "only the GM"),
        ("burn entry=3", "only the GM"),
        ("next group", "only the GM"),
        ("attack Meg Rat dealt=9", "only the GM"),
        ("effect Meg prone rounds=1", "only the GM"),
        (Command("import", {"combatants": []}), "no command"),
        (Command("attack", {"attackers": ["rook"], "targets": ["rat"]}), "not yours"),
        ("check party climb", "Rook is not yours"),
        ("attack Orc Rook with=zzz", "Orc is not yours"),
        ("attack Meg Rat,Orc", "one target for each"),
        ("attack Meg Rat hit=2 soak=1", "not yours to answer"),
        ("attack Meg Rook rook.hit=2", "not yours to answer"),
        ("attack Meg Rat hit=2 dmg=9", "cannot be rolled on a d8"),
        ("attack Meg Rat hit=20 luck=11", "at most 10"),
    ],
)
def test_refusals(sit, command, why):
    assert why in refusal(sit("ann"), command)


@pytest.mark.parametrize("form", ["attack Meg {}", "show {}", "delay {}"])
def test_a_hidden_name_gets_what_an_unknown_one_gets(table, sit, form):
    hidden = refusal(sit("ann"), form.format("Lurker"))
    table.do("set Lurker name=Other")
    table.do("remove lurker")
    assert refusal(sit("ann"), form.format("Lurker")) == hidden
    assert hidden.startswith('no combatant "Lurker"')


def test_saying_a_hidden_name_confirms_nothing(table, sit):
    assert "Lurker" in said(sit("ann"), "say is there a Lurker?")
    table.do("say the Lurker stirs")
    assert "the Lurker stirs" in said(sit("ann"), "history 1")


def test_sides_leave_out_the_hidden_and_delay_never_waits_on_them(table, sit):
    table.do("remove Orc")
    table.do("move Lurker after Meg")
    ann = sit("ann")
    assert "until after Rook" in said(ann, "delay")
    table.do("undo")
    assert "Meg hits Rat" in said(ann, "attack Meg foes hit=15")


def test_anyone_may_watch(sit):
    lee = sit("lee")
    assert "Rat: foes, unhurt" in said(lee, "show")
    assert said(lee, "say hello") == "lee: hello"
    assert "no combatant" in refusal(lee, "check Meg")


def test_under_open_rolls_luck_that_does_not_help_is_not_spent(table, sit):
    table.do("rule rolls=open")
    reply = said(sit("ann"), "attack Meg Rat hit=5 luck=2")
    assert sheet(table, "meg").luck == 10
    assert "misses" in reply
    assert "6 Luck could better" in reply


def test_luck_that_helps_is_spent(table, sit):
    sit("ann").do("attack Meg Rat hit=9 luck=2 dmg=4")
    assert (sheet(table, "meg").luck, sheet(table, "rat").hp) == (8, 29)


def test_burn_adds_to_the_latest_roll_and_changes_no_die(table, sit):
    table.do("rule rolls=open")
    ann = sit("ann")
    ann.do("attack Meg Rat hit=9")
    assert "settled" in refusal(ann, "burn hit=20")
    assert "entry" not in refusal(ann, "burn 1")
    ann.do("check Meg dc=5 roll=14")
    assert "latest roll" in refusal(ann, "burn")
    table.do("undo")
    assert "luck=2" in said(ann, "burn dmg=5")
    assert sheet(table, "rat").hp == 28


def test_the_log_shows_the_claims_even_after_a_correction(table, sit):
    reply = sit("ann").do("attack Meg Rat mod=2 hit=15")
    assert "entry" not in reply.as_json()
    claims = "(ann: mod=2, hit 15 typed, dmg "
    assert claims in reply.text[-1]
    assert reply.text[-1].endswith("rolled)")
    table.refresh()
    table.do(f"insert {table.last_number} damage Rat 1")
    assert claims in said(Session(table), "history 1")
    assert "by ann" in said(Session(table), "history 1")


def test_players_see_their_own_sums_and_the_foes_only_when_open(table, sit):
    secret = said(sit("ann"), "attack Meg Rat hit=15 dmg=4")
    assert "15+1 = 16" in secret
    assert "AC" not in secret
    table.do("undo")
    table.do("rule rolls=open")
    assert "vs AC 12" in said(sit("ann"), "attack Meg Rat hit=15 dmg=4")


def test_talk_is_not_play(table, sit):
    gm = sit()
    gm.do("damage Rat 3")
    sit("ann").do("say ouch")
    assert "rolls" in said(sit("kim"), "roll 3d6")
    gm.begin("undo")  # from a screen that has not seen the talk
    assert sheet(table, "rat").hp == 33
    sit("ann").do("say again")
    gm.begin("redo")
    assert sheet(table, "rat").hp == 30
    log = said(gm, "history")
    assert (log.count("ouch"), log.count("again")) == (1, 1)


def test_effects_counters_and_markers_keep_their_secrets(table, sit):
    for command in (
        "effect Meg curse attack=-7 hidden",
        "effect Orc rage attack=5",
        "count Orc fuel 77",
        "count Meg arrows 3",
        "marker Flood init=1",
        "count Flood depth 88",
        "marker Trap init=2 hidden",
        "add Cultist hp=66 init=4 side=cult",
    ):
        table.do(command)
    ann = sit("ann")
    commands = ("show", "show Meg", "history 50", "attack Meg Rat hit=9")
    heard = json.dumps([ann.do(command).as_json() for command in commands])
    heard += ann.view().model_dump_json() + repr(ann.state)
    for secret in ("curse", "-7", "fuel", "77", "88", "Trap", "66", "+5", "urker"):
        assert secret not in heard
    assert all(known in heard for known in ("rage", "arrows 3", "Flood", "Cultist"))
    assert "arrows 3→2" in said(ann, "count Meg arrows -1")
    assert "only lower" in refusal(ann, "count Meg arrows +1")


def test_a_preset_never_replaces_the_gms_effect(table, sit):
    sit("ann").do("effect Meg prone")
    table.do("effect Meg prone rounds=3")
    assert "the GM changes that" in refusal(sit("ann"), "effect Meg prone")


def test_one_free_attack_a_turn_besides_the_action(table, sit):
    table.do("weapon Meg bash damage=1d3 die=d14 free")
    ann = sit("ann")
    assert refusal(ann, "attack Meg Rat,Orc with=bash")
    ann.do("attack Meg Rat")
    ann.do("attack Meg Rat with=bash")
    assert "free attack" in refusal(ann, "attack Meg Rat with=bash")
    assert "no action left" in refusal(ann, "attack Meg Rat")


def test_nobody_spends_anothers_luck(table, sit):
    table.do("set Rook halfling luck=8")
    assert "not yours" in refusal(sit("ann"), "attack Meg Rat luck=1 luck_from=Rook")
    sit("ann").do("attack Meg Rat hit=9 dmg=4")
    assert "your own" in refusal(sit("ann"), "burn luck_from=Rook")
    sit("kim").do("burn 1")
    assert (sheet(table, "meg").luck, sheet(table, "rook").luck) == (10, 7)


def test_a_hidden_effect_is_not_in_a_players_prompt(table, sit):
    plain = sit("ann").begin("attack Meg Rat").ask
    table.do("effect Meg curse attack=-7 hidden")
    ann = sit("ann")
    assert ann.incoming().ask == plain
    reply = ann.answer("=16")
    assert "misses Rat: 15+1 = 16." in reply.text[0]


def test_completion_offers_only_what_the_seat_knows(table, sit):
    table.do("weapon Orc cleaver damage=1d6")
    ann = sit("ann")
    assert "undo" not in ann.complete("").words
    assert ann.complete("attack meg l").words == []
    assert "with=cleaver" not in ann.complete("attack orc meg with=").words
    assert "dealt=" not in ann.complete("attack meg orc d").words


def test_an_add_on_game_has_seats_without_declaring_anything(add_on, new_fight):
    fight = new_fight(
        "add Pat side=party player=ann init=5", "add Bo init=1", "start", system="darts"
    )
    ann = Session(fight, "ann")
    assert "only the GM" in refusal(ann, "drink Pat")
    assert "only the GM" in refusal(ann, "attack Pat Bo cheat=1")
    assert "not yours" in refusal(ann, "attack Pat Bo throw=1 duck=1")
    assert "throw 6 typed" in said(ann, "attack Pat Bo throw=6")


def test_line_mode_as_a_player(table):
    commands = ("attack Meg Rat hit=15 dmg=4", "undo", "next")
    options = ("--as", "Ann", "--json", "--keep-going")
    done = run_tracker("do", table.title, *options, *commands)
    replies = [json.loads(row) for row in done.stdout.splitlines()]
    assert [reply["ok"] for reply in replies] == [True, False, True]
    assert sheet(table, "rat").hp == 29
    assert run_tracker("do", table.title, "--as", "", "undo").returncode == 1


def test_a_foes_luck_does_not_change_what_a_caster_is_offered(table, sit):
    table.do("rule rolls=open")
    table.do("set Meg caster=wizard")
    table.do("spell Meg bolt damage=1d4 save=ref")
    table.do("set Rat luck=18 ref=-9")
    reply = sit("ann").do("cast Meg bolt Rat roll=17")
    assert reply.text[-1].startswith("1 Luck could better")


def test_a_group_where_one_is_wanted_is_called_a_group(table, sit):
    table.do("add Mole count=2 hp=3 init=1 group=spies")
    with pytest.raises(Refusal, match=r"mole.* m1.* m2"):
        sit("ann").do("delay mole")
    with pytest.raises(Refusal, match='no combatant "spies"'):
        sit("ann").do("delay spies")
    table.do("set Rook group=scouts")
    with pytest.raises(Refusal, match="scouts is a group"):
        sit("ann").do("delay scouts")


def test_a_seat_goes_by_the_players_labels(table, sit):
    table.do("add Mole count=2 hp=9 init=1 hidden")
    table.do("add Mole count=2 hp=9 init=1")
    ann = sit("ann")
    assert 'no combatant "m3"' in refusal(ann, "attack Meg m3")
    assert "Meg hits m1" in said(ann, "attack Meg m1 hit=19 dmg=2")
    table.refresh()
    moles = (who for who in table.state.fighters() if who.copy_of)
    assert [who.label for who in moles if who.sheet.hp < 9] == ["m3"]


def test_a_seat_that_is_shown_as_up_too_early_waits_for_the_gm(table, sit):
    table.do("add Spy hp=9 init=1 hidden")
    table.do("move Spy before Rook")
    while table.state.active != "spy":
        table.do("next")
    assert sit("kim").view().active == "rook"
    assert refusal(sit("kim"), "attack Rook Orc") == "waiting for the GM"
    assert refusal(sit("kim"), "next") == "waiting for the GM"
    assert refusal(sit("ann"), "attack Meg Orc") == "it is not Meg's turn"


def test_one_who_is_paralyzed_in_their_turn_can_only_pass_it(table, sit):
    table.do("effect Meg paralyzed")
    with pytest.raises(Refusal, match=r"Meg cannot act \(paralyzed\)"):
        sit("ann").do("attack Meg Rat")
    assert sit("ann").do("next").state.active == "rook"


def test_a_hidden_effect_refuses_nothing_and_outlasts_a_preset(table, sit):
    table.do("effect Meg asleep hidden")
    ann = sit("ann")
    assert "Meg hits Rat" in ann.do("attack Meg Rat hit=19").text[0]
    ann.do("effect Meg asleep")
    table.refresh()
    assert any(held.hidden for held in table.state.combatants["meg"].conditions)


@pytest.mark.parametrize("player", ["ann", None])
def test_an_open_command_keeps_no_control_code_or_stray_byte(table, sit, player):
    session = sit(player)
    session.begin("attack meg orc\x1b\udc80")
    session.answer("19")
    assert sit().paused == ["waiting for ann: attack meg orc"]
