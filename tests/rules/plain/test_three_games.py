"""What D&D, Old-School Essentials and Cairn each need beyond a d20 and hit points."""

import pytest

from tracker.core.errors import Refusal
from tracker.fight import Question, Reply, Session, Waiting

CAST = (
    "add Ada hp=20 ac=15 init=18 side=party player=ann saves=dex+5",
    "weapon Ada brand bonus=+4 damage=1d8+2 type=slashing plus=1d6 plus_type=fire",
    "add Bo hp=60 ac=14 init=12",
    "weapon Bo club damage=1d6",
    "start",
)
HIT = "attack Ada Bo hit=15 dmg=5 plus=3"
DYING = "damage Ada 20"


@pytest.fixture
def dnd(new_fight):
    return lambda *commands: new_fight(*CAST, *commands, system="dnd")


def sheet(fight, label):
    return fight.state.combatants[label].sheet


def told(fight, command):
    return " ".join(fight.do(command).text)


@pytest.mark.parametrize(
    ("before", "more", "dealt"),
    [
        ("set Bo resist=Slashing", "", 3 + 3),
        ("set Bo vulnerable=fire resist=fire", "", 7 + 2),
        ("set Bo immune=fire vulnerable=fire", "", 7),
        ('set Bo resist="cold, non-magical slashing"', "", 3 + 3),
        ('set Bo immune="nonmagical slashing"', "magic", 10),
        ("set Bo resist=slashing", "magic", 6),
        ("set Bo resist=slashing", "extra=1d6 extra_roll=3", 5 + 3),
        ("set Bo immune=fire", "extra=1d6 extra_type=fire extra_roll=3", 7),
        ("set Bo immune=cold", 'extra="1d6 Cold" extra_roll=3', 10),
        ("set Bo armor=8", "", 2),
        ("log nothing", "half", 5),
        ("set Bo armor=3 immune=fire", "dealt=9", 9),
        ("log nothing", "dealt=0", 0),
    ],
)
def test_the_parts_of_a_hit(dnd, before, more, dealt):
    assert sheet(dnd(before, f"{HIT} {more}"), "bo").hp == 60 - dealt


def test_a_resistance_on_the_sheet_and_one_from_an_effect_count_once(dnd):
    fight = dnd("set Bo resist=slashing", "effect Bo raging", "damage Bo 8 slashing")
    assert sheet(fight, "bo").hp == 56


def test_magic_on_a_weapon_or_on_damage_gets_past_a_nonmagical_resistance(dnd):
    fight = dnd("set Bo resist=nonmagical-slashing", "weapon Ada brand magic", HIT)
    fight.do("damage Bo 8 slashing magic")
    fight.do("damage Bo 8 slashing")
    assert sheet(fight, "bo").hp == 60 - 10 - 8 - 4


@pytest.mark.parametrize(
    "blow", [HIT, f"{HIT} half", "attack Ada Bo with=both hit=15 dmg=4"]
)
def test_a_seat_hears_nothing_of_a_foes_resistances(dnd, blow):
    heard = []
    for secret in ("log nothing", "set Bo immune=fire vulnerable=slashing"):
        fight = dnd("weapon Ada both damage=1d8 type=slashing,fire", secret)
        heard.append(Session(fight, "ann").do(blow).text)
    assert heard[0] == heard[1]


def test_a_seat_with_no_ac_types_its_roll_to_hit(dnd):
    fight = dnd("set Ada ac=none")
    Session(fight, "ann").do(HIT)
    assert sheet(fight, "bo").hp == 50


@pytest.mark.parametrize(
    ("answers", "dealt"),
    [(["half", "5", "3"], 5), (["5 extra=2d6", "3", "7"], 17), (["dealt=4"], 4)],
)
def test_the_damage_prompt_takes_more_and_a_correction_keeps_it(dnd, answers, dealt):
    fight = dnd()
    gm = Session(fight)
    gm.begin("attack Ada Bo hit=15")
    steps = [gm.answer(text) for text in answers]
    assert sheet(fight, "bo").hp == 60 - dealt
    fight.do(f"amend {steps[-1].entry} hit=16")
    assert sheet(fight, "bo").hp == 60 - dealt


def test_what_is_typed_at_the_damage_prompt_holds_for_one_blow(dnd):
    fight = dnd("set Bo attacks=2", "next")
    gm = Session(fight)
    gm.begin("attack Bo Ada pick=in-turn", "ask")
    for text in ("19", "6", "19", "6 half"):
        gm.answer(text)
    assert sheet(fight, "ada").hp == 20 - 6 - 3


def test_a_seat_may_add_dice_but_not_name_the_damage(dnd):
    ann = Session(dnd(), "ann")
    ann.begin("attack Ada Bo hit=15")
    with pytest.raises(Refusal):
        ann.answer("dealt=50")
    assert "plus 2d6" in ann.answer("extra=2d6").ask.what


