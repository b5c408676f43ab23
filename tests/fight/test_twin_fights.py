"""Two fights that differ only in what players may not see give them the same bytes."""

from itertools import zip_longest
from random import Random

import pytest
from pydantic_core import to_json

from tests.support.random_play import SYSTEMS
from tests.support.seats import SeatKeys
from tests.support.twins import PLAYERS, SharedDice, Twin
from tracker.core.errors import Refusal
from tracker.core.text import plain
from tracker.engine import answer_book as sources
from tracker.fight import Fight, Session
from tracker.fight.carrying import carry
from tracker.fight.players.filter import PlayerFilter
from tracker.fight.saves import Saves
from tracker.hosting.feed import follow_fight
from tracker.hosting.web.prompts import form_or_line
from tracker.hosting.web.seat import public_frame
from tracker.reports.export import export_lines
from tracker.reports.page.document import Page
from tracker.reports.page.steps import Cards
from tracker.reports.post import post_of
from tracker.reports.record import record_markdown, record_of
from tracker.ui.screens.replay import ReplayScreen
from tracker.ui.toolkit.stack import LayerStack

SEEDS = (13, 14)
STEPS = 45
# What players call those in the open, and guesses at what they may not know.
CALLED = ("meg", "r1", "r2", "orc", "m1", "m2", "innkeeper", "mutant", "rat")
GUESSES = ("m3", "m4", "mo1", "r3", "orc2", "lurker", "doppelganger", "traitors", "d")


def players(twin):
    return PlayerFilter(twin.fight.system, twin.fight.timeline)


def exported(format, twin):
    return export_lines(twin.fight, format, for_players=True)


def seats(twin):
    for seat in twin.seats.values():
        seat.refresh()
    return twin.seats.values()


def seat_screen(twin):
    keys = SeatKeys(Saves(twin.fight.path.parent), twin.fight.path, "ann")
    text = keys.text
    keys.stack.quit()
    keys.seating.close()
    return text


def fresh_page(session):
    return public_frame(session, Cards(session.fight.system))


def kept_page(twin):
    """A page redraws only the cards that changed, and must miss none."""
    frame = twin.page.frame()
    assert frame["board"] == fresh_page(twin.page.session)["board"]
    return frame


def page_forms(twin):
    session = twin.page.session
    session.refresh()
    specs = session.commands.values()
    return [form_or_line(session, spec, {}) for spec in specs]


def replay_screens(twin):
    stack = LayerStack(Saves(twin.fight.path.parent))
    stack.keys_wait_for_results = True
    stack.push(ReplayScreen(stack, twin.fight.path, 0, player=True))
    frames = []
    for _ in range(6):
        stack.key("right")
        frames.append(list(map(plain, stack.frame(100, 24))))
    stack.quit()
    return frames


def campaign_record(twin):
    path = twin.fight.path
    rows = record_markdown(record_of(path, path.parent, for_players=True))
    return "\n".join(rows).replace(path.stem, "Twin")


# Everything that reaches a player. A new output is one more line in one of these.
AT_EVERY_STEP = {
    "views": lambda twin: [seat.view(9).model_dump_json() for seat in seats(twin)],
    "states": lambda twin: [to_json(seat.state) for seat in seats(twin)],
    "turns": lambda twin: [(x.own, x.seat.up, x.offer) for x in seats(twin)],
    "seat's page": kept_page,
}
NOW_AND_THEN = {
    "show": lambda twin: [seat.do("show").as_json() for seat in seats(twin)],
    "history": lambda twin: [seat.do("history 99").as_json() for seat in seats(twin)],
    "completion": lambda twin: [seat.complete("attack meg ") for seat in seats(twin)],
    "feed": lambda twin: follow_fight(twin.fight)().model_dump_json(),
    "post": lambda twin: post_of(twin.fight).parts("text"),
    "markdown": lambda twin: exported("md", twin),
    "json": lambda twin: exported("json", twin),
    "watcher's page": lambda twin: fresh_page(Session(twin.fight)),
    "forms of the page": page_forms,
    "live page": lambda twin: twin.live_page.html(shared=True),
}
AT_THE_END = {
    "page": lambda twin: Page(twin.fight, for_players=True).html(),
    "seat's screen": seat_screen,
    "replay": replay_screens,
    "campaign": campaign_record,
}


