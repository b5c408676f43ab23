"""The rows of a question: what has happened so far, then who rolls or picks what."""

from itertools import chain

from tracker.core.asks import Amount, Answer, Choose, Roll
from tracker.core.combat import on_turn, weapons_at_hand
from tracker.core.commands import CommandSpec
from tracker.core.errors import BadAnswer, listing
from tracker.core.modifiers import spelled_out, total
from tracker.core.state import State
from tracker.core.text import Line, Span, line, plain
from tracker.engine.offers import is_loan
from tracker.fight import Question
from tracker.ui.toolkit.dialog import dim, warning
from tracker.ui.toolkit.editor import Editor
from tracker.ui.toolkit.layout import clickable, fit, width_of, wrap
from tracker.ui.toolkit.stack import KEY_TOKEN

_MOST_ANSWERS_SHOWN = 4
_MOST_NAMED = 5
_MOST_OPTION_ROWS = 7
_WIDEST_FIELD = 30
_LARGEST_LIMIT_SHOWN = 999
_INDENT = 2
_HARD_SPACE = "\xa0"


def name_of(question: Question, label: str) -> Span:
    state = question.state
    if who := state.combatants.get(label) or state.removed.get(label):
        return Span(who.short_name, f"{who.ink} strong")
    return Span(label or "The GM", "strong")


def _names(state: State, labels: list[str], most: int) -> Span:
    members = [state.combatants[label] for label in labels]
    if not members:
        return Span("?", "warn")
    text = listing((who.short_name for who in members), most)
    return Span(text, f"{members[0].ink} strong")


def who_at_whom(state: State, actors: list[str], targets: list[str], room: int) -> Line:
    """Words such as "Meg → m1", with the names that fit and a count of the rest."""
    for most in range(_MOST_NAMED, 0, -1):
        aim = line(_names(state, actors, most), " → ", _names(state, targets, most))
        if width_of(aim) <= room:
            break
    return aim


def _aim(question: Question, spec: CommandSpec, room: int) -> Line:
    """Who acts on whom, for a command such as a spell. Empty for other commands."""
    state = question.state
    named = []
    for param in spec.params:
        value = question.command.args.get(param.name)
        if param.names and value:
            labels = [value] if isinstance(value, str) else value
            named.append([label for label in labels if label in state.combatants])
    if not spec.spends_action or len(named) != 2:
        return ()
    actors, targets = named
    return who_at_whom(state, actors, targets, room)


def _subject(question: Question, spec: CommandSpec, room: int, is_gm: bool) -> Line:
    """What the command does. Only the GM sees its targets, who may be hidden."""
    if question.target:
        return _blow(question)
    aim = _aim(question, spec, room) if is_gm else ()
    return aim or dim(spec.help)