@pytest.mark.parametrize("player", [None, "ann"])
@pytest.mark.parametrize("edge", ["", "adv"])
def test_a_total_out_of_reach_is_queried_once_and_is_no_critical(dnd, player, edge):
    fight = dnd("set Bo ac=26")
    session = Session(fight, player)
    session.begin(f"attack Ada Bo {edge}")
    with pytest.raises(Refusal, match="5 to 24, not 27"):
        session.answer("=27")
    assert session.answer("=27").ask.dice.name == "d8"
    session.answer("5")
    session.answer("3")
    fight.do(f"amend {fight.last_number} dmg=6")
    assert sheet(fight, "bo").hp == 60 - 11


def test_a_total_in_a_line_is_believed_the_second_time(dnd):
    fight = dnd()
    line = "attack Ada Bo hit==27 dmg==14 plus=1"
    with pytest.raises(Refusal, match="give it again"):
        fight.do(line)
    assert "27 vs AC 14" in told(fight, line)
    assert sheet(fight, "bo").hp == 45


def test_a_total_of_initiative_is_believed_too(dnd):
    assert dnd("add Cy hp=3 cy.init==26!").state.combatants["cy"].initiative == 26


@pytest.mark.parametrize(
    ("before", "save", "left"),
    [
        ("log nothing", "dex 15 6 save=10", 20),
        ("log nothing", "15 6 Dexterity save=10", 20),
        ("log nothing", "con 15 6 save=14", 14),
        ("set Ada resist=poison", "15 6 poison save=14", 17),
        ("set Ada saves=D12,B15", "breath 6 save=15", 20),
        ("set Ada saves=D12,B15", "breath 6 half save=14", 14),
        ("set Ada saves=D12,B15", "poison 6 mod=+1 save=11", 20),
        ("count Ada WIL 9", "wil damage=6 save=9", 20),
        ("count Ada WIL 9", "wil damage=6 save=10", 14),
        ("count Ada WIL 9", "wil damage=6 adv save=3,18", 20),
        ("effect Ada stunned", "dex 2 6", 14),
        ("effect Ada stunned", "con 2 6 save=2", 20),
        ("effect Ada restrained", "dex 15 6 save=19,2", 14),
        ("effect Ada dodging", "dex 15 6 save=19,2", 20),
    ],
)
def test_saves_by_kind(dnd, before, save, left):
    assert sheet(dnd(before, f"save Ada {save}"), "ada").hp == left


@pytest.mark.parametrize(
    "command",
    [
        "save Ada",
        "save Ada dex",
        "save Ada dxe 12",
        "save Ada breath",
        "set Ada saves=4",
    ],
)
def test_a_save_with_nothing_to_go_by_is_refused(dnd, command):
    with pytest.raises(Refusal):
        dnd(command)


def test_a_hit_on_the_paralyzed_is_a_critical_only_from_near_in_dnd(dnd):
    fight = dnd("effect Ada paralyzed")
    assert " crits " in told(fight, "attack Bo Ada hit=2,16 dmg=1,1")
    assert " hits " in told(fight, "attack Bo Ada far hit=2,16 dmg=1")
    fight.do("rule conditions=simple")
    fight.do("effect Ada paralyzed")
    assert " hits " in told(fight, "attack Bo Ada hit=2,16 dmg=1")


@pytest.mark.parametrize(("damage", "dc"), [(3, 10), (23, 11), (70, 30)])
def test_the_dc_to_keep_concentrating(dnd, damage, dc):
    fight = dnd("set Ada hp=99", "effect Bo slowed ac=-2 concentration=Ada")
    assert f"DC {dc} " in told(fight, f"damage Ada {damage}")


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([10, 9], ("dying", 0, 1, 1)),
        ([1, 9], ("dead", 0, 0, 3)),
        ([9, 20], ("ok", 1, 0, 0)),
        ([10, 9, 10, 10], ("out", 0, 0, 0)),
        ([10, 10, 10, "damage Ada 1"], ("dying", 0, 0, 1)),
        (["stabilize Ada", "attack Bo Ada hit=20 dmg=1,1"], ("dying", 0, 0, 2)),
        (["set Ada temp_hp=5", "damage Ada 5"], ("dying", 0, 0, 0)),
        (["effect Ada acid hurt=1", 10], ("dying", 0, 1, 1)),
        (["damage Ada 20"], ("dead", 0, 0, 0)),
        ([9, "set Ada hp=4", "set Ada hp=0"], ("dying", 0, 0, 0)),
        (["stabilize party", "rest party"], ("ok", 20, 0, 0)),
    ],
)
def test_dying(dnd, steps, expected):
    fight = dnd(DYING)
    for step in steps:
        if isinstance(step, int):
            fight.do("next")
            fight.do(f"next death={step}")
            assert fight.state.active == "ada"
        else:
            fight.do(step)
    ada = sheet(fight, "ada")
    assert (ada.status, ada.hp, ada.death_successes, ada.death_failures) == expected


def test_death_saves_go_on_when_nobody_stands(dnd):
    fight = dnd(DYING, "damage Bo 60", "next death=3")
    assert sheet(fight, "ada").death_failures == 1


