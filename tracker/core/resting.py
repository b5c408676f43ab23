"""The `rest` command, and what any rest restores in every game."""

from dataclasses import replace
from typing import Any

from tracker.core.commands import TARGETS, Args, CommandSpec
from tracker.core.counters import refill
from tracker.core.powers import restore_powers
from tracker.core.scene import Rule, Scene
from tracker.core.state import Combatant
from tracker.core.text import say


def _can_rest(who: Combatant) -> bool:
    return who.status not in ("dying", "dead")


def _restore(scene: Scene[Any], label: str) -> Rule[None]:
    """Gives back what every game restores on a rest."""
    yield from refill(scene, label, "rest")
    yield from restore_powers(scene, label)


def _rest(scene: Scene[Any], args: Args) -> Rule[None]:
    for label in args["targets"]:
        who = scene[label]
        if _can_rest(who):
            yield say(scene.name(label), " rests.")
            yield from scene.system.recover_on_rest(scene, label)
        else:
            yield say(scene.name(label), f" is {who.status}, and gets nothing.")


REST = CommandSpec(
    "rest",
    "Rest: powers, and counters that refill on a rest, come back",
    params=(TARGETS,),
    rule=_rest,
    example="rest party",
)


def restoring(spec: CommandSpec) -> CommandSpec:
    """Extends `REST`, or a game's own `rest`, to restore whoever it names first."""
    resters = next((param.name for param in spec.params if param.names), None)
    own_rule = spec.rule
    if resters is None or own_rule is None:
        return spec

    def rule(scene: Scene[Any], args: Args) -> Rule[None]:
        yield from own_rule(scene, args)
        named = args.get(resters, ())
        for label in [named] if isinstance(named, str) else named:
            who = scene.state.combatants.get(label)
            if who and _can_rest(who):
                yield from _restore(scene, label)

    return replace(spec, rule=rule)