def context(question: Question, spec: CommandSpec, width: int, *, is_gm: bool) -> Line:
    """The row above a question, such as "Meg → Mutant 1 · Axe · hit 14"."""
    spans: Line = ()
    if question.entry:
        spans += warning(f"Entry {question.entry} · ")
    spans += _subject(question, spec, width * 2 // 3, is_gm)
    actor = question.command.args.get("who")
    given = [answer for answer in _answers_so_far(question) if not answer.is_nothing]
    for answer in given[-_MOST_ANSWERS_SHOWN:]:
        what = _name_of_answer(answer, spec)
        if answer.who not in ("", actor) and not question.target:
            what = f"{answer.who} {what}"
        spans += line(Span(f" · {what} ", "dim"), answer.value)
    return spans


def _name_of_answer(answer: Answer, spec: CommandSpec) -> str:
    """The word for an answer: a plain key such as `hit`, or else its description."""
    amount_key = answer.key.removesuffix("_roll")
    if amount_key != answer.key and amount_key in spec.answers:
        return "rolled"  # the word follows the amount that the dice are for
    if "_" in answer.key and answer.key in spec.answers and not is_loan(answer):
        return f"{spec.answers[answer.key].removeprefix('the ')}:"
    return answer.key.replace("_", " ")


def _answers_so_far(question: Question) -> list[Answer]:
    """The answers to show. In a volley, only the attacker's for the current blow."""
    if not question.is_volley:
        return list(question.answered)
    own = [
        answer
        for answer in (*question.answered, question.blank)
        if answer.who == question.attacker
    ]
    return [each for each in own if each.value and each.nth == own[-1].nth]


def _blow(question: Question) -> Line:
    attacker = name_of(question, question.attacker)
    spans = line(attacker, " → ", name_of(question, question.target))
    if question.is_late:
        # The attacker may have left, or may hold another weapon by now.
        spans += dim(" · rolled earlier")
    elif weapon := _weapon(question):
        spans += line(f" · {weapon}")
    return spans


def _weapon(question: Question) -> str:
    state = question.state
    attacker = question.attacker
    weapons = weapons_at_hand(state, attacker)
    for named in (question.weapon, question.command.args.get("with")):
        if named in weapons:
            return str(named)
    if weapons and not on_turn(state, attacker):
        return state.combatants[attacker].sheet.weapon_for_action(question.blows_before)
    return next(iter(weapons), "")


def _with_field(asked: Line, editor: Editor, after: Line, width: int) -> list[Line]:
    """Puts the field after the question or, if it does not fit, on its own row."""
    room = min(_WIDEST_FIELD, width - _INDENT)
    typed = (*editor.shown(room), *after)
    *rows, last = wrap(asked, width, _INDENT)
    if width_of((*last, Span(" "), *typed)) <= width:
        return [*rows, line(*last, " ", *typed)]
    return [*rows, last, line(" " * _INDENT, *typed)]


def roll_rows(
    who: Span, ask: Roll, editor: Editor, meant: str, width: int
) -> list[Line]:
    verb = "may roll" if ask.optional else "rolls"
    asked = line(who, f" {verb} {ask.what}, ", Span(ask.dice.name, "key"), ":")
    after = []
    if sums := _running_total(ask, meant):
        after.append(Span(f" {sums}", "dim"))
    if ask.goal:
        after.append(Span(f" vs {ask.goal}", "dim"))
    if ask.extras and not editor.text:
        keys = (x.name + "=" * (x.place == "key") for x in ask.extras if x.first)
        after.append(Span(f"  or {' '.join(keys)}", "dim"))
    return _with_field(asked, editor, tuple(after), width)


def _running_total(ask: Roll, meant: str) -> str:
    """The modifiers and, once the dice are typed, the sum: "+2 = 16"."""
    parts = ask.terms or (ask.modifier,)
    added = plain(spelled_out(*parts)).strip()
    try:
        face = ask.read(meant)
    except BadAnswer:
        face = None
    if isinstance(face, tuple) and ask.dice.keeps:
        face = ask.dice.total(face)
    if not added or not isinstance(face, int):
        return added
    if meant.startswith("="):
        return f"face {face}"
    return f"{added} = {face + total(*parts)}"


def amount_rows(who: Span, ask: Amount, editor: Editor, width: int) -> list[Line]:
    limits = ""
    if ask.least == ask.most:
        limits = f" ({ask.least})"
    elif ask.least < ask.most <= _LARGEST_LIMIT_SHOWN:
        limits = f" ({ask.least} to {ask.most})"
    return _with_field(line(who, f": {ask.what}{limits}:"), editor, (), width)


def _in_brief(does: str, room: int) -> str:
    """What an option does. If that is too long, the first changes that fit."""
    changes = [part for part in does.split(", ") if "→" in part and " " in part]
    if len(does) <= room or not changes:
        return does
    while changes[1:] and len(", ".join(changes)) > room:
        changes.pop()
    return ", ".join(changes)


def numbered(number: int, name: str, style: str) -> Line:
    """An option after its number. Hard spaces keep the whole of it on one row."""
    words = Span(name.replace(" ", _HARD_SPACE), style)
    return (Span(f"{number}{_HARD_SPACE}", "key"), words)


def choice_rows(
    who: Span, ask: Choose, editor: Editor, highlighted: str, width: int
) -> list[Line]:
    """A row for each option and what it does.

    Where there is no room for that, only the highlighted option is explained.
    """
    asked = line(who, f" picks {ask.what}: ")
    if editor.text:
        asked += editor.shown(_WIDEST_FIELD)
    options = []
    for number, name in enumerate(ask.options, 1):
        style = "marked" if name == highlighted and not editor.text else ""
        option = line(" ", *numbered(number, name, style), " ")
        if len(ask.options) < 10:
            option = clickable(option, f"{KEY_TOKEN}{number}")
        options.append(option)
    margin = max(map(width_of, options), default=0) + 1
    rows = [
        line(*fit(option, margin), Span(_in_brief(does, width - margin), "dim"))
        for option, does in zip(options, ask.options.values(), strict=True)
    ]
    fits = len(rows) <= _MOST_OPTION_ROWS and all(width_of(x) <= width for x in rows)
    if fits and all(ask.options.values()):
        return [asked, *rows]
    does = ask.options.get(highlighted, "")
    explained = dim(f" {highlighted}: {does}" if does else "")
    return wrap(line(*asked, *chain(*options), *explained), width, _INDENT)
