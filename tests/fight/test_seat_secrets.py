"""Seats send any command with any arguments to two fights that differ in secrets."""

from contextlib import suppress
from random import Random

import pytest

from tracker.core.errors import Refusal
from tracker.engine.systems import system_names
from tracker.fight import Question, Reply, Session

STEPS = 400
ALLOWED = {
    *("show", "history", "help", "roll", "say", "check", "save", "wield", "count"),
    *("burn", "attack", "cast", "lay", "turn", "reload", "delay", "next", "effect"),
}
NAMES = [
    "meg",
    "meg",
    "meg",
    "rook",
    "rat",
    "rat",
    "ogre",
    "lurker",
    "spy",
    "party",
    "foes",
    "all",
    "l",
    "s",
    "pack",
]
VALUES = [
    "1",
    "2",
    "3",
    "4",
    "6",
    "15",
    "19",
    "20",
    "99",
    "0",
    "-1",
    "2,3",
    "1d6",
    "yes",
    "no",
    "prone",
    "hex",
    "ward",
    "fuel",
    "will",
]
# Each is tried in every game, so that the commands that need them can succeed.
PARTY_GIFTS = (
    "set Meg caster=cleric spell_check=4",
    "set Rook halfling",
    "spell Meg ward level=1",
    "weapon Meg fuel damage=1d6 ammo=9",
)


def do_or_pad(fight, *choices):
    """Makes one entry either way, so that both fights go on to roll the same dice."""
    for command in (*choices, "log nothing"):
        with suppress(Refusal):
            fight.do(command)
            return


def twin(new_fight, system, *, hidden, hex_name, size):
    """The Ogre's numbers, and all that is hidden or noted, depend on the arguments."""
    fight = new_fight(system=system, name=f"twin-{size}")
    for who in (
        "Meg side=party player=ann init=20",
        "Rook side=party player=kim init=15",
        "Rat init=10 group=pack",
        "Ogre init=5",
        f"{hidden} init=10 group=pack hidden",
    ):
        do_or_pad(fight, f"add {who} hp=400", f"add {who} out_at=400", f"add {who}")
    for field in ("luck", "karma"):
        do_or_pad(fight, f"set party {field}=9")
    for gift in PARTY_GIFTS:
        do_or_pad(fight, gift)
    for param in fight.system.fields:
        if "hp" not in param.name and param.name not in ("wounds", "out_at"):
            rank = "Ap" if size < 5 else "Ma"
            edit = f"set Ogre {param.name}="
            do_or_pad(fight, f"{edit}{size}", f"{edit}{rank}", f"{edit}d{size}")
    do_or_pad(fight, f"weapon Ogre {hex_name} damage=1d{size}")
    do_or_pad(fight, f"wear Ogre {hex_name} {size // 4}")
    fight.do(f"note Meg {hex_name}")
    fight.do("count Meg fuel 300")
    fight.do(f"count Rat {hex_name} {size}")
    fight.do(f"effect Meg,Rat {hex_name} takes=half from=frost hidden")
    fight.do("start")
    return fight


def any_command(rng, specs):
    spec = specs[rng.choice(sorted(specs))]
    if rng.random() < 0.7:
        spec = specs[rng.choice(["attack", "attack", *sorted(ALLOWED & set(specs))])]
    words = [spec.verb]
    extras = rng.choice([0, 0.7, 1.5])  # how many optional words to expect
    for param in spec.params:
        value = rng.choice(NAMES if param.names else [*VALUES, *param.choices])
        if param.seat == "own" and rng.random() < 0.7:
            value = "meg"
        if param.place in ("position", "rest"):
            words += [value] * (param.required or rng.random() < 0.5)
        elif rng.random() < extras / len(spec.params):
            words.append(f"{param.name}={value}")
    for key in spec.answers:
        if rng.random() < extras / len(spec.answers):
            owner = rng.choice(["", "", "", f"{rng.choice(NAMES)}."])
            words.append(f"{owner}{key}={rng.choice(VALUES)}")
    return " ".join(words)


def orders(rng, specs):
    """A lawful turn comes first, so that no seed leaves the main commands untried."""
    for command in ("attack meg rat", "show", "say hello", "next"):
        yield "ann", command
    for _ in range(STEPS):
        yield rng.choice(["ann"] * 6 + ["kim", "lee"]), any_command(rng, specs)


def outcome(session, command, on_screen):
    """All that the seat is sent, first for the command and then for its questions."""
    try:
        step = session.begin(command) if on_screen else session.do(command)
    except Refusal as refusal:
        return [("refused", str(refusal))]
    heard = [("accepted", "")]
    while isinstance(step, Question):
        heard.append(repr(step))
        step = session.answer()
    heard.append((step.as_json(), step.state) if isinstance(step, Reply) else step)
    return heard


def finish_for_others(gm):
    gm.refresh()
    while gm.question or gm.incoming():
        gm.roll_the_rest()


def check_rights(player, command, before, after):
    verb = command.split()[0]
    assert verb in ALLOWED
    assert (after.rules, after.removed) == (before.rules, before.removed)
    if after.active != before.active:
        assert before.combatants[before.active].player == player
    for label, old in before.combatants.items():
        new = after.combatants[label]
        assert (new.player, new.hidden, new.notes) == (
            old.player,
            old.hidden,
            old.notes,
        )
        assert [x for x in old.conditions if x.hidden] == [
            x for x in new.conditions if x.hidden
        ]
        if old.player != player and verb not in ("next", "delay", "burn"):
            is_target = verb in ("attack", "lay") and not old.hidden
            assert is_target or new == old


@pytest.mark.parametrize("system", [*system_names(), "darts"])
def test_seats_keep_to_their_rights_and_learn_no_secret(add_on, new_fight, system):
    fights = [
        twin(new_fight, system, hidden="Lurker", hex_name="hex", size=4),
        twin(new_fight, system, hidden="Spy", hex_name="ward", size=8),
    ]
    gms = [Session(fight) for fight in fights]
    tables = [{x: Session(each, x) for x in ("ann", "kim", "lee")} for each in fights]
    rng = Random(system)
    accepted = set()
    for player, command in orders(rng, fights[0].commands):
        on_screen = rng.random() < 0.4
        heard = []
        for fight, gm, seats in zip(fights, gms, tables, strict=True):
            before = fight.state
            head = fight.head
            heard.append(outcome(seats[player], command, on_screen))
            finish_for_others(gm)
            if heard[-1][0][0] == "refused":
                assert fight.head == head, command
                continue
            check_rights(player, command, before, fight.state)
            accepted.add(command.split()[0])
            if "ogre" in fight.state.last_target.values():
                del heard[-1][1:]  # its numbers have come into play
                fight.do("undo")
        assert heard[0] == heard[1], command
        if rng.random() < 0.3:
            for fight in fights:
                fight.do("next")
                while fight.state.active not in ("meg", "rook"):
                    fight.do("next")
        if rng.random() < 0.1:
            typed = command[: rng.randrange(len(command) + 1)]
            for seats in tables:
                seats[player].refresh()
            one, other = (
                (seats[player].complete(typed), seats[player].view().model_dump())
                for seats in tables
            )
            assert one[0] == other[0], typed
            assert one[1] | {"title": ""} == other[1] | {"title": ""}
    assert {"attack", "next", "say", "show"} <= accepted


def test_a_hidden_effects_save_is_not_credited_to_the_player(table, sit):
    table.do("effect Meg jinx hidden save=will dc=30")
    assert sit("ann").do("next").text == ["Rook is up. (by ann)"]