def gms_command(rng):
    foe = "{" + rng.choice(["orc", "mutant", "mutant1"]) + "}"
    friend = "{" + rng.choice(["meg", "rat", "rat1"]) + "}"
    anyone = rng.choice([foe, friend])
    return rng.choice(
        [
            *["next"] * 5,
            f"attack {foe} {friend}",
            f"attack {friend} {foe}",
            "attack {mutant},{mutant1},{orc} {meg},{rat}",
            "attack {meg},{rat} {orc}",
            f"damage {anyone} 2",
            f"heal {anyone} 1",
            f"condition {anyone} dazed rounds=1",
            f"effect {anyone} acid hurt=1 rounds=2",
            f"effect {anyone} stunned skip rounds=1",
            f"effect {anyone} bless attack=1d4 concentration={friend}",
            f"stow {anyone} axe",
            f"give {foe} axe {friend}",
            f"hide {foe}",
            f"reveal {foe}",
            f"say The {rng.choice(['Lurker', 'Mole'])} is near",
        ]
    )


def seats_command(rng):
    name = rng.choice([*CALLED, *CALLED, *GUESSES])
    player, own = rng.choice([("ann", "meg"), ("kim", "r1"), ("kim", "r2")])
    commands = (
        *[f"attack {own} {name}"] * 4,
        f"show {name}",
        f"delay {name}",
        f"check {own} luck",
        f"say I see {name}",
        f"{rng.choice(['stow', 'don'])} {own} axe",
        f"give {own} axe {name}",
        "burn 2",
        "next",
    )
    return rng.choice([player] * 9 + [PLAYERS[-1]]), rng.choice(commands)


def whose_turn(twin):
    state = players(twin).state
    return state.round, state.active


def same(twins, outputs, when):
    for name, output in outputs.items():
        one, other = (str(output(twin)) for twin in twins)
        if one != other:
            at = [a == b for a, b in zip_longest(one, other)].index(False)
            near = slice(max(0, at - 100), at + 100)
            pytest.fail(f"{name} after {when}:\n{one[near]}\n{other[near]}")


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("system", SYSTEMS)
def test_players_cannot_tell_twin_fights_apart(new_fight, monkeypatch, system, seed):
    dice = SharedDice()
    monkeypatch.setattr(sources, "Random", dice)
    rng = Random(f"{system}{seed}")
    twins = []
    for secrets in (None, Random(f"secrets of {system}{seed}")):
        fight = new_fight(system=system)
        monkeypatch.setattr(type(fight), "title", "Twin")
        twins.append(Twin(fight, secrets))
        twins[-1].set_up()

    def both(name, act):
        dice.step += 1
        replies = {twin: act(twin) for twin in twins}
        # What a turn brings, such as acid, waits until the GM has passed a hidden one.
        waits = any(twin.is_hidden_up for twin in twins)
        same(twins, {"the reply": whose_turn if waits else replies.get}, name)
        for twin in twins:
            twin.pass_hidden_turns()
            twin.keep_secrets()
        same(twins, AT_EVERY_STEP, name)

    same(twins, AT_EVERY_STEP | NOW_AND_THEN, "the set-up")
    both("start", lambda twin: twin.gm_does("start"))
    for step in range(STEPS):
        if step == 10:
            both("reveal", lambda twin: twin.gm_does(f"reveal ={twin.disguised}"))
        elif step == 20:
            both("add", lambda twin: twin.cast("late", "Mutant count=2 init=7"))
        elif rng.random() < 0.45:
            order = seats_command(rng)
            both(order, lambda twin, order=order: twin.seat_does(*order))
        else:
            command = gms_command(rng)
            give = Twin.gm_begins if "attack" in command else Twin.gm_does
            both(command, lambda twin, x=command, give=give: give(twin, x))
        if step % 15 == 14:
            same(twins, NOW_AND_THEN, f"step {step}")
            for twin in twins:
                twin.fight.mark_posted(twin.fight.moment, "text")
    same(twins, AT_THE_END, "the last step")


