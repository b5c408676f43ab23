"""Reads a command from a seat, and checks it before anything is rolled.

`admit` is the gate for every game command that a player gives. It works under the
players' labels, on a fight with its secrets removed, so a refusal gives nothing away.
"""

from contextlib import suppress
from dataclasses import replace

from tracker.core.asks import Answer
from tracker.core.commands import Command, Param
from tracker.core.errors import Refusal
from tracker.engine.claims import seat_mark, seat_of
from tracker.fight.seats import rights
from tracker.fight.seats.rehearsal import Rehearsal, actions_in, rehearse
from tracker.fight.seats.seat import Seat
from tracker.language.parser import (
    Request,
    as_typed,
    parse,
    read_command,
    read_value,
)
from tracker.language.words import tidy


def _unchecked(param: Param) -> Param:
    """A copy of a parameter that takes any text, in place of one of its options."""
    if not param.options:
        return param
    return replace(param, options=None, read=str)


def read_request(seat: Seat, request: str | Command) -> Request:
    """Parses a seat's command, under the players' labels.

    Names are checked before options such as `with=axe`, so that no option is looked up
    on someone else's sheet.
    """
    spec = seat.spec_of(request)
    loose = replace(spec, params=tuple(map(_unchecked, spec.params)))
    if isinstance(request, str):
        command, given = parse(tidy(request), {spec.verb: loose}, seat.grouped)
    else:
        command, given = read_command(request, loose, seat.grouped)
    args = command.args
    rights.check_arguments(spec, args)
    rights.check_actors(rights.named(spec, args, own=True), seat.own, seat.state)
    for param in spec.params:
        if param.options and param.name in args:
            scene = seat.without_secrets(seat.fight.state, rights.named(spec, args))
            typed = as_typed(args[param.name])
            args[param.name] = read_value(param, typed, scene.state, args)
    return Request(command, given)


def admit(seat: Seat, request: str | Command) -> Request:
    """Checks a player's command and typed answers, or raises `Refusal`.

    Returns them under the GM's labels, with the mark of the seat as the first answer.
    """
    command, given = read_request(seat, request)
    spec = seat.spec_of(command)
    state = seat.fight.state
    actors = rights.named(spec, command.args, own=True)
    if rights.waits_for_turn(spec, seat.state):
        seat.check_turn(actors)
    if spec.spends_action:
        for label in actors:
            rights.check_able(label, seat.state)
    if spec.talk and spec.param("open"):
        command.args["open"] = True  # a player has no secret rolls
    scene = seat.without_secrets(state, rights.named(spec, command.args))
    if spec.seat_check:
        spec.seat_check(scene, command.args)
    rehearsal = rehearse(scene, command, given)
    for label in actors:
        if spec.spends_action and not rehearsal.free[label]:
            rehearsal.spent[label] = max(1, rehearsal.spent[label])
        made = _free_attacks(seat, seat.to_gm.label(label))
        rights.check_actions(rehearsal, seat.state, label, made)
    # Dice that are nobody's, such as those of `roll`, go with the command.
    own = seat.own if spec.needs_head else [*seat.own, ""]
    if given:
        _use_true_dice(seat, command, given, rehearsal)
    answers = rights.own_answers(given, rehearsal, own, scene.state)
    answers = [each._replace(by=seat.player) for each in seat.to_gm.answers(answers)]
    return Request(
        seat.to_gm.command(spec, command), [seat_mark(seat.player), *answers]
    )


def _use_true_dice(
    seat: Seat, command: Command, given: list[Answer], rehearsal: Rehearsal
) -> None:
    """Puts the real dice in a rehearsal, where a hidden effect changes them.

    A player has to know which die to roll, so a typed face is checked against that die.
    """
    everyone = seat.fight.state.in_order()
    if not any(held.hidden for who in everyone for held in who.conditions):
        return
    with suppress(Refusal):
        scene = replace(seat.fight.scene(), player=seat.player)
        command = seat.to_gm.command(seat.spec_of(command), command)
        true = rehearse(scene, command, seat.to_gm.answers(given))
        asked = [each._replace(ask=seat.to_player.ask(each.ask)) for each in true.asked]
        rehearsal.take_dice_of(Rehearsal(asked))


def _free_attacks(seat: Seat, label: str) -> int:
    """How many free attacks seats have made for a combatant in this round."""
    timeline = seat.fight.timeline
    made = 0
    for position in range(len(timeline), 0, -1):
        entry = timeline.entry(position)
        if entry.round != seat.fight.state.round:
            break
        if seat_of(entry.answers):
            _, free = actions_in(entry.events)
            made += free[label]
    return made
