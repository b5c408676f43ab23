"""A seat's questions and commands as buttons, for any game, from their declarations.

All that is read here comes from a player's `Session`, and so holds no secret. An
*action* is a button that names a command, such as
`{"words": "Attack", "verb": "attack", "args": {}}`. Tapping it runs the command or, if
an argument is missing, opens a *form* that asks for that one.
"""

from collections.abc import Mapping

from tracker.core.asks import DECLINE, Amount, Choose, Roll
from tracker.core.commands import CommandSpec, Param
from tracker.core.effects import describe
from tracker.core.errors import Refusal
from tracker.core.gear_lists import gear_moves
from tracker.core.modifiers import spelled_out
from tracker.core.text import plain
from tracker.core.views import Move
from tracker.fight import Question, Session
from tracker.fight.seats.rights import check_dice, waits_for_turn
from tracker.fight.seats.seat import acts_for_someone
from tracker.language.parser import as_typed, spell
from tracker.language.words import split
from tracker.reports.page.data import Json, runs_of

# A command's arguments as text, or as lists of labels. An empty one was passed over.
Given = Mapping[str, str | list[str]]

# Beyond these, the answer is typed.
_MOST_FACES = 30
_MOST_DICE = 4
_MOST_AMOUNTS = 10
_USUAL_BURN = 6


def _option(value: str, words: str = "", detail: str = "", ink: str = "") -> Json:
    return {"value": value, "words": words or value, "detail": detail, "ink": ink}


def _capitalised(words: str) -> str:
    return words[:1].upper() + words[1:].replace("_", " ")


# Questions


def _roll(name: str, ask: Roll, question: Question) -> Json:
    sides = [abs(size) for size in ask.dice.sides]
    may_type = True
    try:
        check_dice(ask, "1", question.state)
    except Refusal:
        may_type = False
    has_faces = may_type and len(sides) <= _MOST_DICE
    added = plain(spelled_out(*(ask.terms or (ask.modifier,)))).strip()
    goal = f"vs {ask.goal}" if ask.goal else ""
    return {
        "words": f"{name} {'may roll' if ask.optional else 'rolls'} {ask.what}",
        "detail": " ".join(filter(None, (ask.dice.name, added, goal))),
        "dice": sides if has_faces and max(sides, default=0) <= _MOST_FACES else [],
        "options": [
            _option("", "Roll", ink="main"),
            *([_option(DECLINE, "No")] if ask.optional else []),
        ],
        "extras": [
            _option(x.name, x.name, x.help) for x in ask.extras if x.place == "flag"
        ],
        "typed": "What the dice show" if may_type else "",
    }


def _choice(name: str, ask: Choose) -> Json:
    options = [_option(key, detail=effect) for key, effect in ask.options.items()]
    return {"words": f"{name} picks {ask.what}", "options": options}


def _amount(name: str, ask: Amount) -> Json:
    amounts = range(max(1, ask.least), ask.most + 1)
    return {
        "words": f"{name}: {ask.what}",
        "numbers": list(amounts[:_MOST_AMOUNTS]),
        "options": [_option(ask.default, _capitalised(ask.if_none), ink="main")],
        "typed": "How many",
    }


def question_json(question: Question) -> Json:
    ask = question.ask

    def name(label: str) -> str:
        return question.state.anyone(label).short_name if label else "The table"

    match ask:
        case Roll():
            asked = _roll(name(ask.who), ask, question)
        case Choose():
            asked = _choice(name(ask.who), ask)
        case Amount():
            asked = _amount(name(ask.who), ask)
    said = [runs_of(row) for row in question.said]
    if question.target and not said:
        said = [((f"{name(question.attacker)} attacks {name(question.target)}.", ""),)]
    return asked | {"said": said}


# Actions


def _action(words: str, verb: str, detail: str = "", args: Given | None = None) -> Json:
    return {"words": words, "verb": verb, "detail": detail, "args": args or {}}


def _ready(session: Session) -> list[str]:
    """The player's combatants who are up, and have an action left."""
    state = session.state
    able = (x for x in session.seat.up if state.combatants[x].status == "ok")
    return list(filter(state.actions_left, able))


def _actors(session: Session, spec: CommandSpec) -> list[str]:
    if not waits_for_turn(spec, session.state):
        return session.own
    return (_ready(session) if spec.spends_action else []) or session.seat.up


def _move_action(move: Move, whose: str) -> Json:
    args = {name: as_typed(value) for name, value in move.args.items()}
    detail = ", ".join(filter(None, (whose, move.tip if move.spent else move.detail)))
    return _action(_capitalised(move.name), move.verb, detail, args)


def _moves(session: Session, spec: CommandSpec) -> list[Json]:
    """The actions in a command's menu, such as a caster's spells."""
    actors = [session.state.combatants[label] for label in _actors(session, spec)]
    return [
        _move_action(move, who.short_name if len(actors) > 1 else "")
        for who in actors
        for move in (spec.menu.moves(who) if spec.menu and who.status == "ok" else ())
        if move.verb in session.commands
    ]


