"""The rules that change who is in the fight and how it is played.

They are `set`, `import`, `remove`, `hide`, `reveal`, `note`, `rolls` and `rule`.
Newcomers are made in `arrivals`.
"""

from functools import partial
from typing import Any

from tracker.core.arrivals import LABELS, enter, reschedule
from tracker.core.asks import Recall
from tracker.core.carrying import FOLLOWS, Link, walk_in
from tracker.core.commands import Args
from tracker.core.conditions import expire
from tracker.core.errors import Refusal
from tracker.core.events import Edited, Removed, RollingSet, RuleSet
from tracker.core.limits import MAX_ITEMS
from tracker.core.order import place
from tracker.core.recruits import recruit_keys
from tracker.core.scene import Game, Rule, Scene, relayed
from tracker.core.sides import side_meant
from tracker.core.state import Combatant, State
from tracker.core.text import Sentence, Span, in_sentence, say
from tracker.core.turns import TURN, Route, anyone_can_act, pass_turn
from tracker.core.values import spelled

_MARKER_KEYS = {"name", "init", "hidden"}  # what `set` changes on a marker, and arrives


def _initiative_of_group(state: State, group: str) -> int | None:
    mates = (
        who for who in state.in_order() if who.group.casefold() == group.casefold()
    )
    return next((who.initiative for who in mates), None)


def _own_fields(state: State, given: Args) -> dict[str, Any]:
    """The fields of a `Combatant` that the keys given to `set` change."""
    own = dict(given)
    if "init" in own:
        own["initiative"] = own.pop("init")
    if "name" in own:
        own["copy_of"] = ""
    if "side" in own:
        own["side"] = side_meant(state, own["side"])
    for key in own.keys() & {"group", "player"}:
        own[key] = own[key] or ""
    if own.get("group"):
        shared = _initiative_of_group(state, own["group"])
        if shared is not None:
            own.setdefault("initiative", shared)
    if "initiative" in own:
        own["initiative_borrowed"] = "init" not in given
    return own


def _values(system: Game[Any], who: Combatant) -> dict[str, Any]:
    """The present value of each key of `set`."""
    own = {
        "name": who.name,
        "side": who.side,
        "group": who.group or None,
        "init": who.initiative,
        "hidden": who.hidden,
        "player": who.player or None,
    }
    return own if who.marker else own | system.form_values(who.sheet)


def _spoken_key(system: Game[Any], key: str) -> str:
    """A field's name as it reads inside a sentence: `full HP` for `max_hp`."""
    if key == "init":
        return "initiative"
    labels = {param.name: param.label for param in system.fields}
    return in_sentence(labels.get(key) or key.replace("_", " "))


def _change(system: Game[Any], key: str, old: object, new: object) -> str:
    name = _spoken_key(system, key)
    if new is True:
        return name
    if new is False:
        return f"not {name}"
    if old is None or old == new:
        return f"{name} {spelled(new)}"
    return f"{name} {spelled(old)}→{spelled(new)}"


def _hold_words(held: list[Sentence], step: Any) -> Rule[Any]:
    """Passes a step on, or keeps a sentence in `held` to be said later."""
    if not (isinstance(step, Sentence) or callable(step)):
        return (yield step)
    held.append(step() if callable(step) else step)
    return None


def _edit_one(
    scene: Scene[Any], label: str, given: Args, own: Args, of_sheet: Args
) -> Rule[None]:
    system = scene.system
    if not given.keys() <= _MARKER_KEYS:
        scene.must_fight(label)
    name = scene.name(label)
    before = _values(system, scene[label])
    consequences: list[Sentence] = []
    if own:
        yield Edited(who=label, fields=dict(own))
    if of_sheet:
        changing = system.edit_sheet(scene, label, of_sheet)
        yield from relayed(changing, partial(_hold_words, consequences))
    after = _values(system, scene[label])
    changes = []
    for key, typed in given.items():
        new = typed if after.get(key) is None else after[key]
        changes.append(_change(system, key, before.get(key), new))
    yield say(name, f": {', '.join(changes)}.", gm=True, joins=True)
    yield from consequences


def edit(scene: Scene[Any], args: Args) -> Rule[None]:
    """The rule of `set`. Whoever gets a new initiative or group moves in the order."""
    labels = args["targets"]
    given = {key: value for key, value in args.items() if key != "targets"}
    if not given:
        raise Refusal("set needs something to change, such as init=12")
    if "name" in given and len(labels) > 1:
        raise Refusal("name= renames one combatant at a time")
    shared = recruit_keys(scene.system)
    is_rescheduled = "arrives" in shared and "arrives" in given
    if is_rescheduled:
        del given["arrives"]
    own = _own_fields(scene.state, {key: given[key] for key in given if key in shared})
    of_sheet = {key: value for key, value in given.items() if key not in shared}
    ties = [scene[label].sheet.tie_break for label in labels]
    for label in labels if given else ():
        yield from _edit_one(scene, label, given, own, of_sheet)
    ties_changed = ties != [scene[label].sheet.tie_break for label in labels]
    if ties_changed or "initiative" in own or "group" in own:
        present = [label for label in labels if not scene[label].arrives]
        yield from place(scene.whole, present)
    if is_rescheduled:
        yield from reschedule(scene.whole, labels, args["arrives"])


def add_many(scene: Scene[Any], args: Args) -> Rule[None]:
    """The rule of `import`: a file's house rules, who rolls, and its combatants."""
    if args.get("rules"):
        yield from set_rules(scene, args["rules"])
    for side, mode in args.get("rolls", {}).items():
        yield from set_rolling(scene, {"targets": [f"@{side}"], "mode": mode})
    if FOLLOWS in args:
        link = Link.model_validate(args[FOLLOWS])
        yield from walk_in(scene, args["combatants"], link)
        return
    numbered = enumerate(args["combatants"])
    yield from enter(scene, {f"{LABELS}{index}": fields for index, fields in numbered})


def remove(scene: Scene[Any], args: Args) -> Rule[None]:
    active = scene.state.active
    for label in args["targets"]:
        yield say(scene.name(scene[label].label), " leaves the fight.", joins=True)
        yield Removed(who=label)
    if active in args["targets"]:
        scene = scene.whole
        yield from expire(scene, active, turn_ended=True)
        if (yield Recall(TURN, Route)) or anyone_can_act(scene.state):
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
    """The rule of `rolls`. A target such as `@party` covers later arrivals too."""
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
    rules = scene.system.all_house_rules
    if not args:
        known = [f"{key}={'|'.join(rule.values)}" for key, rule in rules.items()]
        raise Refusal(f"name a house rule: {', '.join(known)}")
    for key, value in args.items():
        if key not in rules or value not in rules[key].values:
            raise Refusal(f"{key}={value} is not a house rule of {scene.system.title}")
        yield RuleSet(key=key, value=value)
        yield say(f"House rule: {key}={value}.", joins=True)