def test_a_player_rolls_their_own_death_save_and_ends_the_turn(dnd):
    fight = dnd(DYING, "next")
    assert Session(fight).begin("next").asked_of == "ann"
    ann = Session(fight, "ann")
    assert ann.incoming().ask.what == "a death save"
    assert isinstance(ann.answer("12"), Reply)
    assert sheet(fight, "ada").death_successes == 1
    assert not isinstance(ann.begin("next"), Question | Waiting)
    assert fight.state.active == "bo"


def test_the_odds_count_both_parts_and_a_strength_save(dnd):
    fight = dnd("set Bo immune=slashing")
    odds = fight.do("odds Ada Bo").data["odds"]
    assert odds["damage"] == pytest.approx(0.5 * 3.5 + 0.05 * 7)
    for command in ("rule zero=strength", "set Ada hp=1 ac=none", "count Ada STR 12"):
        fight.do(command)
    # A 1 leaves her standing. Each point more takes 1 STR, and she saves on the rest.
    falls = sum((20 - (12 - lost)) / 20 for lost in range(1, 6)) / 6
    assert fight.do("odds Bo Ada").data["odds"]["drop"] == pytest.approx(falls)


@pytest.fixture
def ose(new_fight):
    cast = (
        "add Ada hp=9 ac=5 [14] side=party init_mod=3",
        'add Rat count=2 hp=4 ac="7 [12]" morale=7 init_mod=1',
        "add Cy hp=9 side=party",
        "weapon Ada knife damage=1d4-2",
    )
    return lambda *commands: new_fight(*cast, *commands, system="ose")


def test_each_side_rolls_one_bare_d6_each_round_and_stays_together(ose):
    fight = ose("start ada.init=3 r1.init=3")
    assert fight.state.order == ("ada", "cy", "r1", "r2")
    fight.do("add Di hp=3 side=party")
    for command in (*["next"] * 4, "next cy.init=2 r2.init=5"):
        fight.do(command)
    assert [(who.label, who.initiative) for who in fight.state.in_order()] == [
        *(("r1", 5), ("r2", 5)),
        *(("ada", 2), ("cy", 2), ("di", 2)),
    ]


def test_an_old_school_hit_deals_at_least_1_and_is_never_a_critical(ose):
    fight = ose("attack Ada r1 hit=20 dmg=1")
    assert (sheet(fight, "r1").hp, sheet(fight, "r1").ac) == (3, 12)
    assert sheet(fight, "ada").ac == 14
    assert ", at least 1." in told(fight, "attack Ada r1 hit=20 dmg=1")


@pytest.mark.parametrize(
    ("roll", "flees"), [("7", False), ("8", True), ("8 mod=1", False)]
)
def test_morale(ose, roll, flees):
    fight = ose(f"morale Rat flee morale={roll}")
    assert [fight.state.combatants[x].has_fled for x in ("r1", "r2")] == [flees] * 2


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("attack Ada Bo dmg=5,2", (1, 10, "ok")),
        ("attack Ada Bo adv dmg=12 save=4", (0, 4, "ok")),
        ("attack Ada Bo adv dmg=12 save=5", (0, 4, "out")),
        ("attack Ada Bo dis dmg=4", (2, 10, "ok")),
        ("save Bo str 3 save=11", (3, 10, "ok")),
        ("set Bo hp=0", (0, 10, "ok")),
        ("damage Bo 16", (0, 0, "dead")),
        ("count Bo STR -10", (0, 0, "dead")),
    ],
)
def test_cairn(new_fight, command, expected):
    cast = ("add Ada hp=4", "weapon Ada pair damage=d6+d8", "add Bo hp=6")
    fight = new_fight(*cast, "count Bo STR 10", command, system="cairn")
    bo = fight.state.combatants["bo"]
    assert (bo.sheet.hp, bo.counters[0].value, bo.status) == expected
    assert fight.system.name == "plain"


def test_there_is_nothing_to_burn(dnd):
    assert "burn" not in dnd().commands


@pytest.mark.parametrize(("game", "kind"), [("ose", "spells"), ("cairn", "wil")])
def test_a_seat_forces_a_save_that_has_no_dc(new_fight, game, kind):
    cast = ("set Bo saves=S21", "count Ada WIL 9", "count Bo WIL 0")
    power = f"power Ada hex damage=3 save={kind}"
    fight = new_fight(*CAST, *cast, power, system=game)
    Session(fight, "ann").do("use Ada hex Bo")
    assert sheet(fight, "bo").hp == 57


@pytest.mark.parametrize(
    ("power", "verbs"),
    [
        ("damage=4d6 recharge=5", ["use"]),
        ("damage=4d6 save=dex dc=12 half", ["use"]),
        ("save=wis dc=12 fail=frightened", ["use", "attack", "attack"]),
    ],
)
def test_a_simulated_breath_takes_the_whole_turn(dnd, power, verbs):
    fight = dnd(
        "set Bo attacks=3", "set Ada max_hp=99 hp=99", f"power Bo roar {power}", "next"
    )
    scene = fight.scene()
    done = []
    for command in fight.system.simulated_turn(scene, "bo", lambda *_: "ada"):
        done.append(command.verb)
        scene.state = fight.do(command).state
    assert done == verbs
