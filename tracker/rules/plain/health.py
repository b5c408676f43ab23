"""Losing and regaining hit points, and what `rule zero=` makes of having none."""

from dataclasses import replace
from typing import Any

from tracker.core.asks import Roll
from tracker.core.commands import LIVING, Args, CommandSpec
from tracker.core.effect_keys import all_terms
from tracker.core.errors import Refusal
from tracker.core.events import Changed, Edited, Fact
from tracker.core.hit_points import edited_hit_points, loss_of, regain, take_damage
from tracker.core.items import find, put, sheet_news
from tracker.core.modifiers import known, total, worked
from tracker.core.saving_throws import D20, verdict
from tracker.core.scene import Rule, Scene
from tracker.core.state import PARTY
from tracker.core.text import Span, plural, say
from tracker.rules.plain.saves import make_save
from tracker.rules.plain.sheet import PlainSheet

DEATH_ANSWER = {"death": "the d20 of a death save"}
STRENGTH_ANSWER = {"save": "the d20 of a STR save, under zero=strength"}
_STRENGTH = "STR"
NO_COUNTS = {"death_successes": 0, "death_failures": 0}
_DEATH_DC = 10
_ENOUGH = 3  # successes or failures


def _fate(scene: Scene[PlainSheet], who: str, left_over: int = 0) -> str:
    """The `at_zero` of someone who reaches 0 hit points now."""
    match scene.rule("zero"):
        case "death-saves":
            lives = scene[who].side == PARTY and left_over < scene.sheet(who).max_hp
            return "dying" if lives else "dead"
        case "strength" if not left_over or find(scene[who].counters, _STRENGTH):
            return "ok"
    return "out"


def hurt(
    scene: Scene[PlainSheet],
    who: str,
    amount: int,
    by: str = "",
    *,
    critical: bool = False,
) -> Rule[None]:
    sheet = scene.sheet(who)
    loss = loss_of(sheet.hp, sheet.temp_hp, amount)
    stood = sheet.status == "ok"
    fate = _fate(scene, who, loss.left_over) if stood and not loss.hp else sheet.at_zero
    changes = {} if fate == sheet.at_zero else {"at_zero": fate}
    yield from take_damage(scene, who, amount, by, **changes)
    if stood and scene[who].status == "dead":
        yield Fact(kind="death", who=who, by=by)
    elif not loss.left_over:
        return
    elif fate == "ok":
        yield from _lose_strength(scene, who, loss.left_over, by)
    elif not stood and loss.left_over >= sheet.max_hp:
        yield from _die(scene, who, by)
    elif not stood:
        yield from _fail(scene, who, 2 if critical else 1, by)


def _die(scene: Scene[PlainSheet], who: str, by: str = "") -> Rule[None]:
    if scene[who].status == "ok":
        yield Fact(kind="down", who=who, by=by)
    yield Changed(who=who, fields={"hp": 0, "at_zero": "dead"})
    yield Fact(kind="death", who=who, by=by)
    yield lambda: say(scene.name(who), Span(" is dead.", "bad"), joins=True)


def _recover(scene: Scene[PlainSheet], who: str) -> Rule[None]:
    """Forgets the time at 0 hit points, once someone has hit points again."""
    sheet = scene.sheet(who)
    if sheet.hp and sheet.at_zero != "out":
        yield Changed(who=who, fields={"at_zero": "out", **NO_COUNTS})


def heal(scene: Scene[PlainSheet], who: str, amount: int) -> Rule[None]:
    yield from regain(scene, who, amount)
    yield from _recover(scene, who)


def edit_sheet(scene: Scene[PlainSheet], who: str, fields: Args) -> Rule[None]:
    before = scene.sheet(who)
    changes: dict[str, Any] = {**fields}
    changes |= yield from edited_hit_points(scene, who, fields)
    if before.hp and changes.get("hp") == 0:
        changes["at_zero"] = _fate(scene, who)
    yield Changed(who=who, fields=changes)
    yield from _recover(scene, who)
    status = scene[who].status
    if before.status == "ok" != status:
        yield Fact(kind="down", who=who)
        if status == "dead":
            yield Fact(kind="death", who=who)
        yield say(scene.name(who), Span(f" is {status}.", "bad"), joins=True)


# Under `zero=strength`


def _lose_strength(
    scene: Scene[PlainSheet], who: str, amount: int, by: str
) -> Rule[None]:
    counters = scene[who].counters
    old = find(counters, _STRENGTH)
    assert old
    left = max(0, old.value - amount)
    yield Edited(who=who, fields={"counters": put(counters, old.but(value=left))})
    yield sheet_news(scene, who, f": {old.name} {old.value}→{left}.")
    if not left:
        yield from _die(scene, who, by)
    elif not (yield from make_save(scene, who, "str", None, joins=True)).passed:
        yield Changed(who=who, fields={"at_zero": "out"})
        yield Fact(kind="down", who=who, by=by)
        yield say(scene.name(who), Span(" is out.", "bad"), joins=True)


def minding_strength(count: CommandSpec) -> CommandSpec:
    """The `count` command, which also kills anyone whose STR it takes to 0."""

    def rule(scene: Scene[PlainSheet], args: Args) -> Rule[None]:
        assert count.rule
        yield from count.rule(scene, args)
        for who in args["targets"] if scene.rule("zero") == "strength" else ():
            strength = find(scene[who].counters, _STRENGTH)
            lives = not scene[who].marker and scene[who].status != "dead"
            if strength and not strength.value and lives:
                yield from _die(scene, who)

    return replace(count, rule=rule)


# Under `zero=death-saves`


def _fail(scene: Scene[PlainSheet], who: str, times: int, by: str = "") -> Rule[None]:
    failures = min(_ENOUGH, scene.sheet(who).death_failures + times)
    yield Changed(who=who, fields={"at_zero": "dying", "death_failures": failures})
    news = Span(f" has {plural(failures, 'failure')}.", "bad")
    yield say(scene.name(who), news, joins=True)
    if failures == _ENOUGH:
        yield from _die(scene, who, by)


def _become_stable(scene: Scene[PlainSheet], who: str) -> Rule[None]:
    yield Changed(who=who, fields={"at_zero": "stable", **NO_COUNTS})
    yield say(scene.name(who), Span(" is stable.", "good"), joins=True)


def roll_death_save(scene: Scene[PlainSheet], who: str) -> Rule[None]:
    added = yield from all_terms(scene[who], "saves")
    what, goal = "a death save", f"DC {_DEATH_DC}"
    face = yield Roll(
        "death", who, D20, what, known(*added), goal, terms=added, any_total=True
    )
    passed = face == 20 or (face != 1 and total(face, *added) >= _DEATH_DC)
    made = verdict(passed, "makes")
    yield lambda: say(scene.name(who), made, f" {what}: ", *worked(face, *added), ".")
    successes = scene.sheet(who).death_successes + 1
    if face == 20:
        yield from heal(scene, who, 1)
    elif not passed:
        yield from _fail(scene, who, 2 if face == 1 else 1)
    elif successes < _ENOUGH:
        yield Changed(who=who, fields={"death_successes": successes})
    else:
        yield from _become_stable(scene, who)


def _stabilize(scene: Scene[PlainSheet], args: Args) -> Rule[None]:
    dying = [who for who in args["targets"] if scene[who].status == "dying"]
    if not dying:
        raise Refusal("only the dying can be made stable: name someone who is dying")
    for who in dying:
        yield from _become_stable(scene, who)


STABILIZE = CommandSpec(
    "stabilize",
    "End the death saves of someone who is dying, as first aid does",
    params=(LIVING,),
    rule=_stabilize,
)