def _is_of_use(session: Session, spec: CommandSpec) -> bool:
    if spec.verb == "next":
        return session.seat.may_pass
    if spec.menu:
        return bool(_moves(session, spec))
    return not acts_for_someone(spec) or bool(_actors(session, spec))


def actions_json(session: Session) -> Json:
    """The commands that the player can give now: a few `main` ones, and `more`."""
    usable = {v: s for v, s in session.commands.items() if _is_of_use(session, s)}
    main = [
        _action(_capitalised(spec.key_help or verb), verb)
        for verb, spec in usable.items()
        if (verb == "attack" or spec.menu) and _ready(session)
    ]
    if session.may_burn:
        points = session.fight.system.burnable
        spend = f"Spend {session.offer.value} " if session.offer else "Spend "
        args = {"points": ""} if session.offer else {}
        detail = "on your last roll" + ("" if session.offer else ", enough or not")
        main.append(_action(spend + points, "burn", detail, args))
    if "next" in usable:
        main.append(_action("End turn", "next"))
    more = [
        _action(_capitalised(v), v, spec.help) for v, spec in sorted(usable.items())
    ]
    return {"main": main, "more": more}


# Forms


def _command_line(session: Session, spec: CommandSpec, given: Given) -> str:
    args = {name: value for name, value in given.items() if value}
    return spell(spec, args, session.state)


def _combatants(session: Session, spec: CommandSpec, param: Param) -> list[Json]:
    """Whom an argument may name. Those who stand come first, and enemies among them."""
    players = session.seat.filter
    everyone = list(players.state.in_order())
    if param.seat == "own":
        everyone = [who for who in everyone if who.label in _actors(session, spec)]
    sides = {session.state.combatants[label].side for label in session.own}
    options = []
    for who in sorted(everyone, key=lambda x: (x.status != "ok", x.side in sides)):
        if param.markers or not who.marker:
            ink = who.ink if who.status == "ok" else "dim"
            health = "" if who.marker else players.health(who)
            options.append(_option(who.label, who.name, health, ink))
    return options


def _gear_options(
    session: Session, spec: CommandSpec, param: Param, given: Given
) -> list[Json]:
    """What to stow or don, or whom to give it to, with what each choice would do."""
    who = as_typed(given.get("who", ""))
    if param.name not in ("thing", "to") or who not in session.own:
        return []
    state = session.state
    options = []
    for move in gear_moves(session.fight.system, state, who):
        if move.verb == spec.verb and move.args.get("piece") == given.get("piece"):
            value = move.args[param.name]
            words = state.combatants[value].short_name if param.names else value
            options.append(_option(value, words, move.detail))
    return options


def _options(
    session: Session, spec: CommandSpec, param: Param, given: Given
) -> list[Json]:
    if gear := _gear_options(session, spec, param, given):
        return gear
    if param.names:
        return _combatants(session, spec, param)
    if (spec.verb, param.name) == ("burn", "points"):
        return [_option(str(points)) for points in range(1, _USUAL_BURN + 1)]
    if (spec.verb, param.name) == ("effect", "name"):
        presets = sorted(session.seat.presets.items())
        return [_option(name, detail=describe(keys)) for name, keys in presets]
    if not (param.choices or param.options or param.hints):
        return []
    typed = f"{_command_line(session, spec, given)} {param.name}="
    return [_option(split(word)[0].value) for word in session.complete(typed).words]


def _field(session: Session, spec: CommandSpec, param: Param, given: Given) -> Json:
    return {
        "name": param.name,
        "words": _capitalised(param.label or param.name),
        "help": param.help,
        "required": param.required,
        "flag": param.place == "flag",
        "many": param.names not in ("", "one"),
        "typed": not (param.names or param.choices or param.options),
        "options": _options(session, spec, param, given),
    }


def form_or_line(session: Session, spec: CommandSpec, given: Given) -> Json | str:
    """The form that asks for a command's next argument, or else its whole line.

    If the command can be for only one combatant, the player is not asked for whom.
    """
    form: Json = {"words": _capitalised(spec.verb), "verb": spec.verb}
    is_opening = not given
    if is_opening and (moves := _moves(session, spec)):
        return form | {"moves": moves}
    actors = _actors(session, spec)
    own = [param.name for param in spec.params if param.seat == "own"]
    if own and len(actors) == 1:
        given = {own[0]: actors, **given}
    missing = [param for param in spec.params if param.name not in given]
    steps = [x for x in missing if x.required or x.place in ("position", "rest")]
    if not steps and not (is_opening and missing):
        return _command_line(session, spec, given)
    # The keys and flags go with the last step, since tapping that runs the command.
    extras = [x for x in missing if x not in steps] if len(steps) < 2 else []
    return form | {
        "args": given,
        "field": _field(session, spec, steps[0], given) if steps else None,
        "extras": [_field(session, spec, param, given) for param in extras],
    }
