"""Small changes to who is in the fight, and to how it is played."""

from typing import Any

from tracker.core.arrivals import LABELS as LABELS
from tracker.core.arrivals import add as add
from tracker.core.arrivals import enter
from tracker.core.asks import Recall
from tracker.core.commands import Args
from tracker.core.conditions import expire
from tracker.core.editing import edit as edit
from tracker.core.errors import Refusal
from tracker.core.events import Edited, Removed, RollingSet, RuleSet
from tracker.core.limits import MAX_ITEMS
from tracker.core.passing import anyone_can_act
from tracker.core.recruits import Recruit as Recruit
from tracker.core.recruits import WrittenCondition as WrittenCondition
from tracker.core.recruits import split_recruit as split_recruit
from tracker.core.scene import Rule, Scene
from tracker.core.text import Span, say
from tracker.core.turns import TURN, pass_turn
from tracker.core.values import spelled as spelled


def add_many(scene: Scene[Any], args: Args) -> Rule[None]:
    yield from set_rules(scene, args.get("rules", {}))
    for side, mode in args.get("rolls", {}).items():
        yield from set_rolling(scene, {"targets": [f"@{side}"], "mode": mode})
    numbered = enumerate(args["combatants"])
    yield from enter(scene, {f"{LABELS}{index}": fields for index, fields in numbered})


def remove(scene: Scene[Any], args: Args) -> Rule[None]:
    active = scene.state.active
    for label in args["targets"]:
        yield say(scene.name(scene[label].label), " leaves the fight.", joins=True)
        yield Removed(who=label)
    if active in args["targets"]:
        yield from expire(scene, active, turn_ended=True)
        if (yield Recall(TURN)) or anyone_can_act(scene.state):
            yield from pass_turn(scene)


def hide(scene: Scene[Any], args: Args) -> Rule[None]:
    for label in args["targets"]:
        yield Edited(who=scene[label].label, fields={"hidden": True})
        news = " is hidden from the players."
        yield say(scene.name(label), news, gm=True, joins=True)


def reveal(scene: Scene[Any], args: Args) -> Rule[None]:
    for label in args["targets"]:
        yield Edited(who=scene[label].label, fields={"hidden": False})
        yield say(scene.name(label), " appears.", joins=True)


def note(scene: Scene[Any], args: Args) -> Rule[None]:
    who = scene[args["who"]]
    text = args["text"]
    notes = (*who.notes, text)
    if text == "-":
        notes = ()
        text = "notes erased."
    if len(notes) > MAX_ITEMS:
        raise Refusal(f"a combatant is limited to {MAX_ITEMS} notes")
    yield Edited(who=who.label, fields={"notes": notes})
    yield say(scene.name(who.label), ": ", Span(text, "note"), gm=True)


def set_rolling(scene: Scene[Any], args: Args) -> Rule[None]:
    """A target such as `@party` is a whole side, those who join it later included."""
    mode = args["mode"]
    how = "asked for each roll" if mode == "ask" else "rolled for at once"
    sides = [target[1:] for target in args["targets"] if target.startswith("@")]
    for side in sides:
        yield RollingSet(side=side, mode=mode)
        yield say(f"The {side} will be {how}.", gm=True, joins=True)
    named = []
    for who in scene.state.fighters():
        if who.side in sides and who.rolls:
            yield Edited(who=who.label, fields={"rolls": None})
        elif who.side not in sides and who.label in args["targets"]:
            yield Edited(who=who.label, fields={"rolls": mode})
            named.append(who.label)
    if named:
        yield say(*scene.names(named), f" will be {how}.", gm=True, joins=True)


def set_rules(scene: Scene[Any], args: Args) -> Rule[None]:
    for key, value in args.items():
        known = scene.system.all_house_rules.get(key)
        if not known or value not in known.values:
            raise Refusal(f"{key}={value} is not a house rule of {scene.system.title}")
        yield RuleSet(key=key, value=value)
        yield say(f"House rule: {key}={value}.", joins=True)