def test_a_party_that_walks_in_learns_nothing_of_what_is_prepared(new_fight, tmp_path):
    earlier = new_fight(
        "add Meg hp=9 side=party player=ann", "add Rat count=2 hp=3 side=party"
    )
    secrets = (
        'add "Meg Shade" hp=9',
        "add Raider count=2 hp=5 hidden",
        "add Rook hp=4 side=party hidden",
        "damage meg 2",
        "add Troll hp=30 arrives=3",
    )
    seen = []
    for folder, commands in (("bare", ()), ("secret", secrets)):
        path, _ = Saves(tmp_path / folder).create("den", "umerica", seed=1)
        with Fight(path) as fight:
            twin = Twin(fight)
            for command in commands:
                fight.do(command)
            carry(earlier, fight)
            outputs = AT_EVERY_STEP | NOW_AND_THEN | AT_THE_END
            seen.append({name: output(twin) for name, output in outputs.items()})
    for name in seen[0]:
        assert seen[0][name] == seen[1][name], name


def test_a_lender_of_luck_goes_by_the_players_label(new_fight):
    heard = []
    for hidden, lender in ((0, "h1"), (2, "h3")):
        fight = new_fight(
            *[f"add Halfling count={hidden} hp=5 hidden"] * bool(hidden),
            "add Meg hp=9 init=20 side=party player=ann",
            "add Halfling count=2 hp=5 init=9 side=party luck=9 halfling player=ann",
            "add Orc hp=90 init=1 ac=12",
            "rule rolls=open",
            "start",
        )
        ann = Session(fight, "ann")
        ann.begin("attack meg orc hit=11 luck_from=h1 luck=1")
        ann.pause("3")
        ann.discard()
        ann.do("attack meg orc hit=11 luck_from=h1 luck=1 dmg=2")
        assert f"1 of {lender}'s Luck" in fight.do("history 1").text[0]
        heard.append(ann.do("history 2").text)
    assert heard[0] == heard[1]
    assert "1 of h1's Luck" in heard[1][1] and "luck_from=h1" in heard[1][0]


def test_a_seat_that_only_a_secret_stops_waits_for_the_gm(new_fight):
    fight = new_fight(
        "add Meg hp=9 init=20 side=party player=ann",
        "power Meg spit damage=3 save=breath",
        "add Orc hp=9 init=1",
        "start",
        system="plain",
    )
    ann = Session(fight, "ann")
    before = ann.view()
    for give in (ann.do, ann.begin):
        with pytest.raises(Refusal, match=r"^waiting for the GM$"):
            give("use meg spit orc")
    assert ann.view() == before
    assert "a breath save needs a DC" in fight.do("history 1").text[0]
    fight.do("set orc saves=breath15")
    assert "uses a power" in ann.do("use meg spit orc").text[0]


def test_a_players_answer_brings_no_refusal_that_is_about_a_foe(table, sit):
    table.do("weapon Rat bite damage=1d4")
    sit().begin("attack orc,rat meg hit=19 orc.dmg=1 rat.dmg=7")
    ann = sit("ann")
    ann.incoming()
    with pytest.raises(Refusal, match=r"^waiting for the GM$"):
        ann.answer("2")


@pytest.mark.parametrize("secret", ["log nothing", "effect meg boon attack=1d4 hidden"])
def test_a_hidden_bonus_die_does_not_hold_a_seat_to_its_attack(table, sit, secret):
    table.do(secret)
    ann = sit("ann")
    ann.begin("attack meg orc")
    with pytest.raises(Refusal, match="nothing to go back to"):
        ann.back()
    ann.pause()
    assert ann.paused == []
    ann.begin("attack meg orc")
    ann.answer("19")
    assert ann.back().taken_back == "19"
    ann.answer("19")
    ann.pause()
    ann.discard()
    assert ann.paused == [] and table.waiting_for() == ""
