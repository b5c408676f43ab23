"""Rolling the body: the dead may turn out to be alive."""

from tracker.core.asks import Roll
from tracker.core.commands import WHO, Args, CommandSpec, Param
from tracker.core.dice import die
from tracker.core.effects import give_effect
from tracker.core.errors import Refusal
from tracker.core.events import Changed
from tracker.core.scene import Rule, Scene
from tracker.core.text import Span, say
from tracker.core.values import read_flag
from tracker.rules.umerica.abilities import permanent_loss
from tracker.rules.umerica.sheet import PHYSICAL, UmericaSheet


def _check_body(sheet: UmericaSheet, name: str) -> None:
    if sheet.status == "dying":
        raise Refusal(f"{name} is not dead: heal them instead")
    if sheet.status != "dead":
        raise Refusal(f"{name} is not dead")
    if sheet.body_rolled:
        raise Refusal(f"{name}'s body has already been rolled")
    if not sheet.luck:
        raise Refusal(f"{name} has no Luck to roll under: set luck= first")


def roll_the_body(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    who = args["who"]
    scene.must_fight(who)
    sheet = scene.sheet(who)
    _check_body(sheet, scene[who].short_name)
    goal = f"{sheet.luck} or less"
    face = yield Roll("roll", who, die(20), "the Luck check", goal=goal)
    arithmetic = scene.secret(f": {face} vs Luck {sheet.luck}", who)
    if face > sheet.luck:
        yield Changed(who=who, fields={"body_rolled": True})
        yield say(scene.name(who), " is truly dead", arithmetic, ".")
        return

    what = "the loss (1 Strength, 2 Agility, 3 Stamina)"
    which = yield Roll("ability", who, die(3), what)
    ability = PHYSICAL[which - 1]
    yield Changed(who=who, fields={"hp": 1, **permanent_loss(sheet, ability)})
    cost = scene.secret(f", with 1 hp and -1 {ability.title()}", who)
    yield say(scene.name(who), Span(" is alive", "good"), arithmetic, cost, ".")
    if args.get("groggy", True):
        yield from give_effect(scene, who, "groggy")


BODY = CommandSpec(
    "body",
    "Roll the body: d20 at or under Luck",
    params=(
        WHO,
        Param(
            "groggy", "-4 to rolls until they rest; type no to spare them", read_flag
        ),
    ),
    rule=roll_the_body,
    answers={"roll": "the d20", "ability": "the d3 for the ability lost"},
    example="body Meg",
)
